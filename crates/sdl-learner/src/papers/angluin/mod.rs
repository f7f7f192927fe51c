//! The learner for grammars whose nonterminals are known (Angluin, "Learning k-bounded context-free
//! grammars", 1987).
//!
//! A positive counterexample has a derivation in the target, some rule of which the hypothesis
//! lacks. That rule is among the candidates that are added, and it is never removed, since
//! diagnosis removes only incorrect rules. So there are at most as many positive counterexamples as
//! the target has rules, and each negative one removes one of polynomially many candidates.

mod candidates;
mod model;
mod productions;

use cfg_core::parse::{EarleyChart, Label, ParseError};
use cfg_core::{Grammar, Terminal};
use model_theory::grammar::{Languages, Model, Production, Refutation, Strategy};
use rustc_hash::FxHashSet;

use self::candidates::{MemoryBudget, markings};
use self::model::CachedModel;
use self::productions::{ProductionSet, Set};
use crate::error::Error;
use crate::papers::backtrace::backtrace;
use crate::protocol::{Hypothesis, Learner};
use crate::session::Session;
use crate::trace::Event;
use crate::verdict::Counterexample;

/// A learner for any context-free grammar with at most `k` nonterminals in a rule, after Angluin,
/// *Learning k-bounded context-free grammars* (1987).
///
/// It is told the nonterminals, and may ask a [`Model`] whether one derives a word. A positive
/// counterexample brings every rule that could be used in deriving it; a negative one removes an
/// incorrect rule, which never comes back. Questions about the start symbol go to the session.
///
/// Rules may take [`DEFAULT_MEMORY`](Self::DEFAULT_MEMORY) unless the session has a limit.
///
/// ```
/// use cfg_core::{Grammar, Parser, run::Control};
/// use sdl_learner::teacher::{Bounded, Choice};
/// use sdl_learner::{Angluin, Dialogue, Session};
///
/// let palindromes: Grammar = r#"s ::= "a" s "a" | "b" s "b" | """#.parse()?;
/// let mut oracle = Parser::new(&palindromes);
/// let session = Session::new(&mut oracle, Control::new().start());
/// let teacher = Bounded::new(&palindromes, 10, Choice::Shortest)?;
/// let learned = Dialogue::new(Angluin::for_target(&palindromes), teacher, session).run()?;
/// assert!(Parser::new(&learned.grammar).accepts("abbbaaaaaabbba")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Angluin<M> {
    k: usize,
    strategy: Strategy,
    model: CachedModel<M>,
    rules: ProductionSet,
    refuted: FxHashSet<Production>,
    last_refutation: Option<Refutation>,
}

impl Angluin<Languages> {
    /// A learner that knows the nonterminals of `target` and the least `k` that fits it, and
    /// whose questions `target` answers.
    pub fn for_target(target: &Grammar) -> Self {
        let counts = (target.rules().iter())
            .map(|rule| rule.body.iter().filter_map(|symbol| symbol.as_nonterminal()).count());
        Self::new(target, counts.max().unwrap_or(0), Languages::new(target))
    }
}

impl<M> Angluin<M> {
    /// The bytes that the rules may take.
    pub const DEFAULT_MEMORY: usize = 1 << 30;

    /// A learner without rules. Of `signature` it sees only the kind of terminal, the nonterminals
    /// and the start symbol.
    pub fn new(signature: &Grammar, k: usize, model: M) -> Self {
        let (model, rules) = (CachedModel::new(signature, model), ProductionSet::new(signature));
        let (strategy, refuted) = Default::default();
        Self { k, strategy, model, rules, refuted, last_refutation: None }
    }

    /// Sets the order of diagnosis. The default is from the top down.
    #[must_use]
    pub fn strategy(self, strategy: Strategy) -> Self {
        Self { strategy, ..self }
    }

    /// The rules of the hypothesis, oldest first.
    pub fn productions(&self) -> impl ExactSizeIterator<Item = &Production> {
        self.rules.productions.iter()
    }

    /// The rule that was removed last, with the evidence against it.
    pub fn last_refutation(&self) -> Option<&Refutation> {
        self.last_refutation.as_ref()
    }
}

impl<M: Model<Error: std::error::Error + Send + Sync + 'static>> Angluin<M> {
    fn add_candidates(&mut self, word: &[Terminal], session: &mut Session) -> Result<(), Error> {
        let all = self.rules.parser.grammar().terminals().all();
        if !word.iter().all(|&terminal| all.contains(terminal)) {
            let reason = "has a letter outside the alphabet";
            return Err(Error::Unlearnable { word: session.text(word), reason });
        }
        let limit = session.meter().limits().memory.unwrap_or(Self::DEFAULT_MEMORY);
        let mut memory = MemoryBudget { needed: 0, limit };
        self.productions()
            .chain(&self.refuted)
            .try_for_each(|rule| memory.add_rule(rule.body.len()))?;

        let derivers = self.model.derivers(word, &mut memory, session)?;
        let mut new = Set::default();
        for start in 0..=word.len() {
            let markings = markings(&word[start..], &derivers[start..], self.k, memory, session)?;
            for (heads, bodies) in derivers[start].iter().zip(markings) {
                for (&head, body) in heads.iter().flat_map(|h| bodies.iter().map(move |b| (h, b))) {
                    let rule = Production { head, body: body.clone() };
                    let is_old =
                        self.refuted.contains(&rule) || self.rules.productions.contains(&rule);
                    if !is_old && *body != [Label::Nonterminal(head)] && new.insert(rule) {
                        memory.add_rule(body.len())?;
                    }
                }
            }
        }
        self.rules.productions.extend(new);
        self.rules.epoch += 1;
        self.rules.recompile();
        let (nonterminals, productions) = (self.model.names.len(), self.productions().len() as u64);
        session.announce("learning", nonterminals);
        session.emit(|| Event::Growth { nonterminals, productions });
        Ok(())
    }
}

impl<M: Model<Error: std::error::Error + Send + Sync + 'static>> Learner for Angluin<M> {
    fn hypothesis(&self) -> &dyn Hypothesis {
        &self.rules
    }

    fn refine(
        &mut self,
        counterexample: &Counterexample,
        session: &mut Session,
    ) -> Result<(), Error> {
        let &Counterexample { ref word, positive } = counterexample;
        match (self.rules.parser.tree(&word[..], &mut EarleyChart::default()), positive) {
            (Err(ParseError::Limit(limit)), _) => Err(limit.into()),
            (Err(_), true) if !session.ask(word)? => {
                Err(Error::Contradiction { word: session.text(word), member: false })
            }
            (Err(_), true) => self.add_candidates(word, session),
            (Ok(tree), false) => {
                let refutation = backtrace(&tree, &mut self.model, self.strategy, session)?;
                self.rules.productions.shift_remove(&refutation.production);
                self.rules.recompile();
                self.refuted.insert(refutation.production.clone());
                self.last_refutation = Some(refutation);
                Ok(())
            }
            _ => Err(Error::NotACounterexample { word: session.text(word), positive }),
        }
    }
}
