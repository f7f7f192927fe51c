//! Random simple grammars, for experiments.

use cfg_core::{Lead, Nonterminal, RangeSet, SimpleGrammar, SimpleRule, Terminal, TerminalKind};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// How many grammars are drawn before a shape is given up.
const ATTEMPTS: usize = 10_000;

/// The shape of a random simple grammar.
///
/// ```
/// use sdl_learner::teacher::RandomTarget;
///
/// let shape = RandomTarget { nonterminals: 50, terminals: 4, max_rules: 4, max_tail: 3 };
/// assert_eq!(shape.draw(1).unwrap().nonterminals().len(), 50);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RandomTarget {
    /// How many nonterminals there are. Each is reachable and derives a word.
    pub nonterminals: usize,
    /// How many terminals there may be. They are the characters from `a` on.
    pub terminals: u8,
    /// The most rules of one nonterminal.
    pub max_rules: usize,
    /// The most nonterminals in one rule. With 2, the grammar is in 2-standard form.
    pub max_tail: usize,
}

impl RandomTarget {
    /// A grammar of this shape, or `None` if there is hardly any.
    ///
    /// Every count and symbol is drawn uniformly, for a pool of up to twice the nonterminals, until
    /// just the wanted number is useful.
    pub fn draw(self, seed: u64) -> Option<SimpleGrammar> {
        let most_rules = self.max_rules.min(self.terminals.into());
        if self.nonterminals == 0 || most_rules == 0 {
            return None;
        }
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        (0..ATTEMPTS).find_map(|_| {
            let pool = rng.random_range(self.nonterminals..=2 * self.nonterminals);
            let rules = (0..pool).map(|_| self.rules(most_rules, pool, &mut rng)).collect();
            let grammar = SimpleGrammar::new(TerminalKind::Chars, rules).ok()?.trimmed();
            let is_empty = grammar.rules_of(SimpleGrammar::START).is_empty();
            (!is_empty && grammar.nonterminals().len() == self.nonterminals).then_some(grammar)
        })
    }

    fn rules(self, most: usize, pool: usize, rng: &mut ChaCha8Rng) -> Vec<SimpleRule> {
        let count = rng.random_range(1..=most);
        let letters = rand::seq::index::sample(rng, self.terminals.into(), count);
        let rule = |letter: usize| SimpleRule {
            lead: Lead::Class(RangeSet::single(Terminal::from('a') + letter as Terminal)),
            tail: (0..rng.random_range(0..=self.max_tail))
                .map(|_| Nonterminal::new(rng.random_range(0..pool)))
                .collect(),
        };
        letters.into_iter().map(rule).collect()
    }
}
