//! Seeded random words within a bound on length.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use super::cover::{Step, Ways};
use super::draft::Draft;
use crate::run::LimitExceeded;
use crate::{Grammar, RangeSet, Rule, Shortest, Symbol, Terminal, TerminalKind};

const MAX_LENGTH: u64 = 1_000_000;
const TOO_LONG: LimitExceeded = LimitExceeded { what: "terminals in a sample", limit: MAX_LENGTH };
/// The most symbols in the derivations of a cover, which can be quadratic in the grammar.
const MAX_COVER: u64 = 20_000_000;
/// By default, a sample is at most this much longer than the shortest word.
const DEFAULT_SLACK: u64 = 100;

/// An endless iterator of random words. The same grammar and seed give the same words.
///
/// Each word draws its own length bound and its own taste for recursive rules, so both short and
/// long ones come up, whether the grammar tends to die out or to explode. Wide classes of
/// characters mostly give ASCII.
///
/// ```
/// use cfg_core::{Grammar, Sampler};
///
/// let grammar: Grammar = "sum ::= [0-9]+ | '(' sum '+' sum ')'".parse()?;
/// for word in Sampler::new(&grammar, 7)?.max_length(20)?.take(5) {
///     assert!(grammar.terminals().join(&word).len() <= 20);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sampler<'g> {
    grammar: &'g Grammar,
    shortest: Shortest<'g>,
    /// For each nonterminal, its plain and its recursive rules, sorted by their excess.
    choices: Vec<[Vec<(u64, &'g Rule)>; 2]>,
    /// For each class, the members to prefer, if any.
    ascii: Vec<RangeSet>,
    min_length: u64,
    /// How much longer than `min_length` a word may be.
    slack: u64,
    rng: ChaCha8Rng,
}

/// Why there is nothing to sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SampleError {
    /// The grammar derives no word.
    #[error("the language is empty")]
    EmptyLanguage,
    /// No word is within the bound on length.
    #[error("the shortest word has {shortest} terminals, and the bound is {bound}")]
    NoShortWord {
        /// The length of the shortest word.
        shortest: u64,
        /// The bound that was asked for.
        bound: u64,
    },
    /// A word could have more than a million terminals, or a cover is too large.
    #[error(transparent)]
    TooLong(#[from] LimitExceeded),
}

impl<'g> Sampler<'g> {
    /// A sampler of words that are at most 100 terminals longer than the shortest.
    ///
    /// # Errors
    /// If the language is empty, or its shortest word is past the limit.
    pub fn new(grammar: &'g Grammar, seed: u64) -> Result<Self, SampleError> {
        let shortest = grammar.shortest();
        let min_length = shortest.length(grammar.start()).ok_or(SampleError::EmptyLanguage)?;
        let slack = MAX_LENGTH.checked_sub(min_length).ok_or(TOO_LONG)?.min(DEFAULT_SLACK);

        let component = grammar.component_numbers(|n| grammar.successors(n));
        let mut choices = vec![[Vec::new(), Vec::new()]; component.len()];
        for rule in grammar.rules() {
            let head = rule.head.index();
            let is_recursive = rule.nonterminals().any(|n| component[n.index()] == component[head]);
            choices[head][usize::from(is_recursive)].extend(shortest.excess(rule).zip(Some(rule)));
        }
        choices.iter_mut().flatten().for_each(|rules| rules.sort_by_key(|&(excess, _)| excess));

        let preferred = match grammar.terminals().kind() {
            TerminalKind::Chars => RangeSet::from('\0'..='\x7F'),
            _ => RangeSet::new(),
        };
        let ascii = grammar.classes().map(|set| set.intersection(&preferred)).collect();
        let rng = ChaCha8Rng::seed_from_u64(seed);
        Ok(Self { grammar, shortest, choices, ascii, min_length, slack, rng })
    }

    /// Bounds the number of terminals in a word.
    ///
    /// # Errors
    /// If no word is that short, or `bound` is past the limit.
    pub fn max_length(self, bound: u64) -> Result<Self, SampleError> {
        match bound.checked_sub(self.min_length) {
            None => Err(SampleError::NoShortWord { shortest: self.min_length, bound }),
            Some(_) if bound > MAX_LENGTH => Err(TOO_LONG.into()),
            Some(slack) => Ok(Self { slack, ..self }),
        }
    }

    /// Words whose derivations together use every rule that any word can use.
    ///
    /// A word passes the bound on length only if its rule occurs in no word within the bound.
    ///
    /// # Errors
    /// If some rule occurs only in words past the limit, or the words together are too large.
    pub fn cover(&mut self) -> Result<Vec<Vec<Terminal>>, SampleError> {
        let ways = Ways::new(self.grammar, &self.shortest);
        // Rules are told apart by address, since hashing a body costs its length.
        let (mut words, mut covered) = (Vec::new(), FxHashSet::<*const Rule>::default());
        let mut size = 0;
        for rule in ways.farthest_first().flat_map(|head| self.grammar.rules_of(head)) {
            if covered.contains(&(rule as _)) || self.shortest.excess(rule).is_none() {
                continue;
            }
            let mut steps = ways.to(rule.head);
            steps.push((rule, rule.body.len()));
            let excesses = steps.iter().filter_map(|(rule, _)| self.shortest.excess(rule));
            let excess = excesses.fold(0, u64::saturating_add);
            if excess > MAX_LENGTH - self.min_length {
                return Err(TOO_LONG.into());
            }
            let slack = self.slack.saturating_sub(excess);
            words.push(self.derive(&steps, slack, |used| {
                covered.insert(used);
                size += 1 + used.body.len() as u64;
            }));
            if size > MAX_COVER {
                let what = "symbols in the derivations of a cover";
                return Err(LimitExceeded { what, limit: MAX_COVER }.into());
            }
        }
        Ok(words)
    }

    /// A word whose derivation takes `steps`, and is at most `slack` longer than they require.
    fn derive(&mut self, steps: &[Step], slack: u64, mut note: impl FnMut(&Rule)) -> Vec<Terminal> {
        let (mut draft, mut open) = (Draft::new(self.grammar.start()), Vec::new());
        let mut way = Some(0);
        for &(rule, position) in steps {
            let cells = way.map_or(0..0, |cell| draft.rewrite(cell, &rule.body));
            way = cells.clone().nth(position);
            open.extend(cells.filter(|&cell| Some(cell) != way));
            note(rule);
        }
        open.extend(way);

        let mut slack = self.rng.random_range(0..=slack);
        let taste = self.rng.random_range(0.25..0.95);
        // Cycles and empty rules use no slack, so the number of free choices is bounded too.
        let mut freedom = 8 * (self.min_length + slack) + 2 * self.choices.len() as u64 + 64;
        while !open.is_empty() {
            // In a fixed order, the left of the word would use up all the slack.
            let cell = open.swap_remove(self.rng.random_range(0..open.len()));
            let Symbol::Nonterminal(head) = draft.symbol(cell) else { continue };
            let rule = if freedom > 0 {
                freedom -= 1;
                let (excess, rule) = self.choose(head.index(), slack, taste);
                slack -= excess;
                rule
            } else if self.shortest.length(head) == Some(0) {
                continue;
            } else {
                self.shortest.rule(head).expect("only productive rules are chosen")
            };
            open.extend(draft.rewrite(cell, &rule.body));
            note(rule);
        }
        draft.symbols().filter_map(|symbol| self.terminal(symbol)).collect()
    }

    /// A rule that fits in `slack`, which is recursive with probability `taste` if it may be.
    fn choose(&mut self, head: usize, slack: u64, taste: f64) -> (u64, &'g Rule) {
        let [plain, recursive] = (self.choices[head].each_ref())
            .map(|rules| &rules[..rules.partition_point(|&(excess, _)| excess <= slack)]);
        let recurses = plain.is_empty() || (!recursive.is_empty() && self.rng.random_bool(taste));
        let rules = if recurses { recursive } else { plain };
        rules[self.rng.random_range(0..rules.len())]
    }

    fn terminal(&mut self, symbol: Symbol) -> Option<Terminal> {
        let Symbol::Class(class) = symbol else { return None };
        let ascii = &self.ascii[class.index()];
        let is_ascii = !ascii.is_empty() && self.rng.random_ratio(7, 8);
        let set = if is_ascii { ascii } else { self.grammar.class(class) };
        set.nth(self.rng.random_range(0..set.len()))
    }
}

impl Iterator for Sampler<'_> {
    type Item = Vec<Terminal>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.derive(&[], self.slack, |_| {}))
    }
}
