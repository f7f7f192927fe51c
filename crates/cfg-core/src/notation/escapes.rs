//! Backslash escapes, as ANTLR and Yacker write them in literals and classes.

use super::cursor::{Cursor, is_line_break};
use super::error::Fault;

/// One character or escape of what began at `open`, and ends in `close`.
pub(super) fn escaped(at: &mut Cursor, open: usize, close: char) -> Result<u32, Fault> {
    let offset = at.offset;
    let next = |at: &mut Cursor| {
        let unclosed = || Fault::new(open, format!("no closing `{close}` on this line"));
        at.bump().filter(|&c| !is_line_break(c)).ok_or_else(unclosed)
    };
    let c = match next(at)? {
        '\\' => match next(at)? {
            'n' => '\n',
            'r' => '\r',
            't' => '\t',
            'b' => '\x08',
            'f' => '\x0C',
            'u' => {
                return hexadecimal(at)
                    .ok_or_else(|| Fault::new(offset, "expected \\uXXXX or \\u{X…}"));
            }
            c if c.is_alphanumeric() => {
                return Err(Fault::new(offset, format!("there is no escape \\{c}")));
            }
            c => c,
        },
        c => c,
    };
    Ok(c.into())
}

fn hexadecimal(at: &mut Cursor) -> Option<u32> {
    let digits = if at.eat("{") {
        at.until('}').ok()?
    } else {
        at.rest().get(..4).inspect(|_| at.offset += 4)?
    };
    u32::from_str_radix(digits, 16).ok().filter(|&code| code <= char::MAX.into())
}
