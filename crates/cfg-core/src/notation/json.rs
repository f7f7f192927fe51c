//! Reading the JSON of the Fuzzing Book, such as `{"<start>": [["(", "<start>", ")"], []]}`.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::cursor::Cursor;
use super::error::Fault;
use super::syntax::{Definition, Document, Expression};

pub(super) fn read(at: Cursor) -> Result<Document, Fault> {
    let text = at.rest();
    let UniqueKeys(table) =
        serde_json::from_str(text).map_err(|error| fault(at.offset, text, &error))?;
    // `<a>` is called `a`, unless that would be another key's name.
    let name = |key: &str| {
        let bare = key.strip_prefix('<').and_then(|key| key.strip_suffix('>'));
        bare.filter(|bare| !table.contains_key(*bare)).unwrap_or(key).to_owned()
    };
    let mut document = Document::default();
    for (key, alternatives) in &table {
        let mut rule = Definition::new(at.offset, &name(key), Vec::new());
        for raw in alternatives {
            let offset = at.offset + (raw.get().as_ptr().addr() - text.as_ptr().addr());
            let item = |string: &str, is_name: bool| match is_name {
                true => Expression::Name(offset, name(string)),
                false => Expression::Text(offset, string.to_owned()),
            };
            rule.alternatives.push(match JsonAlternative::read(offset, raw.get())? {
                JsonAlternative::Strings(all) => {
                    all.iter().map(|s| item(s, table.contains_key(s))).collect()
                }
                JsonAlternative::Expansion(text) => {
                    pieces(&text).map(|(s, is_name)| item(s, is_name)).collect()
                }
            });
        }
        document.rules.push(rule);
    }
    let start = ["<start>", "<START>"].into_iter().find(|key| table.contains_key(*key));
    document.start =
        start.map(name).or_else(|| document.entries().next().map(|rule| rule.name.clone()));
    Ok(document)
}

enum JsonAlternative {
    /// The canonical form, `["(", "<start>", ")"]`.
    Strings(Vec<String>),
    /// The Fuzzing Book's own, `"(<start>)"`.
    Expansion(String),
}

impl JsonAlternative {
    fn read(offset: usize, json: &str) -> Result<Self, Fault> {
        // The book pairs an expansion with options, such as its probability.
        let annotated = serde_json::from_str::<(String, Map<String, Value>)>(json);
        match annotated.map(|(text, _)| text).or_else(|_| serde_json::from_str(json)) {
            Ok(text) => Ok(Self::Expansion(text)),
            Err(_) => (serde_json::from_str(json).map(Self::Strings))
                .map_err(|error| fault(offset, json, &error)),
        }
    }
}

/// Cuts an expansion at its nonterminals, which to the book are `<[^<> ]*>`, and says which is one.
fn pieces(expansion: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut rest = expansion;
    std::iter::from_fn(move || {
        let inside = rest.strip_prefix('<').and_then(|inside| inside.find(['<', '>', ' ']));
        let name = inside.filter(|&length| rest[1 + length..].starts_with('>'));
        let text = || rest.char_indices().skip(1).find(|&(_, c)| c == '<').map(|(at, _)| at);
        let piece;
        (piece, rest) =
            rest.split_at(name.map(|length| length + 2).or_else(text).unwrap_or(rest.len()));
        (!piece.is_empty()).then_some((piece, name.is_some()))
    })
}

/// serde_json counts columns in bytes and puts the place in its message.
fn fault(start: usize, text: &str, error: &serde_json::Error) -> Fault {
    let before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = start + before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let message = error.to_string();
    Fault::new(offset, message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
}

/// A map that refuses a repeated key, which would silently lose rules.
struct UniqueKeys<'de>(IndexMap<String, Vec<&'de RawValue>>);

impl<'de> Deserialize<'de> for UniqueKeys<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(IndexMap::new()))
    }
}

impl<'de> Visitor<'de> for UniqueKeys<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object from nonterminals to lists of alternatives")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            if self.0.contains_key(&key) {
                return Err(de::Error::custom(format!("{key:?} is defined twice")));
            }
            self.0.insert(key, map.next_value()?);
        }
        Ok(self)
    }
}
