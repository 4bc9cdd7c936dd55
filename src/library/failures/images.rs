//! Words why an image cannot be used, with the likely fix.

use crate::diagnostic::{Code, Diagnostic, Severity, SubjectKind, closest, quote};
use crate::dialect::{DdsPreference, Dialect, FileKind, FileRole};
use crate::files::stem;
use crate::image::{self, ImageChoice, ImageError, ImageFile};
use crate::library::Library;
use crate::material::{ImageRef, Usage};

/// The note that names an engine's image formats.
fn formats(dialect: Dialect) -> String {
    let extensions = dialect.rules().images.extensions.iter();
    let extensions: Vec<_> = extensions.map(|it| format!(".{it}")).collect();
    let title = dialect.title();
    format!("{title} looks for {} files", extensions.join(" and "))
}

/// What to do about a file that has an image's name, and a format that the engine does not load.
fn conversion_hint(name: &str, path: &str, dialect: Dialect) -> String {
    if FileRole::CompressedImage.fits(path)
        && let Some(wanted) = image::stand_in_path(stem(name), dialect)
    {
        let wanted = quote(wanted);
        return format!("move it to {wanted}, and write its name with no extension");
    }
    let convert = format!("convert it with `idmtr image {path} -o {}.tga`", stem(path));
    if let Some(kind) = FileKind::of(path)
        && !kind.dialects.contains(dialect)
        && let Some(first) = kind.dialects.iter().next()
    {
        return format!(
            "{convert}; or if your game is one of {}, say so, as in `--dialect {first}`",
            kind.dialects
        );
    }
    "save the image as a TGA of 24 or 32 bits".to_owned()
}

impl Library {
    /// Words an image's failure as a diagnostic, with the likely fix. It has no place yet.
    pub fn explain_image_error(&self, error: &ImageError) -> Diagnostic {
        self.explain_image_use(error, &ImageRef::default())
    }

    /// The same, knowing what the image is for.
    pub(crate) fn explain_image_use(&self, error: &ImageError, image: &ImageRef) -> Diagnostic {
        let title = self.dialect().title();
        let effect = format!("{title} draws `_default`, which is black");
        match error {
            ImageError::OverLimit => Diagnostic::new(Code::OverLimit, error.to_string()),
            ImageError::Malformed(_) => {
                Diagnostic::new(Code::BadImage, error.to_string()).note(effect)
            }
            ImageError::Refused { path, .. } => Diagnostic::new(Code::BadImage, error.to_string())
                .note(effect)
                .about(SubjectKind::Image, path),
            ImageError::Missing { name, tried } => {
                // The stage's role says nothing of a file inside a program.
                let usage = if image.name.contains('(') {
                    Usage::Default
                } else {
                    image.usage
                };
                self.missing_image(name, tried, usage)
                    .note(effect)
                    .about(SubjectKind::Image, name)
            }
        }
    }

    fn missing_image(&self, name: &str, tried: &[String], usage: Usage) -> Diagnostic {
        let dialect = self.dialect();
        let search = if tried.is_empty() {
            formats(dialect)
        } else {
            format!("looked for {}", tried.join(", "))
        };
        let message = format!("cannot find the image {}", quote(name));
        let missing = Diagnostic::new(Code::MissingImage, message).note(search);
        let uses = self.image_loader().converted_uses(name);
        if !uses.is_empty() {
            let uses = uses.join(" and as ");
            return missing
                .note(format!("it is there only in `.bimage` files, as {uses}"))
                .hint("a `.bimage` serves only the kind of stage that it was compiled for; use it in that way, or add its source image");
        }
        if image::is_builtin(name, dialect) {
            return missing
                .hint("a built-in image cannot be used inside an image program; name a file");
        }

        let suggested = self.suggest_image(name, usage);
        let is_dds = |path: &String| FileRole::CompressedImage.fits(path);
        if suggested.as_ref().is_none_or(is_dds)
            && let Some(working) = self.working_form(name)
        {
            return missing.suggest(Some(working));
        }
        let Some(path) = suggested else {
            return match self.image_elsewhere(name) {
                Some(path) => missing
                    .suggest(Some(stem(&path)))
                    .note(format!("there is {}", quote(&path)))
                    .hint("or move the file to where it is looked for"),
                None => missing.suggest(closest(name, image::builtin_names(dialect))),
            };
        };
        if !stem(&path).eq_ignore_ascii_case(stem(name)) {
            return missing.suggest(Some(&stem(&path).to_ascii_lowercase()));
        }
        if self.image_loader().probe_file(&path).is_ok() {
            return missing.suggest(Some(&path));
        }
        let message = format!("{} cannot load {}", dialect.title(), quote(&path));
        Diagnostic::new(Code::BadImage, message)
            .note(formats(dialect))
            .hint(conversion_hint(name, &path, dialect))
    }

    /// A name that leads to an image once its extension or its first folders are left out, as in
    /// `base/textures/a.dds`.
    fn working_form<'a>(&self, name: &'a str) -> Option<&'a str> {
        let shorter = name
            .match_indices('/')
            .map(|(at, _)| &name[at + 1..])
            .filter(|rest| rest.contains('/'));
        std::iter::once(name)
            .chain(shorter)
            .map(stem)
            .find(|form| *form != name && self.leads_to_image(form))
    }

    fn leads_to_image(&self, name: &str) -> bool {
        let top = name.split('/').next().unwrap_or_default();
        let may_have_source = self.has_top_folder(&top.to_ascii_lowercase());
        (may_have_source && self.image_loader().probe_file(name).is_ok())
            || matches!(self.probe_stand_in(name), Some(Ok(_)))
    }

    /// The finding for an image that exists only as a `.dds` file, if a quality preset then draws
    /// black.
    pub(crate) fn dds_only(&self, image: &ImageRef, file: &ImageFile) -> Option<Diagnostic> {
        let rules = self.dialect().rules().images.dds?;
        if file.dds.is_none() || rules.preference != DdsPreference::BelowUltra {
            return None;
        }
        let has_source = |sources: Vec<ImageFile>| sources.iter().all(|it| it.dds.is_none());
        let chooses_dds = self.image_choice == ImageChoice::Dds;
        let sources = || self.sources_of(image).ok().filter(|it| !it.is_empty());
        if chooses_dds && sources().is_some_and(has_source) {
            return None;
        }
        let is_light = image::is_light_image(&image.name);
        let presets = if is_light {
            "every preset but Low, the only one that reads a `.dds` for `lights/`"
        } else if self.image_loader().usage_of(image) == Usage::Bump {
            "the High and Ultra presets, which read no `.dds` for a bump image"
        } else {
            "the Ultra preset, which never reads `dds/`"
        };
        let severity = if is_light {
            Severity::Warning
        } else {
            Severity::Note
        };
        let path = &file.origin.path;
        let message = format!("this image exists only as {}", quote(path));
        let finding = Diagnostic::new(Code::DdsOnly, message)
            .note(format!("the game draws black on {presets}"))
            .hint("ship the source image too")
            .with_severity(severity)
            .about(SubjectKind::Image, path);
        Some(finding)
    }
}
