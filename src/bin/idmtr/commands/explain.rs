//! `idmtr explain`

use idmtr::check::{Checker, explain};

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
    let Game { library, levels, .. } = Game::named(&args.game, Purpose::Preview)?;
    let mut page = terminal::safe(&explain(&library, &args.material, &args.inputs.inputs()));
    for finding in Checker::new(levels).check_material(&library, &args.material) {
        page += &format!("\n{}\n", finding.render(true));
    }
    terminal::print_styled(&page)
}
