//! What stands in printed EBNF and says nothing of the language.

use crate::notation::cursor::Cursor;
use crate::notation::error::Fault;

/// The notes of XML and its namespaces: well-formedness, validity and namespace constraints.
const CONSTRAINTS: [&str; 3] = ["wfc", "vc", "nsc"];
/// Where grammars that were extracted for the REx parser generator turn to their terminal symbols.
/// Those overlap, and so are left to a contextual lexer.
const TOKENS_HEADING: &str = "<?TOKENS?>";

/// Moves past white space, comments and notes.
pub(super) fn skip(at: &mut Cursor) -> Result<(), Fault> {
    while comment(at)?.is_some() {}
    Ok(())
}

/// Skips white space, then reads a comment or a note if one is next. Only `/* … */` has content.
pub(super) fn comment<'t>(at: &mut Cursor<'t>) -> Result<Option<(usize, &'t str)>, Fault> {
    at.take_while(char::is_whitespace);
    let offset = at.offset;
    // A `#` before anything else is a code, or a slip in one.
    if [";", "//", "# ", "##", "#\n", "#\r"].iter().any(|mark| at.rest().starts_with(mark)) {
        at.skip_line();
    } else if !constraint(at) && !at.eat(TOKENS_HEADING) {
        return Ok(at.block_comment()?.map(|content| (offset, content)));
    }
    Ok(Some((offset, "")))
}

/// Moves past a note such as `[WFC: Unique Att Spec]`, if one is next.
fn constraint(at: &mut Cursor) -> bool {
    bracketed(at, |inside| {
        inside.take_while(|c| c == ' ');
        let kind = inside.take_while(|c| c.is_ascii_alphabetic());
        CONSTRAINTS.iter().any(|known| known.eq_ignore_ascii_case(kind))
            && inside.eat(":")
            && inside.take_while(|c| c != ']').contains(char::is_alphabetic)
    })
}

/// Moves past what could be the number of a rule, such as `[4]`, `[28a]` or `[A1]`.
pub(super) fn rule_number(at: &mut Cursor) -> bool {
    bracketed(at, |inside| {
        let number = inside.take_while(|c| c.is_ascii_alphanumeric() || c == '.');
        number.contains(|c: char| c.is_ascii_digit())
    })
}

fn bracketed(at: &mut Cursor, reads_inside: impl Fn(&mut Cursor) -> bool) -> bool {
    let mut ahead = *at;
    let is_next = ahead.eat("[") && reads_inside(&mut ahead) && ahead.eat("]");
    if is_next {
        *at = ahead;
    }
    is_next
}
