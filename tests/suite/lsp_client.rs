//! A client of the language server, which speaks to it as an editor does.

use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{ChildStdout, Command, Stdio};

use lsp_server::Message;
use serde_json::{Value, json};

use crate::display::Process;
use crate::support::*;

pub struct Client {
    pub server: Process,
    output: BufReader<ChildStdout>,
    game: PathBuf,
    /// The document that was last edited, with its text and its latest diagnostics.
    pub uri: String,
    text: String,
    diagnostics: Value,
    /// What the server has asked to have shown or logged.
    pub messages: Vec<String>,
}

impl Client {
    /// Runs `lsp` as a subcommand of `command`, and says nothing to it.
    pub fn spawn(command: &mut Command, game: &Path) -> Self {
        command
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut server = Process::start(command);
        Self {
            output: BufReader::new(server.0.stdout.take().unwrap()),
            server,
            game: game.into(),
            uri: String::new(),
            text: String::new(),
            diagnostics: Value::Null,
            messages: Vec::new(),
        }
    }

    /// The same, and initializes it.
    pub fn start(command: &mut Command, game: &Path, encoding: &str) -> Self {
        let mut client = Self::spawn(command, game);
        let capabilities = json!({ "general": { "positionEncodings": [encoding] } });
        let answer = client.request("initialize", json!({ "capabilities": capabilities }));
        assert_eq!(
            answer["result"]["capabilities"]["positionEncoding"],
            encoding
        );
        client
    }

    pub fn of(game: &Path) -> Self {
        Self::start(&mut bare_idmtr(), game, "utf-8")
    }

    pub fn write(&mut self, text: &str) {
        let input = self.server.0.stdin.as_mut().unwrap();
        input.write_all(text.as_bytes()).unwrap();
    }

    fn send(&mut self, body: &str) {
        self.write(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        let message = json!({ "jsonrpc": "2.0", "method": method, "params": params });
        self.send(&message.to_string());
    }

    /// The whole response, with its `result` or its `error`.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        self.send(&message.to_string());
        loop {
            match Message::read(&mut self.output).unwrap().unwrap() {
                Message::Response(response) => return json!(response),
                Message::Notification(notification) => self.take_note(&notification.params),
                Message::Request(request) => panic!("the server asked {request:?}"),
            }
        }
    }

    fn take_note(&mut self, params: &Value) {
        if params["uri"] == self.uri {
            self.diagnostics = params["diagnostics"].clone();
        } else if let Some(message) = params["message"].as_str() {
            self.messages.push(message.to_owned());
        }
    }

    pub fn change(&mut self, uri: &str, edit: Value) {
        let params = json!({ "textDocument": { "uri": uri }, "contentChanges": [edit] });
        self.notify("textDocument/didChange", params);
    }

    /// Opens a file with this text, or replaces the text of the open one. Nothing is saved.
    pub fn edit(&mut self, path: &str, text: &str) {
        let uri = url::Url::from_file_path(self.game.join(path))
            .unwrap()
            .to_string();
        if uri == self.uri {
            self.change(&uri, json!({ "text": text }));
        } else {
            let params = json!({ "textDocument": { "uri": uri, "text": text } });
            self.notify("textDocument/didOpen", params);
        }
        self.uri = uri;
        self.text = text.to_owned();
    }

    /// Asks about the place where `after` ends.
    #[track_caller]
    pub fn ask(&mut self, method: &str, after: &str) -> Value {
        let before = &self.text[..self.text.find(after).unwrap() + after.len()];
        let line = before.matches('\n').count();
        let column = before.rsplit('\n').next().unwrap().len();
        let at = json!({ "line": line, "character": column });
        let params = json!({
            "textDocument": { "uri": self.uri },
            "position": at,
            "range": { "start": at, "end": at },
            "context": { "includeDeclaration": true },
        });
        let mut answer = self.request(&format!("textDocument/{method}"), params);
        assert_eq!(answer.get("error"), None);
        answer["result"].take()
    }

    /// Any request makes the server publish first.
    pub fn diagnostics(&mut self) -> Value {
        self.request("$/nothing", json!({}));
        self.diagnostics.clone()
    }
}

pub fn bare_idmtr() -> Command {
    idmtr([""; 0])
}
