//! [State elimination](crate::elimination): nonterminals that only ever end a rule become regular
//! expressions.
//!
//! States with one successor go first. That collapses a token from its end backwards, whatever
//! follows it, so the copies of a token in different contexts come out as one expression.

use std::collections::BTreeMap;
use std::convert::Infallible;

use super::fold::Bodies;
use super::rules::{MAX_DEPTH, MAX_ITEMS};
use super::terms::{EMPTY, Term, TermNode, Terms};
use crate::elimination::{EXIT, Gnfa, KleeneAlgebra};
use crate::grammar::{Nonterminal, Operator};

/// A state with several successors keeps its name if more text than this would be copied.
const MAX_COPIED: usize = 120;

/// The expression of each nonterminal that is still used. After `budget` work, states stay.
pub(super) fn eliminate(rules: &[Bodies], terms: &mut Terms, budget: usize) -> Vec<Term> {
    let mut graph = RuleGraph::of_rules(rules, terms);
    let Ok(()) = graph.eliminate(graph.targets(), RuleGraph::cost, |graph, state, cost| {
        graph.algebra.work += graph.sources[state].len() + graph.edges[state].len();
        let is_cheap = !cost.branches || cost.copied <= MAX_COPIED;
        if is_cheap && graph.algebra.work < budget && graph.is_small(state) {
            graph.bypass(state);
        } else {
            graph.call(state);
        }
        Ok::<_, Infallible>(())
    });
    graph.edges.iter().map(|edges| edges.get(&EXIT).copied().unwrap_or(EMPTY)).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct EliminationCost {
    branches: bool,
    /// The width of the labels that bypassing the state would copy.
    copied: usize,
}

impl KleeneAlgebra for Terms {
    type Label = Term;

    fn or(&mut self, old: Term, new: Term) -> Term {
        self.factored(&[old, new])
    }

    fn path(&mut self, &first: &Term, repeated: Option<&Term>, &last: &Term) -> Term {
        let repeated = repeated.map_or(EMPTY, |&term| self.repeat(Operator::Star, term));
        self.sequence(&[first, repeated, last])
    }
}

/// A state is a rule, and an edge leads to the rule that ends one of its bodies.
type RuleGraph<'t> = Gnfa<'t, Terms>;

impl<'t> RuleGraph<'t> {
    fn of_rules(rules: &[Bodies], terms: &'t mut Terms) -> Self {
        let rule = |terms: &Terms, term| {
            if let TermNode::Rule(n) = terms[term] { Some(n.index()) } else { None }
        };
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

        let mut graph = Self::new(rules.len(), terms);
        for (head, bodies) in rules.iter().enumerate().filter(|&(head, _)| is_used[head]) {
            let mut labels: BTreeMap<usize, Vec<Term>> = BTreeMap::new();
            for body in bodies {
                let next = body.last().and_then(|&last| rule(graph.algebra, last));
                let next = next.filter(|&next| !is_called[next]);
                let label =
                    graph.algebra.sequence(&body[..body.len() - usize::from(next.is_some())]);
                labels.entry(next.unwrap_or(EXIT)).or_default().push(label);
            }
            for (next, labels) in labels {
                let label = graph.algebra.factored(&labels);
                graph.connect(head, label, next);
            }
        }
        graph
    }

    fn cost(&self, state: usize) -> EliminationCost {
        let width = |label: &Term| self.algebra.width(*label) + 2;
        let own = self.edges[state].get(&state).map_or(0, width);
        let ins = self.sources[state].len();
        let outs = self.out_degree(state);
        if outs <= 1 || ins > MAX_COPIED || outs > MAX_COPIED {
            return EliminationCost { branches: outs > 1, copied: ins * outs };
        }
        let into: usize = self.sources[state].iter().map(|&s| width(&self.edges[s][&state])).sum();
        let out = self.edges[state].values().map(width).sum::<usize>() - own;
        let copied = (into + own) * (outs - 1) + (out + own * outs) * ins.saturating_sub(1);
        EliminationCost { branches: true, copied }
    }

    fn is_small(&self, state: usize) -> bool {
        let into = self.sources[state].iter().map(|&source| &self.edges[source][&state]);
        self.edges[state].values().chain(into).all(|&label| {
            self.algebra.depth(label) < MAX_DEPTH && self.algebra[label].parts().len() < MAX_ITEMS
        })
    }

    /// Keeps `state` as a rule, which the edges into it then name.
    fn call(&mut self, state: usize) {
        let own = self.edges[state].remove(&state).map(|label| (state, label));
        let rule = self.algebra.rule(Nonterminal::new(state));
        for (from, into) in self.detach(state).into_iter().chain(own) {
            let label = self.algebra.sequence(&[into, rule]);
            self.connect(from, label, EXIT);
        }
    }
}
