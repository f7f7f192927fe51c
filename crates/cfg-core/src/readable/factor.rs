//! Factoring: taking out what alternatives have in common at their beginnings and ends.
//!
//! `a x z | a y z` is `a ( x | y ) z`. [`Terms::factored`] takes out every common end, which suits
//! the expressions of state elimination. [`Terms::joined`] joins the most similar pair first, and
//! cuts through nothing that a reader sees as one: brackets stay paired, words stay whole, and
//! clauses that begin with different keywords stay apart, although most of them end alike.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::delimiters::is_balanced;
use super::rules::MAX_DEPTH;
use super::terms::{EMPTY, End, Term, TermNode, Terms};
use crate::grammar::Operator;

/// The sequences of a larger choice are not compared, which is quadratic.
const MAX_COMPARED: usize = 600;
/// How many shorter common ends are tried, if the longest would cut something.
const MAX_BACKOFF: usize = 8;

/// How many items two sequences share at the front and at the back, and how wide those are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct CommonAffixes {
    width: usize,
    front: usize,
    back: usize,
}

impl Terms {
    /// Any of the parts, with common ends taken out.
    pub(super) fn factored(&mut self, parts: &[Term]) -> Term {
        let mut alternatives = self.flattened(parts);
        for end in [End::Back, End::Front] {
            if alternatives.len() > 1 {
                let fewer = self.factor(alternatives, end);
                alternatives = self.flattened(&fewer);
            }
        }
        self.choice(&alternatives)
    }

    /// Groups `alternatives` by their item at `end`, and takes out what each group has in common.
    fn factor(&mut self, alternatives: Vec<Term>, end: End) -> Vec<Term> {
        // In `x ( a | b ) | a | b`, the last two are one alternative, which ends like the first.
        let mut whole: IndexSet<Term, FxBuildHasher> = alternatives.iter().copied().collect();
        for &alternative in &alternatives {
            let Some(outer) = end.item(&self.items(alternative), 0) else { continue };
            let inner = self.alternatives(outer);
            if inner.len() > 1
                && whole.contains(&alternative)
                && inner.iter().all(|t| whole.contains(t))
            {
                inner.iter().for_each(|term| _ = whole.swap_remove(term));
                whole.insert(outer);
            }
        }

        let mut groups: IndexMap<Option<Term>, Vec<Vec<Term>>, FxBuildHasher> = IndexMap::default();
        for items in whole.into_iter().map(|alternative| self.items(alternative)) {
            groups.entry(end.item(&items, 0)).or_default().push(items);
        }
        let mut factored = Vec::new();
        for group in groups.into_values() {
            let count = self.common(&group, end);
            if group.len() == 1 || count == 0 {
                factored.extend(group.iter().map(|items| self.sequence(items)));
                continue;
            }
            let rests: Vec<Term> =
                group.iter().map(|items| self.sequence(end.split(items, count).1)).collect();
            let rest = self.factored(&rests);
            factored.push(self.sequence(&end.attach(end.split(&group[0], count).0, &[rest])));
        }
        factored
    }

    /// How many items all sequences share at one end, without splitting a word.
    fn common(&self, group: &[Vec<Term>], end: End) -> usize {
        let is_shared = |&index: &usize| {
            group.iter().all(|items| end.item(items, index) == end.item(&group[0], index))
        };
        let most = (0..group[0].len()).take_while(is_shared).count();
        let splits = |items: &Vec<Term>, count| {
            self.splits_word(items, if end == End::Front { count } else { items.len() - count })
        };
        (1..=most).rfind(|&count| !group.iter().any(|items| splits(items, count))).unwrap_or(0)
    }

    /// Any of the parts, with alternatives that are alike joined.
    pub(super) fn joined(&mut self, parts: &[Term]) -> Term {
        let flat = self.choice(parts);
        let all = self.alternatives(flat);
        if all.len() > MAX_COMPARED || self.depth(flat) >= MAX_DEPTH {
            return flat;
        }
        if let Some(ended) = self.terminated(&all) {
            return ended;
        }
        let (mut rows, mut pairs) = (Vec::<Option<Vec<Term>>>::new(), BinaryHeap::new());
        let mut agenda: Vec<Term> = all.into_iter().rev().collect();
        loop {
            while let Some(term) = agenda.pop() {
                let items = self.items(term);
                for (other, row) in rows.iter().enumerate() {
                    let overlap = row.as_ref().and_then(|row| self.overlap(row, &items));
                    pairs.extend(overlap.map(|overlap| (overlap, Reverse((other, rows.len())))));
                }
                rows.push(Some(items));
            }
            let Some((CommonAffixes { front, back, .. }, Reverse((one, other)))) = pairs.pop()
            else {
                break;
            };
            let (Some(first), Some(second)) = (rows[one].clone(), rows[other].clone()) else {
                continue;
            };
            let middles = [&first, &second].map(|row| self.sequence(&row[front..row.len() - back]));
            let middle = self.joined(&middles);
            agenda.push(
                self.sequence(&[&first[..front], &[middle], &first[first.len() - back..]].concat()),
            );
            (rows[one], rows[other]) = (None, None);
        }
        let rest: Vec<Term> = rows.into_iter().flatten().map(|row| self.sequence(&row)).collect();
        self.choice(&rest)
    }

    /// `x ";" | y ";"` as `( x | y ) ";"`, if all of `alternatives` end in one terminator.
    fn terminated(&mut self, alternatives: &[Term]) -> Option<Term> {
        let mut rows: Vec<Vec<Term>> = alternatives.iter().map(|&term| self.items(term)).collect();
        let end =
            *rows[0].last().filter(|&&end| self.mark(end) == Some(';') || self.is_newline(end))?;
        if rows.len() < 2 || !rows.iter_mut().all(|row| row.pop() == Some(end)) {
            return None;
        }
        let rests: Vec<Term> = rows.iter().map(|row| self.sequence(row)).collect();
        let rest = self.joined(&rests);
        Some(self.sequence(&[rest, end]))
    }

    /// The widest common ends of two sequences at which both can be cut.
    fn overlap(&self, one: &[Term], other: &[Term]) -> Option<CommonAffixes> {
        let shortest = one.len().min(other.len());
        let shared = |end: End| {
            (0..shortest).take_while(|&at| end.item(one, at) == end.item(other, at)).count()
        };
        let (most_front, most_back) = (shared(End::Front), shared(End::Back));
        let tries = |most: usize| (0..=most).rev().take(MAX_BACKOFF);
        let cuts = tries(most_front).flat_map(|front| {
            tries(most_back.min(shortest - front)).map(move |back| (front, back))
        });
        let overlaps = cuts
            .filter(|&(front, back)| front + back > 0 && self.can_cut([one, other], front, back));
        let width = |items: &[Term]| items.iter().map(|&item| self.width(item)).sum::<usize>();
        overlaps
            .map(|(front, back)| CommonAffixes {
                width: width(&one[..front]) + width(&one[one.len() - back..]),
                front,
                back,
            })
            .max()
    }

    /// Whether two sequences read well with their first `front` and last `back` items taken out.
    fn can_cut(&self, rows: [&[Term]; 2], front: usize, back: usize) -> bool {
        let middles = rows.map(|row| &row[front..row.len() - back]);
        let is_whole = |row: &[Term]| {
            !self.splits_word(row, front) && !self.splits_word(row, row.len() - back)
        };
        if !rows.into_iter().all(is_whole)
            || !middles.iter().all(|middle| is_balanced(self, middle))
        {
            return false;
        }
        if front > 0 {
            // A name and then long and different ends are two things, as a call and an assignment
            // are.
            let is_bare_name = front + back == 1 && matches!(self[rows[0][0]], TermNode::Rule(_));
            let is_long = |middle: &&[Term]| middle.len() > 1 && !self.is_single(middle[0]);
            return !(is_bare_name && middles.iter().any(is_long) && !middles.contains(&&[][..]));
        }
        // What differs is the very beginning, by which a reader finds an alternative.
        let is_clause = |row: &[Term]| self.keyword(row[0]).is_some();
        match middles {
            [[], []] => true,
            [[], prefix] | [prefix, []] => {
                let is_modifier = prefix.len() == 1 || !is_clause(prefix);
                // `x? "-" y` would make one thing of a unary and a binary operator.
                let is_operand = matches!(*prefix, [only] if !self.is_single(only))
                    && back > 1
                    && self.is_single(rows[0][rows[0].len() - back])
                    && self.keyword(rows[0][rows[0].len() - back]).is_none();
                is_modifier && !is_operand && (prefix.len() <= 3 || back > 1)
            }
            [[one], [other]] => {
                let is_class = |term: Term| matches!(self[term], TermNode::Class(_));
                is_class(*one) == is_class(*other) || back > 1
            }
            [one, other] => back > 2 && !is_clause(one) && !is_clause(other),
        }
    }

    /// The sequence of `items`, without what a repetition beside it makes needless:
    /// `x* x?` is `x*`, `x* ( x+ | y )?` is `x* y?`, and `x+ x+` is `x x+`.
    pub(super) fn absorbed(&mut self, items: &[Term]) -> Term {
        let mut items = items.to_vec();
        for (star, other) in (1..items.len()).flat_map(|at| [(at - 1, at), (at, at - 1)]) {
            let TermNode::Repeat(Operator::Star | Operator::Plus, part) = self[items[star]] else {
                continue;
            };
            let is_run = |terms: &Self, term: Term| {
                term == part || matches!(terms[term], TermNode::Repeat(_, core) if core == part)
            };
            if items[other] == items[star] && self.starred(items[star]).is_none() {
                items[star] = part;
                continue;
            }
            let mut alternatives = self.alternatives(items[other]);
            if alternatives.contains(&EMPTY) || self.starred(items[other]) == Some(part) {
                alternatives.retain(|&term| !is_run(self, term));
                items[other] = self.choice(&[alternatives, vec![EMPTY]].concat());
            }
        }
        self.sequence(&items)
    }
}

#[cfg(test)]
mod tests {
    use super::Terms;
    use crate::ranges::RangeSet;
    use crate::terminals::Terminals;

    #[test]
    fn two_alternatives_can_join_into_a_third() {
        let mut terms = Terms::new(Terminals::default());
        let [open, dash, plus] =
            ['<', '-', '+'].map(|mark| terms.class(RangeSet::single(mark.into())));
        let signed = terms.choice(&[dash, super::EMPTY]);
        let rows = [&[open, plus][..], &[open, dash, plus], &[open, signed, plus]];
        let rows = rows.map(|row| terms.sequence(row));
        assert!(terms.joined(&rows) == rows[2]);
    }
}
