//! Takes each request and notification to its handler, and says what the server can do.

use anyhow::Context;
use gen_lsp_types::{
    self as lsp, LspNotificationMethod, LspRequestMethod, Notification as _, Request,
    TextDocumentPositionParams,
};
use lsp_server::{ErrorCode, Response};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::document::DocumentView;
use super::positions::{Encoding, path_of_uri};
use super::workspace::{Phase, Workspace};
use super::{
    actions, completion, diagnostics, hover, navigate, outline, params, preview, references, tokens,
};

/// Our own notification of where the cursor is.
const CURSOR: &str = "idmtr/cursor";

fn capabilities(encoding: Encoding) -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Incremental),
        ..Default::default()
    };
    let colors = lsp::SemanticTokensOptions::new(
        tokens::legend(),
        None,
        Some(true.into()),
        Default::default(),
    );
    lsp::ServerCapabilities {
        semantic_tokens_provider: Some(colors.into()),
        position_encoding: Some(encoding.kind()),
        text_document_sync: Some(sync.into()),
        completion_provider: Some(lsp::CompletionOptions {
            trigger_characters: Some(vec!["/".into(), "(".into(), ".".into()]),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        rename_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        workspace_symbol_provider: Some(true.into()),
        folding_range_provider: Some(true.into()),
        color_provider: Some(true.into()),
        code_action_provider: Some(true.into()),
        code_lens_provider: Some(lsp::CodeLensOptions::default()),
        execute_command_provider: Some(lsp::ExecuteCommandOptions {
            commands: vec![preview::COMMAND.to_owned()],
            ..Default::default()
        }),
        ..Default::default()
    }
}

fn initialize(
    workspace: &mut Workspace,
    params: params::Initialize,
) -> anyhow::Result<lsp::InitializeResult> {
    let general = params.capabilities.general.unwrap_or_default();
    let offered = general.position_encodings.unwrap_or_default();
    workspace.encoding = offered.iter().find_map(Encoding::of).unwrap_or_default();

    let folders = params.workspace_folders.unwrap_or_default();
    let uris = folders
        .iter()
        .map(|folder| &folder.uri)
        .chain(&params.root_uri);
    workspace.folders = uris.filter_map(path_of_uri).collect();

    workspace.phase = Phase::Serving;
    Ok(lsp::InitializeResult {
        capabilities: capabilities(workspace.encoding),
        server_info: Some(lsp::ServerInfo {
            name: "idmtr".to_owned(),
            version: Some(env!("CARGO_PKG_VERSION").to_owned()),
        }),
    })
}

fn parse<P: DeserializeOwned>(params: Value) -> anyhow::Result<P> {
    serde_json::from_value(params).context("the parameters are malformed")
}

/// A request whose handler is about to be chosen. Each method makes sure that the handler gives the
/// result which the protocol defines for `R`.
struct Call<'a> {
    workspace: &'a mut Workspace,
    params: Value,
}

impl Call<'_> {
    fn with<R: Request, P: DeserializeOwned>(
        self,
        handler: impl FnOnce(&mut Workspace, P) -> anyhow::Result<R::Result>,
    ) -> anyhow::Result<Value> {
        let result = handler(self.workspace, parse(self.params)?)?;
        Ok(serde_json::to_value(result)?)
    }

    fn on_document<R: Request>(
        self,
        handler: fn(&DocumentView<'_>) -> R::Result,
    ) -> anyhow::Result<Value> {
        self.with::<R, _>(|workspace, params: params::Document| {
            Ok(handler(&workspace.view(&params.text_document.uri)?))
        })
    }

    /// The handler gets the position as an offset.
    fn at_position<R: Request>(
        self,
        handler: fn(&DocumentView<'_>, usize) -> R::Result,
    ) -> anyhow::Result<Value> {
        self.with::<R, _>(|workspace, params: TextDocumentPositionParams| {
            let view = workspace.view(&params.text_document.uri)?;
            Ok(handler(&view, view.lines.offset(params.position)))
        })
    }
}

/// Why the protocol has a request refused in this phase, if it does.
fn refusal(phase: Phase, method: &str) -> Option<(ErrorCode, &'static str)> {
    let is_initialize = method == lsp::InitializeRequest::METHOD.as_str();
    match (phase, is_initialize) {
        (Phase::Starting, true) | (Phase::Serving, false) => None,
        (Phase::Starting, false) => Some((
            ErrorCode::ServerNotInitialized,
            "`initialize` must come first",
        )),
        (Phase::Serving, true) => Some((
            ErrorCode::InvalidRequest,
            "the server is initialized already",
        )),
        (Phase::ShutDown, _) => Some((ErrorCode::InvalidRequest, "the server has been shut down")),
    }
}

pub fn respond(workspace: &mut Workspace, request: lsp_server::Request) -> Response {
    use gen_lsp_types::{
        CodeActionRequest, CodeLensRequest, ColorPresentationRequest, CompletionRequest,
        DefinitionRequest, DocumentColorRequest, DocumentSymbolRequest, ExecuteCommandRequest,
        FoldingRangeRequest, HoverRequest, InitializeRequest, ReferencesRequest, RenameRequest,
        SemanticTokensRequest, ShutdownRequest, WorkspaceSymbolRequest,
    };
    let lsp_server::Request { id, method, params } = request;
    if let Some((code, reason)) = refusal(workspace.phase, &method) {
        return Response::new_err(id, code as i32, reason.to_owned());
    }
    let call = Call { workspace, params };
    let result = match LspRequestMethod::from(method.as_str()) {
        InitializeRequest::METHOD => call.with::<InitializeRequest, _>(initialize),
        ShutdownRequest::METHOD => {
            call.workspace.phase = Phase::ShutDown;
            Ok(Value::Null)
        }
        WorkspaceSymbolRequest::METHOD => call.with::<WorkspaceSymbolRequest, _>(navigate::search),
        ExecuteCommandRequest::METHOD => call.with::<ExecuteCommandRequest, _>(preview::execute),
        CompletionRequest::METHOD => call.at_position::<CompletionRequest>(completion::complete),
        HoverRequest::METHOD => call.at_position::<HoverRequest>(hover::hover),
        DefinitionRequest::METHOD => call.at_position::<DefinitionRequest>(navigate::definition),
        ReferencesRequest::METHOD => call.with::<ReferencesRequest, _>(references::find),
        RenameRequest::METHOD => call.with::<RenameRequest, _>(references::rename),
        DocumentSymbolRequest::METHOD => {
            call.on_document::<DocumentSymbolRequest>(outline::symbols)
        }
        FoldingRangeRequest::METHOD => call.on_document::<FoldingRangeRequest>(outline::folds),
        DocumentColorRequest::METHOD => call.on_document::<DocumentColorRequest>(outline::colors),
        ColorPresentationRequest::METHOD => {
            call.with::<ColorPresentationRequest, _>(outline::color_text)
        }
        SemanticTokensRequest::METHOD => call.on_document::<SemanticTokensRequest>(tokens::tokens),
        CodeLensRequest::METHOD => call.on_document::<CodeLensRequest>(preview::lenses),
        CodeActionRequest::METHOD => call.with::<CodeActionRequest, _>(actions::actions),
        _ => {
            let message = format!("{method} is not supported");
            return Response::new_err(id, ErrorCode::MethodNotFound as i32, message);
        }
    };
    match result {
        Ok(result) => Response {
            id,
            response_result: Ok(result),
        },
        Err(error) => Response::new_err(id, ErrorCode::InvalidParams as i32, format!("{error:#}")),
    }
}

pub fn notification(
    workspace: &mut Workspace,
    notification: lsp_server::Notification,
) -> anyhow::Result<()> {
    if workspace.phase != Phase::Serving {
        return Ok(());
    }
    let lsp_server::Notification { method, params } = notification;
    match LspNotificationMethod::from(method.as_str()) {
        lsp::DidOpenTextDocumentNotification::METHOD => {
            let opened = parse::<params::DidOpen>(params)?.text_document;
            workspace.open(opened.uri, opened.text)?;
        }
        lsp::DidChangeTextDocumentNotification::METHOD => {
            let params: params::DidChange = parse(params)?;
            workspace.change(&params.text_document.uri, &params.content_changes)?;
        }
        lsp::DidCloseTextDocumentNotification::METHOD => {
            let uri = parse::<params::Document>(params)?.text_document.uri;
            workspace.close(&uri);
            diagnostics::withdraw(uri)?;
        }
        LspNotificationMethod::Custom(CURSOR) => {
            let params: TextDocumentPositionParams = parse(params)?;
            // An editor may report the cursor before it has opened the document.
            if let Ok(view) = workspace.view(&params.text_document.uri) {
                preview::follow_cursor(&view, view.lines.offset(params.position));
            }
        }
        _ => {}
    }
    Ok(())
}
