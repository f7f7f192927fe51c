//! Shortest words, and with them nullability and emptiness.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::run::LimitExceeded;
use crate::{Grammar, Nonterminal, Rule, Symbol, Terminal};

/// A shortest word of each nonterminal, held as the rule that begins its derivation.
///
/// A word can be exponentially longer than its grammar, so lengths saturate at `u64::MAX`
/// and nothing is spelled until [`word`](Self::word) asks.
#[derive(Clone, Debug)]
pub struct Shortest<'g> {
    grammar: &'g Grammar,
    best: Vec<Option<(u64, &'g Rule)>>,
    /// The length of each class. Empty if all count as one.
    widths: Vec<u64>,
}

impl Grammar {
    /// The shortest words, by Knuth's generalisation of Dijkstra's algorithm.
    pub fn shortest(&self) -> Shortest<'_> {
        self.shortest_by(Vec::new())
    }

    /// The shortest words if each class is as long as its positive entry in `widths`.
    pub(crate) fn shortest_by(&self, widths: Vec<u64>) -> Shortest<'_> {
        debug_assert!(!widths.contains(&0), "only the empty word has length zero");
        let rules = self.rules();
        let best = vec![None; self.nonterminals().len()];
        let mut shortest = Shortest { grammar: self, best, widths };
        let mut uses = vec![Vec::new(); self.nonterminals().len()];
        let mut unknown = vec![0_usize; rules.len()];
        let mut queue = BinaryHeap::new();
        for (index, rule) in rules.iter().enumerate() {
            for used in rule.nonterminals() {
                uses[used.index()].push(index);
                unknown[index] += 1;
            }
            if unknown[index] == 0 {
                queue.extend(shortest.length_of(&rule.body).map(|length| Reverse((length, index))));
            }
        }
        while let Some(Reverse((length, index))) = queue.pop() {
            let head = rules[index].head.index();
            if shortest.best[head].is_some() {
                continue;
            }
            shortest.best[head] = Some((length, &rules[index]));
            for &user in &uses[head] {
                unknown[user] -= 1;
                if unknown[user] == 0 {
                    let length = shortest.length_of(&rules[user].body);
                    queue.extend(length.map(|length| Reverse((length, user))));
                }
            }
        }
        shortest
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
                Symbol::Class(class) => self.widths.get(class.index()).copied().unwrap_or(1),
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
