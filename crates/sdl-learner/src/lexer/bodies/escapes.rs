//! The escapes of a body: sequences that pass, though they begin with a letter that is not plain.

use cfg_core::RangeSet;

use super::body::{Body, failing};
use crate::error::Error;
use crate::lexer::ask::{all_pass, answered, passes};
use crate::lexer::interpolation::{DELIMITERS, Interpolation};
use crate::lexer::pattern::{class, literal, set_of};
use crate::lexer::region::{Region, RegionKind};
use crate::lexer::seed::Place;
use crate::session::Session;

/// Usual escapes: the text that begins one, and expressions for the rest, each with the words that
/// must pass for it to be taken. Of the expressions for one beginning, the first that passes is.
const ESCAPES: &[(&str, &[(&str, &str)])] = &[
    ("\\x", &[("HEX HEX", "41 fF"), ("[0-7] HEX", "41 7F")]),
    (
        "\\u",
        &[
            ("HEX HEX HEX HEX", "00e9 D800"),
            ("[0-9A-Ca-c] HEX HEX HEX", "00e9 0000 CfFF"),
            ("\"00\" [4-7] [1-9]", "0041 0079"),
        ],
    ),
    ("\\u{", &[("HEX HEX? HEX? \"}\"", "e9} 0} FFF}")]),
    (
        "\\U000",
        &[
            ("( [1-9] HEX | \"0\" [0-9A-Ca-c] ) HEX HEX HEX", "1F600 9ffff 00020"),
            ("\"000\" [4-7] [1-9]", "00041 00079"),
        ],
    ),
    ("\\0", &[("[0-9] [0-9]", "65 99"), ("[0-7] [0-7]", "65 77")]),
    ("\\\r", &[("#x0A", "\n \nz")]),
    ("%", &[("HEX HEX", "20 fF")]),
    (
        "&",
        &[(
            "( \"lt\" | \"gt\" | \"amp\" | \"quot\" | \"apos\" ) \";\"",
            "lt; gt; amp; quot; apos;",
        )],
    ),
    (
        "&#",
        &[(
            "( \"3\" [2-9] | [4-9] [0-9] | [1-9] [0-9] [0-9] [0-9]? | \"x\" [2-9A-Fa-f] HEX HEX? ) \";\"",
            "32; 9999; x20; xfFF;",
        )],
    ),
];

/// The longest escape that is looked for in a seed.
const LONGEST_ESCAPE: usize = 32;

impl Body {
    /// Takes the backslash out of the plain letters, and finds what can follow it.
    pub(super) fn learn_backslash(
        &mut self,
        frame: &Place,
        holds_many: bool,
        session: &mut Session,
    ) -> Result<(), Error> {
        self.plain = self.plain.difference(&set_of(['\\']));
        let pieces = Vec::from_iter(('\0'..='\x7F').map(|letter| format!("\\{letter}")));
        let mut failed = match passes(frame.around("\\,"), session)? {
            true => failing(&pieces, "z", frame, holds_many, session)?,
            false => answered(false, pieces.iter().cloned(), |piece| frame.around(piece), session)?,
        };
        // An escape that runs on into digits after it needs a rule of its own.
        let passed = Vec::from_iter(
            pieces.into_iter().filter(|piece| holds_many && !failed.contains(piece)),
        );
        failed.extend(failing(&passed, "99z", frame, holds_many, session)?);
        let failed = set_of(failed.iter().filter_map(|piece| piece.chars().nth(1)));
        let mut escaped = RangeSet::from('\0'..='\x7F').difference(&failed);
        if passes(frame.around("\\é"), session)? {
            escaped = escaped.union(&self.plain.difference(&('\0'..='\x7F').into()));
        }
        self.escapes.extend((!escaped.is_empty()).then(|| format!("#x5C {}", class(&escaped))));
        self.guess_escapes(
            frame,
            |lead| {
                lead.starts_with('\\')
                    && (failed.contains(lead.as_bytes()[1].into()) || lead.ends_with('\r'))
            },
            session,
        )?;
        Ok(())
    }

    /// Finds the escapes without a backslash: entities, doubled marks and interpolated code.
    pub(super) fn learn_other_escapes(
        &mut self,
        region: &Region,
        holds_many: bool,
        session: &mut Session,
    ) -> Result<(), Error> {
        let (frame, closer) = (&region.frame, region.closing_letter());
        let (plain, forbidden_pairs) = (self.plain.clone(), self.forbidden_pairs.clone());
        let is_special = |lead: &str| {
            let mut letters = lead.chars();
            let (first, second) = (letters.next().unwrap_or(' '), letters.next().unwrap_or(' '));
            !plain.contains(first.into())
                || forbidden_pairs
                    .iter()
                    .any(|(l, next)| *l == first && next.contains(second.into()))
        };
        self.guess_escapes(frame, |lead| !lead.starts_with('\\') && is_special(lead), session)?;
        for mark in
            ('!'..='~').filter(|&mark| mark != '\\' && !plain.contains(mark.into()) && holds_many)
        {
            let spaced = frame.around(format!("z{mark} {mark}z"));
            if passes(frame.around(format!("z{mark}{mark}z")), session)?
                && (Some(mark) != closer || !passes(spaced, session)?)
            {
                self.escapes.push(literal(&mark.to_string().repeat(2)));
            }
        }
        let mut interpolations = Vec::new();
        if let Some(delimiters) = region.reentry {
            let quote = &region.open;
            let string = format!("{} CHARACTER* {}", literal(quote), literal(&region.close));
            interpolations.push(delimiters.long_forms(frame, &string, session)?);
        } else if region.kind == RegionKind::Quote {
            for delimiters in DELIMITERS.into_iter().filter(|own| is_special(own.open)) {
                interpolations.extend(delimiters.short_forms(frame, session)?);
            }
        }
        for Interpolation { expression, rules } in interpolations {
            self.escapes.push(expression);
            self.rules = rules;
        }
        Ok(())
    }

    /// Adds those of the usual [`ESCAPES`] that pass, and whose beginnings are wanted.
    fn guess_escapes(
        &mut self,
        frame: &Place,
        is_wanted: impl Fn(&str) -> bool,
        session: &mut Session,
    ) -> Result<(), Error> {
        for (lead, variants) in ESCAPES.iter().filter(|(lead, _)| is_wanted(lead)) {
            for (expression, words) in *variants {
                if all_pass(
                    words.split(' ').map(|word| frame.around([lead, word].concat())),
                    session,
                )? {
                    self.escapes.push(format!("{} {expression}", literal(lead)));
                    break;
                }
            }
        }
        Ok(())
    }

    /// Adds the shortest piece of `text` that passes alone, from each letter that is not plain.
    pub(super) fn add_escapes_of(
        &mut self,
        text: &str,
        frame: &Place,
        session: &mut Session,
    ) -> Result<(), Error> {
        let mut rest = text;
        while let Some(start) = rest.find(|letter: char| !self.plain.contains(letter.into())) {
            rest = &rest[start..];
            let ends =
                rest.char_indices().map(|(at, letter)| at + letter.len_utf8()).take(LONGEST_ESCAPE);
            let ends = Vec::from_iter(ends);
            let mut end = None;
            for &at in &ends {
                if end.is_none()
                    && all_pass(
                        [&rest[..at], &format!("{}z", &rest[..at])]
                            .map(|piece| frame.around(piece)),
                        session,
                    )?
                {
                    end = Some(at);
                }
            }
            if let Some(piece) = end.map(|end| &rest[..end]) {
                let known = self.pattern(RegionKind::Quote, true, &[]).matches(piece);
                self.escapes.extend((!known).then(|| literal(piece)));
            }
            rest = &rest[end.unwrap_or(ends[0])..];
        }
        Ok(())
    }
}
