//! Writing the canonical JSON of the Fuzzing Book, in a form that AFL++ Grammar-Mutator can run.
//!
//! Grammar-Mutator makes a C function of each key, and an ANTLR grammar of the whole, in which each
//! string is a token. Its entry is whatever key no rule names.

use std::collections::BTreeSet;

use serde_json::Value;

use super::prepare::exceeds_ascii;
use crate::grammar::Grammar;
use crate::notation::error::WriteError;
use crate::notation::listing::{ListedItem, Listing, list};
use crate::notation::loss::{Loss, Losses};
use crate::notation::names::Names;
use crate::notation::spell::{ToolKind, spelled};

pub(in crate::notation) fn write(
    grammar: &Grammar,
    losses: &mut Losses,
) -> Result<String, WriteError> {
    // Whoever asks for Chomsky form wants that more than they want a fuzzer to take it.
    let grammar =
        if grammar.is_chomsky() { grammar.clone() } else { grammar.without_left_recursion()? };
    let grammar = spelled(&grammar, ToolKind::General, losses)?;
    losses.extend(grammar.is_left_recursive().then_some(Loss::LeftRecursion));
    losses.extend(exceeds_ascii(&grammar).then_some(Loss::NotAscii));

    let is_entry = grammar.name(grammar.start()) == "start" && !grammar.mentions_start();
    let names = Names::caseless(&grammar, if is_entry { &[] } else { &["start"] }, legal);
    let mut listing = list(&grammar, names)?;
    if !is_entry {
        listing.insert(
            0,
            ("start".to_owned(), vec![vec![ListedItem::Name(listing[0].0.as_str().into())]]),
        );
    }
    let wholes = whole_texts(&listing);
    let key = |name: &str| Value::from(format!("<{name}>")).to_string();
    let strings = |item: &ListedItem| match item {
        ListedItem::Name(name) => vec![key(name)],
        ListedItem::Text(text) => pieces(text)
            .flat_map(|piece| {
                if wholes.contains(piece) { vec![piece] } else { characters(piece).collect() }
            })
            .map(|piece| Value::from(piece).to_string())
            .collect(),
    };
    let entry = |(name, alternatives): &(String, Vec<Vec<ListedItem>>)| {
        let alternative = |items: &Vec<ListedItem>| {
            format!("[{}]", Vec::from_iter(items.iter().flat_map(strings)).join(", "))
        };
        format!(
            "  {}: [{}]",
            key(name),
            Vec::from_iter(alternatives.iter().map(alternative)).join(", ")
        )
    };
    Ok(format!("{{\n{}\n}}\n", Vec::from_iter(listing.iter().map(entry)).join(",\n")))
}

/// `name` as the end of an identifier in C.
fn legal(name: &str) -> String {
    let parts = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    Some(Vec::from_iter(parts).join("_")).filter(|name| !name.is_empty()).unwrap_or("n".to_owned())
}

/// Text is cut after each `<`, so that none of it looks like a nonterminal.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('<')
}

fn characters(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(|_| true)
}

/// The pieces that can stay whole. The others are cut into characters until no string is the
/// beginning of another, so that the longest match is always the right one.
fn whole_texts(listing: &Listing) -> BTreeSet<&str> {
    let items = listing.iter().flat_map(|(_, alternatives)| alternatives).flatten();
    let texts = items
        .filter_map(|item| if let ListedItem::Text(text) = item { Some(&**text) } else { None });
    let mut wholes: BTreeSet<&str> = texts.flat_map(pieces).collect();
    loop {
        // In order, all that begin with some string come right after it.
        let (mut last, mut cut) = (None, Vec::new());
        for &text in &wholes {
            match last {
                Some(beginning) if text.starts_with(beginning) => cut.push(text),
                _ => last = Some(text),
            }
        }
        if cut.is_empty() {
            return wholes;
        }
        for text in cut {
            wholes.remove(text);
            wholes.extend(characters(text));
        }
    }
}
