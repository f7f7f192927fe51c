//! Steps that give names to what is repeated.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::cues::{is_balanced, is_blank, is_delimiter, is_enclosed};
use super::rules::Rules;
use super::terms::{NAME_WIDTH, Node, Term, Terms};

/// The most items in a named stretch.
const MAX_STRETCH: isize = 256;

/// The characters saved by naming something of `width` that is printed `uses` times.
fn saving(width: usize, uses: usize) -> usize {
    (width * uses.saturating_sub(1)).saturating_sub(NAME_WIDTH * (uses + 2))
}

/// A sequence, and a position in it.
type Place = (Term, usize);

impl Rules {
    /// Names each expression that is repeated often enough for its width.
    pub(super) fn share_terms(&mut self) {
        // `x?` and `x*` read best with the name on `x`, unless that is a mere class.
        let is_nameable = |terms: &Terms, node: &Node| match node {
            Node::Repeat(_, part) => matches!(terms[*part], Node::Class(_)),
            node => !matches!(node, Node::Rule(_)),
        };
        let uses = self.uses(|node| is_nameable(&self.terms, node));
        let live = self.live().0;
        let owners: FxHashMap<Term, usize> =
            live.iter().rev().map(|&r| (self.bodies[r], r)).collect();
        let mut owned = Vec::new();
        self.rewrite(Terms::choice, |rules, old, new| {
            if rules.terms.is_text(new)
                || uses[&old] < 2
                || !is_nameable(&rules.terms, &rules.terms[old])
            {
                new
            } else if let Some(&owner) = owners.get(&old) {
                owned.push((owner, new));
                rules.terms.rule(owner)
            } else if saving(rules.terms.width(new), uses[&old]) > 0 {
                rules.define(new)
            } else {
                new
            }
        });
        owned.into_iter().for_each(|(owner, body)| self.bodies[owner] = body);
    }

    /// Names stretches that several sequences have in common.
    pub(super) fn share_stretches(&mut self) {
        let mut pairs: IndexMap<&[Term], Vec<Place>, FxBuildHasher> = IndexMap::default();
        for term in self.live().1 {
            if let Node::Sequence(items) = &self.terms[term] {
                (items.windows(2).enumerate())
                    .for_each(|(at, pair)| pairs.entry(pair).or_default().push((term, at)));
            }
        }
        // A pair that always follows another belongs to that one's stretch.
        let is_first = |places: &&Vec<Place>| {
            let before =
                |&(term, at): &Place| self.terms[term].parts().get(at.checked_sub(1)?..=at);
            let pair = before(&places[0]).filter(|&pair| pairs[pair].len() == places.len());
            pair.is_none_or(|pair| places.iter().any(|place| before(place) != Some(pair)))
        };
        let firsts = pairs.values().filter(|places| places.len() > 1).filter(is_first);
        let mut repeats: Vec<_> = firsts.filter_map(|p| self.stretch(p.clone())).collect();
        repeats.sort_by_key(|(width, _, places)| Reverse(saving(*width, places.len())));

        let mut taken: FxHashSet<Place> = FxHashSet::default();
        let mut replacements: FxHashMap<Term, Vec<(usize, usize, usize)>> = FxHashMap::default();
        let mut chosen = 0;
        for (width, length, mut places) in repeats {
            let cells = |(term, at): Place| (at..at + length).map(move |at| (term, at));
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

    /// The width, length and places of the longest stretch that goes through all of `places`.
    fn stretch(&self, mut places: Vec<Place>) -> Option<(usize, usize, Vec<Place>)> {
        let before = |&(term, at): &Place| self.terms[term].parts().get(at.checked_sub(1)?);
        for _ in 0..MAX_STRETCH / 2 {
            if places.iter().any(|p| before(p).is_none() || before(p) != before(&places[0])) {
                break;
            }
            places.iter_mut().for_each(|place| place.1 -= 1);
        }
        let item = |&(term, at): &Place, offset: isize| {
            self.terms[term].parts().get(at.checked_add_signed(offset)?).copied()
        };
        let first = places[0];
        let agree = |offset: isize| {
            item(&first, offset).filter(|&own| places.iter().all(|p| item(p, offset) == Some(own)))
        };
        let items: Vec<Term> = (0..MAX_STRETCH).map_while(agree).collect();

        // It must look like a unit: whole literals, closed brackets, and no padding at either end.
        let can_end = |at: usize, edge: Term| {
            let splits_text = |place: &Place| {
                let sides = [at as isize - 1, at as isize].map(|offset| item(place, offset));
                let is_word = self.terms.is_letter(edge);
                sides.iter().all(|side| {
                    side.and_then(|side| self.terms.char(side))
                        .is_some_and(|c| !is_word || c.is_alphanumeric())
                })
            };
            is_delimiter(&self.terms, edge)
                || !(is_blank(&self.terms, &self.bodies, edge) || places.iter().any(splits_text))
        };
        let starts: Vec<usize> =
            (0..items.len()).filter(|&at| can_end(at, items[at])).take(4).collect();
        let ends: Vec<usize> =
            (1..=items.len()).rev().filter(|&at| can_end(at, items[at - 1])).take(4).collect();
        let spans = starts.iter().flat_map(|&from| ends.iter().map(move |&to| from..to));
        let span = spans
            .filter(|span| span.len() > 1 && is_balanced(&self.terms, &items[span.clone()]))
            .max_by_key(|span| (span.len(), Reverse(span.start)))?;

        let width = |&item: &Term| self.terms.char(item).map_or(self.terms.width(item), |_| 2);
        let stretch = &items[span.clone()];
        if stretch.iter().all(|&item| self.terms.char(item).is_some()) {
            return None;
        }
        places.iter_mut().for_each(|place| place.1 += span.start);
        // Enclosed text is a unit to any reader, so it goes first and may be short.
        let bonus = if is_enclosed(&self.terms, stretch) { 8 * NAME_WIDTH } else { 0 };
        Some((stretch.iter().map(width).sum::<usize>() + bonus, span.len(), places))
    }

    /// Names alternatives that several choices have in common.
    pub(super) fn share_alternatives(&mut self) {
        let mut choices: IndexMap<Term, Vec<Term>, FxBuildHasher> = IndexMap::default();
        for term in self.live().1 {
            if let Node::Choice(alternatives) = &self.terms[term] {
                alternatives.iter().for_each(|&part| choices.entry(part).or_default().push(term));
            }
        }
        let mut groups: IndexMap<Vec<Term>, Vec<Term>, FxBuildHasher> = IndexMap::default();
        choices.into_iter().for_each(|(part, users)| groups.entry(users).or_default().push(part));
        let mut group_of: FxHashMap<Term, usize> = FxHashMap::default();
        for (index, (users, parts)) in groups.iter().enumerate() {
            let width = parts.iter().map(|&part| self.terms.width(part) + 2).sum();
            if parts.len() > 1 && saving(width, users.len()) > 0 {
                group_of.extend(parts.iter().map(|&part| (part, index)));
            }
        }

        let mut names = vec![None; groups.len()];
        self.rewrite_parts(|rules, old, parts| {
            let Node::Choice(before) = rules.terms[old].clone() else { return };
            let after = parts.clone();
            for (part, group) in parts.iter_mut().zip(before.iter().map(|old| group_of.get(old))) {
                let Some(&group) = group else { continue };
                *part = *names[group].get_or_insert_with(|| {
                    let is_member = |&(old, _): &(&Term, &Term)| group_of.get(old) == Some(&group);
                    let members = before.iter().zip(&after).filter(is_member).map(|(_, &new)| new);
                    let body = rules.terms.choice(&members.collect::<Vec<_>>());
                    rules.define(body)
                });
            }
        });
    }
}
