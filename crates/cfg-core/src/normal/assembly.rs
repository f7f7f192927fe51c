//! What the conversions share in putting a grammar together.

use rustc_hash::FxHashMap;

use crate::builder::GrammarBuilder;
use crate::grammar::{Class, Grammar, Nonterminal, Symbol};
use crate::run::LimitExceeded;

const MAX_RULES: u64 = 3_000_000;

/// Counts the rules that a stage makes or copies, which bounds both its time and its memory.
#[derive(Default)]
pub(super) struct Budget(u64);

impl Budget {
    pub(super) fn spend(&mut self, rules: usize) -> Result<(), LimitExceeded> {
        self.0 = self.0.saturating_add(rules as u64);
        if self.0 > MAX_RULES {
            return Err(LimitExceeded { what: "rules in a normal form", limit: MAX_RULES });
        }
        Ok(())
    }
}

/// A builder without rules, in which the symbols of `grammar` are valid.
pub(super) fn same_symbols(grammar: &Grammar) -> GrammarBuilder {
    let mut builder = GrammarBuilder::new(grammar.terminals().clone());
    grammar.nonterminals().for_each(|n| _ = builder.nonterminal(grammar.name(n)));
    grammar.classes().for_each(|set| _ = builder.class(set.clone()));
    builder
}

pub(super) fn finish(builder: GrammarBuilder, start: Nonterminal) -> Grammar {
    builder.build(start).expect("every symbol is the builder's own").trim()
}

/// Nonterminals that stand in for classes.
#[derive(Default)]
pub(super) struct Preterminals(FxHashMap<Class, Nonterminal>);

impl Preterminals {
    /// A nonterminal with the language of `symbol`.
    pub(super) fn of(&mut self, symbol: Symbol, builder: &mut GrammarBuilder) -> Nonterminal {
        match symbol {
            Symbol::Nonterminal(nonterminal) => nonterminal,
            Symbol::Class(class) => *self.0.entry(class).or_insert_with(|| {
                let head = builder.fresh("terminal");
                builder.add(head, [symbol]);
                head
            }),
        }
    }
}
