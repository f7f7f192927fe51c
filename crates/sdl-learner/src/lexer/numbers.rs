//! Learning how numbers are spelt, with the simple learner.
//!
//! Its oracle is a place in a seed: a word is a number if it passes there, and fails there once a
//! space is put before any of its marks. Plain integers are a class of their own, since many
//! places take nothing else.

use cfg_core::run::Control;
use cfg_core::{RangeSet, Terminal, Terminals};
use indexmap::IndexMap;

use super::ask::{all_pass, answered, count_passing, each_passes, passes};
use super::guesses::NUMBERS;
use super::pattern::{Pattern, Stem, TokenClass, class, literal, set_of};
use super::seed::{LexemeKind, Occurrence, Place, Seed, distinct_by, occurrences};
use crate::error::Error;
use crate::oracle::{Membership, OracleError};
use crate::session::{Budgeted, Session};
use crate::simple::{self, Effort, Task};
use crate::word::Word;

/// In how many unlike places numbers are compared, to sort them into classes.
const PLACES: usize = 10;
/// The most queries for the first class and for each further one. C's numbers take about 4,000.
const QUERIES: [u64; 2] = [6_000, 1_500];
/// A longer grammar of numbers spells out a parser's quirks, such as where it overflows.
const LONGEST_GRAMMAR: usize = 700;
/// Numbers of several parts, as versions and addresses are.
const DOTTED: &str = r#"[0-9]+ ( "." [0-9]+ )+"#;
/// How many samples of a learned class must all pass.
const CHECKS: usize = 60;
/// Of the usual notation, one sample in this many may fail.
const QUIRKS: usize = 10;

/// The classes of the numbers of `seeds`. The earlier one is meant where several match.
pub(super) fn classes(
    seeds: &[Seed],
    random_seed: u64,
    session: &mut Session,
) -> Result<Vec<TokenClass>, Error> {
    let numbers = || occurrences(seeds).filter(|at| at.kind() == LexemeKind::Number);
    let by_shape =
        distinct_by(numbers().filter(|at| !is_integer(at.text())), |at| shape(at.text()));
    let by_place = distinct_by(numbers(), |at| at.surroundings()[0]).take(PLACES);
    let places = Vec::from_iter(by_place.chain(by_shape.take(PLACES)).map(Occurrence::place));
    let mut classes = Vec::new();
    if let Some(place) = answered(true, &places, |place| place.around("1"), session)?.first() {
        let expression = match each_passes(["0", "09", "10"].map(|n| place.around(n)), session)?[..]
        {
            [true, true, true] => "[0-9]+",
            [true, _, true] => "\"0\" | [1-9] [0-9]*",
            [_, _, true] => "[1-9] [0-9]*",
            [true, ..] => "[0-9]",
            _ => "[1-9]",
        };
        let examples = (1..if expression.ends_with(']') { 10 } else { 100 }).map(|n| n.to_string());
        classes.push(TokenClass::new(
            Stem::Integer,
            Pattern::new(expression.into()),
            examples.collect(),
        ));
    }

    // Where one number can follow another, a space proves nothing.
    let mut probes = Vec::new();
    for place in &places {
        let is_tight =
            !each_passes(["1 1", "1 zj"].map(|n| place.around(n)), session)?.contains(&true);
        probes.push(Probe { place: place.clone(), is_tight });
    }
    let mut has_ranges = false;
    for probe in &probes {
        has_ranges = has_ranges || probe.has_ranges(session)?;
    }
    let guesses = NUMBERS.split_whitespace().filter(|text| !(has_ranges && text.ends_with('.')));
    let shown = distinct_by(numbers().map(Occurrence::text), |text| shape(text));
    let mut by_places: IndexMap<Vec<bool>, Vec<&str>> = IndexMap::new();
    for (text, is_guess) in shown.map(|text| (text, false)).chain(guesses.map(|text| (text, true)))
    {
        let mut passed = Vec::new();
        for probe in &probes {
            passed.push(probe.takes(&[text.to_owned()], session)?[0]);
        }
        let is_telling =
            probes.iter().zip(&passed).any(|(probe, &passes)| passes && probe.is_tight);
        let is_covered = classes.iter().any(|class: &TokenClass| class.pattern.matches(text));
        if !is_covered && (!is_guess || is_telling || by_places.contains_key(&passed)) {
            by_places.entry(passed).or_default().push(text);
        }
    }
    // Numbers that pass in most of the same places differ by accident, as `1.` does before `.x`.
    by_places.sort_by_cached_key(|_, texts| std::cmp::Reverse(texts.len()));
    let mut groups: Vec<(Vec<bool>, Vec<&str>)> = Vec::new();
    for (passed, texts) in by_places {
        match groups
            .iter_mut()
            .find(|(theirs, _)| theirs.iter().zip(&passed).all(|(&t, &ours)| ours || !t))
        {
            Some((_, group)) if passed.contains(&true) => group.extend(texts),
            _ => groups.push((passed, texts)),
        }
    }

    for (index, (passed, texts)) in groups.iter().enumerate() {
        let takes = |at: usize| groups.iter().filter(|(passed, _)| passed[at]).count();
        let best = (0..probes.len())
            .filter(|&at| passed[at])
            .min_by_key(|&at| (!probes[at].is_tight, takes(at)));
        let mut pattern = Pattern::default();
        if let Some(probe) = best.map(|at| &probes[at]) {
            let queries = QUERIES[index.min(1)].min(session.queries_left() / 8);
            pattern = probe.pattern(texts, queries, random_seed, session)?.unwrap_or_default();
        }
        for text in pattern.missed(texts.iter().copied()) {
            pattern.or(&generalised(text, best.map(|at| &probes[at].place), session)?);
        }
        let oddest = least_accidental(texts, seeds, session)?;
        // Some places want a point in a number. If the class also has spellings without one, those
        // with one become a class of their own, and only that class is tried with a point.
        let mut oddest = oddest.map(str::to_owned);
        let pointless = pattern
            .samples(CHECKS, random_seed)
            .into_iter()
            .filter(|text| !text.contains(['.', '+', '-']) && !is_integer(text))
            .min_by_key(String::len);
        if let Some(pointless) =
            pointless.filter(|_| pattern.missed(["1.5", "1.0.05.7"]).is_empty())
        {
            classes.push(TokenClass::new(
                Stem::Number,
                Pattern::new(DOTTED.into()),
                vec!["1.5".into()],
            ));
            oddest = Some(pointless);
        }
        classes.push(TokenClass::new(Stem::Number, pattern, oddest.into_iter().collect()));
    }
    Ok(classes)
}

/// The spelling that passes in the fewest places of names, as `1.5` does for a dotted key, and then
/// has the most kinds of mark. It stands for its class in queries.
fn least_accidental<'t>(
    texts: &[&'t str],
    seeds: &[Seed],
    session: &mut Session,
) -> Result<Option<&'t str>, Error> {
    let names = occurrences(seeds).filter(|at| at.kind() == LexemeKind::Name);
    let places = distinct_by(names, |at| at.surroundings()).take(PLACES).map(Occurrence::place);
    let places = Vec::from_iter(places);
    let mut ranked = Vec::new();
    for &text in texts {
        let passed = count_passing(places.iter().map(|place| place.around(text)), session)?;
        let marks = set_of(text.chars().filter(char::is_ascii_punctuation)).len();
        ranked.push((passed, std::cmp::Reverse(marks), text.len(), text));
    }
    Ok(ranked.into_iter().min().map(|(.., text)| text))
}

fn is_integer(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `text` with one digit for each run of digits, but for a zero that begins a longer one.
fn shape(text: &str) -> String {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    let letter = |run: &[u8]| match run {
        [b'0', _, ..] => '0',
        [b'0'..=b'9', ..] => '1',
        _ => char::from(run[0]),
    };
    runs.map(letter).collect()
}

/// The expression for `text`, with any digits for each run of digits where those pass.
fn generalised(text: &str, place: Option<&Place>, session: &mut Session) -> Result<String, Error> {
    let (mut expression, mut start) = (String::new(), 0);
    for run in
        Vec::from_iter(text.chars()).chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        let run = String::from_iter(run);
        let (before, after) = (&text[..start], &text[start + run.len()..]);
        let mut takes = |probes: [String; 2]| match place.filter(|_| is_integer(&run)) {
            Some(place) => {
                all_pass(probes.map(|probe| place.narrow(before, after).around(probe)), session)
            }
            None => Ok(false),
        };
        expression += &if takes(["0987".into(), "9".into()])? {
            "[0-9]+ ".to_owned()
        } else if takes(["9870".into(), "0".into()])? {
            "( \"0\" | [1-9] [0-9]* ) ".to_owned()
        } else if takes(["9870".into(), "9".into()])? {
            "[1-9] [0-9]* ".to_owned()
        } else if run.len() <= 2 && takes(["98".into(), "0".into()])? {
            "[0-9] [0-9]? ".to_owned()
        } else if takes(["9".repeat(run.len()), "1".repeat(run.len())])? {
            "[1-9] ".to_owned() + &"[0-9] ".repeat(run.len() - 1)
        } else {
            literal(&run)
        };
        start += run.len();
    }
    Ok(expression)
}

/// A place that tells numbers from other text.
struct Probe {
    place: Place,
    /// Whether nothing can follow a number there, so that a space shows where a token ends.
    is_tight: bool,
}

impl Probe {
    fn takes(&self, texts: &[String], session: &mut Session) -> Result<Vec<bool>, Error> {
        let is_numeric = |text: &&String| {
            text.trim_start_matches(['+', '-', '.']).starts_with(|l: char| l.is_ascii_digit())
        };
        let passing = answered(
            true,
            texts.iter().filter(is_numeric),
            |text| self.place.around(text),
            session,
        )?;
        let splits = passing.iter().flat_map(|&text| {
            let is_mark = |at: usize| {
                text.as_bytes()[at].is_ascii_punctuation() && text.as_bytes()[at] != b'_'
            };
            let cuts = (1..text.len())
                .filter(move |&at| (self.is_tight && is_mark(at)) || (at == 1 && is_mark(0)));
            cuts.map(move |at| (text, at))
        });
        let spaced = |&(text, at): &(&String, usize)| {
            self.place.around([&text[..at], " ", &text[at..]].concat())
        };
        let several = answered(true, splits, spaced, session)?;
        Ok(texts
            .iter()
            .map(|text| passing.contains(&text) && several.iter().all(|&(t, _)| t != text))
            .collect())
    }

    /// Whether `1..` is a range. A lexer that takes the longest match must then not see `1.` in it.
    fn has_ranges(&self, session: &mut Session) -> Result<bool, Error> {
        Ok(self.is_tight && passes(self.place.around("1.."), session)?)
    }

    /// The numbers that pass here, of which some are `shown`.
    fn pattern(
        &self,
        shown: &[&str],
        queries: u64,
        random_seed: u64,
        session: &mut Session,
    ) -> Result<Option<Pattern>, Error> {
        // The simple learner tries only the letters that are shown, so it would cut suffixes short.
        if self.is_tight && all_pass(["1zq9", "1.5e3zq9"].map(|n| self.place.around(n)), session)? {
            let firsts = ('a'..='z').chain('A'..='Z');
            let firsts = answered(true, firsts, |l| self.place.around(format!("0{l}z")), session)?;
            let suffix = format!("{} [0-9A-Za-z]*", class(&set_of(firsts)));
            if let Some(pattern) = self.conventional(Some(&suffix), random_seed, session)? {
                return Ok(Some(pattern));
            }
        }
        match self.learn(shown, queries, random_seed, session)? {
            None => self.conventional(None, random_seed, session),
            learned => Ok(learned),
        }
    }

    /// The parts of the usual notation that pass here, if nearly all samples of them together do.
    /// It serves where a parser's quirks are too many to learn, or any word can be a `suffix`.
    fn conventional(
        &self,
        suffix: Option<&str>,
        random_seed: u64,
        session: &mut Session,
    ) -> Result<Option<Pattern>, Error> {
        let has_ranges = self.has_ranges(session)?;
        // For the examples that pass, any one of their expressions.
        let mut any_of = |parts: &[(&str, &str)]| {
            let examples = Vec::from_iter(parts.iter().map(|&(example, _)| example.to_owned()));
            let taken =
                parts.iter().zip(self.takes(&examples, session)?).filter(|&(_, taken)| taken);
            let mut taken = Vec::from_iter(taken.map(|(&(_, expression), _)| expression));
            taken.dedup();
            Ok::<_, Error>((!taken.is_empty()).then(|| format!("( {} )", taken.join(" | "))))
        };
        let optional = |part: Option<String>| part.map_or_else(String::new, |part| part + "?");
        let gap = optional(any_of(&[("1_0", "'_'")])?);
        let run = |digit: &str| match &*gap {
            "" => format!("{digit}+"),
            _ => format!("{digit}+ ( '_' {digit}+ )*"),
        };
        // `1.5` alone may also pass as a field of a number.
        let point = format!("'.' {}", run("[0-9]"));
        let Some(fraction) = any_of(&[("1.5", &point), ("1.5e3", &point), ("0.e5", "'.'")])? else {
            return Ok(None);
        };
        let whole = any_of(&[("09", &run("[0-9]"))])?;
        let whole = whole.unwrap_or_else(|| format!("( '0' | [1-9] ( {gap} [0-9] )* )"));
        let sign = optional(any_of(&[("+1", "'+'"), ("-1", "'-'")])?);
        let power_sign = optional(any_of(&[("1e+5", "'+'"), ("1e-5", "'-'")])?);
        let digits =
            any_of(&[("1e9999", "[0-9]+")])?.unwrap_or_else(|| "[0-2]? [0-9] [0-9]?".into());
        let power = any_of(&[("1e5", "'e'"), ("1E5", "'E'")])?;
        let power = optional(power.map(|letter| format!("( {letter} {power_sign} {digits} )")));
        let others = any_of(&[
            (".5", &format!("'.' [0-9]+ {power}")),
            (if has_ranges { "" } else { "1." }, &format!("{whole} '.'")),
            ("0x1F", &format!("'0x' {}", run("[0-9A-Fa-f]"))),
            ("0XaB", &format!("'0X' {}", run("[0-9A-Fa-f]"))),
            ("0o17", &format!("'0o' {}", run("[0-7]"))),
            ("0b10", &format!("'0b' {}", run("[01]"))),
        ])?;
        let others = others.map_or_else(String::new, |others| format!("| {others}"));
        let suffix = optional(suffix.map(|suffix| format!("( {gap} {suffix} )")));
        let pattern =
            Pattern::new(format!("{sign} ( {whole} {fraction}? {power} {others} ) {suffix}"));
        let taken = self.takes(&pattern.samples(CHECKS, random_seed), session)?;
        let refused = taken.iter().filter(|&&taken| !taken).count();
        Ok((refused <= CHECKS / QUIRKS).then_some(pattern))
    }

    /// The numbers that pass here, if their grammar is found in `queries` and its samples pass.
    fn learn(
        &self,
        shown: &[&str],
        queries: u64,
        random_seed: u64,
        session: &mut Session,
    ) -> Result<Option<Pattern>, Error> {
        let terminals = Terminals::default();
        let shown = Vec::from_iter(shown.iter().map(|&text| text.to_owned()));
        let taken = self.takes(&shown, session)?;
        let seeds: Vec<Word> = shown
            .iter()
            .zip(taken)
            .filter(|&(_, taken)| taken)
            .map(|(text, _)| terminals.split(text))
            .collect();
        let letters = shown.iter().flat_map(|text| text.chars());
        let mut alphabet = set_of(
            letters.flat_map(|l| [l.to_ascii_lowercase(), l.to_ascii_uppercase()]).chain('0'..='9'),
        );
        if alphabet.contains('x'.into()) {
            alphabet = alphabet.union(&RangeSet::from('a'..='f')).union(&RangeSet::from('A'..='F'));
        }
        if seeds.is_empty() {
            return Ok(None);
        }

        let meter = Control::new().max_steps(queries).start();
        let mut oracle = InPlace { probe: self, session, failure: None };
        let task = Task {
            seeds: &seeds,
            terminals: terminals.clone(),
            alphabet,
            queries,
            effort: Effort::Token,
            random_seed,
        };
        let outcome = simple::learn(&task, &mut Session::new(&mut oracle, meter).trusting());
        let grammar = oracle.failure.map_or(outcome, Err)?.grammar.readable();
        let pattern = Pattern::of_grammar(&grammar, "NUMBER");
        let samples =
            pattern.samples(CHECKS, random_seed).into_iter().map(|text| self.place.around(text));
        let is_small = grammar.to_string().len() <= LONGEST_GRAMMAR;
        Ok((is_small && all_pass(Vec::from_iter(samples), session)?).then_some(pattern))
    }
}

/// A probe as the oracle of a run within the run.
struct InPlace<'p, 's> {
    probe: &'p Probe,
    session: &'p mut Session<'s>,
    /// Why the outer run must stop.
    failure: Option<Error>,
}

impl Membership for InPlace<'_, '_> {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        let texts = Vec::from_iter(words.iter().map(|word| Terminals::default().join(word)));
        self.probe.takes(&texts, self.session).map_err(|error| {
            let message = error.to_string();
            self.failure = Some(error);
            OracleError::Other(message.into())
        })
    }
}
