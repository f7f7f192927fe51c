//! Ishizaka's learner, as published ("Polynomial time learning of simple deterministic languages",
//! 1989).
//!
//! Each nonterminal in the derivation of a positive counterexample has a triple whose model is its
//! language (Lemmas 7 and 11). All productions over the triples are added, so the target's are
//! among them, and diagnosis never removes a correct one (Lemma 12). So each positive
//! counterexample brings a nonterminal of the target for good (Lemma 14), and the negative ones are
//! no more than the productions (Theorem 5).

mod nonterminals;
mod productions;

use cfg_core::run::Interrupt;
use cfg_core::{Nonterminal, Terminal, Terminals};
use model_theory::grammar::{Production, Refutation, Strategy};

use self::nonterminals::Nonterminals;
pub use self::nonterminals::Triple;
use self::productions::Productions;
use crate::error::Error;
use crate::papers::backtrace::{QueriedModel, backtrace};
use crate::protocol::{Hypothesis, Learner};
use crate::session::Session;
use crate::trace::Event;
use crate::verdict::Counterexample;

/// The algorithm of Ishizaka, *Polynomial Time Learning of Simple Deterministic Languages* (1989).
///
/// A positive counterexample brings a nonterminal for each of its [`Triple`]s, and every
/// production in 2-standard form that uses one. A negative counterexample removes one incorrect
/// production. The number of queries is polynomial, but of high degree: this is for study, and
/// [`learn`](crate::learn()) is for use. See [`Dialogue`](crate::Dialogue) for an example.
///
/// Productions may take [`DEFAULT_MEMORY`](Self::DEFAULT_MEMORY) unless the session has a limit.
#[derive(Clone, Debug)]
pub struct Ishizaka {
    nonterminals: Nonterminals,
    productions: Productions,
    strategy: Strategy,
    last_refutation: Option<Refutation>,
}

impl Ishizaka {
    /// The start symbol S. The other nonterminals are numbered as they are introduced.
    pub const START: Nonterminal = productions::START;
    /// The bytes that the productions may take, as bit sets and as a grammar together.
    pub const DEFAULT_MEMORY: usize = 1 << 30;

    /// A learner for a simple language over `alphabet`. Such a language is prefix-free, and lacks
    /// the empty word.
    pub fn new(
        terminals: impl Into<Terminals>,
        alphabet: impl IntoIterator<Item = Terminal>,
    ) -> Self {
        Self::over(Productions::new(terminals.into(), alphabet, false))
    }

    /// A learner for a language that is simple once each word is followed by an end marker, as
    /// every regular language is. The marker shows in triples, productions and the trace as
    /// `Terminal::MAX`; neither the teacher nor the hypothesis's grammar ever sees it.
    pub fn with_end_marker(
        terminals: impl Into<Terminals>,
        alphabet: impl IntoIterator<Item = Terminal>,
    ) -> Self {
        Self::over(Productions::new(terminals.into(), alphabet, true))
    }

    /// Sets the order of diagnosis. The default is the paper's.
    #[must_use]
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// The nonterminals other than S, with their triples.
    pub fn triples(&self) -> impl ExactSizeIterator<Item = (Nonterminal, &Triple)> {
        self.nonterminals.triples()
    }

    /// Whether `word` is in the model of `nonterminal`, by at most one membership query for each
    /// letter. A nonterminal that has not been introduced has an empty model.
    ///
    /// # Errors
    /// If the oracle fails, or the session must stop.
    pub fn in_model(
        &self,
        nonterminal: Nonterminal,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<bool, Error> {
        (&self.nonterminals).contains(nonterminal, word, session)
    }

    /// How many productions the hypothesis has.
    pub fn production_count(&self) -> u64 {
        self.productions.count()
    }

    /// Whether the hypothesis has `production`.
    pub fn has_production(&self, production: &Production) -> bool {
        self.productions.contains(production)
    }

    /// The production that was removed last, with the evidence against it.
    pub fn last_refutation(&self) -> Option<&Refutation> {
        self.last_refutation.as_ref()
    }

    fn over(productions: Productions) -> Self {
        let nonterminals = Nonterminals::new(productions.is_marked());
        Self { nonterminals, productions, strategy: Strategy::default(), last_refutation: None }
    }

    fn introduce(&mut self, word: &[Terminal], session: &mut Session) -> Result<(), Error> {
        let marked = self.productions.marked(word);
        // Lemma 14: the productions that a word of a simple language needs are all added when it
        // first comes, and never removed.
        let fault = match marked.len() {
            _ if !self.productions.can_spell(word) => Some("has a letter outside the alphabet"),
            0 => Some("needs an end marker"),
            1 => Some("was derived once, so the teacher has changed its mind"),
            _ if self.nonterminals.has_triples_of(&marked) => {
                Some("has come before, so it needs an end marker")
            }
            _ => None,
        };
        if let Some(reason) = fault {
            return Err(Error::Unlearnable { word: session.text(word), reason });
        }

        let triples = marked.len().saturating_mul(marked.len() - 1) / 2;
        let total = self.nonterminals.len().saturating_add(triples);
        self.allow(total, session)?;
        self.nonterminals.introduce(&marked, session)?;
        self.productions.grow(total);
        session.announce("learning", total);
        session
            .emit(|| Event::Growth { nonterminals: total, productions: self.productions.count() });
        Ok(())
    }

    fn allow(&self, nonterminals: usize, session: &Session) -> Result<(), Interrupt> {
        let needed = self.productions.bytes_for(nonterminals);
        let limit = session.meter().limits().memory.unwrap_or(Self::DEFAULT_MEMORY);
        if needed > limit { Err(Interrupt::Memory { needed, limit }) } else { Ok(()) }
    }
}

impl Learner for Ishizaka {
    fn hypothesis(&self) -> &dyn Hypothesis {
        &self.productions
    }

    fn refine(
        &mut self,
        counterexample: &Counterexample,
        session: &mut Session,
    ) -> Result<(), Error> {
        let &Counterexample { ref word, positive } = counterexample;
        match (self.productions.tree(word)?, positive) {
            (None, true) => self.introduce(word, session),
            (Some(tree), false) => {
                let refutation = backtrace(&tree, &mut &self.nonterminals, self.strategy, session)?;
                self.productions.remove(&refutation.production);
                self.last_refutation = Some(refutation);
                Ok(())
            }
            _ => Err(Error::NotACounterexample { word: session.text(word), positive }),
        }
    }
}
