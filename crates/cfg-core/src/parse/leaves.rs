//! The leaves of a tree or forest, and where in the text each of them is.

use std::ops::Range;
use std::sync::Arc;

use super::reader::{InputReader, Span};
use crate::ranges::Terminal;
use crate::terminals::TerminalKind;

/// The offset of one character in so many is stored, and the others are counted from it.
const STRIDE: usize = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Leaves {
    pub(super) sentence: Vec<Terminal>,
    /// The trees of one forest share it.
    source: Option<Arc<SourceText>>,
    are_tokens: bool,
}

#[derive(Debug)]
struct SourceText {
    text: Box<str>,
    offsets: Offsets,
}

#[derive(Debug)]
enum Offsets {
    /// Every terminal is one byte.
    Ascii,
    Chars(Vec<u32>),
    Spans(Vec<Span>),
}

impl From<InputReader<'_>> for Leaves {
    /// The reader must have kept everything, and have come to the end.
    fn from(reader: InputReader<'_>) -> Self {
        let kind = reader.terminals().kind();
        let InputReader { sentence, spans, text, .. } = reader;
        let source = text.map(|text| {
            let offsets = match kind {
                TerminalKind::Words(_) | TerminalKind::Tokens => Offsets::Spans(spans),
                _ if text.len() == sentence.len() => Offsets::Ascii,
                _ => {
                    let lengths = sentence.chunks(STRIDE).map(utf8_length);
                    let ends = lengths.scan(0, |end, length| {
                        *end += length as u32;
                        Some(*end)
                    });
                    Offsets::Chars([0].into_iter().chain(ends).collect())
                }
            };
            Arc::new(SourceText { text: text.into(), offsets })
        });
        Self { sentence, source, are_tokens: kind == TerminalKind::Tokens }
    }
}

impl Leaves {
    pub(super) fn text(&self) -> Option<&str> {
        self.source.as_ref().map(|source| &*source.text)
    }

    /// What side conditions compare: the characters of tokens, or else the terminals themselves.
    pub(super) fn letters(&self, positions: Range<usize>) -> Vec<u32> {
        match self.source.as_deref() {
            Some(SourceText { text, offsets: Offsets::Spans(spans) }) if self.are_tokens => spans
                [positions]
                .iter()
                .flat_map(|span| text[span.range()].chars())
                .map(u32::from)
                .collect(),
            _ => self.sentence[positions].to_vec(),
        }
    }

    /// The bytes of the leaves at `positions`, or the positions themselves if there is no text.
    pub(super) fn span(&self, positions: Range<usize>) -> Range<usize> {
        match self.source.as_ref().map(|source| &source.offsets) {
            None | Some(Offsets::Ascii) => positions,
            Some(Offsets::Chars(offsets)) => {
                let offset = |position: usize| {
                    let counted = &self.sentence[position / STRIDE * STRIDE..position];
                    offsets[position / STRIDE] as usize + utf8_length(counted)
                };
                offset(positions.start)..offset(positions.end)
            }
            Some(Offsets::Spans(spans)) => {
                let end = spans[..positions.end].last().map_or(0, |span| span.range().end);
                spans[positions].first().map_or(end, |span| span.range().start)..end
            }
        }
    }
}

fn utf8_length(chars: &[Terminal]) -> usize {
    chars.iter().map(|&c| char::from_u32(c).map_or(0, char::len_utf8)).sum()
}
