//! The edits that a tree suggests.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::{Derived, Edit, text};
use crate::analysis::Step;
use crate::generate::bytes::ByteChoices;
use crate::generate::derivation::{ForcedPath, Plan};
use crate::generate::tables::HeadTable;
use crate::grammar::{Nonterminal, Symbol};
use crate::parse::{Label, Node};

/// The most descendants that are tried in a node's place.
const MAX_HOISTS: usize = 6;
/// The most nodes that are searched for them, which keeps a pass linear in the tree.
const MAX_SEARCHED: usize = 512;
/// The most other rules, or members of a class, that are tried at a node.
const MAX_ALTERNATIVES: usize = 8;

impl Derived {
    pub(super) fn node(&self, index: usize) -> Option<Node<'_>> {
        (index < self.parsed.tree.nodes().len()).then(|| self.parsed.tree.node(index))
    }

    /// Ways to make `node` shorter, the boldest first, if its number of leaves has `bits` bits.
    pub(super) fn reductions(&self, node: Node, bits: u32) -> Vec<Edit> {
        let span = node.positions();
        let Some(nonterminal) = node.nonterminal().filter(|_| span.len() >> (bits.max(1) - 1) == 1)
        else {
            return Vec::new();
        };
        let mut edits = Vec::from_iter(self.shortest(node, &[]));
        // Lists and nestings are spines of one nonterminal. Dropping what is above or below the
        // middle finds the part that matters by bisection.
        let own = spine(node);
        for middle in halfway_points(&own) {
            edits.push(Edit::Hoist(span.clone(), middle.positions()));
            edits.push(Edit::Hoist(middle.positions(), own[own.len() - 1].positions()));
        }
        // A replacement may head a spine, which would otherwise lose only one link at a time.
        let replacements = self.replacements(node, nonterminal);
        let largest = replacements.iter().max_by_key(|inner| inner.positions().len());
        let below = largest.filter(|_| own.is_empty()).map_or(Vec::new(), |&inner| spine(inner));
        let inners = halfway_points(&below).chain(replacements);
        edits.extend(inners.map(|inner| Edit::Hoist(span.clone(), inner.positions())));
        // The first item of `x ("," x)*` is on no spine, so the second takes its place.
        let later = (node.after()..).map_while(|index| self.node(index)).take(MAX_SEARCHED);
        let mut later =
            later.filter(|next| next.label() == node.label() && !next.positions().is_empty());
        edits.extend(
            later
                .next()
                .map(|next| Edit::Hoist(span.start..next.positions().end, next.positions())),
        );
        edits
    }

    /// The shortest words of `node`'s other rules, and plainer members of its classes.
    pub(super) fn alternatives(&self, node: Node) -> Vec<Edit> {
        let (grammar, tables) = (&self.generator.grammar, &self.generator.tables);
        let Some(rule) = node.rule().map(|rule| &grammar.rules()[rule]) else { return Vec::new() };
        let HeadTable { first, count, length, .. } = tables.heads[rule.head.index()];
        let own = self.parsed.bytes_of(&node.positions()).len() + node.positions().len();
        let others = (tables.alternatives[first as usize..][..count as usize].iter())
            .take_while(|other| length + u64::from(other.excess) <= own as u64)
            .take(MAX_ALTERNATIVES)
            .map(|other| other.rule as usize);
        let step = |rule: usize| Step { rule, position: grammar.rules()[rule].body.len() };
        let mut edits =
            Vec::from_iter(others.filter_map(|rule| self.shortest(node, &[step(rule)])));
        for (child, symbol) in node.children().zip(&rule.body) {
            if let (Label::Terminal(own), Symbol::Class(class)) = (child.label(), symbol) {
                let members = tables.members[class.index()].common().iter().filter(|&&t| t != own);
                let bytes = self.parsed.bytes_of(&child.positions());
                let count = if self.generator.lexicon.is_some() { MAX_ALTERNATIVES } else { 1 };
                edits.extend(
                    members
                        .take(count)
                        .map(|&t| Edit::put(bytes.clone(), self.generator.text_of(t))),
                );
            }
        }
        edits
    }

    /// Ways to shorten what is skipped before a token, and the token. The first place stands for
    /// all gaps at once, and the last for the one at the end.
    pub(super) fn respellings(&self, place: usize) -> Option<Vec<Edit>> {
        let (parsed, end) = (&self.parsed, self.parsed.text.len());
        self.generator.lexicon.as_ref().filter(|_| place <= parsed.spans.len() + 1)?;
        let Some(index) = place.checked_sub(1) else {
            let tight = self.generator.reprint(&(parsed, 0..0), &[])?;
            return Some(vec![Edit::put(0..end, tight)]);
        };
        let token = parsed.spans.get(index).cloned().unwrap_or(end..end);
        let gap = parsed.bytes_of(&(index..index)).end.min(token.start)..token.start;
        let mut edits = vec![Edit::cut(gap.clone()), Edit::put(gap.clone(), " ")];
        let plain =
            parsed.tree.sentence().get(index).map(|&terminal| self.generator.text_of(terminal));
        edits.extend(plain.map(|plain| Edit::put(token.clone(), plain)));
        edits
            .extend([gap, token].into_iter().flat_map(|bytes| text::halvings(&parsed.text, bytes)));
        Some(edits)
    }

    /// Replaces `node` by the shortest and plainest word that begins with `steps`.
    fn shortest(&self, node: Node, steps: &[Step]) -> Option<Edit> {
        let forced = ForcedPath { steps, ..ForcedPath::default() };
        let plan = Plan::new(node.nonterminal()?, self.generator.tables.excess_of(steps));
        let plan = Plan { forced, is_plain: true, ..plan };
        Some(Edit::Replace(
            node.positions(),
            self.generator.phrase(plan, &mut ByteChoices::new(&[]))?,
        ))
    }

    /// The nearest smaller descendants that `nonterminal` can be by itself.
    fn replacements<'t>(&self, node: Node<'t>, nonterminal: Nonterminal) -> Vec<Node<'t>> {
        let (grammar, heads) = (&self.generator.grammar, &self.generator.tables.heads);
        let is_non_nullable =
            |s: &&Symbol| s.as_nonterminal().is_none_or(|n| heads[n.index()].length > 0);
        let (mut fitting, mut agenda) = (FxHashSet::from_iter([nonterminal]), vec![nonterminal]);
        while let Some(head) = agenda.pop() {
            for rule in grammar.rules_of(head) {
                let non_nullables = rule.body.iter().filter(is_non_nullable).count();
                let alone = rule
                    .nonterminals()
                    .filter(|&n| non_nullables == usize::from(is_non_nullable(&&n.into())));
                agenda.extend(alone.filter(|&n| fitting.insert(n)));
            }
        }
        let (mut found, mut queue) = (Vec::new(), VecDeque::from_iter(node.children()));
        for _ in 0..MAX_SEARCHED {
            let Some(next) = queue.pop_front().filter(|_| found.len() < MAX_HOISTS) else { break };
            let is_smaller = (1..node.positions().len()).contains(&next.positions().len());
            match next.nonterminal() {
                Some(inner) if is_smaller && fitting.contains(&inner) => found.push(next),
                _ => queue.extend(next.children()),
            }
        }
        found
    }
}

/// The nodes with the label of `node` on the way down through the largest children.
fn spine(node: Node) -> Vec<Node> {
    let path = std::iter::successors(Some(node), |parent| {
        let mut same = parent.children().filter(|child| child.label() == node.label());
        // In a list, the rest is the way down even where the item is larger.
        let rest = same.next().filter(|_| same.next().is_none());
        rest.or_else(|| parent.children().max_by_key(|child| child.positions().len()))
    });
    path.skip(1).filter(|inner| inner.label() == node.label()).collect()
}

/// The end of `spine`, its middle, the middle of its first half, and so on.
fn halfway_points<'t>(spine: &[Node<'t>]) -> impl Iterator<Item = Node<'t>> {
    let lengths = std::iter::successors(Some(spine.len()), |length| Some(length / 2));
    lengths.take_while(|&length| length > 0).map(|length| spine[length - 1])
}
