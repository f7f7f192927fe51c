//! The trees of the examples.
//!
//! A phrase is a sequence of labelled constituents, and a constituent may hold a further phrase. A
//! label says all that the rest of its phrase may depend on, so each phrase can be read by a finite
//! automaton.

use cfg_core::Terminal;

use crate::syntax::lexical::{Family, Token};

/// The children of one node.
pub(crate) type Phrase<'t> = Vec<Constituent<'t>>;

/// A node of a tree.
#[derive(Debug)]
pub(crate) struct Constituent<'t> {
    pub(crate) label: Label,
    /// Its first token, or the name that it selects.
    pub(crate) token: Token<'t>,
    /// Empty unless the label [has an inside](Label::inside).
    pub(crate) inside: Phrase<'t>,
}

/// The levels of a tree, from the top down. Only phrases of one sort can replace each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Sort {
    /// The inside of a group, or a whole example.
    Group(Enclosure),
    /// One statement or more.
    Body,
    /// One statement, as after `if (…)`.
    Statement,
    /// One item or more, between commas.
    List(Enclosure),
    /// One item of a list.
    Item,
    /// A statement, with the [last token](ClauseKind::last) of its kind.
    Clause(Option<Terminal>),
    /// Keywords before what they declare, by the number of expressions after them and the last
    /// token.
    Specifiers(u8, Option<Terminal>),
    /// An operation, or a looser form such as a conditional or a lambda.
    Value,
    /// Operands among prefix and infix operators.
    Operation,
    /// A primary with its suffixes, read from right to left: the last says most about the whole.
    Operand,
    /// What stands before a suffix.
    Receiver,
}

/// What encloses a phrase.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Enclosure {
    Example,
    Group(Bracket),
    Cast(Bracket),
    Suffix(Option<Terminal>, Bracket),
}

/// The opener of a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bracket {
    pub(crate) open: Terminal,
    /// Whether it holds a type, as a cast does, or its heading declares a mark. Such a group is
    /// kept apart from the others with the same opener.
    pub(crate) is_marked: bool,
}

/// What stands beside a constituent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Neighbour {
    Edge,
    Token(Terminal),
    Any(Family),
    /// The last mark or keyword, if any, within a field of a record.
    InField(Field, Option<Terminal>),
    /// Any of `,`, `;` and `=` after a declared variable. The same declarators stand before all
    /// three.
    AfterDeclarator,
    /// A phrase, with no token to part the two.
    Phrase,
}

/// A field of a record, such as a line of a log. It is known by the number of spaces before it, and
/// by the last divider: a mark that no record has twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Field {
    pub(crate) spaces: u8,
    pub(crate) after: Option<Terminal>,
}

/// How a clause starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Lead {
    Keyword(Terminal),
    Mark(Terminal),
    Specifiers,
    /// An expression, and what follows it.
    Expression(Neighbour),
}

/// A kind of statement or list item. What may follow a clause depends on no more than this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct ClauseKind {
    pub(crate) lead: Lead,
    /// The mark or the group that ends a statement, or the first keyword within an item.
    pub(crate) last: Option<Terminal>,
}

/// What a constituent is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Label {
    Token(Terminal),
    /// Any name, number, string or space.
    Any(Family),
    Group(Bracket),

    Body,
    Statement,
    List(Neighbour),
    Clause(ClauseKind),
    /// What parts two clauses: a comma, or nothing between statements.
    Separator,
    TrailingComma,

    /// A run of specifiers, with the number of expressions after them.
    Specifiers(u8),
    /// A value, with what follows it. What may stand before `=` differs from what may before `;`.
    Value(Neighbour),
    Operation(Neighbour),
    Operand,
    /// A mark between operands, after which any operand may stand.
    Infix(Terminal),
    /// A keyword between operands. It may allow only some operands, as `instanceof` does.
    Connective(Terminal),
    Prefix(Terminal),
    /// A group before an operand.
    Cast(Bracket),

    /// A group after an operand, as in a call, and any mark before it.
    Suffix(Option<Terminal>, Bracket),
    /// A mark and a name after an operand.
    Select(Terminal),
    Postfix(Terminal),

    /// The end of a phrase. No constituent has this label.
    End,
}

impl Label {
    /// The label of a token on its own.
    pub(crate) fn of(token: Token) -> Self {
        match token.family {
            Family::Name | Family::Constant | Family::Number | Family::String | Family::Space => {
                Self::Any(token.family)
            }
            _ => Self::Token(token.terminal),
        }
    }

    pub(crate) fn bracket(self) -> Option<Bracket> {
        match self {
            Self::Group(bracket) | Self::Cast(bracket) | Self::Suffix(_, bracket) => Some(bracket),
            _ => None,
        }
    }

    /// The sort of phrase that a constituent with this label holds, within one of the sort `outer`.
    pub(crate) fn inside(self, outer: Sort) -> Option<Sort> {
        match self {
            Self::Body => Some(Sort::Body),
            Self::Statement => Some(Sort::Statement),
            Self::List(_) if let Sort::Group(enclosure) = outer => Some(Sort::List(enclosure)),
            Self::Clause(_) if outer.is_list() => Some(Sort::Item),
            Self::Clause(kind) => Some(Sort::Clause(kind.last)),
            Self::Specifiers(count) if let Sort::Clause(last) = outer => {
                Some(Sort::Specifiers(count, last))
            }
            Self::Specifiers(count) => Some(Sort::Specifiers(count, None)),
            Self::Value(_) => Some(Sort::Value),
            Self::Operation(_) => Some(Sort::Operation),
            Self::Operand => Some(Sort::Operand),
            Self::Group(bracket) => Some(Sort::Group(Enclosure::Group(bracket))),
            Self::Cast(bracket) => Some(Sort::Group(Enclosure::Cast(bracket))),
            Self::Suffix(mark, bracket) => Some(Sort::Group(Enclosure::Suffix(mark, bracket))),
            _ => None,
        }
    }

    pub(crate) fn is_literal(self) -> bool {
        matches!(self, Self::Any(family) if family.is_literal())
    }

    pub(crate) fn is_suffix(self) -> bool {
        matches!(self, Self::Suffix(..) | Self::Select(_) | Self::Postfix(_))
    }

    /// How it looks from the constituent beside it.
    pub(crate) fn as_neighbour(self) -> Neighbour {
        match self {
            Self::Token(terminal)
            | Self::Infix(terminal)
            | Self::Connective(terminal)
            | Self::Prefix(terminal)
            | Self::Select(terminal)
            | Self::Postfix(terminal) => Neighbour::Token(terminal),
            Self::Any(family) => Neighbour::Any(family),
            Self::End => Neighbour::Edge,
            _ => self.bracket().map_or(Neighbour::Phrase, |own| Neighbour::Token(own.open)),
        }
    }
}

impl<'t> Constituent<'t> {
    pub(crate) fn leaf(label: Label, token: Token<'t>) -> Self {
        Self { label, token, inside: Vec::new() }
    }

    pub(crate) fn is_keyword(&self) -> bool {
        self.token.family == Family::Keyword && matches!(self.label, Label::Token(_))
    }

    pub(crate) fn is_expression(&self) -> bool {
        matches!(self.label, Label::Value(_) | Label::Operation(_))
    }

    /// Whether what stands before it is bound or assigned, and so is no general expression.
    pub(crate) fn is_binder(&self) -> bool {
        self.token.is_assignment() || self.token.text == "=>"
    }

    /// A constituent that holds `inside`, which is not empty.
    pub(crate) fn around(label: Label, inside: Phrase<'t>) -> Self {
        Self { label, token: inside[0].token, inside }
    }
}

impl Sort {
    pub(crate) fn is_expression(self) -> bool {
        matches!(self, Self::Operation | Self::Operand | Self::Receiver)
    }

    /// Whether its phrases are sequences of clauses. Their order is learnt from bigrams.
    pub(crate) fn is_sequence(self) -> bool {
        matches!(self, Self::Body | Self::Statement | Self::List(_))
    }

    pub(crate) fn is_list(self) -> bool {
        matches!(self, Self::List(_))
    }
}
