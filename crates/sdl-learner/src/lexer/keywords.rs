//! Telling keywords from names, and guessing the keywords and operators that no seed shows.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::ask::{answered, count_passing, culprits, glued, passes};
use super::guesses::{
    CASELESS_KEYWORDS, CONSTANTS, CORE_KEYWORDS, KEYWORDS, LONG_OPERATORS, OPERATORS,
    SOFT_KEYWORDS, TRIM_MARKS, WORD_OPERATORS,
};
use super::names::{PLACES, Styles};
use super::seed::{Kind, Occurrence, Place, Seed, distinct_by, occurrences};
use crate::error::Error;
use crate::session::Session;

/// In how many places of unlike keywords, or operators, the guesses are tried.
const GUESSING_PLACES: usize = 32;
/// With this many soft keywords, a language has statements, and likely more of them.
const MANY_SOFT: usize = 8;
/// The same for reserved words. Lua has 22.
const MANY_RESERVED: usize = 30;
/// The marks of operators.
const OPERATOR_MARKS: &str = "!#$%&*+-./:<=>?@^|~";

/// The words that mean something of their own.
#[derive(Clone, Debug, Default)]
pub(super) struct Keywords {
    pub(super) is_caseless: bool,
    /// Each with whether it is reserved. Any other is *soft*, and can also be a name.
    pub(super) words: IndexMap<String, bool>,
}

impl Keywords {
    /// Finds the keywords and the twins among the words of `seeds`: those that no new name replaces.
    pub(super) fn find(
        seeds: &mut [Seed],
        styles: &Styles,
        session: &mut Session,
    ) -> Result<Self, Error> {
        // A word that failed twice after the same text is not asked about again.
        let (mut suspected, mut known) = (FxHashSet::default(), FxHashSet::default());
        for seed in seeds.iter_mut() {
            let key = |at: Occurrence| {
                (at.neighbour(-1).map(|o| o.text().to_owned()), at.text().to_owned())
            };
            let words = seed.occurrences().filter(|at| at.kind() == Kind::Name);
            let (mut fixed, unknown): (Vec<_>, Vec<_>) =
                words.partition(|&at| styles.0.is_empty() || known.contains(&key(at)));
            let renamed = |some: &[Occurrence], number: &dyn Fn(Occurrence) -> usize| {
                let new = |at: Occurrence| styles.of(at.text()).map(|style| style.name(number(at)));
                seed.edited(some.iter().filter_map(|&at| Some((at.span(), new(at)?))))
            };
            let failing = culprits(&unknown, |some| renamed(some, &|at| at.index), session)?;
            let mut twins = Vec::new();
            for word in distinct_by(failing.iter().map(|at| at.text()), |&word| word) {
                let alike = Vec::from_iter(failing.iter().copied().filter(|at| at.text() == word));
                match alike.len() > 1 && passes(renamed(&alike, &|_| 9), session)? {
                    true => twins.extend(alike.iter().map(|at| at.index)),
                    false => fixed.extend(alike),
                }
            }
            known.extend(
                distinct_by(fixed.iter().map(|&at| key(at)), Clone::clone)
                    .filter(|key| !suspected.insert(key.clone())),
            );
            let fixed = Vec::from_iter(fixed.iter().map(|at| at.index));
            fixed.into_iter().for_each(|index| seed.lexemes[index].kind = Kind::Keyword);
            twins.into_iter().for_each(|index| seed.lexemes[index].kind = Kind::Twin);
        }

        let shown = || occurrences(seeds).filter(|at| at.kind() == Kind::Keyword);
        let flip = |l: char| {
            if l.is_uppercase() { l.to_ascii_lowercase() } else { l.to_ascii_uppercase() }
        };
        let tried = Vec::from_iter(distinct_by(shown(), |at| at.text()).take(2 * PLACES));
        let flipped = tried
            .iter()
            .map(|at| at.place().around(String::from_iter(at.text().chars().map(flip))));
        let is_caseless = 4 * count_passing(flipped, session)? > 3 * tried.len();
        let mut keywords = Self { is_caseless, words: IndexMap::new() };
        keywords.words =
            shown().map(|at| (keywords.fold(at.text()), styles.0.is_empty())).collect();
        Ok(keywords)
    }

    /// The spelling under which `word` is listed.
    pub(super) fn fold(&self, word: &str) -> String {
        if self.is_caseless { word.to_ascii_lowercase() } else { word.to_owned() }
    }

    /// Finds which keywords are reserved, and adds the common ones and those of `dictionary` that
    /// a name's place refuses or a soft keyword's place accepts.
    pub(super) fn complete(
        &mut self,
        seeds: &mut [Seed],
        styles: &Styles,
        dictionary: &[String],
        session: &mut Session,
    ) -> Result<(), Error> {
        let caseless = if self.is_caseless { CASELESS_KEYWORDS } else { "" };
        let common = [KEYWORDS, caseless].into_iter().flat_map(str::split_whitespace);
        let given = dictionary.iter().map(String::as_str);
        let mut guesses: IndexSet<String> =
            given.chain(common).map(|word| self.fold(word)).collect();
        // A word that several seeds have as a name may be a keyword that stands where names do.
        let names = seeds.iter().flat_map(|seed| {
            let names = seed.occurrences().filter(|at| at.kind() == Kind::Name);
            distinct_by(names.map(|at| self.fold(at.text())), String::clone)
        });
        let mut seen = FxHashSet::default();
        guesses.extend(names.filter(|name| !seen.insert(name.clone())));

        for &style in &styles.0 {
            let names = occurrences(seeds)
                .filter(|at| at.kind() == Kind::Name && styles.of(at.text()) == Some(style));
            let names = names.filter(|at| !at.lexeme().is_immediate);
            let places =
                distinct_by(names, |at| at.surroundings()).take(4 * PLACES).map(Occurrence::place);
            let shown = self.words.keys().filter(|word| styles.of(word) == Some(style)).cloned();
            let guessed = guesses
                .iter()
                .filter(|word| !style.is_single_letter() && styles.of(word) == Some(style));
            for word in
                reserved(shown.collect(), guessed.cloned().collect(), places.collect(), session)?
            {
                self.words.insert(word, true);
            }
        }
        for seed in seeds.iter_mut() {
            for lexeme in
                seed.lexemes.iter_mut().filter(|l| l.kind == Kind::Name && !l.is_immediate)
            {
                if self.words.get(&self.fold(&seed.text[lexeme.span.clone()])) == Some(&true) {
                    lexeme.kind = Kind::Keyword;
                }
            }
        }

        let has_names = styles.0.iter().any(|style| !style.is_single_letter());
        let is_soft =
            |at: &Occurrence| !has_names || self.words.get(&self.fold(at.text())) != Some(&true);
        let shown = || occurrences(seeds).filter(|at| at.kind() == Kind::Keyword);
        let soft = Vec::from_iter(distinct_by(shown().filter(is_soft), |at| self.fold(at.text())));
        let is_unreserved = has_names && soft.len() >= MANY_SOFT;
        // The second word of a statement often says what kind it is, as in `drop table`.
        let seconds = shown().filter(|at| at.index == 1 && is_unreserved);
        let soft = distinct_by(seconds.chain(soft), |at| {
            at.surroundings().map(|key| key.map(|(kind, text)| (kind, self.fold(text))))
        });
        let mut unknown =
            Vec::from_iter(guesses.into_iter().filter(|word| !self.words.contains_key(word)));
        let untried = match () {
            _ if is_unreserved => CORE_KEYWORDS,
            _ if has_names && self.words.len() >= MANY_RESERVED => SOFT_KEYWORDS,
            _ => "",
        };
        let mut found = Vec::from_iter(untried.split_whitespace().map(str::to_owned));
        let values =
            occurrences(seeds).filter(|at| matches!(at.kind(), Kind::Number | Kind::Region(_)));
        for at in distinct_by(values.filter(|at| !at.lexeme().is_immediate), |at| at.kind())
            .take(PLACES / 2)
        {
            let place = at.place().narrow(" ", " ");
            if !passes(place.around("zj"), session)? {
                let constants = CONSTANTS.split_whitespace().map(|word| self.fold(word));
                found.extend(answered(true, constants, |word| place.around(word), session)?);
            }
        }
        let few =
            Vec::from_iter(self.words.keys().filter(|_| !is_unreserved).take(PLACES).cloned());
        for place in Vec::from_iter(soft.take(GUESSING_PLACES).map(Occurrence::place)) {
            let passing =
                answered(true, unknown.iter().cloned(), |word| place.around(word), session)?;
            // If most words pass, the place takes names of some shape.
            if 2 * passing.len() < unknown.len() {
                unknown.retain(|word| !passing.contains(word));
                // A word such as `Infinity` may take a sign, as one token.
                let signed =
                    passing.iter().chain(&few).flat_map(|word| ["-", "+"].map(|sign| (sign, word)));
                let signed = glued(
                    signed,
                    |(sign, word), gap| place.around(format!("{sign}{gap}{word}")),
                    session,
                )?;
                self.words.extend(
                    signed.into_iter().map(|(sign, word)| (format!("{sign}{word}"), false)),
                );
                found.extend(passing);
            }
        }
        let marks = occurrences(seeds).filter(|at| {
            at.kind() == Kind::Mark && at.text().chars().all(|m| OPERATOR_MARKS.contains(m))
        });
        for place in
            distinct_by(marks, |at| at.text()).take(PLACES).map(|at| at.place().narrow(" ", " "))
        {
            if has_names && !passes(place.around(styles.0[0].name(9)), session)? {
                let unknown = WORD_OPERATORS
                    .split_whitespace()
                    .filter(|&word| !self.words.contains_key(word));
                found.extend(answered(
                    true,
                    unknown.map(str::to_owned),
                    |word| place.around(word),
                    session,
                )?);
            }
        }
        // A language with few keywords may take some of them in capitals too.
        let is_few = has_names && !self.is_caseless && self.words.len() + found.len() <= 2 * PLACES;
        let capitals = Vec::from_iter(
            self.words
                .keys()
                .chain(&found)
                .filter(|_| is_few)
                .map(|word| word.to_ascii_uppercase()),
        );
        for word in found.into_iter().chain(capitals) {
            self.words.entry(word).or_insert(!has_names);
        }
        Ok(())
    }
}

/// Those of the `shown` keywords and `guessed` words that most places of names refuse.
fn reserved(
    shown: Vec<String>,
    guessed: Vec<String>,
    places: Vec<Place>,
    session: &mut Session,
) -> Result<Vec<String>, Error> {
    // A strict place refuses the known keywords, and values too: `nil` passes wherever `1` does.
    let mut strictest = Vec::new();
    for place in places {
        let probes = shown.iter().take(PLACES).map(String::as_str).chain(["1", "(1)"]);
        strictest.push((count_passing(probes.map(|probe| place.around(probe)), session)?, place));
    }
    strictest.sort_by_key(|&(passed, _)| passed);
    strictest.truncate(PLACES / 2);
    let Some((_, first)) = strictest.first() else { return Ok(Vec::new()) };
    let words = distinct_by(shown.into_iter().chain(guessed), String::clone);
    let mut reserved = Vec::new();
    for word in answered(false, words, |word| first.around(word), session)? {
        let passed =
            count_passing(strictest.iter().map(|(_, place)| place.around(&word)), session)?;
        if 2 * passed < strictest.len().max(1) {
            reserved.push(word);
        }
    }
    Ok(reserved)
}

/// The runs of marks that pass in place of an operator of `seeds`, and fail there when spaced out.
/// Each comes with the operator that it replaced.
pub(super) fn guess_operators(
    seeds: &[Seed],
    session: &mut Session,
) -> Result<Vec<(String, String)>, Error> {
    let is_operator = |at: &Occurrence| {
        at.kind() == Kind::Mark
            && at.text().chars().all(|mark| OPERATOR_MARKS.contains(mark) || mark == ',')
    };
    let shown = || occurrences(seeds).filter(is_operator).filter(|at| !at.lexeme().is_immediate);
    let mut known: FxHashSet<String> = shown().map(|at| at.text().to_owned()).collect();
    let usual = || {
        [OPERATORS, LONG_OPERATORS].into_iter().flat_map(str::split_whitespace).map(str::to_owned)
    };
    let pairs = || {
        OPERATOR_MARKS.chars().flat_map(|a| OPERATOR_MARKS.chars().map(move |b| format!("{a}{b}")))
    };

    let mut found = Vec::new();
    let mut has_tried_pairs = false;
    for at in distinct_by(shown(), |at| at.text()).take(GUESSING_PLACES) {
        let place = at.place().narrow(" ", " ");
        let mut operators = |candidates: Vec<String>, session: &mut Session| {
            let unknown = candidates.into_iter().filter(|operator| !known.contains(operator));
            let passing = answered(true, unknown, |operator| place.around(operator), session)?;
            let mut whole = Vec::new();
            for operator in passing {
                let split =
                    |at: usize| place.around([&operator[..at], " ", &operator[at..]].concat());
                if count_passing((1..operator.len()).map(split), session)? == 0 {
                    whole.push(operator);
                }
            }
            // Some languages let users make an operator of any run, and a list cannot say that.
            whole.truncate(if whole.len() > GUESSING_PLACES { 0 } else { whole.len() });
            known.extend(whole.iter().cloned());
            Ok::<_, Error>(whole)
        };
        let mut new = operators(usual().collect(), session)?;
        if !new.is_empty() && !std::mem::replace(&mut has_tried_pairs, true) {
            new.extend(operators(pairs().collect(), session)?);
        }
        found.extend(new.into_iter().map(|operator| (operator, at.text().to_owned())));
    }
    Ok(found)
}

/// The delimiters of free text with a mark on their side of the code, as in `-%}`, each with the
/// plain one. `text` is the kind of free text.
pub(super) fn guess_trimming_delimiters(
    seeds: &[Seed],
    text: Kind,
    session: &mut Session,
) -> Result<Vec<(String, String)>, Error> {
    let mut found = Vec::new();
    for side in [-1, 1] {
        let is_delimiter = |at: &Occurrence| {
            at.kind() == Kind::Mark && at.neighbour(side).is_some_and(|next| next.kind() == text)
        };
        for at in distinct_by(occurrences(seeds).filter(is_delimiter), |at| at.text()) {
            let marked = |mark: char, space: &str| match side {
                -1 => format!("{}{space}{mark}", at.text()),
                _ => format!("{mark}{space}{}", at.text()),
            };
            let place =
                if side < 0 { at.place().narrow("", " ") } else { at.place().narrow(" ", "") };
            let marks = glued(TRIM_MARKS, |&mark, gap| place.around(marked(mark, gap)), session)?;
            found.extend(marks.into_iter().map(|mark| (marked(mark, ""), at.text().to_owned())));
        }
    }
    Ok(found)
}
