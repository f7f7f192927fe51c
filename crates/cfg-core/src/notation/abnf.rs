//! Reading ABNF, as RFC 5234 and RFC 7405 define it.
//!
//! The `abnf` crate keeps no places for errors and has no limit on nesting, hence this reader.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::cursor::{Cursor, is_line_break};
use super::error::Fault;
use super::syntax::{Alternatives, Definition, Expression, lower, nest};
use crate::{Grammar, RangeSet};

/// The core rules. None names another, so a grammar can redefine one and leave the rest alone.
const CORE: &str = "
    ALPHA = %x41-5A / %x61-7A    BIT = %x30-31    CHAR = %x01-7F    CR = %x0D    CRLF = %x0D.0A
    CTL = %x00-1F / %x7F    DIGIT = %x30-39    DQUOTE = %x22    HTAB = %x09    LF = %x0A
    HEXDIG = %x30-39 / %x41-46 / %x61-66    LWSP = *([%x0D.0A] (%x20 / %x09))
    OCTET = %x00-FF    SP = %x20    VCHAR = %x21-7E    WSP = %x20 / %x09";

pub(super) fn read(text: &str) -> Result<Grammar, Fault> {
    let mut reader = Reader::new(text);
    let mut definitions = reader.definitions()?;
    for (key, core) in Reader::new(CORE).definitions()? {
        if reader.mentioned.contains(&key) {
            definitions.entry(key).or_insert(core);
        }
    }
    lower(Grammar::builder(), &Vec::from_iter(definitions.into_values()), str::to_ascii_lowercase)
}

/// A rule ends where `name =` begins the next, so indentation as in an RFC's text does no harm.
struct Reader<'t> {
    at: Cursor<'t>,
    mentioned: FxHashSet<String>,
}

impl<'t> Reader<'t> {
    fn new(text: &'t str) -> Self {
        Self { at: Cursor::new(text), mentioned: FxHashSet::default() }
    }

    /// The rules by their names in lower case, with each `=/` merged in.
    fn definitions(&mut self) -> Result<IndexMap<String, Definition>, Fault> {
        let mut definitions = IndexMap::<String, Definition>::new();
        skip(&mut self.at);
        while self.at.peek().is_some() {
            let offset = self.at.offset;
            let name = name(&mut self.at).ok_or_else(|| self.at.expected("the name of a rule"))?;
            let extends = self.at.eat("=/");
            if !extends && !self.at.eat("=") {
                return Err(self.at.expected("`=` or `=/`"));
            }
            let alternatives = self.alternatives(0)?;
            let key = name.to_ascii_lowercase();
            match (definitions.get_mut(&key), extends) {
                (Some(known), true) => known.alternatives.extend(alternatives),
                (Some(_), false) => {
                    return Err(Fault::new(offset, format!("{name:?} is defined twice")));
                }
                (None, true) => {
                    return Err(Fault::new(
                        offset,
                        format!("{name:?} is extended before it is defined"),
                    ));
                }
                (None, false) => {
                    definitions.insert(key, Definition { offset, name: name.into(), alternatives });
                }
            }
        }
        Ok(definitions)
    }

    fn alternatives(&mut self, depth: usize) -> Result<Alternatives, Fault> {
        let mut alternatives = Vec::new();
        loop {
            skip(&mut self.at);
            let mut sequence = vec![self.repetition(depth)?];
            while !matches!(self.at.peek(), None | Some('/' | ')' | ']'))
                && !self.is_at_definition()
            {
                sequence.push(self.repetition(depth)?);
            }
            alternatives.push(sequence);
            if !self.at.eat("/") {
                return Ok(alternatives);
            }
        }
    }

    fn repetition(&mut self, depth: usize) -> Result<Expression, Fault> {
        let offset = self.at.offset;
        let count = self.count()?;
        let (min, max) = if self.at.eat("*") {
            (count.unwrap_or(0), self.count()?)
        } else {
            (count.unwrap_or(1), count.or(Some(1)))
        };
        if max.is_some_and(|max| max < min) {
            return Err(Fault::new(offset, "this repetition's minimum is above its maximum"));
        }
        // RFC 3986 writes the empty word as `0<pchar>`.
        let item = if max == Some(0) && self.at.eat("<") {
            self.at.until('>').map(|_| Expression::Terminals(Vec::new()))?
        } else {
            self.element(depth)?
        };
        skip(&mut self.at);
        if (min, max) == (1, Some(1)) {
            return Ok(item);
        }
        Ok(Expression::Repeat { offset, item: Box::new(item), min, max })
    }

    fn count(&mut self) -> Result<Option<u64>, Fault> {
        let offset = self.at.offset;
        match self.at.take_while(|c| c.is_ascii_digit()) {
            "" => Ok(None),
            digits => digits.parse().map(Some).map_err(|error| Fault::new(offset, error)),
        }
    }

    fn element(&mut self, depth: usize) -> Result<Expression, Fault> {
        let offset = self.at.offset;
        if self.at.eat("(") {
            self.bracketed(nest(depth, offset)?, ")")
        } else if self.at.eat("[") {
            let item = Box::new(self.bracketed(nest(depth, offset)?, "]")?);
            Ok(Expression::Repeat { offset, item, min: 0, max: Some(1) })
        } else if self.eat_mark('s') {
            self.string(RangeSet::from)
        } else if self.eat_mark('i') || self.at.peek() == Some('"') {
            self.string(|c| [c.to_ascii_lowercase(), c.to_ascii_uppercase()].into_iter().collect())
        } else if let Some((_, radix)) =
            [('b', 2), ('d', 10), ('x', 16)].into_iter().find(|&(mark, _)| self.eat_mark(mark))
        {
            self.values(radix)
        } else if self.at.peek() == Some('<') {
            Err(Fault::new(offset, "prose in `<…>` defines no language; write it as a rule"))
        } else {
            let name = if self.is_at_definition() { None } else { name(&mut self.at) };
            let name = name.ok_or_else(|| self.at.expected("a name, a string, `%`, `(` or `[`"))?;
            self.mentioned.insert(name.to_ascii_lowercase());
            Ok(Expression::Name(offset, name.into()))
        }
    }

    fn bracketed(&mut self, depth: usize, close: &str) -> Result<Expression, Fault> {
        let alternatives = self.alternatives(depth)?;
        if !self.at.eat(close) {
            return Err(self.at.expected(&format!("`{close}`")));
        }
        Ok(Expression::Choice(alternatives))
    }

    fn string(&mut self, matches: fn(char) -> RangeSet) -> Result<Expression, Fault> {
        if !self.at.eat("\"") {
            return Err(self.at.expected("a string"));
        }
        Ok(Expression::Terminals(self.at.until('"')?.chars().map(matches).collect()))
    }

    /// A range `30-39` or a sequence `0D.0A`. Surrogates are no characters, so they are left out.
    fn values(&mut self, radix: u32) -> Result<Expression, Fault> {
        let offset = self.at.offset;
        let first = self.value(radix)?;
        let mut ranges = vec![first..=if self.at.eat("-") { self.value(radix)? } else { first }];
        if ranges[0].is_empty() {
            return Err(Fault::new(offset, "this range runs backwards"));
        }
        while ranges[0] == (first..=first) && self.at.eat(".") {
            ranges.push(self.value(radix).map(|value| value..=value)?);
        }
        let set = |range| RangeSet::from_ranges([range]).intersection(&RangeSet::all_chars());
        Ok(Expression::Terminals(ranges.into_iter().map(set).collect()))
    }

    fn value(&mut self, radix: u32) -> Result<u32, Fault> {
        let offset = self.at.offset;
        let value = u32::from_str_radix(self.at.take_while(|c| c.is_ascii_alphanumeric()), radix);
        let complaint = || Fault::new(offset, format!("expected a code point in base {radix}"));
        value.ok().filter(|&value| value <= char::MAX.into()).ok_or_else(complaint)
    }

    /// Moves past `%` and `letter`, in either case.
    fn eat_mark(&mut self, letter: char) -> bool {
        let mut ahead = self.at;
        let is_next =
            ahead.eat("%") && ahead.peek().is_some_and(|c| c.eq_ignore_ascii_case(&letter));
        if is_next {
            self.at.offset += 2;
        }
        is_next
    }

    fn is_at_definition(&self) -> bool {
        let mut ahead = self.at;
        name(&mut ahead).is_some() && ahead.eat("=")
    }
}

fn name<'t>(at: &mut Cursor<'t>) -> Option<&'t str> {
    at.peek().filter(char::is_ascii_alphabetic)?;
    let name = at.take_while(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    skip(at);
    Some(name)
}

/// Moves past white space and comments.
fn skip(at: &mut Cursor) {
    at.take_while(char::is_whitespace);
    while at.eat(";") {
        at.take_while(|c| !is_line_break(c));
        at.take_while(char::is_whitespace);
    }
}
