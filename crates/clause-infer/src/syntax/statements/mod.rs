//! Where statements end, as the layout of the examples shows it.
//!
//! People start a statement on a new line, indented no further than the one before. A pair of
//! symbols that is mostly parted in this way is a boundary wherever it stands, also within a line.

mod evidence;

use std::collections::BTreeMap;

use cfg_core::Terminal;
use cfg_core::lexer::{Layout, Lexer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lexical::{Family, Gap};
use super::nesting::{Node, Pairs, Region};
use super::roles::Roles;

/// The fewest observations from which a habit is trusted.
const ENOUGH: usize = 3;

/// How often something was so, out of how many times.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    pub(super) hits: usize,
    pub(super) all: usize,
}

impl Tally {
    pub(super) fn add(&mut self, is_hit: bool) {
        self.hits += usize::from(is_hit);
        self.all += 1;
    }

    pub(super) fn share(self) -> f64 {
        self.hits as f64 / self.all.max(1) as f64
    }
}

/// One part of a block.
pub(super) enum Part<'a, 't> {
    Statement(&'a [Node<'t>]),
    /// What stands between `if` and `then`, or after `function`.
    Heading(&'a [Node<'t>]),
    /// A token that divides the region of a keyword pair, or a line break that ends no statement.
    Divider(&'a Node<'t>),
}

#[derive(Default)]
pub(super) struct Statements {
    /// `NEWLINE` and `INDENT`, if the lexer has them. They then say where statements end.
    layout: Option<(Terminal, Option<Terminal>)>,
    comma: Option<Terminal>,
    colon: Option<Terminal>,
    /// The openers of the regions that hold statements. `None` is a whole example.
    blocks: FxHashSet<Option<Terminal>>,
    /// The openers and the marks before them after which they hold no statements after all.
    lists: FxHashSet<(Terminal, Terminal)>,
    /// The mark that ends most statements, if one does.
    terminator: Option<Terminal>,
    /// How often a line break parts each pair of terminals, follows each, and precedes each.
    between: FxHashMap<(Terminal, Terminal), Tally>,
    after: FxHashMap<Terminal, Tally>,
    before: FxHashMap<Terminal, Tally>,
    /// Keywords that divide the regions of keyword pairs, wherever they stand there.
    inner_dividers: FxHashSet<Terminal>,
    /// The tokens after which a line goes on.
    infixes: FxHashSet<Terminal>,
    /// The dividers that end a heading.
    heading_ends: FxHashSet<Terminal>,
    /// The openers whose regions start with a heading that no keyword ends.
    headed: FxHashSet<Terminal>,
    /// Keywords that continue the statement before them, with the keyword that mostly starts it.
    continuations: FxHashMap<Terminal, Terminal>,
    /// Marks that start a line which belongs to the statement after it, as a decorator does.
    attachments: FxHashSet<Terminal>,
}

impl Statements {
    pub(super) fn new(lexer: &Lexer, regions: &[Region]) -> Self {
        let layout = lexer.layout().map(|(_, tokens)| (tokens.newline, tokens.indent));
        let mut statements = Self {
            layout,
            comma: lexer.literal(","),
            colon: lexer.literal(":"),
            ..Self::default()
        };
        statements.find_blocks(regions);
        let blocks: Vec<Region> =
            regions.iter().copied().filter(|region| statements.is_block(region)).collect();
        statements.find_inner_dividers(&blocks);
        statements.find_infixes(regions);
        for region in &blocks {
            for two in region.nodes.windows(2) {
                let (one, next) = (two[0].token.terminal, two[1].token.terminal);
                if !statements.inner_dividers.contains(&one)
                    && !statements.inner_dividers.contains(&next)
                {
                    let is_parted = statements.is_parted(region, &two[0], &two[1]);
                    statements.between.entry((one, next)).or_default().add(is_parted);
                    statements.after.entry(one).or_default().add(is_parted);
                    statements.before.entry(next).or_default().add(is_parted);
                }
            }
        }
        let boundaries: usize = statements.after.values().map(|tally| tally.hits).sum();
        let ends_most = |&(&terminal, tally): &(&Terminal, &Tally)| {
            let is_mark =
                !lexer.name(terminal).starts_with(|c: char| c.is_alphabetic() || "([{".contains(c));
            is_mark && tally.share() > 0.7 && 2 * tally.hits > boundaries
        };
        statements.terminator =
            statements.after.iter().find(ends_most).map(|(&terminal, _)| terminal);
        if statements.terminator.is_none() && layout.is_none() {
            statements.find_semicolon(lexer, regions);
        }
        statements.find_continuations(&Vec::from_iter(
            regions.iter().copied().filter(|region| statements.is_block(region)),
        ));
        statements
    }

    pub(super) fn has_terminator(&self) -> bool {
        self.terminator.is_some()
    }

    /// Whether groups with this opener mostly hold statements.
    pub(super) fn opens_blocks(&self, opener: Option<Terminal>) -> bool {
        self.blocks.contains(&opener)
    }

    /// Whether `region` holds statements. Braces after `=` may hold a list, though others do.
    pub(super) fn is_block(&self, region: &Region) -> bool {
        let is_list = match (region.open, region.before) {
            (Some(open), _) if open.family != Family::Mark => false,
            (Some(_), _) if self.terminator.is_some() => {
                region.nodes.first().is_some_and(|first| first.token.family != Family::Keyword)
                    && region.nodes.iter().all(|node| Some(node.token.terminal) != self.terminator)
            }
            (Some(open), Some(before)) => self.lists.contains(&(open.terminal, before.terminal)),
            _ => false,
        };
        self.opens_blocks(region.opener()) && !is_list
    }

    /// The statements, headings and dividers of a block.
    pub(super) fn parts<'a, 't>(&self, region: &Region<'a, 't>) -> Vec<Part<'a, 't>> {
        let (mut parts, mut start, nodes) = (Vec::new(), 0, region.nodes);
        // The first token of the line or statement that the last boundary started.
        let mut lead = None;
        let mut in_heading = false;
        let part = |start: usize, end: usize| {
            let ends_heading =
                nodes.get(end).is_some_and(|next| self.heading_ends.contains(&next.token.terminal));
            let is_first =
                start == 0 && region.opener().is_some_and(|open| self.headed.contains(&open));
            let kind = if ends_heading || is_first { Part::Heading } else { Part::Statement };
            (start < end).then(|| kind(&nodes[start..end]))
        };
        for (at, node) in nodes.iter().enumerate() {
            let terminal = node.token.terminal;
            if at == 0 || self.inner_dividers.contains(&nodes[at - 1].token.terminal) {
                let mut rest = nodes[at..].iter().map(|node| node.token.terminal);
                let divider = rest.find(|terminal| self.inner_dividers.contains(terminal));
                in_heading = is_keyword_pair(region)
                    && divider.is_some_and(|divider| self.heading_ends.contains(&divider));
            }
            // A heading may run over several lines.
            let is_wrapped = in_heading || (at > 1 && self.wraps(&nodes[at - 2], &nodes[at - 1]));
            let is_boundary =
                at == start || (!is_wrapped && self.is_boundary(region, &nodes[at - 1], node));
            let is_divider = self.inner_dividers.contains(&terminal) && is_keyword_pair(region)
                || is_boundary && self.layout.is_some_and(|(newline, _)| newline == terminal);
            let is_attached = lead.is_some_and(|lead| self.attachments.contains(&lead));
            if is_divider
                || (is_boundary && !is_attached && !self.continuations.contains_key(&terminal))
            {
                parts.extend(part(start, at));
                start = at + usize::from(is_divider);
                parts.extend(is_divider.then_some(Part::Divider(node)));
            }
            lead = if is_boundary { Some(terminal) } else { lead };
        }
        parts.extend(part(start, nodes.len()));
        parts
    }

    /// How many of a statement's nodes introduce a further statement, as `while (…)` does.
    pub(super) fn heading_length(&self, roles: &Roles, nodes: &[Node]) -> usize {
        let length = match self.layout {
            Some((newline, _))
                if self.attachments.contains(&nodes[0].token.terminal)
                    && nodes[0].token.family != Family::Keyword =>
            {
                nodes.iter().position(|node| node.token.terminal == newline).map_or(0, |at| at + 1)
            }
            _ if nodes.len() > 1 && nodes[1].token.text == "(" && roles.is_heading(nodes, 1) => 2,
            // A label, or a `case`.
            _ if self.terminator.is_some() && !roles.is_specifier(&nodes[0]) => {
                let colon =
                    nodes.iter().position(|node| ["?", ":", "="].contains(&node.token.text));
                let is_label = |&at: &usize| {
                    nodes[at].token.text == ":"
                        && (at == 1 || nodes[0].token.family == Family::Keyword)
                };
                colon
                    .filter(is_label)
                    .filter(|&at| nodes[at].token.gap == Gap::Nothing && roles.has_labels())
                    .map_or(0, |at| at + 1)
            }
            _ => 0,
        };
        if length < nodes.len() { length } else { 0 }
    }

    /// Where among `nodes` a keyword continues a statement that starts with `first`.
    pub(super) fn continuation(&self, first: Terminal, nodes: &[Node]) -> Option<usize> {
        (1..nodes.len())
            .find(|&at| self.continuations.get(&nodes[at].token.terminal) == Some(&first))
    }

    /// Whether the heading of `node`, a keyword pair, can consist of brackets.
    pub(super) fn has_bracketed_heading(&self, node: &Node) -> bool {
        self.headed.contains(&node.token.terminal)
    }

    /// The layout under which a line break ends a statement or an example, unless a mark does that.
    pub(super) fn line_layout(&self, pairs: &Pairs, regions: &[Region]) -> Option<Layout> {
        let boundaries: usize = self.after.values().map(|tally| tally.hits).sum();
        let is_broken = |region: &&Region| {
            region.nodes.iter().skip(1).any(|node| node.token.gap == Gap::LineBreak)
        };
        let (tops, insides): (Vec<&Region>, Vec<&Region>) =
            regions.iter().partition(|region| region.open.is_none());
        let breaks_only_inside = !tops.iter().any(is_broken)
            && insides.iter().any(is_broken)
            && 2 * tops.iter().filter(|top| top.nodes.len() > 1).count() > tops.len();
        // Line breaks must still count in a function that is passed as an argument.
        let mut hosts = FxHashSet::default();
        for region in regions.iter().rev() {
            let holds = |node: &Node| {
                node.region().is_some_and(|inner| {
                    self.is_block(&inner)
                        && inner.nodes.iter().any(|node| node.token.gap == Gap::LineBreak)
                })
            };
            hosts.extend(region.opener().filter(|_| region.nodes.iter().any(holds)));
        }
        let is_loose = |&(open, _): &(Terminal, Terminal)| {
            !self.opens_blocks(Some(open)) && !hosts.contains(&open)
        };
        let brackets = pairs.0.iter().map(|(&open, &close)| (open, close)).filter(is_loose);
        // Lone names, as the fields of a query are, need only space between them.
        let neighbours = insides.iter().flat_map(|region| region.nodes.windows(2));
        let lone = neighbours.filter(|two| {
            two[1].token.gap == Gap::LineBreak
                && two.iter().all(|node| node.token.family == Family::Name)
        });
        if 2 * lone.count() > boundaries.max(ENOUGH) {
            return None;
        }
        let is_plausible =
            (boundaries >= ENOUGH || breaks_only_inside) && self.terminator.is_none();
        is_plausible.then(|| Layout::lines().with_brackets(brackets))
    }

    /// Whether `newline` is a line break that ends no statement, since `last` wants an operand.
    fn wraps(&self, last: &Node, newline: &Node) -> bool {
        self.layout.is_some_and(|(terminal, _)| terminal == newline.token.terminal)
            && self.infixes.contains(&last.token.terminal)
    }

    /// Whether the layout parts two neighbours as it parts statements.
    fn is_parted(&self, region: &Region, one: &Node, next: &Node) -> bool {
        // What follows the heading of a keyword pair is indented, and is a statement all the same.
        let is_heading =
            is_keyword_pair(region) && region.open.is_some_and(|open| open.line == one.token.line);
        next.token.gap == Gap::LineBreak
            && (next.token.indentation <= one.token.indentation || is_heading)
            && ![one, next].iter().any(|node| Some(node.token.terminal) == self.comma)
    }

    fn is_boundary(&self, region: &Region, one: &Node, next: &Node) -> bool {
        let (first, second) = (one.token.terminal, next.token.terminal);
        let opens_body = || {
            region
                .nodes
                .iter()
                .find(|node| node.group.is_some())
                .is_some_and(|first| std::ptr::eq(first, one))
        };
        if one.token.text == "("
            && region.opener().is_some_and(|open| self.headed.contains(&open))
            && opens_body()
        {
            return true;
        }
        if let Some((newline, indent)) = self.layout {
            return (first == newline && Some(second) != indent) || Some(first) == indent;
        }
        let share = |tallies: &FxHashMap<Terminal, Tally>, terminal| {
            tallies
                .get(&terminal)
                .filter(|tally| tally.all >= ENOUGH)
                .map_or(0.0, |tally| tally.share())
        };
        let (after, before) = (share(&self.after, first), share(&self.before, second));
        if self.terminator.is_some() {
            let is_closed = one.group.is_some() && self.opens_blocks(Some(first));
            let goes_on = next.token.gap != Gap::LineBreak && next.token.family != Family::Keyword;
            return Some(first) == self.terminator
                || (is_closed
                    && Some(second) != self.terminator
                    && Some(second) != self.comma
                    && !goes_on);
        } else if one.token.text == ";" {
            return true;
        }
        // A brace on a line of its own still belongs to the heading above it.
        if next.group.is_some() && next.token.family == Family::Mark && after < 0.8 {
            return false;
        }
        match self.between.get(&(first, second)) {
            Some(tally) if tally.all >= ENOUGH => {
                tally.share() > 0.4
                    || ((after >= 0.1 || next.group.is_some()) && self.is_parted(region, one, next))
            }
            _ => {
                after > 0.8
                    || (after > 0.0 || one.group.is_some() || !self.after.contains_key(&first))
                        && (before > 0.8 || self.is_parted(region, one, next))
            }
        }
    }
}

fn is_keyword_pair(region: &Region) -> bool {
    region.open.is_some_and(|open| open.family == Family::Keyword)
}

/// Whether indentation alone makes blocks: one mark, such as `:`, announces most of its rises.
pub(super) fn is_indented(lexer: &Lexer, trees: &[Vec<Node>]) -> bool {
    let (mut announcers, mut rises) = (BTreeMap::<Terminal, usize>::new(), 0);
    for two in trees.iter().flat_map(|nodes| nodes.windows(2)) {
        let (one, next) = (&two[0], two[1].token);
        if next.gap == Gap::LineBreak && next.indentation > one.token.indentation {
            rises += 1;
            if one.token.family == Family::Mark
                && one.group.is_none()
                && !matches!(lexer.name(one.token.terminal), "," | ";")
            {
                *announcers.entry(one.token.terminal).or_default() += 1;
            }
        }
    }
    announcers
        .into_values()
        .any(|count| count >= ENOUGH && 10 * count >= trees.len() && 5 * count >= 3 * rises)
}
