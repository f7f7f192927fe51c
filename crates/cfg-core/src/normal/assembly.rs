//! What the conversions share in putting a grammar together.

use rustc_hash::FxHashMap;

use crate::builder::GrammarBuilder;
use crate::grammar::{Class, Nonterminal, Symbol};
use crate::run::LimitExceeded;

/// The most rules in one stage. At about a hundred bytes each, they take some hundreds of
/// megabytes.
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

/// The nonterminal `T` of the rule `T → a`, for each class `a` that has needed one.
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
