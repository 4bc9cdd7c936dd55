//! Says what the engine makes of a material, and why.

use std::fmt::{self, Formatter};

use super::darkness::why_dark;
use super::image_meaning;
use super::lints::{hidden_copies, hiding_stand_in, why_unread};
use crate::diagnostic::{Code, Origin, quote};
use crate::dialect::DeclarationKind;
use crate::expr::{Inputs, Registers, Value};
use crate::files::read_source;
use crate::image::is_builtin;
use crate::library::{DeclFile, Library, LoadedMaterial};
use crate::material::{
    ImageRef, Material, Parallax, Stage, StageProgram, StageSource, StageSubview, Subview,
    lookup_name,
};

/// What stands before each fact about a stage.
const FACT: &str = "       ";
/// What stands before each file of an image.
const FILE: &str = "         -> ";

/// A page about a material: where it is defined, why it has its sort and coverage, its stages in
/// drawing order, the files of its images, the inputs that it reads, and why it would be black or
/// invisible.
pub fn explain(library: &Library, name: &str, inputs: &Inputs) -> String {
    let loaded = library.load(name);
    let mut registers = Registers::default();
    loaded.material.evaluate(inputs, &mut registers);
    let page = Page {
        library,
        name,
        inputs,
        registers,
        material: &loaded.material,
        loaded: &loaded,
        interaction: interaction_program(library, &loaded.material),
    };
    page.to_string()
}

/// The game's own program that lights draw with, if it matters to a material.
fn interaction_program(library: &Library, material: &Material) -> Option<Origin> {
    if !library.dialect().runs_arb() || !(material.is_lit() || material.is_light()) {
        return None;
    }
    let file = library.files().read_start("glprogs/interaction.vfp", 0);
    Some(file.ok()??.origin)
}

/// What a stage shows in place of an image.
fn source_line(stage: &Stage) -> Option<String> {
    if let Some(subview) = stage.subview {
        let view = match subview.kind {
            Subview::Mirror => "the mirror view",
            Subview::Remote => "the view of the entity's camera",
            Subview::Xray if subview.inclusive => "the X-ray view with ordinary entities",
            Subview::Xray => "the X-ray view",
            Subview::Portal => "a portal, for which the game draws nothing",
            Subview::Other => "a subview that idmtr does not draw",
        };
        if !subview.has_size {
            return Some(format!("shows {view}"));
        }
        let StageSubview { width, height, .. } = subview;
        return Some(format!(
            "shows {view}, at {width}x{height} on a screen of 640x480"
        ));
    }
    Some(match stage.source.as_deref()? {
        StageSource::Video { file, looping, .. } => {
            let how = if *looping { "in a loop" } else { "once" };
            format!("shows the video {file}, {how}")
        }
        StageSource::Sound { waveform: true } => "shows the waveform of the sound".to_owned(),
        StageSource::Sound { waveform: false } => "shows the level meters of the sound".to_owned(),
    })
}

fn program_line(program: &StageProgram) -> Option<String> {
    let (Some(vertex), Some(fragment)) = (&program.vertex, &program.fragment) else {
        return Some(format!("GLSL program {}", program.glsl.as_ref()?));
    };
    Some(if vertex.name == fragment.name {
        format!("program {}", vertex.name)
    } else {
        format!("programs {} and {}", vertex.name, fragment.name)
    })
}

/// The file that declares a name although the game never reads it, and why it does not.
fn unread_declaration(library: &Library, name: &str) -> Option<String> {
    let name = lookup_name(name.as_bytes());
    let declares = |file: &DeclFile| {
        let mut materials = file.entries_of(DeclarationKind::Material);
        materials.any(|found| found.name() == name)
    };
    for file in library.index().files() {
        if let Some(hidden) = hidden_copies(library, file).into_iter().find(declares) {
            let hidden = hidden.source.origin();
            let hider = file.source.origin();
            return Some(format!("It is in {hidden}, which {hider} hides."));
        }
    }
    for path in library.files().own_paths() {
        if let Some(warning) = why_unread(&path, library.dialect())
            && let Ok(Some(source)) = read_source(library.files(), &path)
            && declares(&DeclFile::new(&path, source, library.dialect()))
        {
            return Some(format!("It is in a file, but {}.", warning.message));
        }
    }
    None
}

struct Page<'a> {
    library: &'a Library,
    /// As it was asked for.
    name: &'a str,
    inputs: &'a Inputs,
    registers: Registers,
    material: &'a Material,
    loaded: &'a LoadedMaterial,
    interaction: Option<Origin>,
}

impl fmt::Display for Page<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let material = self.material;
        writeln!(
            f,
            "{} ({})\n",
            self.written_name(),
            self.library.dialect().title()
        )?;
        self.definitions(f)?;
        self.properties(f)?;
        if material.stages.is_empty() {
            writeln!(f, "\nNo stages.")?;
        } else {
            writeln!(f, "\nStages, in drawing order:")?;
        }
        for number in material.drawing_order() {
            self.stage(f, number)?;
        }
        if let Some(image) = &material.falloff_image {
            self.image(f, "falloff", image)?;
        }
        if let Some(image) = &material.ambient_diffuse {
            self.image(f, "ambient diffuse", image)?;
        }
        if let Some(image) = &material.ambient_specular {
            self.image(f, "ambient specular", image)?;
        }
        self.supplied(f)?;
        self.darkness(f)
    }
}

impl Page<'_> {
    /// The material's name, with the capitals that its declaration gives it.
    fn written_name(&self) -> String {
        let name = &self.material.name;
        let definition = self.library.definition(DeclarationKind::Material, name);
        let written = definition.map(|it| String::from_utf8_lossy(it.place().text()).into_owned());
        let written = written.filter(|written| written.eq_ignore_ascii_case(name));
        written.unwrap_or_else(|| name.clone())
    }

    fn definitions(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let kind = DeclarationKind::Material;
        let definitions = self.library.definitions(kind, self.name);
        let Some((winner, losers)) = definitions.split_first() else {
            return self.undeclared(f);
        };
        writeln!(f, "Defined at {}", winner.place())?;
        for loser in losers {
            let rule = "the first declaration that is read wins";
            writeln!(f, "Overrides  {} ({rule})", loser.place())?;
        }
        Ok(())
    }

    fn undeclared(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(
            "Not declared, so the engine makes up a material that shows the image of this name.",
        )?;
        if let Some(likely) = self.library.suggest(DeclarationKind::Material, self.name) {
            write!(f, " Did you mean {}?", quote(likely))?;
        }
        writeln!(f)?;
        match unread_declaration(self.library, self.name) {
            Some(unread) => writeln!(f, "{unread}"),
            None => Ok(()),
        }
    }

    fn properties(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let material = self.material;
        if !material.is_light() {
            let reason = material.coverage_reason;
            writeln!(f, "Coverage   {}, because {reason}", material.coverage)?;
            let reason = material.sort_reason;
            writeln!(f, "Sort       {}, because {reason}", material.sort)?;
        }
        if !material.light.is_empty() {
            writeln!(f, "Light      {}", material.light.words().join(", "))?;
        }
        if material.fog_alpha != 0.0 {
            writeln!(f, "Fog alpha  {}", material.fog_alpha)?;
        }
        let casts_shadows = if material.is_light() {
            material.light_casts_shadows()
        } else {
            material.casts_shadows()
        };
        let shadows = if casts_shadows { "cast" } else { "not cast" };
        writeln!(f, "Shadows    {shadows}")?;
        if let Some(program) = &self.interaction {
            writeln!(f, "Lighting   {program}")?;
        }
        let mut read = Vec::new();
        for input in material.inputs().iter() {
            let value = self.inputs[input];
            read.push(format!("{} ({}) = {value}", input.name(), input.meaning()));
        }
        if read.is_empty() && (material.has_gui() || material.emitted_particle().is_some()) {
            writeln!(f, "Reads      nothing itself")
        } else if read.is_empty() {
            writeln!(f, "Reads      nothing; it never changes")
        } else {
            writeln!(f, "Reads      {}", read.join(", "))
        }
    }

    /// Writes a fact that is a keyword and its values.
    fn numbers(&self, f: &mut Formatter<'_>, keyword: &str, values: &[Value]) -> fmt::Result {
        let number = |&value: &Value| self.registers.get(value).to_string();
        let numbers: Vec<_> = values.iter().map(number).collect();
        write!(f, "{FACT}{keyword} {}", numbers.join(", "))?;
        if values.iter().any(|value| value.constant().is_none()) {
            f.write_str(" (varies)")?;
        }
        writeln!(f)
    }

    fn parallax(&self, f: &mut Formatter<'_>, parallax: &Parallax) -> fmt::Result {
        self.numbers(f, "heights", &[parallax.min, parallax.max])?;
        if let Some(softness) = parallax.shadow_softness {
            self.numbers(f, "shadowSoftness", &[softness])?;
        }
        let Parallax {
            linear_steps,
            refine_steps,
            shadow_steps,
            ..
        } = parallax;
        writeln!(
            f,
            "{FACT}{linear_steps} linear, {refine_steps} refining and {shadow_steps} shadow steps"
        )
    }

    fn stage(&self, f: &mut Formatter<'_>, number: usize) -> fmt::Result {
        let stage = &self.material.stages[number];
        let place = match self.material.at(stage.span) {
            Some(place) if !stage.implicit => format!("line {}", place.written().position().line),
            _ => "implicit".to_owned(),
        };
        let title = self.material.stage_title(stage);
        writeln!(f, "  {number:>3}. {title} ({place})")?;
        if let Some(parallax) = &stage.parallax {
            self.parallax(f, parallax)?;
        }
        if stage.condition != Value::ONE {
            self.numbers(f, "if", &[stage.condition])?;
        }
        if stage.color != [Value::ONE; 4] {
            self.numbers(f, "color", &stage.color)?;
        }
        if let Some(test) = stage.alpha_test {
            self.numbers(f, "alphaTest", &[test.threshold])?;
        }
        if let Some(matrix) = &stage.matrix {
            self.numbers(f, "matrix", matrix.as_flattened())?;
        }
        if let Some(texgen) = stage.texgen {
            writeln!(f, "{FACT}texgen {texgen}")?;
        }
        if !stage.masked.is_empty() {
            let channels = stage.masked.words().join(", ");
            writeln!(f, "{FACT}leaves {channels} as they are")?;
        }
        if let Some(line) = stage.program.as_deref().and_then(program_line) {
            writeln!(f, "{FACT}{line}")?;
        }
        if self.library.dialect().runs_glsl()
            && let Some(file) = stage.program.as_ref().and_then(|it| it.fragment.as_ref())
        {
            self.glsl_files(f, &file.name)?;
        }
        if let Some(name) = stage.program.as_ref().and_then(|it| it.glsl.as_ref()) {
            self.glsl_files(f, name)?;
        }
        if let Some(line) = source_line(stage) {
            writeln!(f, "{FACT}{line}")?;
        }
        if let Some(image) = &stage.image {
            self.image(f, "image", image)?;
        }
        for named in stage.program.iter().flat_map(|it| &it.shader_textures) {
            self.image(f, &format!("sampler {}", named.name), &named.image)?;
        }
        let maps = stage.program.iter().flat_map(|it| &it.fragment_maps);
        for (unit, map) in maps.enumerate() {
            if let Some(image) = map {
                self.image(f, &format!("texture[{unit}]"), image)?;
            }
        }
        Ok(())
    }

    fn glsl_files(&self, f: &mut Formatter<'_>, name: &str) -> fmt::Result {
        let program = self.library.glsl_program(name);
        for source in &program.sources {
            writeln!(f, "{FILE}{}", source.origin())?;
        }
        for fault in program
            .diagnostics
            .iter()
            .filter(|it| it.code != Code::BuiltIn)
        {
            writeln!(f, "{FILE}{fault}")?;
        }
        Ok(())
    }

    fn image(&self, f: &mut Formatter<'_>, label: &str, image: &ImageRef) -> fmt::Result {
        let library = self.library;
        write!(f, "{FACT}{label} {}", image.name)?;
        let loader = library.image_loader();
        let results = loader.probe(image);
        if results.is_empty() && is_builtin(&image.name, library.dialect()) {
            f.write_str(" (built in)")?;
        }
        writeln!(f)?;
        for result in &results {
            match result {
                Ok(file) => writeln!(f, "{FILE}{} ({})", file.origin, file.sizes())?,
                Err(error) => writeln!(f, "{FILE}{}", library.explain_image_error(error).message)?,
            }
        }
        if let Some(preferred) = loader.preferred(image, |_| true) {
            let verdict = if preferred.is_stale {
                ", which shows another picture: the `.bimage` is stale"
            } else {
                ""
            };
            for source in &preferred.sources {
                writeln!(f, "{FACT}  in place of {source}{verdict}")?;
            }
        }
        if let Some(stand_in) = hiding_stand_in(library, image)
            && !results.iter().flatten().any(|file| *file == stand_in.file)
        {
            let origin = stand_in.file.origin;
            writeln!(f, "{FILE}{origin} in its place {}", stand_in.when)?;
        }
        // Where names decide, the stage's role does not tell how its image is read.
        if library.dialect().rules().images.has_rmao {
            let meaning = image_meaning(
                self.material,
                image,
                library.dialect(),
                loader.is_rmao(image),
            );
            writeln!(f, "{FACT}  read as {meaning}")?;
        }
        Ok(())
    }

    fn supplied(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let findings = self.loaded.diagnostics.iter();
        let mut notes = findings.filter(|it| it.code == Code::BuiltIn).peekable();
        if notes.peek().is_some() {
            writeln!(f, "\nSupplied by idmtr, as in a preview:")?;
        }
        for note in notes {
            writeln!(f, "  {}", note.message)?;
        }
        Ok(())
    }

    fn darkness(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "\nBlack or invisible?")?;
        let reasons = why_dark(self.loaded, self.inputs);
        for reason in &reasons {
            writeln!(f, "  {reason}")?;
        }
        if !reasons.is_empty() {
            return Ok(());
        }
        if self.material.is_lit() {
            writeln!(f, "  Only where no light reaches it.")?;
        } else {
            writeln!(f, "  Nothing in its text or its images points to that.")?;
        }
        if let Some(program) = &self.interaction {
            let reason = "all lights are drawn by that program";
            writeln!(f, "  If it still is, look at {program}: {reason}.")?;
        }
        Ok(())
    }
}
