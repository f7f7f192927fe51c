//! Writing a [`Tree`] with children before parents, as a parser finds them.

use std::sync::Arc;

use super::leaves::Leaves;
use super::limits::ParseLimits;
use super::reader::reserve_an_eighth;
use super::tree::{Labels, Tree, TreeEntry};
use crate::grammar::{Class, Grammar, Nonterminal};
use crate::ids::RuleId;
use crate::ranges::Terminal;
use crate::run::LimitExceeded;

/// Which nonterminals become nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeFilter {
    /// None, as only the verdict is wanted.
    None,
    /// Those that the grammar's author named.
    Named,
    /// Those behind operators too.
    All,
}

impl NodeFilter {
    pub(super) fn include(self, grammar: &Grammar, nonterminal: Nonterminal) -> bool {
        match self {
            Self::None => false,
            Self::Named => {
                grammar.operator(nonterminal).is_none() || nonterminal == grammar.start()
            }
            Self::All => true,
        }
    }
}

/// A tree's entries with children before parents. Nothing is changed once it is written, and no
/// entry refers to another's index, so a parser backtracks by truncating and reuses by copying.
#[derive(Debug)]
pub(super) struct Postorder<'g> {
    pub(super) grammar: &'g Arc<Grammar>,
    pub(super) nodes: NodeFilter,
    pub(super) entries: Vec<TreeEntry>,
}

/// The label of an entry that is no node: it says that the leaf at `start` is read as `end`.
const READ_AS: u32 = u32::MAX;

impl<'g> Postorder<'g> {
    pub(super) fn new(grammar: &'g Arc<Grammar>, nodes: NodeFilter) -> Self {
        Self { grammar, nodes, entries: Vec::new() }
    }

    #[inline]
    pub(super) fn len(&self) -> u32 {
        self.entries.len() as u32
    }

    pub(super) fn check(&self, limits: &ParseLimits) -> Result<(), LimitExceeded> {
        limits.check_memory(size_of_val(&self.entries[..]), "bytes in a tree")
    }

    /// Adds a node above all entries from `first_entry` on.
    #[inline]
    pub(super) fn node(&mut self, rule: RuleId, start: u32, end: u32, first_entry: u32) {
        debug_assert!(start <= end && first_entry <= self.len());
        let descendants = self.len() - first_entry;
        reserve_an_eighth(&mut self.entries, 1);
        self.entries.push(TreeEntry { label: rule.raw(), start, end, descendants });
    }

    pub(super) fn extend(&mut self, entries: &[TreeEntry]) {
        reserve_an_eighth(&mut self.entries, entries.len());
        self.entries.extend(entries);
    }

    /// Notes that `class` takes the leaf at `position`, perhaps in one of its other readings.
    pub(super) fn leaf(&mut self, position: u32, terminal: Terminal, class: Class) {
        let Some(lexer) = self.grammar.terminals().lexer() else { return };
        let (readings, class) = (lexer.other_readings(terminal), self.grammar.class(class));
        if let Some(&reading) = readings.iter().find(|&&reading| class.contains(reading))
            && !class.contains(terminal)
        {
            self.entries.push(TreeEntry {
                label: READ_AS,
                start: position,
                end: reading,
                descendants: 0,
            });
        }
    }

    /// Turns the entries into preorder, in place. Read backwards, a node comes before all that is
    /// below it; written backwards, it must come after, so it waits on a stack until then.
    pub(super) fn finish(self, mut leaves: Leaves) -> Tree {
        let Self { grammar, mut entries, .. } = self;
        // Each with the index of its first descendant, and where the next was to be written.
        let mut waiting: Vec<(TreeEntry, u32, u32)> = Vec::new();
        let mut written = entries.len() as u32;
        for index in (0..written).rev() {
            let entry = entries[index as usize];
            if entry.label == READ_AS {
                leaves.sentence[entry.start as usize] = entry.end;
            } else if entry.descendants == 0 {
                written -= 1;
                entries[written as usize] = entry;
            } else {
                waiting.push((entry, index - entry.descendants, written));
            }
            while let Some((entry, _, end)) = waiting.pop_if(|&mut (_, first, _)| first == index) {
                entries[written as usize - 1] = TreeEntry { descendants: end - written, ..entry };
                written -= 1;
            }
        }
        debug_assert!(waiting.is_empty(), "every node has all its descendants before it");
        entries.drain(..written as usize);
        Tree { entries, labels: Labels::Rules(Arc::clone(grammar)), leaves }
    }
}
