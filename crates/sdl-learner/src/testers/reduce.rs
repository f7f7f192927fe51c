//! Making long counterexamples short, knowing nothing of their format.

use cfg_core::Terminal;

use super::atlas::Atlas;
use crate::letters;
use crate::{Error, Session, Word};

/// A word this short is left to the learner.
pub(crate) const SHORT: usize = 24;
/// Past this length each query is costly to send and to keep, so small deletions wait.
pub(crate) const HUGE: usize = 4096;
/// How many tokens past the failure are kept while looking for an early way out.
const LOOKAHEAD: usize = 12;

/// A short word of the language that the hypothesis rejects for the same reason as `word`.
pub(crate) fn positive(
    atlas: &Atlas,
    word: &[Terminal],
    session: &mut Session,
) -> Result<Word, Error> {
    let known = atlas.read(&mut Atlas::start().stack, word);
    let (prefix, rest) = word.split_at((known + 1).min(word.len()));
    let rest = match early_exit(atlas, prefix, rest, session)? {
        Some(rest) => rest,
        None => delete_tokens(prefix, rest.to_vec(), session)?,
    };
    delete_loops(atlas, [prefix, &rest].concat(), true, session)
}

/// Ends the word as the hypothesis would, as soon as the unknown construct is over.
fn early_exit(
    atlas: &Atlas,
    prefix: &[Terminal],
    rest: &[Terminal],
    session: &mut Session,
) -> Result<Option<Word>, Error> {
    if rest.len() <= SHORT / 2 {
        return Ok(Some(rest.to_vec()));
    }
    let mut stack = Atlas::start().stack;
    atlas.read(&mut stack, prefix);
    let ending = atlas.finish(&stack);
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
            let tokens = letters::tokens(&rest);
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
pub(crate) fn delete_loops(
    atlas: &Atlas,
    mut word: Word,
    answer: bool,
    session: &mut Session,
) -> Result<Word, Error> {
    let mut stacks = atlas.stack_numbers(&word);
    let mut at = 0;
    while at < stacks.len() {
        let mut returns = (at + 1..stacks.len()).filter(|&later| stacks[later] == stacks[at]);
        let (nearest, furthest) = (returns.next(), returns.next_back());
        let mut is_deleted = false;
        for end in [furthest, nearest].into_iter().flatten() {
            let shorter = letters::replace(&word, at..end, &[]);
            if session.ask(&shorter)? == answer {
                (word, is_deleted) = (shorter, true);
                stacks.drain(at..end);
                break;
            }
        }
        at += usize::from(!is_deleted);
    }
    Ok(word)
}
