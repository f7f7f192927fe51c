//! All that is compiled once for a grammar, and shared by every sampler of it.

use std::sync::{Arc, OnceLock};

use super::spelling::Spellings;
use super::tables::SamplerTables;
use super::weights::Weights;
use crate::grammar::{Grammar, Nonterminal};
use crate::parse::{Earley, EarleyChart, Parser, Tree};
use crate::ranges::Terminal;

#[derive(Debug)]
pub(super) struct Generator {
    pub(super) grammar: Arc<Grammar>,
    pub(super) tables: SamplerTables,
    /// How to spell tokens, if the grammar has a lexer.
    pub(super) lexicon: Option<Spellings>,
    parser: OnceLock<Parser>,
    /// For the subject of each condition, a parser that starts there.
    subject_parsers: Vec<OnceLock<Earley>>,
}

impl Generator {
    pub(super) fn new(grammar: Grammar, weights: Option<&Weights>) -> Self {
        let lexicon = grammar.terminals().lexer().map(|lexer| Spellings::new(&grammar, lexer));
        let widths = lexicon.iter().flat_map(|l| grammar.classes().map(|set| l.least_width(set)));
        let usable = lexicon.as_ref().map(Spellings::usable);
        let tables = SamplerTables::new(&grammar, widths.collect(), usable.as_ref(), weights);
        let subject_parsers = grammar.conditions().iter().map(|_| OnceLock::new()).collect();
        Self { grammar: grammar.into(), tables, lexicon, parser: OnceLock::new(), subject_parsers }
    }

    /// Whether every derivation is a sentence, with no lexer or condition to object.
    pub(super) fn is_context_free(&self) -> bool {
        self.lexicon.is_none() && self.grammar.conditions().is_empty()
    }

    pub(super) fn parser(&self) -> &Parser {
        self.parser.get_or_init(|| Parser::new(&self.grammar))
    }

    /// A tree of `word` whose root is `subject`, which some condition is about.
    pub(super) fn parse_as(&self, subject: Nonterminal, word: &[Terminal]) -> Option<Tree> {
        let index = self.grammar.conditions().iter().position(|c| c.subject() == subject)?;
        let parser = self.subject_parsers[index]
            .get_or_init(|| Earley::new(&self.grammar.with_start(subject)));
        parser.derivation(word, &mut EarleyChart::default()).ok()
    }
}
