//! Reading ABNF, as RFC 5234 and RFC 7405 define it and as other RFCs bend it.
//!
//! The `abnf` crate keeps no places for errors and has no limit on nesting, hence this reader.

use super::cursor::Cursor;
use super::error::Fault;
use super::syntax::{Alternatives, Definition, Document, Expression, nest};
use crate::ranges::RangeSet;
use crate::terminals::TerminalKind;

/// The core rules. None names another, so a grammar can redefine one and leave the rest alone.
pub(super) const CORE: &str = "
    ALPHA = %x41-5A / %x61-7A    BIT = %x30-31    CHAR = %x01-7F    CR = %x0D    CRLF = %x0D.0A
    CTL = %x00-1F / %x7F    DIGIT = %x30-39    DQUOTE = %x22    HTAB = %x09    LF = %x0A
    HEXDIG = %x30-39 / %x41-46 / %x61-66    LWSP = *([%x0D.0A] (%x20 / %x09))
    OCTET = %x00-FF    SP = %x20    VCHAR = %x21-7E    WSP = %x20 / %x09";

/// A rule ends where `name =` begins the next, so indentation as in an RFC's text does no harm.
pub(super) fn read(at: Cursor) -> Result<Document, Fault> {
    let mut reader = AbnfReader { at };
    let mut document = Document { has_caseless_names: true, ..Document::default() };
    skip(&mut reader.at);
    while reader.at.peek().is_some() {
        let definition = reader.definition(document.rules.last())?;
        document.rules.push(definition);
    }
    Ok(document)
}

/// RFC 5234 leaves it to each RFC's prose whether values are octets or code points. They are
/// taken as octets if none is above 255 and the start reaches `%x80`, which as a character is a
/// control that nobody asks for.
pub(super) fn kind_of_values(document: &Document) -> TerminalKind {
    let holds = |rule: &Definition, values: RangeSet| {
        rule.any(|expression| match expression {
            Expression::Terminals(_, sets) => sets.iter().any(|set| !set.is_disjoint(&values)),
            Expression::Text(_, text) => text.chars().any(|c| values.contains(c.into())),
            _ => false,
        })
    };
    let (key, reached) = (document.key(), document.reached(document.start.as_deref()));
    let mut used = document.rules.iter().filter(|rule| reached.contains(&key(&rule.name)));
    let are_octets = used.any(|rule| holds(rule, '\u{80}'.into()))
        && !document.rules.iter().any(|rule| holds(rule, ('\u{100}'..=char::MAX).into()));
    if are_octets { TerminalKind::Bytes } else { TerminalKind::Chars }
}

struct AbnfReader<'t> {
    at: Cursor<'t>,
}

impl AbnfReader<'_> {
    fn definition(&mut self, previous: Option<&Definition>) -> Result<Definition, Fault> {
        let offset = self.at.offset;
        let name = match previous {
            // RFC 2812 leaves out the name before `=/`.
            Some(previous) if self.at.rest().starts_with("=/") => &previous.name,
            _ => name(&mut self.at).ok_or_else(|| self.at.expected("the name of a rule"))?,
        };
        let extends = self.at.eat("=/");
        if !extends && !self.at.eat("=") {
            return Err(self.at.expected("`=` or `=/`"));
        }
        Ok(Definition { extends, ..Definition::new(offset, name, self.alternatives(0)?) })
    }

    fn alternatives(&mut self, depth: usize) -> Result<Alternatives, Fault> {
        let mut alternatives = Vec::new();
        loop {
            skip(&mut self.at);
            let mut sequence = vec![self.repetition(depth)?];
            while !matches!(self.at.peek(), None | Some('/' | '|' | ')' | ']'))
                && !self.is_at_definition()
            {
                sequence.push(self.repetition(depth)?);
            }
            alternatives.push(sequence);
            // RFC 2616 and its kin write `|`.
            if !self.at.eat("/") && !self.at.eat("|") {
                return Ok(alternatives);
            }
        }
    }

    fn repetition(&mut self, depth: usize) -> Result<Expression, Fault> {
        let offset = self.at.offset;
        let count = self.at.count()?;
        let is_list = self.at.eat("#");
        let (min, max) = if is_list || self.at.eat("*") {
            (count.unwrap_or(0), self.at.count()?)
        } else {
            (count.unwrap_or(1), count.or(Some(1)))
        };
        self.at.take_while(|c| c == ' ');
        let item = self.element(depth)?;
        skip(&mut self.at);
        match (min, max) {
            (_, Some(max)) if max < min => Err(Expression::backwards(offset)),
            // RFC 3986 writes the empty word as `0<pchar>`.
            (_, Some(0)) => Ok(Expression::empty(offset)),
            (1, Some(1)) => Ok(item),
            _ if is_list => list(offset, item, min, max),
            _ => Ok(item.repeated(offset, min, max)),
        }
    }

    fn element(&mut self, depth: usize) -> Result<Expression, Fault> {
        let offset = self.at.offset;
        if self.at.eat("(") {
            self.bracketed(nest(depth, offset)?, ")")
        } else if self.at.eat("[") {
            Ok(self.bracketed(nest(depth, offset)?, "]")?.repeated(offset, 0, Some(1)))
        } else if self.eat_mark('s') {
            Ok(Expression::Text(offset, self.string()?.to_owned()))
        } else if self.eat_mark('i') || self.at.peek() == Some('"') {
            Ok(Expression::caseless(offset, self.string()?))
        } else if let Some((_, radix)) =
            [('b', 2), ('d', 10), ('x', 16)].into_iter().find(|&(mark, _)| self.eat_mark(mark))
        {
            self.values(radix)
        } else if self.at.eat("<\">") {
            // RFC 2616 and its kin write the quotation mark so.
            Ok(Expression::Text(offset, "\"".to_owned()))
        } else if self.at.eat("<") {
            // RFCs break long prose over lines.
            let prose = self.at.take_while(|c| c != '>');
            if !self.at.eat(">") {
                return Err(Fault::new(offset, "this prose has no closing `>`"));
            }
            Ok(Expression::Prose(offset, cited_name(prose).to_owned()))
        } else {
            let name = if self.is_at_definition() { None } else { name(&mut self.at) };
            let name = name.ok_or_else(|| self.at.expected("a name, a string, `%`, `(` or `[`"))?;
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

    fn string(&mut self) -> Result<&str, Fault> {
        if !self.at.eat("\"") {
            return Err(self.at.expected("a string"));
        }
        self.at.until('"')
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
        Ok(Expression::Terminals(offset, ranges.into_iter().map(set).collect()))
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
            ahead.eat("%") && ahead.bump().is_some_and(|c| c.eq_ignore_ascii_case(&letter));
        if is_next {
            self.at = ahead;
        }
        is_next
    }

    fn is_at_definition(&self) -> bool {
        let mut ahead = self.at;
        if name(&mut ahead).is_none() {
            return ahead.eat("=/");
        }
        // A `=/` that begins a line has no name before it: the name ended the last rule.
        let is_nameless =
            ahead.begins_line() && !self.at.begins_line() && ahead.rest().starts_with("=/");
        !is_nameless && ahead.eat("=")
    }
}

/// HTTP's `min#max item`, as RFC 9110 §5.6.1.1 has senders write it: `item *( OWS "," OWS item )`.
fn list(offset: usize, item: Expression, min: u64, max: Option<u64>) -> Result<Expression, Fault> {
    let blank = Expression::Terminals(offset, vec![[' ', '\t'].into_iter().collect()]);
    let space = blank.repeated(offset, 0, None);
    let comma = Expression::Text(offset, ",".to_owned());
    let more = Expression::Choice(vec![vec![space.clone(), comma, space, item.copy(offset)?]]);
    let more = more.repeated(offset, min.saturating_sub(1), max.map(|max| max - 1));
    let list = Expression::Choice(vec![vec![item, more]]);
    Ok(if min == 0 { list.repeated(offset, 0, Some(1)) } else { list })
}

/// The rule that prose such as `host, see [RFC3986]` stands for, or nothing.
fn cited_name(prose: &str) -> &str {
    let (name, rest) = prose.split_at(prose.find(|c| !continues_name(c)).unwrap_or(prose.len()));
    let cites = rest.trim().is_empty() || rest.starts_with(',') || rest.contains("RFC");
    if cites { name } else { "" }
}

fn name<'t>(at: &mut Cursor<'t>) -> Option<&'t str> {
    at.peek().filter(char::is_ascii_alphabetic)?;
    let name = at.take_while(continues_name);
    skip(at);
    Some(name)
}

fn continues_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

/// Moves past white space, comments, and the lines that frame a page of an RFC.
fn skip(at: &mut Cursor) {
    loop {
        let is_margin = at.take_while(char::is_whitespace).ends_with(['\n', '\r', '\x0C']);
        if at.peek() != Some(';') && !(is_margin && frames_page(at.line())) {
            return;
        }
        at.skip_line();
    }
}

/// `Fielding  Standards Track  [Page 7]`, or `RFC 7230  HTTP/1.1  June 2014`.
fn frames_page(line: &str) -> bool {
    let is_number = |text: &str| text.parse::<u16>().is_ok();
    match line.split_whitespace().collect::<Vec<_>>()[..] {
        [.., "[Page", number] => number.strip_suffix(']').is_some_and(is_number),
        ["RFC", number, .., year] => is_number(number) && is_number(year),
        _ => false,
    }
}
