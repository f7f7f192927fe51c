//! Rules of text and names alone, for the fuzzers' formats, which have no classes.

use std::rc::Rc;

use indexmap::IndexMap;

use super::error::WriteError;
use super::names::Names;
use crate::grammar::{Class, Grammar, Symbol};
use crate::run::LimitExceeded;

/// The widest class that is listed. A negated class of characters is far wider.
const MAX_MEMBERS: u64 = 10_000;
/// The most symbols that listing classes may add to a grammar.
const MAX_ADDED: u64 = 5_000_000;

#[derive(Clone)]
pub(super) enum ListedItem {
    Text(String),
    Name(Rc<str>),
}

/// The name and alternatives of each nonterminal, the start symbol first.
pub(super) type Listing = Vec<(String, Vec<Vec<ListedItem>>)>;

/// The rules of a grammar over characters or bytes.
///
/// A class that begins a rule multiplies the rule, so normal forms keep their shape. Any other
/// becomes a nonterminal.
pub(super) fn list(grammar: &Grammar, mut names: Names) -> Result<Listing, WriteError> {
    let mut named: IndexMap<Class, Rc<str>> = IndexMap::new();
    let mut added = 0;
    for rule in grammar.rules() {
        for (position, &symbol) in rule.body.iter().enumerate() {
            let Symbol::Class(class) = symbol else { continue };
            match grammar.class(class).len() {
                members if members > MAX_MEMBERS => {
                    return Err(WriteError::WideClass { members, limit: MAX_MEMBERS });
                }
                members if position == 0 => added += (members - 1) * rule.body.len() as u64,
                members if members > 1 && !named.contains_key(&class) => {
                    named.insert(class, names.fresh("class").into());
                    added += members;
                }
                _ => {}
            }
        }
    }
    if added > MAX_ADDED {
        return Err(LimitExceeded { what: "symbols in listed classes", limit: MAX_ADDED }.into());
    }

    let members = |class: Class| grammar.class(class).iter().filter_map(char::from_u32);
    let shared = Vec::from_iter(grammar.nonterminals().map(|n| Rc::<str>::from(&*names[n])));
    let mut listing = Listing::new();
    let others = grammar.nonterminals().filter(|&n| n != grammar.start());
    for head in [grammar.start()].into_iter().chain(others) {
        let mut alternatives = Vec::new();
        for rule in grammar.rules_of(head) {
            let (leads, rest): (Vec<Option<char>>, _) = match &rule.body[..] {
                [Symbol::Class(class), rest @ ..] => (members(*class).map(Some).collect(), rest),
                body => (vec![None], body),
            };
            for lead in leads {
                let mut items = Vec::from_iter(lead.map(|c| ListedItem::Text(c.into())));
                for &symbol in rest {
                    match (symbol, items.last_mut()) {
                        (Symbol::Nonterminal(n), _) => {
                            items.push(ListedItem::Name(Rc::clone(&shared[n.index()])))
                        }
                        (Symbol::Class(c), _) if named.contains_key(&c) => {
                            items.push(ListedItem::Name(Rc::clone(&named[&c])));
                        }
                        (Symbol::Class(c), Some(ListedItem::Text(text))) => text.extend(members(c)),
                        (Symbol::Class(c), _) => items.push(ListedItem::Text(members(c).collect())),
                    }
                }
                alternatives.push(items);
            }
        }
        listing.push((names[head].clone(), alternatives));
    }
    for (&class, name) in &named {
        listing.push((
            name.to_string(),
            members(class).map(|c| vec![ListedItem::Text(c.into())]).collect(),
        ));
    }
    Ok(listing)
}
