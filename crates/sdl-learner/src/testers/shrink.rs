//! Making a long counterexample short, knowing nothing of its format.
//!
//! Where the hypothesis can read the word, its loops say what can go, at a few queries for each.
//! The rest is left to cfg-core's [`Shrinker`], which needs no grammar.

use cfg_core::Terminal;
use cfg_core::generate::Shrinker;
use rustc_hash::FxHashMap;

use super::alphabet::Alphabet;
use super::automaton::Automaton;
use crate::error::Error;
use crate::letters;
use crate::protocol::Hypothesis;
use crate::session::Session;
use crate::word::{Word, word_of};

/// A word this short is left to the learner.
pub(super) const SHORT: usize = 24;
/// A word that stays longer is not learned from: a witness costs the square of its length.
pub(super) const LONGEST: usize = 512;
/// After this many rejections in a row, the learner does better with the word as it is.
const PATIENCE: usize = 128;
/// How many tokens past the failure are kept while looking for an early way out.
const LOOKAHEAD: usize = 12;

/// A short word of the language that the hypothesis rejects, as it does `word`.
pub(super) fn missing_word(
    automaton: &Automaton,
    word: &[Terminal],
    alphabet: &Alphabet,
    session: &mut Session,
) -> Result<Word, Error> {
    let known = automaton.read(&mut Automaton::start(), word);
    let (prefix, rest) = word.split_at((known + 1).min(word.len()));
    let exit = early_exit(automaton, prefix, rest, session)?;
    let mut word =
        delete_loops(automaton, [prefix, exit.as_deref().unwrap_or(rest)].concat(), true, session)?;
    let Some(text) = word.iter().map(|&letter| char::from_u32(letter)).collect::<Option<String>>()
    else {
        return Ok(word);
    };
    let (mut shrinker, mut failures) = (Shrinker::without_grammar(&text), 0);
    while word.len() > 2 * SHORT
        && (failures < PATIENCE || word.len() > LONGEST)
        && let Some(candidate) = shrinker.candidate().map(word_of)
    {
        // The learner has its own idea of a plain letter, so only shorter words are of use.
        if candidate.len() < word.len()
            && alphabet.contains_all(&candidate)
            && !automaton.accepts(&candidate)
        {
            failures += 1;
            if session.ask(&candidate)? {
                shrinker.accept();
                (word, failures) = (candidate, 0);
            }
        }
    }
    Ok(word)
}

/// Ends the word as the hypothesis would, as soon as the unknown construct is over.
fn early_exit(
    automaton: &Automaton,
    prefix: &[Terminal],
    rest: &[Terminal],
    session: &mut Session,
) -> Result<Option<Word>, Error> {
    if rest.len() <= SHORT / 2 {
        return Ok(Some(rest.to_vec()));
    }
    let mut stack = Automaton::start();
    automaton.read(&mut stack, prefix);
    let ending = automaton.completion(&stack);
    let ends = [0].into_iter().chain(letters::tokens(rest).into_iter().map(|token| token.end));
    for end in ends.take(LOOKAHEAD) {
        // The construct may stand in place of the first letters of the ending.
        let exits: Vec<Word> = (0..=ending.len().min(3))
            .map(|skip| [&rest[..end], &ending[skip..]].concat())
            .collect();
        let answers = session
            .ask_all(&exits.iter().map(|exit| [prefix, exit].concat()).collect::<Vec<_>>())?;
        if let Some(index) = answers.iter().rposition(|&accepted| accepted) {
            return Ok(Some(exits[index].clone()));
        }
    }
    Ok(None)
}

/// Deletes stretches that leave the hypothesis's stack as it was, while the oracle's `answer`
/// stays.
pub(super) fn delete_loops(
    automaton: &Automaton,
    word: Word,
    answer: bool,
    session: &mut Session,
) -> Result<Word, Error> {
    let stacks = automaton.stack_numbers(&word);
    let mut visits: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    stacks.iter().enumerate().for_each(|(at, &stack)| visits.entry(stack).or_default().push(at));
    let (mut kept, mut at) = (Word::new(), 0);
    'letters: while let Some(stack) = stacks.get(at) {
        let returns = &visits[stack][visits[stack].partition_point(|&visit| visit <= at)..];
        // The longest loop first, then half as many turns each time.
        let turns = std::iter::successors(Some(returns.len()), |turns| Some(turns / 2));
        for end in turns.take_while(|&turns| turns > 0).map(|turns| returns[turns - 1]) {
            if session.ask(&[&kept, &word[end..]].concat())? == answer {
                at = end;
                continue 'letters;
            }
        }
        if kept.len() > LONGEST || at == word.len() {
            break;
        }
        kept.push(word[at]);
        at += 1;
    }
    let short = [&kept, &word[at..]].concat();
    debug_assert_eq!(automaton.accepts(&short), automaton.accepts(&word), "only loops are gone");
    Ok(short)
}
