//! Every candidate production that has not been refuted (§3.1), as bit sets.

use std::cell::RefCell;

use cfg_core::parse::{Cyk, CykChart, Label, ParseLimits, Tree};
use cfg_core::run::LimitExceeded;
use cfg_core::{Grammar, GrammarBuilder, Nonterminal, RangeSet, Symbol, Tail, Terminal, Terminals};
use model_theory::grammar::Production;

use crate::protocol::Hypothesis;
use crate::word::{END, Word};

pub(super) const START: Nonterminal = Nonterminal::new(0);

/// About what one rule takes while a [`Grammar`] is built. Teachers and callers ask for one, so
/// productions that fit only as bits would be of no use.
const RULE_BYTES: usize = 200;

#[derive(Clone, Debug)]
pub(super) struct Productions {
    terminals: Terminals,
    /// With the end marker, if there is one.
    alphabet: RangeSet,
    cyk: Cyk,
    chart: RefCell<CykChart>,
}

impl Productions {
    /// All the productions over S alone.
    pub(super) fn new(
        terminals: Terminals,
        letters: impl IntoIterator<Item = Terminal>,
        marked: bool,
    ) -> Self {
        let letters = RangeSet::from_iter(letters).intersection(&terminals.all());
        let alphabet: RangeSet = letters.iter().chain(marked.then_some(END)).collect();
        let unlimited = ParseLimits::NONE;
        let cyk = Cyk::new(alphabet.iter()).with_limits(unlimited);
        let mut productions = Self { terminals, alphabet, cyk, chart: RefCell::default() };
        productions.grow(1);
        productions
    }

    pub(super) fn is_marked(&self) -> bool {
        self.alphabet.contains(END)
    }

    /// `word` as the productions derive it.
    pub(super) fn marked(&self, word: &[Terminal]) -> Word {
        word.iter().copied().chain(self.is_marked().then_some(END)).collect()
    }

    pub(super) fn can_spell(&self, word: &[Terminal]) -> bool {
        word.iter().all(|&letter| letter != END && self.alphabet.contains(letter))
    }

    pub(super) fn count(&self) -> u64 {
        self.cyk.rule_count()
    }

    /// What every production over this many nonterminals would take (Proposition 6).
    pub(super) fn bytes_for(&self, nonterminals: usize) -> usize {
        let copies = if self.is_marked() { 2 } else { 1 };
        let side = nonterminals.saturating_add(1);
        let factors = [copies, self.alphabet.len() as usize, nonterminals, side, side];
        let grammar = factors.into_iter().fold(RULE_BYTES, usize::saturating_mul);
        grammar.saturating_add(self.cyk.bytes_for(nonterminals))
    }

    /// Adds nonterminals until there are `total`, with each production that has a new one.
    pub(super) fn grow(&mut self, total: usize) {
        let old = self.cyk.nonterminals();
        self.cyk.grow(total);
        let all = || (0..total).map(Nonterminal::new);
        let is_new = |nonterminal: Nonterminal| nonterminal.index() >= old;
        for letter in self.alphabet.iter() {
            for head in all() {
                if is_new(head) {
                    self.cyk.insert(head, letter, &[]);
                }
                for first in all().map(Some).chain([None]) {
                    let from = if is_new(head) || first.is_some_and(is_new) { 0 } else { old };
                    self.cyk.insert_row(head, letter, first, from..total);
                }
            }
        }
    }

    pub(super) fn contains(&self, production: &Production) -> bool {
        self.parts(production).is_some_and(|(a, tail)| self.cyk.contains(production.head, a, &tail))
    }

    pub(super) fn remove(&mut self, production: &Production) {
        if let Some((letter, tail)) = self.parts(production) {
            self.cyk.remove(production.head, letter, &tail);
        }
    }

    pub(super) fn tree(&self, word: &[Terminal]) -> Result<Option<Tree>, LimitExceeded> {
        self.cyk.tree(START, &self.marked(word), &mut self.chart.borrow_mut())
    }

    /// The letter and the tail of a production, if it is a candidate at all.
    fn parts(&self, production: &Production) -> Option<(Terminal, Tail)> {
        let tail: Tail = production.nonterminals().collect();
        let &[Label::Terminal(letter), ref rest @ ..] = &production.body[..] else { return None };
        let is_known = |n: &Nonterminal| n.index() < self.cyk.nonterminals();
        let is_candidate = rest.len() == tail.len()
            && tail.len() <= 2
            && self.alphabet.contains(letter)
            && tail.iter().chain([&production.head]).all(is_known);
        is_candidate.then_some((letter, tail))
    }
}

impl Hypothesis for Productions {
    fn accepts(&self, word: &[Terminal]) -> bool {
        // Only a chart of over 15 GiB fails, and `refine` reports that of the same word.
        self.cyk.derives(START, &self.marked(word), &mut self.chart.borrow_mut()) == Ok(true)
    }

    /// With an end marker, each nonterminal has a second copy for its words that end with the
    /// marker, less the marker. A third copy of S may then add the empty word.
    fn grammar(&self) -> Grammar {
        let count = self.cyk.nonterminals();
        let mut builder = GrammarBuilder::new(self.terminals.clone());
        let mut copy = |suffix: &str| -> Vec<Nonterminal> {
            let name = |i| if i == 0 { format!("S{suffix}") } else { format!("A{i}{suffix}") };
            (0..count).map(|i| builder.nonterminal(&name(i))).collect()
        };
        let (plain, closing) = (copy(""), self.is_marked().then(|| copy("_end")));
        let can_end = |n: Nonterminal| self.cyk.contains(n, END, &[]);
        let start = match &closing {
            Some(_) if can_end(START) => builder.nonterminal("start"),
            Some(closing) => closing[0],
            None => START,
        };

        for letter in self.alphabet.iter().filter(|&letter| letter != END) {
            let lead = builder.class(RangeSet::single(letter));
            let mut add = |head, tail: &[Nonterminal], last: Option<Nonterminal>| {
                let tail = tail.iter().copied().chain(last).map(Symbol::from);
                builder.add(head, [lead].into_iter().chain(tail));
            };
            for &head in &plain {
                for tail in self.cyk.tails(head, letter) {
                    add(head, &tail, None);
                    let Some((closing, (&last, rest))) = closing.as_ref().zip(tail.split_last())
                    else {
                        continue;
                    };
                    for head in
                        [closing[head.index()]].into_iter().chain((head == START).then_some(start))
                    {
                        add(head, rest, Some(closing[last.index()]));
                        if can_end(last) {
                            add(head, rest, None);
                        }
                    }
                }
            }
        }
        if self.is_marked() && can_end(START) {
            builder.add(start, []);
        }
        builder.build(start).expect("the alphabet holds only terminals")
    }

    fn epoch(&self) -> Option<u64> {
        Some(self.cyk.nonterminals() as u64)
    }
}
