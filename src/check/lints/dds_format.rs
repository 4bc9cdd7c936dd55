//! The lint `dds-format`.

use super::Lint;
use crate::diagnostic::{Code, Diagnostic, Severity, SubjectKind, count, quote};
use crate::dialect::{BlockFormat, NormalX};
use crate::image::{DdsFormat, ImageError, ImageFile};
use crate::library::Library;
use crate::material::{ImageRef, Usage};

pub(super) static LINT: Lint = Lint::new(
    Code::DdsFormat,
    "The engine loads a `.dds` file, but takes its channels for others: a normal's x is not where lights read it, grey is taken for alpha, or red for blue. BC7 draws a note, since only dhewm3 reads it.",
    "// This file is DXT1, which has no alpha.\ndemo/wall { bumpmap textures/compressed }",
    "demo/wall { bumpmap textures/wall }",
);

fn wrong_normals(library: &Library, path: &str, format: DdsFormat) -> Diagnostic {
    let dialect = library.dialect();
    let (held, read, right_format) = match dialect.rules().images.normal_x {
        NormalX::Alpha => ("red", "alpha", BlockFormat::Rxgb),
        NormalX::Red => ("alpha", "red", BlockFormat::Ati2),
    };
    let message = format!(
        "the normal map {path} ({format}) holds x in {held}, and {} reads it from {read}",
        dialect.title()
    );
    Diagnostic::new(Code::DdsFormat, message)
        .note("the surface is lit from the wrong side")
        .hint(format!("compress it as {right_format}"))
}

/// The findings about one use of a file, if that is a `.dds`.
pub(super) fn check(library: &Library, image: &ImageRef, file: &ImageFile) -> Vec<Diagnostic> {
    let Some(facts) = file.dds else {
        return Vec::new();
    };
    let path = quote(&file.origin.path);
    let mut findings = Vec::new();
    if facts.missing_levels > 0 {
        let message = format!(
            "{path} ends before its last {}",
            count(facts.missing_levels as usize, "mip level")
        );
        let finding = Diagnostic::new(Code::BadImage, message)
            .note("the game reads past the end of the file, and shows noise from a distance")
            .hint("compress the image again");
        findings.push(finding.with_severity(Severity::Warning));
    }
    // A file inside an image program is decoded and goes through the usual steps.
    let is_used_as_stored = stands_in_for(library, image, file);
    let is_normal_map = library.image_loader().usage_of(image) == Usage::Bump;
    if facts.is_misread {
        let mistake = match facts.format {
            DdsFormat::Alpha => "takes its grey for alpha, so its colour is black",
            _ => "takes its red for blue, whatever its header says",
        };
        let finding = Diagnostic::new(
            Code::DdsFormat,
            format!("{path} is {}, and the game {mistake}", facts.format),
        );
        findings.push(
            finding.hint("save it as DXT1 or DXT5, or uncompressed in the order blue, green, red"),
        );
    } else if is_used_as_stored
        && is_normal_map
        && facts
            .normal_x
            .is_some_and(|held| held != library.dialect().rules().images.normal_x)
    {
        findings.push(wrong_normals(library, &path, facts.format));
    }
    if facts.format == DdsFormat::Block(BlockFormat::Bc7) {
        let message = format!("{path} is BC7, which dhewm3 reads and the original Doom 3 does not");
        findings.push(Diagnostic::new(Code::DdsFormat, message).with_severity(Severity::Note));
    }
    findings
}

fn stands_in_for(library: &Library, image: &ImageRef, file: &ImageFile) -> bool {
    crate::image::stand_in_path(&image.name, library.dialect())
        .is_some_and(|path| path.eq_ignore_ascii_case(&file.origin.path))
}

/// The findings about a `.dds` of the game's own that stands in for good sources on some presets.
pub(super) fn beside_sources(
    library: &Library,
    image: &ImageRef,
    stand_in: &Result<ImageFile, ImageError>,
) -> Vec<Diagnostic> {
    match stand_in {
        Ok(file) if file.origin.layer == 0 => {
            let findings = check(library, image, file).into_iter();
            findings
                .map(|finding| finding.about(SubjectKind::Image, &file.origin.path))
                .collect()
        }
        Err(error @ ImageError::Refused { path, .. }) => {
            let start = library.files().read_start(path, 4).ok().flatten();
            let Some(start) = start.filter(|start| start.origin.layer == 0) else {
                return Vec::new();
            };
            let finding =
                Diagnostic::new(Code::BadImage, error.to_string()).about(SubjectKind::Image, path);
            vec![if start.bytes.starts_with(b"DDS ") {
                finding.note("players on lower quality presets get it in place of the source image")
            } else {
                finding
                    .note("the game uses the source image")
                    .with_severity(Severity::Warning)
            }]
        }
        _ => Vec::new(),
    }
}
