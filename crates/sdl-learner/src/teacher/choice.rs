//! Which counterexample a teacher gives.

use cfg_core::equivalence::{Side, Witness};
use cfg_core::parse::Node;
use cfg_core::run::LimitExceeded;
use cfg_core::{Grammar, Parser, Shortest, Symbol};
use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::error::Error;
use crate::protocol::Hypothesis;
use crate::verdict::Counterexample;
use crate::word::{self, Word};

/// The most terminals in a counterexample. A shortest one can be exponentially long.
const LONGEST: usize = 10_000;
/// How many changes in a row may fail to lengthen a counterexample.
const PATIENCE: usize = 64;

/// Which of many counterexamples a teacher gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Choice {
    /// A shortest one.
    #[default]
    Shortest,
    /// A random one within the teacher's bound on length.
    Random {
        /// Fixes the choices.
        seed: u64,
    },
    /// One as close to the teacher's bound as a short search finds.
    Long {
        /// Fixes the choices.
        seed: u64,
    },
}

/// Turns a shortest counterexample into the kind that was chosen.
#[derive(Clone, Debug)]
pub(super) struct Chooser {
    pub choice: Choice,
    pub max_length: usize,
    pub rng: ChaCha8Rng,
}

impl Chooser {
    pub(super) fn new(choice: Choice, max_length: usize) -> Self {
        let seed = match choice {
            Choice::Shortest => 0,
            Choice::Random { seed } | Choice::Long { seed } => seed,
        };
        Self { choice, max_length: max_length.min(LONGEST), rng: ChaCha8Rng::seed_from_u64(seed) }
    }

    /// `witness` is from a comparison whose first grammar is the target.
    pub(super) fn choose(
        &mut self,
        witness: &Witness,
        target: &Parser,
        hypothesis: &dyn Hypothesis,
    ) -> Result<Counterexample, Error> {
        let too_long =
            LimitExceeded { what: "terminals in a counterexample", limit: LONGEST as u64 };
        let mut word = witness.word(LONGEST).ok_or(too_long)?;
        let positive = witness.side() == Side::First;
        let goal = match self.choice {
            _ if word.len() > self.max_length => None,
            Choice::Shortest => None,
            Choice::Random { .. } => Some(self.rng.random_range(word.len()..=self.max_length)),
            Choice::Long { .. } => Some(self.max_length),
        };
        if let Some(goal) = goal {
            word = if positive {
                self.grow(word, goal, target, |word| !hypothesis.accepts(word))
            } else {
                let parser = Parser::new(&hypothesis.grammar());
                self.grow(word, goal, &parser, |word| target.accepts(word) == Ok(false))
            };
        }
        Ok(Counterexample { word, positive })
    }

    /// Changes one node of the word's tree at a time, keeping each change after which the word is
    /// no shorter and still a counterexample. Fresh samples would seldom hit a rare fault.
    fn grow(
        &mut self,
        mut word: Word,
        goal: usize,
        source: &Parser,
        is_wrong: impl Fn(&Word) -> bool,
    ) -> Word {
        let (grammar, mut failures) = (source.grammar(), 0);
        let shortest = grammar.shortest();
        while let Ok(tree) = source.tree(&word) {
            let before = word.len();
            word = loop {
                failures += 1;
                if failures > PATIENCE {
                    return word;
                }
                let inner = tree.nodes().filter(|node| node.nonterminal().is_some());
                let Some(node) = inner.choose(&mut self.rng) else { continue };
                let Some(part) = self.rederive(node, grammar, &shortest, goal) else { continue };
                let changed = word::replace(&word, node.span(), &part);
                if (before..=goal).contains(&changed.len()) && changed != word && is_wrong(&changed)
                {
                    break changed;
                }
            };
            if word.len() > before {
                failures = 0;
            }
        }
        word
    }

    /// A word for the node's nonterminal by a random rule. Each nonterminal of the rule gets its
    /// shortest word, or that of the node or a child, if one has the same nonterminal.
    fn rederive(
        &mut self,
        node: Node,
        grammar: &Grammar,
        shortest: &Shortest,
        limit: usize,
    ) -> Option<Word> {
        let mut word = Word::new();
        for &symbol in &grammar.rules_of(node.nonterminal()?).choose(&mut self.rng)?.body {
            match symbol {
                Symbol::Class(class) => {
                    let class = grammar.class(class);
                    word.extend(class.nth(self.rng.random_range(0..class.len())));
                }
                Symbol::Nonterminal(wanted) => {
                    let old =
                        node.children().chain([node]).filter(|n| n.nonterminal() == Some(wanted));
                    match old.map(Some).chain([None]).choose(&mut self.rng)? {
                        Some(old) => word.extend(old.terminals()),
                        None => word.extend(shortest.word(wanted, limit as u64).ok()??),
                    }
                }
            }
        }
        Some(word)
    }
}
