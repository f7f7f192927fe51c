//! Left recursion as repetition, with every other rule left as it is.
//!
//! The nonterminals that begin with each other are a system of equations `A = B α | β`. One at a
//! time is solved by Arden's rule, `A = A α | β` giving `β α*`, and put into the others, as in
//! Paull's algorithm. The coefficients stay shared groups, so the size is at most cubic in the
//! number of nonterminals in the system. Empty words are set apart first, since they hide left
//! recursion and would make a repetition loop.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::assembly::{Budget, finish, same_symbols};
use crate::builder::GrammarBuilder;
use crate::grammar::{Body, Grammar, Nonterminal, Operator, Symbol};
use crate::run::LimitExceeded;

pub(super) fn remove(grammar: &Grammar) -> Result<Grammar, LimitExceeded> {
    let systems = grammar.left_recursive_components();
    let mut rewriter = Rewriter {
        grammar,
        builder: same_symbols(grammar),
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
    Ok(finish(rewriter.builder, grammar.start()))
}

/// Alternatives, none of which derives the empty word, and perhaps that word.
#[derive(Clone, Default)]
struct Sum {
    bodies: Vec<Body>,
    has_empty: bool,
}

/// For each nonterminal that can begin the words of another, what follows it; and for `None`, the
/// other alternatives.
type Equation = BTreeMap<Option<Nonterminal>, Sum>;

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

impl Rewriter<'_> {
    fn solve(&mut self, system: &[Nonterminal]) -> Result<(), LimitExceeded> {
        let mut equations = BTreeMap::new();
        for &member in system {
            let nonempty = self.nonempty(member);
            if nonempty != member {
                self.builder.add(member, [nonempty.into()]).add(member, []);
            }
            equations.insert(member, self.equation(member, system)?);
        }
        // Those that few others begin with go first, and so keep their rules as they are.
        while let Some(&member) = equations.keys().min_by_key(|&&member| {
            let users = equations.iter().filter(|(_, other)| other.contains_key(&Some(member)));
            (users.count() * equations[&member].len(), std::cmp::Reverse(member))
        }) {
            self.budget.spend(equations.len() * equations.len())?;
            let mut own = equations.remove(&member).expect("it was just found");
            let loops = own.remove(&Some(member)).unwrap_or_default().bodies;
            self.define(member, &own, loops.clone());
            let star = (!loops.is_empty()).then(|| self.builder.plus(loops));
            let star = Sum {
                bodies: Vec::from_iter(star.map(|plus| Body::from_elem(plus, 1))),
                has_empty: true,
            };
            for other in equations.values_mut() {
                let Some(after) = other.remove(&Some(member)) else { continue };
                let after = self.product(&star, &after);
                for (&corner, before) in &own {
                    self.budget.spend(before.bodies.len() + after.bodies.len())?;
                    let (sum, product) =
                        (other.entry(corner).or_default(), self.product(before, &after));
                    sum.bodies.extend(product.bodies);
                    sum.has_empty |= product.has_empty;
                }
            }
        }
        Ok(())
    }

    fn equation(
        &mut self,
        head: Nonterminal,
        system: &[Nonterminal],
    ) -> Result<Equation, LimitExceeded> {
        let mut equation = Equation::new();
        let member = |symbol: &Symbol| symbol.as_nonterminal().filter(|n| system.contains(n));
        for rule in self.grammar.rules_of(head) {
            let corners = &rule.body[..self.corners(&rule.body)];
            if corners.iter().all(|corner| member(corner).is_none()) {
                let bodies = self.without_empty_word(&rule.body)?;
                equation.entry(None).or_default().bodies.extend(bodies);
                continue;
            }
            for (at, corner) in corners.iter().enumerate() {
                let (sum, rest) =
                    (equation.entry(member(corner)).or_default(), &rule.body[at + 1..]);
                if member(corner).is_some() {
                    sum.bodies.extend(self.without_empty_word(rest)?);
                    sum.has_empty |= rest.iter().all(|symbol| self.is_nullable(symbol));
                } else {
                    sum.bodies.push(self.led_by(*corner, rest));
                }
            }
        }
        Ok(equation)
    }

    /// Gives `member` its rules: one of the alternatives of `own`, then any number of `loops`.
    fn define(&mut self, member: Nonterminal, own: &Equation, mut loops: Vec<Body>) {
        let head = self.nonempty(member);
        let mut bases = Vec::new();
        for (corner, sum) in own {
            let first = corner.map(|corner| Symbol::from(self.nonempty(corner)));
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
        if !body.iter().all(|symbol| self.is_nullable(symbol)) {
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

    /// How many symbols of `body` can be the one that reads its first terminal.
    fn corners(&self, body: &[Symbol]) -> usize {
        body.iter().position(|symbol| !self.is_nullable(symbol)).map_or(body.len(), |at| at + 1)
    }

    fn is_nullable(&self, symbol: &Symbol) -> bool {
        symbol.as_nonterminal().is_some_and(|n| self.nullable[n.index()])
    }
}
