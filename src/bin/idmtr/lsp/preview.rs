//! The preview window. It is a child process, fed through its standard input; no port is opened.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::mpsc::{Sender, channel};

use anyhow::Context;
use idmtr::library::Definition;
use idmtr::syntax::DeclarationKind;
use serde_json::{Value, json};

use super::workspace::{View, Workspace};
use crate::viewer::EditorMessage;

pub const COMMAND: &str = "idmtr.preview";

/// An open window. A thread does the writing, so that a busy window never holds the editor up.
pub struct Preview {
    lines: Sender<String>,
    process: std::thread::JoinHandle<()>,
}

impl Preview {
    fn start(workspace: &Workspace, project: usize, material: &str) -> anyhow::Result<Self> {
        let (game, options) = (&workspace.projects[project].game, &workspace.options);
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args([
                "view",
                "--follow-stdin",
                "--dialect",
                game.library.dialect().name(),
            ])
            .args(options.no_base.then_some("--no-base"));
        options
            .base
            .iter()
            .for_each(|base| _ = command.arg("--base").arg(base));
        if let Some(root) = &game.root {
            command.arg("--").arg(root).arg(material);
        }
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot start the preview")?;
        let ((lines, queue), mut input) = (
            channel::<String>(),
            child.stdin.take().context("the preview has no input")?,
        );
        std::thread::spawn(move || queue.iter().try_for_each(|line| writeln!(input, "{line}")));
        let process = std::thread::spawn(move || {
            if let Some(failed) = child
                .wait_with_output()
                .ok()
                .filter(|output| !output.status.success())
            {
                let reason = String::from_utf8_lossy(&failed.stderr)
                    .lines()
                    .last()
                    .unwrap_or("it closed")
                    .to_owned();
                _ = super::complain(format!("the preview failed: {reason}"));
            }
        });
        Ok(Self { lines, process })
    }

    /// Returns whether the window is still there.
    pub fn send(&self, cue: &EditorMessage) -> bool {
        !self.process.is_finished() && self.lines.send(json!(cue).to_string()).is_ok()
    }
}

pub fn command(view: &View<'_>, found: &Definition) -> Option<Value> {
    (found.declaration.kind == DeclarationKind::Material).then(
        || json!({ "title": "Preview", "command": COMMAND, "arguments": [view.uri, found.name] }),
    )
}

pub fn lenses(view: &View<'_>, _: &Value) -> Value {
    view.definitions()
        .iter()
        .filter_map(|found| {
            Some(json!({ "range": view.lines.range(found.declaration.name.span), "command": command(view, found)? }))
        })
        .collect()
}

fn material_at(view: &View<'_>, offset: usize) -> Option<String> {
    view.definition_at(offset)
        .filter(|found| found.declaration.kind == DeclarationKind::Material)
        .map(|found| found.name)
}

/// Runs the command. Its arguments are a document's URI, and a material's name or a position in the document.
pub fn execute(workspace: &mut Workspace, params: &Value) -> anyhow::Result<()> {
    anyhow::ensure!(
        params["command"] == COMMAND,
        "the only command is {COMMAND}"
    );
    let (view, place) = (
        params["arguments"][0]
            .as_str()
            .and_then(|uri| workspace.view_of(uri))
            .context("the document is not open")?,
        &params["arguments"][1],
    );
    let first = || {
        view.definitions()
            .into_iter()
            .find(|found| found.declaration.kind == DeclarationKind::Material)
            .map(|found| found.name)
    };
    let name = place
        .as_str()
        .map(str::to_owned)
        .or_else(|| material_at(&view, view.lines.offset(place)))
        .or_else(first)
        .context("there is no material here")?;
    let (project, cue) = (
        view.document.project,
        EditorMessage::Cursor {
            material: name.clone(),
        },
    );
    if !workspace.projects[project]
        .preview
        .as_ref()
        .is_some_and(|preview| preview.send(&cue))
    {
        let preview = Preview::start(workspace, project, &name)?;
        let texts = workspace
            .documents
            .values()
            .filter(|document| document.project == project)
            .map(|document| EditorMessage::Text {
                path: document.path.clone(),
                text: Some(document.text.clone()),
            });
        texts.chain([cue]).for_each(|cue| _ = preview.send(&cue));
        workspace.projects[project].preview = Some(preview);
    }
    Ok(())
}

/// Shows the material at an offset, if a window is open.
pub fn follow(workspace: &Workspace, uri: &str, offset: usize) {
    let preview = workspace
        .documents
        .get(uri)
        .and_then(|document| workspace.projects[document.project].preview.as_ref());
    if let Some((preview, name)) =
        preview.and_then(|preview| Some((preview, material_at(&workspace.view_of(uri)?, offset)?)))
    {
        preview.send(&EditorMessage::Cursor { material: name });
    }
}

/// The same, for the position or the range of a request.
pub fn follow_cursor(workspace: &Workspace, params: &Value) {
    if let Ok(view) = workspace.view(params) {
        follow(
            workspace,
            view.uri,
            view.lines
                .offset(params.get("position").unwrap_or(&params["range"]["start"])),
        );
    }
}
