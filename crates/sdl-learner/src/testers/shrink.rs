//! Making a long counterexample short, knowing nothing of its format.
//!
//! Where the hypothesis can read the word, its loops say what can go. The rest is cut by deleting
//! runs of tokens, as in delta debugging (Zeller and Hildebrandt, 2002).

use std::ops::Range;

use cfg_core::Terminal;
use rustc_hash::FxHashMap;

use super::automaton::Automaton;
use crate::error::Error;
use crate::letters;
use crate::session::Session;
use crate::word::Word;

/// A word this short is left to the learner.
pub(super) const SHORT: usize = 24;
/// A word that stays longer is not learned from: a witness costs the square of its length.
pub(super) const LONGEST: usize = 512;
/// Past this length each query is costly to send and to keep, so small deletions wait.
const HUGE: usize = 4096;
/// A long token is cut into pieces of this length, counted from its end. Deleting some keeps its
/// length a multiple of 2, 3 or 4, as hexadecimal and Base64 need.
const PIECE: usize = 12;
/// How many tokens past the failure are kept while looking for an early way out.
const LOOKAHEAD: usize = 12;

/// A short word of the language that the hypothesis rejects for the same reason as `word`.
pub(super) fn missing_word(
    automaton: &Automaton,
    word: &[Terminal],
    session: &mut Session,
) -> Result<Word, Error> {
    let known = automaton.read(&mut Automaton::start(), word);
    let (prefix, rest) = word.split_at((known + 1).min(word.len()));
    let rest = match early_exit(automaton, prefix, rest, session)? {
        Some(rest) => rest,
        None => delete_tokens(prefix, rest.to_vec(), session)?,
    };
    delete_loops(automaton, [prefix, &rest].concat(), true, session)
}

fn pieces(word: &[Terminal]) -> Vec<Range<usize>> {
    let cut = |token: Range<usize>| {
        let ends = (token.start + 1..token.end + 1).rev().step_by(PIECE).rev();
        ends.map(move |end| end.saturating_sub(PIECE).max(token.start)..end)
    };
    letters::tokens(word).into_iter().flat_map(cut).collect()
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
    let ends = [0].into_iter().chain(pieces(rest).into_iter().map(|token| token.end));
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

/// Deletes runs of tokens from `rest`: those that leave little, then those that take little,
/// looking further each time until what is left is short.
fn delete_tokens(
    prefix: &[Terminal],
    mut rest: Word,
    session: &mut Session,
) -> Result<Word, Error> {
    for reach in [8, 32, 128, 512, 2048] {
        let mut first = 0;
        loop {
            let tokens = pieces(&rest);
            if rest.len() <= SHORT || (first == 0 && reach > 8 && reach / 4 >= tokens.len()) {
                return Ok(rest);
            }
            if first >= tokens.len().min(reach).min(4 * LOOKAHEAD) {
                break;
            }
            let takes_little =
                |last: usize| last - first < if rest.len() > HUGE { reach / 256 } else { reach };
            let is_near = |&last: &usize| takes_little(last) || tokens.len() - last <= reach;
            let lasts: Vec<usize> = (first..tokens.len()).rev().filter(is_near).collect();
            let mut shorter = None;
            for batch in lasts.chunks(8) {
                let delete = |&last: &usize| {
                    letters::replace(&rest, tokens[first].start..tokens[last].end, &[])
                };
                let words: Vec<Word> =
                    batch.iter().map(|last| [prefix, &delete(last)].concat()).collect();
                shorter = session
                    .ask_all(&words)?
                    .iter()
                    .position(|&accepted| accepted)
                    .map(|i| delete(&batch[i]));
                if shorter.is_some() {
                    break;
                }
            }
            match shorter {
                Some(word) => rest = word,
                None => first += 1,
            }
        }
    }
    Ok(rest)
}

/// Deletes stretches that leave the hypothesis's stack as it was, while the oracle's `answer` stays.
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
    Ok([&kept, &word[at..]].concat())
}
