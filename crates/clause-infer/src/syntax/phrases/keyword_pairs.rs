//! The inside of a keyword pair: `if` heading `then` body `else` body `end`.
//!
//! Layout shows the parts. A divider lines up with the opener or ends its line, and a heading stays
//! on the line of the keyword before it.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;

use crate::syntax::lexical::{Family, Gap, Token};
use crate::syntax::nesting::{Node, Region};
use crate::syntax::tally::Tallies;

/// Where a heading ends.
#[derive(Clone, Copy)]
enum HeadingEnd {
    /// At the next divider, as after `if`.
    Divider,
    /// After its first parentheses, as after `function`.
    Parentheses,
    Line,
}

#[derive(Default)]
pub(super) struct KeywordPairs {
    dividers: BTreeSet<Terminal>,
    /// The openers and dividers that a heading follows.
    headings: BTreeMap<Terminal, HeadingEnd>,
}

/// The stretch from the opener or a divider to the next divider.
pub(super) struct Section<'a, 't> {
    lead: Token<'t>,
    /// With the divider, if it starts with one.
    nodes: &'a [Node<'t>],
    /// The same without the divider.
    content: &'a [Node<'t>],
}

impl KeywordPairs {
    pub(super) fn new(regions: &[Region]) -> Self {
        let pairs = || regions.iter().filter(|region| region.is_keyword_pair());
        let mut divides = Tallies::default();
        for (open, nodes) in pairs().filter_map(|region| Some((region.open?, region.nodes))) {
            for (at, node) in nodes.iter().enumerate().filter(|(_, node)| node.is_keyword()) {
                let next = nodes[at + 1..].iter().find(|next| next.token.family != Family::Layout);
                let ends_line =
                    next.is_some_and(|next| next.token.indentation > node.token.indentation);
                let is_aligned = node.token.indentation == open.indentation;
                let starts_line = node.token.gap == Gap::LineBreak;
                divides.add(node.token.terminal, is_aligned && (starts_line || ends_line));
            }
        }
        let mut own = Self { dividers: divides.keys_with(2, 0.4), headings: BTreeMap::new() };
        let [mut headed, mut divided, mut bracketed] = [(); 3].map(|()| Tallies::default());
        for sections in pairs().map(|region| own.sections(region)) {
            for (at, Section { lead, content, .. }) in sections.iter().enumerate() {
                let mut line = content.iter().take_while(|node| node.token.gap != Gap::LineBreak);
                let next = sections.get(at + 1);
                headed.add(lead.terminal, line.clone().any(|n| n.token.family != Family::Layout));
                divided.add(lead.terminal, next.is_some_and(|n| n.lead.gap != Gap::LineBreak));
                bracketed.add(lead.terminal, line.any(|node| node.opens("(")));
            }
        }
        let end = |keyword| match () {
            () if divided.get(keyword).share() >= 0.8 => HeadingEnd::Divider,
            () if bracketed.get(keyword).share() >= 0.95 => HeadingEnd::Parentheses,
            () => HeadingEnd::Line,
        };
        own.headings = headed.keys_with(1, 0.7).into_iter().map(|key| (key, end(key))).collect();
        own
    }

    /// The sections of `region`, which is a keyword pair.
    pub(super) fn sections<'a, 't>(&self, region: &Region<'a, 't>) -> Vec<Section<'a, 't>> {
        let is_divider = |node: &Node| self.dividers.contains(&node.token.terminal);
        let first = region.nodes.iter().position(is_divider).unwrap_or(region.nodes.len());
        let (nodes, rest) = region.nodes.split_at(first);
        let opening = region.open.map(|lead| Section { lead, nodes, content: nodes });
        let others = rest.chunk_by(|_, next| !is_divider(next));
        let section =
            |nodes: &'a [Node<'t>]| Section { lead: nodes[0].token, nodes, content: &nodes[1..] };
        opening.into_iter().chain(others.map(section)).collect()
    }

    /// The divider and the heading of `section`, and its statements.
    pub(super) fn split<'a, 't>(&self, section: &Section<'a, 't>) -> [&'a [Node<'t>]; 2] {
        let Section { lead, nodes, content } = *section;
        let line = || content.iter().take_while(|node| node.token.gap != Gap::LineBreak).count();
        let length = match self.headings.get(&lead.terminal) {
            None => 0,
            Some(HeadingEnd::Divider) => content.len(),
            Some(HeadingEnd::Parentheses) => {
                content.iter().position(|node| node.opens("(")).map_or_else(line, |at| at + 1)
            }
            Some(HeadingEnd::Line) => line(),
        };
        let breaks = content[length..].iter().take_while(|n| n.token.family == Family::Layout);
        nodes.split_at(nodes.len() - content.len() + length + breaks.count()).into()
    }
}
