//! Literals that hold a regular expression, as `/a+/` does in JavaScript, Perl and Ruby.
//!
//! Their bodies are no runs of plain letters and escapes, and learning their grammar would cost more
//! than that of the language around them. The syntax that the dialects share stands in for it.

use super::ask::{answered, count_passing, each_passes};
use super::pattern::{Class, Pattern, class, literal, set_of};
use super::regions::{Region, Role};
use crate::error::Error;
use crate::session::Session;

/// `LETTER`, `MEMBER` and `ESCAPED` depend on the delimiter and the dialect.
const RULES: [(&str, &str); 5] = [
    ("REGEX", "REGEX_TERM+ ( '|' REGEX_TERM+ )* '|'?"),
    ("REGEX_TERM", "[$#x5E] | #x5C [Bb] | '(?' [!=] REGEX ')' | REGEX_ATOM ( REGEX_COUNT '?'? )?"),
    (
        "REGEX_ATOM",
        "REGEX_LETTER | REGEX_ESCAPE | '(' '?:'? '|'? REGEX ')' | '[' '^'? REGEX_SET ']'",
    ),
    (
        "REGEX_SET",
        "'-'? ( REGEX_MEMBER | REGEX_ESCAPE | 'a-' [b-z] | 'A-' [B-Z] | [01] '-' [2-9] )+ '-'?",
    ),
    ("REGEX_COUNT", "[*+?] | '{' [0-9] ','? '}' | '{' [0-2] ',' [2-9] '}'"),
];

/// Bodies that only a regular expression takes and refuses like this.
const PROBES: [(&str, bool); 5] =
    [("z(z|z)*z", true), ("[a-z]+", true), ("z(z", false), ("z[z", false), ("z***", false)];

/// How many samples are asked, and how many of them may fail.
const SAMPLES: usize = 60;
const QUIRKS: usize = 3;

/// The class of `region`, if it holds a regular expression.
pub(super) fn class_of(region: &Region, session: &mut Session) -> Result<Option<Class>, Error> {
    let frame = &region.frame;
    if region.role != Role::Quote
        || each_passes(PROBES.map(|(body, _)| frame.around(body)), session)?
            != PROBES.map(|(_, passes)| passes)
    {
        return Ok(None);
    }
    let printable = set_of(' '..='~');
    let without = |special: &str| {
        class(&printable.difference(&set_of(special.chars().chain(region.close.chars()))))
    };
    let escapable = ('!'..='~')
        .filter(|letter| letter.is_ascii_punctuation() || "DSWdfnrstvw".contains(*letter));
    let escaped = answered(
        true,
        escapable,
        |letter| frame.around(format!("\\{letter}[\\{letter}]")),
        session,
    )?;
    let own = [
        ("REGEX_LETTER", without("$()*+?[\\^{|")),
        ("REGEX_MEMBER", without("-[\\]^")),
        ("REGEX_ESCAPE", format!("#x5C ( {} | 'x' HEX HEX )", class(&set_of(escaped)))),
    ];
    let rules = RULES.into_iter().map(|(name, body)| (name, body.to_owned())).chain(own);
    let rules = rules.map(|(name, body)| (name.to_owned(), body)).collect();
    let mut pattern = Pattern { expression: "REGEX".into(), rules, is_non_greedy: false };
    let samples = pattern.samples(SAMPLES, 0);
    if count_passing(samples.iter().map(|body| frame.around(body)), session)? + QUIRKS
        < samples.len()
    {
        return Ok(None);
    }
    for body in pattern.missed(region.bodies.iter().map(String::as_str)) {
        pattern.or(&literal(body));
    }
    let [open, close] = [&region.open, &region.close];
    pattern.expression = format!("{} ( {} ) {}", literal(open), pattern.expression, literal(close));
    // Without the marks, `/a/` would also pass as two divisions.
    let examples = ('a'..='z').map(|letter| format!("{open}y{letter}[,;]{close}")).collect();
    Ok(Some(Class::new("PATTERN", pattern, examples)))
}
