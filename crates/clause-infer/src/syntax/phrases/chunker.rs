//! From nested tokens to phrases.

use super::announcements::Announcements;
use super::operations::{Piece, Segment, segments};
use super::roles::{Clause, Context, Roles, items};
use super::statements::{Part, Statement, Statements};
use super::treebank::{Bracket, Item, Kind, Label, Lead, Neighbour, Phrase};
use super::values::{Place, Values, places};
use crate::syntax::lexical::Family;
use crate::syntax::nesting::{Node, Region};
use crate::syntax::scopes::Declarations;

/// How deep values nest without brackets, as in a chain of conditionals.
const DEEPEST: usize = 8;

pub(crate) struct Chunker<'s> {
    statements: &'s Statements,
    declarations: &'s Declarations,
    /// `None` where every space counts, so that there are no expressions.
    expressions: Option<(Roles<'s>, Values)>,
}

impl<'s> Chunker<'s> {
    pub(crate) fn new(
        statements: &'s Statements,
        declarations: &'s Declarations,
        regions: &[Region],
        has_expressions: bool,
    ) -> Self {
        let expressions = has_expressions.then(|| {
            let roles = Roles::new(statements, regions);
            let values = Values::new(&roles, &roles.clauses(regions));
            (roles, values)
        });
        Self { statements, declarations, expressions }
    }

    pub(crate) fn region<'t>(&self, region: &Region<'_, 't>) -> Phrase<'t> {
        self.parts(Context::of(region), self.statements.parts(region))
    }

    fn parts<'t>(&self, context: Context, parts: Vec<Part<'_, 't>>) -> Phrase<'t> {
        let mut phrase = Vec::new();
        for part in parts {
            match part {
                Part::Frame(nodes) => phrase.extend(self.clause(Clause { context, nodes })),
                Part::List(nodes) => {
                    phrase.push(Item::around(Label::List(Neighbour::Edge), self.list(nodes)));
                }
                Part::Body(body) => {
                    let mut inside = Vec::new();
                    for statement in body.into_iter().map(|parts| self.statement(parts)) {
                        let separator = Item::leaf(Label::Separator, statement.token);
                        inside.extend((!inside.is_empty()).then_some(separator));
                        inside.push(statement);
                    }
                    phrase.push(Item::around(Label::Body, inside));
                }
                Part::Nested(parts) => {
                    phrase.push(Item::around(Label::Statement, vec![self.statement(parts)]));
                }
            }
        }
        with_lookahead(phrase)
    }

    fn statement<'t>(&self, parts: Statement<'_, 't>) -> Item<'t> {
        let phrase = self.parts(Context::Statement, parts);
        let last = phrase.last().filter(|last| {
            matches!(last.label, Label::Token(_) | Label::Group(_))
                && (last.token.family == Family::Layout
                    || self.statements.has_terminator() && last.token.family == Family::Mark
                    || last.token.text == ";")
        });
        let kind = Kind { lead: lead(&phrase), last: last.map(|last| last.token.terminal) };
        Item::around(Label::Clause(kind), phrase)
    }

    fn list<'t>(&self, nodes: &[Node<'t>]) -> Phrase<'t> {
        let none = Announcements::default();
        let announcements = self.expressions.as_ref().map_or(&none, |(own, _)| &own.announcements);
        let (mut list, mut items) = (Vec::new(), items(announcements, nodes));
        // A list with holes, such as `[a, , b]`, is one item.
        if items.iter().any(|item| item[0].is(",")) {
            items = vec![nodes];
        }
        for (at, &item) in items.iter().enumerate() {
            let (nodes, comma) = match item {
                [front @ .., last] if last.is(",") && !front.is_empty() => (front, Some(last)),
                _ => (item, None),
            };
            let phrase = with_lookahead(self.clause(Clause { context: Context::Item, nodes }));
            // A comprehension, or a mark alone, differs from the items that start as it does.
            let last = phrase.iter().skip(usize::from(phrase.len() > 1)).find(|item| {
                item.is_keyword() || phrase.len() == 1 && matches!(item.label, Label::Token(_))
            });
            let kind = Kind { lead: lead(&phrase), last: last.map(|last| last.token.terminal) };
            list.push(Item::around(Label::Clause(kind), phrase));
            let label = if at + 1 < items.len() { Label::Separator } else { Label::TrailingComma };
            list.extend(comma.map(|comma| Item::leaf(label, comma.token)));
        }
        list
    }

    fn clause<'t>(&self, clause: Clause<'_, 't>) -> Phrase<'t> {
        let Some(expressions @ (roles, _)) = &self.expressions else {
            return clause.nodes.iter().map(|node| self.frame(node)).collect();
        };
        let segments = segments(roles, clause);
        self.segments(expressions, &segments, &places(clause.context, &segments), 0)
    }

    /// The items of a clause or, at some `depth`, of a value in it.
    fn segments<'t>(
        &self,
        expressions @ (roles, values): &(Roles, Values),
        segments: &[Segment<'_, 't>],
        places: &[Option<Place>],
        depth: usize,
    ) -> Phrase<'t> {
        let (mut phrase, mut at) = (Vec::new(), 0);
        while let Some(segment) = segments.get(at) {
            let place = places[at].filter(|_| depth == 0 || at > 0 && depth < DEEPEST);
            let end = at + place.map_or(0, |place| values.length(roles, place, &segments[at..]));
            phrase.push(match segment {
                _ if end > at => {
                    let (segments, places) = (&segments[at..end], &places[at..]);
                    let value = self.segments(expressions, segments, places, depth + 1);
                    Item::around(Label::Value(Neighbour::Edge), with_lookahead(value))
                }
                Segment::Frame(node, _) => self.frame(node),
                Segment::Specifiers(nodes) => {
                    let inside = nodes.iter().map(|node| self.frame(node)).collect();
                    Item::around(Label::Specifiers(declared(&segments[at + 1..])), inside)
                }
                Segment::Operation(pieces) => {
                    Item::around(Label::Operation(Neighbour::Edge), self.operation(pieces))
                }
            });
            at = end.max(at + 1);
        }
        phrase
    }

    fn operation<'t>(&self, pieces: &[Piece<'_, 't>]) -> Phrase<'t> {
        let item = |run: &[Piece<'_, 't>]| match run[0].0 {
            Label::Infix(_) | Label::Connective(_) | Label::Prefix(_) | Label::Cast(_) => {
                self.item(run[0])
            }
            _ => {
                let inside = run.iter().rev().map(|&piece| self.item(piece)).collect();
                Item { label: Label::Operand, token: run[0].1.token, inside }
            }
        };
        pieces.chunk_by(|_, (next, _)| next.is_suffix()).map(item).collect()
    }

    fn frame<'t>(&self, node: &Node<'t>) -> Item<'t> {
        let group = Label::Group(Bracket { open: node.token.terminal, is_marked: false });
        self.item((if node.group.is_some() { group } else { Label::of(node.token) }, node))
    }

    fn item<'t>(&self, (mut label, node): Piece<'_, 't>) -> Item<'t> {
        if let Label::Group(bracket) = &mut label {
            bracket.is_marked |= self.declarations.is_marked(node);
        }
        let inside = node.region().map_or_else(Vec::new, |region| self.region(&region));
        Item { label, token: node.token, inside }
    }
}

/// Tells each expression and list of `phrase` what follows it.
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

/// Whether the item at `at`, which is not the last, declares a variable after specifiers.
fn is_declarator(phrase: &[Item], at: usize) -> bool {
    /// How many items back a keyword such as `throws` is looked for.
    const REACH: usize = 16;
    let is_call = |operand: &Item| {
        operand.inside.first().is_some_and(|last| last.label.is_suffix() && last.token.text == "(")
    };
    phrase[0].label == Label::Specifiers(1)
        && (at == 1 || at > 1 && phrase[at - 1].token.text == ",")
        && [",", ";", "="].contains(&phrase[at + 1].token.text)
        && !phrase[at].inside.iter().any(is_call)
        && !phrase[..=at].iter().rev().take(REACH).any(Item::is_keyword)
}

fn lead(phrase: &[Item]) -> Lead {
    let Item { label, token, .. } = phrase[0];
    match label {
        Label::Value(next) | Label::Operation(next) => Lead::Expression(next),
        Label::Specifiers(_) => Lead::Specifiers,
        Label::Any(_) => Lead::Expression(Neighbour::Edge),
        _ if token.family == Family::Keyword => Lead::Keyword(token.terminal),
        _ => Lead::Mark(token.terminal),
    }
}
