//! Recursion at the ends of a rule, written as repetition where a reader expects a list.
//!
//! `X ::= X s X | X p | q X | b` has the words of `u ( s u )*`, where `u` is `q* b p*`. With only
//! `p` or only `q`, that is Arden's rule. Operators are left as they are: manuals write
//! `exp ::= exp binop exp`, and the repetition would hide it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{MAX_DEPTH, Rules};
use super::terms::{EMPTY, End, Node, Term};
use crate::Operator;

/// Marks that stand between the elements of a list, and not between operands.
const SEPARATORS: &str = ",;";
/// A longer prefix, such as `"while" "(" expression ")"`, is a clause and is not repeated.
const MAX_PREFIX: usize = 2;
/// How many names are followed in search of the recursion.
const REACH: usize = 6;

/// The alternatives of a rule `X`, without the `X` at their ends.
#[derive(Default)]
struct Recursion {
    infixes: Vec<Term>,
    prefixes: Vec<Term>,
    suffixes: Vec<Term>,
    bases: Vec<Term>,
}

impl Rules {
    /// Every rule is solved from the equations as they were, so their order does not matter.
    pub(super) fn write_lists(&mut self) {
        let (mut lists, mut names) = (Vec::new(), FxHashMap::default());
        for rule in self.live().0 {
            if self.is_opaque(rule) || self.terms.depth(self.bodies[rule]) >= MAX_DEPTH {
                continue;
            }
            let name = self.terms.rule(rule);
            match self.recursion(rule, name) {
                recursion if self.is_list(&recursion) => lists.push((rule, recursion)),
                _ => _ = names.entry(self.bodies[rule]).or_insert(name),
            }
        }
        let solve = |(rule, recursion)| (rule, self.solve(rule, recursion, &mut names));
        for (rule, body) in Vec::from_iter(lists.into_iter().map(solve)) {
            self.bodies[rule] = body;
        }
    }

    /// The body of `rule` as a repetition. `names` has a name for some expressions.
    fn solve(
        &mut self,
        rule: usize,
        recursion: Recursion,
        names: &mut FxHashMap<Term, Term>,
    ) -> Term {
        let name = self.terms.rule(rule);
        let Recursion { infixes, prefixes, mut suffixes, bases } = recursion;
        let mut base = self.terms.choice(&bases);
        if self.terms.members(base).len() > 1 {
            base = *names.entry(base).or_insert_with(|| self.define(base));
        }
        if prefixes.is_empty() {
            // In `b ( s X | p )*`, whatever the last `X` would repeat, the loop can repeat instead.
            suffixes.extend(infixes.iter().map(|&infix| self.terms.sequence(&[infix, name])));
            suffixes.iter_mut().for_each(|suffix| *suffix = self.replace_last(*suffix, name, base));
            let again = self.any_number(&suffixes);
            return self.terms.sequence(&[base, again]);
        }
        let (before, after) = (self.any_number(&prefixes), self.any_number(&suffixes));
        let element = self.terms.sequence(&[before, base, after]);
        if infixes.is_empty() {
            return self
                .lead_with_element(&prefixes, base)
                .filter(|_| after == EMPTY)
                .unwrap_or(element);
        }
        let separator = self.terms.choice(&infixes);
        let next = self.terms.sequence(&[separator, element]);
        let again = self.any_number(&[next]);
        self.terms.sequence(&[element, again])
    }

    fn any_number(&mut self, alternatives: &[Term]) -> Term {
        let any = self.terms.choice(alternatives);
        self.terms.repeat(Operator::Star, any)
    }

    /// `( b s )* b` as `b ( s b )*`.
    fn lead_with_element(&mut self, prefixes: &[Term], base: Term) -> Option<Term> {
        let (own, mut separators) = (self.terms.items(base), Vec::new());
        for &prefix in prefixes {
            let items = self.terms.items(prefix);
            separators.push(self.terms.sequence(items.strip_prefix(&own[..])?));
        }
        let separator = self.terms.choice(&separators);
        let next = self.terms.sequence(&[separator, base]);
        let again = self.any_number(&[next]);
        Some(self.terms.sequence(&[base, again]))
    }

    fn recursion(&mut self, rule: usize, name: Term) -> Recursion {
        let optional = self.terms.repeat(Operator::Optional, name);
        let (mut found, mut seen) = (Recursion::default(), FxHashSet::from_iter([name]));
        let mut agenda = self.terms.alternatives(self.bodies[rule]);
        while let Some(alternative) = agenda.pop() {
            if !seen.insert(alternative) {
                continue;
            }
            let mut items = self.terms.items(alternative);
            if let Node::Rule(inner) = self.terms[alternative]
                && self.hides(inner, &[name, optional], REACH)
            {
                agenda.extend(self.terms.alternatives(self.bodies[inner]));
                continue;
            }
            if let Some(at) = [0, items.len().saturating_sub(1)]
                .into_iter()
                .find(|&at| items.get(at) == Some(&optional))
            {
                for item in [name, EMPTY] {
                    items[at] = item;
                    agenda.push(self.terms.sequence(&items));
                }
                continue;
            }
            let (list, rest) = match items[..] {
                [first, ref rest @ .., last] if first == name && last == name => {
                    (&mut found.infixes, rest)
                }
                [first, ref rest @ ..] if first == name => (&mut found.suffixes, rest),
                [ref rest @ .., last] if last == name => (&mut found.prefixes, rest),
                ref all => (&mut found.bases, all),
            };
            list.push(self.terms.sequence(rest));
        }
        found
    }

    /// Whether an alternative of `rule`, or of one that it names alone, ends in one of `ends`.
    fn hides(&self, rule: usize, ends: &[Term], reach: usize) -> bool {
        let has_end = |alternative: Term| match &self.terms[alternative] {
            &Node::Rule(inner) => reach > 0 && self.hides(inner, ends, reach - 1),
            Node::Sequence(items) => [End::Front, End::Back]
                .into_iter()
                .any(|end| end.item(items, 0).is_some_and(|item| ends.contains(&item))),
            _ => false,
        };
        !self.is_kept(rule) && self.terms.alternatives(self.bodies[rule]).into_iter().any(has_end)
    }

    fn is_list(&self, Recursion { infixes, prefixes, suffixes, bases }: &Recursion) -> bool {
        let terms = &self.terms;
        let is_separator = |&item: &Term| {
            let item = if let Node::Repeat(_, part) = terms[item] { part } else { item };
            terms.mark(item).is_some_and(|mark| SEPARATORS.contains(mark)) || terms.is_newline(item)
        };
        let separates = |&infix: &Term| terms.items(infix).iter().all(is_separator);
        let is_short = |&prefix: &Term| {
            let items = terms.items(prefix);
            items.len() <= MAX_PREFIX || items.last().is_some_and(is_separator)
        };
        let ends = prefixes.len() + suffixes.len();
        match (&infixes[..], &prefixes[..]) {
            _ if bases.is_empty() => false,
            ([], []) => ends > 0,
            ([], _) => ends <= 2 && prefixes.iter().all(is_short),
            (&[only], _) if ends == 0 => separates(&only) || terms.is_single(only),
            _ => infixes.iter().all(separates) && (prefixes.is_empty() || ends <= 2),
        }
    }

    /// `term` with `base` wherever it ends in `name`, or in a rule that has `name` as an alternative.
    fn replace_last(&mut self, term: Term, name: Term, base: Term) -> Term {
        let mut parts = self.terms[term].parts().to_vec();
        match self.terms[term] {
            _ if term == name => return base,
            Node::Rule(rule) if !self.is_kept(rule) => {
                let mut alternatives = self.terms.alternatives(self.bodies[rule]);
                let Some(own) = alternatives.iter_mut().find(|own| **own == name) else {
                    return term;
                };
                *own = base;
                return self.terms.choice(&alternatives);
            }
            Node::Sequence(_) => {
                parts
                    .last_mut()
                    .into_iter()
                    .for_each(|last| *last = self.replace_last(*last, name, base));
            }
            Node::Choice(_) | Node::Repeat(Operator::Optional, _) => {
                parts.iter_mut().for_each(|part| *part = self.replace_last(*part, name, base));
            }
            _ => {}
        }
        self.with_parts(term, &parts)
    }
}
