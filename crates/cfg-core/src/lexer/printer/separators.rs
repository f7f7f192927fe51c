//! Putting the text together, with whatever must stand between two tokens to keep them apart.
//!
//! What the longest match is depends on all the text after it: `.` and `.` may stay apart, and yet
//! fuse with a third. So the text is built from its end, and each separator is tried by running
//! the lexer on the token, the separator and all that really follows.

use std::sync::Arc;

use super::{PrintedToken, Printer, Spacing, is_read_as};
use crate::lexer::layout::line_break;
use crate::lexer::matcher::ContextId;
use crate::lexer::rules::{Action, Mode};

/// What each open block adds to the beginning of a line.
const INDENTATION: &str = "  ";
/// No language needs a space after the first of these, or before the second.
const OPENERS: [&str; 3] = ["(", "[", "{"];
const CLOSERS: [&str; 5] = [")", "]", "}", ",", ";"];

impl Printer<'_> {
    /// Whether some text has the last two tokens, whatever may come after them.
    pub(crate) fn can_separate_last(&mut self) -> bool {
        let [.., piece, next] = &self.pieces[..] else { return true };
        let newline = self.matcher.lexer.layout().map(|(_, tokens)| tokens.newline);
        if newline.is_some() && [piece.terminal, next.terminal] == [newline; 2] {
            // An empty line is no token.
            return false;
        } else if piece.text.is_empty() || next.text.is_empty() {
            return true;
        }
        let (piece, next, texts) = (piece.clone(), next.clone(), std::mem::take(&mut self.texts));
        let mut tail = FrontBuffer::default();
        tail.prepend(&texts[next.text.clone()]);
        let separates = self.separate_pieces([&piece, &next], &texts, &mut tail);
        self.texts = texts;
        separates
    }

    /// The text of all the pieces.
    pub(super) fn assemble(&mut self) -> String {
        let (pieces, texts) = (std::mem::take(&mut self.pieces), std::mem::take(&mut self.texts));
        let mut tail = FrontBuffer::default();
        // The nearest piece after the one in hand that has text.
        let mut following: Option<&PrintedToken> = None;
        for piece in pieces.iter().rev().filter(|piece| !piece.text.is_empty()) {
            if let Some(next) = following {
                self.separate_pieces([piece, next], &texts, &mut tail);
            }
            tail.prepend(&texts[piece.text.clone()]);
            (0..piece.depth.unwrap_or(0)).for_each(|_| tail.prepend(INDENTATION));
            following = Some(piece);
        }
        (self.pieces, self.texts) = (pieces, texts);
        String::from_utf8(tail.bytes().to_vec()).expect("it is made of whole strings")
    }

    /// The texts that may be skipped in `mode`, the plainest first.
    fn separators(&mut self, mode: Mode) -> Arc<[String]> {
        if let Some(known) = self.matcher.cache.separators.get(&mode) {
            return known.clone();
        }
        let mut separators = vec![" ".to_owned(), "\n".to_owned()];
        for (index, rule) in self.matcher.lexer.rules().iter().enumerate() {
            if rule.action == Action::Skip && rule.modes.contains(&mode) {
                let text = self.matcher.plain_match(index, mode, ContextId::ANY);
                separators.extend(text.into_iter().flat_map(|text| [text.clone(), text + "\n"]));
            }
        }
        self.matcher.cache.separators.entry(mode).or_insert(separators.into()).clone()
    }

    /// Puts before `tail`, which begins with `next`, the best separator that keeps it from fusing
    /// with `piece`. Returns whether there is one.
    fn separate_pieces(
        &mut self,
        [piece, next]: [&PrintedToken; 2],
        texts: &str,
        tail: &mut FrontBuffer,
    ) -> bool {
        let (lexer, text) = (self.matcher.lexer, &texts[piece.text.clone()]);
        let is_laid_out =
            |piece: &PrintedToken| piece.terminal.is_some_and(|t| self.is_supplied(t));
        if is_laid_out(piece) {
            return true;
        } else if next.terminal.is_some_and(|terminal| lexer.base(terminal) != terminal) {
            return self.separates(piece, text, "", next, tail);
        }
        let needs_no_space = is_laid_out(next)
            || OPENERS.contains(&text)
            || CLOSERS.contains(&&texts[next.text.clone()]);
        let separator_before =
            next.separator_before.clone().map(|separator_before| &texts[separator_before]);
        let space = (self.spacing == Spacing::Spaced && !needs_no_space).then_some(" ");
        let mut takes = |printer: &mut Self, separator: &str| {
            let separates = printer.separates(piece, text, separator, next, tail);
            tail.prepend(if separates { separator } else { "" });
            separates
        };
        separator_before
            .into_iter()
            .chain(space)
            .chain(["", " "])
            .any(|separator| takes(self, separator))
            || self.separators(next.modes.top).iter().any(|separator| takes(self, separator))
    }

    /// Whether `text`, `separator` and `tail` are read as `piece`, skipped text and `next`.
    fn separates(
        &mut self,
        piece: &PrintedToken,
        text: &str,
        separator: &str,
        next: &PrintedToken,
        tail: &mut FrontBuffer,
    ) -> bool {
        let (lexer, length) = (self.matcher.lexer, tail.bytes().len());
        tail.prepend(separator);
        tail.prepend(text);
        let context = self.context_alone(piece.terminal, piece.context);
        let mut is_right = self.read(tail.bytes(), piece.modes, context).is_some_and(|read| {
            read.end == text.len() && is_read_as(lexer, read.terminal, piece.terminal)
        });
        // With nothing before it, the next token has immediate ones to compete with.
        if separator.is_empty() && self.context_alone(next.terminal, next.context) != next.context {
            let read = self.read(&tail.bytes()[text.len()..], next.modes, next.context);
            is_right &= next.text.len() == read.map_or(0, |read| read.end)
                && read.is_some_and(|read| is_read_as(lexer, read.terminal, next.terminal))
                || next.terminal.is_some_and(|terminal| self.is_supplied(terminal));
        }
        let (mut at, end) = (text.len(), text.len() + separator.len());
        while is_right && at < end {
            let rest = &tail.bytes()[at..];
            let skipped = (self.read(rest, next.modes, next.context))
                .filter(|read| read.terminal.is_none() && read.modes == next.modes && read.end > 0)
                .filter(|_| lexer.layout().is_none() || line_break(rest).is_none());
            at += skipped.map_or(0, |read| read.end);
            is_right = skipped.is_some() && at <= end;
        }
        tail.keep(length);
        is_right
    }
}

/// A text that grows at its front.
#[derive(Default)]
struct FrontBuffer {
    buffer: Vec<u8>,
    start: usize,
}

impl FrontBuffer {
    fn bytes(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    fn prepend(&mut self, text: &str) {
        if self.start < text.len() {
            let room = self.buffer.len() + text.len() + 64;
            self.buffer.splice(..0, std::iter::repeat_n(0, room));
            self.start += room;
        }
        self.start -= text.len();
        self.buffer[self.start..][..text.len()].copy_from_slice(text.as_bytes());
    }

    /// Keeps only the last `length` bytes.
    fn keep(&mut self, length: usize) {
        self.start = self.buffer.len() - length;
    }
}
