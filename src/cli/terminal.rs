//! What commands print. Results go to standard output, and everything about the run itself to standard error.
//! `anstream` drops colour where `NO_COLOR` is set or no terminal is listening.

use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use clap::builder::styling::{AnsiColor, Style};

use super::{Outcome, SUCCESS};

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(super) const WARN: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();

/// Writes bytes for another program to read, exactly as they are.
pub(super) fn data(bytes: &[u8]) -> Outcome {
    let mut out = std::io::stdout();
    written(out.write_all(bytes).and_then(|()| out.flush()))
}

pub(super) fn json(value: &impl serde::Serialize) -> Outcome {
    let mut text = serde_json::to_string_pretty(value).map_err(|error| error.to_string())?;
    text.push('\n');
    data(text.as_bytes())
}

/// Writes a line for a person to read.
pub(super) fn say(text: &str) -> Outcome {
    written(writeln!(anstream::stdout(), "{text}"))
}

/// A reader that has seen enough, such as `head`, is no error. The status is a shell's for that case.
fn written(result: std::io::Result<()>) -> Outcome {
    match result {
        Ok(()) => Ok(SUCCESS),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(141),
        Err(error) => Err(format!("cannot write to standard output: {error}")),
    }
}

/// Writes a line about the run itself, on standard error.
pub(super) fn note(text: &str) {
    let _ = writeln!(anstream::stderr(), "{text}");
}

pub(super) fn warn(text: &str) {
    note(&format!("{WARN}warning:{WARN:#} {text}"));
}

pub(super) fn error(text: &str) {
    note(&format!("{BAD}error:{BAD:#} {text}"));
}

/// Aligned columns under a heading.
pub(super) fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let rows: Vec<[String; N]> = std::iter::once(heading.map(String::from))
        .chain(rows)
        .collect();
    let width = |column: usize| {
        rows.iter()
            .map(|row| row[column].chars().count())
            .max()
            .unwrap_or(0)
            .min(200)
    };
    let widths: [usize; N] = std::array::from_fn(width);
    let lines = rows.iter().enumerate().map(|(index, row)| {
        let line: String = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell:width$}  "))
            .collect();
        if index == 0 {
            format!("{BOLD}{}{BOLD:#}", line.trim_end())
        } else {
            line.trim_end().to_owned()
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// Opens a file, or standard input for `-`.
pub(super) fn open(path: &Path) -> Result<Box<dyn Read>, String> {
    if path == Path::new("-") {
        return Ok(Box::new(std::io::stdin()));
    }
    let file = std::fs::File::open(path)
        .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(Box::new(file))
}

/// Replaces a file in one step, or writes to standard output for `-`.
pub(super) fn save(path: &Path, content: &[u8]) -> Outcome {
    if path == Path::new("-") {
        return data(content);
    }
    fauxzone_client::files::write_atomically(path, content)
        .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    Ok(SUCCESS)
}
