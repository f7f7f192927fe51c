//! The smallest pieces of a `.g4` file: names, marks, comments and code.

use crate::notation::cursor::Cursor;
use crate::notation::error::Fault;
use crate::notation::syntax::Located;

/// Each method leaves the cursor past any white space and comments.
pub(super) struct AntlrReader<'t> {
    pub(super) at: Cursor<'t>,
    pub(super) ignores_code: bool,
    /// Whether the rule in hand is the lexer's.
    pub(super) is_lexical: bool,
    /// Whether the alternative in hand has had `<assoc=right>`.
    pub(super) is_right: bool,
}

impl AntlrReader<'_> {
    /// Moves past `@header { … }` or `@lexer::members { … }`, if that is next.
    pub(super) fn named_action(&mut self) -> Result<bool, Fault> {
        if !self.eat("@")? {
            return Ok(false);
        }
        self.name()?;
        if self.eat("::")? {
            self.name()?;
        }
        if self.code('{', '}')? { Ok(true) } else { Err(self.at.expected("`{`")) }
    }

    /// Moves past code of the target language between nesting brackets, if that is next.
    pub(super) fn code(&mut self, open: char, close: char) -> Result<bool, Fault> {
        if self.at.peek() != Some(open) {
            return Ok(false);
        }
        let (offset, mut depth) = (self.at.offset, 0);
        loop {
            if self.at.rest().starts_with("//") {
                self.at.skip_line();
            } else if self.at.block_comment()?.is_none() {
                match self.at.bump() {
                    Some(c) if c == open => depth += 1,
                    Some(c) if c == close && depth == 1 => return self.skip().map(|()| true),
                    Some(c) if c == close => depth -= 1,
                    Some('\\') => _ = self.at.bump(),
                    Some(quote @ ('"' | '\'')) => {
                        self.at.offset += quoted_length(self.at.rest(), quote)
                    }
                    Some(_) => {}
                    None => {
                        return Err(Fault::new(offset, format!("this `{open}` is never closed")));
                    }
                }
            }
        }
    }

    pub(super) fn name(&mut self) -> Result<Located, Fault> {
        let (offset, name) = (self.at.offset, self.at.take_while(continues_name));
        if name.is_empty() {
            return Err(self.at.expected("a name"));
        }
        self.skip().map(|()| (offset, name.to_owned()))
    }

    pub(super) fn keyword(&mut self, word: &str) -> Result<bool, Fault> {
        Ok({ self.at }.take_while(continues_name) == word && self.eat(word)?)
    }

    /// Moves past `word` if a brace follows it. Elsewhere, it may be the name of a rule.
    pub(super) fn opens_block(&mut self, word: &str) -> Result<bool, Fault> {
        let before = self.at;
        let opens = self.keyword(word)? && self.at.peek() == Some('{');
        if !opens {
            self.at = before;
        }
        Ok(opens)
    }

    pub(super) fn eat(&mut self, token: &str) -> Result<bool, Fault> {
        let is_next = self.at.eat(token);
        self.skip().map(|()| is_next)
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token)? { Ok(()) } else { Err(self.at.expected(&format!("`{token}`"))) }
    }

    pub(super) fn skip(&mut self) -> Result<(), Fault> {
        loop {
            self.at.take_while(char::is_whitespace);
            if self.at.rest().starts_with("//") {
                self.at.skip_line();
            } else if self.at.block_comment()?.is_none() {
                return Ok(());
            }
        }
    }
}

/// The length of the rest of a string in code. It is 0 if the quote is an apostrophe, which no
/// other on its line closes.
fn quoted_length(rest: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let ends = |c: char| {
        let was_escaped = is_escaped;
        is_escaped = c == '\\' && !was_escaped;
        c == '\n' || c == quote && !was_escaped
    };
    rest.find(ends).filter(|&end| rest[end..].starts_with(quote)).map_or(0, |end| end + 1)
}

fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}
