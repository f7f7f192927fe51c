//! Which letters can stand in the body of a region, alone and side by side.
//!
//! Many letters fit in one query, so those that fail are found by group testing. Letters that pass
//! singly but not at random, as `#` in a URI, are then kept to the places where the seeds have
//! them.

use std::ops::RangeInclusive;

use cfg_core::RangeSet;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::error::Error;
use crate::lexer::ask::{all_pass, answered, failing_items, passes};
use crate::lexer::pattern::{Pattern, ascii_marks, choice, class, letters_of, literal, set_of};
use crate::lexer::region::{Region, RegionKind};
use crate::lexer::seed::{Place, distinct_by};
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

/// How many random bodies must pass in a row, and their greatest length.
const TRIALS: usize = 40;
const TRIAL_LENGTH: usize = 12;

/// What a body is made of.
#[derive(Clone, Debug, Default)]
pub(super) struct Body {
    pub(super) plain: RangeSet,
    /// Plain letters, each with the letters that cannot follow it.
    pub(super) forbidden_pairs: Vec<(char, RangeSet)>,
    /// Those of them that cannot end a body, as `/` cannot before `*/` where comments nest.
    pub(super) never_last: Vec<char>,
    /// What can begin free text, if not every plain letter can.
    pub(super) first: Option<RangeSet>,
    pub(super) escapes: Vec<String>,
    /// The rules that the escapes name.
    pub(super) rules: Vec<(String, String)>,
    pub(super) can_be_empty: bool,
}

impl Body {
    /// Learns the body of `region`. Unless it `holds_many` letters, it holds one, as in `'a'`.
    pub(super) fn learn(
        region: &Region,
        holds_many: bool,
        session: &mut Session,
    ) -> Result<Self, Error> {
        let frame = &region.frame;

        let closer = region.closing_letter();
        let plain = plain_letters(region, closer, holds_many, session)?;

        let mut body =
            Self { plain, can_be_empty: passes(frame.around(""), session)?, ..Self::default() };
        // A plain backslash can end a body, and can stand before anything.
        if !all_pass(["\\", "\\,"].map(|text| frame.around(text)), session)?
            || passes(frame.around(format!("\\{}", region.close)), session)?
                && closer.is_some()
                && region.kind == RegionKind::Quote
        {
            body.learn_backslash(frame, holds_many, session)?;
        }
        if holds_many {
            body.find_forbidden_pairs(region, session)?;
            let leads = body.forbidden_pairs.iter().map(|&(lead, _)| lead);
            let leads = leads.filter(|_| region.close.len() > 1);
            body.never_last = answered(false, leads, |l| frame.around(format!("z{l}")), session)?;
        }
        body.learn_other_escapes(region, holds_many, session)?;
        if region.kind == RegionKind::Text {
            let marks = ascii_marks().filter(|&mark| body.plain.contains(mark.into()));
            let failed = answered(false, marks, |mark| frame.around(format!("{mark}z")), session)?;
            body.first = (!failed.is_empty()).then(|| body.plain.difference(&set_of(failed)));
        }
        Ok(body)
    }

    /// Finds the pairs of plain marks that fail together, such as `${` and `{{`.
    fn find_forbidden_pairs(
        &mut self,
        region: &Region,
        session: &mut Session,
    ) -> Result<(), Error> {
        let is_mark = |letter: &char| letter.is_ascii_punctuation() || *letter == ' ';
        let marks =
            Vec::from_iter(letters_of(&self.plain).take_while(char::is_ascii).filter(is_mark));
        let pairs = marks
            .iter()
            .flat_map(|&lead| marks.iter().map(move |&next| String::from_iter([lead, next])));
        // The closer is kept out by stopping early.
        let pairs = Vec::from_iter(pairs.filter(|pair| *pair != region.close));
        let text = |some: &[String]| region.frame.around(format!("z{}z", some.join("z")));
        if passes(text(&pairs), session)? && region.kind != RegionKind::Text {
            return Ok(());
        }
        for pairs in pairs.chunk_by(|a, b| a[..1] == b[..1]) {
            // A mark that cannot even be repeated is for `restrict_letters` to deal with.
            let lead = &pairs[0][..1];
            if passes(text(&vec![format!("{lead}z"); 3]), session)? {
                let pairs = answered(
                    true,
                    pairs.iter().cloned(),
                    |pair| text(&[pair[1..].to_owned(), pair[1..].to_owned()]),
                    session,
                )?;
                let failed = failing_items(&pairs, text, session)?;
                let next = set_of(failed.iter().filter_map(|pair| pair.chars().nth(1)));
                self.forbidden_pairs.extend(
                    lead.chars().filter(|_| !next.is_empty()).map(|lead| (lead, next.clone())),
                );
            }
        }
        Ok(())
    }

    /// Takes out of the plain letters those that random bodies fail on, and returns the shapes of
    /// the seeds' bodies that have them.
    pub(super) fn restrict_letters(
        &mut self,
        region: &Region,
        session: &mut Session,
    ) -> Result<Vec<String>, Error> {
        let (frame, mut rng) = (&region.frame, ChaCha8Rng::seed_from_u64(0));
        let mut restricted = Vec::new();
        let mut random = |body: &Self, count: usize| {
            let is_free = |l: &char| {
                !region.close.contains(*l) && body.forbidden_pairs.iter().all(|(lead, _)| lead != l)
            };
            let marks = ascii_marks().filter(|&mark| body.plain.contains(mark.into()));
            let letters = Vec::from_iter(marks.filter(is_free).chain("a1".chars()));
            let mut draw = |_| {
                let length = rng.random_range(1..=TRIAL_LENGTH);
                let first = if body.first.is_some() || region.kind == RegionKind::Comment {
                    "z"
                } else {
                    ""
                };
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
            restricted.push(culprit);
        }

        // Quotes of another kind can stand in a body that is data, but only in pairs.
        let is_stray =
            |&quote: &char| !self.plain.contains(quote.into()) && !region.close.contains(quote);
        restricted.extend(
            ['"', '\'']
                .into_iter()
                .filter(is_stray)
                .filter(|quote| !restricted.contains(quote))
                .collect::<Vec<_>>(),
        );
        let shape = |text: &&String| String::from_iter(text.matches(&restricted[..]));
        let mut templates = Vec::new();
        for text in distinct_by(
            region
                .bodies
                .iter()
                .filter(|text| text.contains(&restricted[..]) && !text.contains('\\')),
            shape,
        ) {
            let (mut template, mut start) = (String::new(), 0);
            for part in text.split(&restricted[..]) {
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

    /// The pattern of a whole body, which may also have the form of one of `templates`.
    pub(super) fn pattern(
        &self,
        kind: RegionKind,
        holds_many: bool,
        templates: &[String],
    ) -> Pattern {
        let free =
            self.plain.difference(&set_of(self.forbidden_pairs.iter().map(|&(lead, _)| lead)));
        let mut rules = self.rules.clone();
        let mut units = vec![class(&free)];
        let mut trailing = String::new();
        if !self.escapes.is_empty() {
            rules.push(("ESCAPE".to_owned(), self.escapes.join(" | ")));
            units.push("ESCAPE".to_owned());
        }
        for (lead, next) in &self.forbidden_pairs {
            let repeats = if next.contains((*lead).into()) { "" } else { "+" };
            units.push(format!(
                "{}{repeats} {}",
                class(&set_of([*lead])),
                class(&free.difference(next))
            ));
        }
        if kind != RegionKind::Text && !self.forbidden_pairs.is_empty() {
            let endings =
                self.forbidden_pairs.iter().filter(|(lead, next)| !next.contains((*lead).into()));
            let endings =
                set_of(endings.map(|&(lead, _)| lead).filter(|l| !self.never_last.contains(l)));
            trailing = if endings.is_empty() { trailing } else { class(&endings) + "*" };
        }
        let unit = if units.len() == 1 { units.concat() } else { choice(units) };
        rules.push(("CHARACTER".to_owned(), unit.clone()));
        let unit = if templates.is_empty() { unit } else { "CHARACTER".to_owned() };
        let expression =
            match (&self.first, holds_many, self.can_be_empty && kind != RegionKind::Text) {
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

/// The letters that pass in the body of `region`, other than its `closer`. A backslash counts as
/// one.
fn plain_letters(
    region: &Region,
    closer: Option<char>,
    holds_many: bool,
    session: &mut Session,
) -> Result<RangeSet, Error> {
    let frame = &region.frame;
    // Two of these could pair up by accident, so each is asked alone.
    let (paired, single): (Vec<char>, Vec<char>) = ('\0'..='\x7F')
        .filter(|&l| Some(l) != closer && l != '\\')
        .partition(|&l| "()[]{}<>\"'`\n\r".contains(l));
    let mut failed = failing(
        &Vec::from_iter(single.iter().map(char::to_string)),
        "z",
        frame,
        holds_many,
        session,
    )?;
    for letter in paired {
        failed.extend(failing(
            &[letter.to_string()],
            region.junk.get(2..).unwrap_or(""),
            frame,
            holds_many,
            session,
        )?);
    }
    let mut plain =
        RangeSet::from('\0'..='\x7F').difference(&set_of(failed.concat().chars().chain(closer)));
    let ends = BLOCKS.map(|block| String::from_iter([*block.start(), *block.end()]));
    let failed = failing(
        &ends.clone().map(|ends| if holds_many { ends } else { ends.chars().take(1).collect() }),
        "z",
        frame,
        holds_many,
        session,
    )?;
    for block in BLOCKS
        .into_iter()
        .filter(|block| !failed.iter().any(|ends| ends.starts_with(*block.start())))
    {
        plain = plain.union(&block.into());
    }
    Ok(plain)
}

/// Those of `pieces` that fail in the body at `frame`. Where it holds many, each has `after` behind
/// it, which keeps two from forming a delimiter.
pub(super) fn failing(
    pieces: &[String],
    after: &str,
    frame: &Place,
    holds_many: bool,
    session: &mut Session,
) -> Result<Vec<String>, Error> {
    let together = |some: &[String]| frame.around(format!("z{}{after}", some.join(after)));
    match holds_many {
        true => failing_items(pieces, together, session),
        false => answered(false, pieces.iter().cloned(), |piece| frame.around(piece), session),
    }
}
