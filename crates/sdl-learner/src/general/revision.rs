//! Learning on top of a given grammar, in terms of that grammar's own nonterminals.
//!
//! A repair puts a new member into the one slot where a counterexample showed it. Here it is then
//! *spread* to the narrowest nonterminal all of whose slots take it, and each slot of a new rule is
//! *widened* to the widest nonterminal that passes there. A member that one slot loses is
//! *withdrawn* from each other slot where it fails. So the edit is the one that a person would
//! make.

use std::collections::BTreeSet;

use cfg_core::{Grammar, RangeSet, Symbol, Terminals};

use super::derivation::SlotChoice;
use super::fill::Necessity;
use super::ids::{Member, SlotId};
use super::import::GivenGrammar;
use super::learner::{GeneralLearner, Snapshot};
use super::word_list::WordList;
use crate::driver::Driver;
use crate::error::Error;
use crate::session::Session;
use crate::verdict::Counterexample;

impl GeneralLearner {
    /// Learns from `counterexamples` to `grammar`, in place of its own empty rules, and returns
    /// that grammar as changed. Its terminals are `classes` of `terminals`.
    pub(crate) fn revise(
        &mut self,
        grammar: &Grammar,
        classes: &[RangeSet],
        terminals: Terminals,
        mut counterexamples: Vec<Counterexample>,
        session: &mut Session,
    ) -> Result<Grammar, Error> {
        let source = GivenGrammar::import(grammar, classes, &mut self.rules)?;
        (self.is_revising, self.seeks_barriers) = (true, false);
        // While the rules derive too much, every trial of a repair fails.
        counterexamples.sort_by_key(|counterexample| counterexample.positive);
        for Counterexample { word, positive } in counterexamples {
            let (before, had) = (self.snapshot(), Vec::from_iter(self.choices()));
            Driver::new(&mut *self, session).exhaust(&mut WordList::new(
                "revising",
                vec![word],
                positive,
            ))?;
            self.withdraw(&had, session)?;
            self.generalise(&source, &before, session)?;
        }
        Ok(source.export(&self.rules, terminals))
    }

    /// Tests each member that one of the choices it `had` has lost, in the slots that still take
    /// it.
    fn withdraw(&mut self, had: &[SlotChoice], session: &mut Session) -> Result<(), Error> {
        let rules = &self.rules;
        let lost = had.iter().filter(|choice| !rules[choice.slot].takes(choice.member));
        let lost = BTreeSet::from_iter(lost.map(|choice| choice.member));
        let suspects = self.choices().filter(|choice| lost.contains(&choice.member));
        let sentences = suspects.map(|choice| rules.sentence(choice.slot, choice.member)).collect();
        Driver::new(self, session).exhaust(&mut WordList::new("revising", sentences, false))?;
        Ok(())
    }

    /// Widens and spreads what is new since `before`.
    fn generalise(
        &mut self,
        source: &GivenGrammar,
        before: &Snapshot,
        session: &mut Session,
    ) -> Result<(), Error> {
        let symbols = source.grammar.nonterminals().map(Symbol::from);
        let mut sets =
            Vec::from_iter(symbols.map(|symbol| (symbol, source.members(symbol, &self.rules))));
        sets.sort_by_key(|(_, members)| members.len());
        let new = Vec::from_iter(self.choices().filter(|&choice| before.lacks(choice)));
        for choice @ SlotChoice { slot, member } in new {
            let state = self.snapshot();
            let is_named = |symbol: &Symbol| {
                symbol.as_nonterminal().is_some_and(|n| source.grammar.operator(n).is_none())
            };
            if let Some(&own) = source.symbols.get(&slot) {
                let within = source.closure(own);
                for (symbol, _) in sets.iter().filter(|(symbol, _)| within.contains(symbol)) {
                    if self.spread(member, &source.slots_with(*symbol), session)? {
                        break;
                    }
                }
            } else if choice.is_default(&self.rules) && self.rules[slot].is_open {
                let wider = sets
                    .iter()
                    .rev()
                    .filter(|(symbol, set)| is_named(symbol) && set.contains(&member));
                for (_, set) in wider {
                    if self.widen(slot, &Vec::from_iter(set.iter().copied()), session)? {
                        break;
                    }
                }
            }
            if self.try_out(choice, &state, session)? > 0 {
                self.restore(state);
            }
        }
        Ok(())
    }

    /// Gives `member` to each of `slots`, if it passes in all of them.
    fn spread(
        &mut self,
        member: Member,
        slots: &[SlotId],
        session: &mut Session,
    ) -> Result<bool, Error> {
        let choices = slots.iter().map(|&slot| SlotChoice { slot, member });
        let choices =
            Vec::from_iter(choices.filter(|choice| !self.rules[choice.slot].takes(member)));
        let is_barred = |choice: &SlotChoice| {
            self.rules[choice.slot].has_tested(member) || member == Member::EMPTY
        };
        if choices.iter().any(is_barred) {
            return Ok(false);
        }
        for &choice in &choices {
            if self.test(&[(choice, Necessity::Redundant)], session)? != [true] {
                return Ok(false);
            }
        }
        choices.iter().for_each(|choice| self.rules.decide(choice.slot, member, true));
        Ok(true)
    }

    /// Gives `slot` all of `members`, if they pass there and so do variants of them.
    fn widen(
        &mut self,
        slot: SlotId,
        members: &[Member],
        session: &mut Session,
    ) -> Result<bool, Error> {
        let rules = &self.rules;
        let nonempty =
            Vec::from_iter(members.iter().copied().filter(|&member| member != Member::EMPTY));
        for &member in nonempty.iter().filter(|member| !rules.scoped.contains_key(*member)) {
            // Each slot of a rule is tried with its first and last member, which are the least
            // alike.
            let variants = rules.slots_of(member).iter().flat_map(|&inner| {
                let ends = [
                    rules[inner].members().find(|&m| m != Member::EMPTY),
                    rules[inner].members().last(),
                ];
                ends.into_iter()
                    .flatten()
                    .filter(|part| !rules.scoped.contains_key(part))
                    .map(move |part| rules.variant(inner, part))
            });
            let words = variants.chain([rules.kernel(member).to_vec()]);
            if rules[slot].context().admits_each(words, session)?.contains(&false) {
                return Ok(false);
            }
        }
        nonempty.into_iter().for_each(|member| self.rules.decide(slot, member, true));
        Ok(true)
    }
}
