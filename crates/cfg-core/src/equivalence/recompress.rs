//! The first difference of two compressed words, without unpacking them (Jeż's recompression).
//!
//! Each phase names every run of one letter, or every pair of a "left" and a "right" letter, in
//! both words at once. Equal stretches get equal names, so they can then be skipped whole.

use indexmap::IndexSet;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::witness::{Piece, StraightLineProgram};

/// Runs of letters: each letter with its number of copies less one, since a `BigUint` of zero needs
/// no allocation.
type Group = SmallVec<[(usize, BigUint); 2]>;

/// A part of a line: some letters, or the word of an earlier line.
#[derive(Clone)]
enum Factor {
    Group(Group),
    Line(usize),
}

/// Where the words of the last two lines first differ. They must be of one length.
pub(super) fn first_mismatch(program: &StraightLineProgram) -> Option<BigUint> {
    let mut names = Letters::default();
    let mut lines: Vec<Vec<Factor>> = Vec::new();
    for line in program {
        let item = |piece: &Piece| match *piece {
            Piece::Letter(t) => single(names.intern(smallvec![(t as usize, BigUint::ZERO)])),
            Piece::Line(line) => Factor::Line(line),
        };
        lines.push(line.iter().map(item).collect());
    }
    // The sides of letters decide only how soon the words shrink, never the answer.
    let mut rng = fastrand::Rng::with_seed(0);
    loop {
        if let [.., first, second] = &lines[..]
            && let ([Factor::Group(first)], [Factor::Group(second)]) = (&first[..], &second[..])
        {
            return names.first_mismatch(first.clone(), second.clone());
        }
        lines = compress(lines, &mut names, |x, y| x == y);
        let is_left: Vec<bool> = names.lengths.iter().map(|_| rng.bool()).collect();
        lines = compress(lines, &mut names, |x, y| is_left[x] && !is_left[y]);
    }
}

/// Names each group of neighbours that `joins`. A group may cross the end of a line, so each line
/// but the last two hands its first and last group to its users.
fn compress(
    lines: Vec<Vec<Factor>>,
    names: &mut Letters,
    joins: impl Fn(usize, usize) -> bool,
) -> Vec<Vec<Factor>> {
    let inner = lines.len() - 2;
    let mut replacements: Vec<Vec<Factor>> = Vec::with_capacity(inner);
    let mut shorter = Vec::new();
    for (index, line) in lines.into_iter().enumerate() {
        let mut items = Vec::new();
        for item in line {
            match item {
                Factor::Line(line) => {
                    replacements[line]
                        .iter()
                        .for_each(|item| push(&mut items, item.clone(), &joins));
                }
                group => push(&mut items, group, &joins),
            }
        }
        let mut name = |item| match item {
            Factor::Group(group) => single(names.name(group)),
            line => line,
        };
        if index >= inner {
            shorter.push(items.into_iter().map(name).collect());
            continue;
        }
        if items.len() > 2 {
            let ends = 1..items.len() - 1;
            let middle = items.splice(ends, [Factor::Line(shorter.len())]).map(&mut name).collect();
            shorter.push(middle);
        }
        replacements.push(items);
    }
    shorter
}

fn push(items: &mut Vec<Factor>, item: Factor, joins: impl Fn(usize, usize) -> bool) {
    if let (Some(Factor::Group(before)), Factor::Group(after)) = (items.last_mut(), &item)
        && let (Some(last), Some(next)) = (before.last_mut(), after.first())
        && joins(last.0, next.0)
    {
        if last.0 == next.0 {
            last.1 += &next.1 + 1u8;
        } else {
            before.push(next.clone());
        }
    } else {
        items.push(item);
    }
}

fn single(letter: usize) -> Factor {
    Factor::Group(smallvec![(letter, BigUint::ZERO)])
}

/// The letters so far. Each stands for a group of earlier ones, or for a letter of the input.
#[derive(Default)]
struct Letters {
    groups: IndexSet<Group, FxBuildHasher>,
    lengths: Vec<BigUint>,
}

impl Letters {
    fn name(&mut self, group: Group) -> usize {
        match &group[..] {
            [(letter, more)] if *more == BigUint::ZERO => *letter,
            _ => self.intern(group),
        }
    }

    fn intern(&mut self, group: Group) -> usize {
        let (letter, is_new) = self.groups.insert_full(group);
        if is_new {
            let parts = self.groups[letter].iter();
            self.lengths.push(match self.is_original(letter) {
                true => 1u8.into(),
                false => parts.map(|(part, more)| &self.lengths[*part] * (more + 1u8)).sum(),
            });
        }
        letter
    }

    /// A letter of the input is kept as a group of one, which is never named otherwise.
    fn is_original(&self, letter: usize) -> bool {
        matches!(&self.groups[letter][..], [(_, more)] if *more == BigUint::ZERO)
    }

    /// Each word is a stack, with its next letter last.
    fn first_mismatch(&self, mut first: Group, mut second: Group) -> Option<BigUint> {
        let mut position = BigUint::ZERO;
        loop {
            let (x, y) = (first.last()?, second.last()?);
            if x.0 == y.0 {
                let repeats = (&x.1).min(&y.1) + 1u8;
                position += &self.lengths[x.0] * &repeats;
                take(&mut first, &repeats);
                take(&mut second, &repeats);
                continue;
            }
            let (later, stack) = if x.0 > y.0 { (x.0, &mut first) } else { (y.0, &mut second) };
            if self.is_original(later) {
                return Some(position);
            }
            take(stack, &1u8.into());
            stack.extend(self.groups[later].iter().rev().cloned());
        }
    }
}

fn take(stack: &mut Group, repeats: &BigUint) {
    if let Some((letter, more)) = stack.pop().filter(|(_, more)| more >= repeats) {
        stack.push((letter, more - repeats));
    }
}
