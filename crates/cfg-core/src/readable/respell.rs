//! Steps that change only how an expression looks.

use super::delimiters::is_space;
use super::rules::{ChoiceBuilder, MAX_ITEMS, RegularRules};
use super::terms::{EMPTY, End, Term, TermNode, Terms};
use crate::grammar::Operator;

/// Longer text stays outside a choice, unless it is part of a word there.
const MAX_JOINED: usize = 2;
/// A leading repetition wider than this reads better as recursion.
const MAX_PREFIX_WIDTH: usize = 48;

impl RegularRules {
    /// Writes lists as they are usually written, with the separator first in the repetition.
    pub(super) fn rotate_loops(&mut self) {
        self.rewrite(Terms::factored, |Self { terms, .. }, _, term| {
            let mut items = terms.items(term);
            for step in [lead_with_element, lead_with_separator, terminate, split_runs, pad] {
                let mut at = 0;
                while at < items.len() {
                    if let Some(new) = step(terms, &items, at) {
                        at += new.len().saturating_sub(items.len());
                        items = new;
                    }
                    at += 1;
                }
            }
            terms.sequence(&items)
        });
    }

    /// Only the first of those steps: `( x s )* x` as `x ( s x )*`.
    pub(super) fn lead_with_elements(&mut self) {
        self.rewrite(Terms::choice, |Self { terms, .. }, _, term| {
            let (mut items, mut at) = (terms.items(term), 0);
            while at < items.len() {
                let is_list = terms
                    .starred(items[at])
                    .is_some_and(|part| terms.alternatives(part).len() == 1);
                items = is_list
                    .then(|| lead_with_element(terms, &items, at))
                    .flatten()
                    .unwrap_or(items);
                at += 1;
            }
            terms.sequence(&items)
        });
    }

    /// Joins text to the alternatives next to it: `"t" ( "an" | "rue" )` is `"tan" | "true"`.
    pub(super) fn spell_out(&mut self, rule: Joining, choose: ChoiceBuilder) {
        self.rewrite(choose, |Self { terms, .. }, _, term| {
            let items = terms.items(term);
            spelled(terms, items, rule, choose, 3)
        });
    }

    /// Turns `A ::= x* y` back into `A ::= x A | y` if `x` is a whole clause, like `while … do`.
    pub(super) fn restore_recursion(&mut self) {
        for rule in self.live_rules() {
            let items = self.terms.items(self.bodies[rule]);
            let Some((&first, rest @ [_, ..])) = items.split_first() else { continue };
            let Some(prefix) = self.terms.starred(first) else { continue };
            let mut clauses = self.terms.alternatives(prefix);
            let has_keyword = |&clause: &Term| self.terms.splits_word(&self.terms.items(clause), 1);
            if self.terms.width(prefix) > MAX_PREFIX_WIDTH && clauses.iter().all(has_keyword) {
                let name = self.terms.rule(rule);
                clauses.iter_mut().for_each(|c| *c = self.terms.sequence(&[*c, name]));
                clauses.push(self.terms.sequence(rest));
                self.bodies[rule] = self.terms.choice(&clauses);
            }
        }
    }
}

/// `( x s )* x` is `x ( s x )*`, and `( x s | p )* x` is `p* x ( s p* x )*`.
fn lead_with_element(terms: &mut Terms, items: &[Term], at: usize) -> Option<Vec<Term>> {
    let after = &items[at + 1..];
    let (lists, prefixes): (Vec<Term>, Vec<Term>) = (terms.alternatives(terms.starred(items[at])?))
        .into_iter()
        .partition(|&part| terms.items(part).first() == after.first());
    let &[list] = &lists[..] else { return None };
    let body = terms.items(list);
    let shared = body.iter().zip(after).take_while(|(a, b)| a == b).count();
    let length = body[..shared].iter().rposition(|&item| terms.mark(item).is_none())? + 1;
    let (element, separator) = body.split_at(length);
    if !prefixes.is_empty() && matches!(terms[element[0]], TermNode::Class(_)) {
        return None;
    }
    let prefix = terms.choice(&prefixes);
    let element = [&[terms.repeat(Operator::Star, prefix)], element].concat();
    let again = terms.sequence(&[separator, &element].concat());
    Some(
        [&items[..at], &element, &[terms.repeat(Operator::Star, again)], &after[length..]].concat(),
    )
}

/// For text `s`, `s ( x s )*` is `( s x )* s`, and likewise with `?`.
fn lead_with_separator(terms: &mut Terms, items: &[Term], at: usize) -> Option<Vec<Term>> {
    let TermNode::Repeat(operator @ (Operator::Star | Operator::Optional), body) = terms[items[at]]
    else {
        return None;
    };
    let body = terms.items(body);
    let is_mark = |item: Term| terms.char(item).is_some_and(|c| " ,;".contains(c));
    let pairs = body[1..].iter().rev().zip(items[..at].iter().rev());
    let length = pairs.take_while(|&(&a, &b)| a == b && is_mark(a)).count();
    let (separator, element) = End::Back.split(&body, length);
    if separator.is_empty() {
        return None;
    }
    let again = terms.sequence(&[separator, element].concat());
    Some(
        [&items[..at - length], &[terms.repeat(operator, again)], separator, &items[at + 1..]]
            .concat(),
    )
}

/// For text `t` other than a space, `x ( t x )* t` is `( x t )+`.
fn terminate(terms: &mut Terms, items: &[Term], at: usize) -> Option<Vec<Term>> {
    let body = terms.items(terms.starred(items[at])?);
    let length = body.iter().take_while(|&&item| terms.char(item).is_some()).count();
    let (end, element) = body.split_at(length);
    let (before, after) = (items[..at].strip_suffix(element)?, items[at + 1..].strip_prefix(end)?);
    terms.char(*end.last()?).filter(|&c| c != ' ')?;
    let line = terms.sequence(&[element, end].concat());
    Some([before, &[terms.repeat(Operator::Plus, line)], after].concat())
}

/// For white space `w`, `( w | x )*` is `w* ( x w* )*`.
fn pad(terms: &mut Terms, items: &[Term], at: usize) -> Option<Vec<Term>> {
    let mut parts = terms.alternatives(terms.starred(items[at])?);
    let blank = parts.remove(parts.iter().position(|&part| is_space(terms, part))?);
    let element = Some(terms.choice(&parts)).filter(|&element| element != EMPTY)?;
    let padding = terms.repeat(Operator::Star, blank);
    let padded = terms.sequence(&[element, padding]);
    let before = items[..at].strip_suffix(&[padding]).unwrap_or(&items[..at]);
    Some([before, &[padding, terms.repeat(Operator::Star, padded)], &items[at + 1..]].concat())
}

/// `x ( s? x )*` is `x+ ( s x+ )*`.
fn split_runs(terms: &mut Terms, items: &[Term], at: usize) -> Option<Vec<Term>> {
    let &[gap, element] = &terms.items(terms.starred(items[at])?)[..] else { return None };
    let TermNode::Repeat(Operator::Optional, separator) = terms[gap] else { return None };
    let before = items[..at].strip_suffix(&[element])?;
    let run = terms.repeat(Operator::Plus, element);
    let again = terms.sequence(&[separator, run]);
    Some([before, &[run, terms.repeat(Operator::Star, again)], &items[at + 1..]].concat())
}

/// Given the text next to a choice, nearest first, and the item of each alternative on that side:
/// how many characters belong inside the choice.
pub(super) type Joining = fn(&Terms, &[char], &[Term]) -> usize;

/// The start of a word joins its possible ends.
pub(super) fn words(terms: &Terms, text: &[char], edges: &[Term]) -> usize {
    let goes_on =
        |&edge: &Term| edge == EMPTY || terms.char(edge).is_some_and(char::is_alphanumeric);
    let is_few = edges.len() == 2 && !edges.contains(&EMPTY) && edges.iter().any(goes_on);
    let letters = text.iter().take_while(|c| c.is_alphabetic()).count();
    if is_few || edges.iter().all(goes_on) { letters } else { 0 }
}

/// A mark or two join alternatives that mostly have text on that side.
pub(super) fn marks(terms: &Terms, text: &[char], edges: &[Term]) -> usize {
    let texts = edges.iter().filter(|&&edge| terms.char(edge).is_some()).count();
    let is_apart = |&edge: &Term| {
        edge == EMPTY
            || terms.char(edge).is_some_and(|c| c.is_ascii_digit())
            || matches!(&terms[edge], TermNode::Class(class) if class.len() > 1)
    };
    let joins = text.len() <= MAX_JOINED && 2 * texts >= edges.len() && !edges.iter().any(is_apart);
    if joins { text.len() } else { words(terms, text, edges) }
}

/// The sequence of `items`, with text moved into choices up to `reach` deep.
fn spelled(
    terms: &mut Terms,
    mut items: Vec<Term>,
    rule: Joining,
    choose: ChoiceBuilder,
    reach: usize,
) -> Term {
    let mut at = 0;
    while at < items.len() && reach > 0 {
        let mut parts = terms.alternatives(items[at]);
        let joined = |end: End, neighbours: &mut dyn Iterator<Item = &Term>| {
            let text: Vec<char> = neighbours.map_while(|&item| terms.char(item)).collect();
            let edge = |&part: &Term| end.item(&terms.items(part), 0).unwrap_or(EMPTY);
            rule(terms, &text, &parts.iter().map(edge).collect::<Vec<_>>())
        };
        if (2..MAX_ITEMS).contains(&parts.len()) {
            let from = at - joined(End::Front, &mut items[..at].iter().rev());
            let to = at + 1 + joined(End::Back, &mut items[at + 1..].iter());
            if to - from > 1 {
                for part in &mut parts {
                    let whole =
                        [&items[from..at], &terms.items(*part), &items[at + 1..to]].concat();
                    *part = spelled(terms, whole, rule, choose, reach - 1);
                }
                items.splice(from..to, [choose(terms, &parts)]);
                at = from;
            }
        }
        at += 1;
    }
    terms.sequence(&items)
}
