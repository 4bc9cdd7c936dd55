//! `idmtr lsp`: the language server. It has no parser of its own, and no request makes it exit.

mod completion;
mod diagnostics;
mod hover;
mod navigate;
mod outline;
mod preview;
mod symbols;
mod text;
mod workspace;

use std::io::ErrorKind;
use std::sync::mpsc::{Sender, channel};

use anyhow::Context;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};
use text::Encoding;
use workspace::Workspace;

use crate::args::GameOptions;

#[derive(clap::Args)]
pub struct Args {
    /// Accepted, because some clients always pass it
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    pub options: GameOptions,
}

enum Event {
    Message(Message),
    /// What came was no message, for this reason.
    Garbled(String),
    /// Files of the game with this index changed on disk.
    Changed(usize, Vec<std::path::PathBuf>),
    Closed,
}

fn send(message: &Message) -> anyhow::Result<()> {
    Ok(message.write(&mut std::io::stdout().lock())?)
}

fn notify(method: &str, params: Value) -> anyhow::Result<()> {
    send(
        &Notification {
            method: method.to_owned(),
            params,
        }
        .into(),
    )
}

/// Has the editor show an error.
fn complain(error: impl std::fmt::Display) -> anyhow::Result<()> {
    notify(
        "window/showMessage",
        json!({ "type": 1, "message": format!("idmtr: {error:#}") }),
    )
}

/// Reads one message's body. A header that makes no sense is skipped, so that the next message is found.
fn read_body(input: &mut impl std::io::BufRead) -> std::io::Result<Vec<u8>> {
    use std::io::{BufRead, Read};
    let (mut length, mut line) = (None, Vec::new());
    loop {
        line.clear();
        if input
            .by_ref()
            .take(idmtr::limits::TEXT_BYTES)
            .read_until(b'\n', &mut line)?
            == 0
        {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        let header = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match (header.rsplit_once("content-length:"), length) {
            (Some((_, number)), _) => length = number.trim().parse().ok(),
            (None, Some(length)) if header.trim().is_empty() => {
                let mut body = Vec::new();
                return input.take(length).read_to_end(&mut body).map(|_| body);
            }
            _ => {}
        }
    }
}

fn read_messages(events: &Sender<Event>) {
    let mut input = std::io::stdin().lock();
    while let Ok(body) = read_body(&mut input) {
        _ = events.send(
            serde_json::from_slice(&body)
                .map_or_else(|error| Event::Garbled(error.to_string()), Event::Message),
        );
    }
    _ = events.send(Event::Closed);
}

fn initialize(workspace: &mut Workspace, params: &Value) -> Value {
    let offered = params["capabilities"]["general"]["positionEncodings"]
        .as_array()
        .into_iter()
        .flatten();
    workspace.encoding = offered
        .filter_map(|name| serde_json::from_value::<Encoding>(name.clone()).ok())
        .next()
        .unwrap_or_default();
    let folders = params["workspaceFolders"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|folder| &folder["uri"])
        .chain([&params["rootUri"]]);
    workspace.folders = folders
        .filter_map(|uri| text::to_path(uri.as_str()?))
        .collect();
    json!({
        "serverInfo": { "name": "idmtr", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "positionEncoding": workspace.encoding,
            "textDocumentSync": { "openClose": true, "change": 2 },
            "completionProvider": { "triggerCharacters": ["/", "(", "."] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "foldingRangeProvider": true,
            "colorProvider": true,
            "codeActionProvider": true,
            "codeLensProvider": {},
            "executeCommandProvider": { "commands": [preview::COMMAND] },
        },
    })
}

/// The answer to a request, or `None` if its method is unknown.
fn answer(
    workspace: &mut Workspace,
    method: &str,
    params: &Value,
) -> anyhow::Result<Option<Value>> {
    let handler = match method {
        "initialize" => return Ok(Some(initialize(workspace, params))),
        "shutdown" => return Ok(Some(Value::Null)),
        "workspace/symbol" => {
            return Ok(Some(navigate::workspace_symbols(
                workspace,
                params["query"].as_str().unwrap_or_default(),
            )));
        }
        "workspace/executeCommand" => {
            return preview::execute(workspace, params).map(|()| Some(Value::Null));
        }
        "textDocument/completion" => completion::complete,
        "textDocument/hover" => hover::hover,
        "textDocument/definition" => navigate::definition,
        "textDocument/references" => navigate::references,
        "textDocument/documentSymbol" => outline::symbols,
        "textDocument/foldingRange" => outline::folds,
        "textDocument/documentColor" => outline::colors,
        "textDocument/colorPresentation" => outline::color_text,
        "textDocument/codeLens" => preview::lenses,
        "textDocument/codeAction" => diagnostics::actions,
        _ => return Ok(None),
    };
    let result = handler(&workspace.view(params)?, params);
    // Editors send no cursor, but they do ask for the actions at it whenever it moves.
    if matches!(
        method,
        "textDocument/codeAction" | "textDocument/completion"
    ) {
        preview::follow_cursor(workspace, params);
    }
    Ok(Some(result))
}

fn respond(workspace: &mut Workspace, Request { id, method, params }: Request) -> Response {
    match answer(workspace, &method, &params) {
        Ok(Some(result)) => Response::new_ok(id, result),
        Ok(None) => Response::new_err(
            id,
            ErrorCode::MethodNotFound as i32,
            format!("{method} is not supported"),
        ),
        Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, format!("{error:#}")),
    }
}

fn take_notice(
    workspace: &mut Workspace,
    Notification { method, params }: &Notification,
) -> anyhow::Result<()> {
    let uri = || {
        params["textDocument"]["uri"]
            .as_str()
            .context("the document has no URI")
    };
    match method.as_str() {
        "textDocument/didOpen" => workspace.open(
            uri()?,
            params["textDocument"]["text"].as_str().unwrap_or_default(),
        )?,
        "textDocument/didChange" => workspace.change(
            uri()?,
            params["contentChanges"]
                .as_array()
                .map_or(&[], Vec::as_slice),
        )?,
        "textDocument/didClose" => {
            workspace.close(uri()?);
            notify(
                "textDocument/publishDiagnostics",
                json!({ "uri": uri()?, "diagnostics": [] }),
            )?;
        }
        "idmtr/cursor" => preview::follow_cursor(workspace, params),
        _ => {}
    }
    Ok(())
}

pub fn run(options: GameOptions) -> anyhow::Result<()> {
    let (sender, events) = channel();
    let mut workspace = Workspace::new(options, sender.clone());
    std::thread::spawn(move || read_messages(&sender));
    loop {
        // Diagnostics wait until all that has been typed is in.
        let event = events.try_recv().map_or_else(
            |_| {
                diagnostics::publish(&mut workspace)
                    .map(|()| events.recv().unwrap_or(Event::Closed))
            },
            Ok,
        )?;
        match event {
            Event::Closed => return Ok(()),
            Event::Message(Message::Notification(notice)) if notice.method == "exit" => {
                return Ok(());
            }
            Event::Message(Message::Notification(notice)) => {
                if let Err(error) = take_notice(&mut workspace, &notice) {
                    complain(error)?;
                }
            }
            Event::Message(Message::Request(request)) => {
                diagnostics::publish(&mut workspace)?;
                send(&respond(&mut workspace, request).into())?;
            }
            Event::Message(Message::Response(_)) => {}
            Event::Garbled(reason) => notify(
                "window/logMessage",
                json!({ "type": 1, "message": format!("a message could not be read: {reason}") }),
            )?,
            Event::Changed(game, paths) => workspace.refresh(game, &paths).or_else(complain)?,
        }
    }
}
