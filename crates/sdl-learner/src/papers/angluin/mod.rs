//! The learner for grammars whose nonterminals are known, after Angluin.

mod asked;
mod candidates;
mod rules;

use cfg_core::parse::{EarleyChart, Label, ParseError};
use cfg_core::{Grammar, Terminal};
use model_theory::grammar::{Languages, Model, Production, Refutation, Strategy};
use rustc_hash::FxHashSet;

use self::asked::Asked;
use self::candidates::{Room, markings};
use self::rules::{Rules, Set};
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
    asked: Asked<M>,
    rules: Rules,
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

    /// A learner without rules. Of `outline` it sees only the kind of terminal, the nonterminals
    /// and the start symbol.
    pub fn new(outline: &Grammar, k: usize, model: M) -> Self {
        let (asked, rules) = (Asked::new(outline, model), Rules::new(outline));
        let (strategy, refuted) = Default::default();
        Self { k, strategy, asked, rules, refuted, last_refutation: None }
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
            return Err(Error::Unlearnable { word: session.spell(word), reason });
        }
        let limit = session.meter().limits().memory.unwrap_or(Self::DEFAULT_MEMORY);
        let mut room = Room { needed: 0, limit };
        self.productions().chain(&self.refuted).try_for_each(|rule| room.take(rule.body.len()))?;

        let owners = self.asked.owners(word, &mut room, session)?;
        let mut new = Set::default();
        for start in 0..=word.len() {
            let markings = markings(&word[start..], &owners[start..], self.k, room, session)?;
            for (heads, bodies) in owners[start].iter().zip(markings) {
                for (&head, body) in heads.iter().flat_map(|h| bodies.iter().map(move |b| (h, b))) {
                    let rule = Production { head, body: body.clone() };
                    let is_old =
                        self.refuted.contains(&rule) || self.rules.productions.contains(&rule);
                    if !is_old && *body != [Label::Nonterminal(head)] && new.insert(rule) {
                        room.take(body.len())?;
                    }
                }
            }
        }
        self.rules.productions.extend(new);
        self.rules.epoch += 1;
        self.rules.recompile();
        let (nonterminals, productions) = (self.asked.names.len(), self.productions().len() as u64);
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
                Err(Error::Contradiction { word: session.spell(word), member: false })
            }
            (Err(_), true) => self.add_candidates(word, session),
            (Ok(tree), false) => {
                let refutation = backtrace(&tree, &mut self.asked, self.strategy, session)?;
                self.rules.productions.shift_remove(&refutation.production);
                self.rules.recompile();
                self.refuted.insert(refutation.production.clone());
                self.last_refutation = Some(refutation);
                Ok(())
            }
            _ => Err(Error::NotACounterexample { word: session.spell(word), positive }),
        }
    }
}
