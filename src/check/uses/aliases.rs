//! The names by which a file can be asked for.

use super::{path_key, target};
use crate::diagnostic::{Subject, SubjectKind};
use crate::dialect::{DeclarationKind, FileKind, FileRole};
use crate::files;
use crate::library::{Library, program_path, video_path};
use crate::material::CubeLayout;
use crate::names;

/// Every image name that may lead to the picture at a path.
pub(super) fn image_names(path: &str) -> Vec<String> {
    let path = path_key(path);
    let mut all = vec![files::stem(&path).to_owned()];
    if let Some(name) = files::stem(&path).strip_prefix("dds/") {
        all.push(name.to_owned());
        // Doom 3 joins the folders past the fourth with spaces.
        all.push(name.replace(' ', "/"));
    }
    for name in all.clone() {
        let cubes = CubeLayout::all_face_suffixes().filter_map(|face| name.strip_suffix(face));
        all.extend(cubes.map(str::to_owned));
        all.extend(name.strip_suffix("_rmao").map(|set| format!("{set}_s")));
    }
    all.sort();
    all.dedup();
    all
}

/// What stands for the picture at a path: its images, and the materials that the engine makes up
/// for those.
fn subjects_of_picture(library: &Library, path: &str) -> Vec<Subject> {
    let mut all = Vec::new();
    for name in image_names(path) {
        if library
            .definition(DeclarationKind::Material, &name)
            .is_none()
        {
            all.push(Subject::new(SubjectKind::Material, &name));
        }
        all.push(Subject::new(SubjectKind::Image, name));
    }
    all
}

/// Every name under which materials may ask for the program file at a path.
fn subjects_of_program(library: &Library, path: &str) -> Vec<Subject> {
    let mut names = vec![path.to_owned()];
    if library.dialect().has_glsl_keyword() && library.glsl_stage(path).is_some() {
        let stem = files::stem(path);
        names.extend([stem.to_owned(), format!("{stem}.glsl")]);
        names.extend(
            crate::glsl::quake4::pair_of(path)
                .iter()
                .flat_map(|pair| pair.iter())
                .cloned(),
        );
        // `glslProgram` may name the folder too.
        let with_folder: Vec<_> = names.iter().map(|name| format!("glprogs/{name}")).collect();
        names.extend(with_folder);
    }
    if library.dialect().runs_glsl() {
        // The extension does not count.
        let stem = files::stem(path);
        names.push(stem.to_owned());
        let programs = [FileRole::ArbProgram, FileRole::Shader];
        let kinds = FileKind::all().filter(|kind| programs.contains(&kind.role));
        names.extend(kinds.map(|kind| format!("{stem}.{}", kind.extension)));
    }
    let subject = |name| Subject::new(SubjectKind::Program, name);
    names.into_iter().map(subject).collect()
}

/// All that a user may mean by a name or a path.
pub(super) fn subjects_named(library: &Library, name: &str) -> Vec<Subject> {
    let path = path_key(name);
    let written = names::to_bytes(name);
    let of_kinds = |kinds: &[SubjectKind]| -> Vec<Subject> {
        kinds.iter().map(|&kind| target(kind, &written)).collect()
    };
    let within_glprogs = program_path(path.strip_prefix("glprogs/").unwrap_or(&path));
    match FileKind::of(&path).map(|kind| kind.role) {
        Some(FileRole::Image | FileRole::CompressedImage) => subjects_of_picture(library, &path),
        Some(FileRole::ArbProgram | FileRole::Shader) => {
            subjects_of_program(library, &within_glprogs)
        }
        Some(FileRole::Video) => vec![Subject::new(SubjectKind::Video, video_path(&path))],
        Some(FileRole::Gui) => of_kinds(&[SubjectKind::Gui]),
        Some(FileRole::Model) => of_kinds(&[SubjectKind::Model]),
        _ if files::has_extension(&path, "prt") => of_kinds(&[SubjectKind::Particle]),
        _ if files::extension(&path).is_some() => {
            of_kinds(&[SubjectKind::File, SubjectKind::Model])
        }
        _ => {
            let mut all = of_kinds(SubjectKind::ALL);
            all.extend(subjects_of_program(library, &within_glprogs));
            all
        }
    }
}
