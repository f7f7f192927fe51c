//! Where line breaks and indentation are part of the syntax.
//!
//! Indentation makes blocks if one mark announces it, as in Python. Otherwise line breaks end
//! statements, as in Go, unless the examples show that they are mere space. In both cases the lexer
//! gets a [`Layout`], which turns them into tokens.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;
use cfg_core::lexer::{Layout, Lexer};

use super::lexical::{Family, Gap, Tokenised};
use super::nesting::{Node, Pairs, Region};
use super::phrases::Statements;
use super::tally::{Tallies, Tally};

/// The fewest observations from which a convention is trusted.
const ENOUGH: usize = 3;

/// Whether indentation alone makes blocks: one mark, such as `:`, announces most of its rises.
pub(super) fn is_indented(trees: &[Vec<Node>]) -> bool {
    let (mut announcers, mut rises) = (BTreeMap::<Terminal, usize>::new(), 0);
    for two in trees.iter().flat_map(|nodes| nodes.windows(2)) {
        let (one, next) = (&two[0], two[1].token);
        if next.gap == Gap::LineBreak && next.indentation > one.token.indentation {
            rises += 1;
            let is_mark = one.token.family == Family::Mark && one.group.is_none();
            if is_mark && !one.is(",") && !one.is(";") {
                *announcers.entry(one.token.terminal).or_default() += 1;
            }
        }
    }
    announcers
        .into_values()
        .any(|count| count >= ENOUGH && 10 * count >= trees.len() && 5 * count >= 3 * rises)
}

/// The layout under which a line break ends a statement or an example, unless a mark does that.
pub(super) fn line_layout(lexer: &Lexer, pairs: &Pairs, regions: &[Region]) -> Option<Layout> {
    let statements = Statements::new(lexer, regions);
    if is_free_form(&statements, regions) {
        return None;
    }
    // Line breaks must still count in a function that is passed as an argument.
    let mut hosts = BTreeSet::new();
    for region in regions.iter().rev() {
        let holds = |inner: Region| {
            inner.opener().is_some_and(|open| statements.opens_blocks(open))
                && statements.is_block(&inner)
                && inner.nodes.iter().any(|node| node.token.gap == Gap::LineBreak)
        };
        let is_host = region.nodes.iter().filter_map(Node::region).any(holds);
        hosts.extend(region.opener().filter(|_| is_host));
    }
    let is_loose =
        |(open, _): &(Terminal, Terminal)| !statements.opens_blocks(*open) && !hosts.contains(open);
    Some(Layout::lines().with_brackets(pairs.unconditional().filter(is_loose)))
}

/// Whether the examples show that no line break ends a statement.
fn is_free_form(statements: &Statements, regions: &[Region]) -> bool {
    let starts_line = |node: &Node| node.token.gap == Gap::LineBreak;
    let (mut lone, mut inline) = (Tally::default(), Tally::default());
    let mut has_breaks = false;
    for region in regions {
        for two in region.nodes.windows(2).filter(|two| starts_line(&two[1])) {
            has_breaks = true;
            if two[1].token.is_assignment() && statements.is_block(region) {
                return true;
            } else if !two[0].is(",") {
                // Lone names, as the fields of a query are, need only space between them.
                lone.add(two.iter().all(|node| node.token.family == Family::Name));
            }
        }
        // As in `if a then b end`.
        if region.is_keyword_pair() {
            let is_parted = region.nodes.iter().any(|node| starts_line(node) || node.is(";"));
            inline.add(region.nodes.len() > 1 && !is_parted);
        }
    }
    !has_breaks
        || statements.has_terminator()
        || inline.share() >= 0.04
        || lone.hits > ENOUGH && lone.share() > 0.5
}

/// Drops the line breaks after which a statement goes on, and gives the tokens that they follow.
pub(super) fn unwrap_lines(text: &mut Tokenised, pairs: &Pairs) -> BTreeSet<Terminal> {
    let Some((_, layout)) = text.lexer.layout().filter(|(own, _)| !own.indentation) else {
        return BTreeSet::new();
    };
    let mut wraps = Tallies::default();
    for three in text.examples.iter().flat_map(|tokens| tokens.windows(3)) {
        let [last, newline, next] = [three[0], three[1], three[2]];
        if newline.terminal == layout.newline
            && !last.family.is_open()
            && !pairs.is_closer(last.terminal)
        {
            let goes_on = next.indentation > last.indentation
                || last.text == ","
                || pairs.is_opener(last.terminal);
            wraps.add(last.terminal, goes_on);
        }
    }
    let wrapping = wraps.keys_with(1, 0.3);
    for tokens in &mut text.examples {
        tokens.dedup_by(|own, last| {
            own.terminal == layout.newline && wrapping.contains(&last.terminal)
        });
    }
    wrapping
}
