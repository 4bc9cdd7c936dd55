//! The command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Args, CommandFactory, Parser, Subcommand};
use idmtr::image::ImageChoice;
use idmtr::scene::Scene;
use idmtr::{Dialect, Inputs};

use crate::commands::{
    bake, check, compress, dump, explain, export, image, material, new, pack, render, shader, uses,
};
use crate::{lsp, viewer};

/// A parser for one of the library's enums of words.
macro_rules! one_of {
    ($type:ty) => {
        clap::builder::TypedValueParser::try_map(
            clap::builder::PossibleValuesParser::new(<$type>::ALL.iter().map(|value| value.name())),
            |word| <$type>::from_name(word).ok_or("unknown value"),
        )
    };
}
pub(crate) use one_of;

/// The end of a help text.
fn examples(lines: &[&str]) -> String {
    let heading = if lines.len() == 1 {
        "Example"
    } else {
        "Examples"
    };
    format!("{heading}:\n  {}", lines.join("\n  "))
}

/// A command line with `view` put in, if it starts with a path in place of a command. That is how a
/// file manager opens a file with a program.
pub fn with_command(mut words: Vec<OsString>) -> Vec<OsString> {
    if let Some(first) = words.get(1)
        && Path::new(first).exists()
        && !first.as_encoded_bytes().starts_with(b"-")
        && first != "help"
        && Cli::command().find_subcommand(first).is_none()
    {
        words.insert(1, "view".into());
    }
    words
}

/// Compiles and previews Doom 3 (id Tech 4) materials.
///
/// With no command, opens the file or folder that you name, the game folder that you stand in, or
/// else the built-in gallery.
#[derive(Parser)]
#[command(after_help = examples(&[
    "idmtr new mymod && idmtr view mymod",
    "idmtr check mymod --base ~/doom3/base",
    "idmtr render gallery/lava -o lava.gif --until 4",
]))]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Print the version
    #[arg(short = 'V', long)]
    pub version: bool,
    /// With --version: name the system and the graphics adapter too, for a bug report
    #[arg(long, requires = "version")]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the live window, which follows every save
    #[command(after_help = examples(&[
        "idmtr view mymod textures/mymod/wall",
        "idmtr view mymod/materials/walls.mtr",
        "idmtr view mymod --model models/crate.lwo --skin skins/crate_wet",
    ]))]
    View(viewer::Args),
    /// Start a mod that hides nothing in its base: the gallery to edit, or an empty one
    #[command(after_help = examples(&["idmtr new mymod && idmtr view mymod"]))]
    New(new::Args),
    /// Draw a picture, an animation or a contact sheet, with no window
    #[command(after_help = examples(&[
        "idmtr render textures/mymod/wall --game mymod -o wall.png",
        "idmtr render gallery/lava --until 4 -o lava.gif",
        "idmtr render --sheet \"textures/mymod/*\" --game mymod -o sheet.png",
        "idmtr render --scene room.toml --game mymod -o room.png --watch",
    ]))]
    Render(Box<render::Args>),
    /// Report errors and likely mistakes
    #[command(after_help = examples(&[
        "idmtr check mymod",
        "idmtr check mymod/materials/walls.mtr --allow image-shrinks",
        "idmtr check --format github --deny warnings",
        "idmtr check mymod --unused",
    ]))]
    Check(check::Args),
    /// List who uses a material, an image, a model or anything else
    #[command(after_help = examples(&[
        "idmtr uses textures/mymod/wall --game mymod",
        "idmtr uses models/mymod/crate.lwo --game mymod --format json",
    ]))]
    Uses(uses::Args),
    /// Check a mod, and write its release as a .pk4
    #[command(after_help = examples(&[
        "idmtr pack mymod -o mymod.pk4",
        "idmtr pack mymod --base ~/doom3/base --drop-unused -o mymod.pk4",
    ]))]
    Pack(pack::Args),
    /// Say what the engine makes of a material, and why
    #[command(after_help = examples(&[
        "idmtr explain textures/mymod/wall --game mymod --parm 7=1",
    ]))]
    Explain(explain::Args),
    /// Print materials as the engine sees them, one JSON object a line
    #[command(after_help = examples(&[
        "idmtr dump mymod --time 1.5 --parm 7=1",
        "idmtr dump mymod --material textures/mymod/wall",
    ]))]
    Dump(dump::Args),
    /// Run an image program or convert a picture, and save it as PNG, TGA or DDS
    #[command(after_help = examples(&[
        "idmtr image \"heightmap(textures/mymod/wall_h, 4)\" --game mymod -o normals.png",
        "idmtr image wall_n.png --flip-green -o mymod/textures/mymod/wall_local.tga",
    ]))]
    Image(image::Args),
    /// Write the .dds files that a mod's materials call for
    #[command(after_help = examples(&["idmtr compress mymod"]))]
    Compress(compress::Args),
    /// Print a material for a set of images, such as wall_d, wall_local and wall_s
    #[command(after_help = examples(&[
        "idmtr material mymod/textures/mymod/wall_d.tga >> mymod/materials/mymod.mtr",
    ]))]
    Material(material::Args),
    /// Bake normal maps from a detailed model, as the engine's renderbump does
    #[command(after_help = examples(&[
        "idmtr bake models/crate.lwo --game mymod -o mymod --watch",
        "idmtr bake --flat --size 512x512 models/panel_hi.lwo --game mymod -o baked",
    ]))]
    Bake(bake::Args),
    /// Translate an ARB program, or a GLSL shader of The Dark Mod or Quake 4
    #[command(after_help = examples(&[
        "idmtr shader glprogs/heatHaze.vfp --to wgsl",
        "idmtr shader glprogs/heatHaze.vfp --to glsl --stage fragment -o haze.frag",
        "idmtr shader glprogs/heatHaze.vfp --to spirv --reflect",
        "idmtr shader glprogs/fresnel.fs --to wgsl",
    ]))]
    Shader(shader::Args),
    /// Write materials in forms that other engines load
    #[command(after_help = examples(&[
        "idmtr export --game mymod -o out",
        "idmtr export --game mymod --format gltf --model models/crate.lwo -o out",
        "idmtr export --game q4mod --format mtr -o out",
    ]))]
    Export(export::Args),
    /// Run the language server on standard input and output
    Lsp(lsp::Args),
    /// Print a shell's completion script
    #[command(after_help = examples(&[
        "idmtr completions bash > ~/.local/share/bash-completion/completions/idmtr",
    ]))]
    Completions { shell: clap_complete::Shell },
}

/// How a game is read. These outrank its `idmtr.toml`.
#[derive(Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Reading the game")]
pub struct GameOptions {
    /// A game folder to search below the game's own; repeat it for more
    #[arg(long, value_name = "DIR")]
    pub base: Vec<PathBuf>,
    /// Do not look for a base game
    #[arg(long, conflicts_with = "base")]
    pub no_base: bool,
    /// The engine that the game is for [default: detected]
    #[arg(long, value_parser = one_of!(Dialect))]
    pub dialect: Option<Dialect>,
    /// Take sources or .dds files where an image has both [default: as the game's best settings]
    #[arg(long, value_name = "WHICH", value_parser = one_of!(ImageChoice))]
    pub images: Option<ImageChoice>,
}

/// A game that is named by an option.
#[derive(Args, Clone, Debug)]
pub struct GameArgs {
    /// A game folder or a .pk4 [default: the one you stand in, else the gallery]
    #[arg(long, value_name = "DIR")]
    pub game: Option<PathBuf>,
    #[command(flatten)]
    pub options: GameOptions,
}

/// A number that is finite in single precision too.
pub fn finite(text: &str) -> Result<f64, String> {
    match text.parse::<f64>() {
        Ok(number) if (number as f32).is_finite() => Ok(number),
        _ => Err("expected a number, such as 1.5".to_owned()),
    }
}

/// A value for one of the parms or of the globals.
#[derive(Clone, Copy, Debug)]
pub struct Assignment {
    pub index: usize,
    pub value: f32,
}

impl Assignment {
    fn parse(text: &str, count: usize) -> Result<Self, String> {
        let (index, value) = text.split_once('=').ok_or("write it like 4=0.5")?;
        let index = match index.parse() {
            Ok(index) if index < count => index,
            _ => return Err(format!("the index runs from 0 to {}", count - 1)),
        };
        let value = finite(value)? as f32;
        Ok(Self { index, value })
    }

    fn of_parm(text: &str) -> Result<Self, String> {
        Self::parse(text, Inputs::default().parms.len())
    }

    fn of_global(text: &str) -> Result<Self, String> {
        Self::parse(text, Inputs::default().globals.len())
    }
}

/// What the game supplies to expressions.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Inputs")]
pub struct InputArgs {
    /// Seconds on the game's clock
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = finite)]
    pub time: Option<f64>,
    /// Set parm0 to parm11; the first four are 1 by default, the rest 0
    #[arg(long = "parm", value_name = "I=V", value_parser = Assignment::of_parm)]
    pub parms: Vec<Assignment>,
    /// Set global0 to global7
    #[arg(long = "global", value_name = "I=V", value_parser = Assignment::of_global)]
    pub globals: Vec<Assignment>,
    /// The loudness of the entity's sound, from 0 to 1
    #[arg(long, value_name = "V", allow_negative_numbers = true, value_parser = finite)]
    pub sound: Option<f64>,
}

impl InputArgs {
    /// The time and parms, for a particle that is not turned.
    pub fn emission(&self) -> idmtr::decl::Emission {
        let milliseconds = (self.time.unwrap_or(0.0) * 1000.0).round() as i32;
        let mut emission = idmtr::decl::Emission::at(milliseconds);
        emission.parms = self.inputs().parms;
        emission
    }

    /// Sets in a scene what has been given. The parms are those of whatever has the material
    /// `subject`.
    pub fn apply_to(&self, scene: &mut Scene, subject: Option<&str>) {
        scene.time = self.time.unwrap_or(scene.time);
        scene.sound = self.sound.map_or(scene.sound, |sound| sound as f32);
        for global in &self.globals {
            scene.set_global(global.index, global.value);
        }
        for parm in &self.parms {
            scene.set_parm(subject, parm.index, parm.value);
        }
    }

    pub fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::at(self.time.unwrap_or(0.0) as f32);
        inputs.sound = self.sound.unwrap_or(0.0) as f32;
        for parm in &self.parms {
            inputs.parms[parm.index] = parm.value;
        }
        for global in &self.globals {
            inputs.globals[global.index] = global.value;
        }
        inputs
    }
}
