//! How EBNF spells terminals.

use super::tokens::looks_escaped;
use crate::grammar::Nonterminal;
use crate::lexer::Lexer;
use crate::notation::classes::{char_ranges, shorter_side};
use crate::notation::infix::Dialect;
use crate::notation::names::is_visible;
use crate::ranges::{RangeSet, Terminal};
use crate::terminals::{TerminalKind, Terminals};

pub(super) struct Ebnf<'g> {
    pub(super) terminals: &'g Terminals,
    /// How each token is written, if the terminals are tokens.
    pub(super) tokens: &'g [String],
    /// The lexer whose fragments these rules are.
    pub(super) spells: Option<&'g Lexer>,
    pub(super) version: u32,
}

impl Dialect for Ebnf<'_> {
    const EMPTY: &'static str = "\"\"";

    fn literal(&mut self, run: &[Terminal]) -> Vec<String> {
        let TerminalKind::Words(tokenizer) = self.terminals.kind() else {
            return self.pieces(&self.terminals.join(run));
        };
        let word = |&terminal: &Terminal| match self.terminals.word(terminal) {
            Some(word) if tokenizer.split(word) == [word] => self.word(terminal),
            // A class takes its words as they are, where a literal would be split again.
            _ => format!("[{}]", self.word(terminal)),
        };
        run.iter().map(word).collect()
    }

    fn tokens(&self) -> &[String] {
        self.tokens
    }

    fn is_lazy(&self, head: Nonterminal) -> bool {
        self.spells.is_some_and(|lexer| lexer.is_non_greedy(head))
    }

    fn counts(&self) -> bool {
        self.version > 1
    }

    fn class(&mut self, set: &RangeSet) -> String {
        if set.is_empty() {
            return "[]".to_owned();
        }
        if let TerminalKind::Words(_) = self.terminals.kind() {
            let words: Vec<String> = set.iter().map(|terminal| self.word(terminal)).collect();
            return format!("[{}]", words.join(" "));
        }
        let (caret, listed) = shorter_side(set, &self.terminals.all());
        // Codes come last, so that no hexadecimal digit follows one and lengthens it.
        let (mut plain, mut coded, mut hyphen) = (String::new(), String::new(), "");
        let is_plain = |c: char| self.is_plain(c) && !" #-[\\]^".contains(c);
        for (low, high) in char_ranges(&listed) {
            match (is_plain(low) && is_plain(high), low == high) {
                (true, true) => plain.push(low),
                (true, false) => plain.extend([low, '-', high]),
                (false, true) if low == '-' => hyphen = "-",
                (false, true) => coded += &code(low),
                (false, false) => coded += &format!("{}-{}", code(low), code(high)),
            }
        }
        format!("[{caret}{plain}{coded}{hyphen}]")
    }
}

impl Ebnf<'_> {
    fn word(&self, terminal: Terminal) -> String {
        self.quoted(self.terminals.word(terminal).unwrap_or_default())
    }

    /// `text` as one literal.
    pub(super) fn quoted(&self, text: &str) -> String {
        let pieces = self.pieces(text);
        if pieces.is_empty() { Self::EMPTY.to_owned() } else { pieces.concat() }
    }

    /// Quotes as much of `text` at a time as a pair of quotes can hold.
    fn pieces(&self, mut text: &str) -> Vec<String> {
        let mut pieces = Vec::new();
        while let Some(first) = text.chars().next() {
            let (mut has_double, mut has_single, mut previous) = (false, false, ' ');
            let end = text.find(|c| {
                let is_escape = std::mem::replace(&mut previous, c) == '\\' && looks_escaped(c);
                has_double |= c == '"';
                has_single |= c == '\'';
                !self.is_plain(c) || is_escape || (has_double && has_single)
            });
            let piece = &text[..end.unwrap_or(text.len())];
            pieces.push(match piece {
                "" => code(first),
                _ if piece.contains('"') => format!("'{piece}'"),
                _ => format!("\"{piece}\""),
            });
            text = &text[piece.len().max(first.len_utf8())..];
        }
        pieces
    }

    fn is_plain(&self, c: char) -> bool {
        is_visible(c) && (c.is_ascii() || self.terminals.kind() != TerminalKind::Bytes)
    }
}

fn code(c: char) -> String {
    format!("#x{:02X}", u32::from(c))
}
