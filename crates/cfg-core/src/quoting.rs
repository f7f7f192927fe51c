//! Keeps users' text as text, in terminals and in Graphviz's DOT language.

/// Graphviz refuses a quoted string of more than 16,384 bytes, so longer ones are joined by `+`.
const MAX_PIECE: usize = 2_000;

/// `text` with its control characters spelled out, so that a terminal shows it on one line.
///
/// ```
/// assert_eq!(cfg_core::quoting::printable("é\n\x1b[2J"), r"é\n\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// `text` as a DOT string, in which Graphviz finds no escapes or entities. A newline ends a line
/// that is set flush left; pass text that may hold other control characters through [`printable`].
///
/// ```
/// assert_eq!(cfg_core::quoting::dot_string("\"a\" & b\n"), r#""\"a\" &amp; b\l""#);
/// ```
pub fn dot_string(text: &str) -> String {
    let mut quoted = "\"".to_owned();
    for (count, c) in (1..).zip(text.chars()) {
        match c {
            '\n' => quoted += "\\l",
            '&' => quoted += "&amp;",
            '"' | '\\' => quoted.extend(['\\', c]),
            _ => quoted.push(c),
        }
        if count % MAX_PIECE == 0 {
            quoted += "\" + \"";
        }
    }
    quoted + "\""
}
