//! The `idmtr` command. It uses the library's public API and nothing else.

mod args;
mod commands;
mod config;
mod entry;
mod game;
mod highlight;
mod lsp;
mod output;
mod painter;
mod terminal;
mod thumbnail;
mod viewer;

use std::process::ExitCode;

use args::{Cli, Command};
use clap::{CommandFactory, Parser};

fn print_completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "idmtr", &mut script);
    terminal::print_bytes(&script)
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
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

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let error = error.downcast_ref::<std::io::Error>();
    error.is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
}

fn main() -> ExitCode {
    let command = Cli::parse_from(args::with_command(std::env::args_os().collect())).command;
    match run(command.unwrap_or_else(|| Command::View(Default::default()))) {
        Ok(status) => status,
        // Whoever was reading has seen enough.
        Err(error) if is_broken_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::error(&error);
            ExitCode::FAILURE
        }
    }
}
