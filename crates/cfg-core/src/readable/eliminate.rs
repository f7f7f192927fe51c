//! State elimination: nonterminals that only ever end a rule become regular expressions.
//!
//! States with one successor go first. That collapses a token from its end backwards, whatever
//! follows it, so the copies of a token in different contexts come out as one expression.

use std::collections::{BTreeMap, BTreeSet};

use super::fold::Bodies;
use super::rules::{MAX_DEPTH, MAX_ITEMS};
use super::terms::{EMPTY, Term, TermNode, Terms};
use crate::grammar::Operator;

/// The target of an edge that ends its rule.
const EXIT: usize = usize::MAX;

/// A state with several successors keeps its name if more text than this would be copied.
const MAX_COPIED: usize = 120;

/// The expression of each nonterminal that is still used. After `budget` work, states stay.
pub(super) fn eliminate(rules: &[Bodies], terms: &mut Terms, budget: usize) -> Vec<Term> {
    let mut graph = RuleGraph::new(rules, terms);
    let mut agenda: BTreeSet<(Cost, usize)> = BTreeSet::new();
    let mut costs: Vec<Option<Cost>> = vec![None; rules.len()];
    for state in (0..rules.len()).filter(|&state| !graph.sources[state].is_empty()) {
        agenda.insert((*costs[state].insert(graph.cost(state)), state));
    }
    while let Some((cost, state)) = agenda.pop_first() {
        costs[state] = None;
        let neighbours: Vec<usize> =
            graph.sources[state].iter().chain(graph.edges[state].keys()).copied().collect();
        graph.terms.work += neighbours.len();
        let is_cheap = !cost.branches || cost.copied <= MAX_COPIED;
        if is_cheap && graph.terms.work < budget && graph.is_small(state) {
            graph.bypass(state);
        } else {
            graph.call(state);
        }
        for neighbour in neighbours {
            if let Some(Some(cost)) = costs.get_mut(neighbour) {
                agenda.remove(&(*cost, neighbour));
                *cost = graph.cost(neighbour);
                agenda.insert((*cost, neighbour));
            }
        }
    }
    graph.edges.iter().map(|edges| edges.get(&EXIT).copied().unwrap_or(EMPTY)).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    branches: bool,
    /// The width of the labels that bypassing the state would copy.
    copied: usize,
}

struct RuleGraph<'t> {
    terms: &'t mut Terms,
    /// For each state, the label on the way to each successor.
    edges: Vec<BTreeMap<usize, Term>>,
    sources: Vec<BTreeSet<usize>>,
}

impl<'t> RuleGraph<'t> {
    fn new(rules: &[Bodies], terms: &'t mut Terms) -> Self {
        let rule =
            |terms: &Terms, term| if let TermNode::Rule(n) = terms[term] { Some(n) } else { None };
        let (mut is_used, mut is_called) = (vec![false; rules.len()], vec![false; rules.len()]);
        (is_used[0], is_called[0]) = (true, true);
        let mut agenda = vec![0];
        while let Some(head) = agenda.pop() {
            for (body, at) in rules[head].iter().flat_map(|b| (0..b.len()).map(move |at| (b, at))) {
                let Some(used) = rule(terms, body[at]) else { continue };
                is_called[used] |= at + 1 < body.len();
                agenda.extend((!std::mem::replace(&mut is_used[used], true)).then_some(used));
            }
        }

        let (edges, sources) =
            (vec![BTreeMap::new(); rules.len()], vec![BTreeSet::new(); rules.len()]);
        let mut graph = Self { terms, edges, sources };
        for (head, bodies) in rules.iter().enumerate().filter(|&(head, _)| is_used[head]) {
            let mut labels: BTreeMap<usize, Vec<Term>> = BTreeMap::new();
            for body in bodies {
                let next = body.last().and_then(|&last| rule(graph.terms, last));
                let next = next.filter(|&next| !is_called[next]);
                let label = graph.terms.sequence(&body[..body.len() - usize::from(next.is_some())]);
                labels.entry(next.unwrap_or(EXIT)).or_default().push(label);
            }
            labels.into_iter().for_each(|(next, labels)| graph.connect(head, labels, next));
        }
        graph
    }

    fn connect(&mut self, from: usize, mut labels: Vec<Term>, to: usize) {
        labels.extend(self.edges[from].get(&to));
        self.edges[from].insert(to, self.terms.factored(&labels));
        if to != EXIT && to != from {
            self.sources[to].insert(from);
        }
    }

    fn cost(&self, state: usize) -> Cost {
        let width = |label: &Term| self.terms.width(*label) + 2;
        let own = self.edges[state].get(&state).map_or(0, width);
        let ins = self.sources[state].len();
        let outs = self.edges[state].len() - usize::from(own > 0);
        if outs <= 1 || ins > MAX_COPIED || outs > MAX_COPIED {
            return Cost { branches: outs > 1, copied: ins * outs };
        }
        let into: usize = self.sources[state].iter().map(|&s| width(&self.edges[s][&state])).sum();
        let out = self.edges[state].values().map(width).sum::<usize>() - own;
        let copied = (into + own) * (outs - 1) + (out + own * outs) * ins.saturating_sub(1);
        Cost { branches: true, copied }
    }

    fn is_small(&self, state: usize) -> bool {
        let into = self.sources[state].iter().map(|&source| &self.edges[source][&state]);
        self.edges[state].values().chain(into).all(|&label| {
            self.terms.depth(label) < MAX_DEPTH && self.terms[label].parts().len() < MAX_ITEMS
        })
    }

    /// Joins each edge into `state` with each edge out of it.
    fn bypass(&mut self, state: usize) {
        let mut outs = std::mem::take(&mut self.edges[state]);
        let own = outs.remove(&state).unwrap_or(EMPTY);
        let own = self.terms.repeat(Operator::Star, own);
        outs.keys().filter(|&&to| to != EXIT).for_each(|&to| _ = self.sources[to].remove(&state));
        for (from, into) in self.detach(state) {
            for (&to, &out) in &outs {
                let label = self.terms.sequence(&[into, own, out]);
                self.connect(from, vec![label], to);
            }
        }
    }

    /// Keeps `state` as a rule, which the edges into it then name.
    fn call(&mut self, state: usize) {
        let own = self.edges[state].remove(&state).map(|label| (state, label));
        let rule = self.terms.rule(state);
        for (from, into) in self.detach(state).into_iter().chain(own) {
            let label = self.terms.sequence(&[into, rule]);
            self.connect(from, vec![label], EXIT);
        }
    }

    /// Removes the edges from other states into `state`, and returns their sources and labels.
    fn detach(&mut self, state: usize) -> Vec<(usize, Term)> {
        let sources = std::mem::take(&mut self.sources[state]).into_iter();
        sources.filter_map(|from| Some((from, self.edges[from].remove(&state)?))).collect()
    }
}
