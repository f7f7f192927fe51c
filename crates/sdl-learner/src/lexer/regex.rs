//! Literals that hold a regular expression, as `/a+/` does in JavaScript, Perl and Ruby.
//!
//! Their bodies are no runs of plain letters and escapes, and learning their grammar would cost
//! more than that of the language around them. The syntax that the dialects share stands in for it.

use super::ask::{answered, count_passing, each_passes, without_space};
use super::pattern::{Pattern, Stem, TokenClass, choice, class, literal, set_of};
use super::region::{Region, RegionKind};
use super::seed::Place;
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
    (
        "REGEX_COUNT",
        "[*+?] | '{' [1-9]? [0-9] ','? '}' | '{' ( [0-2] ',' [2-9] | [0-9] ',' [1-9] [0-9] ) '}'",
    ),
];

/// Bodies that only a regular expression takes and refuses like this.
const PROBES: [(&str, bool); 5] =
    [("z(z|z)*z", true), ("[a-z]+", true), ("z(z", false), ("z[z", false), ("z***", false)];

/// How many samples are asked, and how many of them may fail.
const SAMPLES: usize = 60;
const QUIRKS: usize = 3;

/// Whether the body at `frame` is a regular expression.
pub(super) fn fits(frame: &Place, session: &mut Session) -> Result<bool, Error> {
    let answers = each_passes(PROBES.map(|(body, _)| frame.around(body)), session)?;
    Ok(answers == PROBES.map(|(_, passes)| passes))
}

/// The letters that pass directly after the literal `region`, and only there, as `i` does in
/// `/a/i`.
pub(super) fn flags(region: &Region, session: &mut Session) -> Result<Vec<char>, Error> {
    let place = region.place().narrow(&[&region.open, "z", &region.close].concat(), " ");
    without_space('a'..='z', |flag, gap| place.around(format!("{gap}{flag}")), session)
}

/// The class of `region`, if it holds a regular expression.
pub(super) fn class_of(
    region: &Region,
    session: &mut Session,
) -> Result<Option<TokenClass>, Error> {
    let frame = &region.frame;
    if region.kind != RegionKind::Quote || !fits(frame, session)? {
        return Ok(None);
    }
    let printable = set_of(' '..='~');
    let without = |special: &str, close: &str| {
        class(&printable.difference(&set_of(special.chars().chain(close.chars()))))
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
        ("REGEX_LETTER", without("$()*+?[\\^{|", &region.close)),
        ("REGEX_MEMBER", without("-[\\]^", if region.has_classes { "" } else { &region.close })),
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
    pattern.or_literals(region.bodies.iter().map(String::as_str));
    let [open, close] = [&region.open, &region.close];
    let flags = flag_sequences(region, &samples, session)?;
    pattern.expression =
        format!("{} ( {} ) {} {flags}", literal(open), pattern.expression, literal(close));
    // Without the marks, `/a/` would also pass as two divisions.
    let examples = ('a'..='z').map(|letter| format!("{open}y{letter}[,;]{close}")).collect();
    Ok(Some(TokenClass::new(Stem::Pattern, pattern, examples)))
}

/// The expression for the flags: those that leave the `bodies` valid in alphabetical order, or what
/// a seed shows.
fn flag_sequences(
    region: &Region,
    bodies: &[String],
    session: &mut Session,
) -> Result<String, Error> {
    let mut sequence = Pattern::new(literal(""));
    for &flag in &region.flags {
        let place = region.place().narrow(&region.open, &format!("{}{flag} ", region.close));
        let texts = bodies.iter().map(|body| place.around(body));
        if count_passing(texts, session)? + QUIRKS >= bodies.len() {
            sequence.expression += &format!(" '{flag}'?");
        }
    }
    sequence.or_literals(region.shown_flags.iter().map(String::as_str));
    Ok(choice([sequence.expression]))
}
