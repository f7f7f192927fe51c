//! Shortest words, and with them nullability and emptiness.
//!
//! This is Knuth's "A generalization of Dijkstra's algorithm" (1977). A rule is never shorter than
//! any of its nonterminals, so the shortest rule whose nonterminals are all settled settles its
//! head.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::grammar::{Class, Grammar, Nonterminal, Rule, Symbol};
use crate::ranges::Terminal;
use crate::run::LimitExceeded;

/// A shortest word of each nonterminal, held as the rule that begins its derivation.
///
/// A word can be exponentially longer than its grammar, so lengths saturate at `u64::MAX`
/// and nothing is spelled until [`word`](Self::word) asks.
#[derive(Clone, Debug)]
pub struct Shortest<'g> {
    grammar: &'g Grammar,
    best: Vec<Option<(u64, &'g Rule)>>,
    /// The length of each class, unless it cannot be used. Empty if all count as one.
    widths: Vec<Option<u64>>,
}

/// For each of `count` nonterminals that derives a word, the index of a rule that begins a shortest
/// one, and its length; shorter ones first. A rule is its head, the length of its terminals, and
/// its nonterminals.
pub(crate) fn least_lengths<L: Ord + Clone>(
    count: usize,
    rules: impl Iterator<Item = (Nonterminal, L, impl Iterator<Item = Nonterminal>)>,
    add: impl Fn(L, &L) -> L,
) -> Vec<(usize, L)> {
    let (mut uses, mut waiting, mut queue) =
        (vec![Vec::new(); count], Vec::new(), BinaryHeap::new());
    for (index, (head, length, children)) in rules.enumerate() {
        let unknown = children.inspect(|child| uses[child.index()].push(index)).count();
        queue.extend((unknown == 0).then(|| Reverse((length.clone(), index))));
        waiting.push((head, length, unknown));
    }
    let (mut is_settled, mut settled) = (vec![false; count], Vec::<(usize, L)>::new());
    while let Some(Reverse((length, index))) = queue.pop() {
        let head = waiting[index].0.index();
        if std::mem::replace(&mut is_settled[head], true) {
            continue;
        }
        debug_assert!(settled.last().is_none_or(|(_, last)| *last <= length));
        for &user in &uses[head] {
            let (_, sum, unknown) = &mut waiting[user];
            (*sum, *unknown) = (add(sum.clone(), &length), *unknown - 1);
            queue.extend((*unknown == 0).then(|| Reverse((sum.clone(), user))));
        }
        settled.push((index, length));
    }
    settled
}

impl Grammar {
    /// The shortest words.
    pub fn shortest(&self) -> Shortest<'_> {
        self.shortest_by(Vec::new())
    }

    /// The shortest words if each class is as long as its positive entry in `widths`. A class
    /// without one derives nothing.
    pub(crate) fn shortest_by(&self, widths: Vec<Option<u64>>) -> Shortest<'_> {
        debug_assert!(!widths.contains(&Some(0)), "only the empty word has length zero");
        let add = |sum: u64, symbol: &Symbol| match *symbol {
            Symbol::Class(class) => Some(sum.saturating_add(width(&widths, class)?)),
            Symbol::Nonterminal(_) => Some(sum),
        };
        let usable: Vec<(&Rule, u64)> = (self.rules().iter())
            .filter_map(|rule| Some((rule, rule.body.iter().try_fold(0, add)?)))
            .collect();
        let rules = usable.iter().map(|&(rule, length)| (rule.head, length, rule.nonterminals()));
        let mut best = vec![None; self.nonterminals().len()];
        for (index, length) in
            least_lengths(best.len(), rules, |sum, &part| sum.saturating_add(part))
        {
            let (rule, _) = usable[index];
            best[rule.head.index()] = Some((length, rule));
        }
        Shortest { grammar: self, best, widths }
    }

    /// Whether each nonterminal, by number, derives the empty word.
    pub fn nullable(&self) -> Vec<bool> {
        let shortest = self.shortest();
        self.nonterminals().map(|n| shortest.length(n) == Some(0)).collect()
    }

    /// Whether the language has no word at all.
    pub fn is_empty(&self) -> bool {
        self.shortest().length(self.start()).is_none()
    }
}

impl<'g> Shortest<'g> {
    pub(super) fn grammar(&self) -> &'g Grammar {
        self.grammar
    }

    /// The length of a shortest word of `nonterminal`, or `None` if it derives nothing.
    pub fn length(&self, nonterminal: Nonterminal) -> Option<u64> {
        self.best[nonterminal.index()].map(|(length, _)| length)
    }

    /// The length of a shortest word of `symbols`, or `None` if they derive nothing.
    pub fn length_of(&self, symbols: &[Symbol]) -> Option<u64> {
        symbols.iter().try_fold(0_u64, |total, symbol| {
            let length = match *symbol {
                Symbol::Class(class) => width(&self.widths, class)?,
                Symbol::Nonterminal(nonterminal) => self.length(nonterminal)?,
            };
            Some(total.saturating_add(length))
        })
    }

    /// How much longer the shortest word of `rule` is than that of its head.
    pub(crate) fn excess(&self, rule: &Rule) -> Option<u64> {
        Some(self.length_of(&rule.body)? - self.length(rule.head)?)
    }

    /// The first rule of a shortest derivation. Expanding by these rules always ends.
    pub fn rule(&self, nonterminal: Nonterminal) -> Option<&'g Rule> {
        self.best[nonterminal.index()].map(|(_, rule)| rule)
    }

    /// A shortest word of `nonterminal`, or `None` if it derives nothing.
    ///
    /// # Errors
    /// If the word has more than `limit` terminals.
    pub fn word(
        &self,
        nonterminal: Nonterminal,
        limit: u64,
    ) -> Result<Option<Vec<Terminal>>, LimitExceeded> {
        self.word_of(&[nonterminal.into()], limit)
    }

    /// A shortest word of `symbols`, or `None` if they derive nothing.
    ///
    /// # Errors
    /// If the word has more than `limit` terminals.
    pub fn word_of(
        &self,
        symbols: &[Symbol],
        limit: u64,
    ) -> Result<Option<Vec<Terminal>>, LimitExceeded> {
        match self.length_of(symbols) {
            None => return Ok(None),
            Some(length) if length > limit => {
                return Err(LimitExceeded { what: "terminals in a shortest word", limit });
            }
            Some(_) => {}
        }
        let (mut word, mut stack) = (Vec::new(), Vec::from_iter(symbols.iter().rev().copied()));
        while let Some(symbol) = stack.pop() {
            match symbol {
                Symbol::Class(class) => word.extend(self.grammar.class(class).first()),
                // Even the empty word's derivation can be exponentially large, so it is skipped.
                Symbol::Nonterminal(next) => {
                    if let Some((1.., rule)) = self.best[next.index()] {
                        stack.extend(rule.body.iter().rev());
                    }
                }
            }
        }
        Ok(Some(word))
    }
}

fn width(widths: &[Option<u64>], class: Class) -> Option<u64> {
    widths.get(class.index()).copied().unwrap_or(Some(1))
}
