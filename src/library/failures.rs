//! Words what a material names and the game cannot use, for `check` and for previews alike.

use std::sync::Arc;

use super::assets::texture_key;
use super::{AssetError, Library, supplied};
use crate::diagnostic::{Code, Diagnostic, Severity, SubjectKind, closest, quote, quote_some};
use crate::dialect::{DdsPreference, FileKind, FileRole, ProgramLanguage};
use crate::files::{self, Files, stem};
use crate::image::{self, ImageError, ImageFile};
use crate::limits;
use crate::material::{ImageRef, Material, StageSource, Usage};
use crate::video::{Video, VideoError};

/// The length of a `.resources` file with nothing in it.
const EMPTY_CONTAINER: u64 = 16;

/// The `.resources` files that may hold something.
pub(super) fn find_containers(game: &dyn Files) -> Vec<String> {
    let mut paths = [files::walk(game, "", 0), files::walk(game, "maps", 0)].concat();
    paths.retain(|path| {
        FileRole::Container.fits(path)
            && game
                .read_all(path, 0)
                .iter()
                .any(|file| file.size > EMPTY_CONTAINER)
    });
    paths
}

impl Library {
    /// The note that the game has containers, which idmtr does not open.
    pub(super) fn unread_containers(&self) -> Option<Diagnostic> {
        let message = format!(
            "idmtr does not read {}, so what is in there is unknown",
            quote_some(self.containers.iter())
        );
        (!self.containers.is_empty()).then(|| Diagnostic::new(Code::NotChecked, message))
    }

    /// A finding that something is missing, or if a container may hold it, a note that this is not known.
    pub(crate) fn unless_contained(&self, missing: Diagnostic) -> Diagnostic {
        if self.containers.is_empty() {
            missing
        } else {
            not_known(missing, "`.resources`")
        }
    }

    fn has_converted(&self, name: &str) -> bool {
        let path = format!("generated/images/{}#__", stem(name).to_ascii_lowercase());
        let (folder, start) = path.rsplit_once('/').unwrap_or_default();
        FileRole::ConvertedImage
            .extensions(self.dialect())
            .next()
            .is_some()
            && self.has_file_starting(folder, start)
    }

    /// Words an image's failure as a diagnostic, with the likely fix. It has no place yet.
    pub fn explain_image_error(&self, error: &ImageError) -> Diagnostic {
        self.explain_image_use(error, &ImageRef::default())
    }

    /// The same, knowing what the image is for.
    pub(crate) fn explain_image_use(&self, error: &ImageError, image: &ImageRef) -> Diagnostic {
        let black = format!(
            "{} draws `_default`, which is black",
            self.dialect().title()
        );
        match error {
            ImageError::OverLimit => Diagnostic::new(Code::OverLimit, error.to_string()),
            ImageError::Malformed(_) => {
                Diagnostic::new(Code::BadImage, error.to_string()).note(black)
            }
            ImageError::Refused { path, .. } => Diagnostic::new(Code::BadImage, error.to_string())
                .note(black)
                .about(SubjectKind::Image, path),
            ImageError::Missing { name, tried } => {
                // The stage's role says nothing of a file inside a program.
                let usage = if image.name.contains('(') {
                    Usage::Default
                } else {
                    image.usage
                };
                let finding = self
                    .missing_image(name, tried, usage)
                    .note(black)
                    .about(SubjectKind::Image, name);
                if self.has_converted(name) {
                    not_known(finding, "`.bimage`")
                } else {
                    self.unless_contained(finding)
                }
            }
        }
    }

    fn missing_image(&self, name: &str, tried: &[String], usage: Usage) -> Diagnostic {
        let dialect = self.dialect();
        let formats = || {
            let extensions: Vec<_> = dialect
                .rules()
                .images
                .extensions
                .iter()
                .map(|it| format!(".{it}"))
                .collect();
            format!(
                "{} looks for {} files",
                dialect.title(),
                extensions.join(" and ")
            )
        };
        let missing = Diagnostic::new(
            Code::MissingImage,
            format!("cannot find the image {}", quote(name)),
        )
        .note(if tried.is_empty() {
            formats()
        } else {
            format!("looked for {}", tried.join(", "))
        });
        if image::is_builtin(name, dialect) {
            return missing
                .hint("a built-in image cannot be used inside an image program; name a file");
        }
        let suggested = self.suggest_image(name, usage);
        if suggested
            .as_ref()
            .is_none_or(|path| FileRole::CompressedImage.fits(path))
            && let Some(working) = self.working_form(name)
        {
            return missing.suggest(Some(&working));
        }
        let Some(path) = suggested else {
            return match self.image_elsewhere(name) {
                Some(path) => {
                    let fix = missing
                        .suggest(Some(stem(&path)))
                        .note(format!("there is {}", quote(&path)));
                    fix.hint("or move the file to where it is looked for")
                }
                None => missing.suggest(closest(name, image::builtin_names(dialect))),
            };
        };
        if !stem(&path).eq_ignore_ascii_case(stem(name)) {
            missing.suggest(Some(&stem(&path).to_ascii_lowercase()))
        } else if self.image_loader().probe_file(&path).is_ok() {
            missing.suggest(Some(&path))
        } else {
            let hint = match image::stand_in_path(stem(name), dialect) {
                Some(wanted) if FileRole::CompressedImage.fits(&path) => {
                    format!(
                        "move it to {}, and write its name with no extension",
                        quote(wanted)
                    )
                }
                _ => match FileKind::of(&path).and_then(|kind| {
                    kind.dialects
                        .iter()
                        .next()
                        .map(|first| (kind.dialects, first))
                }) {
                    Some((others, first)) if !others.contains(dialect) => {
                        format!(
                            "save the image as a TGA; or if your game is one of {others}, say so, as in `--dialect {first}`"
                        )
                    }
                    _ => "save the image as a TGA of 24 or 32 bits".to_owned(),
                },
            };
            Diagnostic::new(
                Code::BadImage,
                format!("{} cannot load {}", dialect.title(), quote(&path)),
            )
            .note(formats())
            .hint(hint)
        }
    }

    /// A name that leads to an image once its extension or its first folders are left out, as in `base/textures/a.dds`.
    fn working_form(&self, name: &str) -> Option<String> {
        let shorter = name
            .match_indices('/')
            .map(|(at, _)| &name[at + 1..])
            .filter(|rest| rest.contains('/'));
        let mut forms = std::iter::once(name)
            .chain(shorter)
            .map(stem)
            .filter(|form| *form != name);
        let is_there = |form: &&str| {
            self.has_top_folder(
                &form
                    .split('/')
                    .next()
                    .unwrap_or_default()
                    .to_ascii_lowercase(),
            ) && self.image_loader().probe_file(form).is_ok()
                || matches!(self.probe_stand_in(form), Some(Ok(_)))
        };
        forms.find(is_there).map(str::to_owned)
    }

    /// The finding for an image that exists only as a `.dds` file, if a quality preset then draws black.
    pub(crate) fn dds_only(&self, image: &ImageRef, file: &ImageFile) -> Option<Diagnostic> {
        file.dds?;
        if self.dialect().rules().images.dds?.preference != DdsPreference::BelowUltra {
            return None;
        }
        let (severity, presets) = if image::is_light_image(&image.name) {
            (
                Severity::Warning,
                "every preset but Low, the only one that reads a `.dds` for `lights/`",
            )
        } else if self.image_loader().usage_of(image) == Usage::Bump {
            (
                Severity::Note,
                "the High and Ultra presets, which read no `.dds` for a bump image",
            )
        } else {
            (Severity::Note, "the Ultra preset, which never reads `dds/`")
        };
        let finding = Diagnostic::new(
            Code::DdsOnly,
            format!("this image exists only as {}", quote(&file.origin.path)),
        )
        .note(format!("the game draws black on {presets}"))
        .hint("ship the source image too");
        Some(
            finding
                .with_severity(severity)
                .about(SubjectKind::Image, &file.origin.path),
        )
    }

    /// The error for a material whose images and videos are past [`limits::MATERIAL_TEXELS`], by their headers.
    pub(crate) fn over_limit(&self, material: &Material) -> Option<Diagnostic> {
        let in_videos = material
            .stages
            .iter()
            .map(|stage| match stage.source.as_deref() {
                Some(StageSource::Video { file, .. }) => {
                    self.video(file).map_or(0, |video| video.held_texels())
                }
                _ => 0,
            });
        let room = limits::MATERIAL_TEXELS.checked_sub(in_videos.sum());
        let most_files = |image: &ImageRef| {
            if image.cube.is_some() {
                6
            } else {
                1 + image.name.matches(',').count() as u64
            }
        };
        let in_images = || {
            let distinct: foldhash::HashSet<_> = material
                .images()
                .map(|it| texture_key(it, self.dialect()))
                .collect();
            let files = distinct
                .iter()
                .flat_map(|image| self.image_loader().probe(image))
                .flatten();
            files.map(|file| file.texels()).sum::<u64>()
        };
        let at_most = material.images().map(most_files).sum::<u64>() * limits::IMAGE_TEXELS;
        if room.is_some_and(|room| at_most <= room || in_images() <= room) {
            return None;
        }
        let millions = limits::MATERIAL_TEXELS >> 20;
        let message = format!(
            "this material's images and videos have more than the limit of {millions} million texels in all, so none is loaded"
        );
        Some(Diagnostic::new(Code::OverLimit, message))
    }

    pub(crate) fn has_file(&self, path: &str) -> bool {
        !matches!(self.files.read_start(path, 0), Ok(None))
    }

    /// The video of a stage, or why the game shows black. `None` for a file that the game plays and idmtr does not.
    pub(crate) fn stage_video(&self, file: &str) -> Option<Result<Arc<Video>, Box<Diagnostic>>> {
        let rules = self.dialect().rules().videos;
        let path = super::assets::video_path(file);
        let is_roq = rules.plays_only_roq || files::has_extension(file, "roq");
        let error = match is_roq.then(|| self.video(file)) {
            Some(Ok(video)) => return Some(Ok(video)),
            Some(Err(error)) => error,
            None if self.has_file(file) || self.has_file(&path) => return None,
            None => AssetError::Missing(path.clone()),
        };
        let finding =
            |code| Diagnostic::new(code, error.to_string()).about(SubjectKind::Video, &path);
        let black = "the game shows black";
        let finding = match error {
            AssetError::Missing(_) => {
                if rules
                    .fallback
                    .is_some_and(|extension| self.has_file(&format!("{}.{extension}", stem(&path))))
                {
                    return None;
                }
                let likely = self
                    .suggest_path(&path)
                    .filter(|likely| FileRole::Video.fits(likely));
                let hint = likely.map_or("check the path".to_owned(), |likely| {
                    format!("did you mean `{likely}`?")
                });
                self.unless_contained(finding(Code::MissingVideo).note(black).hint(hint))
            }
            AssetError::Video(_, VideoError::TooLarge(..)) => finding(Code::OverLimit),
            _ => finding(Code::BadVideo)
                .note(black)
                .hint("save the video as a RoQ file"),
        };
        Some(Err(Box::new(finding)))
    }

    /// The built-in program that a preview draws with in place of a stock one that the game lacks.
    pub(crate) fn stand_in_program(&self, file: &str) -> Option<&'static str> {
        // No engine after Doom 3 has ARB programs of its own to fall back on.
        supplied::program(file).filter(|_| self.supply_missing || !self.dialect().runs_arb())
    }

    /// Whether a preview has a program to put in the place of this one.
    pub(crate) fn is_stock_program(file: &str) -> bool {
        supplied::program(file).is_some()
    }

    /// The error for an ARB program that is not there, with the likely fix.
    pub(crate) fn missing_program(&self, file: &str) -> Diagnostic {
        let path = format!("glprogs/{file}");
        // The engine adds the folder itself, so one that is written is one too many.
        let likely = self.suggest_path(&path).or_else(|| {
            self.suggest_path(file)
                .filter(|it| files::is_within(it, "glprogs"))
        });
        let likely = likely.and_then(|path| Some(path.split_once('/')?.1.to_owned()));
        Diagnostic::new(
            Code::MissingProgram,
            format!("cannot find {}", quote(&path)),
        )
        .note("the game draws the stage as if it named no program")
        .suggest(likely.as_deref())
        .about(SubjectKind::Program, path)
    }

    /// The error for a pair of GLSL shaders of which none of the spellings in `pairs` is all there.
    fn missing_pair(&self, file: &str, pairs: &[[&str; 2]]) -> Option<Diagnostic> {
        let first_missing = |pair: &[&str; 2]| {
            let paths = pair.map(|extension| format!("glprogs/{}.{extension}", stem(file)));
            paths
                .into_iter()
                .enumerate()
                .find(|(_, path)| !self.has_file(path))
        };
        let missing: Vec<_> = pairs.iter().map(first_missing).collect::<Option<_>>()?;
        let (_, path) = missing.into_iter().rev().max_by_key(|(found, _)| *found)?;
        let likely = self
            .suggest_path(&path)
            .filter(|likely| !stem(likely).eq_ignore_ascii_case(stem(&path)));
        let likely = likely.and_then(|likely| Some(stem(likely.split_once('/')?.1).to_owned()));
        let error = Diagnostic::new(
            Code::MissingProgram,
            format!("cannot find {}", quote(&path)),
        )
        .note("the game cannot draw the stage without both of its shaders");
        Some(
            error
                .suggest(likely.as_deref())
                .about(SubjectKind::Program, path),
        )
    }

    /// The error if the files that `glslProgram` names are not there.
    pub(crate) fn missing_glsl_program(&self, file: &str) -> Option<Diagnostic> {
        self.missing_pair(file, &[["glslvp", "glslfp"], ["vs", "fs"]])
    }

    /// The error if the shaders that `program` names are not there, in a dialect whose programs are not ARB.
    pub(crate) fn missing_shader(&self, file: &str) -> Option<Diagnostic> {
        match self.dialect().rules().programs {
            ProgramLanguage::Arb => None,
            ProgramLanguage::Glsl => self.missing_pair(file, &[["vs", "fs"]]),
            // The stock ones ship compiled, and ports keep theirs in folders and languages of their own.
            ProgramLanguage::RenderProgs => {
                let wanted = stem(file).rsplit(['/', '\\']).next().unwrap_or_default();
                let is_wanted = |path: &String| {
                    let name = path.rsplit('/').next().unwrap_or_default();
                    name.split('.')
                        .next()
                        .is_some_and(|name| name.eq_ignore_ascii_case(wanted))
                };
                let is_in = |folder| self.paths_in(folder).iter().any(is_wanted);
                if supplied::program(file).is_some()
                    || is_in("renderprogs")
                    || is_in("renderprogs2")
                {
                    return None;
                }
                let path = format!("renderprogs/{}.vertex", stem(file));
                let error = Diagnostic::new(
                    Code::MissingProgram,
                    format!("cannot find {}", quote(&path)),
                );
                Some(
                    self.unless_contained(
                        error
                            .hint("check the name")
                            .about(SubjectKind::Program, path),
                    ),
                )
            }
        }
    }
}

/// Turns the error for something that is missing into a note that it may be in files of a kind that is not read.
fn not_known(missing: Diagnostic, kind_of_file: &str) -> Diagnostic {
    let Some(subject) = &missing.subject else {
        return missing;
    };
    let message = format!(
        "the {} {} may be in a {kind_of_file} file, which idmtr does not read",
        subject.kind,
        quote(&subject.name)
    );
    let hints = missing
        .hints
        .into_iter()
        .take(usize::from(missing.replacement.is_some()))
        .collect();
    Diagnostic {
        code: Code::NotChecked,
        severity: Severity::Note,
        message,
        notes: Vec::new(),
        hints,
        defaulted: false,
        ..missing
    }
}
