//! The examples as clauses: sequences of framing tokens, groups, expressions and bodies.
//!
//! A clause is a statement, or the inside of a group. Clauses of one kind are pooled, and a clause
//! names the pools of those inside it, so each can be learnt on its own as a regular language.

use cfg_core::Terminal;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::expressions::{Expression, Piece, expression};
use super::lexical::{Family, Token};
use super::nesting::{Node, Region};
use super::profile::Profile;
use super::roles::Roles;
use super::scopes::Scopes;
use super::statements::{Part, Statements};

/// How deep statements nest without brackets, as in `if (a) if (b) c;`.
const DEEPEST: usize = 8;

/// An index into [`Treebank::pools`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct PoolId(pub(super) usize);

/// What the clauses of a pool have in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Pool {
    Example,
    /// Statements, by the framing tokens that they start and end with.
    Statement(Option<Terminal>, Option<Terminal>),
    /// Statements that start with the specifiers of this pool.
    Declaration(PoolId, Option<Terminal>),
    /// Statements that start with no keyword and stand in no block, where fewer forms may be legal.
    Outermost(Option<Terminal>),
    /// Runs of specifiers, by the mark before them, the body after them or the brackets around them, and by what follows if it is no declarator.
    Specifiers(Option<Terminal>, Option<Option<Terminal>>),
    /// The insides of groups. A marked group is a scope, or starts with a framing keyword.
    Inside {
        open: Terminal,
        is_marked: bool,
        place: Place,
    },
}

/// Where a group stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Place {
    /// Outside expressions, after this token, with statements in it or without.
    Frame(Option<Terminal>, bool),
    /// In an expression, which is a general one unless it has a context.
    Operand(Option<Context>),
    Suffix(Option<Context>),
}

/// Where an expression stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Context {
    /// Its group, if it is in no statement there.
    within: Option<Within>,
    before: Option<Label>,
    next: Option<Terminal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Within {
    open: Terminal,
    is_marked: bool,
    is_suffix: bool,
    is_special: bool,
}

/// A symbol of a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Label {
    Token(Terminal),
    /// Any name, number, string or space.
    Any(Family),
    /// A group, or a run of specifiers.
    Group(PoolId),
    /// With the token after it, since what may stand before `=` differs from what may before `;`.
    /// After `for … in`, an `if` starts no conditional.
    Expression {
        next: Option<Terminal>,
        is_simple: bool,
    },
    /// Any number of statements.
    Body,
    /// One statement, as after `if (…)`.
    Statement,
    End,
}

#[derive(Debug)]
pub(super) struct Item<'t> {
    pub(super) label: Label,
    pub(super) content: Content<'t>,
}

#[derive(Debug)]
pub(super) enum Content<'t> {
    Token(Token<'t>),
    Expression(Expression<'t, PoolId>),
    Statements(Vec<PoolId>),
}

pub(super) type Clause<'t> = Vec<Item<'t>>;

pub(super) struct Treebank<'t> {
    /// That of the examples comes first. Some may be empty.
    pub(super) pools: IndexMap<Pool, Vec<Clause<'t>>, FxBuildHasher>,
}

/// Cuts regions into clauses. Without roles, there are no expressions.
pub(super) struct Chunker<'a> {
    pub(super) statements: &'a Statements,
    pub(super) roles: Option<&'a Roles>,
    pub(super) scopes: &'a Scopes,
}

impl<'t> Treebank<'t> {
    pub(super) fn new(chunker: &Chunker, trees: &[Vec<Node<'t>>]) -> Self {
        // The parentheses of a definition hold other things than those of a call. So each pass
        // finds contexts whose expressions are not general, and the next gives their groups own pools.
        let mut builder = Builder {
            chunker,
            pools: IndexMap::from_iter([(Pool::Example, Vec::new())]),
            seen: FxHashMap::default(),
            known: FxHashMap::default(),
            members_of: None,
        };
        for _ in 0..3 {
            builder.known = std::mem::take(&mut builder.seen);
            // Contexts name pools, so those keep their numbers.
            builder.pools.values_mut().for_each(Vec::clear);
            for nodes in trees {
                let clause =
                    builder.region(&Region { example: 0, open: None, before: None, nodes }, None);
                builder.pools[0].push(clause);
            }
        }
        Self { pools: builder.pools }
    }

    pub(super) fn pool(&self, id: PoolId) -> Pool {
        *self.pools.get_index(id.0).expect("the id is of this treebank").0
    }
}

struct Builder<'a, 't> {
    chunker: &'a Chunker<'a>,
    pools: IndexMap<Pool, Vec<Clause<'t>>, FxBuildHasher>,
    /// The expressions of each context, in this pass and in the one before.
    seen: FxHashMap<Context, Profile>,
    known: FxHashMap<Context, Profile>,
    /// The last token of the block in hand, if that follows a tag and so lists members.
    members_of: Option<Token<'t>>,
}

impl<'t> Builder<'_, 't> {
    fn add(&mut self, pool: Pool, clause: Clause<'t>) -> PoolId {
        let entry = self.pools.entry(pool);
        let id = PoolId(entry.index());
        entry.or_default().push(clause);
        id
    }

    fn region(&mut self, region: &Region<'_, 't>, within: Option<Within>) -> Clause<'t> {
        let mut clause = Vec::new();
        if !self.chunker.statements.is_block(region) {
            self.extend(&mut clause, region.nodes, within, None);
            return clause;
        }
        let is_tag = |before: &Token| {
            before.family == Family::Name
                || self.chunker.roles.is_some_and(|roles| roles.is_tagger(before.terminal))
        };
        let members_of =
            region.before.filter(is_tag).and(region.nodes.last().map(Node::last_token));
        let outer = std::mem::replace(&mut self.members_of, members_of);
        let parts = self.chunker.statements.parts(region);
        for (at, part) in parts.iter().enumerate() {
            match *part {
                Part::Heading(nodes) => {
                    let next = parts.get(at + 1).and_then(|next| {
                        if let Part::Divider(node) = next {
                            Some(node.token.terminal)
                        } else {
                            None
                        }
                    });
                    self.extend(&mut clause, nodes, within, next);
                }
                Part::Divider(node) => {
                    self.extend(&mut clause, std::slice::from_ref(node), None, None)
                }
                Part::Statement(nodes) => {
                    let pool = self.statement(nodes, 0, within.is_none());
                    match clause.last_mut() {
                        Some(Item { label: Label::Body, content: Content::Statements(pools) }) => {
                            pools.push(pool)
                        }
                        _ => clause.push(Item {
                            label: Label::Body,
                            content: Content::Statements(vec![pool]),
                        }),
                    }
                }
            }
        }
        self.members_of = outer;
        clause
    }

    fn statement(&mut self, nodes: &[Node<'t>], depth: usize, is_outermost: bool) -> PoolId {
        let (mut clause, mut rest) = (Vec::new(), nodes);
        let Chunker { statements, roles, .. } = *self.chunker;
        let heading = roles
            .filter(|_| depth < DEEPEST)
            .map_or(0, |roles| statements.heading_length(roles, nodes));
        if heading > 0 {
            self.extend(&mut clause, &nodes[..heading], None, None);
            rest = &nodes[heading..];
            while !rest.is_empty() {
                let end = statements
                    .continuation(nodes[0].token.terminal, rest)
                    .filter(|_| clause.len() <= heading)
                    .unwrap_or(rest.len());
                let pool = self.statement(&rest[..end], depth + 1, false);
                clause.push(Item {
                    label: Label::Statement,
                    content: Content::Statements(vec![pool]),
                });
                self.extend(&mut clause, &rest[end..rest.len().min(end + 1)], None, None);
                rest = &rest[rest.len().min(end + 1)..];
            }
        }
        self.extend(&mut clause, rest, None, None);
        let frame = |item: Option<&Item>| match item?.content {
            Content::Token(token) => Some(token.terminal),
            _ => None,
        };
        let (first, last) = (frame(clause.first()), frame(clause.last()).filter(|_| heading == 0));
        let pool = match clause.first().map(|item| item.label) {
            Some(Label::Group(pool))
                if roles.is_some_and(|roles| roles.is_specifier(&nodes[0])) =>
            {
                Pool::Declaration(pool, last)
            }
            _ if is_outermost && first.is_none() && statements.has_terminator() => {
                Pool::Outermost(last)
            }
            _ => Pool::Statement(first, last),
        };
        self.add(pool, clause)
    }

    /// Appends the items of `nodes`, which stand `within` a group and before the token `after`.
    fn extend(
        &mut self,
        clause: &mut Clause<'t>,
        nodes: &[Node<'t>],
        within: Option<Within>,
        after: Option<Terminal>,
    ) {
        let (mut at, mut announced, mut is_simple) = (0, None, false);
        while let Some(node) = nodes.get(at) {
            let before = clause.last().map(|item| item.label);
            if let Some(length @ 1..) =
                self.chunker.roles.map(|roles| roles.specifiers_length(&nodes[at..]))
            {
                let next = nodes.get(at + length).map(|next| next.token);
                let mark =
                    nodes[..at].last().map(|last| last.token).filter(|last| last.text != ",");
                let is_bare = next.is_none_or(|next| {
                    ["{", ";", ","].contains(&next.text) || next.family == Family::Keyword
                }) || matches!(&nodes[at + length..], [one, other, ..] if one.token.family == Family::Name && (matches!(other.token.family, Family::Name | Family::Keyword) || other.token.text == "{"));
                let body = nodes
                    .last()
                    .filter(|last| within.is_none() && last.group.is_some())
                    .map(|last| last.token)
                    .or(self.members_of.filter(|_| within.is_none()));
                let pool = Pool::Specifiers(
                    mark.or(body).map(|mark| mark.terminal).or(within.map(|within| within.open)),
                    is_bare.then(|| next.map(|next| next.terminal)),
                );
                let specifiers = nodes[at..at + length].iter().map(|node| Item {
                    label: label(node.token),
                    content: Content::Token(node.token),
                });
                clause.push(Item {
                    label: Label::Group(self.add(pool, specifiers.collect())),
                    content: Content::Token(node.token),
                });
                at += length;
                continue;
            }
            let roles = self.chunker.roles.filter(|roles| !roles.is_heading(nodes, at));
            let found = roles.and_then(|roles| expression(roles, &nodes[at..], announced));
            if let Some((length, found)) = found {
                at += length;
                let next = nodes.get(at).map(|next| next.token.terminal).or(after);
                let label = Label::Expression { next, is_simple: is_simple && found.len() == 1 };
                clause.push(Item {
                    label,
                    content: Content::Expression(
                        self.expression(found, Context { within, before, next }),
                    ),
                });
                continue;
            }
            let label = match node.region() {
                Some(region) => {
                    let region =
                        Region { before: nodes[..at].last().map(Node::last_token), ..region };
                    Label::Group(self.group(
                        node,
                        &region,
                        Place::Frame(
                            self.cue(nodes, at),
                            self.chunker.statements.is_block(&region),
                        ),
                    ))
                }
                None => label(node.token),
            };
            clause.push(Item { label, content: Content::Token(node.token) });
            if announced == Some(node.token.terminal) {
                (announced, is_simple) = (None, true);
            }
            announced = roles.and_then(|roles| roles.announces(node)).or(announced);
            at += 1;
        }
    }

    /// The token that says most of what the group at `at` holds.
    fn cue(&self, nodes: &[Node], at: usize) -> Option<Terminal> {
        let before = nodes[..at]
            .iter()
            .rfind(|node| node.token.family != Family::Space)
            .map(|node| node.token);
        let first = nodes[at].group.as_ref().and_then(|group| group.children.first());
        match nodes[at].token.family {
            // A function with a name, and one without.
            Family::Keyword
                if first.is_some_and(|first| first.token.text == "(")
                    && self.chunker.statements.has_bracketed_heading(&nodes[at]) =>
            {
                first.map(|first| first.token.terminal)
            }
            Family::Keyword => before
                .filter(|before| before.family == Family::Keyword)
                .map(|before| before.terminal),
            Family::Layout => None,
            _ => before.map(|before| before.terminal),
        }
    }

    fn expression(
        &mut self,
        expression: Expression<'t, &Node<'t>>,
        context: Context,
    ) -> Expression<'t, PoolId> {
        self.seen.entry(context).or_default().add(&Profile::of(&expression));
        let owner = Some(context).filter(|context| {
            self.known.get(context).is_some_and(|profile| !profile.seems_general())
        });
        let mut piece = |(piece, token): (Piece<&Node<'t>>, Token<'t>)| {
            let place =
                if piece.is_suffix() { Place::Suffix(owner) } else { Place::Operand(owner) };
            (
                piece.map(|node| {
                    node.region().map_or(PoolId(0), |region| self.group(node, &region, place))
                }),
                token,
            )
        };
        expression.into_iter().map(|simple| simple.into_iter().map(&mut piece).collect()).collect()
    }

    fn group(&mut self, node: &Node<'t>, region: &Region<'_, 't>, place: Place) -> PoolId {
        let Chunker { roles, scopes, .. } = *self.chunker;
        let is_framed =
            !matches!(place, Place::Frame(..)) && roles.is_some_and(|roles| roles.is_framed(node));
        let is_marked = is_framed || scopes.is_marked(node);
        let (pool, clause) = (
            Pool::Inside { open: node.token.terminal, is_marked, place },
            self.region(
                region,
                Some(Within {
                    open: node.token.terminal,
                    is_marked,
                    is_suffix: matches!(place, Place::Suffix(_)),
                    is_special: matches!(place, Place::Suffix(Some(_)) | Place::Operand(Some(_))),
                }),
            ),
        );
        self.add(pool, clause)
    }
}

fn label(token: Token) -> Label {
    match token.family {
        family @ (Family::Name | Family::Number | Family::String | Family::Space) => {
            Label::Any(family)
        }
        _ => Label::Token(token.terminal),
    }
}
