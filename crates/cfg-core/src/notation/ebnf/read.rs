//! Reading EBNF.

use super::tokens::{KINDS, continues_name, looks_escaped, starts_name};
use crate::notation::cursor::Cursor;
use crate::notation::error::Fault;
use crate::notation::syntax::{Alternatives, Definition, Expression, lower, nest};
use crate::{Grammar, GrammarBuilder, RangeSet, Terminal, TerminalKind, Terminals};

pub(in crate::notation) fn read(text: &str) -> Result<Grammar, Fault> {
    let mut at = Cursor::new(text);
    let terminals = header(&mut at)?.into();
    let mut reader = Reader { at, terminals };
    let mut definitions = Vec::new();
    while reader.at.peek().is_some() {
        definitions.push(reader.definition()?);
    }
    lower(GrammarBuilder::new(reader.terminals), &definitions, str::to_owned)
}

/// Reads the comments before the first rule.
fn header(at: &mut Cursor) -> Result<TerminalKind, Fault> {
    let mut kind = TerminalKind::Chars;
    while let Some((offset, text)) = comment(at)? {
        let text = text.to_lowercase();
        match text.split_once(':').map(|(key, value)| (key.trim(), value.trim())) {
            Some(("terminals", value)) if !value.contains(char::is_whitespace) => {
                let known = KINDS.iter().find(|(name, _)| *name == value);
                let message = "terminals must be chars, bytes, spaces or words";
                kind = known.ok_or_else(|| Fault::new(offset, message))?.1;
            }
            Some(("elenchus-ebnf", version)) if version != "1" => {
                let message = format!("this release reads version 1 of ebnf, not {version:?}");
                return Err(Fault::new(offset, message));
            }
            _ => {}
        }
    }
    Ok(kind)
}

/// Skips white space, then reads a comment if one is next.
fn comment<'t>(at: &mut Cursor<'t>) -> Result<Option<(usize, &'t str)>, Fault> {
    at.take_while(char::is_whitespace);
    let offset = at.offset;
    if !at.eat("/*") {
        return Ok(None);
    }
    let unclosed = || Fault::new(offset, "this comment has no closing `*/`");
    let (text, _) = at.rest().split_once("*/").ok_or_else(unclosed)?;
    at.offset += text.len() + 2;
    Ok(Some((offset, text)))
}

/// Each method leaves the cursor past any white space and comments.
struct Reader<'t> {
    at: Cursor<'t>,
    terminals: Terminals,
}

impl<'t> Reader<'t> {
    fn definition(&mut self) -> Result<Definition, Fault> {
        let offset = self.at.offset;
        let name = self.name()?.ok_or_else(|| self.at.expected("the name of a rule"))?.to_owned();
        if !self.eat("::=")? {
            return Err(self.at.expected("`::=`"));
        }
        let (alternatives, _) = self.alternatives(0)?;
        if self.at.peek().is_some() && !self.is_at_definition()? {
            return Err(self.at.expected("a name, a literal, a class, `(`, `|` or the next rule"));
        }
        Ok(Definition { offset, name, alternatives })
    }

    /// Also returns the height of the tree, which postfix operators raise without recursion here.
    fn alternatives(&mut self, depth: usize) -> Result<(Alternatives, usize), Fault> {
        let (mut alternatives, mut height) = (Vec::new(), 0);
        loop {
            let mut sequence = Vec::new();
            while let Some((item, below)) = self.difference(depth)? {
                sequence.push(item);
                height = height.max(below);
            }
            if sequence.is_empty() {
                return Err(self.at.expected("an expression (the empty word is \"\")"));
            }
            alternatives.push(sequence);
            if !self.eat("|")? {
                return Ok((alternatives, height));
            }
        }
    }

    fn difference(&mut self, depth: usize) -> Result<Option<(Expression, usize)>, Fault> {
        let Some((mut item, mut height)) = self.repetition(depth)? else { return Ok(None) };
        while let (offset, true) = (self.at.offset, self.eat("-")?) {
            let right = self.repetition(depth)?;
            let (right, below) = right.ok_or_else(|| self.at.expected("an expression"))?;
            height = nest(height.max(below), offset)?;
            item = Expression::Except(offset, Box::new([item, right]));
        }
        Ok(Some((item, height)))
    }

    fn repetition(&mut self, depth: usize) -> Result<Option<(Expression, usize)>, Fault> {
        let Some((mut item, mut height)) = self.atom(depth)? else { return Ok(None) };
        loop {
            let offset = self.at.offset;
            let (min, max) = match self.at.peek() {
                Some('?') => (0, Some(1)),
                Some('*') => (0, None),
                Some('+') => (1, None),
                _ => return Ok(Some((item, height))),
            };
            self.at.offset += 1;
            self.skip()?;
            height = nest(height, offset)?;
            item = Expression::Repeat { offset, item: Box::new(item), min, max };
        }
    }

    fn atom(&mut self, depth: usize) -> Result<Option<(Expression, usize)>, Fault> {
        let offset = self.at.offset;
        if self.eat("(")? {
            let (alternatives, height) = self.alternatives(nest(depth, offset)?)?;
            if !self.eat(")")? {
                return Err(self.at.expected("`)`"));
            }
            return Ok(Some((Expression::Choice(alternatives), nest(height, offset)?)));
        }
        let sets = match (self.at.peek(), self.terminals.kind()) {
            (Some('['), TerminalKind::Words(_)) => vec![self.word_class()?],
            (Some('['), _) => vec![self.char_class()?],
            (Some('"' | '\'' | '#'), _) => self.literal()?,
            _ if self.is_at_definition()? => return Ok(None),
            _ => return Ok(self.name()?.map(|name| (Expression::Name(offset, name.into()), 0))),
        };
        self.skip()?;
        Ok(Some((Expression::Terminals(sets), 0)))
    }

    fn literal(&mut self) -> Result<Vec<RangeSet>, Fault> {
        let offset = self.at.offset;
        let text = self.text()?;
        let terminals: Result<Vec<Terminal>, Fault> = match self.terminals.kind() {
            TerminalKind::Words(tokenizer) => {
                Ok(tokenizer.split(&text).into_iter().map(|w| self.terminals.intern(w)).collect())
            }
            _ => text.chars().map(|c| self.terminal(offset, c)).collect(),
        };
        Ok(terminals?.into_iter().map(RangeSet::single).collect())
    }

    /// Quoted pieces and `#x` codes with no space between them, which may be one word.
    fn text(&mut self) -> Result<String, Fault> {
        let mut text = String::new();
        loop {
            match self.at.peek() {
                Some(quote @ ('"' | '\'')) => {
                    self.at.offset += 1;
                    let offset = self.at.offset;
                    text += unambiguous(offset, self.at.until(quote)?)?;
                }
                Some('#') => text.push(code(&mut self.at)?),
                _ => return Ok(text),
            }
        }
    }

    fn word_class(&mut self) -> Result<RangeSet, Fault> {
        self.eat("[")?;
        let mut words = Vec::new();
        while !self.at.eat("]") {
            if !matches!(self.at.peek(), Some('"' | '\'' | '#')) {
                return Err(self.at.expected("a quoted word or `]`"));
            }
            let word = self.text()?;
            words.push(self.terminals.intern(&word));
            self.skip()?;
        }
        Ok(words.into_iter().collect())
    }

    fn char_class(&mut self) -> Result<RangeSet, Fault> {
        self.at.eat("[");
        let mut inside = self.at;
        unambiguous(inside.offset, self.at.until(']')?)?;
        let is_negated = inside.eat("^");
        let mut ranges = Vec::new();
        while !inside.eat("]") {
            let offset = inside.offset;
            let low = self.member(&mut inside)?;
            let is_range = !inside.rest().starts_with("-]") && inside.eat("-");
            let high = if is_range { self.member(&mut inside)? } else { low };
            if high < low {
                return Err(Fault::new(offset, "this range runs backwards"));
            }
            ranges.push(low..=high);
        }
        let (all, listed) = (self.terminals.all(), RangeSet::from_ranges(ranges));
        Ok(if is_negated { all.difference(&listed) } else { all.intersection(&listed) })
    }

    fn member(&self, at: &mut Cursor) -> Result<Terminal, Fault> {
        let offset = at.offset;
        let c = match at.peek() {
            Some(c) if !at.rest().starts_with("#x") => {
                at.offset += c.len_utf8();
                c
            }
            _ => code(at)?,
        };
        self.terminal(offset, c)
    }

    fn terminal(&self, offset: usize, c: char) -> Result<Terminal, Fault> {
        if self.terminals.kind() == TerminalKind::Bytes && c > '\u{FF}' {
            return Err(Fault::new(offset, format!("{c:?} is not a byte")));
        }
        Ok(c.into())
    }

    fn name(&mut self) -> Result<Option<&'t str>, Fault> {
        let name = match self.at.peek() {
            _ if self.at.eat("<") => self.at.until('>')?,
            Some(c) if starts_name(c) => self.at.take_while(continues_name),
            _ => return Ok(None),
        };
        self.skip()?;
        Ok(Some(name))
    }

    fn is_at_definition(&mut self) -> Result<bool, Fault> {
        let before = self.at;
        let is_definition = self.name()?.is_some() && self.at.eat("::=");
        self.at = before;
        Ok(is_definition)
    }

    fn eat(&mut self, token: &str) -> Result<bool, Fault> {
        let is_next = self.at.eat(token);
        self.skip()?;
        Ok(is_next)
    }

    fn skip(&mut self) -> Result<(), Fault> {
        while comment(&mut self.at)?.is_some() {}
        Ok(())
    }
}

/// Reads `#x` and hexadecimal digits.
fn code(at: &mut Cursor) -> Result<char, Fault> {
    let offset = at.offset;
    let digits = if at.eat("#x") { at.take_while(|c| c.is_ascii_hexdigit()) } else { "" };
    let c = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
    c.ok_or_else(|| Fault::new(offset, "expected a Unicode scalar value such as `#x0A`"))
}

/// Refuses `\n`, which is two characters to the W3C and one to most people who type it.
fn unambiguous(offset: usize, text: &str) -> Result<&str, Fault> {
    let mut backslashes = text.match_indices('\\').map(|(index, _)| index);
    let message = "ebnf has no backslash escapes: write #x0A for a line feed, #x0D for a carriage \
                   return, #x09 for a tab, or #x5C for this backslash";
    match backslashes.find(|index| text[index + 1..].starts_with(looks_escaped)) {
        Some(index) => Err(Fault::new(offset + index, message)),
        None => Ok(text),
    }
}
