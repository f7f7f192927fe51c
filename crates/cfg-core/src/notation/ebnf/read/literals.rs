//! Reading literals and classes of characters.
//!
//! A backslash is an ordinary character to the W3C, and an escape to most people who type one.
//! Where it is surely meant as an escape, it is refused. Version 1 wrote no backslash in a class,
//! but did write `"\d"`, so literals are refused less than classes.
//!
//! Yacker, the W3C's own tool, does have escapes.

use crate::notation::cursor::Cursor;
use crate::notation::ebnf::tokens::looks_escaped;
use crate::notation::error::Fault;
use crate::notation::escapes::escaped;
use crate::notation::syntax::Expression;
use crate::ranges::{RangeSet, Terminal};

const NO_ESCAPES: &str = "ebnf has no backslash escapes: write #x0A for a line feed, #x0D for a \
                          carriage return, #x09 for a tab, or #x5C for this backslash";
const NO_CLASS_ESCAPES: &str = "ebnf has no backslash escapes: write a character as itself or as \
                                a code such as #x2D, a range as 0-9, or #x5C for this backslash";

/// What a backslash is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Backslash {
    Plain,
    Escape,
}

/// Quoted pieces and `#x` codes with no space between them, which are one literal.
pub(super) fn text(at: &mut Cursor, backslash: Backslash) -> Result<String, Fault> {
    let mut text = String::new();
    loop {
        let offset = at.offset;
        match at.peek() {
            Some(quote @ ('"' | '\'')) if backslash == Backslash::Escape => {
                at.bump();
                while at.peek() != Some(quote) {
                    let code = escaped(at, offset, quote)?;
                    text.push(char::from_u32(code).ok_or_else(|| no_scalar(offset))?);
                }
                at.bump();
            }
            Some(quote @ ('"' | '\'')) => {
                at.bump();
                let piece = at.until(quote)?;
                refuse_escapes(offset + 1, piece, NO_ESCAPES, |rest| {
                    rest.starts_with(looks_escaped)
                })?;
                text += piece;
            }
            Some('#') => text.push(char::from_u32(code(at)?).ok_or_else(|| no_scalar(offset))?),
            _ => return Ok(text),
        }
    }
}

/// A class within `all`, or a link to another specification's rule, which is printed like one.
pub(super) fn char_class(
    at: &mut Cursor,
    all: &RangeSet,
    backslash: Backslash,
) -> Result<Expression, Fault> {
    let open = at.offset;
    at.eat("[");
    let mut after = *at;
    let content = after.until(']')?;
    if content.starts_with("http://") || content.starts_with("https://") {
        *at = after;
        skip_superscript(at);
        let cited = content.rsplit(['#', '-']).next().unwrap_or_default();
        return Ok(Expression::Prose(open, cited.trim().to_owned()));
    } else if backslash == Backslash::Plain {
        refuse_escapes(at.offset, content, NO_ESCAPES, |rest| rest.starts_with(looks_escaped))?;
        // Nobody lists a backslash twice, apart from doubling it.
        let is_repeated = content.replace("\\\\", "\\").matches('\\').count() > 1;
        let is_escape =
            |rest: &str| is_repeated || rest.starts_with(|c| "-.0dDfpPsSuUvwWx".contains(c));
        refuse_escapes(at.offset, content, NO_CLASS_ESCAPES, is_escape)?;
    }

    let is_negated = at.eat("^");
    let mut ranges = Vec::new();
    while !at.eat("]") {
        let offset = at.offset;
        let low = member(at, open, all, backslash)?;
        let is_range = !at.rest().starts_with("-]") && at.eat("-");
        let high = if is_range { member(at, open, all, backslash)? } else { low };
        if high < low {
            return Err(Fault::new(offset, "this range runs backwards"));
        }
        ranges.push(low..=high);
    }
    let listed = RangeSet::from_ranges(ranges);
    let set = if is_negated { all.difference(&listed) } else { all.intersection(&listed) };
    Ok(Expression::Terminals(open, vec![set]))
}

/// XPath and XQuery print the name of the cited specification after a link.
fn skip_superscript(at: &mut Cursor) {
    let mut ahead = *at;
    ahead.take_while(|c| c == ' ' || c == '^');
    if matches!(ahead.take_while(char::is_alphanumeric), "XML" | "Names") {
        *at = ahead;
    }
}

/// A range may end in a surrogate, which is left out of the class.
fn member(
    at: &mut Cursor,
    open: usize,
    all: &RangeSet,
    backslash: Backslash,
) -> Result<Terminal, Fault> {
    let offset = at.offset;
    let member = match at.peek() {
        _ if at.rest().starts_with("#x") => code(at)?,
        Some(c) if backslash == Backslash::Plain => at.bump().unwrap_or(c).into(),
        _ => escaped(at, open, ']')?,
    };
    match char::from_u32(member) {
        Some(c) if !all.contains(member) => Err(Fault::new(offset, format!("{c:?} is not a byte"))),
        _ => Ok(member),
    }
}

/// Reads `#x` and hexadecimal digits.
fn code(at: &mut Cursor) -> Result<u32, Fault> {
    let offset = at.offset;
    let digits = if at.eat("#x") { at.take_while(|c| c.is_ascii_hexdigit()) } else { "" };
    let code = u32::from_str_radix(digits, 16).ok().filter(|&code| code <= char::MAX.into());
    code.ok_or_else(|| no_scalar(offset))
}

fn no_scalar(offset: usize) -> Fault {
    Fault::new(offset, "expected a Unicode scalar value such as `#x0A`")
}

/// Refuses the first backslash in `text` for which `is_escape` holds of what follows.
fn refuse_escapes(
    offset: usize,
    text: &str,
    message: &str,
    is_escape: impl Fn(&str) -> bool,
) -> Result<(), Fault> {
    match text.match_indices('\\').find(|(index, _)| is_escape(&text[index + 1..])) {
        Some((index, _)) => Err(Fault::new(offset + index, message)),
        None => Ok(()),
    }
}
