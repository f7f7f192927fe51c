//! The general learner over characters, for a language that is neither simple nor made of tokens.
//!
//! Its terminals are classes of characters that pass in the same contexts of the seeds.

use std::rc::Rc;

use cfg_core::{RangeSet, Terminal, Terminals};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::candidate::{Candidate, Job};
use super::general::{Findings, Spelling};
use crate::context::Context;
use crate::error::Error;
use crate::general::{SearchScope, TerminalInfo, Vocabulary};
use crate::session::Session;
use crate::word::Word;

/// In how many unlike contexts each character is tried.
const CONTEXTS: usize = 80;

/// Learns from `texts`, which are excerpts of the seeds.
pub(super) fn learn(
    texts: &[String],
    job: &Job,
    session: &mut Session,
) -> Result<Candidate, Error> {
    let seeds = Vec::from_iter(texts.iter().map(|text| job.terminals.split(text)));
    let classes = classes(&seeds, session)?;
    let ends = Vec::from_iter(classes.iter().filter_map(|class| {
        let ascii = Some(class.intersection(&('!'..='~').into())).filter(|ascii| !ascii.is_empty());
        Some([class.first()?, ascii.and_then(|ascii| ascii.iter().last()).or(class.first())?])
    }));
    // A class is spelt by its last member, but by its first just after a single letter of another
    // class. So `letter "-" letter` is asked as `z-a`, and passes only if the order is free.
    let spelling: Spelling = Rc::new(move |word| {
        let is_late =
            |at: usize| at >= 2 && word[at - 1] != word[at] && word[at - 1] != word[at - 2];
        Some((0..word.len()).map(|at| ends[word[at] as usize][usize::from(!is_late(at))]).collect())
    });

    let terminal = |letter: &Terminal| {
        classes.iter().position(|class| class.contains(*letter)).map(|at| at as Terminal)
    };
    let mut words =
        Vec::from_iter(seeds.iter().map(|seed| Word::from_iter(seed.iter().filter_map(terminal))));
    let mut passes = session
        .ask_all(&Vec::from_iter(words.iter().filter_map(|word| spelling(word))))?
        .into_iter();
    words.retain(|_| passes.next() == Some(true));
    let entries = classes.iter().map(|class| TerminalInfo::of_letters(class, &job.terminals));
    let mut vocabulary = Vocabulary::new(entries.collect(), &words);
    vocabulary.atoms.truncate(1);
    let findings = Findings::learn(
        vocabulary,
        words,
        &spelling,
        SearchScope::Thorough,
        job.random_seed,
        session,
    )?;
    let raw = findings.learner.to_grammar(Terminals::default(), &classes, &findings.conditions);
    Ok(findings.into_candidate(raw))
}

/// Partitions printable ASCII and the letters of `seeds`. One letter stands for all other scripts.
fn classes(seeds: &[Word], session: &mut Session) -> Result<Vec<RangeSet>, Error> {
    let shown: RangeSet = seeds.iter().flatten().copied().collect();
    let listed = shown.union(&(' '..='~').into()).union(&('\t'..='\n').into());
    let others = RangeSet::from('À'..='\u{D7FF}').difference(&listed);
    // Inside a word, one place is like another.
    let kind = |letter: Option<&Terminal>| {
        letter.copied().filter(|&l| !char::from_u32(l).is_some_and(char::is_alphanumeric))
    };
    let (mut seen, mut contexts) = (FxHashSet::default(), Vec::new());
    for (seed, at) in seeds.iter().flat_map(|seed| (0..seed.len()).map(move |at| (seed, at))) {
        let around = [seed[..at].last(), seed.get(at + 1)].map(kind);
        let own = if around == [None; 2] { kind(seed.get(at)) } else { Some(seed[at]) };
        if seen.insert((around[0], own, around[1])) {
            contexts.push(Context::default().narrow(&seed[..at], &seed[at + 1..]));
        }
    }
    let contexts =
        Vec::from_iter(contexts.iter().step_by(contexts.len().div_ceil(CONTEXTS).max(1)));
    let mut classes: IndexMap<Vec<bool>, RangeSet> = IndexMap::new();
    for letters in listed.iter().map(RangeSet::single).chain([others]) {
        let words = contexts.iter().map(|context| context.around(&Vec::from_iter(letters.first())));
        let class = classes.entry(session.ask_all(&Vec::from_iter(words))?).or_default();
        *class = class.union(&letters);
    }
    Ok(classes.into_values().collect())
}
