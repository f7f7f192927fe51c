//! Where statements end.
//!
//! They end at a terminator, or where a line starts that is indented no further than the statement
//! before it. A boundary that is missed only makes one long statement, whereas a false one would
//! let fragments stand alone. So in doubt there is none.

mod evidence;

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;
use cfg_core::lexer::Lexer;

use super::keyword_pairs::KeywordPairs;
use crate::syntax::lexical::{Family, Gap};
use crate::syntax::nesting::{Node, Region};

/// How deep statements nest without brackets, as in a chain of `else if`.
const MAX_DEPTH: usize = 24;

/// One part of a region or a statement.
pub(super) enum Part<'a, 't> {
    /// Tokens and expressions.
    Frame(&'a [Node<'t>]),
    /// The same, in which commas part items.
    List(&'a [Node<'t>]),
    Body(Vec<Statement<'a, 't>>),
    /// One statement, as after `if (…)`.
    Nested(Statement<'a, 't>),
}

pub(super) type Statement<'a, 't> = Vec<Part<'a, 't>>;

/// How the examples write statements.
#[derive(Default)]
pub(crate) struct Statements {
    /// Whether there are statements and lists at all. A log has none.
    is_code: bool,
    /// The mark that ends most statements, if one does.
    terminator: Option<Terminal>,
    /// Whether the lexer gives line breaks, which then end statements.
    has_layout: bool,
    /// Whether the lexer tells `f(` from `f (`.
    has_immediate_calls: bool,
    /// Whether a block often ends in an expression with no terminator.
    has_tails: bool,
    pairs: KeywordPairs,
    /// The marks and keywords that can start a statement, and those that can end one.
    starters: BTreeSet<Terminal>,
    enders: BTreeSet<Terminal>,
    /// The openers of the regions that often hold statements.
    blocks: BTreeSet<Terminal>,
    /// Keywords that parentheses follow, as they do `while`.
    headings: BTreeSet<Terminal>,
    /// Keywords that start a label, as `case` does.
    labels: BTreeSet<Terminal>,
    /// Keywords that continue a statement, such as `else`, with the keyword that starts it.
    continuations: BTreeMap<Terminal, Terminal>,
    /// Keywords whose statement goes on to a certain other, as `do` does to `while`.
    sequels: BTreeMap<Terminal, Terminal>,
}

impl Statements {
    pub(crate) fn new(lexer: &Lexer, regions: &[Region]) -> Self {
        let mut own = Self {
            terminator: evidence::terminator(lexer, regions),
            is_code: true,
            has_immediate_calls: lexer
                .terminals()
                .any(|own| lexer.base(own) != own && lexer.name(lexer.base(own)) == "("),
            has_layout: lexer.layout().is_some(),
            pairs: KeywordPairs::new(regions),
            ..Self::default()
        };
        own.study_tokens(regions);
        own.find_blocks(regions);
        own.find_continuations(regions);
        own
    }

    pub(crate) fn has_terminator(&self) -> bool {
        self.terminator.is_some()
    }

    pub(super) fn has_immediate_calls(&self) -> bool {
        self.has_immediate_calls
    }

    /// Whether groups with this opener often hold statements.
    pub(crate) fn opens_blocks(&self, opener: Terminal) -> bool {
        self.blocks.contains(&opener)
    }

    pub(super) fn is_heading(&self, keyword: &Node, group: &Node) -> bool {
        self.headings.contains(&keyword.token.terminal) && group.opens("(")
    }

    /// Whether `region` holds statements, and not a list.
    pub(crate) fn is_block(&self, region: &Region) -> bool {
        let Some(open) = region.open else {
            let is_code = self.has_terminator() || self.has_layout || !self.blocks.is_empty();
            return is_code || self.shows_statements(region.nodes);
        };
        if open.family != Family::Mark {
            return true;
        } else if !self.opens_blocks(open.terminal) && open.text != "{" && !self.has_layout {
            return false;
        }
        // One statement alone looks like one item, so the layout and the first token must tell.
        let is_lone_statement = |first: &Node| {
            let is_pair = region.nodes.get(1).is_some_and(|second| second.is(":"));
            let is_vertical = first.token.gap == Gap::LineBreak
                && !region.nodes.iter().any(|node| node.is(","))
                && !self.has_terminator();
            let is_tail =
                self.has_tails && !is_pair && !region.nodes.iter().any(|node| node.is(","));
            is_vertical
                || is_tail
                || first.is_keyword() && !is_pair && !has_wrapped_comma(region.nodes)
        };
        self.shows_statements(region.nodes)
            || open.text == "{"
                && self.opens_blocks(open.terminal)
                && region.nodes.first().is_some_and(is_lone_statement)
    }

    /// The parts of `region`, none of which is empty.
    pub(super) fn parts<'a, 't>(&self, region: &Region<'a, 't>) -> Vec<Part<'a, 't>> {
        let mut parts = Vec::new();
        if !self.is_code {
            parts.extend((!region.nodes.is_empty()).then_some(Part::Frame(region.nodes)));
        } else if region.is_keyword_pair() {
            for section in self.pairs.sections(region) {
                let [heading, body] = self.pairs.split(&section);
                parts.extend((!heading.is_empty()).then_some(Part::Frame(heading)));
                parts.extend(self.body(body));
            }
        } else if self.is_block(region) {
            parts.extend(self.body(region.nodes));
        } else {
            let is_frame = |node: &Node| node.is(";") || node.token.family == Family::Layout;
            let runs = region.nodes.chunk_by(|one, next| !is_frame(one) && !is_frame(next));
            parts.extend(
                runs.map(|run| if is_frame(&run[0]) { Part::Frame(run) } else { Part::List(run) }),
            );
        }
        debug_assert!(!parts.iter().any(|part| matches!(part, Part::Frame([]) | Part::List([]))));
        parts
    }

    fn body<'a, 't>(&self, nodes: &'a [Node<'t>]) -> Option<Part<'a, 't>> {
        let (mut body, mut runs) = (Vec::new(), self.split(nodes).into_iter().peekable());
        while let Some(run) = runs.next() {
            let mut statement = self.statement(run, 0);
            // A label owns the statements up to the next.
            if self.is_label(run) {
                let owned = std::iter::from_fn(|| runs.next_if(|next| !self.is_label(next)));
                let owned = Vec::from_iter(owned.map(|run| self.statement(run, 0)));
                statement.extend((!owned.is_empty()).then_some(Part::Body(owned)));
            }
            body.push(statement);
        }
        (!body.is_empty()).then_some(Part::Body(body))
    }

    /// A statement, with those that follow its heading and its continuation.
    fn statement<'a, 't>(&self, nodes: &'a [Node<'t>], depth: usize) -> Statement<'a, 't> {
        let has_heading = match nodes {
            [first, second, third, ..] if self.has_terminator() && depth < MAX_DEPTH => {
                let is_named = first.token.family == Family::Name
                    && second.is(":")
                    && (third.token.gap == Gap::LineBreak || third.is_keyword());
                self.is_heading(first, second) || is_named && !self.headings.is_empty()
            }
            _ => false,
        };
        if !has_heading {
            return vec![Part::Frame(nodes)];
        }
        let (lead, (heading, rest)) = (nodes[0].token.terminal, nodes.split_at(2));
        // An `else` belongs to the nearest `if`.
        let mut open = 0;
        let end = rest.iter().position(|node| {
            open += i32::from(node.token.terminal == lead);
            open -= i32::from(self.continuations.get(&node.token.terminal) == Some(&lead));
            open < 0
        });
        let nested = |nodes| Part::Nested(self.statement(nodes, depth + 1));
        match end.filter(|&end| 0 < end && end + 1 < rest.len()) {
            Some(end) => {
                let [first, second] = [&rest[..end], &rest[end + 1..]].map(nested);
                vec![Part::Frame(heading), first, Part::Frame(&rest[end..=end]), second]
            }
            None => vec![Part::Frame(heading), nested(rest)],
        }
    }

    /// Cuts `nodes` at the boundaries of statements and after labels.
    fn split<'a, 't>(&self, nodes: &'a [Node<'t>]) -> Vec<&'a [Node<'t>]> {
        let cut = |cuts_at_commas: bool| {
            let (mut runs, mut start, mut awaited) = (Vec::new(), 0, None);
            for at in 0..nodes.len() {
                let terminal = nodes[at].token.terminal;
                let is_boundary = at > start
                    && awaited.is_none()
                    && !self.continuations.contains_key(&terminal)
                    && (self.is_boundary(&nodes[start..at], &nodes[at..])
                        || cuts_at_commas && has_wrapped_comma(&nodes[at - 1..=at]));
                if is_boundary {
                    runs.push(&nodes[std::mem::replace(&mut start, at)..at]);
                }
                let sequel = self.sequels.get(&terminal).copied();
                awaited = awaited.filter(|&awaited| awaited != terminal).or(sequel);
            }
            runs.extend((start < nodes.len()).then(|| &nodes[start..]));
            debug_assert_eq!(runs.iter().map(|run| run.len()).sum::<usize>(), nodes.len());
            runs
        };
        // The arms of a `match` end in braces or else in commas.
        let runs = cut(false);
        let is_mixed = runs.len() > 1
            && self.has_terminator()
            && !nodes.iter().any(|node| Some(node.token.terminal) == self.terminator);
        if is_mixed { cut(true) } else { runs }
    }

    /// Whether `statement` is whole, and `rest` starts another. Neither is empty.
    fn is_boundary(&self, statement: &[Node], rest: &[Node]) -> bool {
        let (last, next) = (&statement[statement.len() - 1], &rest[0]);
        if self.is_label(statement) || Some(last.token.terminal) == self.terminator {
            return true;
        } else if self.has_layout {
            let is_indent = next.token.family == Family::Layout && next.group.is_some();
            return last.token.family == Family::Layout && !is_indent;
        }
        let is_parted = next.token.gap == Gap::LineBreak
            && next.token.indentation <= statement[0].token.indentation;
        let can_end = match self.terminator {
            Some(_) => last.opens("{"),
            None => {
                last.group.is_some()
                    || last.token.family.is_open()
                    || self.enders.contains(&last.token.terminal)
            }
        };
        // An operator at the start of a line has a space after it, and a prefix has none.
        let is_infix = next.group.is_none()
            && next.token.family == Family::Mark
            && rest.get(1).is_none_or(|second| second.token.gap != Gap::Nothing);
        let can_start = next.token.family.is_open()
            || self.starters.contains(&next.token.terminal) && !is_infix && !next.opens("{");
        is_parted && can_end && can_start
    }

    fn is_label(&self, nodes: &[Node]) -> bool {
        let [first, .., last] = nodes else { return false };
        last.is(":") && self.labels.contains(&first.token.terminal)
    }

    /// Whether `nodes` are several statements, or end as only a statement does.
    fn shows_statements(&self, nodes: &[Node]) -> bool {
        let is_ended = nodes.last().is_some_and(|last| {
            Some(last.token.terminal) == self.terminator
                || last.token.family == Family::Layout && !has_wrapped_comma(nodes)
        });
        is_ended || self.split(nodes).len() > 1
    }
}

/// Whether a line ends in a comma among `nodes`, as the lines of a list do.
fn has_wrapped_comma(nodes: &[Node]) -> bool {
    nodes.windows(2).any(|two| two[0].is(",") && two[1].token.gap == Gap::LineBreak)
}
