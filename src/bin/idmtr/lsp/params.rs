//! The parameters of which the server reads only a part.
//!
//! The protocol's own types for these demand fields that the server has no use for, and clients
//! differ in those: Lua, for one, writes an empty object as a list. What is read must be well
//! formed.

use gen_lsp_types::{Position, PositionEncodingKind, Range, TextDocumentIdentifier, Uri};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Initialize {
    pub capabilities: ClientCapabilities,
    pub workspace_folders: Option<Vec<Folder>>,
    pub root_uri: Option<Uri>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ClientCapabilities {
    pub general: Option<GeneralCapabilities>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct GeneralCapabilities {
    /// The one that the client likes best comes first.
    pub position_encodings: Option<Vec<PositionEncodingKind>>,
}

#[derive(Deserialize)]
pub struct Folder {
    pub uri: Uri,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub text_document: TextDocumentIdentifier,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidOpen {
    pub text_document: OpenedDocument,
}

#[derive(Deserialize)]
pub struct OpenedDocument {
    pub uri: Uri,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DidChange {
    pub text_document: TextDocumentIdentifier,
    pub content_changes: Vec<Edit>,
}

/// Unlike the protocol's type, this never takes a malformed range for a change of the whole text.
#[derive(Deserialize)]
pub struct Edit {
    /// `None` for the whole text.
    pub range: Option<Range>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct References {
    pub text_document: TextDocumentIdentifier,
    pub position: Position,
    pub context: Option<gen_lsp_types::ReferenceContext>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CodeAction {
    pub text_document: TextDocumentIdentifier,
    pub range: Range,
    pub context: Option<CodeActionContext>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct CodeActionContext {
    /// The kinds of action that are wanted, or `None` for all.
    pub only: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Rename {
    pub text_document: TextDocumentIdentifier,
    pub position: Position,
    pub new_name: String,
}
