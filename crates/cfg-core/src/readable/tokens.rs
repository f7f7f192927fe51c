//! What a single terminal looks like, whether it is a character, a word or a token.

use super::terms::{Term, TermNode, Terms};
use crate::lexer::TokenKind;
use crate::ranges::Terminal;
use crate::terminals::TerminalKind;

impl Terms {
    /// Whether the terminals are words or tokens, and not characters.
    pub(super) fn has_vocabulary(&self) -> bool {
        matches!(self.terminals.kind(), TerminalKind::Words(_) | TerminalKind::Tokens)
    }

    /// A word or a literal token's text, or else a token's name; and whether it is a text.
    pub(super) fn spelling(&self, terminal: Terminal) -> (&str, bool) {
        let Some(lexer) = self.terminals.lexer() else {
            return (self.terminals.word(terminal).unwrap_or_default(), true);
        };
        let base = lexer.base(terminal);
        match self.texts.get(&base) {
            Some(text) => (text, true),
            None => (lexer.name(base), lexer.kind(base).is_literal()),
        }
    }

    fn terminal(&self, term: Term) -> Option<Terminal> {
        if let TermNode::Class(class) = &self[term] { class.as_single() } else { None }
    }

    /// Whether `term` is one terminal.
    pub(super) fn is_single(&self, term: Term) -> bool {
        self.terminal(term).is_some()
    }

    /// The text, if `term` is one word or literal token.
    pub(super) fn literal(&self, term: Term) -> Option<&str> {
        let (text, is_literal) = self.spelling(self.terminal(term)?);
        (is_literal && self.has_vocabulary()).then_some(text)
    }

    /// The character, if `term` is a single one, or a literal token of one.
    pub(super) fn mark(&self, term: Term) -> Option<char> {
        self.mark_of(self.terminal(term)?)
    }

    pub(super) fn mark_of(&self, terminal: Terminal) -> Option<char> {
        match self.spelling(terminal) {
            _ if !self.has_vocabulary() => char::from_u32(terminal),
            (text, is_literal) => text.parse().ok().filter(|_| is_literal),
        }
    }

    /// The word in lower case, if `term` is a literal token that is a plain word.
    pub(super) fn keyword(&self, term: Term) -> Option<String> {
        let text = self.literal(term).filter(|_| self.terminals.lexer().is_some())?;
        let word = text.trim_matches(['_', '@', '#', '\\']);
        let is_plain = word.len() > 1 && word.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
        is_plain.then(|| word.to_ascii_lowercase())
    }

    /// Whether `term` begins with a keyword, as `"while" expression "do" block` does.
    pub(super) fn is_clause(&self, term: Term) -> bool {
        self.items(term).first().is_some_and(|&first| self.keyword(first).is_some())
    }

    pub(super) fn is_newline(&self, term: Term) -> bool {
        let kind =
            self.terminal(term).and_then(|terminal| Some(self.terminals.lexer()?.kind(terminal)));
        kind == Some(TokenKind::Newline) || self.mark(term) == Some('\n')
    }
}
