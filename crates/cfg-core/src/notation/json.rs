//! The canonical JSON of the Fuzzing Book: `{"<start>": [["(", "<start>", ")"], []]}`.

use std::fmt;

use indexmap::IndexMap;
use serde::de::{self, Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;

use super::error::{Fault, WriteError};
use super::listing::{Item, list};
use super::names::{Names, is_visible};
use super::spelling::spelled;
use crate::{Body, Grammar, Nonterminal, Part};

pub(super) fn read(text: &str) -> Result<Grammar, Fault> {
    let Table(table) = serde_json::from_str(text).map_err(|error| fault(text, &error))?;
    let start = table.get_index_of("<start>").or_else(|| table.get_index_of("<START>"));
    let start = start.ok_or_else(|| Fault::new(0, "the grammar has no \"<start>\" key"))?;
    let mut builder = Grammar::builder();
    for key in table.keys() {
        builder.fresh(key.strip_prefix('<').and_then(|key| key.strip_suffix('>')).unwrap_or(key));
    }
    for (head, alternatives) in table.values().enumerate() {
        for strings in alternatives {
            let mut body = Body::new();
            for string in strings {
                match table.get_index_of(string) {
                    Some(index) => body.push(Nonterminal::new(index).into()),
                    None => string.as_str().append(&mut builder, &mut body),
                }
            }
            builder.add(Nonterminal::new(head), body);
        }
    }
    builder.build(Nonterminal::new(start)).map_err(|error| Fault::new(0, error))
}

pub(super) fn write(grammar: &Grammar) -> Result<String, WriteError> {
    let grammar = spelled(grammar);
    let is_start_named = grammar.name(grammar.start()) == "start";
    let legal = |name: &str| match name.replace(|c| " <>".contains(c) || !is_visible(c), "_") {
        name if name.is_empty() => "_".to_owned(),
        name => name,
    };
    let names = Names::new(&grammar, if is_start_named { &[] } else { &["start"] }, legal);
    let key = |name: &str| Value::from(format!("<{name}>")).to_string();
    let mut entries = Vec::new();
    if !is_start_named {
        entries.push(format!("  \"<start>\": [[{}]]", key(&names[grammar.start()])));
    }
    let strings = |item: &Item| match item {
        Item::Name(name) => vec![key(name)],
        // Text is cut after each `<`, so that none of it looks like a nonterminal.
        Item::Text(text) => text.split_inclusive('<').map(|s| Value::from(s).to_string()).collect(),
    };
    list(&grammar, names, |name, alternatives| {
        let alternatives: Vec<String> = (alternatives.iter())
            .map(|items| format!("[{}]", Vec::from_iter(items.iter().flat_map(strings)).join(", ")))
            .collect();
        entries.push(format!("  {}: [{}]", key(name), alternatives.join(", ")));
    })?;
    Ok(format!("{{\n{}\n}}\n", entries.join(",\n")))
}

/// serde_json counts columns in bytes and puts the place in its message.
fn fault(text: &str, error: &serde_json::Error) -> Fault {
    let before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let message = error.to_string();
    Fault::new(offset, message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause))
}

/// A map that refuses a repeated key, which would silently lose rules.
struct Table(IndexMap<String, Vec<Vec<String>>>);

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(IndexMap::new()))
    }
}

impl<'de> Visitor<'de> for Table {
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
