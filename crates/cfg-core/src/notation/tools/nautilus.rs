//! The rules of LibAFL's Nautilus: as JSON, `[["LIST", "({LIST})"], ["LIST", ""]]`, or as the
//! Python script `ctx.rule("LIST", b"({LIST})")`, which can hold any byte.

use serde_json::json;

use super::prepare::{identifier, require_nonempty, require_utf8};
use crate::grammar::Grammar;
use crate::notation::error::WriteError;
use crate::notation::listing::{ListedItem, list};
use crate::notation::loss::Losses;
use crate::notation::names::Names;
use crate::notation::spell::{ToolKind, spelled};

pub(in crate::notation) fn write(
    grammar: &Grammar,
    losses: &mut Losses,
) -> Result<String, WriteError> {
    let rules = rules(&require_utf8(spelled(grammar, ToolKind::General, losses)?)?)?;
    let rules = Vec::from_iter(rules.iter().map(|(name, body)| json!([name, body]).to_string()));
    Ok(format!("[\n  {}\n]\n", rules.join(",\n  ")))
}

pub(in crate::notation) fn write_script(
    grammar: &Grammar,
    losses: &mut Losses,
) -> Result<String, WriteError> {
    let grammar = require_nonempty(spelled(grammar, ToolKind::General, losses)?)?;
    let bytes = |body: &str| grammar.terminals().kind().encode(body);
    let rules = rules(&grammar)?;
    // LibAFL adds START to JSON, but not to a script.
    let start = ("START".to_owned(), format!("{{{}}}", rules[0].0));
    let line = |(name, body): &(String, String)| {
        format!("ctx.rule(\"{name}\", b\"{}\")\n", bytes(body).escape_ascii())
    };
    Ok([start].iter().chain(&rules).map(line).collect())
}

/// Pairs of a head and a body, those of the start symbol first.
fn rules(grammar: &Grammar) -> Result<Vec<(String, String)>, WriteError> {
    // The listing's own names are in lower case until they are written.
    let names = Names::new(grammar, &["start", "backslash"], |name| identifier(name, "_"));
    let (mut rules, mut needs_backslash) = (Vec::new(), false);
    for (name, alternatives) in list(grammar, names)? {
        for items in alternatives {
            let mut body = String::new();
            for item in items {
                match item {
                    ListedItem::Text(text) => body += &text.replace('{', "\\{").replace('}', "\\}"),
                    ListedItem::Name(name) => {
                        // A backslash would escape the brace, and has no escape of its own.
                        if body.ends_with('\\') {
                            body.replace_range(body.len() - 1.., "{BACKSLASH}");
                            needs_backslash = true;
                        }
                        body += &format!("{{{}}}", name.to_ascii_uppercase());
                    }
                }
            }
            rules.push((name.to_ascii_uppercase(), body));
        }
    }
    rules.extend(needs_backslash.then(|| ("BACKSLASH".to_owned(), "\\".to_owned())));
    Ok(rules)
}
