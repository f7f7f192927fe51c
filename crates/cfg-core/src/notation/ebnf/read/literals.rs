//! Reading literals and classes of characters.
//!
//! A backslash is an ordinary character to the W3C, and an escape to most people who type one.
//! Where it is surely meant as an escape, it is refused. Version 1 wrote no backslash in a class,
//! but did write `"\d"`, so literals are refused less than classes.

use crate::notation::cursor::Cursor;
use crate::notation::ebnf::tokens::looks_escaped;
use crate::notation::error::Fault;
use crate::notation::syntax::Expression;
use crate::ranges::{RangeSet, Terminal};

const NO_ESCAPES: &str = "ebnf has no backslash escapes: write #x0A for a line feed, #x0D for a \
                          carriage return, #x09 for a tab, or #x5C for this backslash";
const NO_CLASS_ESCAPES: &str = "ebnf has no backslash escapes: write a character as itself or as \
                                a code such as #x2D, a range as 0-9, or #x5C for this backslash";

/// Quoted pieces and `#x` codes with no space between them, which are one literal.
pub(super) fn text(at: &mut Cursor) -> Result<String, Fault> {
    let mut text = String::new();
    loop {
        let offset = at.offset;
        match at.peek() {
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
pub(super) fn char_class(at: &mut Cursor, all: &RangeSet) -> Result<Expression, Fault> {
    let offset = at.offset;
    at.eat("[");
    let mut inside = *at;
    let content = at.until(']')?;
    if content.starts_with("http://") || content.starts_with("https://") {
        let cited = content.rsplit(['#', '-']).next().unwrap_or_default();
        return Ok(Expression::Prose(offset, cited.trim().to_owned()));
    }
    refuse_escapes(inside.offset, content, NO_ESCAPES, |rest| rest.starts_with(looks_escaped))?;
    // Nobody lists a backslash twice, apart from doubling it.
    let is_repeated = content.replace("\\\\", "\\").matches('\\').count() > 1;
    let is_escape =
        |rest: &str| is_repeated || rest.starts_with(|c| "-.0dDfpPsSuUvwWx".contains(c));
    refuse_escapes(inside.offset, content, NO_CLASS_ESCAPES, is_escape)?;

    let is_negated = inside.eat("^");
    let mut ranges = Vec::new();
    while !inside.eat("]") {
        let offset = inside.offset;
        let low = member(&mut inside, all)?;
        let is_range = !inside.rest().starts_with("-]") && inside.eat("-");
        let high = if is_range { member(&mut inside, all)? } else { low };
        if high < low {
            return Err(Fault::new(offset, "this range runs backwards"));
        }
        ranges.push(low..=high);
    }
    let listed = RangeSet::from_ranges(ranges);
    let set = if is_negated { all.difference(&listed) } else { all.intersection(&listed) };
    Ok(Expression::Terminals(offset, vec![set]))
}

/// A range may end in a surrogate, which is left out of the class.
fn member(at: &mut Cursor, all: &RangeSet) -> Result<Terminal, Fault> {
    let offset = at.offset;
    let member = match at.peek() {
        Some(c) if !at.rest().starts_with("#x") => at.bump().unwrap_or(c).into(),
        _ => code(at)?,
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
