//! Proofs from clauses, of sentences and of other clauses' bodies.
//!
//! This is a bottom-up recogniser that works from right to left, and keeps the ends of a
//! predicate's proofs as a set of bits. The parsers of `cfg-core` do not serve here: ranking
//! switches one clause off for each parse, and the input may hold predicates. The search's chart
//! takes both, but its tables are dense and allow 256 symbols, where there may be a predicate for
//! every part of every example.

use std::ops::Range;

use cfg_core::Terminal;
use index_vec::{IndexVec, define_index_type, index_vec};
use rustc_hash::{FxHashMap, FxHashSet};

use super::clauses::{Clauses, Meaning, Predicate};

/// A set of positions in the input.
type Positions = u128;

/// The longest input.
pub(super) const MAX_INPUT: usize = Positions::BITS as usize - 1;

define_index_type! {
    /// A clause of a [`Prover`].
    pub(super) struct ClauseId = u32;
}

/// A numbered copy of the clauses, any of which can be switched off.
pub(super) struct Prover<'a> {
    source: &'a Clauses,
    pub(super) clauses: IndexVec<ClauseId, (Predicate, &'a [Predicate])>,
    pub(super) is_on: IndexVec<ClauseId, bool>,
    /// The clauses, with a position in each, whose proofs can begin with a predicate there.
    by_first: FxHashMap<Predicate, Vec<(ClauseId, usize)>>,
    /// The predicates that prove the empty text, which only known rules bring.
    nullable: FxHashSet<Predicate>,
    wide_facts: Vec<Predicate>,
}

/// All that can be proved of the spans of one input.
pub(super) struct Proofs {
    /// For each start, where the proofs of each predicate end.
    ends: Vec<FxHashMap<Predicate, Positions>>,
    /// How often a clause was tried.
    pub(super) steps: u64,
}

impl<'a> Prover<'a> {
    pub(super) fn new(source: &'a Clauses) -> Self {
        let clauses: IndexVec<ClauseId, _> = source.iter().collect();
        let mut nullable = FxHashSet::default();
        while let more @ [_, ..] = &(clauses.iter())
            .filter(|(head, body)| {
                !nullable.contains(head) && body.iter().all(|p| nullable.contains(p))
            })
            .collect::<Vec<_>>()[..]
        {
            nullable.extend(more.iter().map(|(head, _)| *head));
        }
        let mut by_first = FxHashMap::<_, Vec<_>>::default();
        for (index, (_, body)) in clauses.iter_enumerated() {
            let skippable = body.iter().take_while(|part| nullable.contains(part)).count();
            for (at, &part) in body.iter().enumerate().take(skippable + 1) {
                by_first.entry(part).or_default().push((index, at));
            }
        }
        let wide_facts = source
            .predicates()
            .filter(|&p| matches!(source.meaning(p), Meaning::AnyOf(_)))
            .collect();
        Self {
            source,
            is_on: index_vec![true; clauses.len()],
            clauses,
            by_first,
            nullable,
            wide_facts,
        }
    }

    pub(super) fn is_nullable(&self, predicate: Predicate) -> bool {
        self.nullable.contains(&predicate)
    }

    /// The clauses for `head` that are on.
    pub(super) fn clauses_of(&self, head: Predicate) -> impl Iterator<Item = ClauseId> {
        let first = self.clauses.raw.partition_point(|clause| clause.0 < head);
        let own = (first..self.clauses.len())
            .map(ClauseId::new)
            .take_while(move |&index| self.clauses[index].0 == head);
        own.filter(|&index| self.is_on[index])
    }

    /// The facts that hold of each token.
    pub(super) fn facts(&self, tokens: &[Terminal]) -> Vec<Vec<Predicate>> {
        let of = |&token: &Terminal| {
            let holds = |&fact: &Predicate| matches!(self.source.meaning(fact), Meaning::AnyOf(set) if set.contains(token));
            self.wide_facts
                .iter()
                .copied()
                .filter(holds)
                .chain(self.source.text(&[token]))
                .collect()
        };
        tokens.iter().map(of).collect()
    }

    /// Every proof over `input`, which gives the predicates that hold at each position.
    pub(super) fn prove(&self, input: &[Vec<Predicate>]) -> Proofs {
        debug_assert!(input.len() <= MAX_INPUT);
        let mut proofs = Proofs { ends: vec![FxHashMap::default(); input.len() + 1], steps: 0 };
        for (start, given) in input.iter().enumerate().rev() {
            let mut waiting: Vec<_> =
                given.iter().map(|&predicate| (predicate, 2 << start)).collect();
            while let Some((predicate, ends)) = waiting.pop() {
                let known = proofs.ends[start].entry(predicate).or_default();
                let new = ends & !*known;
                *known |= new;
                let users =
                    self.by_first.get(&predicate).filter(|_| new != 0).into_iter().flatten();
                for &(index, at) in users.filter(|(index, _)| self.is_on[*index]) {
                    proofs.steps += 1;
                    let (head, body) = self.clauses[index];
                    let ends = body[at + 1..]
                        .iter()
                        .fold(new, |from, &part| self.advance(&proofs, from, part));
                    if ends != 0 {
                        waiting.push((head, ends));
                    }
                }
            }
        }

        proofs
    }

    /// The clauses in any proof that the whole of the input is a sentence.
    pub(super) fn clauses_used(&self, proofs: &Proofs) -> FxHashSet<ClauseId> {
        let mut used = FxHashSet::default();
        let mut waiting = vec![(Predicate::START, 0, proofs.ends.len() - 1)];
        let mut seen = FxHashSet::default();
        while let Some((head, start, end)) = waiting.pop() {
            for index in self.clauses_of(head) {
                let body = self.clauses[index].1;
                let mut reached: Vec<Positions> = vec![1 << start];
                for (at, &part) in body.iter().enumerate() {
                    reached.push(self.advance(proofs, reached[at], part));
                }
                let mut wanted = reached[body.len()] & 1 << end;
                if wanted == 0 {
                    continue;
                }
                used.insert(index);
                for (&part, &starts) in body.iter().zip(&reached).rev() {
                    let ends = std::mem::take(&mut wanted);
                    for from in positions(starts) {
                        for to in positions(self.advance(proofs, 1 << from, part) & ends) {
                            wanted |= 1 << from;
                            waiting
                                .extend(Some((part, from, to)).filter(|&goal| seen.insert(goal)));
                        }
                    }
                }
            }
        }
        used
    }

    /// Where proofs of `predicate` end if they begin at any of `from`.
    fn advance(&self, proofs: &Proofs, from: Positions, predicate: Predicate) -> Positions {
        let skipped = if self.is_nullable(predicate) { from } else { 0 };
        positions(from)
            .fold(skipped, |ends, start| ends | proofs.ends[start].get(&predicate).unwrap_or(&0))
    }
}

impl Proofs {
    /// Whether `predicate` holds of the whole input.
    pub(super) fn covers(&self, predicate: Predicate) -> bool {
        self.ends[0].get(&predicate).is_some_and(|ends| ends >> (self.ends.len() - 1) != 0)
    }

    /// Every predicate with every span that it holds of.
    pub(super) fn spans(&self) -> impl Iterator<Item = (Predicate, Range<usize>)> {
        self.ends.iter().enumerate().flat_map(|(start, row)| {
            row.iter().flat_map(move |(&predicate, &ends)| {
                positions(ends).map(move |end| (predicate, start..end))
            })
        })
    }
}

fn positions(mut set: Positions) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}
