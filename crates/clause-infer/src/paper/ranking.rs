//! Removing redundant clauses, and ranking the rest by use.

use std::cmp::Reverse;

use cfg_core::Grammar;
use cfg_core::run::{Control, Interrupt, Limits, Meter, StopReason};
use index_vec::index_vec;

use super::clauses::{Clauses, Meaning, Predicate};
use super::proofs::{MAX_INPUT, Prover};
use crate::reach::reachable;

/// The steps that ranking takes unless the caller sets a limit.
const DEFAULT_STEPS: u64 = 500_000_000;

/// The clauses that matter, most used first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ranking {
    /// The clauses that `s` needs.
    pub clauses: Vec<RankedClause>,
    /// The same clauses as a grammar, with the language of the clauses that were ranked.
    pub grammar: Grammar,
    /// If the run was cut short, some redundant clauses remain and some uses are not counted.
    pub stop: StopReason,
}

/// A clause, with its use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RankedClause {
    /// What it proves.
    pub head: Predicate,
    /// What it needs.
    pub body: Vec<Predicate>,
    /// The number of examples that have a proof with it.
    pub uses: usize,
}

impl Clauses {
    /// Removes each clause that the others imply, and ranks the rest by the examples that use them.
    pub fn rank(&self) -> Ranking {
        self.rank_with(&Control::new())
    }

    /// [`rank`](Self::rank) within limits. A step is one try of a clause in a proof.
    pub fn rank_with(&self, control: &Control) -> Ranking {
        let mut meter = control.start_with(Limits::of_steps(DEFAULT_STEPS));
        let mut prover = Prover::new(self);
        let mut uses = index_vec![0; prover.clauses.len()];
        let outcome = self.remove_redundant(&mut prover, &mut meter).and_then(|()| {
            self.examples.iter().try_for_each(|example| {
                let proofs = prover.prove(&prover.facts(&example.tokens));
                prover.clauses_used(&proofs).into_iter().for_each(|index| uses[index] += 1);
                meter.spend(proofs.steps)
            })
        });
        let needed = reachable([Predicate::START], |head| {
            prover.clauses_of(head).flat_map(|index| prover.clauses[index].1).copied()
        });
        let mut clauses: Vec<RankedClause> = (prover.clauses.iter().zip(uses).zip(&prover.is_on))
            .filter(|&(((head, _), _), &is_on)| is_on && needed.contains(head))
            .map(|((&(head, body), uses), _)| RankedClause { head, body: body.to_vec(), uses })
            .collect();
        clauses.sort_by_key(|clause| Reverse(clause.uses));
        let grammar = self.grammar_of(clauses.iter().map(|clause| (clause.head, &clause.body[..])));
        Ranking {
            clauses,
            grammar,
            stop: outcome.map_or_else(StopReason::from, |()| StopReason::Completed),
        }
    }

    /// Tries the most specific clauses first, so that the general ones stay.
    fn remove_redundant(&self, prover: &mut Prover, meter: &mut Meter) -> Result<(), Interrupt> {
        let text_length = |&part: &Predicate| match self.meaning(part) {
            Meaning::Text(tokens) => tokens.len(),
            _ => 0,
        };
        let mut order = Vec::new();
        for (index, &(head, body)) in prover.clauses.iter_enumerated() {
            let is_repeat = index > 0 && prover.clauses[index - 1].0 == head;
            if !self.is_concept(head) {
                // Every split of a text proves the same.
                prover.is_on[index] = !is_repeat;
            } else if !body.iter().all(|&part| prover.is_nullable(part)) {
                order.push((
                    Reverse(body.iter().map(text_length).sum::<usize>()),
                    Reverse(head),
                    index,
                ));
            }
        }
        order.sort_unstable();
        for (left, (_, _, index)) in (0..order.len()).rev().zip(order) {
            meter.report("removing redundant clauses", left);
            let (head, body) = prover.clauses[index];
            let spelt = body.iter().flat_map(|&part| match self.meaning(part) {
                Meaning::Text(tokens) => prover.facts(tokens),
                _ => vec![vec![part]],
            });
            let input: Vec<_> = spelt.collect();
            if input.len() <= MAX_INPUT {
                prover.is_on[index] = false;
                let proofs = prover.prove(&input);
                prover.is_on[index] = !proofs.covers(head);
                meter.spend(1 + proofs.steps)?;
            }
        }
        Ok(())
    }
}
