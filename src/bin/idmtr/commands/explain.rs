//! `idmtr explain`

use anyhow::bail;
use idmtr::check::{explain, explain_particle};
use idmtr::scene::Exhibit;

use crate::args::{GameArgs, InputArgs};
use crate::game::{Game, Purpose};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The name of a material or a particle; add `.prt` for a particle that is named like a
    /// material
    material: String,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let game = Game::named(&args.game, Purpose::Preview)?;
    let library = &game.library;
    let name = &args.material;
    let (explanation, findings) = match Exhibit::named(library, name) {
        Exhibit::Particle(_) => {
            let explanation = explain_particle(library, name, &args.inputs.emission());
            (explanation, game.checker().check_particle(library, name))
        }
        Exhibit::Gui(_) => bail!("a GUI cannot be explained; `idmtr check` takes its file"),
        _ => {
            let explanation = explain(library, name, &args.inputs.inputs());
            (explanation, game.checker().check_material(library, name))
        }
    };
    let mut page = terminal::safe(&explanation);
    for finding in findings {
        page += &format!("\n{}\n", finding.render(true));
    }
    terminal::print_styled(&page)
}
