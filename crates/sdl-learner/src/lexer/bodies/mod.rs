//! Learning how a string, a comment or free text is spelt.
//!
//! Its [`body`] is any number of *plain* letters and [`escapes`], unless it holds a [`regex`] or
//! [`json`].

mod body;
mod escapes;

use cfg_core::RangeSet;

use self::body::Body;
use super::ask::passes;
use super::guesses::QUOTES;
use super::pattern::{Stem, TokenClass, choice, class, literal, set_of};
use super::region::{Region, RegionKind};
use super::seed::distinct_by;
use super::{json, regex};
use crate::error::Error;
use crate::session::Session;

/// The class of the whole `region`, with its delimiters.
pub(super) fn class_of(
    region: &Region,
    all: &[Region],
    session: &mut Session,
) -> Result<TokenClass, Error> {
    let frame = &region.frame;
    let holds_many = passes(frame.around("zazbzc"), session)?;
    if let Some(class) = regex::class_of(region, session)? {
        return Ok(class);
    }
    let mut body = Body::learn(region, holds_many, session)?;
    let templates = if holds_many { body.restrict_letters(region, session)? } else { Vec::new() };
    let shown = || distinct_by(region.bodies.iter().map(String::as_str), |&body| body);
    for text in body.pattern(region.kind, holds_many, &templates).missed(shown()) {
        body.add_escapes_of(text, frame, session)?;
    }
    let mut pattern = body.pattern(region.kind, holds_many, &templates);
    if !templates.is_empty() && json::fits(frame, session)? {
        pattern = body.pattern(region.kind, holds_many, &[]);
        json::add_to(&mut pattern);
    }
    pattern.or_literals(shown().filter(|text| !text.is_empty()));

    let close = if region.close == "\n" { "" } else { &region.close };
    // The longest match would read `--[[ … ]] code` as one line comment.
    let longer = all
        .iter()
        .filter_map(|other| other.open.strip_prefix(&region.open))
        .filter(|_| close.is_empty());
    let [first, second] =
        [0, 1].map(|at| set_of(longer.clone().filter_map(|rest| rest.chars().nth(at))));
    if !first.is_empty() && region.kind == RegionKind::Comment {
        let [any, not_first, not_second] =
            [&RangeSet::new(), &first, &second].map(|set| class(&body.plain.difference(set)));
        let after_first = if second.is_empty() {
            String::new()
        } else {
            format!("| {} ( {not_second} {any}* )?", class(&first))
        };
        pattern.expression = format!("( {not_first} {any}* {after_first} )?");
    }
    let (prefix, quote) = region.open.split_at(region.prefix);
    if region.kind != RegionKind::Text {
        let (open, close) =
            (literal(quote), if close.is_empty() { String::new() } else { literal(close) });
        let inside = if pattern.expression.contains(" | #") || !templates.is_empty() {
            choice([pattern.expression])
        } else {
            pattern.expression
        };
        pattern.expression = format!("{open} {inside} {close}");
    }
    pattern.is_non_greedy = close.len() > 1;
    let example = |letter: char| match region.kind {
        RegionKind::Text => format!("z{letter}{}", region.junk),
        // Without junk, `/a/` would also pass as two divisions.
        _ if holds_many && !QUOTES.contains(&(quote, close)) => {
            format!("{}y{letter}{}{close}", region.open, region.junk)
        }
        _ => format!("{}{}{letter}{close}", region.open, if holds_many { "y" } else { "" }),
    };
    let mut examples = Vec::from_iter(('a'..='z').map(example));
    if !passes(
        region.place().around(&examples[0]) + if region.close == "\n" { "\n" } else { "" },
        session,
    )? {
        examples = vec![[&region.open, region.junk, close].concat()];
    }
    let stem = match region.kind {
        RegionKind::Comment => Stem::Comment,
        RegionKind::Quote if quote.len() > 1 && quote.starts_with(['<', '{']) => Stem::Section,
        RegionKind::Quote => Stem::String,
        RegionKind::Text => Stem::Text,
    };
    Ok(TokenClass { prefix: prefix.to_owned(), ..TokenClass::new(stem, pattern, examples) })
}
