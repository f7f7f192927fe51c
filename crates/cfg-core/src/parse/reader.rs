//! An input's terminals, split off only as a parser comes to them.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::input::Input;
use crate::lexer::{LexError, LexErrorKind, Scanner, Token};
use crate::ranges::Terminal;
use crate::run::LimitExceeded;
use crate::terminals::{TerminalKind, Terminals};

/// Terminals are read this many at a time, which suits the first-level cache.
const CHUNK: usize = 1024;

/// What an [`InputReader`] keeps of the terminals that it has read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Retention {
    /// Only the chunk in hand, so positions must be asked for in order.
    CurrentChunk,
    Everything,
}

/// The bytes of a word or token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Span {
    start: u32,
    end: u32,
}

impl Span {
    fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub(super) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub(super) struct InputReader<'a> {
    terminals: &'a Terminals,
    /// `None` if the input was a sentence.
    pub(super) text: Option<&'a str>,
    /// Its bytes, or else its terminals.
    pub(super) size: usize,
    rest: Unread<'a>,
    retention: Retention,
    /// The position of the first terminal in `sentence` and, if it is a character, its offset.
    first: (usize, usize),
    pub(super) sentence: Vec<Terminal>,
    /// For each word or token in `sentence`.
    pub(super) spans: Vec<Span>,
    /// Why the last terminal is unknown, if the lexer failed.
    pub(super) fault: Option<LexError>,
    /// If it is set, the tokens that can come at each position are noted here.
    pub(super) contexts: Option<Vec<FixedBitSet>>,
}

/// The part of the input that has not been split yet.
enum Unread<'a> {
    Sentence(&'a [Terminal]),
    Chars(std::str::Chars<'a>),
    Words(Box<dyn Iterator<Item = &'a str> + 'a>),
    Tokens(Box<Scanner<'a>>),
}

impl<'a> InputReader<'a> {
    pub(super) fn new(input: Input<'a>, terminals: &'a Terminals, retention: Retention) -> Self {
        let (text, rest) = match (input, terminals.kind(), terminals.lexer()) {
            (Input::Sentence(sentence), ..) => (None, Unread::Sentence(sentence)),
            (Input::Text(text), _, Some(lexer)) => {
                (Some(text), Unread::Tokens(lexer.scanner(text).into()))
            }
            (Input::Text(text), TerminalKind::Words(tokenizer), _) => {
                let words = text.split_whitespace().flat_map(move |chunk| tokenizer.split(chunk));
                (Some(text), Unread::Words(Box::new(words)))
            }
            (Input::Text(text), ..) => (Some(text), Unread::Chars(text.chars())),
        };
        let (sentence, spans, first) = (Vec::new(), Vec::new(), (0, 0));
        Self {
            terminals,
            text,
            size: input.size(),
            rest,
            retention,
            first,
            sentence,
            spans,
            fault: None,
            contexts: None,
        }
    }

    pub(super) fn terminals(&self) -> &'a Terminals {
        self.terminals
    }

    /// Whether the parser must use [`get_among`](Self::get_among).
    pub(super) fn wants_context(&self) -> bool {
        let is_contextual = self.terminals.lexer().is_some_and(|lexer| lexer.is_contextual());
        is_contextual && (matches!(self.rest, Unread::Tokens(_)) || self.contexts.is_some())
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.sentence[..]) + size_of_val(&self.spans[..])
    }

    /// The terminal at `position`, which is at most one past those asked for before.
    #[inline]
    pub(super) fn get(&mut self, position: usize) -> Option<Terminal> {
        debug_assert!(position >= self.first.0, "the chunk of this position has been dropped");
        match self.sentence.get(position - self.first.0) {
            Some(&terminal) => Some(terminal),
            None => self.read_on(position),
        }
    }

    /// The terminal at the next position, where the parser can take the tokens `allowed`.
    pub(super) fn get_among(&mut self, position: usize, allowed: &FixedBitSet) -> Option<Terminal> {
        self.contexts.iter_mut().for_each(|contexts| contexts.push(allowed.clone()));
        if position - self.first.0 == self.sentence.len()
            && let Unread::Tokens(scanner) = &mut self.rest
        {
            let context = scanner.context(allowed);
            let Some(token) = scanner.next_in(context).transpose() else {
                self.rest = Unread::Sentence(&[]);
                return None;
            };
            self.make_room(1);
            self.push(token);
        }
        self.get(position)
    }

    /// Whether the terminal last asked for is the `NEWLINE` of a last line that has no break.
    pub(super) fn is_supplied_newline(&self, position: usize) -> bool {
        let (index, layout) =
            (position - self.first.0, self.terminals.lexer().and_then(|l| l.layout()));
        self.spans.get(index).is_some_and(|span| span.range().is_empty())
            && layout.is_some_and(|(_, tokens)| tokens.newline == self.sentence[index])
    }

    /// Drops the terminals from `position` on, which is the one last asked for.
    pub(super) fn end_at(&mut self, position: usize) {
        self.rest = Unread::Sentence(&[]);
        self.sentence.truncate(position - self.first.0);
        self.spans.truncate(position - self.first.0);
    }

    /// The bytes of the terminal last asked for, or else the place where the text ends.
    pub(super) fn span(&self, position: usize) -> Option<Range<usize>> {
        let (text, index) = (self.text?, position - self.first.0);
        if let TerminalKind::Words(_) | TerminalKind::Tokens = self.terminals.kind() {
            let end = text.trim_end().len();
            return Some(self.spans.get(index).map_or(end..end, |span| span.range()));
        }
        let found = text[self.first.1..].char_indices().nth(index);
        let (start, length) =
            found.map_or((text.len(), 0), |(i, c)| (self.first.1 + i, c.len_utf8()));
        Some(start..start + length)
    }

    /// An error if the terminal at `position` is unknown only because the lexer gave up.
    pub(super) fn check_lexer(&self, position: usize) -> Result<(), LimitExceeded> {
        match self.fault {
            Some(LexError { kind: LexErrorKind::TooAmbiguous, .. })
                if position + 1 == self.first.0 + self.sentence.len() =>
            {
                let limit = crate::lexer::MAX_THREADS as u64;
                Err(LimitExceeded { what: "ways to read one token", limit })
            }
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn read_on(&mut self, position: usize) -> Option<Terminal> {
        match &self.rest {
            Unread::Sentence([]) => return None,
            Unread::Sentence(rest) => self.make_room(CHUNK.min(rest.len())),
            _ => self.make_room(CHUNK.min(self.size)),
        }
        match &mut self.rest {
            Unread::Sentence(rest) => {
                self.sentence.extend(rest.split_off(..CHUNK.min(rest.len())).unwrap_or_default());
            }
            Unread::Chars(chars) => {
                let (chunk, rest) =
                    chars.as_str().split_at(chars.as_str().floor_char_boundary(CHUNK));
                if chunk.is_ascii() {
                    self.sentence.extend(chunk.bytes().map(Terminal::from));
                } else {
                    self.sentence.extend(chunk.chars().map(Terminal::from));
                }
                *chars = rest.chars();
            }
            Unread::Words(words) => {
                let origin = self.text.map_or(0, |text| text.as_ptr().addr());
                for word in words.take(CHUNK) {
                    let start = word.as_ptr().addr() - origin;
                    self.sentence.push(self.terminals.find_word(word));
                    self.spans.push(Span::new(start..start + word.len()));
                }
            }
            Unread::Tokens(scanner) => {
                let fault = scanner.read(CHUNK, |Token { terminal, span }| {
                    self.sentence.push(terminal);
                    self.spans.push(Span::new(span));
                });
                fault.unwrap_or_else(|fault| self.push(Err(fault)));
            }
        }
        self.sentence.get(position - self.first.0).copied()
    }

    fn push(&mut self, token: Result<Token, LexError>) {
        let Token { terminal, span } = token.unwrap_or_else(|fault| {
            (self.fault, self.rest) = (Some(fault), Unread::Sentence(&[]));
            Token { terminal: Terminals::UNKNOWN, span: fault.offset..fault.offset }
        });
        self.sentence.push(terminal);
        self.spans.push(Span::new(span));
    }

    fn make_room(&mut self, count: usize) {
        if self.retention == Retention::CurrentChunk {
            self.first.0 += self.sentence.len();
            if let (Unread::Chars(chars), Some(text)) = (&self.rest, self.text) {
                self.first.1 = text.len() - chars.as_str().len();
            }
            self.sentence.clear();
            self.spans.clear();
        }
        reserve_an_eighth(&mut self.sentence, count);
        if matches!(self.rest, Unread::Words(_) | Unread::Tokens(_)) {
            reserve_an_eighth(&mut self.spans, count);
        }
    }
}

/// Makes room for `count` more, growing by an eighth. Doubling would waste up to half of a tree.
#[inline]
pub(super) fn reserve_an_eighth<T>(list: &mut Vec<T>, count: usize) {
    /// Below this many items, fewer reallocations matter more than the waste.
    const SMALL: usize = 512;
    if list.capacity() - list.len() < count {
        list.reserve_exact(count.max(list.len() / 8).max(list.len().min(SMALL)));
    }
}
