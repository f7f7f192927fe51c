//! How the examples show blocks, dividers and continuations.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;
use cfg_core::lexer::Lexer;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ENOUGH, Part, Statements, Tally, is_keyword_pair};
use crate::syntax::lexical::Family;
use crate::syntax::nesting::{Node, Region};

impl Statements {
    /// A kind of region is a block if line breaks often part it as they part statements.
    pub(super) fn find_blocks(&mut self, regions: &[Region]) {
        let mut kinds = FxHashMap::<Option<Terminal>, Tally>::default();
        let mut lists = FxHashMap::<(Terminal, Terminal), Tally>::default();
        for region in regions {
            let has_statements = match self.layout {
                Some((newline, indent)) => {
                    let ends_statement = |three: &[Node]| {
                        three[1].token.terminal == newline
                            && Some(three[0].token.terminal) != self.comma
                    };
                    (indent.is_some() && region.opener() == indent)
                        || region.nodes.windows(3).any(ends_statement)
                }
                None => region.nodes.windows(2).any(|two| self.is_parted(region, &two[0], &two[1])),
            };
            kinds
                .entry(region.opener())
                .or_default()
                .add(has_statements || is_keyword_pair(region));
            if let Some((open, before)) = region
                .open
                .zip(region.before)
                .filter(|(_, before)| ["=", ":", ",", "(", "["].contains(&before.text))
            {
                lists.entry((open.terminal, before.terminal)).or_default().add(has_statements);
            }
        }
        self.lists = lists
            .into_iter()
            .filter(|&((_, before), tally)| tally.hits == 0 || Some(before) == self.colon)
            .map(|(place, _)| place)
            .collect();
        let is_common = |tally: Tally| tally.hits >= ENOUGH && tally.share() >= 0.1;
        let is_block = |&(opener, tally): &(Option<Terminal>, Tally)| {
            is_common(tally)
                || tally.hits == tally.all && tally.hits > 0
                || tally.hits > 0 && self.layout.is_some() && opener.is_none()
        };
        self.blocks = kinds.into_iter().filter(is_block).map(|(opener, _)| opener).collect();
        if !self.blocks.is_empty() {
            self.blocks.insert(None);
        }
    }

    /// The marks and keywords that seldom start or end a line.
    pub(super) fn find_infixes(&mut self, regions: &[Region]) {
        let mut inner = FxHashMap::<Terminal, Tally>::default();
        for three in regions.iter().flat_map(|region| region.nodes.windows(3)) {
            if three[1].group.is_none()
                && matches!(three[1].token.family, Family::Mark | Family::Keyword)
            {
                inner.entry(three[1].token.terminal).or_default().add(
                    [&three[0], &three[2]].iter().all(|node| node.token.family != Family::Layout),
                );
            }
        }
        self.infixes = &mostly(inner, 0.7) - &self.inner_dividers;
    }

    /// Where line breaks show nothing, a semicolon may still end examples, or what stands in braces.
    pub(super) fn find_semicolon(&mut self, lexer: &Lexer, regions: &[Region]) {
        let (brace, Some(semicolon)) = (lexer.literal("{"), lexer.literal(";")) else { return };
        for opener in [brace, None] {
            let mut ends = Tally::default();
            for last in regions
                .iter()
                .filter(|region| region.opener() == opener)
                .filter_map(|region| region.nodes.last())
            {
                if Some(last.token.terminal) != brace {
                    ends.add(last.token.terminal == semicolon);
                }
            }
            if ends.hits >= ENOUGH && ends.share() >= 0.7 {
                self.terminator = Some(semicolon);
                self.blocks.extend([None, opener]);
            }
        }
    }

    /// `else` lines up with the line that opens its region, and `then` ends that line.
    pub(super) fn find_inner_dividers(&mut self, blocks: &[Region]) {
        let [mut keywords, mut ends, mut headed] =
            [(); 3].map(|()| FxHashMap::<Terminal, Tally>::default());
        for region in blocks {
            let nodes = Vec::from_iter(
                region.nodes.iter().filter(|node| node.token.family != Family::Layout),
            );
            for (at, Node { token, group }) in nodes.iter().enumerate() {
                if token.family == Family::Keyword && group.is_none() {
                    let open = region.open.filter(|open| {
                        open.family == Family::Keyword && open.indentation == token.indentation
                    });
                    let starts_line = at > 0 && nodes[at - 1].token.line < token.line;
                    let ends_line = nodes
                        .get(at + 1)
                        .is_some_and(|next| next.token.indentation > token.indentation);
                    keywords
                        .entry(token.terminal)
                        .or_default()
                        .add(open.is_some() && (starts_line || ends_line));
                    if starts_line || ends_line {
                        ends.entry(token.terminal).or_default().add(!starts_line);
                    }
                }
            }
        }
        self.inner_dividers = mostly(keywords, 0.4);
        self.heading_ends = &mostly(ends, 0.7) & &self.inner_dividers;
        for region in blocks.iter().filter(|region| is_keyword_pair(region)) {
            let Some((open, first)) = region.open.zip(region.nodes.first()) else { continue };
            let is_ended =
                region.nodes.iter().any(|node| self.heading_ends.contains(&node.token.terminal));
            headed.entry(open.terminal).or_default().add(
                first.token.line == open.line && first.token.family != Family::Layout && !is_ended,
            );
        }
        self.headed = mostly(headed, 0.9);
    }

    /// A continuation, such as `else` or `except`, starts no block, and follows a statement that
    /// starts with a keyword. An attachment is the reverse.
    pub(super) fn find_continuations(&mut self, blocks: &[Region]) {
        let [mut follows_keyword, mut precedes_keyword] =
            [(); 2].map(|()| FxHashMap::<Terminal, Tally>::default());
        let mut leaders = BTreeMap::<Terminal, BTreeMap<Terminal, usize>>::new();
        let (mut firsts, mut followers) =
            (BTreeSet::new(), BTreeMap::<Terminal, Vec<Option<Terminal>>>::new());
        for region in blocks {
            let heads = self.parts(region).into_iter().filter_map(|part| match part {
                Part::Statement(nodes) => Some(nodes[0].token),
                _ => None,
            });
            let heads = Vec::from_iter(heads);
            firsts.extend(heads.first().map(|head| head.terminal));
            for (at, head) in heads.iter().enumerate() {
                let (before, next) = (heads[..at].last(), heads.get(at + 1));
                if let (Family::Keyword, Some(before)) = (head.family, before) {
                    follows_keyword
                        .entry(head.terminal)
                        .or_default()
                        .add(before.family == Family::Keyword);
                    *leaders
                        .entry(head.terminal)
                        .or_default()
                        .entry(before.terminal)
                        .or_default() += 1;
                }
                if head.family == Family::Keyword && self.terminator.is_some() {
                    followers.entry(head.terminal).or_default().push(
                        next.filter(|next| next.family == Family::Keyword)
                            .map(|next| next.terminal),
                    );
                } else if matches!(head.family, Family::Mark | Family::Variable)
                    && self.layout.is_some()
                {
                    let leads = next.is_some_and(|next| {
                        next.family == Family::Keyword || next.terminal == head.terminal
                    });
                    precedes_keyword.entry(head.terminal).or_default().add(leads);
                }
            }
        }
        let continuations =
            mostly(follows_keyword, 0.95).into_iter().filter(|keyword| !firsts.contains(keyword));
        let with_leader = |keyword: Terminal| {
            Some((keyword, *leaders[&keyword].iter().max_by_key(|&(_, count)| count)?.0))
        };
        self.continuations = continuations.filter_map(with_leader).collect();
        self.attachments = mostly(precedes_keyword, 1.0);
        // `do …` always has a `while` after it.
        let is_bound = |(first, nexts): &(Terminal, Vec<Option<Terminal>>)| {
            nexts.len() >= 2
                && nexts
                    .iter()
                    .all(|next| next.is_some_and(|next| next != *first) && *next == nexts[0])
        };
        self.attachments.extend(followers.into_iter().filter(is_bound).map(|(first, _)| first));
    }
}

/// The terminals of which something is so in at least this share of two or more cases.
fn mostly(tallies: FxHashMap<Terminal, Tally>, share: f64) -> FxHashSet<Terminal> {
    tallies
        .into_iter()
        .filter(|(_, tally)| tally.all >= 2 && tally.share() >= share)
        .map(|(terminal, _)| terminal)
        .collect()
}
