//! One grammar for the spellings of all tokens, in which equal parts are shared.
//!
//! Grammars are copied one strongly connected component at a time, each after those that it uses,
//! and components are hash-consed.

use rustc_hash::FxHashMap;

use crate::builder::GrammarBuilder;
use crate::grammar::{Grammar, Nonterminal, Operator, Symbol};
use crate::terminals::TerminalKind;

#[derive(Clone, Debug)]
pub(super) struct Fragments {
    builder: GrammarBuilder,
    copies: FxHashMap<Vec<Member>, Vec<Nonterminal>>,
    are_characters: bool,
}

/// A nonterminal of a component, without the numbering of the grammar that it came from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Member {
    /// An auxiliary nonterminal's name means nothing, so this is its operator's.
    name: String,
    operator: Option<Operator>,
    bodies: Vec<Vec<Reference>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Reference {
    Copied(Symbol),
    Member(usize),
}

impl Default for Fragments {
    fn default() -> Self {
        Self { builder: Grammar::builder(), copies: FxHashMap::default(), are_characters: true }
    }
}

impl Fragments {
    /// The copy of each nonterminal of `grammar`, by number.
    pub(super) fn import(&mut self, grammar: &Grammar, start: Option<&str>) -> Vec<Nonterminal> {
        self.are_characters &= grammar.terminals().kind() == TerminalKind::Chars;
        let classes: Vec<Symbol> =
            grammar.classes().map(|set| self.builder.class(set.clone())).collect();
        let mut copies: Vec<Option<Nonterminal>> = vec![None; grammar.nonterminals().len()];
        for mut component in grammar.components(|n| grammar.successors(n)) {
            component.sort_unstable();
            let refer = |symbol: &Symbol| match *symbol {
                Symbol::Class(class) => Reference::Copied(classes[class.index()]),
                Symbol::Nonterminal(n) => match copies[n.index()] {
                    Some(copy) => Reference::Copied(copy.into()),
                    None => Reference::Member(component.partition_point(|&other| other < n)),
                },
            };
            let member = |&n: &Nonterminal| {
                let (name, operator) = match (start, grammar.operator(n)) {
                    (Some(name), _) if n == grammar.start() => (name.to_owned(), None),
                    (_, None) => (grammar.name(n).to_owned(), None),
                    (_, Some(operator)) => (format!("{operator:?}").to_lowercase(), Some(operator)),
                };
                let bodies = grammar.rules_of(n).iter().map(|r| r.body.iter().map(refer).collect());
                Member { name, operator, bodies: bodies.collect() }
            };
            let members = component.iter().map(member).collect();
            let heads = (self.copies.entry(members))
                .or_insert_with_key(|members| add_component(&mut self.builder, members));
            component.iter().zip(heads).for_each(|(n, head)| copies[n.index()] = Some(*head));
        }
        copies.into_iter().flatten().collect()
    }

    /// All copies, unless one was not over characters.
    pub(super) fn to_grammar(&self) -> Option<Grammar> {
        let mut builder = self.builder.clone();
        let start =
            if self.copies.is_empty() { builder.fresh("nothing") } else { Nonterminal::new(0) };
        builder.build(start).ok().filter(|_| self.are_characters)
    }
}

fn add_component(builder: &mut GrammarBuilder, members: &[Member]) -> Vec<Nonterminal> {
    let heads: Vec<Nonterminal> = members.iter().map(|m| builder.fresh(&m.name)).collect();
    for (member, &head) in members.iter().zip(&heads) {
        for body in &member.bodies {
            let symbols = body.iter().map(|reference| match *reference {
                Reference::Copied(symbol) => symbol,
                Reference::Member(index) => heads[index].into(),
            });
            builder.add(head, symbols);
        }
        if let Some(operator) = member.operator {
            builder.mark(head, operator);
        }
    }
    heads
}
