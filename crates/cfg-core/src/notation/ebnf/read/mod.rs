//! Reading EBNF.

mod directives;
mod literals;
mod trivia;

use self::literals::{Backslash, char_class, text};
use self::trivia::{comment, rule_number, skip};
use super::tokens::{KINDS, VERSION, continues_name, starts_name};
use crate::notation::cursor::Cursor;
use crate::notation::error::Fault;
use crate::notation::syntax::{
    Alternatives, Definition, Document, Expression, Lexical, Located, nest,
};
use crate::ranges::RangeSet;
use crate::terminals::TerminalKind;

pub(in crate::notation) fn read(at: Cursor) -> Result<Document, Fault> {
    // `@pass` comes from Yacker, but some grammars have that and not its escapes.
    document(at, Backslash::Plain).or_else(|fault| match at.rest().contains("@pass") {
        true => document(at, Backslash::Escape).or(Err(fault)),
        false => Err(fault),
    })
}

fn document(mut at: Cursor, backslash: Backslash) -> Result<Document, Fault> {
    let terminals = header(&mut at)?.into();
    let mut reader = EbnfReader::new(at, Document { terminals, ..Document::default() })?;
    reader.backslash = backslash;
    reader.is_numbered = rule_number(&mut { reader.at });
    while reader.at.peek().is_some() {
        if reader.is_at_directive() {
            reader.directive()?;
        } else {
            reader.definition()?;
        }
    }
    Ok(reader.document)
}

/// The rule for what `--skip` gives: a right-hand side that stands alone.
pub(in crate::notation) fn read_skipped(at: Cursor) -> Result<Definition, Fault> {
    let mut reader = EbnfReader::new(at, Document::default())?;
    let definition = reader.skipped()?;
    if reader.at.peek().is_some() {
        return Err(reader.at.expected("the end of the expression"));
    }
    Ok(definition)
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
            Some(("elenchus-ebnf", version)) if !matches!(version.parse(), Ok(1..=VERSION)) => {
                let message =
                    format!("this release reads ebnf up to version {VERSION}, not {version:?}");
                return Err(Fault::new(offset, message));
            }
            _ => {}
        }
    }
    Ok(kind)
}

/// Each method leaves the cursor past any white space and comments.
struct EbnfReader<'t> {
    at: Cursor<'t>,
    document: Document,
    backslash: Backslash,
    /// Whether the first rule has a number, as in `[1] document ::=`.
    is_numbered: bool,
    /// After `@terminals`, the modes of the rules that follow.
    modes: Option<Vec<String>>,
}

impl<'t> EbnfReader<'t> {
    fn new(mut at: Cursor<'t>, document: Document) -> Result<Self, Fault> {
        skip(&mut at)?;
        Ok(Self { at, document, backslash: Backslash::Plain, is_numbered: false, modes: None })
    }

    fn definition(&mut self) -> Result<(), Fault> {
        if rule_number(&mut self.at) {
            skip(&mut self.at)?;
        }
        let (offset, name) = self.required_name()?;
        self.expect("::=")?;
        let body = self.at;
        let mut definition = Definition::new(offset, &name, self.alternatives(0)?.0);
        definition.is_explicit = self.at.since(body).contains("/* ws: explicit");
        if let Some(modes) = self.modes.clone() {
            definition.lexical = Some(Lexical { modes, commands: self.commands()? });
        }
        self.document.rules.push(definition);
        if !self.is_at_boundary()? {
            return Err(self.at.expected("a name, a literal, a class, `(`, `|` or the next rule"));
        }
        Ok(())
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
        while let (offset, true) =
            (self.at.offset, !self.at.rest().starts_with("->") && self.eat("-")?)
        {
            let right = self.repetition(depth)?;
            let (right, below) = right.ok_or_else(|| self.at.expected("an expression"))?;
            height = nest(height.max(below), offset)?;
            item = Expression::Except(offset, Box::new([item, right]));
        }
        Ok(Some((item, height)))
    }

    fn repetition(&mut self, depth: usize) -> Result<Option<(Expression, usize)>, Fault> {
        let Some((mut item, mut height)) = self.atom(depth)? else { return Ok(None) };
        while let (offset, Some((min, max))) = (self.at.offset, self.bounds()?) {
            // Elsewhere `a+?` is `( a+ )?`, as it is in version 1.
            let is_lazy = self.modes.is_some() && self.at.eat("?");
            skip(&mut self.at)?;
            height = nest(height, offset)?;
            item = Expression::Repeat { offset, item: Box::new(item), min, max, is_lazy };
        }
        Ok(Some((item, height)))
    }

    /// Reads `?`, `*`, `+`, `{2}`, `{2,}`, `{,4}` or `{2,4}`.
    fn bounds(&mut self) -> Result<Option<(u64, Option<u64>)>, Fault> {
        let offset = self.at.offset;
        if !self.at.rest().starts_with('{') {
            return Ok(self
                .at
                .peek()
                .and_then(Expression::bounds)
                .inspect(|_| self.at.offset += 1));
        }
        self.eat("{")?;
        let min = self.at.count()?;
        skip(&mut self.at)?;
        let max = if self.eat(",")? { self.at.count()? } else { min };
        skip(&mut self.at)?;
        if min.or(max).is_none() || !self.at.eat("}") {
            return Err(self.at.expected("a count such as `{2}`, `{2,}` or `{2,4}`"));
        }
        match (min.unwrap_or(0), max) {
            (min, Some(max)) if max < min => Err(Expression::backwards(offset)),
            bounds => Ok(Some(bounds)),
        }
    }

    fn atom(&mut self, depth: usize) -> Result<Option<(Expression, usize)>, Fault> {
        let offset = self.at.offset;
        if self.is_at_boundary()? {
            return Ok(None);
        }
        if self.eat("(")? {
            let (alternatives, height) = self.alternatives(nest(depth, offset)?)?;
            self.expect(")")?;
            return Ok(Some((Expression::Choice(alternatives), nest(height, offset)?)));
        }
        let atom = match (self.at.peek(), self.document.terminals.kind()) {
            (Some('['), TerminalKind::Words(_)) => self.word_class()?,
            (Some('"' | '\'' | '#'), TerminalKind::Words(tokenizer)) => {
                let (text, terminals) =
                    (text(&mut self.at, self.backslash)?, &mut self.document.terminals);
                let words = tokenizer.split(&text).into_iter().map(|word| terminals.intern(word));
                Expression::Terminals(offset, words.map(RangeSet::single).collect())
            }
            (Some('['), _) => {
                char_class(&mut self.at, &self.document.terminals.all(), self.backslash)?
            }
            (Some('"' | '\'' | '#'), _) => {
                Expression::Text(offset, text(&mut self.at, self.backslash)?)
            }
            _ if self.at.eat("~") => {
                let token = self.atom(nest(depth, offset)?)?.filter(|(_, height)| *height == 0);
                let (token, _) =
                    token.ok_or_else(|| Fault::new(offset, "expected a token after `~`"))?;
                return Ok(Some((Expression::Immediate(offset, Box::new(token)), 1)));
            }
            _ => return Ok(self.name()?.map(|name| (Expression::Name(offset, name.into()), 0))),
        };
        skip(&mut self.at)?;
        Ok(Some((atom, 0)))
    }

    fn word_class(&mut self) -> Result<Expression, Fault> {
        let offset = self.at.offset;
        self.eat("[")?;
        let mut words = Vec::new();
        while !self.at.eat("]") {
            if !matches!(self.at.peek(), Some('"' | '\'' | '#')) {
                return Err(self.at.expected("a quoted word or `]`"));
            }
            words.push(self.document.terminals.intern(&text(&mut self.at, self.backslash)?));
            skip(&mut self.at)?;
        }
        Ok(Expression::Terminals(offset, vec![words.into_iter().collect()]))
    }

    fn required_name(&mut self) -> Result<Located, Fault> {
        let offset = self.at.offset;
        let name = self.name()?.ok_or_else(|| self.at.expected("the name of a rule"))?;
        Ok((offset, name.to_owned()))
    }

    fn name(&mut self) -> Result<Option<&'t str>, Fault> {
        let name = match self.at.peek() {
            _ if self.at.eat("<") => self.at.until('>')?,
            Some(c) if starts_name(c) => self.at.take_while(continues_name),
            _ => return Ok(None),
        };
        skip(&mut self.at)?;
        Ok(Some(name))
    }

    /// Whether the next rule or directive begins here, or the text ends.
    fn is_at_boundary(&mut self) -> Result<bool, Fault> {
        if self.at.peek().is_none() || self.is_at_directive() {
            return Ok(true);
        }
        let before = self.at;
        // `[12]` is also a class. It is a number if the first rule has one, or if it stands
        // where nobody would put a class: first on the line on which the next rule begins.
        if rule_number(&mut self.at)
            && (self.is_numbered || before.begins_line() && self.at.line().contains("::="))
        {
            skip(&mut self.at)?;
        } else {
            self.at = before;
        }
        let is_definition = self.name()?.is_some() && self.at.eat("::=");
        self.at = before;
        Ok(is_definition)
    }

    fn eat(&mut self, token: &str) -> Result<bool, Fault> {
        let is_next = self.at.eat(token);
        skip(&mut self.at)?;
        Ok(is_next)
    }

    fn expect(&mut self, token: &str) -> Result<(), Fault> {
        if self.eat(token)? { Ok(()) } else { Err(self.at.expected(&format!("`{token}`"))) }
    }
}
