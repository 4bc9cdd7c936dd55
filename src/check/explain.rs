//! Says what the engine makes of a material, and why.

use std::fmt::Write;

use crate::diagnostic::{Code, quote};
use crate::expr::{Inputs, Registers, Value};
use crate::image::is_builtin;
use crate::library::{Library, LoadedMaterial, StageDrawing};
use crate::material::{
    Blend, BlendFactor, Channels, Coverage, Cull, DeformKind, Flags, ImageRef, Lighting, Material, Stage, Usage,
};
use crate::syntax::DeclarationKind;

/// The reasons why a material is black or invisible for some inputs, or would be in some settings.
pub fn why_dark(loaded: &LoadedMaterial, inputs: &Inputs) -> Vec<String> {
    let material = &loaded.material;
    if let Some(error) = material.errors.first() {
        return vec![format!(
            "It is black: it has an error, so the game draws its default material ({}).",
            error.message
        )];
    }
    let mut registers = Registers::default();
    material.evaluate(inputs, &mut registers);
    let is_on = |stage: &Stage| registers.get(stage.condition) != 0.0;
    let on = || material.stages.iter().filter(|stage| is_on(stage));
    let is_black = |stage: &Stage| registers.all(stage.color)[..3].iter().all(|&channel| channel <= 0.0);
    let lit = |lighting| on().any(|stage| stage.lighting == lighting);
    let is_lit_opaque = material.is_lit() && material.coverage != Coverage::Translucent;
    let moves = material.deform.as_ref().is_some_and(|deform| {
        !matches!(
            deform.kind,
            DeformKind::Turbulent | DeformKind::EyeBall | DeformKind::Particle | DeformKind::Particle2
        )
    });
    let whole = [
        (material.stages.is_empty(), "It is invisible: it has no stages.".to_owned()),
        (!material.stages.is_empty() && on().next().is_none(), "It is invisible: the condition of every stage is 0 for these inputs.".to_owned()),
        (material.flags.intersects(Flags::PORTAL_SKY | Flags::SUPPRESS_IN_SUBVIEW), "Its unlit stages are never drawn, because of `portalSky` or `suppressInSubview`.".to_owned()),
        (material.is_lit() && on().next().is_some() && !lit(Lighting::Bump), "Lights skip it: no bump stage is enabled.".to_owned()),
        (material.is_lit() && material.spectrum != 0, format!("Only lights with `spectrum {}` light it.", material.spectrum)),
        (is_lit_opaque && material.polygon_offset.is_some_and(|offset| offset != 0.0), "It is black: lights ignore a polygon offset, so they miss an opaque surface that has one. Make it `translucent`.".to_owned()),
        (is_lit_opaque && moves, "It is black where it moves: lights use the mesh before its deform.".to_owned()),
        (material.cull == Cull::BackSided && material.coverage != Coverage::Translucent, "It is black: the depth pass draws only fronts, and its stages only backs.".to_owned()),
        (material.cull == Cull::TwoSided && material.coverage != Coverage::Translucent, "It is invisible from behind: the depth pass draws only fronts.".to_owned()),
    ];
    let mut reasons: Vec<_> = whole.into_iter().filter_map(|(applies, reason)| applies.then_some(reason)).collect();
    let failed = loaded.diagnostics.iter().filter(|finding| {
        matches!(
            finding.code,
            Code::MissingImage | Code::BadImage | Code::MissingVideo | Code::BadVideo | Code::OverLimit
        )
    });
    reasons.extend(failed.map(|finding| format!("An image is black: {}.", finding.message)));
    for (number, index) in (1..).zip(material.drawing_order()).filter(|&(_, index)| is_on(&material.stages[index])) {
        let (stage, assets) = (&material.stages[index], &loaded.stages[index]);
        let [.., alpha] = registers.all(stage.color);
        let darkens = stage.blend.destination == BlendFactor::Zero
            && matches!(stage.blend.source, BlendFactor::DstColor | BlendFactor::Zero);
        let reason = match &stage.image {
            _ if matches!(assets.drawing, StageDrawing::Nothing) => "draws nothing, because its programs cannot run",
            _ if stage.program.is_some() => continue,
            Some(image) if &*image.name == "_default" => "has no image, so it is black",
            Some(image)
                if stage.lighting == Lighting::Bump
                    && image.usage == Usage::High
                    && !assets.texture.as_ref().is_some_and(|texture| texture.has_bump_layout) =>
            {
                "is lit wrongly: a high-quality bump image keeps x in red, and lights read it from alpha"
            }
            // The last mip level is the mean, and normals point out of the surface, which is blue.
            _ if stage.lighting == Lighting::Bump
                && assets
                    .texture
                    .iter()
                    .flat_map(|texture| texture.faces[0].last())
                    .any(|mean| mean.texel(0, 0)[2] < 160) =>
            {
                "is no normal map, so lights miss it; for a height image, use `heightmap`"
            }
            _ if stage.alpha_test.is_some_and(|test| alpha.min(1.0) <= registers.get(test.threshold)) => {
                "cuts the whole surface away with its alpha test"
            }
            _ if stage.lighting != Lighting::Bump && is_black(stage) && stage.masked != Channels::rgb() => {
                "has a black colour for these inputs"
            }
            _ if stage.blend == Blend::ALPHA && alpha <= 0.0 => "has an alpha of 0 for these inputs",
            _ if darkens && index == 0 && !material.is_lit() && material.coverage != Coverage::Translucent => {
                "multiplies the black that the depth pass leaves"
            }
            _ => continue,
        };
        reasons.push(format!("Stage {number} ({}) {reason}.", stage.role()));
    }
    reasons
}

fn image_lines(library: &Library, label: &str, image: &ImageRef, page: &mut String) {
    let built_in = if is_builtin(&image.name, library.dialect()) { " (built in)" } else { "" };
    let _ = writeln!(page, "       {label} {}{built_in}", image.name);
    for found in library.image_loader().probe(image) {
        let _ = match found {
            Ok(file) => writeln!(page, "         -> {} ({})", file.origin, file.sizes()),
            Err(error) => writeln!(page, "         -> {error}"),
        };
    }
}

fn stage_lines(library: &Library, material: &Material, registers: &Registers, page: &mut String) {
    let numbers = |values: &[Value]| {
        let animated = if values.iter().any(|value| value.constant().is_none()) { " (varies)" } else { "" };
        values.iter().map(|&value| registers.get(value).to_string()).collect::<Vec<_>>().join(", ") + animated
    };
    for (number, stage) in (1..).zip(material.drawing_order().map(|index| &material.stages[index])) {
        let place = material
            .at(stage.span)
            .filter(|_| !stage.implicit)
            .map_or("implicit".to_owned(), |place| format!("line {}", place.written().0.position().line));
        let _ = writeln!(page, "  {number:>3}. {} ({place})", stage.role());
        let program = stage.program.iter().flat_map(|program| program.vertex.iter().zip(&program.fragment));
        let facts = [
            (stage.condition != Value::ONE).then(|| format!("if {}", numbers(&[stage.condition]))),
            (stage.color != [Value::ONE; 4]).then(|| format!("color {}", numbers(&stage.color))),
            stage.alpha_test.map(|test| format!("alphaTest {}", numbers(&[test.threshold]))),
            stage.matrix.as_ref().map(|matrix| format!("matrix {}", numbers(matrix.as_flattened()))),
            stage.texgen.map(|texgen| format!("texgen {texgen}")),
            (!stage.masked.is_empty()).then(|| format!("leaves {} as they are", stage.masked.words().join(", "))),
            program.map(|(vertex, fragment)| format!("programs {} and {}", vertex.0, fragment.0)).next(),
        ];
        facts.iter().flatten().for_each(|fact| _ = writeln!(page, "       {fact}"));
        stage.image.iter().for_each(|image| image_lines(library, "image", image, page));
        for (unit, image) in stage.program.iter().flat_map(|program| program.fragment_maps.iter().enumerate()) {
            image.iter().for_each(|image| image_lines(library, &format!("texture[{unit}]"), image, page));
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
                .map_or(String::new(), |likely| format!(" Did you mean {}?", quote(likely)));
            let _ = writeln!(
                page,
                "\nNot declared, so the engine makes up a material that shows the image of this name.{likely}"
            );
        }
        Some((winner, losers)) => {
            let _ = writeln!(page, "\nDefined at {}", winner.place());
            losers.iter().for_each(|loser| {
                _ = writeln!(page, "Overrides  {} (the first declaration that is read wins)", loser.place())
            });
        }
    }
    let _ = writeln!(page, "Coverage   {}, because {}", material.coverage, material.coverage_reason);
    let _ = writeln!(page, "Sort       {}, because {}", material.sort, material.sort_reason);
    let _ = writeln!(page, "Shadows    {}", if material.casts_shadows() { "cast" } else { "not cast" });
    let read: Vec<_> = material
        .inputs()
        .iter()
        .map(|input| format!("{} ({}) = {}", input.name(), input.meaning(), inputs[input]))
        .collect();
    let _ = writeln!(
        page,
        "Reads      {}",
        if read.is_empty() { "nothing; it never changes".to_owned() } else { read.join(", ") }
    );
    let mut registers = Registers::default();
    material.evaluate(inputs, &mut registers);
    page.push_str(if material.stages.is_empty() { "\nNo stages.\n" } else { "\nStages, in drawing order:\n" });
    stage_lines(library, material, &registers, &mut page);
    material.falloff_image.iter().for_each(|image| image_lines(library, "falloff", image, &mut page));
    let mut reasons = why_dark(&loaded, inputs);
    if reasons.is_empty() {
        reasons.push(
            if material.is_lit() { "Only where no light reaches it." } else { "Nothing in it points to that." }
                .to_owned(),
        );
    }
    page.push_str("\nBlack or invisible?\n");
    reasons.iter().for_each(|reason| _ = writeln!(page, "  {reason}"));
    page
}
