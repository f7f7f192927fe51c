//! Keeps users' text as text: in messages, in JSON and in Graphviz's DOT language.
//!
//! A character that cannot be seen, or that moves or hides its neighbours, is spelled out.
//! Otherwise an invalid input could look valid, and could give orders to a terminal.

use std::fmt::{self, Write};

/// Graphviz refuses a quoted string of more than 16,384 bytes, so longer ones are joined by `+`.
const MAX_PIECE: usize = 2_000;
/// The most characters of a [`Quoted`] text, which is about one screen.
const MAX_QUOTED: usize = 2_000;

/// Whether `c` can be shown as itself: it is no control, odd space, format or unassigned code.
pub fn is_visible(c: char) -> bool {
    match c {
        '\0'..='\x7F' => !c.is_ascii_control(),
        // The letters and marks among Unicode's default ignorable code points, and a blank cell.
        '\u{34F}' | '\u{115F}' | '\u{1160}' | '\u{17B4}' | '\u{17B5}' | '\u{2800}' => false,
        '\u{180B}'..='\u{180F}' | '\u{3164}' | '\u{FE00}'..='\u{FE0F}' | '\u{FFA0}' => false,
        '\u{E0100}'..='\u{E01EF}' => false,
        // The standard library knows the rest. It spares an accent only after a letter.
        _ => c.is_alphanumeric() || format!("a{c}").escape_debug().count() == 2,
    }
}

/// `text` with its invisible characters spelled out, so that a terminal shows it on one line.
///
/// ```
/// assert_eq!(cfg_core::quoting::printable("é\n\x1b[2J\u{202E}"), r"é\n\u{1b}[2J\u{202e}");
/// ```
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    text.chars().for_each(|c| push_printable(&mut shown, c));
    shown
}

fn push_printable(shown: &mut String, c: char) {
    if is_visible(c) { shown.push(c) } else { shown.extend(c.escape_default()) }
}

/// Text in a message: in quotation marks, escaped, and cut short if it would fill the screen.
///
/// ```
/// assert_eq!(cfg_core::quoting::Quoted("\"a\u{A0}b\"").to_string(), r#""\"a\u{a0}b\"""#);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut shown, mut rest) = (String::new(), self.0.chars());
        for c in rest.by_ref().take(MAX_QUOTED) {
            shown.extend(matches!(c, '"' | '\\').then_some('\\'));
            push_printable(&mut shown, c);
        }
        match rest.count() {
            0 => write!(f, "\"{shown}\""),
            more => write!(f, "\"{shown}\"… ({} characters)", MAX_QUOTED + more),
        }
    }
}

/// `text` as a JSON string in which every character can be seen.
///
/// ```
/// assert_eq!(cfg_core::quoting::json_string("é\n\x7F\u{A0}"), r#""é\n\u007f\u00a0""#);
/// ```
pub fn json_string(text: &str) -> String {
    escape_json(&serde_json::Value::from(text).to_string(), is_visible)
}

/// `value` as one line of JSON, in which every character can be seen. The line ends in a newline.
pub fn json_line(value: &serde_json::Value) -> String {
    escape_json(&value.to_string(), is_visible) + "\n"
}

/// `text` as a JSON string in plain ASCII, which no locale misreads and no reader takes for two
/// lines.
pub fn ascii_json_string(text: &str) -> String {
    escape_json(&serde_json::Value::from(text).to_string(), |c| matches!(c, ' '..='~'))
}

/// Compact JSON has only visible ASCII outside its strings, so all else may be escaped.
fn escape_json(json: &str, is_kept: impl Fn(char) -> bool) -> String {
    let mut escaped = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if is_kept(c) {
            escaped.push(c);
        } else {
            c.encode_utf16(&mut [0; 2])
                .iter()
                .for_each(|unit| _ = write!(escaped, "\\u{unit:04x}"));
        }
    }
    escaped
}

/// `text` as a DOT string, in which Graphviz finds no escapes or entities. A newline ends a line
/// that is set flush left, and other invisible characters are spelled out.
///
/// ```
/// assert_eq!(cfg_core::quoting::dot_string("\"a\" & \u{FFFE}\n"), r#""\"a\" &amp; \\u{fffe}\l""#);
/// ```
pub fn dot_string(text: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(printable).collect();
    let mut quoted = "\"".to_owned();
    for (count, c) in (1..).zip(lines.join("\n").chars()) {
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
