//! Naming stretches that several sequences have in common.

use std::cmp::Reverse;
use std::ops::Range;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::delimiters::{is_balanced, is_blank, is_delimiter, is_enclosed};
use super::rules::{MAX_ITEMS, RegularRules};
use super::share::saving;
use super::terms::{NAME_WIDTH, Term, TermNode};

/// How many starts, and how many ends, are tried for a stretch.
const TRIES: usize = 4;

/// A sequence, and a position in it.
type Occurrence = (Term, usize);

struct Stretch {
    /// The width in print, and more if a reader would want it named anyway.
    width: usize,
    length: usize,
    places: Vec<Occurrence>,
}

impl RegularRules {
    /// Names stretches that several sequences have in common.
    pub(super) fn share_stretches(&mut self) {
        let mut pairs: IndexMap<&[Term], Vec<Occurrence>, FxBuildHasher> = IndexMap::default();
        for term in self.live_terms() {
            if let TermNode::Sequence(items) = &self.terms[term] {
                (items.windows(2).enumerate())
                    .for_each(|(at, pair)| pairs.entry(pair).or_default().push((term, at)));
            }
        }
        // A pair that always follows another belongs to that one's stretch.
        let is_first = |places: &&Vec<Occurrence>| {
            let before =
                |&(term, at): &Occurrence| self.terms[term].parts().get(at.checked_sub(1)?..=at);
            let pair = before(&places[0]).filter(|&pair| pairs[pair].len() == places.len());
            pair.is_none_or(|pair| places.iter().any(|place| before(place) != Some(pair)))
        };
        let firsts = pairs.values().filter(|places| places.len() > 1).filter(is_first);
        let bodies: FxHashSet<Term> = self.bodies.iter().copied().collect();
        let mut repeats: Vec<_> = firsts.filter_map(|p| self.stretch(p.clone(), &bodies)).collect();
        repeats.sort_by_key(|repeat| Reverse(saving(repeat.width, repeat.places.len())));

        let mut taken: FxHashSet<Occurrence> = FxHashSet::default();
        let mut replacements: FxHashMap<Term, Vec<(usize, usize, usize)>> = FxHashMap::default();
        let mut chosen = 0;
        for Stretch { width, length, mut places } in repeats {
            let cells = |(term, at): Occurrence| (at..at + length).map(move |at| (term, at));
            places.dedup_by(|next, kept| next.0 == kept.0 && next.1 < kept.1 + length);
            let is_free = !places.iter().flat_map(|&p| cells(p)).any(|cell| taken.contains(&cell));
            if is_free && saving(width, places.len()) > 0 {
                taken.extend(places.iter().flat_map(|&place| cells(place)));
                for (term, at) in places {
                    replacements.entry(term).or_default().push((at, length, chosen));
                }
                chosen += 1;
            }
        }

        let mut names = vec![None; chosen];
        self.rewrite_parts(|rules, old, items| {
            let mut own = replacements.remove(&old).unwrap_or_default();
            own.sort_unstable();
            for (at, length, repeat) in own.into_iter().rev() {
                let stretch = rules.terms.sequence(&items[at..at + length]);
                let name = *names[repeat].get_or_insert_with(|| rules.define(stretch));
                items.splice(at..at + length, [name]);
            }
        });
    }

    /// The longest stretch that goes through all of `places` and looks like a unit.
    fn stretch(&self, mut places: Vec<Occurrence>, bodies: &FxHashSet<Term>) -> Option<Stretch> {
        let agreed = |offset: isize| {
            let first = self.item(places[0], offset)?;
            places.iter().all(|&place| self.item(place, offset) == Some(first)).then_some(first)
        };
        let reach = MAX_ITEMS as isize;
        let mut items: Vec<Term> = (-reach..0).rev().map_while(agreed).collect();
        let before = items.len();
        items.reverse();
        items.extend((0..reach).map_while(agreed));
        places.iter_mut().for_each(|place| place.1 -= before);

        let is_rule =
            |&(term, _): &Occurrence| self.terms[term].parts() == items && bodies.contains(&term);
        let non_blank = items.iter().filter(|&&item| !is_blank(&self.terms, &self.bodies, item));
        let is_rule = non_blank.count() > 1 && places.iter().any(is_rule);
        let span = if is_rule { 0..items.len() } else { self.unit(&items, &places)? };
        let items = &items[span.clone()];
        if items.iter().all(|&item| self.terms.char(item).is_some()) {
            return None;
        }
        places.iter_mut().for_each(|place| place.1 += span.start);
        let width = |&item: &Term| self.terms.char(item).map_or(self.terms.width(item), |_| 2);
        let bonus = if is_rule || is_enclosed(&self.terms, items) { 8 * NAME_WIDTH } else { 0 };
        let width = items.iter().map(width).sum::<usize>() + bonus;
        Some(Stretch { width, length: items.len(), places })
    }

    /// The longest span of `items` with whole literals, closed brackets, and no padding.
    fn unit(&self, items: &[Term], places: &[Occurrence]) -> Option<Range<usize>> {
        let can_cut = |at: usize, inner: Term| {
            let goes_on = |c: char| c.is_alphanumeric() || !self.terms.is_letter(inner);
            let splits_text = |&place: &Occurrence| {
                let char_at = |offset| self.terms.char(self.item(place, offset)?);
                [at as isize - 1, at as isize]
                    .into_iter()
                    .all(|at| char_at(at).is_some_and(goes_on))
            };
            is_delimiter(&self.terms, inner)
                || !(is_blank(&self.terms, &self.bodies, inner) || places.iter().any(splits_text))
        };
        let starts = (0..items.len()).filter(|&at| can_cut(at, items[at])).take(TRIES);
        let ends = (1..=items.len()).rev().filter(|&at| can_cut(at, items[at - 1])).take(TRIES);
        starts
            .flat_map(|from| ends.clone().map(move |to| from..to))
            .filter(|span| span.len() > 1 && is_balanced(&self.terms, &items[span.clone()]))
            .max_by_key(|span| (span.len(), Reverse(span.start)))
    }

    fn item(&self, (term, at): Occurrence, offset: isize) -> Option<Term> {
        self.terms[term].parts().get(at.checked_add_signed(offset)?).copied()
    }
}
