//! Keeps users' text as text in terminals and in DOT.

/// `text` with its control characters spelled out.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// A DOT string that shows `rows` flush left.
pub(crate) fn dot_label(rows: &[String]) -> String {
    let escape = |row: &String| {
        printable(row).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;") + "\\l"
    };
    format!("\"{}\"", rows.iter().map(escape).collect::<String>())
}

/// A graph of boxes, named and titled `name`.
pub(crate) fn dot_graph(name: &'static str, body: &str) -> String {
    format!("digraph {name} {{\n  label={name};\n  labelloc=t;\n  node [shape=box];\n{body}}}\n")
}
