//! Messages over standard input and output.

use std::fmt::Display;
use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::sync::mpsc::Sender;

use gen_lsp_types::{
    LogMessageNotification, LogMessageParams, MessageType, Notification, ShowMessageNotification,
    ShowMessageParams,
};
use idmtr::limits;
use lsp_server::{Message, Response};
use serde::Serialize;

use super::Event;

/// The longest text fits, even with every byte of it escaped.
const MOST_MESSAGE_BYTES: u64 = limits::FILE_BYTES;

pub fn respond(response: Response) -> anyhow::Result<()> {
    Ok(Message::from(response).write(&mut io::stdout().lock())?)
}

/// `lsp_server` would first copy the parameters into a `serde_json::Value`. For hundreds of
/// diagnostics that takes as long as finding them.
pub fn notify<N: Notification>(params: N::Params) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Envelope<'a, P> {
        jsonrpc: &'a str,
        method: &'a str,
        params: P,
    }

    let json = serde_json::to_string(&Envelope {
        jsonrpc: "2.0",
        method: N::METHOD.as_str(),
        params,
    })?;
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{json}", json.len())?;
    Ok(output.flush()?)
}

/// Has the editor show an error.
pub fn show_error(error: impl Display) -> anyhow::Result<()> {
    notify::<ShowMessageNotification>(ShowMessageParams {
        kind: MessageType::Error,
        message: format!("idmtr: {error:#}"),
    })
}

/// Writes an error to the editor's log.
pub fn log_error(message: String) -> anyhow::Result<()> {
    notify::<LogMessageNotification>(LogMessageParams {
        kind: MessageType::Error,
        message,
    })
}

/// Input whose header lines are checked before `Message::read` sees them, since that allocates
/// whatever length they announce.
struct SizeLimited<R>(R);

impl<R: BufRead> Read for SizeLimited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R: BufRead> BufRead for SizeLimited<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.0.consume(amount);
    }

    fn read_line(&mut self, line: &mut String) -> io::Result<usize> {
        const LENGTH_HEADER: &str = "content-length:";

        let count = self.0.by_ref().take(MOST_MESSAGE_BYTES).read_line(line)?;
        if let Some(start) = line.to_ascii_lowercase().rfind(LENGTH_HEADER) {
            // What comes before it is the rest of a message that was refused or miscounted.
            line.drain(..start);
            let length = line[LENGTH_HEADER.len()..].trim().parse::<u64>();
            if length.is_ok_and(|length| length > MOST_MESSAGE_BYTES) {
                let reason = format!("it is longer than {MOST_MESSAGE_BYTES} bytes");
                return Err(io::Error::new(ErrorKind::InvalidData, reason));
            }
        }
        Ok(count)
    }
}

/// Passes each message on, until the input ends.
pub fn read_messages(events: &Sender<Event>) {
    /// The reason why a message is garbled quotes all of it.
    const MOST_QUOTED_BYTES: usize = 300;

    let mut input = SizeLimited(io::stdin().lock());
    loop {
        match Message::read(&mut input) {
            Ok(Some(message)) => _ = events.send(Event::Message(message)),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                let mut reason = error.to_string();
                reason.truncate(reason.floor_char_boundary(MOST_QUOTED_BYTES));
                _ = events.send(Event::Garbled(reason));
            }
            Ok(None) | Err(_) => break,
        }
    }
    _ = events.send(Event::InputClosed);
}
