//! Tests that visit every part of the hypothesis.

use cfg_core::Terminal;

use super::atlas::{Atlas, Point};
use super::plan::Plan;
use crate::Word;
use crate::letters::{self, Category};

/// How far a run of extreme digits is followed.
const DIGIT_RUN: usize = 4;
/// How many letters are deleted after a point, at most.
const OVERRUN: usize = 4;

/// Every rule at every place where its head is used, and every two rules of neighbours.
pub(super) fn rules(atlas: &Atlas, plan: &mut Plan) {
    for point in &atlas.points {
        for ending in atlas.endings(point) {
            plan.doubt([&point.left, &ending[..]].concat());
        }
    }
}

/// Every two rules of neighbouring nonterminals: at a false cut, the first limits the second.
pub(super) fn neighbours(atlas: &Atlas, plan: &mut Plan) {
    for home in &atlas.homes {
        for edge in &atlas.edges[home.top()] {
            for point in
                atlas.points_in(home, edge).filter(|point| point.stack.len() > home.stack.len())
            {
                let next = Point { left: Word::new(), stack: point.below().into() };
                for first in atlas.edges[point.top()].iter().flat_map(|edge| variants(atlas, edge))
                {
                    for second in atlas.endings(&next) {
                        plan.doubt([&point.left, &first[..], &second].concat());
                    }
                }
            }
        }
    }
}

/// The edge's shortest word, and the same with its least plain digit or letter.
fn variants(atlas: &Atlas, edge: &super::atlas::Edge) -> Vec<Word> {
    let word = atlas.word(edge);
    let odd = edge
        .class
        .iter()
        .take(0x80)
        .filter(|&l| letters::is_alphanumeric(l))
        .max_by_key(|&l| letters::rank(l));
    let odd = odd
        .filter(|&letter| letter != word[0])
        .map(|letter| letters::replace(&word, 0..1, &[letter]));
    [Some(word), odd].into_iter().flatten().collect()
}

/// The letters of each class that are likeliest to be special, with what can follow them.
pub(super) fn classes(atlas: &Atlas, plan: &mut Plan) {
    for home in &atlas.homes {
        for edge in atlas.edges[home.top()].iter().filter(|edge| edge.class.len() > 1) {
            let stack = home.below().iter().chain(&edge.pushes).copied().collect();
            let after = Point { left: Word::new(), stack };
            let is_numeric =
                edge.letter.is_some_and(|letter| Category::of(letter) == Category::Digit);
            let digits = if is_numeric { extreme_digits(atlas, &after) } else { Vec::new() };
            // A marked grammar always has more to read; an unmarked one may be at its end.
            let endings: Vec<Word> = if after.stack.is_empty() {
                vec![Word::new()]
            } else {
                atlas.endings(&after).collect()
            };
            for letter in edge.class.iter().take_while(|&letter| letter < 0x80) {
                let rests = match Category::of(letter) {
                    Category::Digit => &digits,
                    Category::Punctuation | Category::Space => &endings,
                    _ if edge.class.len() <= 8 => &endings,
                    _ => continue,
                };
                for rest in rests {
                    plan.doubt([&home.left, &[letter][..], rest].concat());
                }
            }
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

/// Small changes at every point: a nonterminal that is shared may allow more in one place.
pub(super) fn edits(atlas: &Atlas, alphabet: &[Terminal], plan: &mut Plan) {
    let mut is_home = vec![None; atlas.edges.len()];
    for home in &atlas.homes {
        is_home[home.top()] = Some(&home.left);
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
