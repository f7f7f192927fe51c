//! The hypothesis: productions, and a parser for them.

use cfg_core::parse::{Earley, EarleyChart, Label, ParseLimits};
use cfg_core::{Grammar, GrammarBuilder, RangeSet, Terminal};
use indexmap::IndexSet;
use model_theory::grammar::Production;
use rustc_hash::FxBuildHasher;

use crate::protocol::Hypothesis;

pub(super) type Set<T> = IndexSet<T, FxBuildHasher>;

#[derive(Debug)]
pub(super) struct ProductionSet {
    pub(super) productions: Set<Production>,
    pub(super) parser: Earley,
    pub(super) epoch: u64,
}

impl ProductionSet {
    pub(super) fn new(signature: &Grammar) -> Self {
        Self { productions: Set::default(), parser: compile(signature, []), epoch: 0 }
    }

    pub(super) fn recompile(&mut self) {
        self.parser = compile(self.parser.grammar(), &self.productions);
    }
}

impl Hypothesis for ProductionSet {
    fn accepts(&self, word: &[Terminal]) -> bool {
        // Only a chart of over 15 GiB fails, and `refine` reports that of the same word.
        self.parser.accepts(word, &mut EarleyChart::default()) == Ok(true)
    }

    fn grammar(&self) -> Grammar {
        self.parser.grammar().clone()
    }

    fn epoch(&self) -> Option<u64> {
        Some(self.epoch)
    }
}

/// A parser for `productions` over the symbols of `signature`.
fn compile<'p>(
    signature: &Grammar,
    productions: impl IntoIterator<Item = &'p Production>,
) -> Earley {
    let mut builder = GrammarBuilder::new(signature.terminals().clone());
    for nonterminal in signature.nonterminals() {
        builder.nonterminal(signature.name(nonterminal));
    }
    for Production { head, body } in productions {
        let body: cfg_core::Body = (body.iter())
            .map(|&label| match label {
                Label::Terminal(terminal) => builder.class(RangeSet::single(terminal)),
                Label::Nonterminal(nonterminal) => nonterminal.into(),
            })
            .collect();
        builder.add(*head, body);
    }
    let grammar = builder.build(signature.start()).expect("rules use only the signature's symbols");
    let unlimited = ParseLimits::NONE;
    Earley::new(&grammar).with_limits(unlimited)
}
