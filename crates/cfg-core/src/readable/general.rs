//! The order of the steps that rewrite any grammar.

use std::cell::Cell;

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::delimiters::is_enclosed;
use super::rules::{ChoiceBuilder, RegularRules, START};
use super::terms::{EMPTY, NAME_WIDTH, Term, TermNode, Terms};
use crate::conditions::Condition;
use crate::grammar::{Grammar, Nonterminal, Operator, Symbol};

/// A later pass compares the groups that an earlier one has made.
const PASSES: usize = 2;
/// The steps for all proofs of inclusion, which take about a second. A learned SQL takes 11
/// million.
const PROOF_STEPS: usize = 400_000_000;
/// The most tokens in a choice that is written in place.
const MAX_LISTED: u64 = 3;

/// `grammar` is trimmed and not empty.
pub(super) fn rewrite(grammar: &Grammar, is_kept: &dyn Fn(&str) -> bool) -> RegularRules {
    let mut rules = load(grammar, is_kept);
    let budget = Cell::new(PROOF_STEPS);
    for pass in 0..=PASSES {
        rules.inline_plain();
        rules.simplify_sets(&budget);
        // Inclusions are easier to prove while lists are recursive.
        if pass == PASSES {
            rules.write_lists();
        }
        rules.extract_subsets();
        rules.inline_brief(Terms::choice);
        rules.join_alternatives();
    }
    rules.lead_with_elements();
    rules.absorb_options();
    rules.join_alternatives();
    rules.lead_with_elements();
    for _ in 0..PASSES {
        rules.inline_brief(Terms::choice);
        rules.share_terms();
        rules.share_stretches();
        rules.share_alternatives();
    }
    rules.inline_brief(Terms::choice);
    rules.name_token_sets();
    rules.promote_start();
    rules.split_long();
    rules.compact();
    rules
}

/// Rule 0 is the start, and any other nonterminal `n` is rule `n + 1`. An operator's rule is its
/// operand.
fn load(grammar: &Grammar, is_kept: &dyn Fn(&str) -> bool) -> RegularRules {
    let is_named = |n: Nonterminal| grammar.operator(n).is_none();
    let number = |n: Nonterminal| {
        if n == grammar.start() && is_named(n) { START } else { Nonterminal::new(n.index() + 1) }
    };
    let mut terms = Terms::new(grammar.terminals().clone());
    for condition in grammar.conditions() {
        if let Condition::Same { first, second } = *condition {
            terms.paired.extend([number(first), number(second)]);
        }
    }
    let mut rules = RegularRules::new(terms, vec![EMPTY; grammar.nonterminals().len() + 1]);
    let apply = |terms: &mut Terms, n: Nonterminal, operand: Term| match grammar.operator(n) {
        None | Some(Operator::Group) => operand,
        Some(operator) => terms.repeat(operator, operand),
    };
    let mut symbols: Vec<Term> = (grammar.nonterminals())
        .map(|n| {
            let name = rules.terms.rule(number(n));
            apply(&mut rules.terms, n, name)
        })
        .collect();

    // An operator's number is above those of the operators inside it.
    let (named, operators): (Vec<_>, Vec<_>) = grammar.nonterminals().partition(|&n| is_named(n));
    let conditioned: FxHashSet<Nonterminal> =
        grammar.conditions().iter().flat_map(Condition::nonterminals).collect();
    for head in operators.into_iter().chain(named) {
        let terms = &mut rules.terms;
        let sequence = |body: &[Symbol]| {
            let items = body.iter().map(|symbol| match *symbol {
                Symbol::Class(class) => terms.class(grammar.class(class).clone()),
                Symbol::Nonterminal(n) => symbols[n.index()],
            });
            let items = Vec::from_iter(items);
            terms.sequence(&items)
        };
        let alternatives: Vec<Term> = grammar.operand(head).map(sequence).collect();
        let body = terms.choice(&alternatives);
        let (is_paired, name) = (terms.is_paired(body), grammar.name(head));
        rules.bodies[number(head)] = body;
        if !is_named(head) {
            if is_paired {
                symbols[head.index()] = apply(terms, head, body);
            }
        } else if is_kept(name) {
            rules.names.insert(number(head), name.to_owned());
        }
        if is_named(head) && (is_paired || conditioned.contains(&head)) {
            rules.opaque.insert(number(head));
        }
    }
    if !is_named(grammar.start()) {
        rules.bodies[START] = symbols[grammar.start().index()];
        rules.opaque.extend(rules.terms.is_paired(rules.bodies[START]).then_some(START));
    }
    let renumber = |condition: &Condition| condition.translate(|n| Some(number(n)));
    rules.conditions = grammar.conditions().iter().filter_map(renumber).collect();
    rules
}

impl RegularRules {
    /// Writes out the rules that have no choice to make, if that copies nothing.
    fn inline_plain(&mut self) {
        let uses = self.uses(|_| true);
        let is_plain: IndexVec<Nonterminal, bool> = self
            .bodies
            .indices()
            .map(|rule| {
                let (name, body) = (self.terms.rule(rule), self.bodies[rule]);
                let is_item = match self.terms[body] {
                    TermNode::Repeat(_, part) => self.terms.depth(part) == 0,
                    _ => self.terms.depth(body) == 0,
                };
                let is_sequence = matches!(self.terms[body], TermNode::Sequence(_));
                (is_item && !matches!(self.terms[body], TermNode::Class(_)))
                    || self.terms.is_single(body)
                    || (is_sequence && uses.get(&name) == Some(&1))
            })
            .collect();
        self.inline(|rule| is_plain[rule], Terms::choice);
    }

    /// Writes out the rules that are used once, or are hardly longer than their names.
    fn inline_brief(&mut self, choose: ChoiceBuilder) {
        let uses = self.uses(|_| false);
        let is_brief: IndexVec<Nonterminal, bool> = self
            .bodies
            .indices()
            .map(|rule| {
                let (name, body) = (self.terms.rule(rule), self.bodies[rule]);
                let uses = uses.get(&name).copied().unwrap_or(0);
                let is_bracketed = is_enclosed(&self.terms, &self.terms.items(body));
                let width = self.terms.width(body);

                let widest = match self.terms[body] {
                    // The name belongs on what is repeated.
                    TermNode::Repeat(_, part) if self.terms.depth(part) > 0 => 10 * NAME_WIDTH,
                    TermNode::Sequence(_) if self.terms.is_clause(body) => 5 * NAME_WIDTH,
                    TermNode::Sequence(ref items)
                        if !is_bracketed
                            && items.iter().any(|&item| self.terms.is_single(item)) =>
                    {
                        3 * NAME_WIDTH
                    }
                    TermNode::Class(_) | TermNode::Choice(_) if uses == 2 => 4 * NAME_WIDTH,
                    _ => 2 * NAME_WIDTH,
                };
                uses == 1 || width <= widest
            })
            .collect();
        self.inline(|rule| is_brief[rule], choose);
    }

    /// Names each long choice of tokens inside a sequence, such as that of the binary operators.
    fn name_token_sets(&mut self) {
        let mut names: FxHashMap<Term, Term> = FxHashMap::default();
        self.rewrite_parts(|rules, old, parts| {
            let is_choice = matches!(rules.terms[old], TermNode::Choice(_));
            for part in parts.iter_mut().filter(|_| !is_choice) {
                if matches!(&rules.terms[*part], TermNode::Class(class) if class.len() > MAX_LISTED)
                    && rules.terms.terminals.lexer().is_some()
                {
                    *part = *names.entry(*part).or_insert_with(|| rules.define(*part));
                }
            }
        });
    }

    fn join_alternatives(&mut self) {
        self.rewrite(Terms::choice, |Self { terms, .. }, _, term| match terms[term].clone() {
            TermNode::Choice(parts) => terms.joined(&parts),
            TermNode::Sequence(items) => terms.absorbed(&items),
            _ => term,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_alternatives_with_like_parts_take_few_steps_to_compare() {
        let addresses = "
            s ::= h ':' h ':' h ':' h ':' h ':' h ':' l | '::' h ':' h ':' h ':' h ':' h ':' l
                | h? '::' h ':' h ':' h ':' h ':' l | ( ( h ':' )? h )? '::' h ':' h ':' h ':' l
                | ( ( h ':' ( h ':' )? )? h )? '::' h ':' h ':' l | ( x | [g-z.:] )*
            h ::= x ( x ( x x? )? )?  x ::= d | [a-f]  d ::= [0-9]
            l ::= h ':' h | o '.' o '.' o '.' o  o ::= d | [1-9] d | '1' d d | '2' [0-4] d";
        let mut rules = load(&addresses.parse().unwrap(), &|_| false);
        let budget = Cell::new(PROOF_STEPS);
        rules.inline_plain();
        rules.simplify_sets(&budget);
        let steps = PROOF_STEPS - budget.get();
        // Joining the sets of each split afresh takes over a million.
        assert!(steps < 600_000, "{steps}");
    }
}
