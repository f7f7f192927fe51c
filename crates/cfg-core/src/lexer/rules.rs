//! What a lexer is made of: tokens, rules and modes.

use crate::grammar::Nonterminal;
use crate::ranges::{RangeSet, Terminal};

/// What sort of token a terminal is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// A fixed text: an operator or a reserved keyword.
    Literal,
    /// A fixed text that can also be read as the token whose rule matches it.
    SoftKeyword,
    /// A token that goes by a name, such as `NUMBER`.
    Named,
    /// That other token, where nothing was skipped before it.
    Immediate(Terminal),
    /// The end of a logical line.
    Newline,
    /// The start of a more deeply indented block.
    Indent,
    /// The end of such a block.
    Dedent,
    /// The end of the input.
    End,
}

impl TokenKind {
    /// Whether the token goes by its text.
    pub fn is_literal(self) -> bool {
        matches!(self, Self::Literal | Self::SoftKeyword)
    }

    /// Whether the lexer supplies the token itself, without a rule.
    pub fn is_supplied(self) -> bool {
        matches!(self, Self::Newline | Self::Indent | Self::Dedent | Self::End)
    }
}

/// A set of rules that compete with each other. Modes are numbered from zero without gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mode(u32);

impl Mode {
    /// The mode in which every input starts. Its name is `DEFAULT_MODE`.
    pub const DEFAULT: Self = Self(0);

    pub(super) const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its number.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A step from one mode to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ModeChange {
    /// Enters a mode, and remembers the current one.
    Push(Mode),
    /// Returns to the mode last remembered. It is an error if there is none.
    Pop,
    /// Replaces the current mode.
    Set(Mode),
}

/// The texts that a rule matches.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    /// This text, in either case if the lexer is caseless. It wins a tie against any fragment.
    Literal(String),
    /// The words of a nonterminal of [`Lexer::fragments`](super::Lexer::fragments). The empty word
    /// counts only in a rule that changes the mode.
    Fragment(Nonterminal),
}

/// What becomes of the text that a rule matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// It is this token.
    Emit(Terminal),
    /// It is dropped.
    Skip,
    /// It becomes the beginning of whatever is matched next.
    More,
}

/// One rule of a lexer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TokenRule {
    /// What messages and exports call it.
    pub name: String,
    /// What it matches.
    pub pattern: Pattern,
    /// What becomes of the match.
    pub action: Action,
    /// The modes in which it competes.
    pub modes: Vec<Mode>,
    /// What happens after a match, in order.
    pub mode_changes: Vec<ModeChange>,
}

impl TokenRule {
    /// A rule of the default mode, which stays in that mode.
    pub fn new(name: impl Into<String>, pattern: Pattern, action: Action) -> Self {
        let (modes, mode_changes) = (vec![Mode::DEFAULT], Vec::new());
        Self { name: name.into(), pattern, action, modes, mode_changes }
    }

    /// The same rule in other modes.
    #[must_use]
    pub fn in_modes(self, modes: impl IntoIterator<Item = Mode>) -> Self {
        Self { modes: modes.into_iter().collect(), ..self }
    }

    /// The same rule with one more change of mode.
    #[must_use]
    pub fn then(mut self, change: ModeChange) -> Self {
        self.mode_changes.push(change);
        self
    }

    /// The token that it emits, if any.
    pub fn terminal(&self) -> Option<Terminal> {
        match self.action {
            Action::Emit(terminal) => Some(terminal),
            Action::Skip | Action::More => None,
        }
    }
}

/// What `c` matches in a literal.
pub(crate) fn literal_class(c: char, is_caseless: bool) -> RangeSet {
    if is_caseless { RangeSet::from(c).in_either_case() } else { c.into() }
}
