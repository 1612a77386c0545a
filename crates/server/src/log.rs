//! One line for each call. A thread of its own follows the journal, so a slow terminal never slows a request.

use std::fmt::Write as _;
use std::io::Write as _;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::builder::styling::{AnsiColor, Style};

use super::Shared;
use super::journal::{Filter, Record};
use fauxzone_faults::Transport;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Off,
}

/// A call as one line of text, in colour. Print it through `anstream`, which drops the colour where it is unwanted.
pub fn line(record: &Record) -> String {
    let (status, colour) = match (record.transport, record.status) {
        (Some(Transport::Reset), _) => ("RST".into(), AnsiColor::Red),
        (Some(Transport::Hang), _) => ("---".into(), AnsiColor::Red),
        (Some(Transport::Truncate), _) => ("CUT".into(), AnsiColor::Red),
        (None, ..400) => (record.status.to_string(), AnsiColor::Green),
        (None, 400..500) => (record.status.to_string(), AnsiColor::Yellow),
        (None, 500..) => (record.status.to_string(), AnsiColor::Red),
    };
    let colour = colour.on_default();
    let dim = Style::new().dimmed();
    let fault = AnsiColor::Magenta.on_default().bold();
    let what = match (&record.method, &record.resource) {
        (Some(method), Some(resource)) => format!("{method} {resource}"),
        _ => format!(
            "{} {}{}",
            record.verb,
            record.host.as_deref().unwrap_or_default(),
            record.path
        ),
    };
    let time = record.time.strftime("%H:%M:%S%.3f");
    let mut line = format!(
        "{dim}{time}{dim:#} {colour}{status}{colour:#} {}",
        printable(&what)
    );
    if let Some(caller) = &record.caller
        && !fauxzone_services::Caller::default().is(caller)
    {
        let _ = write!(line, " {dim}by {}{dim:#}", printable(caller));
    }
    for label in &record.faults {
        let _ = write!(line, " {fault}[fault {}]{fault:#}", printable(label));
    }
    if let Some(as_of) = record.as_of {
        let as_of = as_of.strftime("%H:%M:%S%.3f");
        let _ = write!(line, " {fault}[stale, as of {as_of}]{fault:#}");
    }
    if let Some(error) = &record.error {
        let _ = write!(line, " {dim}{}{dim:#}", printable(error));
    }
    line
}

/// The start of what a client sent, as [`harmless`] text.
pub fn printable(text: &str) -> String {
    harmless(&String::from_iter(text.chars().take(400)))
}

/// Keeps a text from breaking its line, reordering it or steering the terminal.
pub fn harmless(text: &str) -> String {
    let steers = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars()
        .map(|letter| if steers(letter) { ' ' } else { letter })
        .collect()
}

/// Writes calls to standard error until it is dropped.
pub struct Logger {
    stop: mpsc::Sender<()>,
    stopped: mpsc::Receiver<()>,
}

impl Logger {
    pub fn start(shared: Arc<Shared>, format: Format) -> Option<Logger> {
        if format == Format::Off {
            return None;
        }
        let (stop, stopping) = mpsc::channel();
        let (done, stopped) = mpsc::channel();
        std::thread::spawn(move || {
            let mut after = 0;
            while stopping.recv_timeout(Duration::from_millis(50)) == Err(RecvTimeoutError::Timeout)
            {
                after = write_calls(&shared, after, format);
            }
            write_calls(&shared, after, format);
            done.send(())
        });
        Some(Logger { stop, stopped })
    }
}

impl Drop for Logger {
    fn drop(&mut self) {
        let _ = self.stop.send(());
        // Standard error may be a pipe that nobody reads.
        let _ = self.stopped.recv_timeout(Duration::from_secs(1));
    }
}

/// Logs the calls that follow call number `after`, and gives the number of the last.
fn write_calls(shared: &Shared, after: u64, format: Format) -> u64 {
    let page = shared.journal.read(after, &Filter::default());
    let mut lines = Vec::new();
    match (page.dropped, format) {
        (0, _) => {}
        (dropped, Format::Json) => lines.push(serde_json::json!({"dropped": dropped}).to_string()),
        (dropped, _) => lines.push(format!(
            "({dropped} calls left the journal before they could be logged)"
        )),
    }
    lines.extend(page.entries.iter().map(|entry| match format {
        Format::Json => entry.summary().json(),
        _ => line(&entry.summary()),
    }));
    if !lines.is_empty() {
        let mut text =
            anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&std::io::stderr()));
        let _ = writeln!(text, "{}", lines.join("\n"));
        let _ = std::io::stderr().write_all(&text.into_inner());
    }
    page.last
}
