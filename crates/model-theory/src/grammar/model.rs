//! Models of nonterminals.

use std::collections::HashMap;

use cfg_core::run::LimitExceeded;
use cfg_core::{Grammar, Nonterminal, Parser, Terminal};

/// A set of words for each nonterminal. A closure with the signature of
/// [`contains`](Self::contains) is one.
pub trait Model {
    /// Why a test can fail.
    type Error;

    /// Whether `word` is in the model of `nonterminal`.
    ///
    /// # Errors
    /// If there is no answer. That is never a "no".
    fn contains(
        &mut self,
        nonterminal: Nonterminal,
        word: &[Terminal],
    ) -> Result<bool, Self::Error>;
}

impl<E, F: FnMut(Nonterminal, &[Terminal]) -> Result<bool, E>> Model for F {
    type Error = E;

    fn contains(&mut self, nonterminal: Nonterminal, word: &[Terminal]) -> Result<bool, E> {
        self(nonterminal, word)
    }
}

/// The model that gives each nonterminal of a grammar its own language. All of that grammar's
/// productions are correct in it (Proposition 4). Any other nonterminal has an empty model.
#[derive(Clone, Debug)]
pub struct Languages {
    grammar: Grammar,
    parsers: HashMap<Nonterminal, Parser>,
}

impl Languages {
    /// The languages of the nonterminals of `grammar`.
    pub fn new(grammar: &Grammar) -> Self {
        Self { grammar: grammar.clone(), parsers: HashMap::new() }
    }
}

impl Model for Languages {
    type Error = LimitExceeded;

    fn contains(
        &mut self,
        nonterminal: Nonterminal,
        word: &[Terminal],
    ) -> Result<bool, Self::Error> {
        if nonterminal.index() >= self.grammar.nonterminals().len() {
            return Ok(false);
        }
        let compile = || Parser::new(&self.grammar.with_start(nonterminal));
        self.parsers.entry(nonterminal).or_insert_with(compile).accepts(word)
    }
}
