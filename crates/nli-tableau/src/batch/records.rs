//! Splits delimited text into records.
//!
//! A general CSV reader lets a sentence that begins with a quotation mark run on over the rows
//! below. Here a field is quoted only if it is well formed from end to end, as RFC 4180 has it.
//! Any other quotation mark is text.

/// A reader's place in text whose lines end in `\n`.
#[derive(Clone, Copy)]
pub(super) struct Records<'a> {
    rest: &'a str,
    delimiter: char,
    /// The number of the line on which the next record starts.
    pub(super) line: usize,
}

/// What a quoted field may hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Quoting {
    /// Neither a delimiter nor a line break, so quotation marks never move a boundary.
    Cell,
    /// Delimiters.
    Line,
    /// Delimiters and line breaks.
    Lines,
}

impl<'a> Records<'a> {
    pub(super) fn new(text: &'a str, delimiter: char) -> Self {
        Self { rest: text, delimiter, line: 1 }
    }

    /// The next record's fields, trimmed.
    pub(super) fn read(&mut self, quoting: Quoting) -> Option<Vec<String>> {
        if self.rest.is_empty() {
            return None;
        }
        let mut fields = Vec::new();
        loop {
            let (field, rest) = self.quoted(quoting).unwrap_or_else(|| self.bare());
            self.line += field.matches('\n').count();
            fields.push(field.trim().to_owned());
            // What follows a field is a delimiter, a line break or nothing.
            self.rest = rest.get(1..).unwrap_or_default();
            if !rest.starts_with(self.delimiter) {
                self.line += 1;
                return Some(fields);
            }
        }
    }

    fn bare(&self) -> (String, &'a str) {
        let end = self.rest.find([self.delimiter, '\n']).unwrap_or(self.rest.len());
        (self.rest[..end].to_owned(), &self.rest[end..])
    }

    fn quoted(&self, quoting: Quoting) -> Option<(String, &'a str)> {
        let mut rest = self.rest.trim_start_matches(' ').strip_prefix('"')?;
        let mut field = String::new();
        loop {
            let (text, after) = rest.split_once('"')?;
            field.push_str(text);
            rest = after;
            let Some(after_doubled) = rest.strip_prefix('"') else { break };
            field.push('"');
            rest = after_doubled;
        }
        let rest = rest.trim_start_matches(' ');
        let ends = rest.is_empty() || rest.starts_with([self.delimiter, '\n']);
        let fits = match quoting {
            Quoting::Cell => !field.contains([self.delimiter, '\n']),
            Quoting::Line => !field.contains('\n'),
            Quoting::Lines => true,
        };
        (ends && fits).then_some((field, rest))
    }
}
