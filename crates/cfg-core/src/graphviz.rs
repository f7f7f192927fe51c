//! Text in Graphviz's DOT language.

/// Graphviz refuses a quoted string of more than 16,384 bytes, so longer ones are joined by `+`.
const MAX_PIECE: usize = 2_000;

/// A label of left-aligned lines, in which Graphviz finds no escapes or entities.
pub(crate) fn quote(text: &str) -> String {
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
