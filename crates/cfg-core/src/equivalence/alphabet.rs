//! One numbering for the terminals of two grammars.

use std::mem::discriminant;

use crate::ranges::{RangeSet, Terminal};
use crate::terminals::{TerminalKind, Terminals};

/// Two grammars cannot be compared, as one reads characters, say, and the other words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the first grammar reads {} and the second reads {}{}", plural(*.first), if .first == .second { "other " } else { "" }, plural(*.second))]
#[non_exhaustive]
pub struct KindMismatch {
    /// What the first grammar reads.
    pub first: TerminalKind,
    /// What the second grammar reads.
    pub second: TerminalKind,
}

fn plural(kind: TerminalKind) -> &'static str {
    match kind {
        TerminalKind::Chars => "characters",
        TerminalKind::Bytes => "bytes",
        TerminalKind::Words(_) => "words",
        TerminalKind::Tokens => "tokens",
    }
}

/// The first grammar's terminals, followed by the words that only the second has.
pub(super) struct JointAlphabet {
    pub(super) terminals: Terminals,
    /// The joint number of each word of the second grammar. Empty unless terminals are words.
    words: Vec<Terminal>,
}

impl JointAlphabet {
    pub(super) fn join(first: &Terminals, second: &Terminals) -> Result<Self, KindMismatch> {
        if discriminant(&first.kind()) != discriminant(&second.kind())
            || first.lexer() != second.lexer()
        {
            return Err(KindMismatch { first: first.kind(), second: second.kind() });
        }
        let mut terminals = first.clone();
        let words = (0..).map_while(|t| second.word(t)).map(|w| terminals.intern(w)).collect();
        Ok(Self { terminals, words })
    }

    /// A class of the second grammar, in the joint numbering.
    pub(super) fn of_second(&self, class: &RangeSet) -> RangeSet {
        if self.words.is_empty() {
            return class.clone();
        }
        class.iter().map(|t| self.words[t as usize]).collect()
    }
}

/// Witnesses are least in an order that starts here, so they show blanks and control
/// characters only where they must.
const FIRST_VISIBLE: Terminal = '!' as Terminal;

/// The place of `terminal` in the order of witnesses.
pub(super) fn rank(terminal: Terminal) -> Terminal {
    terminal.checked_sub(FIRST_VISIBLE).unwrap_or_else(|| Terminal::MAX - terminal)
}

/// The terminal of least [`rank`] from `low` to `high`.
pub(super) fn least(low: Terminal, high: Terminal) -> Terminal {
    FIRST_VISIBLE.clamp(low, high)
}
