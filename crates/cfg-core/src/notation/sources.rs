//! The texts that make up one grammar, laid end to end so that one offset names any place.

use std::path::PathBuf;

use super::cursor::Cursor;
use super::error::{Fault, ReadError};

#[derive(Default)]
pub(super) struct Sources {
    text: String,
    /// Where each text begins, and its file if it has one.
    starts: Vec<(usize, Option<PathBuf>)>,
}

impl Sources {
    /// A cursor over `text`, which is now the last of the sources.
    pub(super) fn add(&mut self, file: Option<PathBuf>, text: &str) -> Cursor<'_> {
        // The gap keeps the end of one text apart from the start of the next.
        self.text.push('\n');
        let start = self.text.len();
        self.starts.push((start, file));
        self.text += crate::files::without_byte_order_mark(text);
        Cursor::new(&self.text, start)
    }

    /// The error with its file, line and column. A fault without a place is the first file's.
    pub(super) fn locate(&self, Fault { offset, message }: Fault) -> ReadError {
        let source = self.starts.iter().rfind(|(start, _)| Some(*start) <= offset);
        let (Some(offset), Some((start, file))) = (offset, source) else {
            let file = self.starts.first().and_then(|(_, file)| file.clone());
            return ReadError { file, line: 0, column: 0, message };
        };
        let before = self.text[*start..self.text.floor_char_boundary(offset)].replace("\r\n", "\n");
        let lines = before.split(['\n', '\r']);
        let column = lines.clone().next_back().map_or(0, |line| line.chars().count()) + 1;
        ReadError { file: file.clone(), line: lines.count(), column, message }
    }
}
