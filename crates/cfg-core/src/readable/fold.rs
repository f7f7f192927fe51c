//! Undoing the copying that Greibach form demands.
//!
//! A rule must start with a terminal, so `A → B γ` appears as a copy of all of `B`'s rules, each
//! followed by `γ`. That is also how a number ends: its last states copy the rules of whatever
//! may follow it.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::terms::{Term, Terms};
use crate::grammar::Nonterminal;
use crate::ranges::RangeSet;
use crate::simple::{Lead, SimpleGrammar};

/// The bodies of one nonterminal, each a list of classes and rules.
pub(super) type Bodies = Vec<Vec<Term>>;

/// No more nonterminals than this are tried for one body.
const MAX_CANDIDATES: usize = 16;

/// The rules of each nonterminal, sorted.
///
/// A class that leads to a looping nonterminal is split along the loop's class, or it would hide
/// the copy of that loop: `[% ] A` is `"%" A | " " A` if `A → " " A`.
pub(super) fn bodies(grammar: &SimpleGrammar, terms: &mut Terms) -> Vec<Bodies> {
    let own_loop = |head| {
        grammar.rules_of(head).iter().find_map(|rule| match &rule.lead {
            Lead::Class(class) if rule.tail[..] == [head] => Some(class),
            _ => None,
        })
    };
    let loops: Vec<Option<&RangeSet>> = grammar.nonterminals().map(own_loop).collect();
    let of = |head| {
        let mut bodies = Bodies::new();
        for rule in grammar.rules_of(head) {
            let Lead::Class(class) = &rule.lead else {
                bodies.push(Vec::new());
                continue;
            };
            let tail: Vec<Term> = rule.tail.iter().map(|&n| terms.rule(n)).collect();
            let inner = rule.tail.first().and_then(|next| loops[next.index()]);
            let inner = inner.filter(|inner| inner.is_subset(class)).unwrap_or(class);
            for part in [inner.clone(), class.difference(inner)] {
                if !part.is_empty() {
                    bodies.push([&[terms.class(part)], &tail[..]].concat());
                }
            }
        }
        bodies.sort_unstable();
        bodies
    };
    grammar.nonterminals().map(of).collect()
}

/// Replaces each copy by the nonterminal that it was made from. New nonterminals stand for what
/// is left of a nonterminal without its loops, since that is often what was copied.
pub(super) fn fold(rules: Vec<Bodies>, terms: &mut Terms) -> Vec<Bodies> {
    let original = rules.len();
    let rules = with_cores(rules, terms);

    // Each nonterminal is filed under its rarest body, so that few are tried in vain.
    let mut counts: FxHashMap<&[Term], usize> = FxHashMap::default();
    rules.iter().flatten().for_each(|body| *counts.entry(body).or_default() += 1);
    let mut index: FxHashMap<&[Term], Vec<usize>> = FxHashMap::default();
    for (source, bodies) in rules.iter().enumerate().filter(|(_, bodies)| bodies.len() > 1) {
        let nonempty = bodies.iter().filter(|body| !body.is_empty());
        if let Some(key) = nonempty.min_by_key(|body| (counts[&body[..]], Reverse(body.len()))) {
            index.entry(key).or_default().push(source);
        }
    }
    let longest = index.keys().map(|key| key.len()).max().unwrap_or(0);

    let fold_one = |(head, bodies): (usize, &Bodies)| {
        let mut copies = Vec::new();
        for (key, rest) in
            bodies.iter().flat_map(|b| (1..=b.len().min(longest)).map(|at| b.split_at(at)))
        {
            for &source in index.get(key).into_iter().flatten().take(MAX_CANDIDATES) {
                let find = |body: &Vec<Term>| bodies.binary_search(&[body, rest].concat()).ok();
                if source != head
                    && (source < original || rest.is_empty())
                    && let Some(copy) = rules[source].iter().map(find).collect::<Option<Vec<_>>>()
                {
                    copies.push((copy, source, rest));
                }
            }
        }
        copies.sort_by_key(|(copy, _, rest)| (Reverse(copy.len()), rest.len()));
        let mut left: Vec<Option<Vec<Term>>> = bodies.iter().cloned().map(Some).collect();
        for (copy, source, rest) in copies {
            if copy.iter().all(|&at| left[at].is_some()) {
                copy.iter().for_each(|&at| left[at] = None);
                left.push(Some([&[terms.rule(Nonterminal::new(source))], rest].concat()));
            }
        }
        left.into_iter().flatten().collect()
    };
    rules.iter().enumerate().map(fold_one).collect()
}

fn with_cores(mut rules: Vec<Bodies>, terms: &mut Terms) -> Vec<Bodies> {
    let mut known: IndexSet<Bodies, FxBuildHasher> = rules.iter().cloned().collect();
    for head in 0..rules.len() {
        let itself = terms.rule(Nonterminal::new(head));
        let core: Bodies =
            rules[head].iter().filter(|b| b.last() != Some(&itself)).cloned().collect();
        if core.len() > 1 && known.insert(core.clone()) {
            rules.push(core);
        }
    }
    rules
}
