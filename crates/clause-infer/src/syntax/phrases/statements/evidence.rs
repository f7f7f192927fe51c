//! How the examples show terminators, blocks, labels and continuations.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;
use cfg_core::lexer::Lexer;

use super::Statements;
use crate::syntax::lexical::{Family, Gap};
use crate::syntax::nesting::{Node, Region};
use crate::syntax::tally::{Tallies, Tally};

impl Statements {
    /// Finds the tokens that start and end statements, the headings, the labels and the sequels.
    pub(super) fn study_tokens(&mut self, regions: &[Region]) {
        let [mut starts, mut ends, mut heads, mut labels] = [(); 4].map(|()| Tallies::default());
        let mut sequels = BTreeMap::<Terminal, Vec<Option<Terminal>>>::new();
        for Region { nodes, .. } in regions {
            for (at, node) in nodes.iter().enumerate().filter(|(_, node)| !node.is(",")) {
                let (terminal, rest) = (node.token.terminal, &nodes[at + 1..]);
                let starts_line = node.token.gap == Gap::LineBreak;
                let is_deeper =
                    |one: &Node, next: &Node| next.token.indentation > one.token.indentation;
                let is_wrapped = nodes[..at].last().is_some_and(|last| is_deeper(last, node));
                starts.add(terminal, starts_line && !is_wrapped);
                let ends_line = |next: &Node| next.token.gap == Gap::LineBreak;
                let ends_statement = |next: &Node| ends_line(next) && !is_deeper(node, next);
                ends.add(terminal, rest.first().is_none_or(ends_statement));
                let is_selected = node.token.gap == Gap::Nothing && at > 0;
                if !node.is_keyword() || is_selected {
                    continue;
                }
                heads.add(terminal, rest.first().is_some_and(|next| next.opens("(")));
                if starts_line {
                    let line = rest.iter().take_while(|next| !ends_line(next));
                    labels.add(terminal, line.last().is_some_and(|last| last.is(":")));
                }
                if rest.first().is_some_and(|next| next.opens("{")) {
                    let sequel = rest.get(1).filter(|next| next.is_keyword());
                    sequels.entry(terminal).or_default().push(sequel.map(|n| n.token.terminal));
                }
            }
        }
        (self.starters, self.enders) = (starts.keys_with(1, 0.02), ends.keys_with(1, 0.1));
        (self.headings, self.labels) = (heads.keys_with(1, 0.9), labels.keys_with(2, 0.25));
        let constant = |(keyword, nexts): (Terminal, Vec<Option<Terminal>>)| {
            Some((keyword, nexts[0].filter(|_| nexts.iter().all(|next| *next == nexts[0]))?))
        };
        self.sequels = sequels.into_iter().filter_map(constant).collect();
        self.sequels.retain(|keyword, _| self.starters.contains(keyword));
    }

    /// Finds the openers of blocks, and whether blocks end in expressions.
    pub(super) fn find_blocks(&mut self, regions: &[Region]) {
        let mut blocks = Tallies::default();
        for region in regions {
            let is_broken = region.nodes.iter().skip(1).any(|n| n.token.gap == Gap::LineBreak);
            let may_hold = |text| text == "{" || !self.has_terminator();
            if let Some(open) = region.open.filter(|open| is_broken && may_hold(open.text)) {
                let holds = open.family != Family::Mark || self.shows_statements(region.nodes);
                blocks.add(open.terminal, holds);
            }
        }
        self.blocks = blocks.keys_with(2, 0.4);
        let is_terminator = |node: &Node| Some(node.token.terminal) == self.terminator;
        let ended = regions.iter().filter(|region| {
            region.open.is_some_and(|open| open.text == "{")
                && region.nodes.iter().any(is_terminator)
        });
        let lasts = ended.filter_map(|region| region.nodes.last());
        self.has_tails =
            Tally::from_iter(lasts.map(|last| !is_terminator(last) && !last.opens("{"))).share()
                >= 0.1;
    }

    /// A continuation follows a block or a statement, starts no block, and keeps to statements
    /// that start with a keyword.
    pub(super) fn find_continuations(&mut self, regions: &[Region]) {
        let (mut follows_keyword, mut firsts) = (Tallies::default(), BTreeSet::new());
        let mut leaders = BTreeMap::<(Terminal, Terminal), usize>::new();
        for region in regions.iter().filter(|region| self.is_block(region)) {
            let runs = self.split(region.nodes);
            firsts.extend(runs.first().map(|run| run[0].token.terminal));
            let after_labels = runs.windows(2).filter(|two| self.is_label(two[0]));
            firsts.extend(after_labels.map(|two| two[1][0].token.terminal));
            let apart = runs.windows(2).map(|two| (two[0], &two[1][0]));
            let within = runs.iter().flat_map(|run| {
                let after_blocks = run.windows(2).filter(|two| two[0].opens("{"));
                after_blocks.map(|two| (*run, &two[1]))
            });
            for (run, node) in apart.chain(within).filter(|(_, node)| node.is_keyword()) {
                let is_block = |own: &Node| {
                    own.opens("{") || own.token.family == Family::Layout && own.group.is_some()
                };
                let is_compound = run.iter().any(is_block)
                    || run.get(1).is_some_and(|second| self.is_heading(&run[0], second));
                let leader = &run[0];
                follows_keyword.add(node.token.terminal, leader.is_keyword() && is_compound);
                if leader.token.terminal != node.token.terminal {
                    *leaders.entry((node.token.terminal, leader.token.terminal)).or_default() += 1;
                }
            }
        }
        for keyword in &(&follows_keyword.keys_with(1, 0.85) - &firsts) - &self.labels {
            let own = leaders.range((keyword, 0)..(keyword + 1, 0));
            let leader = own.max_by_key(|&(_, count)| count);
            self.continuations.extend(leader.map(|(&pair, _)| pair));
        }
    }
}

/// A semicolon or a full stop that mostly ends its line, and ends many examples or their blocks.
pub(super) fn terminator(lexer: &Lexer, regions: &[Region]) -> Option<Terminal> {
    let blocks = || regions.iter().filter(|region| region.open.is_none_or(|open| open.text == "{"));
    let ends_most = |&mark: &Terminal| {
        let lasts = blocks().filter_map(|region| region.nodes.last());
        let ends = lasts.filter(|last| !last.opens("{") && !last.is(","));
        let ends = Tally::from_iter(ends.map(|last| last.token.terminal == mark));
        ends.hits >= 2 && ends.share() >= 0.2
    };
    [";", "."].into_iter().filter_map(|mark| lexer.literal(mark)).find(ends_most)
}
