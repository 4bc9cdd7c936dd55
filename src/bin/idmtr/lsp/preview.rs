//! The preview window. It is a child process, fed through its standard input; no port is opened.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use anyhow::{Context, ensure};
use gen_lsp_types::{self as lsp, CodeLens, ExecuteCommandParams, LspAny, Position, Uri};
use idmtr::dialect::DeclarationKind;
use idmtr::library::Definition;
use serde::Deserialize;

use super::document::DocumentView;
use super::project::ProjectId;
use super::transport;
use super::workspace::Workspace;
use crate::game::Game;
use crate::viewer::EditorMessage;

pub const COMMAND: &str = "idmtr.preview";

/// An open window. A thread does the writing, so that a busy window never holds the editor up.
pub struct PreviewProcess {
    lines: Sender<String>,
    /// Ends with the process.
    waiter: JoinHandle<()>,
}

fn view_command(game: &Game, material: &str) -> std::io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["view", "--follow-stdin"]);
    command.args(["--dialect", game.library.dialect().name()]);
    if let Some(images) = game.options.images {
        command.args(["--images", images.name()]);
    }
    if game.options.no_base {
        command.arg("--no-base");
    }
    for base in &game.options.base {
        command.arg("--base").arg(base);
    }
    if let Some(root) = &game.root {
        command.arg("--").arg(root).arg(material);
    }
    Ok(command)
}

/// Waits for the window to close, and tells the user why if it failed.
fn report_failure(window: Child) {
    if let Ok(output) = window.wait_with_output()
        && !output.status.success()
    {
        let messages = String::from_utf8_lossy(&output.stderr);
        let reason = messages.lines().last().unwrap_or("it closed");
        _ = transport::show_error(format!("the preview failed: {reason}"));
    }
}

impl PreviewProcess {
    fn start(game: &Game, material: &str) -> anyhow::Result<Self> {
        let mut child = view_command(game, material)?
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .context("cannot start the preview")?;
        let mut input = child.stdin.take().context("the preview has no input")?;
        let (lines, queue) = channel::<String>();
        std::thread::spawn(move || {
            for line in queue {
                if writeln!(input, "{line}").is_err() {
                    break;
                }
            }
        });
        let waiter = std::thread::spawn(move || report_failure(child));
        Ok(Self { lines, waiter })
    }

    pub fn has_ended(&self) -> bool {
        self.waiter.is_finished()
    }

    pub fn send(&self, message: &EditorMessage) {
        if let Ok(line) = serde_json::to_string(message) {
            _ = self.lines.send(line);
        }
    }
}

fn is_material(definition: &Definition) -> bool {
    definition.declaration.kind == DeclarationKind::Material
}

/// The name of the material that an offset is in.
pub fn material_at(view: &DocumentView<'_>, offset: usize) -> Option<String> {
    let definition = view.definition_at(offset)?;
    is_material(&definition).then_some(definition.name)
}

/// The command that previews a material of this document.
pub fn command(view: &DocumentView<'_>, material: &str) -> lsp::Command {
    lsp::Command {
        title: "Preview".to_owned(),
        tooltip: None,
        command: COMMAND.to_owned(),
        arguments: Some(vec![view.document.uri.as_ref().into(), material.into()]),
    }
}

pub fn lenses(view: &DocumentView<'_>) -> Option<Vec<CodeLens>> {
    let lens = |material: Definition| CodeLens {
        range: view.lines.range(material.declaration.name.span),
        command: Some(command(view, &material.name)),
        data: None,
    };
    let materials = view.definitions().into_iter().filter(is_material);
    Some(materials.map(lens).collect())
}

/// Shows the material at an offset, if a window is open.
pub fn follow_cursor(view: &DocumentView<'_>, offset: usize) {
    if let Some(preview) = &view.project.preview
        && let Some(material) = material_at(view, offset)
    {
        preview.send(&EditorMessage::Cursor { material });
    }
}

/// The command's second argument.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a material's name or a position")]
enum Target {
    Material(String),
    Position(Position),
}

/// The material that the command asks for. A position in none stands for the document's first.
fn material_of(view: &DocumentView<'_>, target: Option<Target>) -> Option<String> {
    let named = match target {
        Some(Target::Material(name)) => Some(name),
        Some(Target::Position(position)) => material_at(view, view.lines.offset(position)),
        None => None,
    };
    named.or_else(|| Some(view.definitions().into_iter().find(is_material)?.name))
}

/// Starts a window, and gives it the text of all the project's open documents.
fn start(
    workspace: &Workspace,
    project: ProjectId,
    material: &str,
) -> anyhow::Result<PreviewProcess> {
    let preview = PreviewProcess::start(&workspace.project(project).game, material)?;
    for document in workspace.documents_of(project) {
        preview.send(&EditorMessage::Text {
            path: document.path.clone(),
            text: Some(document.text.clone()),
        });
    }
    Ok(preview)
}

/// Runs the command. Its arguments are a document's URI and a [`Target`].
pub fn execute(
    workspace: &mut Workspace,
    params: ExecuteCommandParams,
) -> anyhow::Result<Option<LspAny>> {
    ensure!(params.command == COMMAND, "the only command is {COMMAND}");
    let mut arguments = params.arguments.unwrap_or_default().into_iter();
    let uri = Uri::deserialize(arguments.next().unwrap_or_default())?;
    let target = Option::<Target>::deserialize(arguments.next().unwrap_or_default())?;

    let view = workspace.view(&uri)?;
    let material = material_of(&view, target).context("there is no material here")?;
    let project = view.document.project;
    let preview = match workspace.project_mut(project).preview.take() {
        Some(preview) if !preview.has_ended() => preview,
        _ => start(workspace, project, &material)?,
    };
    preview.send(&EditorMessage::Cursor { material });
    workspace.project_mut(project).preview = Some(preview);
    Ok(None)
}

#[cfg(test)]
mod tests {
    use idmtr::image::ImageChoice;

    use super::*;
    use crate::args::GameOptions;
    use crate::game::{Locate, Purpose};

    #[test]
    fn the_window_gets_the_servers_choice_of_images() {
        let options = GameOptions {
            images: Some(ImageChoice::Dds),
            ..GameOptions::default()
        };
        let game = Game::locate(None, Locate::Gallery, &options, Purpose::Verdict).unwrap();
        let command = view_command(&game, "m").unwrap();
        let words: Vec<_> = command.get_args().collect();
        assert!(words.windows(2).any(|pair| pair == ["--images", "dds"]));
    }
}
