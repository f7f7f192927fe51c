//! The inputs on which two judges are compared, those likeliest to show a short disagreement first.

use std::iter;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::cause::{char_class, is_wordy, outline};
use crate::generate::{Mutator, SPECIAL, Sampler};
use crate::grammar::Grammar;
use crate::terminals::TerminalKind;

/// What parsers often take beyond their standard: comments, other quotes, other numerals, and the
/// constants of other languages.
const EXTENSIONS: [&str; 20] = [
    "/**/",
    "//\n",
    "#\n",
    "--\n",
    "<!---->",
    "''",
    "\"\"",
    "``",
    "0x0",
    "0b0",
    "0_0",
    "1e999",
    "NaN",
    "Infinity",
    "inf",
    "null",
    "nil",
    "None",
    "undefined",
    "true",
];
/// The longest example, in bytes, that is broken in every way.
const SHORT: usize = 48;
/// Random tests that have all been tried end the search after this many in a row.
const MAX_REPEATS: usize = 1_000;

/// The seeds, and up to `count` other texts. Two fifths may be examples, two fifths edits of them,
/// and the rest are random.
pub(super) fn all(
    guides: Vec<Sampler>,
    mut examples: Vec<String>,
    seeds: &[String],
    count: usize,
    seed: u64,
) -> impl Iterator<Item = String> {
    let mut rng = fastrand::Rng::with_seed(seed);
    examples.sort_by_key(|text| text.chars().count());
    let mut outlines = FxHashSet::default();
    let (mut examples, alike): (Vec<_>, Vec<_>) =
        examples.into_iter().partition(|text| outlines.insert(outline(text)));
    let is_over_bytes =
        guides.iter().any(|g| g.grammar().terminals().kind() == TerminalKind::Bytes);
    let mut edits =
        edits(&examples, &insertions(guides.iter().map(Sampler::grammar), is_over_bytes));
    examples.extend(alike);

    let share = count / 5 * 2;
    let (examples, spare) = some_of(examples, share, &mut rng);
    edits.extend(spare);
    let (edits, _) = some_of(edits, 2 * share - examples.len(), &mut rng);
    let mut random = random(guides, seeds.to_vec(), rng);
    let mut seeds = seeds.to_vec();
    seeds.sort_by_key(String::len);

    // Long seeds come after the short texts, whose causes then spare most of them the shrinking.
    let limit = count.saturating_add(seeds.len());
    let long_seeds = seeds.split_off(seeds.partition_point(|seed| seed.len() <= 16));
    let mut planned = [seeds, examples, edits, long_seeds].into_iter().flatten();
    let mut seen = FxHashSet::default();
    iter::from_fn(move || {
        let texts = planned.by_ref().chain(random.by_ref().take(MAX_REPEATS).flatten());
        texts.into_iter().find(|text| seen.insert(text.clone()))
    })
    .take(limit)
}

/// Up to `count` of `texts` in their order, of which half are the first ones; and the others.
fn some_of(
    texts: Vec<String>,
    count: usize,
    rng: &mut fastrand::Rng,
) -> (Vec<String>, Vec<String>) {
    let (mut wanted, mut left) = (count, texts.len());
    texts.into_iter().partition(|_| {
        let is_taken = wanted > count / 2 || rng.usize(..left) < wanted;
        (wanted, left) = (wanted - usize::from(is_taken), left - 1);
        is_taken
    })
}

/// What is worth putting into a sentence: one character of each sort, and some longer texts.
fn insertions<'g>(grammars: impl Iterator<Item = &'g Grammar>, is_over_bytes: bool) -> Vec<String> {
    let marks = (' '..='~').filter(|c| !c.is_ascii_alphanumeric());
    let others = "01aAe\n\r\t\0\x0B\x0C\x1F\x7F".chars().chain(SPECIAL.chars());
    let characters = marks.chain(others).filter(|&c| !is_over_bytes || c <= '\u{FF}');
    let mut texts = IndexSet::<String>::from_iter(characters.map(String::from));
    texts.extend(EXTENSIONS.map(String::from));
    for lexer in grammars.filter_map(|grammar| grammar.terminals().lexer()) {
        let literals = lexer.terminals().filter(|&token| lexer.kind(token).is_literal());
        texts.extend(literals.map(|token| lexer.name(token).to_owned()));
    }
    texts.into_iter().collect()
}

/// Small edits of the `examples`. Each is made once between the same sorts of neighbours.
fn edits(examples: &[String], insertions: &[String]) -> Vec<String> {
    let (mut deletions, mut additions) = (Vec::new(), Vec::new());
    let (mut places, mut words) = (FxHashSet::default(), FxHashSet::default());
    for text in examples.iter().filter(|text| text.len() <= SHORT) {
        for at in text.char_indices().map(|(at, _)| at).chain([text.len()]) {
            let (before, after) = text.split_at(at);
            let sides =
                (before.chars().next_back().map(char_class), after.chars().next().map(char_class));
            if places.insert(sides) {
                additions.extend(insertions.iter().map(|new| [before, new, after].concat()));
            }
            let Some(c) = after.chars().next() else { continue };
            let rest = &after[c.len_utf8()..];
            let unit = match c {
                '"' | '\'' => rest.find(c).map_or(1, |end| end + 2),
                _ if before.ends_with(is_wordy) => c.len_utf8(),
                _ => c.len_utf8().max(after.len() - after.trim_start_matches(is_wordy).len()),
            };
            let (word, beyond) = after.split_at(unit);
            if !words.insert((sides.0, outline(word), beyond.chars().next().map(char_class))) {
                continue;
            }
            let other_case = if c.is_lowercase() {
                word.to_ascii_uppercase()
            } else {
                word.to_ascii_lowercase()
            };
            deletions.extend([[before, rest].concat(), before.to_owned()]);
            deletions.extend(
                ["", "a", "0", &other_case, &word.repeat(2)]
                    .map(|new| [before, new, beyond].concat()),
            );
            if unit == text.len() || (unit > 1 && places.insert((sides.0, Some('\u{FFFF}')))) {
                deletions.extend(EXTENSIONS.map(|new| [before, new, beyond].concat()));
            }
        }
    }
    let mut seen = FxHashSet::default();
    deletions.into_iter().chain(additions).filter(|text| seen.insert(text.clone())).collect()
}

/// Samples and variations of the seeds, half of them broken in one place. `None` is a failed try.
fn random(
    mut guides: Vec<Sampler>,
    seeds: Vec<String>,
    mut rng: fastrand::Rng,
) -> impl Iterator<Item = Option<String>> {
    iter::from_fn(move || {
        let guide = rng.choice(&mut guides)?;
        let seed = rng.choice(&seeds).filter(|seed| seed.len() <= 4096 && rng.bool());
        let mutator = Mutator::from(guide.clone());
        let variation = seed.and_then(|seed| mutator.mutate(seed, rng.u64(..)).ok()?);
        let text = variation.or_else(|| guide.text().ok())?;
        Some(if rng.bool() { Some(text) } else { guide.near_miss_of(&text).map(|miss| miss.text) })
    })
}
