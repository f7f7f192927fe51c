//! What an export could not keep.

use std::collections::BTreeSet;
use std::fmt;

pub(super) type Losses = BTreeSet<Loss>;

/// A way in which an export differs from its grammar, or may fail its tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Loss {
    /// The [side conditions](crate::Condition) are left out, so there are more sentences.
    Conditions,
    /// The tool's lexer cannot do what the grammar's does, so the export is over characters.
    Tokens,
    /// Space is required between some tokens that the lexer would let touch.
    Spacing,
    /// Space is allowed before immediate tokens.
    Immediacy,
    /// Which tokens compete in a contextual lexer was judged without a parser.
    Context,
    /// Tokens that nest in themselves, as comments may, do so only a few levels deep.
    NestedTokens,
    /// Modes, or indented blocks, nest only this deep.
    Depth(usize),
    /// A block is indented by exactly two spaces.
    Indentation,
    /// The last line must end in a line break.
    LastLine,
    /// A line break does not stand for the lexer's [inserted](crate::lexer::Lexer::inserted) token.
    Insertion,
    /// The export has text above ASCII, which AFL++ Grammar-Mutator cannot take.
    NotAscii,
    /// The export is left-recursive, which AFL++ Grammar-Mutator cannot take.
    LeftRecursion,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Conditions => "side conditions are left out, so there are more sentences",
            Self::Tokens => "the tool's lexer cannot read these tokens, so they are spelled out",
            Self::Spacing => "space is required between some tokens that could touch",
            Self::Immediacy => "space is allowed before immediate tokens",
            Self::Context => "where tokens overlap, another may win than in the contextual lexer",
            Self::NestedTokens => "tokens that nest in themselves do so only a few levels deep",
            Self::Depth(depth) => return write!(f, "modes and blocks nest at most {depth} deep"),
            Self::Indentation => "each block is indented by exactly two spaces",
            Self::LastLine => "the last line must end in a line break",
            Self::Insertion => "a token that a line break can stand for must be written",
            Self::NotAscii => "AFL++ Grammar-Mutator cannot run a grammar with text above ASCII",
            Self::LeftRecursion => "AFL++ Grammar-Mutator cannot run this left-recursive form",
        })
    }
}
