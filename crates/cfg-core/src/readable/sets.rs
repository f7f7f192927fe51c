//! Rules as sets of alternatives: one rule for one language, and no alternative twice.
//!
//! How alternatives are grouped under names is an accident of how a grammar was made. So each rule
//! is first spelled out as a flat set. Rules with one language are merged, covered alternatives are
//! dropped, and the sets are then written anew in terms of each other.

use std::cell::Cell;
use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::inclusion::Inclusion;
use super::rules::{RegularRules, START};
use super::terms::{EMPTY, NAME_WIDTH, Term, TermNode, Terms};
use crate::grammar::Nonterminal;
use crate::graph;

/// Flat sets can be quadratic in the grammar. Past this many members in all, they are not made.
const MAX_MEMBERS: usize = 300_000;
/// Merging shows more to merge, and seldom for more rounds than this.
const MAX_MERGES: usize = 4;
/// A member of more sets than this does not by itself bring two of them together.
const MAX_HOSTS: usize = 200;
/// The most rounds of naming common subsets. Each may make new ones of the names.
const MAX_EXTRACTIONS: usize = 12;

/// Rules, each with its alternatives in order.
type Sets = Vec<(Nonterminal, Vec<Term>)>;

impl RegularRules {
    /// Merges equivalent rules, drops covered alternatives, and names each set in its supersets.
    pub(super) fn simplify_sets(&mut self, budget: &Cell<usize>) {
        self.name_groups();
        for round in 1.. {
            let Some(mut sets) = self.flat_sets() else { return };
            let Some(mut inclusion) = Inclusion::new(self, &sets, budget) else { return };
            let classes = self.classes(&sets, &inclusion);
            if round <= MAX_MERGES && budget.get() > 0 && self.merge(&sets, &classes) {
                continue;
            }
            self.drop_covered(&mut sets, &mut inclusion);
            return self.nest(&sets, &classes, &inclusion);
        }
    }

    /// Gives every choice a rule, so that it can be compared.
    fn name_groups(&mut self) {
        let mut names: FxHashMap<Term, Term> = FxHashMap::default();
        self.rewrite_parts(|rules, old, parts| {
            if matches!(rules.terms[old], TermNode::Choice(_)) {
                return;
            }
            for part in parts {
                if !rules.terms.is_optional(*part) && rules.terms.members(*part).len() > 1 {
                    *part = *names.entry(*part).or_insert_with(|| rules.define(*part));
                }
            }
        });
    }

    /// The rules that stand in sequences, with the alternatives of the rules that they name alone.
    fn flat_sets(&mut self) -> Option<Sets> {
        let mut rules: IndexSet<Nonterminal, FxBuildHasher> = [START].into_iter().collect();
        let mut members: FxHashMap<Term, Vec<Term>> = FxHashMap::default();
        let mut visited: IndexSet<Term, FxBuildHasher> = IndexSet::default();
        let (mut sets, mut size) = (Sets::new(), 0);
        while let Some(&rule) = rules.get_index(sets.len()) {
            let mut inner: IndexSet<Nonterminal, FxBuildHasher> = [rule].into_iter().collect();
            let (mut set, mut next) = (Vec::new(), 0);
            while let Some(body) = inner.get_index(next).map(|&rule| self.bodies[rule]) {
                next += 1;
                for &member in &*members.entry(body).or_insert_with(|| self.terms.members(body)) {
                    size += 1;
                    match self.terms[member] {
                        TermNode::Rule(named) if !self.is_kept(named) => _ = inner.insert(named),
                        TermNode::Rule(named) if named == rule && !self.is_opaque(rule) => {}
                        _ => set.push(member),
                    }
                }
            }
            if size > MAX_MEMBERS {
                return None;
            }
            set.sort_unstable();
            set.dedup();
            for &member in set.iter().filter(|&&member| visited.insert(member)) {
                rules.extend(self.mentioned(member));
            }
            self.terms.rule(rule);
            sets.push((rule, set));
        }
        Some(sets)
    }

    /// The places in `sets` of rules with one language, each class before those that include it.
    fn classes(&self, sets: &Sets, inclusion: &Inclusion) -> Vec<Vec<usize>> {
        let smaller = (0..sets.len()).filter(|&small| !self.is_opaque(sets[small].0));
        let pairs = smaller.flat_map(|small| (0..sets.len()).map(move |large| (large, small)));
        let edges =
            pairs.filter(|&(large, small)| inclusion.is_within(sets[small].0, sets[large].0));
        graph::components(sets.len(), edges)
    }

    /// Gives one rule of each class the alternatives of all, since its own may rest on the others.
    fn merge(&mut self, sets: &Sets, classes: &[Vec<usize>]) -> bool {
        let mut merged = FxHashMap::default();
        for class in classes {
            let is_fixed = |place: usize| sets[place].0 == START || self.is_kept(sets[place].0);
            let Some(&first) = class.iter().min_by_key(|&&place| (!is_fixed(place), place)) else {
                continue;
            };
            let others: Vec<usize> =
                class.iter().copied().filter(|&p| p != first && !is_fixed(p)).collect();
            if !others.is_empty() {
                let all: Vec<Term> =
                    others.iter().chain([&first]).flat_map(|&p| sets[p].1.clone()).collect();
                self.bodies[sets[first].0] = self.terms.choice(&all);
                let name = self.terms.rule(sets[first].0);
                merged.extend(others.iter().map(|&place| (self.terms.rule(sets[place].0), name)));
            }
        }
        self.rewrite(Terms::choice, |_, old, new| merged.get(&old).copied().unwrap_or(new));
        !merged.is_empty()
    }

    /// Longer alternatives go first, and in the same order everywhere, so that the sets stay alike.
    fn drop_covered(&self, sets: &mut Sets, inclusion: &mut Inclusion) {
        let mut hosts: IndexMap<Term, Vec<Nonterminal>, FxBuildHasher> = IndexMap::default();
        for (rule, set) in &*sets {
            set.iter().for_each(|&member| hosts.entry(member).or_default().push(*rule));
        }
        hosts.retain(|&member, _| !matches!(self.terms[member], TermNode::Rule(_)));
        hosts.sort_by_cached_key(|&member, hosts| {
            (Reverse(self.terms.items(member).len()), hosts.len(), member)
        });
        let places: FxHashMap<Nonterminal, usize> = sets.iter().map(|set| set.0).zip(0..).collect();
        for (member, hosts) in hosts {
            for host in inclusion.remove_where_covered(member, &hosts) {
                sets[places[&host]].1.retain(|&other| other != member);
            }
        }
    }

    /// Writes each set with the names of those that it includes, greedily. A set names only sets
    /// of earlier classes, so no alternative is lost in a circle.
    fn nest(&mut self, sets: &Sets, classes: &[Vec<usize>], inclusion: &Inclusion) {
        let mut earlier: Vec<&(Nonterminal, Vec<Term>)> = Vec::new();
        for class in classes {
            for (rule, set) in class.iter().map(|&place| &sets[place]) {
                let mut within = earlier.clone();
                within.retain(|(other, _)| inclusion.is_within(*other, *rule));
                let (mut rest, mut names) = (set.clone(), Vec::new());
                loop {
                    let saving = |other: Nonterminal| {
                        let covered =
                            rest.iter().filter(|&&member| inclusion.covers(other, member));
                        covered.map(|&member| self.terms.width(member) + 2).sum::<usize>()
                    };
                    let savings = within
                        .iter()
                        .map(|(other, subset)| (saving(*other), Reverse(subset.len()), *other));
                    let Some((_, _, other)) = savings.max().filter(|best| best.0 > 2 * NAME_WIDTH)
                    else {
                        break;
                    };
                    rest.retain(|&member| !inclusion.covers(other, member));
                    names.push(self.terms.rule(other));
                }
                self.bodies[*rule] = self.terms.choice(&[names, rest].concat());
            }
            earlier.extend(
                class.iter().map(|&place| &sets[place]).filter(|set| !self.is_opaque(set.0)),
            );
        }
    }

    /// Names the alternatives that several rules have in common, the greatest saving first.
    pub(super) fn extract_subsets(&mut self) {
        let bodies =
            self.live_rules().into_iter().map(|rule| (rule, self.bodies[rule])).collect::<Vec<_>>();
        let mut sets: Sets =
            bodies.into_iter().map(|(rule, body)| (rule, self.terms.members(body))).collect();
        for _ in 0..MAX_EXTRACTIONS {
            let mut is_changed = false;
            for subset in self.shared_subsets(&sets) {
                let has_all =
                    |set: &[Term]| subset.iter().all(|member| set.binary_search(member).is_ok());
                let hosts: Vec<usize> =
                    (0..sets.len()).filter(|&place| has_all(&sets[place].1)).collect();
                let is_exact = |&&place: &&usize| {
                    sets[place].1.len() == subset.len() && !self.is_opaque(sets[place].0)
                };
                let owner = hosts.iter().find(is_exact).map(|&place| sets[place].0);
                if self.subset_saving(&subset, hosts.len(), owner.is_some()) == 0 {
                    continue;
                }
                let owner = owner.unwrap_or_else(|| {
                    let new = self.bodies.push(EMPTY);
                    sets.push((new, subset.clone()));
                    new
                });
                let name = self.terms.rule(owner);
                for place in
                    hosts.into_iter().filter(|&place| sets[place].0 != owner).collect::<Vec<_>>()
                {
                    let set = &mut sets[place].1;
                    set.retain(|member| subset.binary_search(member).is_err());
                    set.push(name);
                    set.sort_unstable();
                    set.dedup();
                }
                is_changed = true;
            }
            if !is_changed {
                break;
            }
        }
        sets.into_iter().for_each(|(rule, set)| self.bodies[rule] = self.terms.choice(&set));
    }

    /// The intersections of pairs of sets, those that promise most first.
    fn shared_subsets(&self, sets: &Sets) -> Vec<Vec<Term>> {
        let mut hosts: IndexMap<Term, Vec<usize>, FxBuildHasher> = IndexMap::default();
        for (place, (_, set)) in sets.iter().enumerate() {
            let free =
                set.iter().filter(|&&member| member != EMPTY && !self.terms.is_paired(member));
            free.for_each(|&member| hosts.entry(member).or_default().push(place));
        }
        hosts.sort_unstable_keys();
        let mut pairs: IndexMap<(usize, usize), Vec<Term>, FxBuildHasher> = IndexMap::default();
        for (&member, hosts) in hosts.iter().filter(|(_, hosts)| hosts.len() <= MAX_HOSTS) {
            for (index, &one) in hosts.iter().enumerate() {
                hosts[..index]
                    .iter()
                    .for_each(|&other| pairs.entry((other, one)).or_default().push(member));
            }
        }
        let subsets: IndexSet<Vec<Term>, FxBuildHasher> = pairs.into_values().collect();
        let mut subsets = Vec::from_iter(subsets);
        subsets.sort_by_cached_key(|subset| {
            let has_all =
                |&&place: &&usize| subset.iter().all(|m| sets[place].1.binary_search(m).is_ok());
            Reverse(self.subset_saving(
                subset,
                hosts[&subset[0]].iter().filter(has_all).count(),
                false,
            ))
        });
        subsets
    }

    /// What a name for `subset` saves in so many `hosts`. A new rule costs a line.
    fn subset_saving(&self, subset: &[Term], hosts: usize, is_named: bool) -> usize {
        if matches!(*subset, [only] if self.terms.depth(only) == 0) {
            return 0;
        }
        let width: usize = subset.iter().map(|&member| self.terms.width(member) + 2).sum();
        let names = if is_named {
            hosts.saturating_sub(1)
        } else {
            hosts + if subset.len() == 1 { 1 } else { 4 }
        };
        (width * hosts.saturating_sub(1)).saturating_sub(names * (NAME_WIDTH + 1))
    }
}
