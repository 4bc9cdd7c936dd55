//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use idmtr::{Dialect, Inputs};

use crate::commands::{check, dump, explain, export, image, new, render, shader};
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

/// Compiles and previews Doom 3 (id Tech 4) materials.
///
/// With no command, opens the game folder that you stand in, or else the built-in gallery.
#[derive(Parser)]
#[command(
    version,
    after_help = "Examples:\n  idmtr new mymod && idmtr view mymod\n  idmtr check mymod --base ~/doom3/base\n  idmtr render gallery/lava -o lava.gif --until 4"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Open the live window, which follows every save
    #[command(
        after_help = "Examples:\n  idmtr view mymod textures/mymod/wall\n  idmtr view mymod/materials/walls.mtr\n  idmtr view mymod --model models/crate.lwo --skin skins/crate_wet"
    )]
    View(viewer::Args),
    /// Start a mod that hides nothing in its base: the gallery to edit, or an empty one
    #[command(after_help = "Example:\n  idmtr new mymod && idmtr view mymod")]
    New(new::Args),
    /// Draw a picture, an animation or a contact sheet, with no window
    #[command(
        after_help = "Examples:\n  idmtr render textures/mymod/wall --game mymod -o wall.png\n  idmtr render gallery/lava --until 4 -o lava.gif\n  idmtr render --sheet \"textures/mymod/*\" --game mymod -o sheet.png\n  idmtr render --scene room.toml --game mymod -o room.png --watch"
    )]
    Render(Box<render::Args>),
    /// Report errors and likely mistakes
    #[command(
        after_help = "Examples:\n  idmtr check mymod\n  idmtr check mymod/materials/walls.mtr --allow image-shrinks\n  idmtr check --format github --deny warnings"
    )]
    Check(check::Args),
    /// Say what the engine makes of a material, and why
    #[command(after_help = "Example:\n  idmtr explain textures/mymod/wall --game mymod --parm 7=1")]
    Explain(explain::Args),
    /// Print materials as the engine sees them, one JSON object a line
    #[command(
        after_help = "Examples:\n  idmtr dump mymod --time 1.5 --parm 7=1\n  idmtr dump mymod --material textures/mymod/wall"
    )]
    Dump(dump::Args),
    /// Run an image program, and save the result
    #[command(
        after_help = "Example:\n  idmtr image \"heightmap(textures/mymod/wall_h, 4)\" --game mymod -o normals.png"
    )]
    Image(image::Args),
    /// Translate an ARB program
    #[command(
        after_help = "Examples:\n  idmtr shader glprogs/heatHaze.vfp --to wgsl\n  idmtr shader glprogs/heatHaze.vfp --to glsl --stage fragment -o haze.frag\n  idmtr shader glprogs/heatHaze.vfp --to spirv --reflect"
    )]
    Shader(shader::Args),
    /// Write materials in forms that other engines load
    #[command(
        after_help = "Examples:\n  idmtr export --game mymod -o out\n  idmtr export --game mymod --format gltf --model models/crate.lwo -o out"
    )]
    Export(export::Args),
    /// Run the language server on standard input and output
    Lsp(lsp::Args),
    /// Print a shell's completion script
    #[command(
        after_help = "Example:\n  idmtr completions bash > ~/.local/share/bash-completion/completions/idmtr"
    )]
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

pub fn finite(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|number: &f64| (*number as f32).is_finite())
        .ok_or_else(|| "expected a number, such as 1.5".to_owned())
}

fn assignment<const COUNT: usize>(text: &str) -> Result<(usize, f32), String> {
    let (index, value) = text.split_once('=').ok_or("write it like 4=0.5")?;
    Ok((
        index
            .parse()
            .ok()
            .filter(|&index| index < COUNT)
            .ok_or(format!("the index runs from 0 to {}", COUNT - 1))?,
        finite(value)? as f32,
    ))
}

/// What the game supplies to expressions.
#[derive(Args, Clone, Debug, Default)]
#[command(next_help_heading = "Inputs")]
pub struct InputArgs {
    /// Seconds on the game's clock
    #[arg(long, value_name = "T", allow_negative_numbers = true, value_parser = finite)]
    pub time: Option<f64>,
    /// Set parm0 to parm11; the first four are 1 by default, the rest 0
    #[arg(long = "parm", value_name = "I=V", value_parser = assignment::<12>)]
    pub parms: Vec<(usize, f32)>,
    /// Set global0 to global7
    #[arg(long = "global", value_name = "I=V", value_parser = assignment::<8>)]
    pub globals: Vec<(usize, f32)>,
    /// The loudness of the entity's sound, from 0 to 1
    #[arg(long, value_name = "V", allow_negative_numbers = true, value_parser = finite)]
    pub sound: Option<f64>,
}

impl InputArgs {
    pub fn inputs(&self) -> Inputs {
        let mut inputs = Inputs::at(self.time.unwrap_or(0.0) as f32);
        inputs.sound = self.sound.unwrap_or(0.0) as f32;
        self.parms
            .iter()
            .for_each(|&(index, value)| inputs.parms[index] = value);
        self.globals
            .iter()
            .for_each(|&(index, value)| inputs.globals[index] = value);
        inputs
    }
}
