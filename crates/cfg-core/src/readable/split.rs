//! Splitting rules that are too long for a line.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::char_names::is_recognisable;
use super::rules::RegularRules;
use super::terms::{NAME_WIDTH, Term, TermNode};
use crate::grammar::Nonterminal;

/// A choice wider than this takes several lines, and a sequence is split. It is the width of a line
/// less that of a head.
const BODY_WIDTH: usize = 84;
/// A part narrower than this is not worth a name just to shorten a line.
const PART_WIDTH: usize = 24;

/// The name given to each part so far.
type Named = FxHashMap<Term, Term>;

impl RegularRules {
    /// Names the recognisable alternatives of a long choice, and the widest groups of a sequence.
    pub(super) fn split_long(&mut self) {
        let mut agenda = self.live_rules();
        let mut named = Named::default();
        while let Some(rule) = agenda.pop() {
            let (body, before) = (self.bodies[rule], self.bodies.len());
            self.bodies[rule] = match self.terms[body].clone() {
                TermNode::Choice(mut parts) if self.terms.width(body) > BODY_WIDTH => {
                    for part in &mut parts {
                        *part = match self.is_bulky(*part) && self.deserves_name(*part) {
                            true => self.name(*part, &mut named),
                            false => self.shortened(*part, &mut named),
                        };
                    }
                    self.terms.choice(&parts)
                }
                _ => self.shortened(body, &mut named),
            };
            agenda.extend((before..self.bodies.len()).map(Nonterminal::new));
        }
    }

    fn shortened(&mut self, term: Term, named: &mut Named) -> Term {
        let mut excess = self.terms.width(term).saturating_sub(BODY_WIDTH);
        let mut items = self.terms.items(term);
        let mut widest_first: Vec<&mut Term> = items.iter_mut().collect();
        widest_first.sort_by_key(|item| Reverse(self.terms.width(**item)));
        for item in widest_first {
            let core = if let TermNode::Repeat(_, core) = self.terms[*item] { core } else { *item };
            if excess > 0 && self.is_bulky(core) {
                excess = excess.saturating_sub(self.terms.width(core) - NAME_WIDTH);
                let name = self.name(core, named);
                *item = if core == *item { name } else { self.with_parts(*item, &[name]) };
            }
        }
        self.terms.sequence(&items)
    }

    /// Whether a reader would look for the alternative `term` under a name of its own.
    fn deserves_name(&self, term: Term) -> bool {
        let is_clause = self.terms.is_clause(term);
        is_recognisable(self, term) || (is_clause && self.terms.width(term) > BODY_WIDTH / 3)
    }

    fn is_bulky(&self, term: Term) -> bool {
        self.terms.depth(term) > 0
            && self.terms.width(term) >= PART_WIDTH
            && !self.terms.is_text(term)
    }

    fn name(&mut self, term: Term, named: &mut Named) -> Term {
        *named.entry(term).or_insert_with(|| self.define(term))
    }
}
