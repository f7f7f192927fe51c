//! The JSON rules of LibAFL's Nautilus: `[["LIST", "({LIST})"], ["LIST", ""]]`.

use serde_json::json;

use super::prepare::{identifier, textual};
use crate::Grammar;
use crate::notation::error::WriteError;
use crate::notation::listing::{Item, list};
use crate::notation::names::Names;
use crate::notation::spelling::spelled;

pub(in crate::notation) fn write(grammar: &Grammar) -> Result<String, WriteError> {
    let grammar = textual(spelled(grammar))?;
    // LibAFL adds START itself. The listing's own names are in lower case until they are written.
    let names = Names::new(&grammar, &["start", "backslash"], |name| identifier(name, "_"));
    let (mut rules, mut needs_backslash) = (Vec::new(), false);
    list(&grammar, names, |name, alternatives| {
        for items in alternatives {
            let mut body = String::new();
            for item in items {
                match item {
                    Item::Text(text) => body += &text.replace('{', "\\{").replace('}', "\\}"),
                    Item::Name(name) => {
                        // A backslash would escape the brace, and has no escape of its own.
                        if body.ends_with('\\') {
                            body.replace_range(body.len() - 1.., "{BACKSLASH}");
                            needs_backslash = true;
                        }
                        body += &format!("{{{}}}", name.to_ascii_uppercase());
                    }
                }
            }
            rules.push(json!([name.to_ascii_uppercase(), body]).to_string());
        }
    })?;
    rules.extend(needs_backslash.then(|| json!(["BACKSLASH", "\\"]).to_string()));
    Ok(format!("[\n  {}\n]\n", rules.join(",\n  ")))
}
