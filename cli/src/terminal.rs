//! Text on its way to the user. Results go to stdout, and everything else to stderr.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use crate::failure::{Failure, Result};

/// Spells out the characters that would steer a terminal or reorder a line, line ends included.
/// Names that come from a file or a command line pass through this.
pub fn escape(text: &str) -> String {
    let steers = |c: char| {
        c.is_control()
            || matches!(c, '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars()
        .map(|c| if steers(c) { c.escape_default().to_string() } else { c.into() })
        .collect()
}

/// Writes a result and a line end to stdout. A reader that has gone, as `head` does, is no error.
pub fn print(result: impl Display) -> Result<()> {
    match writeln!(io::stdout().lock(), "{result}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::unusable(format!("cannot write to stdout: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes `label: message` to stderr, with each of the message's lines [escaped](escape).
pub fn say(label: &str, message: impl Display) {
    let lines: Vec<_> = message.to_string().split('\n').map(escape).collect();
    // There is nowhere to report that stderr is closed.
    let _ = writeln!(io::stderr().lock(), "{label}: {}", lines.join("\n"));
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_steering_characters_are_escaped() {
        assert_eq!(super::escape("é\"\x1b[2J\n\u{202e}"), r#"é"\u{1b}[2J\n\u{202e}"#);
    }
}
