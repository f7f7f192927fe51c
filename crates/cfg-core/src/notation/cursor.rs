//! A position in a grammar's text.

use super::error::Fault;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    text: &'t str,
    pub(super) offset: usize,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str, offset: usize) -> Self {
        Self { text, offset }
    }

    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.offset..]
    }

    /// What has been passed since `earlier`.
    pub(super) fn since(&self, earlier: Self) -> &'t str {
        &self.text[earlier.offset..self.offset]
    }

    pub(super) fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    /// Moves past the next character.
    pub(super) fn bump(&mut self) -> Option<char> {
        self.peek().inspect(|c| self.offset += c.len_utf8())
    }

    /// What is left of this line.
    pub(super) fn line(&self) -> &'t str {
        self.rest().split(is_line_break).next().unwrap_or_default()
    }

    pub(super) fn skip_line(&mut self) {
        self.offset += self.line().len();
    }

    /// Whether only space stands between the start of this line and here.
    pub(super) fn begins_line(&self) -> bool {
        let before = self.text[..self.offset].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with(is_line_break)
    }

    /// The content of a comment `/* … */`, if one is next.
    pub(super) fn block_comment(&mut self) -> Result<Option<&'t str>, Fault> {
        let offset = self.offset;
        if !self.eat("/*") {
            return Ok(None);
        }
        let unclosed = || Fault::new(offset, "this comment has no closing `*/`");
        let (content, _) = self.rest().split_once("*/").ok_or_else(unclosed)?;
        self.offset += content.len() + 2;
        Ok(Some(content))
    }

    /// A decimal number, if one is next.
    pub(super) fn count(&mut self) -> Result<Option<u64>, Fault> {
        let offset = self.offset;
        match self.take_while(|c| c.is_ascii_digit()) {
            "" => Ok(None),
            digits => digits.parse().map(Some).map_err(|error| Fault::new(offset, error)),
        }
    }

    /// Moves past `prefix` if it is next.
    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        let is_next = self.rest().starts_with(prefix);
        if is_next {
            self.offset += prefix.len();
        }
        is_next
    }

    pub(super) fn take_while(&mut self, mut belongs: impl FnMut(char) -> bool) -> &'t str {
        let rest = self.rest();
        let length = rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    /// The text between the opening mark just read and `close`, which is on the same line.
    pub(super) fn until(&mut self, close: char) -> Result<&'t str, Fault> {
        let open = self.offset - 1;
        let content = self.take_while(|c| c != close && !is_line_break(c));
        if self.eat(close.encode_utf8(&mut [0; 4])) {
            Ok(content)
        } else {
            Err(Fault::new(open, format!("no closing `{close}` on this line")))
        }
    }

    /// The complaint that `what` should be next.
    pub(super) fn expected(&self, what: &str) -> Fault {
        let found = self.peek().map_or("the end of the text".to_owned(), |c| format!("{c:?}"));
        Fault::new(self.offset, format!("expected {what}, found {found}"))
    }
}

pub(super) fn is_line_break(c: char) -> bool {
    matches!(c, '\n' | '\r')
}
