//! Going back when a side condition or the lexer objects to what has been derived.
//!
//! Every open node keeps a snapshot of the derivation from before it was expanded. After a
//! conflict, a random ancestor is restored and expanded anew. The more conflicts there have been in
//! a row, the higher it may be, so a dead end that an early choice caused is left too.

use super::guidance::PathProgress;
use super::{Derivation, NODES_PER_TERMINAL};
use crate::generate::choices::{Budget, Choices};
use crate::generate::spelling::{Speller, SpellerMark};

/// A condition is judged when its node closes. That is taken to be within this many terminals.
const JUDGED_WITHIN: usize = 64;

/// All that is needed to derive a node again.
#[derive(Clone, Copy, Debug)]
pub(super) struct Snapshot {
    terminals: usize,
    events: usize,
    slack: i64,
    budget: Budget,
    progress: PathProgress,
    speller: Option<SpellerMark>,
}

/// Why a derivation must go back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Conflict {
    /// A condition forbids the innermost node, whatever it derives.
    Node,
    /// A condition forbids what the innermost node has derived.
    Text,
    /// The next token cannot be spelt here.
    Token,
}

/// A run of conflicts. It ends when the outermost node that was retried closes, or when the
/// sentence has got past the last conflict. Without the second way out, a conflict in the rest of a
/// long list, which closes last, would go back farther with each item.
#[derive(Clone, Copy)]
pub(super) struct Retrying {
    pub(super) depth: usize,
    failures: u32,
    /// The length of a sentence that has got past.
    pub(super) until: usize,
}

impl<C: Choices> Derivation<'_, '_, C> {
    pub(super) fn snapshot(&self) -> Snapshot {
        Snapshot {
            terminals: self.scratch.sentence.len(),
            events: self.scratch.events.len(),
            slack: self.slack,
            budget: self.choices.budget(),
            progress: self.progress,
            speller: self.speller.as_ref().map(Speller::mark),
        }
    }

    /// Ends the run of conflicts, if there is one and it `is_over`.
    pub(super) fn settle_if(&mut self, is_over: impl Fn(&Retrying) -> bool) {
        if self.retrying.take_if(|retrying| is_over(retrying)).is_some() {
            self.choices.settle();
        }
    }

    /// Derives the innermost node again, or one of its ancestors.
    pub(super) fn backtrack(&mut self, conflict: Conflict) -> Result<(), Conflict> {
        debug_assert_eq!(self.snapshots.len(), self.scratch.frames.len(), "one for each open node");
        let (outermost, failures) =
            self.retrying.map_or((usize::MAX, 0), |earlier| (earlier.depth, earlier.failures));
        let levels =
            usize::from(conflict == Conflict::Node) + self.choices.below(failures as usize / 2 + 1);
        let depth = self.scratch.frames.len().saturating_sub(levels).max(1);
        let margin = if conflict == Conflict::Token { 1 } else { JUDGED_WITHIN };
        let until = self.scratch.sentence.len() + margin;
        self.retrying =
            Some(Retrying { depth: outermost.min(depth), failures: failures + 1, until });
        if let Some(checker) = &mut self.checker {
            (depth..=self.scratch.frames.len()).for_each(|_| checker.abandon());
        }
        self.scratch.frames.truncate(depth);
        self.snapshots.truncate(depth);
        self.replays.clear();

        let mark = self.snapshots[depth - 1];
        self.scratch.sentence.truncate(mark.terminals);
        self.scratch.events.truncate(mark.events);
        (self.slack, self.progress) = (mark.slack, mark.progress);
        self.choices.retry(mark.budget, failures + 1);
        if let Some((speller, mark)) = self.speller.as_mut().zip(mark.speller) {
            speller.rewind(mark);
        }
        self.free_nodes += NODES_PER_TERMINAL as i64;
        self.expand(self.scratch.frames[depth - 1].nonterminal)
    }
}
