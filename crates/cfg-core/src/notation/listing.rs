//! Rules of text and names alone, for the fuzzers' formats, which have no classes.

use indexmap::IndexMap;

use super::error::WriteError;
use super::names::Names;
use crate::run::LimitExceeded;
use crate::{Class, Grammar, Symbol};

const MAX_MEMBERS: u64 = 10_000;
/// The most symbols that listing classes may add to a grammar.
const MAX_ADDED: u64 = 5_000_000;

#[derive(Clone)]
pub(super) enum Item<'a> {
    Text(String),
    Name(&'a str),
}

/// Visits the name and alternatives of each nonterminal of a grammar over characters or bytes.
///
/// A class that begins a rule multiplies the rule, so normal forms keep their shape. Any other
/// becomes a nonterminal.
pub(super) fn list(
    grammar: &Grammar,
    mut names: Names,
    mut visit: impl FnMut(&str, &[Vec<Item>]),
) -> Result<(), WriteError> {
    let mut named: IndexMap<Class, String> = IndexMap::new();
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
                    named.insert(class, names.fresh("class"));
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
    let others = grammar.nonterminals().filter(|&n| n != grammar.start());
    for head in [grammar.start()].into_iter().chain(others) {
        let mut alternatives = Vec::new();
        for rule in grammar.rules_of(head) {
            let (leads, rest): (Vec<Option<char>>, _) = match &rule.body[..] {
                [Symbol::Class(class), rest @ ..] => (members(*class).map(Some).collect(), rest),
                body => (vec![None], body),
            };
            for lead in leads {
                let mut items = Vec::from_iter(lead.map(|c| Item::Text(c.into())));
                for &symbol in rest {
                    match (symbol, items.last_mut()) {
                        (Symbol::Nonterminal(n), _) => items.push(Item::Name(&names[n])),
                        (Symbol::Class(c), _) if named.contains_key(&c) => {
                            items.push(Item::Name(&named[&c]));
                        }
                        (Symbol::Class(c), Some(Item::Text(text))) => text.extend(members(c)),
                        (Symbol::Class(c), _) => items.push(Item::Text(members(c).collect())),
                    }
                }
                alternatives.push(items);
            }
        }
        visit(&names[head], &alternatives);
    }
    for (&class, name) in &named {
        visit(name, &Vec::from_iter(members(class).map(|c| vec![Item::Text(c.into())])));
    }
    Ok(())
}
