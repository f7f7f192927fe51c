//! Reading plain BNF: `<list> ::= <item> | <item> "," <list>  ; a comment`.
//!
//! It comes in two styles. Where terminals are quoted, marks are free to be operators, and
//! `( )`, `[ ]`, `{ }`, `?`, `*` and `+` have their usual meanings. Where they are bare, as in the
//! Algol report, a mark is a terminal, and one that could be either is refused.

use super::cursor::{Cursor, is_line_break};
use super::error::Fault;
use super::syntax::{Alternatives, Definition, Document, Expression, nest};

/// Whether the first rule is named in angle brackets. The W3C's files are called `.bnf` too.
pub(super) fn is_plain(mut at: Cursor) -> bool {
    let mut reader = BnfReader::new(at, Quoting::Quoted);
    at = if reader.skip().is_ok() { reader.at } else { at };
    at.peek() == Some('<')
}

pub(super) fn read(at: Cursor) -> Result<Document, Fault> {
    let mut quoted = BnfReader::new(at, Quoting::Quoted);
    match quoted.document() {
        result if quoted.has_literal && !quoted.has_bare_word => result,
        _ => BnfReader::new(at, Quoting::Bare).document(),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Quoting {
    Quoted,
    Bare,
}

/// Each method leaves the cursor past any white space and comments.
struct BnfReader<'t> {
    at: Cursor<'t>,
    style: Quoting,
    has_literal: bool,
    has_bare_word: bool,
}

impl<'t> BnfReader<'t> {
    fn new(at: Cursor<'t>, style: Quoting) -> Self {
        Self { at, style, has_literal: false, has_bare_word: false }
    }

    fn document(&mut self) -> Result<Document, Fault> {
        let mut document = Document::default();
        self.skip()?;
        while self.at.peek().is_some() {
            let offset = self.at.offset;
            let name = head(&mut self.at).ok_or_else(|| self.at.expected("`<name> ::=`"))?;
            document.rules.push(Definition::new(offset, name, self.alternatives(0)?));
        }
        Ok(document)
    }

    fn alternatives(&mut self, depth: usize) -> Result<Alternatives, Fault> {
        let mut alternatives = Vec::new();
        loop {
            self.skip()?;
            let mut sequence = Vec::new();
            while let Some(item) = self.item(depth)? {
                sequence.push(item);
                self.skip()?;
            }
            alternatives.push(sequence);
            if !self.at.eat("|") {
                return Ok(alternatives);
            }
        }
    }

    fn item(&mut self, depth: usize) -> Result<Option<Expression>, Fault> {
        let offset = self.at.offset;
        if head(&mut { self.at }).is_some() {
            return Ok(None);
        }
        let item = match (name(&mut self.at), self.at.peek(), self.style) {
            (Some(name), ..) => Expression::Name(offset, name.to_owned()),
            (_, None | Some('|'), _) | (_, Some(')' | ']' | '}'), Quoting::Quoted) => {
                return Ok(None);
            }
            _ if self.at.eat("ε") || self.at.eat("λ") => Expression::empty(offset),
            (_, Some(quote @ ('"' | '\'')), _) => Expression::Text(offset, self.literal(quote)?),
            (_, Some(open @ ('(' | '[' | '{')), Quoting::Quoted) => {
                self.bracketed(open, nest(depth, offset)?)?
            }
            (_, Some(mark @ ('[' | '{' | ';')), Quoting::Bare) => {
                let message = format!("this `{mark}` may be notation or text; quote all terminals");
                return Err(Fault::new(offset, message));
            }
            (_, Some(c), _) => {
                self.has_bare_word = true;
                self.at.bump();
                let rest = self.at.take_while(|next| c.is_alphanumeric() && next.is_alphanumeric());
                Expression::Text(offset, format!("{c}{rest}"))
            }
        };
        let bounds = self.at.peek().and_then(Expression::bounds);
        Ok(Some(match bounds.filter(|_| self.style == Quoting::Quoted) {
            Some((min, max)) => {
                self.at.bump();
                item.repeated(offset, min, max)
            }
            None => item,
        }))
    }

    fn bracketed(&mut self, open: char, depth: usize) -> Result<Expression, Fault> {
        let offset = self.at.offset;
        self.at.bump();
        let choice = Expression::Choice(self.alternatives(depth)?);
        let close = match open {
            '(' => ")",
            '[' => "]",
            _ => "}",
        };
        if !self.at.eat(close) {
            return Err(self.at.expected(&format!("`{close}`")));
        }
        Ok(match open {
            '[' => choice.repeated(offset, 0, Some(1)),
            // In `{ x }+`, the braces only group.
            '{' if self.at.peek().and_then(Expression::bounds).is_none() => {
                choice.repeated(offset, 0, None)
            }
            _ => choice,
        })
    }

    /// BNF has no other way to write a line break, so the commonest escapes are honoured.
    fn literal(&mut self, quote: char) -> Result<String, Fault> {
        let offset = self.at.offset;
        self.at.bump();
        let mut text = String::new();
        loop {
            let mut ahead = self.at.rest().chars();
            let (c, length) = match (ahead.next(), ahead.next(), ahead.next()) {
                (Some(c), ..) if c == quote => break,
                (Some('\\'), Some('n'), _) => ('\n', 2),
                (Some('\\'), Some('r'), _) => ('\r', 2),
                (Some('\\'), Some('t'), _) => ('\t', 2),
                (Some('\\'), Some('\\'), _) => ('\\', 2),
                // Before a space, `"\"` is a backslash.
                (Some('\\'), Some(c), Some(next)) if c == quote && !next.is_whitespace() => (c, 2),
                (Some(c), ..) if !is_line_break(c) => (c, c.len_utf8()),
                _ => return Err(Fault::new(offset, format!("no closing `{quote}` on this line"))),
            };
            text.push(c);
            self.at.offset += length;
        }
        self.at.bump();
        self.has_literal = true;
        Ok(text)
    }

    fn skip(&mut self) -> Result<(), Fault> {
        loop {
            self.at.take_while(char::is_whitespace);
            if self.is_at_line_comment() {
                self.at.skip_line();
            } else if self.at.block_comment()?.is_none() {
                return Ok(());
            }
        }
    }

    /// Among bare terminals, a `;` inside a line begins a comment only if prose follows it.
    fn is_at_line_comment(&self) -> bool {
        let is_prose =
            |line: &str| line.contains(char::is_alphabetic) && !line.contains(['<', '|']);
        match self.at.peek() {
            Some(';') => {
                self.style == Quoting::Quoted || self.at.begins_line() || is_prose(self.at.line())
            }
            Some('#' | '/') => {
                self.at.begins_line() && ["#", "//"].iter().any(|c| self.at.rest().starts_with(c))
            }
            _ => false,
        }
    }
}

/// Moves past `<name> ::=`, if that is next.
fn head<'t>(at: &mut Cursor<'t>) -> Option<&'t str> {
    let mut ahead = *at;
    let name = name(&mut ahead)?;
    ahead.take_while(char::is_whitespace);
    ahead.eat("::=").then(|| *at = ahead).map(|()| name)
}

/// Moves past `<name>`, if that is next. A `<` that begins no name may be a bare terminal.
fn name<'t>(at: &mut Cursor<'t>) -> Option<&'t str> {
    let mut ahead = *at;
    if !ahead.eat("<") || !ahead.peek().is_some_and(|c| c.is_alphanumeric() || c == '_') {
        return None;
    }
    let name = ahead.take_while(|c| !matches!(c, '<' | '>' | '|') && !is_line_break(c));
    ahead.eat(">").then(|| *at = ahead).map(|()| name)
}
