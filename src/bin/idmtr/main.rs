//! The `idmtr` command. It uses the library's public API and nothing else.

mod args;
mod commands;
mod config;
mod console;
mod entry;
mod game;
mod highlight;
mod lsp;
mod output;
mod painter;
mod terminal;
mod thumbnail;
mod version;
mod viewer;

use std::ffi::OsString;
use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "idmtr", &mut script);
    terminal::print_bytes(&script)
}

fn run(cli: Cli) -> anyhow::Result<ExitCode> {
    if cli.version {
        version::print(cli.verbose)?;
        return Ok(ExitCode::SUCCESS);
    }
    let gallery = || Command::View(Default::default());
    match cli.command.unwrap_or_else(gallery) {
        Command::View(args) => viewer::run(args)?,
        Command::New(args) => commands::new::run(&args)?,
        Command::Render(args) => commands::render::run(&args)?,
        Command::Dump(args) => commands::dump::run(&args)?,
        Command::Image(args) => commands::image::run(&args)?,
        Command::Compress(args) => commands::compress::run(&args)?,
        Command::Material(args) => commands::material::run(&args)?,
        Command::Bake(args) => commands::bake::run(&args)?,
        Command::Explain(args) => commands::explain::run(&args)?,
        Command::Export(args) => commands::export::run(&args)?,
        Command::Uses(args) => commands::uses::run(&args)?,
        Command::Pack(args) => commands::pack::run(&args)?,
        Command::Lsp(args) => lsp::run(args)?,
        Command::Completions { shell } => print_completions(shell)?,
        // These two report errors as findings, and then fail without another word.
        Command::Shader(args) => return commands::shader::run(&args),
        Command::Check(args) => return commands::check::run(&args),
    }
    Ok(ExitCode::SUCCESS)
}

/// Runs a command line with no console to write errors to.
fn run_without_console(words: Vec<OsString>) -> ExitCode {
    let ending = console::with_panic_as_error(|| run(Cli::try_parse_from(words)?));
    ending.unwrap_or_else(|error| {
        console::show_error(&error);
        ExitCode::FAILURE
    })
}

fn main() -> ExitCode {
    let words = args::with_command(std::env::args_os().collect());
    let opens_window = words.get(1).is_none_or(|command| command == "view");
    if opens_window && console::release_if_alone() {
        return run_without_console(words);
    }
    match run(Cli::parse_from(words)) {
        Ok(status) => status,
        // Whoever was reading has seen enough.
        Err(error) if terminal::is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(&error);
            ExitCode::FAILURE
        }
    }
}
