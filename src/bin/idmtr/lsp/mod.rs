//! `idmtr lsp`: the language server. It has no parser of its own, and no request makes it exit.

mod actions;
mod completion;
mod diagnostics;
mod dispatch;
mod document;
mod gui;
mod hover;
mod navigate;
mod outline;
mod params;
mod particles;
mod positions;
mod preview;
mod project;
mod references;
mod symbols;
mod tokens;
mod transport;
mod workspace;

use std::path::PathBuf;
use std::sync::mpsc::channel;

use gen_lsp_types::{ExitNotification, Notification as _};
use lsp_server::Message;

use project::ProjectId;
use workspace::{Phase, Workspace};

use crate::args::GameOptions;

#[derive(clap::Args)]
pub struct Args {
    /// Accepted, because some clients always pass it
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    options: GameOptions,
}

/// What wakes the server.
enum Event {
    Message(Message),
    /// What came was no message, for this reason.
    Garbled(String),
    FilesChanged {
        project: ProjectId,
        paths: Vec<PathBuf>,
    },
    InputClosed,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (sender, events) = channel();
    let mut workspace = Workspace::new(args.options, sender.clone());
    std::thread::spawn(move || transport::read_messages(&sender));
    loop {
        let event = match events.try_recv() {
            Ok(event) => event,
            // Diagnostics wait until all that has been typed is in.
            Err(_) => {
                diagnostics::publish(&mut workspace)?;
                events.recv().unwrap_or(Event::InputClosed)
            }
        };
        match event {
            Event::Message(Message::Request(request)) => {
                diagnostics::publish(&mut workspace)?;
                transport::respond(dispatch::respond(&mut workspace, request))?;
            }
            Event::Message(Message::Notification(notification)) => {
                if notification.method == ExitNotification::METHOD.as_str() {
                    let is_expected = workspace.phase == Phase::ShutDown;
                    anyhow::ensure!(is_expected, "the editor sent `exit` without `shutdown`");
                    return Ok(());
                }
                if let Err(error) = dispatch::notification(&mut workspace, notification) {
                    transport::show_error(error)?;
                }
            }
            Event::Message(Message::Response(_)) => {}
            Event::Garbled(reason) => {
                transport::log_error(format!("a message could not be read: {reason}"))?;
            }
            Event::FilesChanged { project, paths } => {
                if let Err(error) = workspace.refresh(project, &paths) {
                    transport::show_error(error)?;
                }
            }
            Event::InputClosed => return Ok(()),
        }
    }
}
