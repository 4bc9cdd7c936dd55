//! `idmtr explain`

use idmtr::check::explain;

use crate::args::{GameArgs, InputArgs};
use crate::game::{Game, Purpose};
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The material's name
    material: String,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let game = Game::named(&args.game, Purpose::Preview)?;
    let explanation = explain(&game.library, &args.material, &args.inputs.inputs());
    let mut page = terminal::safe(&explanation);
    for finding in game.checker().check_material(&game.library, &args.material) {
        page += &format!("\n{}\n", finding.render(true));
    }
    terminal::print_styled(&page)
}
