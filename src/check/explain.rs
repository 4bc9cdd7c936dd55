//! Says what the engine makes of a material, and why.

use std::fmt::Write;

use super::darkness::why_dark;
use super::lints::{hidden_copies, hiding_stand_in, why_unread};
use crate::diagnostic::{Code, quote};
use crate::expr::{Inputs, Registers, Value};
use crate::files::read_source;
use crate::image::is_builtin;
use crate::library::{DeclFile, Library};
use crate::material::{
    ImageRef, Material, Stage, StageProgram, StageSource, Subview, Usage, lookup_name,
};
use crate::syntax::DeclarationKind;

/// What a stage shows in place of an image.
fn source_line(stage: &Stage) -> Option<String> {
    if let Some((kind, [width, height])) = stage.subview {
        let view = match kind {
            Subview::Mirror => "the mirror view",
            Subview::Remote => "the view of the entity's camera",
            Subview::Xray => "the X-ray view",
            Subview::Other => "a subview that idmtr does not draw",
        };
        return Some(format!(
            "shows {view}, at {width}x{height} on a screen of 640x480"
        ));
    }
    Some(match stage.source.as_deref()? {
        StageSource::Video {
            file,
            looping: true,
        } => format!("shows the video {file}, in a loop"),
        StageSource::Video {
            file,
            looping: false,
        } => format!("shows the video {file}, once"),
        StageSource::Sound { waveform: true } => "shows the waveform of the sound".to_owned(),
        StageSource::Sound { waveform: false } => "shows the level meters of the sound".to_owned(),
    })
}

fn program_line(program: &StageProgram) -> Option<String> {
    match (&program.vertex, &program.fragment) {
        (Some((vertex, _)), Some((fragment, _))) if vertex == fragment => {
            Some(format!("program {vertex}"))
        }
        (Some((vertex, _)), Some((fragment, _))) => {
            Some(format!("programs {vertex} and {fragment}"))
        }
        _ => program
            .glsl
            .as_ref()
            .map(|file| format!("GLSL program {file}")),
    }
}

/// The file that declares a name although the game never reads it, and why it does not.
fn unread_declaration(library: &Library, name: &str) -> Option<String> {
    let name = lookup_name(name.as_bytes());
    let declares = |file: &DeclFile| {
        file.entries()
            .any(|found| found.kind() == DeclarationKind::Material && found.name() == name)
    };
    for file in library.index().files() {
        if let Some(hidden) = hidden_copies(library, file).into_iter().find(declares) {
            return Some(format!(
                "It is in {}, which {} hides.",
                hidden.source.origin(),
                file.source.origin()
            ));
        }
    }
    library.files().own_paths().iter().find_map(|path| {
        let warning = why_unread(path, library.dialect())?;
        let file = DeclFile::new(
            path,
            read_source(library.files(), path).ok()??,
            library.dialect(),
        );
        declares(&file).then(|| format!("It is in a file, but {}.", warning.message))
    })
}

/// The program that lights draw with, which a game can replace.
fn interaction_program(library: &Library) -> Option<String> {
    let file = library
        .files()
        .read_start("glprogs/interaction.vfp", 0)
        .ok()
        .flatten();
    file.filter(|_| library.dialect().runs_arb())
        .map(|file| file.origin.to_string())
}

fn image_lines(library: &Library, label: &str, image: &ImageRef, page: &mut String) {
    let built_in = if is_builtin(&image.name, library.dialect()) {
        " (built in)"
    } else {
        ""
    };
    let _ = writeln!(page, "       {label} {}{built_in}", image.name);
    let loader = library.image_loader();
    let results = loader.probe(image);
    for found in &results {
        let _ = match found {
            Ok(file) => writeln!(page, "         -> {} ({})", file.origin, file.sizes()),
            Err(error) => writeln!(
                page,
                "         -> {}",
                library.explain_image_error(error).message
            ),
        };
    }
    if let Some((stand_in, presets)) =
        hiding_stand_in(library, image).filter(|(file, _)| !results.contains(&Ok(file.clone())))
    {
        let _ = writeln!(
            page,
            "         -> {} in its place {presets}",
            stand_in.origin
        );
    }
    if library.dialect().rules().images.has_rmao && image.usage == Usage::Specular {
        let meaning = if loader.is_rmao(image) {
            "roughness, metalness and occlusion, since its name contains `_rmao`"
        } else {
            "a plain specular colour, since its name does not contain `_rmao`"
        };
        let _ = writeln!(page, "         read as {meaning}");
    }
}

fn stage_lines(library: &Library, material: &Material, registers: &Registers, page: &mut String) {
    let numbers = |values: &[Value]| {
        let animated = if values.iter().any(|value| value.constant().is_none()) {
            " (varies)"
        } else {
            ""
        };
        values
            .iter()
            .map(|&value| registers.get(value).to_string())
            .collect::<Vec<_>>()
            .join(", ")
            + animated
    };
    for number in material.drawing_order() {
        let stage = &material.stages[number];
        let place = material
            .at(stage.span)
            .filter(|_| !stage.implicit)
            .map_or("implicit".to_owned(), |place| {
                format!("line {}", place.written().position().line)
            });
        let _ = writeln!(page, "  {number:>3}. {} ({place})", stage.role());

        let facts = [
            (stage.condition != Value::ONE).then(|| format!("if {}", numbers(&[stage.condition]))),
            (stage.color != [Value::ONE; 4]).then(|| format!("color {}", numbers(&stage.color))),
            stage
                .alpha_test
                .map(|test| format!("alphaTest {}", numbers(&[test.threshold]))),
            stage
                .matrix
                .as_ref()
                .map(|matrix| format!("matrix {}", numbers(matrix.as_flattened()))),
            stage.texgen.map(|texgen| format!("texgen {texgen}")),
            (!stage.masked.is_empty())
                .then(|| format!("leaves {} as they are", stage.masked.words().join(", "))),
            stage.program.as_deref().and_then(program_line),
            source_line(stage),
        ];
        facts
            .iter()
            .flatten()
            .for_each(|fact| _ = writeln!(page, "       {fact}"));
        stage
            .image
            .iter()
            .for_each(|image| image_lines(library, "image", image, page));
        for (unit, image) in stage
            .program
            .iter()
            .flat_map(|program| program.fragment_maps.iter().enumerate())
        {
            image
                .iter()
                .for_each(|image| image_lines(library, &format!("texture[{unit}]"), image, page));
        }
    }
}

/// A page about a material: where it is defined, why it has its sort and coverage, its stages in drawing order,
/// the files of its images, the inputs that it reads, and why it would be black or invisible.
pub fn explain(library: &Library, name: &str, inputs: &Inputs) -> String {
    let loaded = library.load(name);
    let material = &loaded.material;
    let mut page = format!("{} ({})\n", material.name, library.dialect().title());
    let definitions = library.definitions(DeclarationKind::Material, name);
    match definitions.split_first() {
        None => {
            let likely = library
                .suggest(DeclarationKind::Material, name)
                .map_or(String::new(), |likely| {
                    format!(" Did you mean {}?", quote(likely))
                });
            let _ = writeln!(
                page,
                "\nNot declared, so the engine makes up a material that shows the image of this name.{likely}"
            );
            if let Some(unread) = unread_declaration(library, name) {
                let _ = writeln!(page, "{unread}");
            }
        }
        Some((winner, losers)) => {
            let _ = writeln!(page, "\nDefined at {}", winner.place());
            losers.iter().for_each(|loser| {
                _ = writeln!(
                    page,
                    "Overrides  {} (the first declaration that is read wins)",
                    loser.place()
                )
            });
        }
    }
    let casts_shadows = if material.is_light() {
        material.light_casts_shadows()
    } else {
        material.casts_shadows()
    };
    if !material.is_light() {
        let _ = writeln!(
            page,
            "Coverage   {}, because {}",
            material.coverage, material.coverage_reason
        );
        let _ = writeln!(
            page,
            "Sort       {}, because {}",
            material.sort, material.sort_reason
        );
    }
    let _ = writeln!(
        page,
        "Shadows    {}",
        if casts_shadows { "cast" } else { "not cast" }
    );
    let interaction =
        interaction_program(library).filter(|_| material.is_lit() || material.is_light());
    if let Some(program) = &interaction {
        let _ = writeln!(page, "Lighting   {program}");
    }
    let read: Vec<_> = material
        .inputs()
        .iter()
        .map(|input| format!("{} ({}) = {}", input.name(), input.meaning(), inputs[input]))
        .collect();
    let _ = writeln!(
        page,
        "Reads      {}",
        if read.is_empty() {
            "nothing; it never changes".to_owned()
        } else {
            read.join(", ")
        }
    );
    let mut registers = Registers::default();
    material.evaluate(inputs, &mut registers);
    page.push_str(if material.stages.is_empty() {
        "\nNo stages.\n"
    } else {
        "\nStages, in drawing order:\n"
    });
    stage_lines(library, material, &registers, &mut page);
    material
        .falloff_image
        .iter()
        .for_each(|image| image_lines(library, "falloff", image, &mut page));
    let mut reasons = why_dark(&loaded, inputs);
    if reasons.is_empty() {
        let usual = if material.is_lit() {
            "Only where no light reaches it."
        } else {
            "Nothing in its text or its images points to that."
        };
        reasons.push(usual.to_owned());
        if let Some(program) = interaction {
            reasons.push(format!(
                "If it still is, look at {program}: all lights are drawn by that program."
            ));
        }
    }
    let supplied: Vec<_> = loaded
        .diagnostics
        .iter()
        .filter(|finding| finding.code == Code::BuiltIn)
        .collect();
    if !supplied.is_empty() {
        page.push_str("\nSupplied by idmtr, as in a preview:\n");
    }
    for note in supplied {
        let _ = writeln!(page, "  {}", note.message);
    }
    page.push_str("\nBlack or invisible?\n");
    reasons
        .iter()
        .for_each(|reason| _ = writeln!(page, "  {reason}"));
    page
}
