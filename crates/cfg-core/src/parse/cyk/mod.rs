//! A bit-parallel CYK parser for grammars in 2-standard form whose rules change.
//!
//! For each span, shortest first, it gathers the pairs `B C` that derive the span after its first
//! terminal, and keeps each `A` whose matrix of rules meets them (Younger, 1967). Unlike Earley's
//! parser it needs no tables that a change of rules would spoil, and its cost does not grow with
//! their number: the `parsing` benchmark's dense grammars show the difference.

mod chart;
mod rules;

use std::ops::Range;

pub use self::chart::CykChart;
use self::rules::RuleMatrices;
use super::limits::ParseLimits;
use super::tree::Tree;
use crate::grammar::{Grammar, Nonterminal, Symbol};
use crate::partition::Partition;
use crate::ranges::{RangeSet, Terminal};
use crate::run::LimitExceeded;
use crate::simple::Tail;

/// A set of rules `A → a`, `A → a B` and `A → a B C`, held as bits, and a parser for them.
///
/// It suits a learner that starts from every candidate rule and strikes out the wrong ones:
/// a change takes effect at once, and parsing costs no more for there being many rules.
///
/// ```
/// use cfg_core::Nonterminal;
/// use cfg_core::parse::{Cyk, CykChart};
///
/// let (a, b, s) = (0, 1, Nonterminal::new(0));
/// let (mut cyk, mut chart) = (Cyk::new([a, b]), CykChart::default());
/// cyk.grow(1);
/// cyk.insert(s, a, &[s, s]);
/// cyk.insert(s, b, &[]);
/// assert!(cyk.derives(s, &[a, b, b], &mut chart)?);
/// cyk.remove(s, b, &[]);
/// assert!(!cyk.derives(s, &[a, b, b], &mut chart)?);
/// # Ok::<(), cfg_core::run::LimitExceeded>(())
/// ```
///
/// # Panics
/// Methods panic if given a nonterminal that [`grow`](Self::grow) has not added, or a rule
/// whose lead is outside the alphabet or whose tail is longer than two.
#[derive(Clone, Debug)]
pub struct Cyk {
    /// Terminals that no rule tells apart are one letter.
    letters: Partition,
    rules: RuleMatrices,
    /// A grammar's start symbol, if it has an empty rule.
    nullable: Option<Nonterminal>,
    limits: ParseLimits,
}

/// Why a grammar cannot be given to [`Cyk`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CykError {
    /// This nonterminal has a rule of another shape.
    #[error("a rule of {0} is in neither 2-standard nor Chomsky form")]
    Shape(String),
    /// The tables could be too large.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}

impl Cyk {
    /// A parser over `alphabet`, without nonterminals or rules.
    pub fn new(alphabet: impl IntoIterator<Item = Terminal>) -> Self {
        let letters: Vec<RangeSet> = alphabet.into_iter().map(RangeSet::single).collect();
        Self::over(Partition::new(&letters))
    }

    /// The rules of a grammar in 2-standard or Chomsky form, or a mixture, under the same
    /// nonterminals. The start symbol may have an empty rule if no rule uses it.
    ///
    /// A lead given to the other methods stands for
    /// all the terminals that the grammar's classes do not tell from it.
    ///
    /// # Errors
    /// If a rule has another shape, or [`bytes_for`](Self::bytes_for) exceeds `max_bytes`.
    pub fn from_grammar(grammar: &Grammar, max_bytes: usize) -> Result<Self, CykError> {
        let start = grammar.start();
        let is_start_used = grammar.mentions_start();
        let mut nullable = None;
        let mut rules = Vec::new();
        for rule in grammar.rules() {
            use Symbol::{Class as C, Nonterminal as N};
            match rule.body[..] {
                [] if rule.head == start && !is_start_used => nullable = Some(start),
                [C(lead)] => rules.push((rule.head, Some(lead), rules::pair(&[]))),
                [C(lead), N(b)] => rules.push((rule.head, Some(lead), rules::pair(&[b]))),
                [C(lead), N(b), N(c)] => rules.push((rule.head, Some(lead), rules::pair(&[b, c]))),
                [N(b), N(c)] => rules.push((rule.head, None, rules::pair(&[b, c]))),
                _ => return Err(CykError::Shape(grammar.name(rule.head).to_owned())),
            }
        }

        let mut cyk = Self { nullable, ..Self::over(Partition::new(grammar.classes())) };
        if cyk.bytes_for(grammar.nonterminals().len()) > max_bytes {
            return Err(
                LimitExceeded { what: "bytes of CYK rules", limit: max_bytes as u64 }.into()
            );
        }
        cyk.grow(grammar.nonterminals().len());
        let letters: Vec<_> = grammar.classes().map(|set| cyk.letters.blocks_in(set)).collect();
        let no_lead = if rules.iter().any(|(_, lead, _)| lead.is_none()) {
            vec![cyk.rules.allow_no_lead()]
        } else {
            vec![]
        };
        for (head, lead, (first, last)) in rules {
            for &letter in lead.map_or(&no_lead, |lead| &letters[lead.index()]) {
                cyk.rules.insert(head.index(), letter, first, last..last + 1);
            }
        }
        Ok(cyk)
    }

    /// The same parser under other limits.
    pub fn with_limits(self, limits: ParseLimits) -> Self {
        Self { limits, ..self }
    }

    /// The number of nonterminals.
    pub fn nonterminals(&self) -> usize {
        self.rules.nonterminals()
    }

    /// The bytes that every possible rule over this many nonterminals takes.
    pub fn bytes_for(&self, nonterminals: usize) -> usize {
        self.rules.bytes_for(nonterminals)
    }

    /// Adds nonterminals without rules, until there are this many.
    pub fn grow(&mut self, nonterminals: usize) {
        self.rules.grow(nonterminals);
    }

    /// Adds the rule `head → lead tail`.
    pub fn insert(&mut self, head: Nonterminal, lead: Terminal, tail: &[Nonterminal]) {
        let (first, last) = rules::pair(tail);
        self.rules.insert(head.index(), self.letter(lead), first, last..last + 1);
    }

    /// Adds `head → lead first C`, or `head → lead C` without `first`, for every nonterminal
    /// `C` whose number is in `lasts`.
    pub fn insert_row(
        &mut self,
        head: Nonterminal,
        lead: Terminal,
        first: Option<Nonterminal>,
        lasts: Range<usize>,
    ) {
        let first = first.map_or(rules::NOTHING, rules::bit);
        self.rules.insert(head.index(), self.letter(lead), first, lasts.start + 1..lasts.end + 1);
    }

    /// Removes the rule `head → lead tail`, and says whether it was there.
    pub fn remove(&mut self, head: Nonterminal, lead: Terminal, tail: &[Nonterminal]) -> bool {
        self.rules.remove(head.index(), self.letter(lead), rules::pair(tail))
    }

    /// Whether the rule `head → lead tail` is there.
    pub fn contains(&self, head: Nonterminal, lead: Terminal, tail: &[Nonterminal]) -> bool {
        self.rules.contains(head.index(), self.letter(lead), rules::pair(tail))
    }

    /// The tail of every rule `head → lead tail`, shorter tails first.
    pub fn tails(&self, head: Nonterminal, lead: Terminal) -> impl Iterator<Item = Tail> {
        let pairs = self.rules.pairs(head.index(), self.letter(lead));
        pairs.map(|(first, last)| [first, last].into_iter().filter_map(rules::owner).collect())
    }

    /// The number of rules, not counting an empty one.
    pub fn rule_count(&self) -> u64 {
        self.rules.count()
    }

    /// Whether `start` derives `word`.
    ///
    /// # Errors
    /// If the word is too long for the limits.
    pub fn derives(
        &self,
        start: Nonterminal,
        word: &[Terminal],
        chart: &mut CykChart,
    ) -> Result<bool, LimitExceeded> {
        assert!(start.index() < self.nonterminals(), "no such nonterminal");
        if word.is_empty() {
            return Ok(self.nullable == Some(start));
        }
        if !chart.read(word.iter().map(|&terminal| self.letters.block_of(terminal))) {
            return Ok(false);
        }
        chart.fill(&self.rules, &self.limits)?;
        Ok(chart.derives(start))
    }

    /// One tree by which `start` derives `word`, if there is any.
    ///
    /// # Errors
    /// If the word is too long for the limits.
    pub fn tree(
        &self,
        start: Nonterminal,
        word: &[Terminal],
        chart: &mut CykChart,
    ) -> Result<Option<Tree>, LimitExceeded> {
        Ok(self.derives(start, word, chart)?.then(|| chart.tree(&self.rules, start, word)))
    }

    /// Roughly the steps that a word of this length takes if most nonterminals derive its parts.
    pub(super) fn steps_for(&self, length: usize) -> u64 {
        let row = (self.nonterminals() + 1) * self.rules.width();
        (length as u64 + 1).saturating_pow(3).saturating_mul(row as u64) / 6
    }

    fn over(letters: Partition) -> Self {
        let rules = RuleMatrices::new(letters.blocks().len());
        Self { letters, rules, nullable: None, limits: ParseLimits::default() }
    }

    fn letter(&self, lead: Terminal) -> usize {
        self.letters.block_of(lead).expect("the lead of a rule is in the alphabet")
    }
}
