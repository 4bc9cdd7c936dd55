//! The commands and the language server of the `idmtr` program, timed from outside.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::display::Process;
use crate::{games, report, timed};

/// A command of the program, which prints nothing.
pub fn idmtr(command: &str) -> Command {
    let mut idmtr = Command::new(env!("CARGO_BIN_EXE_idmtr"));
    idmtr
        .arg(command)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    idmtr
}

pub fn commands() {
    for (name, root) in games::all() {
        for command in ["check", "dump"] {
            report(&format!("idmtr {command}, {name}"), || {
                timed(|| idmtr(command).arg(&root).status().unwrap())
            });
        }
    }
}

struct LanguageServer {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    _process: Process,
}

impl LanguageServer {
    fn start(base: &Path) -> Self {
        let mut command = idmtr("lsp");
        command.arg("--base").arg(base);
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = Process::start(&mut command);
        let mut server = Self {
            input: process.0.stdin.take().unwrap(),
            output: BufReader::new(process.0.stdout.take().unwrap()),
            _process: process,
        };
        let params = json!({ "capabilities": {} });
        let request = Request::new(0.into(), "initialize".to_owned(), params);
        Message::from(request).write(&mut server.input).unwrap();
        Message::read(&mut server.output).unwrap();
        server
    }

    /// Waits for the watcher to start, and reads all that has been published. Diagnostics that were
    /// left unread would be taken for those of the next keystroke.
    fn settle(&mut self) {
        std::thread::sleep(Duration::from_secs(1));
        let request = Request::new(1.into(), "$/nothing".to_owned(), ());
        Message::from(request).write(&mut self.input).unwrap();
        while let Some(Message::Notification(_)) = Message::read(&mut self.output).unwrap() {}
    }

    /// Sends a notification about a document, and waits for the whole answer. Parsing that is the
    /// editor's work.
    fn edit(&mut self, method: &str, params: &Value) -> Vec<u8> {
        let message = Message::from(Notification::new(method.to_owned(), params));
        message.write(&mut self.input).unwrap();
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.output.read_line(&mut header).unwrap(), 0);
        }
        let (_, length) = header.split_once(':').unwrap();
        let mut answer = vec![0; length.trim().parse().unwrap()];
        self.output.read_exact(&mut answer).unwrap();
        answer
    }
}

fn diagnostic_count(answer: &[u8]) -> usize {
    let answer: Value = serde_json::from_slice(answer).unwrap();
    answer["params"]["diagnostics"].as_array().unwrap().len()
}

pub fn editor() {
    const LINES: usize = 5000;
    /// Beyond the copies in any game, so that none of the names is a duplicate.
    const FIRST_COPY: usize = 1_000_000;

    let copies = LINES.div_ceil(games::materials(0).lines().count());
    let materials: String = (FIRST_COPY..FIRST_COPY + copies)
        .map(games::materials)
        .collect();
    let text = format!("typed {{ }}\n{materials}");
    let file = games::fresh_mod().join(games::PROBE_FILE);
    let uri = url::Url::from_file_path(file).unwrap().to_string();
    let opening = json!({ "textDocument": { "uri": uri, "text": text } });
    let in_braces = json!({ "line": 0, "character": 8 });
    let keystroke = json!({
        "textDocument": { "uri": uri },
        "contentChanges": [{ "range": { "start": in_braces, "end": in_braces }, "text": "x" }],
    });

    for (name, base) in games::by_size() {
        let mut server = LanguageServer::start(&base);
        server.edit("textDocument/didOpen", &opening);
        server.settle();
        let mut type_key = || server.edit("textDocument/didChange", &keystroke);
        let count = diagnostic_count(&type_key());
        report(
            &format!("keystroke to {count} diagnostics, {LINES} lines, {name}"),
            || timed(&mut type_key),
        );
    }
}
