//! Summaries, warnings and errors, which go to standard error.

use std::io::{self, Write};

use cfg_core::quoting::printable;

/// Writes a line to standard error, with invisible characters spelled out.
macro_rules! note {
    ($($format:tt)*) => {
        $crate::messages::write(&format!($($format)*))
    };
}

pub(crate) use note;

/// Where `eprintln!` would panic because nobody reads any more, the message is dropped, so that
/// the run still writes its result and gives its exit status.
pub(crate) fn write(message: &str) {
    let lines: String = message.split('\n').map(|line| printable(line) + "\n").collect();
    _ = io::stderr().write_all(lines.as_bytes());
}
