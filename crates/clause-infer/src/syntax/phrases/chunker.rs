//! From token trees to the phrases of the treebank.
//!
//! [`Statements`] cuts a region into clauses, [`segments`] cuts those into operations and frames,
//! and [`Values`] joins some of them again. This module only puts the results together.

use super::mixfix::Mixfixes;
use super::operations::{LabelledNode, Segment, segments};
use super::operators::{Clause, LeftContext, OperatorTable, items};
use super::statements::{Part, Statement, Statements};
use super::treebank::{Bracket, ClauseKind, Constituent, Label, Lead, Neighbour, Phrase};
use super::values::{ValueContext, Values, value_contexts};
use crate::syntax::declarations::Declarations;
use crate::syntax::lexical::Family;
use crate::syntax::nesting::{Node, Region};

/// How deep values nest without brackets, as in a chain of conditionals.
const MAX_DEPTH: usize = 8;

pub(crate) struct Chunker<'s> {
    statements: &'s Statements,
    declarations: &'s Declarations,
    /// `None` where every space counts, so that there are no expressions.
    expressions: Option<(OperatorTable<'s>, Values)>,
}

impl<'s> Chunker<'s> {
    pub(crate) fn new(
        statements: &'s Statements,
        declarations: &'s Declarations,
        regions: &[Region],
        has_expressions: bool,
    ) -> Self {
        let expressions = has_expressions.then(|| {
            let table = OperatorTable::new(statements, regions);
            let values = Values::new(&table, &table.clauses(regions));
            (table, values)
        });
        Self { statements, declarations, expressions }
    }

    pub(crate) fn region<'t>(&self, region: &Region<'_, 't>) -> Phrase<'t> {
        self.parts(LeftContext::of(region), self.statements.parts(region))
    }

    fn parts<'t>(&self, context: LeftContext, parts: Vec<Part<'_, 't>>) -> Phrase<'t> {
        let mut phrase = Vec::new();
        for part in parts {
            match part {
                Part::Frame(nodes) => phrase.extend(self.clause(Clause { context, nodes })),
                Part::List(nodes) => {
                    phrase
                        .push(Constituent::around(Label::List(Neighbour::Edge), self.list(nodes)));
                }
                Part::Body(body) => {
                    let mut inside = Vec::new();
                    for statement in body.into_iter().map(|parts| self.statement(parts)) {
                        let separator = Constituent::leaf(Label::Separator, statement.token);
                        inside.extend((!inside.is_empty()).then_some(separator));
                        inside.push(statement);
                    }
                    phrase.push(Constituent::around(Label::Body, inside));
                }
                Part::Nested(parts) => {
                    phrase.push(Constituent::around(Label::Statement, vec![self.statement(parts)]));
                }
            }
        }
        with_lookahead(phrase)
    }

    fn statement<'t>(&self, parts: Statement<'_, 't>) -> Constituent<'t> {
        let phrase = self.parts(LeftContext::Statement, parts);
        let last = phrase.last().filter(|last| {
            matches!(last.label, Label::Token(_) | Label::Group(_))
                && (last.token.family == Family::Layout
                    || self.statements.has_terminator() && last.token.family == Family::Mark
                    || last.token.text == ";")
        });
        let kind = ClauseKind { lead: lead(&phrase), last: last.map(|last| last.token.terminal) };
        Constituent::around(Label::Clause(kind), phrase)
    }

    fn list<'t>(&self, nodes: &[Node<'t>]) -> Phrase<'t> {
        let none = Mixfixes::default();
        let mixfixes = self.expressions.as_ref().map_or(&none, |(own, _)| &own.mixfixes);
        let (mut list, mut items) = (Vec::new(), items(mixfixes, nodes));
        // A list with holes, such as `[a, , b]`, is one item.
        if items.iter().any(|item| item[0].is(",")) {
            items = vec![nodes];
        }
        for (at, &item) in items.iter().enumerate() {
            let (nodes, comma) = match item {
                [front @ .., last] if last.is(",") && !front.is_empty() => (front, Some(last)),
                _ => (item, None),
            };
            let phrase = with_lookahead(self.clause(Clause { context: LeftContext::Item, nodes }));
            // A comprehension, or a mark alone, differs from the items that start as it does.
            let last = phrase.iter().skip(usize::from(phrase.len() > 1)).find(|item| {
                item.is_keyword() || phrase.len() == 1 && matches!(item.label, Label::Token(_))
            });
            let kind =
                ClauseKind { lead: lead(&phrase), last: last.map(|last| last.token.terminal) };
            list.push(Constituent::around(Label::Clause(kind), phrase));
            let label = if at + 1 < items.len() { Label::Separator } else { Label::TrailingComma };
            list.extend(comma.map(|comma| Constituent::leaf(label, comma.token)));
        }
        list
    }

    fn clause<'t>(&self, clause: Clause<'_, 't>) -> Phrase<'t> {
        let Some(expressions @ (table, _)) = &self.expressions else {
            return clause.nodes.iter().map(|node| self.frame(node)).collect();
        };
        let segments = segments(table, clause);
        self.segments(expressions, &segments, &value_contexts(clause.context, &segments), 0)
    }

    /// The constituents of a clause or, at some `depth`, of a value in it.
    fn segments<'t>(
        &self,
        expressions @ (table, values): &(OperatorTable, Values),
        segments: &[Segment<'_, 't>],
        value_contexts: &[Option<ValueContext>],
        depth: usize,
    ) -> Phrase<'t> {
        let (mut phrase, mut at) = (Vec::new(), 0);
        while let Some(segment) = segments.get(at) {
            let governed = value_contexts[at].filter(|_| depth == 0 || at > 0 && depth < MAX_DEPTH);
            let end =
                at + governed.map_or(0, |governed| values.length(table, governed, &segments[at..]));
            phrase.push(match segment {
                _ if end > at => {
                    let (segments, value_contexts) = (&segments[at..end], &value_contexts[at..]);
                    let value = self.segments(expressions, segments, value_contexts, depth + 1);
                    Constituent::around(Label::Value(Neighbour::Edge), with_lookahead(value))
                }
                Segment::Frame(node, _) => self.frame(node),
                Segment::Specifiers(nodes) => {
                    let inside = nodes.iter().map(|node| self.frame(node)).collect();
                    Constituent::around(Label::Specifiers(declared(&segments[at + 1..])), inside)
                }
                Segment::Operation(pieces) => {
                    Constituent::around(Label::Operation(Neighbour::Edge), self.operation(pieces))
                }
            });
            at = end.max(at + 1);
        }
        phrase
    }

    fn operation<'t>(&self, pieces: &[LabelledNode<'_, 't>]) -> Phrase<'t> {
        let item = |run: &[LabelledNode<'_, 't>]| match run[0].0 {
            Label::Infix(_) | Label::Connective(_) | Label::Prefix(_) | Label::Cast(_) => {
                self.constituent(run[0])
            }
            _ => {
                let inside = run.iter().rev().map(|&piece| self.constituent(piece)).collect();
                Constituent { label: Label::Operand, token: run[0].1.token, inside }
            }
        };
        pieces.chunk_by(|_, (next, _)| next.is_suffix()).map(item).collect()
    }

    fn frame<'t>(&self, node: &Node<'t>) -> Constituent<'t> {
        let group = Label::Group(Bracket { open: node.token.terminal, is_marked: false });
        self.constituent((if node.group.is_some() { group } else { Label::of(node.token) }, node))
    }

    fn constituent<'t>(&self, (mut label, node): LabelledNode<'_, 't>) -> Constituent<'t> {
        if let Label::Group(bracket) = &mut label {
            bracket.is_marked |= self.declarations.is_marked(node);
        }
        let inside = node.region().map_or_else(Vec::new, |region| self.region(&region));
        Constituent { label, token: node.token, inside }
    }
}

/// Notes in the label of each expression and list of `phrase` what follows it.
fn with_lookahead(mut phrase: Phrase) -> Phrase {
    for at in 1..phrase.len() {
        let follower = match is_declarator(&phrase, at - 1) {
            true => Neighbour::AfterDeclarator,
            false => phrase[at].label.as_neighbour(),
        };
        if let Label::Value(next) | Label::Operation(next) | Label::List(next) =
            &mut phrase[at - 1].label
        {
            *next = follower;
        }
    }
    phrase
}

/// How many expressions a run of specifiers has after it: `static` takes a type and a name, and
/// `static int` only a name.
fn declared(rest: &[Segment]) -> u8 {
    let ends_name =
        |node: &Node| node.is_keyword() || [",", ";", "=", "{", ":"].contains(&node.token.text);
    match rest {
        [Segment::Operation(_), Segment::Operation(_), ..] => 2,
        [Segment::Operation(_), Segment::Frame(next, _), ..] => ends_name(next).into(),
        [Segment::Operation(_)] => 1,
        _ => 0,
    }
}

/// Whether the constituent at `at`, which is not the last, declares a variable after specifiers.
fn is_declarator(phrase: &[Constituent], at: usize) -> bool {
    /// How many constituents back a keyword such as `throws` is looked for.
    const LOOKBEHIND: usize = 16;
    let is_call = |operand: &Constituent| {
        operand.inside.first().is_some_and(|last| last.label.is_suffix() && last.token.text == "(")
    };
    phrase[0].label == Label::Specifiers(1)
        && (at == 1 || at > 1 && phrase[at - 1].token.text == ",")
        && [",", ";", "="].contains(&phrase[at + 1].token.text)
        && !phrase[at].inside.iter().any(is_call)
        && !phrase[..=at].iter().rev().take(LOOKBEHIND).any(Constituent::is_keyword)
}

fn lead(phrase: &[Constituent]) -> Lead {
    let Constituent { label, token, .. } = phrase[0];
    match label {
        Label::Value(next) | Label::Operation(next) => Lead::Expression(next),
        Label::Specifiers(_) => Lead::Specifiers,
        Label::Any(_) => Lead::Expression(Neighbour::Edge),
        _ if token.family == Family::Keyword => Lead::Keyword(token.terminal),
        _ => Lead::Mark(token.terminal),
    }
}
