//! What a grammar's terminals are, and how text becomes terminals and back.

use indexmap::IndexSet;
use unicode_segmentation::UnicodeSegmentation;

use crate::lexer::Lexer;
use crate::ranges::{RangeSet, Terminal};

/// The one kind of terminal that a grammar has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum TerminalKind {
    /// Unicode scalar values.
    #[default]
    Chars,
    /// Bytes. In text, byte `b` is written as the character U+00`bb`.
    Bytes,
    /// Words from a vocabulary. In text, they are joined by spaces.
    Words(Tokenizer),
    /// The tokens of a [`Lexer`].
    Tokens,
}

impl TerminalKind {
    /// A text as a file's content: Latin-1 if the terminals are bytes, and otherwise UTF-8.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Bytes => text.chars().map(|c| c as u8).collect(),
            _ => text.into(),
        }
    }

    /// The text of a file's content: the inverse of [`encode`](Self::encode).
    ///
    /// # Errors
    /// If the terminals are not bytes and `bytes` is not UTF-8.
    pub fn decode(self, bytes: &[u8]) -> Result<std::borrow::Cow<'_, str>, std::str::Utf8Error> {
        match self {
            Self::Bytes => Ok(bytes.iter().map(|&byte| char::from(byte)).collect()),
            _ => str::from_utf8(bytes).map(Into::into),
        }
    }
}

/// How text is split into words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tokenizer {
    /// At white space only.
    Spaces,
    /// At Unicode word boundaries (UAX #29), dropping white space.
    Unicode,
}

impl Tokenizer {
    /// The words of `text`.
    pub fn split(self, text: &str) -> Vec<&str> {
        let chunks = text.split_whitespace();
        match self {
            Self::Spaces => chunks.collect(),
            Self::Unicode => chunks.flat_map(str::split_word_bounds).collect(),
        }
    }
}

/// A kind of terminal, with the vocabulary of words or the lexer of tokens.
#[derive(Clone, Debug, Default)]
pub struct Terminals {
    kind: TerminalKind,
    words: IndexSet<String>,
    lexer: Option<Lexer>,
}

impl Terminals {
    /// Stands for a word outside the vocabulary, or text that is no token. No class contains it.
    pub const UNKNOWN: Terminal = Terminal::MAX - 1;

    /// Terminals of `kind`, with an empty vocabulary or lexer.
    pub fn new(kind: TerminalKind) -> Self {
        let empty = || Lexer::builder().build().expect("it has no rule that could be wrong");
        Self { kind, words: IndexSet::new(), lexer: (kind == TerminalKind::Tokens).then(empty) }
    }

    /// The lexer, if the terminals are tokens.
    pub fn lexer(&self) -> Option<&Lexer> {
        self.lexer.as_ref()
    }

    /// The kind of terminal.
    pub fn kind(&self) -> TerminalKind {
        self.kind
    }

    /// Every terminal there is.
    pub fn all(&self) -> RangeSet {
        match self.kind {
            TerminalKind::Chars => RangeSet::all_chars(),
            TerminalKind::Bytes => RangeSet::from_ranges([0..=0xFF]),
            TerminalKind::Words(_) => (0..self.words.len() as Terminal).collect(),
            TerminalKind::Tokens => self.lexer.iter().flat_map(Lexer::terminals).collect(),
        }
    }

    /// The terminal for `word`, which joins the vocabulary if it is new.
    pub fn intern(&mut self, word: &str) -> Terminal {
        let index = self.words.get_index_of(word);
        index.unwrap_or_else(|| self.words.insert_full(word.to_owned()).0) as Terminal
    }

    /// The word that `terminal` stands for, if it is in the vocabulary.
    pub fn word(&self, terminal: Terminal) -> Option<&str> {
        self.words.get_index(terminal as usize).map(String::as_str)
    }

    pub(crate) fn find_word(&self, word: &str) -> Terminal {
        self.words.get_index_of(word).map_or(Self::UNKNOWN, |index| index as Terminal)
    }

    /// Splits `text` into terminals. Tokens end in [`UNKNOWN`](Self::UNKNOWN) where the lexer
    /// fails.
    pub fn split(&self, text: &str) -> Vec<Terminal> {
        match self.kind {
            TerminalKind::Chars | TerminalKind::Bytes => text.chars().map(Terminal::from).collect(),
            TerminalKind::Words(tokenizer) => {
                tokenizer.split(text).into_iter().map(|word| self.find_word(word)).collect()
            }
            TerminalKind::Tokens => {
                self.lexer().map_or_else(Vec::new, |lexer| lexer.split(text, Self::UNKNOWN))
            }
        }
    }

    /// Splits a file's content into terminals.
    ///
    /// # Errors
    /// If the terminals are not bytes and `bytes` is not UTF-8.
    pub fn split_bytes(&self, bytes: &[u8]) -> Result<Vec<Terminal>, std::str::Utf8Error> {
        match self.kind {
            TerminalKind::Bytes => Ok(bytes.iter().map(|&byte| byte.into()).collect()),
            _ => Ok(self.split(str::from_utf8(bytes)?)),
        }
    }

    /// The text of a sentence: the inverse of [`split`](Self::split). Each token is spelled in
    /// its plainest way.
    pub fn join(&self, sentence: &[Terminal]) -> String {
        match self.kind {
            TerminalKind::Chars | TerminalKind::Bytes => (sentence.iter())
                .map(|&t| char::from_u32(t).unwrap_or(char::REPLACEMENT_CHARACTER))
                .collect(),
            TerminalKind::Words(_) => {
                let words: Vec<&str> =
                    sentence.iter().map(|&t| self.word(t).unwrap_or("\u{FFFD}")).collect();
                words.join(" ")
            }
            TerminalKind::Tokens => self.lexer().map_or_else(String::new, |lexer| {
                let mut printer = lexer.printer();
                sentence.iter().for_each(|&terminal| printer.push_plain(terminal));
                printer.finish()
            }),
        }
    }

    /// A sentence as a file's content: the inverse of [`split_bytes`](Self::split_bytes).
    pub fn join_bytes(&self, sentence: &[Terminal]) -> Vec<u8> {
        match self.kind {
            TerminalKind::Bytes => sentence.iter().map(|&t| t as u8).collect(),
            _ => self.join(sentence).into_bytes(),
        }
    }
}

impl From<TerminalKind> for Terminals {
    fn from(kind: TerminalKind) -> Self {
        Self::new(kind)
    }
}

impl From<Lexer> for Terminals {
    fn from(lexer: Lexer) -> Self {
        Self { kind: TerminalKind::Tokens, words: IndexSet::new(), lexer: Some(lexer) }
    }
}
