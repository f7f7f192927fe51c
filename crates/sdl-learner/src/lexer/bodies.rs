//! Learning what can stand inside a string, a comment or free text.
//!
//! A body is any number of *plain* letters and *escapes*. Many of those fit in one query, so they
//! are found by group testing. Letters that pass singly but not at random, as `#` in a URI, are
//! then kept to the places where the seeds have them.

use std::ops::RangeInclusive;

use cfg_core::RangeSet;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::ask::{all_pass, answered, culprits, passes};
use super::guesses::QUOTES;
use super::interpolation::{DELIMITERS, Interpolation};
use super::pattern::{Class, Pattern, choice, class, letters_of, literal, set_of};
use super::region::{Region, Role};
use super::seed::{Place, distinct_by};
use super::{json, regex};
use crate::error::Error;
use crate::session::Session;

/// Beyond ASCII, cut wherever a standard for some format draws a line.
const BLOCKS: [RangeInclusive<char>; 14] = [
    '\u{80}'..='\u{84}',
    '\u{85}'..='\u{85}',
    '\u{86}'..='\u{9F}',
    '\u{A0}'..='\u{2027}',
    '\u{2028}'..='\u{2029}',
    '\u{202A}'..='\u{D7FF}',
    '\u{E000}'..='\u{F8FF}',
    '\u{F900}'..='\u{FDCF}',
    '\u{FDD0}'..='\u{FDEF}',
    '\u{FDF0}'..='\u{FFEF}',
    '\u{FFF0}'..='\u{FFFD}',
    '\u{FFFE}'..='\u{FFFF}',
    '\u{10000}'..='\u{DFFFF}',
    '\u{E0000}'..='\u{10FFFF}',
];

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
    ("\\\r", &[("#x0A", "\n")]),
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

/// How many random bodies must pass in a row, and their greatest length.
const TRIALS: usize = 40;
const TRIAL_LENGTH: usize = 12;
/// The longest escape that is looked for in a seed.
const LONGEST_ESCAPE: usize = 32;

/// The class of the whole `region`, with its delimiters.
pub(super) fn class_of(
    region: &Region,
    all: &[Region],
    session: &mut Session,
) -> Result<Class, Error> {
    let frame = &region.frame;
    let holds_many = passes(frame.around("zazbzc"), session)?;
    if let Some(class) = regex::class_of(region, session)? {
        return Ok(class);
    }
    let mut body = Body::learn(region, holds_many, session)?;
    let templates = if holds_many { body.confine(region, session)? } else { Vec::new() };
    let shown = || distinct_by(region.bodies.iter().map(String::as_str), |&body| body);
    for text in body.pattern(region.role, holds_many, &templates).missed(shown()) {
        body.add_escapes_of(text, frame, session)?;
    }
    let mut pattern = body.pattern(region.role, holds_many, &templates);
    if !templates.is_empty() && json::fits(frame, session)? {
        pattern = body.pattern(region.role, holds_many, &[]);
        json::add_to(&mut pattern);
    }
    for text in pattern.missed(shown().filter(|text| !text.is_empty())) {
        pattern.or(&literal(text));
    }

    let close = if region.close == "\n" { "" } else { &region.close };
    // The longest match would read `--[[ … ]] code` as one line comment.
    let longer = all
        .iter()
        .filter_map(|other| other.open.strip_prefix(&region.open))
        .filter(|_| close.is_empty());
    let [first, second] =
        [0, 1].map(|at| set_of(longer.clone().filter_map(|rest| rest.chars().nth(at))));
    if !first.is_empty() && region.role == Role::Comment {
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
    if region.role != Role::Text {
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
    let example = |letter: char| match region.role {
        Role::Text => format!("z{letter}{}", region.junk),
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
    let stem = match region.role {
        Role::Comment => "COMMENT",
        Role::Quote if quote.len() > 1 && quote.starts_with(['<', '{']) => "SECTION",
        Role::Quote => "STRING",
        Role::Text => "TEXT",
    };
    Ok(Class { prefix: prefix.to_owned(), ..Class::new(stem, pattern, examples) })
}

#[derive(Clone, Debug, Default)]
struct Body {
    plain: RangeSet,
    /// Plain letters, each with the letters that cannot follow it.
    leads: Vec<(char, RangeSet)>,
    /// What can begin free text, if not every plain letter can.
    first: Option<RangeSet>,
    escapes: Vec<String>,
    /// The rules that the escapes name.
    rules: Vec<(String, String)>,
    can_be_empty: bool,
}

impl Body {
    fn learn(region: &Region, holds_many: bool, session: &mut Session) -> Result<Self, Error> {
        let frame = &region.frame;
        // The pieces that fail. A letter between them keeps two from forming a delimiter.
        let failing = |pieces: &[String], after: &str, session: &mut Session| match holds_many {
            true => culprits(
                pieces,
                |some| frame.around(format!("z{}{after}", some.join(after))),
                session,
            ),
            false => answered(false, pieces.iter().cloned(), |piece| frame.around(piece), session),
        };
        let closer = region.close.chars().next().filter(|_| region.close.len() == 1);
        // Two of these could pair up by accident, so each is asked alone.
        let (paired, single): (Vec<char>, Vec<char>) = ('\0'..='\x7F')
            .filter(|&l| Some(l) != closer && l != '\\')
            .partition(|&l| "()[]{}<>\"'`\n\r".contains(l));
        let mut failed =
            failing(&Vec::from_iter(single.iter().map(char::to_string)), "z", session)?;
        for letter in paired {
            failed.extend(failing(
                &[letter.to_string()],
                region.junk.get(2..).unwrap_or(""),
                session,
            )?);
        }
        let mut plain = RangeSet::from('\0'..='\x7F')
            .difference(&set_of(failed.concat().chars().chain(closer)));
        let ends = BLOCKS.map(|block| String::from_iter([*block.start(), *block.end()]));
        let failed = failing(
            &ends
                .clone()
                .map(|ends| if holds_many { ends } else { ends.chars().take(1).collect() }),
            "z",
            session,
        )?;
        for block in BLOCKS
            .into_iter()
            .filter(|block| !failed.iter().any(|ends| ends.starts_with(*block.start())))
        {
            plain = plain.union(&block.into());
        }

        let mut body =
            Self { plain, can_be_empty: passes(frame.around(""), session)?, ..Self::default() };
        // A plain backslash can end a body, and can stand before anything.
        if !all_pass(["\\", "\\,"].map(|text| frame.around(text)), session)?
            || passes(frame.around(format!("\\{}", region.close)), session)?
                && closer.is_some()
                && region.role == Role::Quote
        {
            body.plain = body.plain.difference(&set_of(['\\']));
            let pieces = Vec::from_iter(('\0'..='\x7F').map(|letter| format!("\\{letter}")));
            let mut failed = match passes(frame.around("\\,"), session)? {
                true => failing(&pieces, "z", session)?,
                false => {
                    answered(false, pieces.iter().cloned(), |piece| frame.around(piece), session)?
                }
            };
            // An escape that runs on into digits after it needs a rule of its own.
            let passed = Vec::from_iter(
                pieces.into_iter().filter(|piece| holds_many && !failed.contains(piece)),
            );
            failed.extend(failing(&passed, "99z", session)?);
            let failed = set_of(failed.iter().filter_map(|piece| piece.chars().nth(1)));
            let mut escaped = RangeSet::from('\0'..='\x7F').difference(&failed);
            if passes(frame.around("\\é"), session)? {
                escaped = escaped.union(&body.plain.difference(&('\0'..='\x7F').into()));
            }
            body.escapes.extend((!escaped.is_empty()).then(|| format!("#x5C {}", class(&escaped))));
            body.guess_escapes(
                frame,
                |lead| {
                    lead.starts_with('\\')
                        && (failed.contains(lead.as_bytes()[1].into()) || lead.ends_with('\r'))
                },
                session,
            )?;
        }
        if holds_many {
            body.find_leads(region, session)?;
        }
        let (plain, leads) = (body.plain.clone(), body.leads.clone());
        let is_special = |lead: &str| {
            let mut letters = lead.chars();
            let (first, second) = (letters.next().unwrap_or(' '), letters.next().unwrap_or(' '));
            !plain.contains(first.into())
                || leads.iter().any(|(l, next)| *l == first && next.contains(second.into()))
        };
        body.guess_escapes(frame, |lead| !lead.starts_with('\\') && is_special(lead), session)?;
        for mark in
            ('!'..='~').filter(|&mark| mark != '\\' && !plain.contains(mark.into()) && holds_many)
        {
            let spaced = frame.around(format!("z{mark} {mark}z"));
            if passes(frame.around(format!("z{mark}{mark}z")), session)?
                && (Some(mark) != closer || !passes(spaced, session)?)
            {
                body.escapes.push(literal(&mark.to_string().repeat(2)));
            }
        }
        let mut interpolations = Vec::new();
        if let Some(delimiters) = region.reentry {
            let quote = &region.open;
            let string = format!("{} CHARACTER* {}", literal(quote), literal(&region.close));
            interpolations.push(delimiters.long_forms(frame, &string, session)?);
        } else if region.role == Role::Quote {
            for delimiters in DELIMITERS.into_iter().filter(|own| is_special(own.open)) {
                interpolations.extend(delimiters.short_forms(frame, session)?);
            }
        }
        for Interpolation { expression, rules } in interpolations {
            body.escapes.push(expression);
            body.rules = rules;
        }
        if region.role == Role::Text {
            let marks =
                letters_of(&plain).take_while(char::is_ascii).filter(char::is_ascii_punctuation);
            let failed = answered(false, marks, |mark| frame.around(format!("{mark}z")), session)?;
            body.first = (!failed.is_empty()).then(|| plain.difference(&set_of(failed)));
        }
        Ok(body)
    }

    /// Finds the pairs of plain marks that fail together, such as `${` and `{{`.
    fn find_leads(&mut self, region: &Region, session: &mut Session) -> Result<(), Error> {
        let is_mark = |letter: &char| letter.is_ascii_punctuation() || *letter == ' ';
        let marks =
            Vec::from_iter(letters_of(&self.plain).take_while(char::is_ascii).filter(is_mark));
        let pairs = marks
            .iter()
            .flat_map(|&lead| marks.iter().map(move |&next| String::from_iter([lead, next])));
        // The closer is kept out by stopping early.
        let pairs = Vec::from_iter(pairs.filter(|pair| *pair != region.close));
        let text = |some: &[String]| region.frame.around(format!("z{}z", some.join("z")));
        if passes(text(&pairs), session)? && region.role != Role::Text {
            return Ok(());
        }
        for pairs in pairs.chunk_by(|a, b| a[..1] == b[..1]) {
            // A mark that cannot even be repeated is for `confine` to deal with.
            let lead = &pairs[0][..1];
            if passes(text(&vec![format!("{lead}z"); 3]), session)? {
                let pairs = answered(
                    true,
                    pairs.iter().cloned(),
                    |pair| text(&[pair[1..].to_owned(), pair[1..].to_owned()]),
                    session,
                )?;
                let failed = culprits(&pairs, text, session)?;
                let next = set_of(failed.iter().filter_map(|pair| pair.chars().nth(1)));
                self.leads.extend(
                    lead.chars().filter(|_| !next.is_empty()).map(|lead| (lead, next.clone())),
                );
            }
        }
        Ok(())
    }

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

    /// Takes out of the plain letters those that random bodies fail on, and returns the shapes of
    /// the seeds' bodies that have them.
    fn confine(&mut self, region: &Region, session: &mut Session) -> Result<Vec<String>, Error> {
        let (frame, mut rng) = (&region.frame, ChaCha8Rng::seed_from_u64(0));
        let mut confined = Vec::new();
        let mut random = |body: &Self, count: usize| {
            let is_free = |l: &char| {
                !region.close.contains(*l) && body.leads.iter().all(|(lead, _)| lead != l)
            };
            let marks = letters_of(&body.plain)
                .take_while(char::is_ascii)
                .filter(char::is_ascii_punctuation);
            let letters = Vec::from_iter(marks.filter(is_free).chain("a1".chars()));
            let mut draw = |_| {
                let length = rng.random_range(1..=TRIAL_LENGTH);
                let first =
                    if body.first.is_some() || region.role == Role::Comment { "z" } else { "" };
                first
                    .chars()
                    .chain((0..length).filter_map(|_| letters.choose(&mut rng).copied()))
                    .collect::<String>()
            };
            Vec::from_iter((0..count).map(&mut draw))
        };
        loop {
            let failed = answered(false, random(self, TRIALS), |text| frame.around(text), session)?;
            let Some(mut text) = failed.into_iter().min_by_key(String::len) else { break };
            for at in (0..text.len()).rev() {
                let shorter = [&text[..at], &text[at + 1..]].concat();
                if !shorter.is_empty() && !passes(frame.around(&shorter), session)? {
                    text = shorter;
                }
            }
            let Some(culprit) = text.chars().rfind(char::is_ascii_punctuation) else { break };
            self.plain = self.plain.difference(&set_of([culprit]));
            confined.push(culprit);
        }

        // Quotes of another kind can stand in a body that is data, but only in pairs.
        let is_stray =
            |&quote: &char| !self.plain.contains(quote.into()) && !region.close.contains(quote);
        confined.extend(
            ['"', '\'']
                .into_iter()
                .filter(is_stray)
                .filter(|quote| !confined.contains(quote))
                .collect::<Vec<_>>(),
        );
        let shape = |text: &&String| String::from_iter(text.matches(&confined[..]));
        let mut templates = Vec::new();
        for text in distinct_by(
            region
                .bodies
                .iter()
                .filter(|text| text.contains(&confined[..]) && !text.contains('\\')),
            shape,
        ) {
            let (mut template, mut start) = (String::new(), 0);
            for part in text.split(&confined[..]) {
                let (before, after) = (&text[..start], &text[start + part.len()..]);
                let place = frame.narrow(before, after);
                let mut takes = |texts: Vec<String>| {
                    all_pass(texts.iter().map(|text| place.around(text)), session)
                };
                template += &if takes([vec![String::new()], random(self, TRIALS / 4)].concat())? {
                    "CHARACTER* ".to_owned()
                } else if takes(vec!["z".into(), "Zazb".into()])? {
                    "[A-Za-z]+ ".to_owned()
                } else if takes(vec!["9".into(), "1980".into()])? {
                    "[0-9]+ ".to_owned()
                } else {
                    literal(part) + " "
                };
                template.extend(after.get(..1).map(literal));
                start += part.len() + 1;
            }
            templates.push(template);
        }
        Ok(templates)
    }

    /// Adds the shortest piece of `text` that passes alone, from each letter that is not plain.
    fn add_escapes_of(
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
                let known = self.pattern(Role::Quote, true, &[]).missed([piece]).is_empty();
                self.escapes.extend((!known).then(|| literal(piece)));
            }
            rest = &rest[end.unwrap_or(ends[0])..];
        }
        Ok(())
    }

    fn pattern(&self, role: Role, holds_many: bool, templates: &[String]) -> Pattern {
        let free = self.plain.difference(&set_of(self.leads.iter().map(|&(lead, _)| lead)));
        let mut rules = self.rules.clone();
        let mut units = vec![class(&free)];
        let mut trailing = String::new();
        if !self.escapes.is_empty() {
            rules.push(("ESCAPE".to_owned(), self.escapes.join(" | ")));
            units.push("ESCAPE".to_owned());
        }
        for (lead, next) in &self.leads {
            let repeats = if next.contains((*lead).into()) { "" } else { "+" };
            units.push(format!(
                "{}{repeats} {}",
                class(&set_of([*lead])),
                class(&free.difference(next))
            ));
        }
        if role != Role::Text && !self.leads.is_empty() {
            let endings = self.leads.iter().filter(|(lead, next)| !next.contains((*lead).into()));
            let endings = set_of(endings.map(|&(lead, _)| lead));
            trailing = if endings.is_empty() { trailing } else { class(&endings) + "*" };
        }
        let unit = if units.len() == 1 { units.concat() } else { choice(units) };
        rules.push(("CHARACTER".to_owned(), unit.clone()));
        let unit = if templates.is_empty() { unit } else { "CHARACTER".to_owned() };
        let expression = match (&self.first, holds_many, self.can_be_empty && role != Role::Text) {
            (Some(first), ..) => format!("{} {unit}*", class(&first.intersection(&free))),
            (None, true, true) => format!("{unit}* {trailing}"),
            (None, true, false) => format!("{unit}+ {trailing}"),
            (None, false, true) => format!("{unit}?"),
            (None, false, false) => unit,
        };
        let mut pattern = Pattern { expression, rules, is_non_greedy: false };
        templates.iter().for_each(|template| pattern.or(template));
        pattern
    }
}
