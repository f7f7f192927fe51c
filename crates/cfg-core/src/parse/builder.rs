//! The two ways to write a [`Tree`]: parents first for callers, and children first for parsers.

use std::sync::Arc;

use super::leaves::Leaves;
use super::limits::ParseLimits;
use super::reader::reserve_an_eighth;
use super::tree::{Labels, Tree, TreeEntry};
use crate::grammar::{Class, Grammar, Nonterminal};
use crate::ids::RuleId;
use crate::ranges::Terminal;
use crate::run::LimitExceeded;

/// Builds a [`Tree`] from the top down and from left to right.
///
/// ```
/// use cfg_core::Nonterminal;
/// use cfg_core::parse::{Label, TreeBuilder};
///
/// let (outer, inner) = (Nonterminal::new(0), Nonterminal::new(1));
/// let mut builder = TreeBuilder::new(outer);
/// builder.leaf(7).open(inner).leaf(8).leaf(9).close();
/// let tree = builder.finish();
/// let last = tree.root().children().last().unwrap();
/// assert_eq!((last.label(), last.terminals()), (Label::Nonterminal(inner), &[8, 9][..]));
/// ```
#[derive(Clone, Debug)]
pub struct TreeBuilder {
    entries: Vec<TreeEntry>,
    rules: Vec<Option<u32>>,
    leaves: Leaves,
    open: Vec<usize>,
}

impl TreeBuilder {
    /// A tree whose root is open.
    pub fn new(root: Nonterminal) -> Self {
        let mut builder = Self {
            entries: Vec::new(),
            rules: Vec::new(),
            leaves: Leaves::default(),
            open: Vec::new(),
        };
        builder.open(root);
        builder
    }

    /// Adds a child to the open node and opens it.
    pub fn open(&mut self, nonterminal: Nonterminal) -> &mut Self {
        let (label, start) = (nonterminal.index() as u32, self.leaves.sentence.len() as u32);
        self.open.push(self.entries.len());
        self.entries.push(TreeEntry { label, start, end: start, descendants: 0 });
        self
    }

    /// Adds a leaf to the open node.
    pub fn leaf(&mut self, terminal: Terminal) -> &mut Self {
        self.leaves.sentence.push(terminal);
        self
    }

    /// Returns to the parent of the open node. The root stays open.
    pub fn close(&mut self) -> &mut Self {
        if self.open.len() > 1 {
            self.close_innermost();
        }
        self
    }

    /// Closes every open node.
    pub fn finish(mut self) -> Tree {
        (0..self.open.len()).for_each(|_| self.close_innermost());
        let Self { entries, rules, leaves, .. } = self;
        Tree { entries, labels: Labels::Nonterminals { rules }, leaves }
    }

    /// The same, with the names of `grammar` if every node has noted its rule.
    pub(crate) fn finish_in(self, grammar: &Arc<Grammar>) -> Tree {
        let mut tree = self.finish();
        if let Labels::Nonterminals { rules } = &tree.labels
            && rules.iter().flatten().count() == tree.entries.len()
        {
            tree.entries
                .iter_mut()
                .zip(rules.iter().flatten())
                .for_each(|(e, &rule)| e.label = rule);
            tree.labels = Labels::Rules(Arc::clone(grammar));
        }
        tree
    }

    /// Notes which of [`Grammar::rules`] the open node applies.
    pub fn applying(&mut self, rule: u32) {
        self.rules.resize(self.entries.len(), None);
        self.rules[self.open[self.open.len() - 1]] = Some(rule);
    }

    fn close_innermost(&mut self) {
        if let Some(index) = self.open.pop() {
            self.entries[index].end = self.leaves.sentence.len() as u32;
            self.entries[index].descendants = (self.entries.len() - index - 1) as u32;
        }
    }
}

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
        entries.drain(..written as usize);
        Tree { entries, labels: Labels::Rules(Arc::clone(grammar)), leaves }
    }
}
