//! Tests by analogy: what can replace something in one place is tried wherever that occurs.
//!
//! A simple grammar learns a number once for each thing that can follow it. These tests carry
//! what one copy knows to the others, and find most of the words that a hypothesis lacks.

use std::collections::{BTreeMap, BTreeSet};

use cfg_core::Terminal;
use rustc_hash::FxHashSet;

use super::atlas::{Atlas, Point};
use super::plan::Plan;
use crate::Word;
use crate::letters::{self, Category};

/// Something that can stand in place of another word.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Phrase {
    /// Whether it is a whole token, such as a keyword, and so cannot start inside another.
    is_token: bool,
    length: usize,
    word: Word,
}

/// The letters beside a swap where it was seen, blurred. `None` is an end of the input.
#[derive(Default)]
struct Surroundings {
    before: BTreeSet<Option<Terminal>>,
    after: BTreeSet<Option<Terminal>>,
}

/// For each word, the phrases that replace it somewhere.
type Swaps = BTreeMap<Word, BTreeMap<Phrase, Surroundings>>;

fn blur(letter: Option<&Terminal>) -> Option<Terminal> {
    letter.map(|&letter| Category::of(letter).plainest().unwrap_or(letter))
}

fn is_inside_token(point: &Point) -> bool {
    point.left.last().is_some_and(|&letter| letters::is_alphanumeric(letter))
}

/// One point for each way that the hypothesis can look, judged by the top of the stack.
fn distinct_points(atlas: &Atlas) -> impl Iterator<Item = &Point> {
    let mut seen = FxHashSet::default();
    (atlas.points.iter())
        .filter(move |p| seen.insert((p.top(), p.below().last().copied(), blur(p.left.last()))))
}

/// Every swap that the hypothesis knows, at every point where it does not yet allow it.
pub(super) fn swaps(atlas: &Atlas, plan: &mut Plan) {
    let swaps = known_swaps(atlas);
    for (index, point) in distinct_points(atlas).enumerate() {
        let before = blur(point.left.last());
        for (replaced, phrases) in &swaps {
            let Some(stack) = atlas.after(&point.stack, replaced) else { continue };
            let shortest = atlas.finish(&stack);
            for (phrase, seen) in phrases {
                if phrase.is_token && is_inside_token(point) {
                    continue;
                }
                // Go on as the swap was seen to, where the hypothesis allows that.
                let continued = seen.after.iter().flatten().find_map(|&next| {
                    Some([vec![next], atlas.finish(&atlas.after(&stack, &[next])?)].concat())
                });
                let fits =
                    continued.is_some() || (shortest.is_empty() && seen.after.contains(&None));
                // An insertion could go anywhere, so it needs a reason to go here.
                if replaced.is_empty()
                    && phrase.length > 1
                    && !fits
                    && !seen.before.contains(&before)
                {
                    continue;
                }
                let ending = continued.as_ref().unwrap_or(&shortest);
                let mut reached = point.stack.clone();
                let read = atlas.read(&mut reached, &phrase.word);
                let failed = match phrase.word.get(read) {
                    Some(&letter) => Some(letter),
                    None if reached == stack => continue,
                    None => ending.get(atlas.read(&mut reached, ending)).copied(),
                };
                let family =
                    (index, phrase.is_token, replaced.is_empty(), reached.last().copied(), failed);
                plan.hope_among(family, || [&point.left, &phrase.word[..], ending].concat());
            }
        }
    }
}

fn known_swaps(atlas: &Atlas) -> Swaps {
    let mut swaps = Swaps::new();
    let mut record = |left: &[Terminal], old: &[Terminal], new: &[Terminal], is_token: bool| {
        let shared = letters::common_suffix(old, new);
        let (replaced, word) = (&old[..old.len() - shared], &new[..new.len() - shared]);
        if replaced != word {
            let phrase = Phrase { is_token, length: word.len(), word: word.to_vec() };
            let seen = swaps.entry(replaced.to_vec()).or_default().entry(phrase).or_default();
            seen.before.insert(blur(left.last()));
            seen.after.insert(old.get(replaced.len()).copied());
        }
    };
    for home in &atlas.homes {
        let endings: Vec<Word> = atlas.endings(home).collect();
        for old in &endings {
            endings.iter().for_each(|new| record(&home.left, old, new, false));
        }
        // `(1)` replaces `z` after `sin`, which is of no use elsewhere; `sin(1)` does before it.
        let run =
            home.left.iter().rev().take_while(|&&letter| letters::is_alphanumeric(letter)).count();
        let (left, token) = home.left.split_at(home.left.len() - run);
        if let Some(stack) = atlas.after(&Atlas::start().stack, left).filter(|_| run > 0) {
            let mut olds: Vec<Word> = atlas.endings(&Point { left: Word::new(), stack }).collect();
            olds.retain(|old| old.first().is_some_and(|&letter| letters::is_alphanumeric(letter)));
            olds.sort_by_key(Vec::len);
            for old in olds.iter().take(2) {
                endings.iter().for_each(|new| record(left, old, &[token, new].concat(), true));
            }
        }
    }
    swaps
}

/// Each keyword of the seeds wherever the hypothesis takes it for a name: it may be reserved.
pub(super) fn keywords(atlas: &Atlas, seeds: &[Word], plan: &mut Plan) {
    let mut keywords = BTreeSet::new();
    for seed in seeds {
        let (mut stack, mut read) = (Atlas::start().stack, 0);
        for token in letters::tokens(seed)
            .into_iter()
            .filter(|t| Category::of(seed[t.start]).is_alphabetic())
        {
            atlas.read(&mut stack, &seed[read..token.start]);
            read = token.start;
            let word = &seed[token];
            let plain: Word = word.iter().filter_map(|letter| blur(Some(letter))).collect();
            if word.len() > 1 && atlas.after(&stack, &plain) != atlas.after(&stack, word) {
                keywords.insert(word);
            }
        }
    }
    for point in distinct_points(atlas).filter(|point| !is_inside_token(point)) {
        for &keyword in &keywords {
            if let Some(stack) = atlas.after(&point.stack, keyword) {
                plan.doubt([&point.left, keyword, &atlas.finish(&stack)].concat());
            }
        }
    }
}
