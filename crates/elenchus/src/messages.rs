//! Summaries, warnings and errors, which go to standard error.

/// Writes a line to standard error. Where `eprintln!` would panic because nobody reads it any
/// more, the line is dropped, so that the run still writes its result and gives its exit status.
macro_rules! note {
    ($($format:tt)*) => {{
        use std::io::Write as _;
        _ = writeln!(std::io::stderr(), $($format)*);
    }};
}

pub(crate) use note;
