//! Tests that visit every part of the hypothesis.

use std::collections::VecDeque;

use cfg_core::Terminal;
use rustc_hash::FxHashSet;

use super::atlas::{Atlas, Edge, Point};
use super::plan::Plan;
use crate::Word;
use crate::letters::{self, Category, is_digit};

/// How far a run of extreme digits is followed.
const DIGIT_RUN: usize = 4;
/// How many starts of keywords are followed, the shortest first.
const MOST_SPELLINGS: usize = 2000;
/// The longest seed whose digits are varied.
const LONGEST_VARIED: usize = 100;
/// How many letters are deleted after a point, at most.
const OVERRUN: usize = 4;

/// Every rule at every place where its head is used.
pub(crate) fn rules(atlas: &Atlas, plan: &mut Plan) {
    for point in &atlas.points {
        for ending in atlas.endings(point) {
            plan.doubt([&point.left, &ending[..]].concat());
        }
    }
}

/// Every two rules of neighbouring nonterminals: at a false cut, the first limits the second.
/// And each kind of letter of each rule, at every place where its head is used.
pub(crate) fn neighbours(atlas: &Atlas, plan: &mut Plan) {
    for point in &atlas.points {
        let right = atlas.finish(point.below());
        for word in atlas.edges[point.top()].iter().flat_map(|edge| variants(atlas, edge)) {
            plan.doubt([&point.left, &word[..], &right].concat());
        }
    }
    for home in &atlas.homes {
        for edge in &atlas.edges[home.top()] {
            for point in
                atlas.points_in(home, edge).filter(|point| point.stack.len() > home.stack.len())
            {
                let next = Point { left: Word::new(), stack: point.below().into() };
                let right = atlas.finish(next.below());
                let varied = atlas.edges[next.top()]
                    .iter()
                    .flat_map(|edge| variants(atlas, edge).into_iter().skip(1));
                let seconds: Vec<Word> = atlas
                    .endings(&next)
                    .chain(varied.map(|word| [word, right.clone()].concat()))
                    .collect();
                for first in atlas.edges[point.top()].iter().flat_map(|edge| variants(atlas, edge))
                {
                    for second in &seconds {
                        plan.doubt([&point.left, &first[..], second].concat());
                    }
                }
            }
        }
    }
}

/// The edge's shortest word with a letter of each category, and with its least plain digit.
fn variants(atlas: &Atlas, edge: &Edge) -> Vec<Word> {
    let digits = edge.groups.iter().find(|group| group.len() > 1 && is_digit(group[0]));
    let letters = edge
        .groups
        .iter()
        .take(4)
        .map(|group| group[0])
        .chain(digits.and_then(|group| group.last().copied()));
    let rest = atlas.finish(&edge.pushes);
    letters.map(|letter| [&[letter], &rest[..]].concat()).collect()
}

/// The letters of each class that are likeliest to be special, with what can follow them.
pub(crate) fn classes(atlas: &Atlas, plan: &mut Plan) {
    for home in &atlas.homes {
        for edge in atlas.edges[home.top()].iter().filter(|edge| edge.class.len() > 1) {
            let stack = home.below().iter().chain(&edge.pushes).copied().collect();
            let after = Point { left: Word::new(), stack };
            let is_numeric = edge.is_numeric();
            let digits = if is_numeric { extreme_digits(atlas, &after) } else { Vec::new() };
            // A marked grammar always has more to read; an unmarked one may be at its end.
            let endings: Vec<Word> = if after.stack.is_empty() {
                vec![Word::new()]
            } else {
                atlas.endings(&after).collect()
            };
            for group in &edge.groups {
                let (tried, rests) = match Category::of(group[0]) {
                    Category::Digit if is_numeric => (group.len(), &digits),
                    Category::Punctuation => (group.len(), &endings),
                    _ if group.len() <= 8 => (group.len(), &endings),
                    _ => (1, &endings),
                };
                for (&letter, rest) in
                    group[..tried].iter().flat_map(|l| rests.iter().map(move |rest| (l, rest)))
                {
                    plan.doubt([&home.left, &[letter][..], rest].concat());
                }
            }
        }
    }
}

/// Every way of spelling a keyword, with each thing that can follow it. Where two keywords are
/// wrongly taken to end alike, the hypothesis spells mixtures of them.
pub(crate) fn spellings(atlas: &Atlas, plan: &mut Plan) {
    let mut queue: VecDeque<Point> =
        atlas.homes.iter().filter(|home| !home.is_inside_token()).cloned().collect();
    let mut room = MOST_SPELLINGS;
    while room > 0
        && let Some(point) = queue.pop_front()
    {
        let is_spelled = |edge: &&Edge| {
            edge.class.len() <= 4 && edge.letter.is_some_and(letters::is_alphanumeric)
        };
        for letter in
            atlas.edges[point.top()].iter().filter(is_spelled).flat_map(|edge| edge.class.iter())
        {
            let Some(stack) =
                atlas.after(&point.stack, &[letter]).filter(|stack| !stack.is_empty())
            else {
                continue;
            };
            let next = Point { left: [&point.left[..], &[letter]].concat(), stack };
            if next.stack == point.stack
                || !letters::is_alphabetic(letter) && !point.is_inside_token()
            {
                continue;
            }
            let endings = atlas
                .endings(&next)
                .filter(|end| !end.first().is_some_and(|&l| letters::is_alphanumeric(l)));
            endings.for_each(|ending| plan.doubt([&next.left[..], &ending].concat()));
            room = room.saturating_sub(1);
            queue.push_back(next);
        }
    }
}

/// Ways to the end that start with runs of the least or the greatest digits allowed.
fn extreme_digits(atlas: &Atlas, from: &Point) -> Vec<Word> {
    let ascending: Word = ('0'..='9').map(Terminal::from).collect();
    let descending = ascending.iter().rev().copied().collect();
    let mut endings = Vec::new();
    for digits in [ascending, descending] {
        let (mut stack, mut run) = (from.stack.clone(), Word::new());
        while run.len() < DIGIT_RUN
            && let Some((digit, next)) =
                digits.iter().find_map(|&d| Some((d, atlas.after(&stack, &[d])?)))
        {
            run.push(digit);
            endings.push([run.clone(), atlas.finish(&next)].concat());
            if next == std::mem::replace(&mut stack, next.clone()) {
                break;
            }
        }
    }
    endings
}

/// Other digits in the seeds and on the way to each rule, where the hypothesis then balks: which
/// years have a 29th of February is not for one seed to show.
pub(crate) fn digits(atlas: &Atlas, seeds: &[Word], plan: &mut Plan) {
    let digits = || ('0'..='9').map(Terminal::from);
    let shortest = atlas
        .homes
        .iter()
        .flat_map(|home| atlas.endings(home).map(|end| [&home.left[..], &end].concat()));
    let mut entangled = FxHashSet::default();
    for word in seeds.iter().filter(|seed| seed.len() <= LONGEST_VARIED).cloned().chain(shortest) {
        let mut stack = Atlas::start().stack;
        for at in 0..word.len() {
            let others = digits().filter(|_| is_digit(word[at]));
            for (digit, mut reached) in
                others.filter_map(|digit| Some((digit, atlas.after(&stack, &[digit])?)))
            {
                let read = at + 1 + atlas.read(&mut reached, &word[at + 1..]);
                if read == word.len() && atlas.is_final(&reached) {
                    continue;
                }
                let family = (stack.last(), digit, reached.last(), word.get(read));
                plan.hope_among(family, || letters::replace(&word, at..at + 1, &[digit]));
                // A number that matters past its end is likely tested as a whole.
                if !word[at..read].iter().all(|&letter| is_digit(letter))
                    && entangled.insert((reached.last().copied(), word.get(read).copied()))
                {
                    numbers(&word, at, plan);
                }
            }
            atlas.read(&mut stack, &word[at..=at]);
        }
    }
}

/// `word` with small, round and scattered values in place of the digits around `at`.
fn numbers(word: &[Terminal], at: usize, plan: &mut Plan) {
    let end = at + word[at..].iter().take_while(|&&letter| is_digit(letter)).count();
    let width =
        word[..end].iter().rev().take_while(|&&letter| is_digit(letter)).count().min(DIGIT_RUN);
    for value in (0..10_u32.pow(width as u32))
        .filter(|value| *value < 100 || value % 100 == 0 || value % 37 == 0)
    {
        let digits: Word = format!("{value:0width$}").chars().map(Terminal::from).collect();
        plan.check(letters::replace(word, end - width..end, &digits));
    }
}

/// Small changes at every point: a nonterminal that is shared may allow more in one place.
pub(crate) fn edits(atlas: &Atlas, alphabet: &[Terminal], plan: &mut Plan) {
    let mut is_home = vec![None; atlas.edges.len()];
    for home in &atlas.homes {
        is_home[home.top()] = Some(&home.left);
        // A name or number may go on, but only towards some endings: `00` as `00z`.
        if let Some(&last) = home.left.last().filter(|&&letter| letters::is_alphanumeric(letter)) {
            for ending in atlas.endings(home) {
                plan.hope([&home.left, &[letters::blur(last)][..], &ending].concat());
            }
        }
    }
    for point in &atlas.points {
        let (own, right) = (&atlas.shortest[point.top()], atlas.finish(&point.stack));
        for deleted in (1..=OVERRUN.min(right.len())).chain([own.len()]) {
            plan.hope([&point.left, &right[deleted..]].concat());
        }
        // The learner has tried the alphabet on the nonterminal in one place only.
        if is_home[point.top()] == Some(&point.left)
            || own.len() != 1
            || atlas.edges[point.top()].len() > 1
        {
            continue;
        }
        let category = Category::of(own[0]);
        let is_near = |&letter: &Terminal| match category {
            Category::Lower | Category::Upper => {
                letters::other_case(own[0]) == Some(letter) || category.plainest() == Some(letter)
            }
            _ => {
                Category::of(letter) == category
                    || letter == Terminal::from('a')
                    || letter == Terminal::from('A')
            }
        };
        for letter in alphabet.iter().copied().filter(is_near) {
            plan.hope([&point.left, &[letter][..], &right[1..]].concat());
        }
    }
}
