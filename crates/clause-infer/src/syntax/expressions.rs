//! Expressions as sequences of pieces: operands, their suffixes, and operators.

use cfg_core::Terminal;

use super::lexical::{Family, Token};
use super::nesting::Node;
use super::roles::Roles;

/// What a piece of an expression is. `G` stands for the inside of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Piece<G> {
    /// The start or the end.
    Edge,
    /// Any name, number or string.
    Any(Family),
    /// One particular token as an operand.
    Constant(Terminal),
    /// A group as an operand.
    Group(G),
    /// A group after an operand: a call or an index.
    Call(G),
    /// A mark and a name after an operand.
    Select(Terminal),
    /// A string after an operand.
    Juxtaposed(Terminal),
    /// Any mark between two operands.
    Infix,
    /// A keyword after an operand.
    InfixWord(Terminal),
    Prefix(Terminal),
    Postfix(Terminal),
    /// Parentheses that start with a keyword, before an operand.
    Cast(G),
    /// The same in place of an operand, as in `sizeof (int)`.
    Framed(G),
    /// A whole operand, among the operators.
    Operand,
}

impl<G> Piece<G> {
    pub(super) fn map<H>(self, change: impl FnOnce(G) -> H) -> Piece<H> {
        match self {
            Self::Edge => Piece::Edge,
            Self::Any(family) => Piece::Any(family),
            Self::Constant(terminal) => Piece::Constant(terminal),
            Self::Group(inside) => Piece::Group(change(inside)),
            Self::Call(inside) => Piece::Call(change(inside)),
            Self::Select(terminal) => Piece::Select(terminal),
            Self::Juxtaposed(terminal) => Piece::Juxtaposed(terminal),
            Self::Infix => Piece::Infix,
            Self::InfixWord(terminal) => Piece::InfixWord(terminal),
            Self::Prefix(terminal) => Piece::Prefix(terminal),
            Self::Postfix(terminal) => Piece::Postfix(terminal),
            Self::Cast(inside) => Piece::Cast(change(inside)),
            Self::Framed(inside) => Piece::Framed(change(inside)),
            Self::Operand => Piece::Operand,
        }
    }

    pub(super) fn starts_operand(&self) -> bool {
        matches!(self, Self::Any(_) | Self::Constant(_) | Self::Group(_))
    }

    pub(super) fn is_suffix(&self) -> bool {
        matches!(self, Self::Call(_) | Self::Select(_) | Self::Juxtaposed(_))
    }
}

/// An expression without conditionals. Each piece has its last token, or else its opener.
pub(super) type Simple<'t, G> = Vec<(Piece<G>, Token<'t>)>;

/// One simple expression or, for `a ? b : c`, several.
pub(super) type Expression<'t, G> = Vec<Simple<'t, G>>;

/// The longest expression that starts `nodes`, with the number of them that it takes. It ends
/// before the keyword `stop`.
pub(super) fn expression<'a, 't>(
    roles: &Roles,
    nodes: &'a [Node<'t>],
    stop: Option<Terminal>,
) -> Option<(usize, Expression<'t, &'a Node<'t>>)> {
    let (mut at, first) = simple(roles, nodes, stop)?;
    let mut parts = vec![first];
    let is =
        |at: usize, terminal| nodes.get(at).is_some_and(|node| node.token.terminal == terminal);
    while let Some((question, colon)) = roles.conditional()
        && is(at, question)
        && let Some((length, middle)) = simple(roles, &nodes[at + 1..], Some(colon))
        && is(at + 1 + length, colon)
        && let Some((more, last)) = simple(roles, &nodes[at + 2 + length..], stop)
    {
        at += length + more + 2;
        parts.extend([middle, last]);
    }
    Some((at, parts))
}

fn simple<'a, 't>(
    roles: &Roles,
    nodes: &'a [Node<'t>],
    stop: Option<Terminal>,
) -> Option<(usize, Simple<'t, &'a Node<'t>>)> {
    let (mut pieces, mut at): (Simple<_>, _) = (Vec::new(), 0);
    // How many nodes and pieces there were when the expression last was whole.
    let mut whole = (0, 0);
    while let Some(node) = nodes.get(at).filter(|node| Some(node.token.terminal) != stop) {
        let (mut token, next) = (node.token, nodes.get(at + 1));
        let last = pieces.last().map(|(piece, _)| piece);
        let in_operand = last.is_some_and(|last| last.starts_operand() || last.is_suffix());
        let is_whole = whole.1 > 0 && whole.1 == pieces.len();
        let piece = if in_operand && roles.is_suffix(node) {
            Piece::Call(node)
        } else if in_operand && let Some(name) = next.filter(|next| roles.selects(node, next)) {
            (token, at) = (name.token, at + 1);
            Piece::Select(node.token.terminal)
        } else if in_operand && token.family == Family::String {
            // Kinds of string may not mix, so the first of two keeps its kind.
            if let Some((first @ Piece::Any(Family::String), own)) = pieces.last_mut() {
                *first = Piece::Constant(own.terminal);
            }
            Piece::Juxtaposed(token.terminal)
        } else if is_whole && roles.is_operator(node) {
            match token.family {
                _ if roles.is_postfix(node) => Piece::Postfix(token.terminal),
                Family::Keyword => Piece::InfixWord(token.terminal),
                _ => Piece::Infix,
            }
        } else if is_whole {
            break;
        } else if roles.is_framed(node) {
            let is_argument = pieces.last().is_some_and(|(last, own)| {
                matches!(last, Piece::Prefix(_)) && own.family == Family::Keyword
            });
            let has_operand =
                next.is_some_and(|next| roles.is_operand(next) || roles.is_prefix(next));
            if has_operand && !is_argument { Piece::Cast(node) } else { Piece::Framed(node) }
        } else if roles.is_operand(node) {
            match token.family {
                _ if node.group.is_some() => Piece::Group(node),
                Family::Name | Family::Number | Family::String => Piece::Any(token.family),
                _ => Piece::Constant(token.terminal),
            }
        } else if roles.is_prefix(node)
            || (matches!(last, Some(Piece::InfixWord(_))) && roles.is_operator(node))
        {
            Piece::Prefix(token.terminal)
        } else {
            break;
        };
        at += 1;
        if piece.starts_operand()
            || piece.is_suffix()
            || matches!(piece, Piece::Postfix(_) | Piece::Framed(_))
        {
            whole = (at, pieces.len() + 1);
        }
        pieces.push((piece, token));
    }
    pieces.truncate(whole.1);
    (whole.0 > 0).then_some((whole.0, pieces))
}
