//! The lint `dds-format`.

use super::Lint;
use crate::diagnostic::{Code, Diagnostic, Severity, SubjectKind, count, quote};
use crate::dialect::{BlockFormat, Dialect, NormalX};
use crate::image::{DdsFormat, ImageError, ImageFile, stand_in_path};
use crate::library::Library;
use crate::material::{ImageRef, Usage};

pub(super) static LINT: Lint = Lint::new(
    Code::DdsFormat,
    "The engine loads a `.dds` file, but takes its channels for others: a normal's x is not where \
     lights read it, grey is taken for alpha, or red for blue. For a BC7 file it is only a note: \
     dhewm3 reads that format, and the original Doom 3 does not.",
    "// This file is DXT1, which has no alpha.\ndemo/wall { bumpmap textures/compressed }",
    "demo/wall { bumpmap textures/wall }",
);

/// The first bytes of every `.dds` file.
const MAGIC: &[u8] = b"DDS ";

fn cut_short(path: &str, missing_levels: usize) -> Diagnostic {
    let levels = count(missing_levels, "mip level");
    Diagnostic::new(
        Code::BadImage,
        format!("{path} ends before its last {levels}"),
    )
    .note("the game reads past the end of the file, and shows noise from a distance")
    .hint("compress the image again")
    .with_severity(Severity::Warning)
}

fn misread(path: &str, format: DdsFormat) -> Diagnostic {
    let mistake = match format {
        DdsFormat::Alpha => "takes its grey for alpha, so its colour is black",
        _ => "takes its red for blue, whatever its header says",
    };
    let message = format!("{path} is {format}, and the game {mistake}");
    Diagnostic::new(Code::DdsFormat, message)
        .hint("save it as DXT1 or DXT5, or uncompressed in the order blue, green, red")
}

fn wrong_normals(path: &str, format: DdsFormat, held: NormalX, dialect: Dialect) -> Diagnostic {
    let channel = |x| match x {
        NormalX::Alpha => "alpha",
        NormalX::Red => "red",
    };
    let read = dialect.rules().images.normal_x;
    let right_format = match read {
        NormalX::Alpha => BlockFormat::Rxgb,
        NormalX::Red => BlockFormat::Ati2,
    };
    let message = format!(
        "the normal map {path} ({format}) holds x in {}, and {} reads it from {}",
        channel(held),
        dialect.title(),
        channel(read)
    );
    Diagnostic::new(Code::DdsFormat, message)
        .note("the surface is lit from the wrong side")
        .hint(format!("compress it as {right_format}"))
}

/// Whether lights read a file as it is stored. One inside an image program is decoded, and goes
/// through the usual steps.
fn is_stored_normal_map(library: &Library, image: &ImageRef, file: &ImageFile) -> bool {
    let stand_in = stand_in_path(&image.name, library.dialect());
    stand_in.is_some_and(|path| path.eq_ignore_ascii_case(&file.origin.path))
        && library.image_loader().usage_of(image) == Usage::Bump
}

/// The findings about one use of a file, if that is a `.dds`.
pub(super) fn check(library: &Library, image: &ImageRef, file: &ImageFile) -> Vec<Diagnostic> {
    let Some(facts) = file.dds else {
        return Vec::new();
    };
    let dialect = library.dialect();
    let path = quote(&file.origin.path);
    let mut findings = Vec::from_iter(super::stale_dds::check(library, image, file));
    if facts.missing_levels > 0 {
        findings.push(cut_short(&path, facts.missing_levels as usize));
    }
    if facts.is_misread {
        findings.push(misread(&path, facts.format));
    } else if let Some(held) = facts.normal_x
        && held != dialect.rules().images.normal_x
        && is_stored_normal_map(library, image, file)
    {
        findings.push(wrong_normals(&path, facts.format, held, dialect));
    }
    if facts.format == DdsFormat::Block(BlockFormat::Bc7) {
        let message = format!("{path} is BC7, which dhewm3 reads and the original Doom 3 does not");
        findings.push(Diagnostic::new(Code::DdsFormat, message).with_severity(Severity::Note));
    }
    findings
}

/// The findings about a `.dds` of the game's own that stands in for good sources on some presets.
pub(super) fn beside_sources(
    library: &Library,
    image: &ImageRef,
    stand_in: &Result<ImageFile, ImageError>,
) -> Vec<Diagnostic> {
    match stand_in {
        Ok(file) if file.origin.layer == 0 => check(library, image, file)
            .into_iter()
            .map(|finding| finding.about(SubjectKind::Image, &file.origin.path))
            .collect(),
        Err(error @ ImageError::Refused { path, .. }) => {
            Vec::from_iter(refused_stand_in(library, path, error))
        }
        _ => Vec::new(),
    }
}

/// The engine passes over a file that is no DDS at all, and uses any other.
fn refused_stand_in(library: &Library, path: &str, error: &ImageError) -> Option<Diagnostic> {
    let start = library
        .files()
        .read_start(path, MAGIC.len() as u64)
        .ok()??;
    if start.origin.layer > 0 {
        return None;
    }
    let finding =
        Diagnostic::new(Code::BadImage, error.to_string()).about(SubjectKind::Image, path);
    Some(if start.bytes.starts_with(MAGIC) {
        finding.note("players on lower quality presets get it in place of the source image")
    } else {
        finding
            .note("the game uses the source image")
            .with_severity(Severity::Warning)
    })
}
