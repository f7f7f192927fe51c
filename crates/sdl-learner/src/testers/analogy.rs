//! Tests by analogy: what can replace something in one place is tried in others.
//!
//! A simple grammar learns a number once for each thing that can follow it. These tests carry
//! what one copy knows to the others, and find most of the words that a hypothesis lacks.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::hash::Hash;

use cfg_core::Terminal;
use rustc_hash::FxHashSet;

use super::atlas::{Atlas, Edge, Point, Stack};
use super::plan::Plan;
use crate::Word;
use crate::letters::{self, blur, is_alphanumeric};

/// The most letters before a swap that are carried along with it.
const LEAD_IN: usize = 16;
/// How many swaps of one nonterminal are followed up.
const MOST_SEQUELS: usize = 100;
/// The most letters in a class of codes, as against a class of names.
const FEW_CODES: u64 = 4;
/// How far two stacks are followed side by side.
const LOCKSTEP: usize = 8;

/// The longest piece of a seed that is grafted, and how many are at one point.
const LONGEST_GRAFT: usize = 48;
const MOST_GRAFTS: usize = 64;
/// What commonly stands between the members of a list.
const JOINTS: [&str; 6] = ["", ",", ", ", ";", " ", "\n"];

/// Somewhere, `new` can stand in place of `old`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Swap {
    old: Word,
    new: Word,
    /// The letter after them there, unless the input ends.
    next: Option<Terminal>,
}

/// The swaps between the rules of the point's nonterminal, the shortest first.
fn swaps_at(atlas: &Atlas, point: &Point) -> Vec<Swap> {
    let endings: Vec<Word> = atlas.endings(point).collect();
    swaps_between(&endings, &endings)
}

/// The swaps that bring in a keyword which only parts from others at `home`, taken from the start
/// of the keyword and from the token before it, each with the letter that comes before.
fn keyword_swaps(atlas: &Atlas, home: &Point) -> Vec<(Option<Terminal>, Swap)> {
    let is_spelled = |&letter: &Terminal| letters::is_alphabetic(letter) && blur(letter) != letter;
    let mut endings: Vec<Word> = atlas.endings(home).collect();
    if !home.left.last().is_some_and(is_spelled) || endings.len() < 2 {
        return Vec::new();
    }
    endings.retain(|ending| {
        ending.first().is_none_or(|&letter| !is_alphanumeric(letter) || is_spelled(&letter))
    });
    let mut swaps = Vec::new();
    for token in letters::tokens(&home.left).into_iter().rev().take(2) {
        let (left, lead_in) = home.left.split_at(token.start);
        let Some(stack) = atlas.after(&Atlas::start().stack, left) else { continue };
        let mut olds: Vec<Word> = atlas.endings(&Point { left: Word::new(), stack }).collect();
        olds.sort_by_key(Vec::len);
        let news: Vec<Word> = endings.iter().map(|ending| [lead_in, ending].concat()).collect();
        let found = swaps_between(&olds[..olds.len().min(2)], &news);
        swaps.extend(found.into_iter().map(|swap| (left.last().copied(), swap)));
    }
    swaps
}

fn swaps_between(olds: &[Word], news: &[Word]) -> Vec<Swap> {
    let mut swaps = Vec::new();
    for (old, new) in olds.iter().flat_map(|old| news.iter().map(move |new| (old, new))) {
        if old != new {
            let shared = letters::common_suffix(old, new);
            let (old, rest) = old.split_at(old.len() - shared);
            swaps.push(Swap {
                old: old.to_vec(),
                new: new[..new.len() - shared].to_vec(),
                next: rest.first().copied(),
            });
        }
    }
    swaps.sort_by_key(|swap| swap.old.len() + swap.new.len());
    swaps
}

/// The shortest way to the end that starts with `next`, if there is one.
fn finish_with(atlas: &Atlas, stack: &Stack, next: Option<Terminal>) -> Option<Word> {
    match next {
        Some(next) => Some([vec![next], atlas.finish(&atlas.after(stack, &[next])?)].concat()),
        None => Some(atlas.finish(stack)).filter(Vec::is_empty),
    }
}

/// Plans `new · ending` at `point`, unless the hypothesis accepts it. Tests that it rejects at
/// the same token for the same `reason` are one family.
fn attempt(
    atlas: &Atlas,
    point: &Point,
    new: &[Terminal],
    ending: &[Terminal],
    reason: impl Hash,
    plan: &mut Plan,
) {
    let mut stack = point.stack.clone();
    let unread = match atlas.read(&mut stack, new) {
        read if read < new.len() => &new[read..],
        _ => &ending[atlas.read(&mut stack, ending)..],
    };
    if !unread.is_empty() || !atlas.is_final(&stack) {
        let token = unread.iter().take_while(|&&letter| letters::is_alphabetic(letter)).count();
        let failed = &unread[..token.clamp(1, 3).min(unread.len())];
        plan.hope_among((reason, stack.last(), failed), || [&point.left, new, ending].concat());
    }
}

/// Whether `text` would carry on a word that has `previous` as its last letter so far.
fn is_mid_word(previous: Option<Terminal>, text: &[Terminal]) -> bool {
    text.len() > 1
        && previous.is_some_and(letters::is_alphabetic)
        && text[..2].iter().all(|&letter| letters::is_alphabetic(letter))
}

/// One point for each way that the hypothesis can look, judged by the top of the stack.
fn distinct_points(atlas: &Atlas) -> impl Iterator<Item = &Point> {
    let mut seen = FxHashSet::default();
    let look = |p: &Point| (p.top(), p.below().last().copied(), p.left.last().copied().map(blur));
    atlas.points.iter().filter(move |point| seen.insert(look(point)))
}

/// Every swap that the hypothesis knows, at every point where its old word can stand.
pub(crate) fn swaps(atlas: &Atlas, plan: &mut Plan) {
    // For each old word and each new one, the letters that were seen before and after them.
    type Neighbours = [BTreeSet<Option<Terminal>>; 2];
    let mut known: BTreeMap<Word, BTreeMap<(usize, Word), Neighbours>> = BTreeMap::new();
    for home in &atlas.homes {
        let own = swaps_at(atlas, home).into_iter().map(|swap| (home.left.last().copied(), swap));
        for (previous, Swap { old, new, next }) in own.chain(keyword_swaps(atlas, home)) {
            // The rest of a keyword means nothing without its start; `echoes` carries both.
            if !is_mid_word(previous, &new) {
                let [before, after] =
                    known.entry(old).or_default().entry((new.len(), new)).or_default();
                before.insert(previous.map(blur));
                after.insert(next);
            }
        }
    }
    for (index, point) in distinct_points(atlas).enumerate() {
        let previous = point.left.last().copied().map(blur);
        for (old, news) in &known {
            let Some(stack) = atlas.after(&point.stack, old) else { continue };
            let shortest = atlas.finish(&stack);
            for ((_, new), [before, after]) in
                news.iter().filter(|((_, new), _)| !is_mid_word(previous, new))
            {
                let continued = after.iter().find_map(|&next| finish_with(atlas, &stack, next));
                // An insertion could go anywhere, so it needs a reason to go here.
                if !old.is_empty()
                    || new.len() == 1
                    || continued.is_some()
                    || before.contains(&previous)
                {
                    let ending = continued.as_ref().unwrap_or(&shortest);
                    attempt(atlas, point, new, ending, (index, old.is_empty()), plan);
                }
            }
        }
    }
}

/// Each swap together with the text that leads up to it, wherever that text can stand: if
/// `sin` can be called at the top, it is tried inside brackets.
pub(crate) fn echoes(atlas: &Atlas, seeds: &[Word], plan: &mut Plan) {
    let entries: Vec<&Point> = distinct_points(atlas).collect();
    // Keywords that end alike share their last nonterminals, and only one is on the way to them.
    for home in atlas.homes.iter().chain(keywords_of(atlas, seeds).values()) {
        let swaps = swaps_at(atlas, home);
        let mut reached = FxHashSet::from_iter([home.top()]);
        let starts = letters::tokens(&home.left).into_iter().map(|token| token.start);
        for start in starts.filter(|start| !swaps.is_empty() && home.left.len() - start <= LEAD_IN)
        {
            let lead_in = &home.left[start..];
            for entry in entries
                .iter()
                .filter(|entry| !(entry.is_inside_token() && is_alphanumeric(lead_in[0])))
            {
                let Some(stack) = atlas.after(&entry.stack, lead_in) else { continue };
                if !stack.last().is_some_and(|&top| reached.insert(top as usize)) {
                    continue;
                }
                let point = Point { left: [&entry.left, lead_in].concat(), stack };
                for Swap { old, new, next } in &swaps {
                    if let Some(stack) = atlas.after(&point.stack, old) {
                        let ending = finish_with(atlas, &stack, *next)
                            .unwrap_or_else(|| atlas.finish(&stack));
                        attempt(atlas, &point, new, &ending, (point.top(), lead_in), plan);
                    }
                }
            }
        }
    }
}

/// Where two words replace each other, whatever can follow one is tried after the other: if a
/// dotted pair can start with a name, it is tried with a list.
pub(crate) fn sequels(atlas: &Atlas, plan: &mut Plan) {
    for home in &atlas.homes {
        let mut seen = FxHashSet::default();
        // Letters of one kind that part ways, as the names of tags do, count as such words too.
        let leads = || {
            atlas.edges[home.top()]
                .iter()
                .filter_map(|edge| edge.letter)
                .filter(|&l| is_alphanumeric(l))
        };
        let siblings = leads().flat_map(|old| leads().map(move |new| (vec![old], vec![new])));
        let siblings = siblings.filter(|(old, new)| blur(old[0]) == blur(new[0]));
        let swaps = swaps_at(atlas, home).into_iter().map(|swap| (swap.old, swap.new));
        for (old, new) in swaps.take(MOST_SEQUELS).chain(siblings.take(MOST_SEQUELS)) {
            let stacks = atlas.after(&home.stack, &old).zip(atlas.after(&home.stack, &new));
            let mut queue: VecDeque<_> =
                stacks.map(|(known, tried)| (Word::new(), known, tried)).into_iter().collect();
            while let Some((path, known, tried)) = queue.pop_front() {
                let Some(&top) = known.last() else { continue };
                if known == tried
                    || path.len() > LOCKSTEP
                    || !seen.insert((new.first().copied(), top, tried.last().copied()))
                {
                    continue;
                }
                // A first letter or digit would only lengthen the old word.
                let letters =
                    atlas.edges[top as usize].iter().flat_map(|edge| edge.leads.iter().copied());
                for letter in letters.filter(|&letter| !path.is_empty() || !is_alphanumeric(letter))
                {
                    let Some(known) = atlas.after(&known, &[letter]) else { continue };
                    let path = [&path[..], &[letter]].concat();
                    match atlas.after(&tried, &[letter]) {
                        Some(tried) => queue.push_back((path, known, tried)),
                        None => plan.hope_among(
                            (new.first().copied().map(blur), top, tried.last(), letter),
                            || [&home.left[..], &new, &path, &atlas.finish(&known)].concat(),
                        ),
                    }
                }
            }
        }
    }
}

/// Whole seeds inside the hypothesis's words, and what loops inside a seed as a whole input,
/// wherever the hypothesis can at least start to read them.
pub(crate) fn grafts(atlas: &Atlas, seeds: &[Word], plan: &mut Plan) {
    let mut donors: Vec<&[Terminal]> = Vec::new();
    for seed in seeds.iter().filter(|seed| seed.len() <= 4 * LONGEST_GRAFT) {
        let stacks = atlas.stack_numbers(seed);
        let loops = letters::tokens(seed).into_iter().filter_map(|token| {
            let later = stacks.get(token.start + 1..)?;
            Some(
                &seed[token.start
                    ..=token.start + later.iter().position(|&s| s == stacks[token.start])?],
            )
        });
        donors.extend(
            loops.chain([&seed[..]]).filter(|donor| (3..=LONGEST_GRAFT).contains(&donor.len())),
        );
    }
    donors.sort_by_key(|&donor| (donor.len(), donor));
    donors.dedup();
    for point in distinct_points(atlas).filter(|point| !point.is_inside_token()) {
        let ending = if point.left.is_empty() { Word::new() } else { atlas.finish(&point.stack) };
        let readable = donors.iter().filter(|donor| atlas.edge(point.top(), donor[0]).is_some());
        for donor in readable
            .filter(|donor| point.left.is_empty() || atlas.after(&point.stack, donor).is_none())
            .take(MOST_GRAFTS)
        {
            attempt(atlas, point, donor, &ending, point.top(), plan);
        }
    }
}

/// After each letter of a small class, the rules that follow the class's siblings: `M` and `D` may
/// fit the same places, and yet only one of them go on as `Y` does.
pub(crate) fn codes(atlas: &Atlas, plan: &mut Plan) {
    let is_code = |edge: &&Edge| {
        edge.class.len() <= FEW_CODES && edge.letter.is_some_and(letters::is_alphabetic)
    };
    for home in &atlas.homes {
        let codes = || atlas.edges[home.top()].iter().filter(is_code);
        let after =
            |from: &Stack, letter| atlas.after(from, &[letter]).filter(|stack| !stack.is_empty());
        let mut rests = BTreeSet::new();
        for stack in codes().filter_map(|edge| after(&home.stack, edge.letter?)) {
            let leads =
                atlas.edges[stack[stack.len() - 1] as usize].iter().filter_map(|edge| edge.letter);
            for (lead, stack) in leads.filter_map(|lead| Some((lead, after(&stack, lead)?))) {
                for edge in atlas.edges[stack[stack.len() - 1] as usize].iter().filter(is_code) {
                    let ends =
                        edge.class.iter().filter_map(|code| Some((code, after(&stack, code)?)));
                    rests.extend(
                        ends.map(|(code, end)| [vec![lead, code], atlas.finish(&end)].concat()),
                    );
                }
            }
        }
        for letter in codes().filter(|edge| edge.class.len() > 1).flat_map(|edge| edge.class.iter())
        {
            rests.iter().for_each(|rest| plan.hope([&home.left[..], &[letter], rest].concat()));
        }
    }
}

/// The last few tokens before an ending, said again: one member is all that a seed may show of
/// a list.
pub(crate) fn lists(atlas: &Atlas, plan: &mut Plan) {
    let can_close =
        |home: &&Point| atlas.edges[home.top()].iter().any(|edge| edge.pushes.is_empty());
    for home in
        atlas.homes.iter().filter(can_close).filter(|home| atlas.edges[home.top()].len() > 1)
    {
        let right = atlas.finish(&home.stack);
        let is_opening =
            |&at: &usize| at == 0 || "([{".chars().any(|c| home.left[at - 1] == Terminal::from(c));
        for start in (0..home.left.len()).rev().filter(is_opening).take(2) {
            for joint in JOINTS {
                let joint = joint.chars().map(Terminal::from).collect::<Word>();
                plan.hope([&home.left, &joint, &home.left[start..], &right].concat());
            }
        }
    }
}

/// Each keyword in place of each other, though the hypothesis knows no place for both; and each
/// wherever the hypothesis takes it for a name, as it may be reserved.
pub(crate) fn keywords(atlas: &Atlas, seeds: &[Word], plan: &mut Plan) {
    let keywords = keywords_of(atlas, seeds);
    for (index, point) in
        distinct_points(atlas).filter(|point| !point.is_inside_token()).enumerate()
    {
        let tokens = atlas.endings(point).filter_map(|ending| {
            let length = ending.iter().take_while(|&&letter| is_alphanumeric(letter)).count();
            (length > 0).then(|| ending[length..].to_vec())
        });
        let mut endings: Vec<Word> = tokens.collect();
        endings.sort_by_key(Vec::len);
        endings.dedup();
        for &keyword in keywords.keys() {
            if let Some(stack) = atlas.after(&point.stack, keyword) {
                plan.doubt([&point.left, keyword, &atlas.finish(&stack)].concat());
            } else {
                for ending in endings.iter().take(2) {
                    attempt(atlas, point, keyword, ending, (index, keyword.get(..3)), plan);
                }
            }
        }
    }
}

/// The words of the seeds that the hypothesis reads otherwise than as any name, each with the point after it.
fn keywords_of<'a>(atlas: &Atlas, seeds: &'a [Word]) -> BTreeMap<&'a [Terminal], Point> {
    let mut keywords = BTreeMap::new();
    for seed in seeds {
        let (mut stack, mut read) = (Atlas::start().stack, 0);
        for token in letters::tokens(seed)
            .into_iter()
            .filter(|token| letters::is_alphabetic(seed[token.start]))
        {
            atlas.read(&mut stack, &seed[read..token.start]);
            read = token.start;
            let word = &seed[token];
            let plain: Word = word.iter().copied().map(blur).collect();
            if let Some(after) = atlas.after(&stack, word).filter(|after| !after.is_empty())
                && atlas.after(&stack, &plain).as_ref() != Some(&after)
            {
                keywords.entry(word).or_insert_with(|| Point { left: word.to_vec(), stack: after });
            }
        }
    }
    keywords
}
