//! Learning how names are spelt: which letters begin one, go on in one, and end one.
//!
//! Each ASCII mark is tried at the start, in the middle and at the end of a made-up name, in
//! several places of names. `j`, `J` and `7` stand for their series.

use std::ops::RangeInclusive;

use cfg_core::RangeSet;

use super::ask::{all_pass, answered, count_passing, each_passes, failing_items};
use super::pattern::{Pattern, Stem, TokenClass, ascii_marks, class, letters_of, set_of};
use super::seed::{LexemeKind, Occurrence, Place, Seed, distinct_by, is_word_letter, occurrences};
use crate::error::Error;
use crate::session::Session;

/// In how many unlike places a name is tried, and how many are looked at to find those.
pub(super) const PLACES: usize = 8;
const CANDIDATE_PLACES: usize = 40;

/// Up to which length a bound on names is looked for.
const LENGTHS: usize = 10;
/// The number of the name that ends in `j`, a letter that is seldom special.
pub(super) const PLAIN_NAME: usize = 9;

/// Letters of the common scripts, without gaps that would make a generated name invalid.
const SCRIPTS: [RangeInclusive<char>; 10] = [
    'À'..='Ö',
    'Ø'..='ö',
    'ø'..='ÿ',
    'Α'..='Ρ',
    'Σ'..='Ω',
    'α'..='ω',
    'А'..='я',
    'ぁ'..='ん',
    'ァ'..='ン',
    '一'..='龥',
];

/// What XML 1.0 lets a name begin with beyond ASCII, and what more it lets one go on with. Other
/// standards have taken these over.
const XML_LETTERS: [RangeInclusive<char>; 12] = [
    'À'..='Ö',
    'Ø'..='ö',
    'ø'..='\u{2FF}',
    '\u{370}'..='\u{37D}',
    '\u{37F}'..='\u{1FFF}',
    '\u{200C}'..='\u{200D}',
    '\u{2070}'..='\u{218F}',
    '\u{2C00}'..='\u{2FEF}',
    '\u{3001}'..='\u{D7FF}',
    '\u{F900}'..='\u{FDCF}',
    '\u{FDF0}'..='\u{FFEF}',
    '\u{10000}'..='\u{DFFFD}',
];
const XML_MARKS: [RangeInclusive<char>; 3] =
    ['\u{B7}'..='\u{B7}', '\u{300}'..='\u{36F}', '\u{203F}'..='\u{2040}'];

/// How to make up a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Style {
    Lower,
    Capitalised,
    Upper,
    LowerLetter,
    UpperLetter,
}

impl Style {
    const ALL: [Self; 5] =
        [Self::Lower, Self::Capitalised, Self::Upper, Self::LowerLetter, Self::UpperLetter];

    /// The name with this `number`. Few keywords begin with `z`.
    pub(super) fn name(self, number: usize) -> String {
        let letter = |number: usize| char::from(b'a' + (number % 26) as u8);
        let mut name = match (self.is_single_letter(), number / 26) {
            (true, _) => letter(number).to_string(),
            (false, 0) => format!("z{}", letter(number)),
            (false, more) => format!("zq{}{}", letter(more), letter(number)),
        };
        match self {
            Self::Lower | Self::LowerLetter => {}
            Self::Capitalised => name[..1].make_ascii_uppercase(),
            Self::Upper | Self::UpperLetter => name.make_ascii_uppercase(),
        }
        name
    }

    /// The name that is tried where any one will do: `zj`, or `j`.
    pub(super) fn plain_name(self) -> String {
        self.name(PLAIN_NAME)
    }

    pub(super) fn is_single_letter(self) -> bool {
        matches!(self, Self::LowerLetter | Self::UpperLetter)
    }

    fn is_upper(self) -> bool {
        !matches!(self, Self::Lower | Self::LowerLetter)
    }
}

/// The styles of a language's names. It has two if the case of the first letter matters.
#[derive(Clone, Debug, Default)]
pub(super) struct Styles(pub(super) Vec<Style>);

impl Styles {
    pub(super) fn learn(seeds: &[Seed], session: &mut Session) -> Result<Self, Error> {
        let mut places = candidate_places(seeds);
        let mut styles: Vec<Style> = Vec::new();
        for style in Style::ALL {
            if styles.iter().all(|known| known.is_upper() != style.is_upper()) {
                let asked = places.len();
                places =
                    answered(false, places, |place| place.around(style.plain_name()), session)?;
                // A lone place for a second style is likelier to be a keyword's, matched by luck.
                if asked - places.len() > styles.len() {
                    styles.push(style);
                }
            }
        }
        Ok(Self(styles))
    }

    /// The style of the names that can replace `name`.
    pub(super) fn of(&self, name: &str) -> Option<Style> {
        let is_upper = name.starts_with(char::is_uppercase);
        self.0.iter().find(|style| style.is_upper() == is_upper).or(self.0.first()).copied()
    }

    /// The class of the names in `style` that stand at `places`, and that include `shown`.
    pub(super) fn class(
        &self,
        style: Style,
        places: &[Place],
        shown: &[&str],
        session: &mut Session,
    ) -> Result<TokenClass, Error> {
        let mut letters = Letters::learn(style, places, places.len(), session)?;
        if self.0.len() > 1 {
            let other = if style.is_upper() { 'a'..='z' } else { 'A'..='Z' };
            letters.first = letters.first.difference(&other.into());
        }
        // A mark that was tried and failed is part of an escape, or passes only where it was seen.
        let has_odd_mark =
            |name: &&str| name.contains(|l: char| l.is_ascii_punctuation() && !is_word_letter(l));
        let (odd, plain): (Vec<_>, Vec<_>) =
            letters.pattern().missed(shown.iter().copied()).into_iter().partition(has_odd_mark);
        for name in plain {
            let mut rest =
                name.trim_start_matches(|l: char| letters.prefixes.contains(l.into())).chars();
            letters.first = letters.first.union(&set_of(rest.next()));
            letters.last = letters.last.union(&set_of(rest.clone().next_back()));
            letters.rest = letters.rest.union(&set_of(rest));
        }
        let mut pattern = letters.pattern();
        if let Some(place) = places.first().filter(|_| !style.is_single_letter()) {
            let escapes = escapes(&letters, place, &style.plain_name(), session)?;
            if !escapes.is_empty() {
                let [first, rest, last] = [&letters.first, &letters.rest, &letters.last]
                    .map(|set| format!("( {} | NAME_ESCAPE )", class(set)));
                let prefix = letters.prefix();
                pattern = Pattern::new(format!("{prefix} {first} ( {rest}* {last} )?"));
                pattern.rules.push(("NAME_ESCAPE".into(), escapes.join(" | ")));
            }
        }
        pattern.or_literals(odd);
        if let Some(place) = places.first().filter(|_| !style.is_single_letter())
            && let Some(bounded) = letters.bounded_pattern(place, &style.plain_name(), session)?
        {
            pattern = bounded;
            pattern.or_literals(shown.iter().copied());
        }
        let stem = if self.0.len() > 1 && style.is_upper() { Stem::UpperName } else { Stem::Name };
        let count = if style.is_single_letter() { 26 } else { 26 * 26 };
        Ok(TokenClass::new(stem, pattern, (0..count).map(|n| style.name(n)).collect()))
    }

    /// Joins the words of `seeds` across marks that are part of names, such as `-` in CSS.
    pub(super) fn join(&self, seeds: &mut [Seed], session: &mut Session) -> Result<(), Error> {
        let Some(&style) = self.0.first() else { return Ok(()) };
        let mut places = answered(
            true,
            candidate_places(seeds),
            |place| place.around(style.plain_name()),
            session,
        )?;
        places.truncate(PLACES);
        // Some of these places may be parts of other tokens.
        let letters = Letters::learn(style, &places, (3 * places.len()).div_ceil(4), session)?;
        let mut marks = RangeSet::new();
        for mark in
            letters_of(&letters.rest.union(&letters.prefixes)).filter(char::is_ascii_punctuation)
        {
            // `p:x` may pass wherever `x` does, and yet be no name, if `x` cannot replace it.
            let with_mark = marks.union(&set_of([mark]));
            let names =
                occurrences(seeds).filter_map(|at| Some((at, letters.name_at(at, &with_mark)?)));
            let names = names
                .map(|(at, end)| (at.seed, at.span().start..at.seed.lexemes[end - 1].span.end));
            let names = names.filter(|(seed, span)| seed.text[span.clone()].contains(mark));
            let names = distinct_by(names, |(seed, span)| &seed.text[span.clone()]).take(PLACES);
            let renamed =
                names.map(|(seed, span)| seed.text.replace(&seed.text[span], &style.plain_name()));
            let renamed = Vec::from_iter(renamed);
            if 2 * count_passing(&renamed, session)? > renamed.len() {
                marks = with_mark;
            }
        }
        for seed in seeds {
            let mut index = 0;
            while index < seed.lexemes.len() {
                if let Some(end) = letters.name_at(Occurrence { seed, index }, &marks) {
                    seed.merge(index..end, LexemeKind::Name);
                }
                index += 1;
            }
        }
        Ok(())
    }
}

/// The escapes that pass at both ends of `name` in `place`: `%20`, and a backslash before a mark.
fn escapes(
    letters: &Letters,
    place: &Place,
    name: &str,
    session: &mut Session,
) -> Result<Vec<String>, Error> {
    let around = |escape: &str| place.around([escape, name, escape].concat());
    let mut escapes = Vec::new();
    if !letters.rest.contains('%'.into())
        && each_passes(["%2f", "%2z"].map(around), session)? == [true, false]
    {
        escapes.push("'%' HEX HEX".to_owned());
    }
    if all_pass(["\\.", "\\/"].map(around), session)? {
        let marks = ascii_marks();
        let marks = answered(true, marks, |mark| around(&format!("\\{mark}")), session)?;
        escapes.push(format!("#x5C {}", class(&set_of(marks))));
    }
    Ok(escapes)
}

/// The letters beyond ASCII that pass after `name` in `places`, and those that only join others.
fn scripts(
    places: &[Place],
    name: &str,
    session: &mut Session,
) -> Result<(RangeSet, RangeSet), Error> {
    let Some(place) = places.first() else { return Ok(Default::default()) };
    if !all_pass(places.iter().map(|place| place.around(format!("{name}é"))), session)? {
        return Ok(Default::default());
    }
    let sample = |script: &RangeInclusive<char>| {
        let inner = script.clone().step_by(1 + script.clone().count() / 100);
        inner.chain([*script.end()])
    };
    let text = |some: &[RangeInclusive<char>]| {
        place.around(String::from_iter(name.chars().chain(some.iter().flat_map(sample))))
    };
    let set = |ranges: &[RangeInclusive<char>]| {
        ranges.iter().fold(RangeSet::new(), |set, range| set.union(&range.clone().into()))
    };
    Ok(match all_pass([text(&XML_LETTERS), text(&XML_MARKS)], session)? {
        true => (set(&XML_LETTERS), set(&XML_MARKS)),
        false => (
            set(&SCRIPTS).difference(&set(&failing_items(&SCRIPTS, text, session)?)),
            RangeSet::new(),
        ),
    })
}

/// Places of words in the seeds, with unlike surroundings. Most are places of names.
fn candidate_places(seeds: &[Seed]) -> Vec<Place> {
    let words = occurrences(seeds).filter(|at| at.kind() == LexemeKind::Name);
    // Keywords are not known yet, and the first word in many surroundings is one.
    let key = |at: &Occurrence| {
        (at.surroundings().map(|key| key.map(|(k, t)| (k, t.to_owned()))), at.text().len() % 2)
    };
    distinct_by(words, key).take(CANDIDATE_PLACES).map(Occurrence::place).collect()
}

/// The letters of names.
#[derive(Clone, Debug, Default)]
struct Letters {
    /// Marks that can stand before a name's first letter, but not for it.
    prefixes: RangeSet,
    /// Whether several of them can, as in `__name`.
    has_many_prefixes: bool,
    first: RangeSet,
    rest: RangeSet,
    last: RangeSet,
}

impl Letters {
    /// The letters that pass in `quorum` of `places`.
    fn learn(
        style: Style,
        places: &[Place],
        quorum: usize,
        session: &mut Session,
    ) -> Result<Self, Error> {
        let (name, plain) = (style.plain_name(), style.plain_name()[1..].to_owned());
        let survivors =
            |candidates: Vec<char>, text: &dyn Fn(char) -> String, session: &mut Session| {
                let mut failures = Vec::from_iter(candidates.into_iter().map(|letter| (letter, 0)));
                for place in places {
                    let answers =
                        each_passes(failures.iter().map(|&(l, _)| place.around(text(l))), session)?;
                    failures
                        .iter_mut()
                        .zip(answers)
                        .for_each(|((_, n), passes)| *n += usize::from(!passes));
                    // A language may keep some places from private names, and yet have them.
                    let slack = |letter: char| usize::from(letter == '_' && places.len() == PLACES);
                    failures.retain(|&(l, failed)| failed + quorum <= places.len() + slack(l));
                }
                Ok::<_, Error>(Vec::from_iter(failures.into_iter().map(|(letter, _)| letter)))
            };
        let widen = |letters: Vec<char>| {
            let range = |letter: char| match letter {
                'j' => 'a'..='z',
                'J' => 'A'..='Z',
                '7' => '0'..='9',
                other => other..=other,
            };
            letters
                .into_iter()
                .fold(RangeSet::new(), |set, letter| set.union(&range(letter).into()))
        };
        // A backslash begins an escape, and is never a letter by itself.
        let marks = ('!'..='~').filter(|&mark| mark.is_ascii_punctuation() && mark != '\\');
        let candidates = Vec::from_iter("jJ7".chars().chain(marks));
        if style.is_single_letter() {
            let first = widen(survivors(vec!['j', 'J'], &|letter| letter.into(), session)?);
            return Ok(Self { first, ..Self::default() });
        }

        // A mark that passes once may be an operator that takes no spaces, as in `svg|a`.
        let twice = |letter: char| format!("{name}{letter}{plain}{letter}{plain}");
        let once =
            survivors(candidates.clone(), &|letter| format!("{name}{letter}{plain}"), session)?;
        let (words, marks) = once.into_iter().partition(|&letter| is_word_letter(letter));
        let mut rest = Vec::new();
        for letter in [words, survivors(marks, &twice, session)?].concat() {
            if is_word_letter(letter)
                || is_one_token(places, [&name, &letter.to_string(), &name], session)?
            {
                rest.push(letter);
            }
        }
        let last = survivors(rest.clone(), &|letter| format!("{name}{letter}"), session)?;
        let (mut first, mut prefixes) = (Vec::new(), Vec::new());
        for letter in survivors(candidates, &|letter| format!("{letter}{plain}"), session)? {
            let stands_alone =
                !survivors(vec![letter], &|letter| letter.into(), session)?.is_empty();
            if letter.is_alphanumeric() || (stands_alone && rest.contains(&letter)) {
                first.push(letter);
            } else if rest.contains(&letter) {
                prefixes.push(letter);
            }
        }

        let (scripts, joiners) = scripts(places, &name, session)?;
        let begins =
            all_pass(places.iter().map(|place| place.around(format!("é{plain}"))), session)?;
        let doubled = survivors(prefixes.clone(), &|l| format!("{l}{l}{plain}"), session)?;
        Ok(Self {
            has_many_prefixes: doubled == prefixes,
            prefixes: widen(prefixes),
            first: widen(first).union(&if begins { scripts.clone() } else { RangeSet::new() }),
            rest: widen(rest).union(&scripts).union(&joiners),
            last: widen(last).union(&scripts).union(&joiners),
        })
    }

    /// The expression for what stands before the first letter.
    fn prefix(&self) -> String {
        match self.prefixes.is_empty() {
            true => String::new(),
            false => class(&self.prefixes) + if self.has_many_prefixes { "*" } else { "?" },
        }
    }

    fn pattern(&self) -> Pattern {
        let [first, rest, last] = [&self.first, &self.rest, &self.last].map(class);
        let prefix = self.prefix();
        Pattern::new(match () {
            _ if self.rest.is_empty() => format!("{prefix} {first}"),
            _ if self.rest != self.last => format!("{prefix} {first} ( {rest}* {last} )?"),
            _ if self.rest == self.first => format!("{prefix} {first}+"),
            _ => format!("{prefix} {first} {rest}*"),
        })
    }

    /// The pattern of the names at `place`, if their length is bounded, as that of language tags
    /// is. Nothing is then ventured beyond their first letters, and one more part after a mark.
    fn bounded_pattern(
        &self,
        place: &Place,
        name: &str,
        session: &mut Session,
    ) -> Result<Option<Pattern>, Error> {
        let long = name.repeat(LENGTHS);
        let takes =
            each_passes((1..=LENGTHS).map(|length| place.around(&long[..length])), session)?;
        let least = takes.iter().position(|&passes| passes).unwrap_or(0);
        let Some(count @ 1..) = takes[least..].iter().position(|&passes| !passes) else {
            return Ok(None);
        };
        let letter = class(&self.first);
        let mut expression =
            format!("{letter} ").repeat(least + 1) + &format!("{letter}? ").repeat(count - 1);
        let marks = ascii_marks().filter(|&mark| mark == '-' || self.rest.contains(mark.into()));
        let marks =
            answered(true, marks, |mark| place.around(format!("{name}{mark}{name}")), session)?;
        if !marks.is_empty() {
            expression += &format!("( {} {letter} {letter} )?", class(&set_of(marks)));
        }
        Ok(Some(Pattern::new(expression)))
    }

    /// The end of the lexemes that make a name with some of `marks` in it, from `at` on.
    fn name_at(&self, at: Occurrence, marks: &RangeSet) -> Option<usize> {
        let is_in = |set: &RangeSet, at: Occurrence| {
            at.kind() == LexemeKind::Mark
                && at.text().chars().all(|l| set.contains(l.into()) && marks.contains(l.into()))
        };
        let is_word = |at: Occurrence| matches!(at.kind(), LexemeKind::Name | LexemeKind::Number);
        let goes_on =
            |at: &Occurrence| at.touches_previous() && (is_word(*at) || is_in(&self.rest, *at));
        let begins = is_in(&self.prefixes, at) || is_in(&self.first, at);
        let is_inside = at.touches_previous() && at.neighbour(-1).is_some_and(is_word);
        let parts = std::iter::successors(Some(at), |at| at.neighbour(1).filter(goes_on));
        let parts = Vec::from_iter(parts);
        let first_word = parts.iter().find(|&&part| is_word(part))?;
        let last = parts.iter().rfind(|&&part| is_word(part) || is_in(&self.last, part))?;
        let is_name =
            first_word.kind() == LexemeKind::Name && (is_word(at) || (begins && !is_inside));
        (is_name && last.index > at.index).then_some(last.index + 1)
    }
}

/// Whether in some place the three parts pass as one token only: not with spaces between them.
/// A mark that takes a space on just one side belongs to the token on its other side.
fn is_one_token(
    places: &[Place],
    [before, mark, after]: [&str; 3],
    session: &mut Session,
) -> Result<bool, Error> {
    for place in places {
        let spaced =
            |[left, right]: [&str; 2]| place.around([before, left, mark, right, after].concat());
        let answers = each_passes([["", ""], [" ", " "]].map(spaced), session)?;
        if answers == [true, false] {
            let halves = each_passes([[" ", ""], ["", " "]].map(spaced), session)?;
            if halves[0] == halves[1] {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
