//! Telling keywords from names, and guessing the keywords that no seed shows.
//!
//! A word is a keyword if the seed fails with a new name in its place, which group testing finds in
//! a few queries for each seed. It is *reserved* if the places of names refuse it, and otherwise
//! *soft*.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::ask::{answered, count_passing, failing_items, passes, without_space};
use super::guesses::{
    CASELESS_KEYWORDS, CONSTANTS, CORE_KEYWORDS, KEYWORDS, SOFT_KEYWORDS, WORD_OPERATORS,
};
use super::names::{PLACES, PLAIN_NAME, Styles};
use super::operators::OPERATOR_MARKS;
use super::seed::{LexemeKind, Occurrence, Place, Seed, distinct_by, occurrences};
use crate::error::Error;
use crate::session::Session;

/// In how many places of unlike keywords the guesses are tried.
const GUESSING_PLACES: usize = 32;
/// With this many soft keywords, a language has statements, and likely more of them.
const MANY_SOFT: usize = 8;
/// The same for reserved words. Lua has 22.
const MANY_RESERVED: usize = 30;

/// The words that mean something of their own.
#[derive(Clone, Debug, Default)]
pub(super) struct Keywords {
    pub(super) is_caseless: bool,
    /// Each with whether it is reserved. Any other is *soft*, and can also be a name.
    pub(super) words: IndexMap<String, bool>,
}

impl Keywords {
    /// Finds the keywords and the fixed names among the words of `seeds`: those that no new name
    /// replaces.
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
            let words = seed.occurrences().filter(|at| at.kind() == LexemeKind::Name);
            let (mut keywords_here, unknown): (Vec<_>, Vec<_>) =
                words.partition(|&at| styles.0.is_empty() || known.contains(&key(at)));
            let renamed = |some: &[Occurrence], number: &dyn Fn(Occurrence) -> usize| {
                let new = |at: Occurrence| styles.of(at.text()).map(|style| style.name(number(at)));
                seed.edited(some.iter().filter_map(|&at| Some((at.span(), new(at)?))))
            };
            let failing = failing_items(&unknown, |some| renamed(some, &|at| at.index), session)?;
            let mut fixed_names = Vec::new();
            for word in distinct_by(failing.iter().map(|at| at.text()), |&word| word) {
                let alike = Vec::from_iter(failing.iter().copied().filter(|at| at.text() == word));
                match alike.len() > 1 && passes(renamed(&alike, &|_| PLAIN_NAME), session)? {
                    true => fixed_names.extend(alike.iter().map(|at| at.index)),
                    false => keywords_here.extend(alike),
                }
            }
            known.extend(
                distinct_by(keywords_here.iter().map(|&at| key(at)), Clone::clone)
                    .filter(|key| !suspected.insert(key.clone())),
            );
            let keywords_here = Vec::from_iter(keywords_here.iter().map(|at| at.index));
            keywords_here
                .into_iter()
                .for_each(|index| seed.lexemes[index].kind = LexemeKind::Keyword);
            fixed_names
                .into_iter()
                .for_each(|index| seed.lexemes[index].kind = LexemeKind::FixedName);
        }

        let shown = || occurrences(seeds).filter(|at| at.kind() == LexemeKind::Keyword);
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
        let guesses = self.guesses(seeds, dictionary);

        self.find_reserved(seeds, styles, &guesses, session)?;

        let has_names = styles.0.iter().any(|style| !style.is_single_letter());
        let is_soft =
            |at: &Occurrence| !has_names || self.words.get(&self.fold(at.text())) != Some(&true);
        let shown = || occurrences(seeds).filter(|at| at.kind() == LexemeKind::Keyword);
        let soft = Vec::from_iter(distinct_by(shown().filter(is_soft), |at| self.fold(at.text())));
        let is_unreserved = has_names && soft.len() >= MANY_SOFT;
        // The second word of a statement often says what kind it is, as in `drop table`.
        let seconds = shown().filter(|at| at.index == 1 && is_unreserved);
        let soft = distinct_by(seconds.chain(soft), |at| {
            at.surroundings().map(|key| key.map(|(kind, text)| (kind, self.fold(text))))
        });
        let mut unknown =
            Vec::from_iter(guesses.into_iter().filter(|word| !self.words.contains_key(word)));
        // No place gives a soft keyword away if it only begins a new construct, so the likeliest
        // are taken untried, for the search to use.
        let untried = match () {
            _ if is_unreserved => CORE_KEYWORDS,
            _ if has_names && self.words.len() >= MANY_RESERVED => SOFT_KEYWORDS,
            _ => "",
        };
        let mut found = Vec::from_iter(untried.split_whitespace().map(str::to_owned));
        found.extend(self.constants(seeds, session)?);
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
                let signed = without_space(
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
        if has_names {
            found.extend(self.word_operators(seeds, &styles.0[0].plain_name(), session)?);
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

    /// The words that may be keywords: those of `dictionary` and of common languages, and the names
    /// that recur in `seeds`.
    fn guesses(&self, seeds: &[Seed], dictionary: &[String]) -> IndexSet<String> {
        let caseless = if self.is_caseless { CASELESS_KEYWORDS } else { "" };
        let common = [KEYWORDS, caseless].into_iter().flat_map(str::split_whitespace);
        let given = dictionary.iter().flat_map(|entry| entry.split_whitespace());
        let mut guesses: IndexSet<String> =
            given.chain(common).map(|word| self.fold(word)).collect();
        // A word that several seeds have as a name may be a keyword that stands where names do.
        let names = seeds.iter().flat_map(|seed| {
            let names = seed.occurrences().filter(|at| at.kind() == LexemeKind::Name);
            distinct_by(names.map(|at| self.fold(at.text())), String::clone)
        });
        let mut seen = FxHashSet::default();
        guesses.extend(names.filter(|name| !seen.insert(name.clone())));
        guesses
    }

    /// Finds which of the known keywords and of `guesses` are reserved, and marks them in `seeds`.
    fn find_reserved(
        &mut self,
        seeds: &mut [Seed],
        styles: &Styles,
        guesses: &IndexSet<String>,
        session: &mut Session,
    ) -> Result<(), Error> {
        for &style in &styles.0 {
            let names = occurrences(seeds)
                .filter(|at| at.kind() == LexemeKind::Name && styles.of(at.text()) == Some(style));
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
                seed.lexemes.iter_mut().filter(|l| l.kind == LexemeKind::Name && !l.is_immediate)
            {
                if self.words.get(&self.fold(&seed.text[lexeme.span.clone()])) == Some(&true) {
                    lexeme.kind = LexemeKind::Keyword;
                }
            }
        }
        Ok(())
    }

    /// The usual constants that pass in the place of a number or string, where a name does not.
    fn constants(&self, seeds: &[Seed], session: &mut Session) -> Result<Vec<String>, Error> {
        let mut found = Vec::new();
        let values = occurrences(seeds)
            .filter(|at| matches!(at.kind(), LexemeKind::Number | LexemeKind::Region(_)));
        for at in distinct_by(values.filter(|at| !at.lexeme().is_immediate), |at| at.kind())
            .take(PLACES / 2)
        {
            let place = at.place().narrow(" ", " ");
            if !passes(place.around("zj"), session)? {
                let constants = CONSTANTS.split_whitespace().map(|word| self.fold(word));
                found.extend(answered(true, constants, |word| place.around(word), session)?);
            }
        }
        Ok(found)
    }

    /// The usual words that pass in the place of an operator, where `name` does not.
    fn word_operators(
        &self,
        seeds: &[Seed],
        name: &str,
        session: &mut Session,
    ) -> Result<Vec<String>, Error> {
        let mut found = Vec::new();
        let marks = occurrences(seeds).filter(|at| {
            at.kind() == LexemeKind::Mark && at.text().chars().all(|m| OPERATOR_MARKS.contains(m))
        });
        for place in
            distinct_by(marks, |at| at.text()).take(PLACES).map(|at| at.place().narrow(" ", " "))
        {
            if !passes(place.around(name), session)? {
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
        Ok(found)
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
