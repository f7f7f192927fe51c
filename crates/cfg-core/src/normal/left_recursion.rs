//! Left recursion as repetition, with every other rule left as it is.
//!
//! The nonterminals that begin with each other are a system of equations `A = B α | β`. One at a
//! time is solved by Arden's rule, `A = A α | β` giving `β α*`, and put into the others, as in
//! Paull's algorithm. That is [state elimination](crate::elimination) on an automaton that reads
//! from right to left, with an edge from `A` to `B` for `α`, and to the exit for `β`.
//!
//! The coefficients stay shared groups, so the size is at most cubic in the number of nonterminals
//! in the system. Empty words are set apart first, since they hide left recursion and would make a
//! repetition loop.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::assembly::Budget;
use crate::builder::GrammarBuilder;
use crate::elimination::{EXIT, Gnfa, KleeneAlgebra};
use crate::grammar::{Body, Grammar, Nonterminal, Operator, Symbol};
use crate::run::LimitExceeded;

pub(super) fn remove(grammar: &Grammar) -> Result<Grammar, LimitExceeded> {
    let systems = grammar.left_recursive_components();
    let mut rewriter = Rewriter {
        grammar,
        builder: grammar.to_builder_without_rules(),
        budget: Budget::default(),
        nullable: grammar.nullable(),
        is_recursive: vec![false; grammar.nonterminals().len()],
        nonempty_copies: FxHashMap::default(),
        agenda: Vec::new(),
    };
    systems.iter().flatten().for_each(|n| rewriter.is_recursive[n.index()] = true);
    for head in grammar.nonterminals().filter(|n| !rewriter.is_recursive[n.index()]) {
        for rule in grammar.rules_of(head) {
            rewriter.builder.add(head, rule.body.iter().copied());
        }
        // As `x+`, a plus would loop for the same reason as the star that it ends in.
        let mut ends =
            grammar.rules_of(head).iter().filter_map(|rule| rule.nonterminals().next_back());
        match grammar.operator(head) {
            Some(Operator::Plus) if ends.any(|star| rewriter.is_recursive[star.index()]) => {}
            operator => operator.into_iter().for_each(|kind| rewriter.builder.mark(head, kind)),
        }
    }
    systems.iter().try_for_each(|system| rewriter.solve(system))?;
    while let Some((original, nonempty)) = rewriter.agenda.pop() {
        for rule in grammar.rules_of(original) {
            for body in rewriter.without_empty_word(&rule.body)? {
                rewriter.builder.add(nonempty, body);
            }
        }
    }
    Ok(rewriter.builder.finish(grammar.start()).trim())
}

/// Alternatives, none of which derives the empty word, and perhaps that word.
#[derive(Clone, Default)]
struct Sum {
    bodies: Vec<Body>,
    has_empty: bool,
}

/// For each member of a system that can begin the words of another, by its place in the system,
/// what follows it; and for [`EXIT`], the other alternatives.
type Equation = BTreeMap<usize, Sum>;

struct Rewriter<'g> {
    grammar: &'g Grammar,
    builder: GrammarBuilder,
    budget: Budget,
    nullable: Vec<bool>,
    is_recursive: Vec<bool>,
    /// For a nullable nonterminal, the one with all its other words.
    nonempty_copies: FxHashMap<Nonterminal, Nonterminal>,
    /// Those of `nonempty_copies` that are in no system, and still need their rules.
    agenda: Vec<(Nonterminal, Nonterminal)>,
}

impl KleeneAlgebra for Rewriter<'_> {
    type Label = Sum;

    fn or(&mut self, mut old: Sum, new: Sum) -> Sum {
        old.bodies.extend(new.bodies);
        Sum { has_empty: old.has_empty || new.has_empty, ..old }
    }

    /// The automaton reads from right to left, so the words are those of `last repeated* first`.
    fn path(&mut self, first: &Sum, repeated: Option<&Sum>, last: &Sum) -> Sum {
        let loops = repeated.filter(|loops| !loops.bodies.is_empty());
        let plus = loops.map(|loops| Body::from_elem(self.builder.plus(loops.bodies.clone()), 1));
        let after = self.product(&Sum { bodies: Vec::from_iter(plus), has_empty: true }, first);
        self.product(last, &after)
    }
}

impl Rewriter<'_> {
    /// Gives each member of `system` rules that are not left-recursive.
    fn solve(&mut self, system: &[Nonterminal]) -> Result<(), LimitExceeded> {
        let mut members = system.to_vec();
        members.sort_unstable();
        let mut automaton = Gnfa::new(members.len(), self);
        for &member in system {
            let rewriter = &mut *automaton.algebra;
            let nonempty = rewriter.nonempty(member);
            if nonempty != member {
                rewriter.builder.add(member, [nonempty.into()]).add(member, []);
            }
            let state = members.partition_point(|&other| other < member);
            for (corner, sum) in rewriter.equation(member, &members)? {
                automaton.connect(state, sum, corner);
            }
        }
        // Those that few others begin with go first, and so keep their rules as they are.
        let cost = |automaton: &Gnfa<Self>, state: usize| {
            let own = &automaton.edges[state];
            let users = automaton.sources[state].len() + usize::from(own.contains_key(&state));
            (users * own.len(), Reverse(state))
        };
        automaton.eliminate(0..members.len(), cost, |automaton, state, _| {
            let own = &automaton.edges[state];
            let size = |sum: &Sum| 1 + sum.bodies.len();
            for &user in &automaton.sources[state] {
                let copied = own.len() * size(&automaton.edges[user][&state]);
                automaton.algebra.budget.spend(copied + own.values().map(size).sum::<usize>())?;
            }
            automaton.algebra.define(&members, state, own);
            automaton.bypass(state);
            Ok(())
        })
    }

    /// The equation of the non-empty words of `head`, in a `system` that is sorted.
    fn equation(
        &mut self,
        head: Nonterminal,
        system: &[Nonterminal],
    ) -> Result<Equation, LimitExceeded> {
        let mut equation = Equation::new();
        let member = |symbol: &Symbol| system.binary_search(&symbol.as_nonterminal()?).ok();
        for rule in self.grammar.rules_of(head) {
            let corners = rule.left_corners(&self.nullable);
            if corners.iter().all(|corner| member(corner).is_none()) {
                let bodies = self.without_empty_word(&rule.body)?;
                equation.entry(EXIT).or_default().bodies.extend(bodies);
                continue;
            }
            for (at, corner) in corners.iter().enumerate() {
                let (sum, rest) = (
                    equation.entry(member(corner).unwrap_or(EXIT)).or_default(),
                    &rule.body[at + 1..],
                );
                if member(corner).is_some() {
                    sum.bodies.extend(self.without_empty_word(rest)?);
                    sum.has_empty |= rest.iter().all(|symbol| symbol.is_nullable(&self.nullable));
                } else {
                    sum.bodies.push(self.led_by(*corner, rest));
                }
            }
        }
        Ok(equation)
    }

    /// Gives the member of `system` at `place` its rules, by Arden's rule on its `equation`.
    fn define(&mut self, system: &[Nonterminal], place: usize, equation: &Equation) {
        let member = system[place];
        let head = self.nonempty(member);
        let mut loops = equation.get(&place).map_or(Vec::new(), |sum| sum.bodies.clone());
        let others = equation.range(..EXIT).filter(|(corner, _)| **corner != place);
        let mut bases = Vec::new();
        for (&corner, sum) in equation.range(EXIT..).chain(others) {
            let first = system.get(corner).map(|&corner| Symbol::from(self.nonempty(corner)));
            let rests = sum.bodies.iter().cloned().chain(sum.has_empty.then(Body::new));
            bases.extend(rests.map(|rest| first.into_iter().chain(rest).collect::<Body>()));
        }
        if loops.is_empty() {
            return bases.into_iter().for_each(|body| _ = self.builder.add(head, body));
        }
        // In `e ::= e "+" e | "-" e | "x"`, the loops of a last `e` can as well be those of the
        // whole. Saying so leaves a top-down parser one reading, where it had one for each tree.
        let mut last =
            Vec::from_iter(loops.iter_mut().chain(&mut bases).filter_map(|body| body.last_mut()));
        last.retain(|symbol| **symbol == head.into());
        let mut body = if last.is_empty() {
            self.builder.any_of(bases)
        } else {
            let operand = self.builder.fresh(&format!("{}_operand", self.grammar.name(member)));
            last.into_iter().for_each(|symbol| *symbol = operand.into());
            bases.into_iter().for_each(|body| _ = self.builder.add(operand, body));
            Body::from_elem(operand.into(), 1)
        };
        body.push(self.builder.star(loops));
        self.builder.add(head, body);
    }

    /// A word of `first` and then one of `second`.
    fn product(&mut self, first: &Sum, second: &Sum) -> Sum {
        let mut bodies = if first.has_empty { second.bodies.clone() } else { Vec::new() };
        if second.bodies.is_empty() {
            bodies.extend(first.bodies.iter().filter(|_| second.has_empty).cloned());
        } else if !first.bodies.is_empty() {
            let rest = second.bodies.iter().cloned().chain(second.has_empty.then(Body::new));
            let mut body = self.builder.any_of(first.bodies.clone());
            body.extend(self.builder.any_of(rest.collect()));
            bodies.push(body);
        }
        Sum { bodies, has_empty: first.has_empty && second.has_empty }
    }

    /// Alternatives for the words of `body` that are not empty.
    fn without_empty_word(&mut self, body: &[Symbol]) -> Result<Vec<Body>, LimitExceeded> {
        if !body.iter().all(|symbol| symbol.is_nullable(&self.nullable)) {
            return Ok(vec![body.into()]);
        }
        self.budget.spend(body.len() * body.len())?;
        Ok((0..body.len()).map(|at| self.led_by(body[at], &body[at + 1..])).collect())
    }

    /// A word of `first` that is not empty, and then `rest`.
    fn led_by(&mut self, first: Symbol, rest: &[Symbol]) -> Body {
        let first = first.as_nonterminal().map_or(first, |n| self.nonempty(n).into());
        [first].into_iter().chain(rest.iter().copied()).collect()
    }

    /// The nonterminal of the non-empty words of `original`.
    fn nonempty(&mut self, original: Nonterminal) -> Nonterminal {
        if !self.nullable[original.index()] {
            return original;
        }
        *self.nonempty_copies.entry(original).or_insert_with(|| {
            let nonempty = self.builder.fresh(&format!("{}_nonempty", self.grammar.name(original)));
            self.agenda
                .extend((!self.is_recursive[original.index()]).then_some((original, nonempty)));
            nonempty
        })
    }
}
