//! Finding the side conditions of the learned rules: what the oracle demands and no rule can say.
//!
//! Names that must match, or be declared first, show in where the rules have fixed names. Keys that
//! must differ are found by spelling the names of random sentences alike. Where a
//! [scoped](super::scope) member may stand is found by asking about it under each rule in turn.

use cfg_core::Terminal;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

use super::declarations::Declaration;
use super::derivation::{Derivation, SlotChoice};
use super::ids::{Member, RuleId, SlotId};
use super::learner::GeneralLearner;
use super::rules::SlotGrammar;
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// In how many random sentences all names are spelt alike, and how many failures are traced.
const SAMPLES: usize = 400;
const CLASHES: usize = 40;

/// The part that some members play in a condition. Each becomes a nonterminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ConditionRole {
    Opening,
    Closing,
    Key,
    Declaration(Terminal),
    Usage(Terminal),
    Confined(Member),
}

/// Where a scoped member may stand. `None` is the start.
#[derive(Clone, Debug, Default)]
pub(super) struct Confinement {
    pub(super) allowed: Vec<Option<RuleId>>,
    pub(super) forbidden: Vec<RuleId>,
}

/// The side conditions, in terms of the learner's rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Conditions {
    pub(super) roles: FxHashMap<SlotChoice, ConditionRole>,
    /// The rules within which keys must differ. `None` is the start.
    pub(super) key_scopes: IndexSet<Option<RuleId>>,
    pub(super) confinements: IndexMap<Member, Confinement>,
}

impl GeneralLearner {
    /// Adds to `conditions` those that cost no query: names that match, or are declared first.
    pub(crate) fn name_conditions(&self, declarations: &[Declaration]) -> Conditions {
        let (rules, mut conditions) = (&self.rules, Conditions::default());
        let vocabulary = &rules.vocabulary;
        let fixed_names =
            Vec::from_iter(vocabulary.terminals().filter(|&t| vocabulary.entry(t).is_fixed_name));
        for rule in rules
            .live_rules()
            .into_iter()
            .filter(|_| declarations.iter().all(|d| !vocabulary.entry(d.terminal).is_fixed_name))
        {
            let readings = |slot: SlotId, fixed: Terminal| {
                let choices = vocabulary
                    .readings(fixed)
                    .take(2)
                    .map(move |t| SlotChoice { slot, member: Member::token(t) });
                choices.filter(|choice| rules[choice.slot].takes(choice.member))
            };
            let mut opening = None;
            for slot in flattened_slots(rules, rule, |_| true) {
                let own =
                    Vec::from_iter(fixed_names.iter().flat_map(|&fixed| readings(slot, fixed)));
                let is_fixed_name = |choice: &SlotChoice| {
                    fixed_names.iter().any(|&fixed| Member::token(fixed) == choice.member)
                };
                match &opening {
                    // A slot that takes no other name repeats the one before it.
                    Some(first) if !own.is_empty() && own.iter().all(is_fixed_name) => {
                        conditions.roles.extend(
                            Vec::clone(first)
                                .into_iter()
                                .map(|choice| (choice, ConditionRole::Opening)),
                        );
                        conditions
                            .roles
                            .extend(own.into_iter().map(|choice| (choice, ConditionRole::Closing)));
                    }
                    _ if own.iter().any(is_fixed_name)
                        || (opening.is_none() && !own.is_empty()) =>
                    {
                        opening = Some(own)
                    }
                    _ => {}
                }
            }
        }
        for &Declaration { ref sentence, terminal } in declarations {
            let is_reading = |choice: &SlotChoice| {
                vocabulary.readings(terminal).any(|t| Member::token(t) == choice.member)
            };
            let Some(declaring) =
                self.derivation(sentence).and_then(|tree| tree.0.into_iter().find(is_reading))
            else {
                continue;
            };
            let member = Member::token(terminal);
            conditions.roles.extend(
                rules
                    .slots_taking(member)
                    .map(|slot| (SlotChoice { slot, member }, ConditionRole::Usage(terminal))),
            );
            conditions.roles.insert(declaring, ConditionRole::Declaration(terminal));
        }
        conditions
    }

    /// Adds where each scoped member may stand.
    pub(crate) fn find_confinements(
        &self,
        conditions: &mut Conditions,
        session: &mut Session,
    ) -> Result<(), Error> {
        let (rules, live) = (&self.rules, self.rules.live_members());
        for (&member, enabling) in
            rules.scoped.iter().filter(|(member, _)| live.contains(member.index()))
        {
            let mut verdicts: IndexMap<RuleId, bool> = IndexMap::new();
            let is_free = *enabling == Default::default();
            // What the nearest rule with a verdict says, above the place where `slot` was found.
            let inherited = |slot: SlotId, verdicts: &IndexMap<RuleId, bool>| {
                let mut ancestors = std::iter::successors(rules[slot].owner, |&rule| {
                    rules[rules[rule].origin].owner
                });
                ancestors.find_map(|rule| verdicts.get(&rule).copied())
            };
            'verdicts: loop {
                for (slot, word) in shortest_words_with(rules, member, &verdicts) {
                    let (Some(rule), context) = (rules[slot].owner, rules[slot].context()) else {
                        continue;
                    };
                    let (sentence, above) = (context.around(&word), inherited(slot, &verdicts));
                    let control = enabling.around(&rules.sentence(slot, rules[slot].default));
                    let verdict = match session.ask_all(&[
                        enabling.around(&sentence),
                        control,
                        sentence,
                    ])?[..]
                    {
                        [_, _, true] if !is_free && above != Some(true) => true,
                        [false, true, _] if above != Some(false) => false,
                        _ => continue,
                    };
                    verdicts.insert(rule, verdict);
                    continue 'verdicts;
                }
                break;
            }
            if is_free && !verdicts.values().any(|&is_allowed| !is_allowed) {
                continue;
            }
            // Where it passes under a rule that forbids it, it means something else.
            let confined = rules
                .slots_taking(member)
                .filter(|&slot| !is_free || inherited(slot, &verdicts) != Some(false));
            conditions.roles.extend(
                confined.map(|slot| (SlotChoice { slot, member }, ConditionRole::Confined(member))),
            );
            let those = |verdict: bool| {
                verdicts.iter().filter(move |&(_, &v)| v == verdict).map(|(&rule, _)| rule)
            };
            let allowed =
                is_free.then_some(None).into_iter().chain(those(true).map(Some)).collect();
            conditions
                .confinements
                .insert(member, Confinement { allowed, forbidden: those(false).collect() });
        }
        Ok(())
    }

    /// Adds the slots whose names must differ, by spelling the names of random sentences alike.
    pub(crate) fn find_keys(
        &mut self,
        conditions: &mut Conditions,
        session: &mut Session,
    ) -> Result<(), Error> {
        let samples = self.samples(SAMPLES);
        let (rules, vocabulary) = (&self.rules, &self.rules.vocabulary);
        let fixed_name_of = |name: Terminal| {
            vocabulary.terminals().find(|&t| {
                vocabulary.entry(t).is_fixed_name && vocabulary.entry(t).fallback == Some(name)
            })
        };
        let names = |word: &Word| {
            Vec::from_iter((0..word.len()).filter(|&at| fixed_name_of(word[at]).is_some()))
        };
        let alike = |word: &Word, names: &[usize]| {
            let mut word = word.clone();
            names.iter().for_each(|&at| word[at] = fixed_name_of(word[at]).unwrap_or(word[at]));
            word
        };
        let answers = session
            .ask_all(&Vec::from_iter(samples.iter().map(|word| alike(word, &names(word)))))?;
        for (word, _) in samples.iter().zip(answers).filter(|&(_, passes)| !passes).take(CLASHES) {
            let Some(tree) = self.derivation(word) else { continue };
            // Names are found by their positions, which a token tree in place of a group shifts.
            if !session.ask(word)? || tree.word(rules).len() != word.len() {
                continue;
            }
            let mut clashing = names(word);
            for index in (0..clashing.len()).rev() {
                let at = clashing.remove(index);
                if session.ask(&alike(word, &clashing))? {
                    clashing.insert(index, at);
                }
            }
            let leaves = Vec::from_iter(
                (0..tree.0.len()).filter(|&node| rules.as_token(tree.0[node].member).is_some()),
            );
            let [first, .., last] = clashing[..] else { continue };
            for slot in clashing.iter().map(|&at| tree.0[leaves[at]].slot) {
                let is_value = |&member: &Member| {
                    rules.as_token(member).is_some_and(|t| vocabulary.is_value(t))
                };
                conditions.roles.extend(
                    rules[slot]
                        .members()
                        .filter(is_value)
                        .map(|member| (SlotChoice { slot, member }, ConditionRole::Key)),
                );
            }
            conditions.key_scopes.insert(enclosing_rule(rules, &tree, leaves[first], leaves[last]));
        }
        Ok(())
    }
}

/// The slots of `rule`. One that takes just one rule gives way to that rule's slots, if any of
/// those `is_wanted`: the names of two tags are often in brackets of their own.
pub(super) fn flattened_slots(
    rules: &SlotGrammar,
    rule: RuleId,
    is_wanted: impl Fn(SlotId) -> bool,
) -> Vec<SlotId> {
    let inner = |slot: SlotId| {
        let only = rules[slot].members().next().filter(|_| rules[slot].members().count() == 1)?;
        let slots = &rules[rules.as_rule(only)?].slots;
        slots.iter().any(|&slot| is_wanted(slot)).then(|| slots.to_vec())
    };
    rules[rule].slots.iter().flat_map(|&slot| inner(slot).unwrap_or_else(|| vec![slot])).collect()
}

/// The innermost rule above two nodes that begins and ends with a literal.
fn enclosing_rule(
    rules: &SlotGrammar,
    tree: &Derivation,
    first: usize,
    last: usize,
) -> Option<RuleId> {
    let above = (0..first).rev().filter(|&node| tree.extent(rules, node).contains(&last));
    above.filter_map(|node| rules.as_rule(tree.0[node].member)).find(|&rule| {
        let slots = &rules[rule].slots;
        [slots.first(), slots.last()].into_iter().flatten().all(|&slot| !rules[slot].is_open)
    })
}

/// For each slot, a shortest word with `member` in it that goes through none of the `avoided`
/// rules. The shortest come first.
fn shortest_words_with(
    rules: &SlotGrammar,
    member: Member,
    avoided: &IndexMap<RuleId, bool>,
) -> Vec<(SlotId, Word)> {
    let mut slots = rules.live_slots();
    slots.retain(|&slot| rules[slot].owner.is_some_and(|rule| !avoided.contains_key(&rule)));
    let mut of_member = IndexMap::from([(member, rules.kernel(member).to_vec())]);
    let mut of_slot: IndexMap<SlotId, Word> = IndexMap::new();
    let mut next = 0;
    while let Some((&inner_member, word)) = of_member.get_index(next) {
        let word = word.clone();
        for &slot in slots.iter().filter(|&&slot| rules[slot].takes(inner_member)) {
            of_slot.entry(slot).or_insert_with(|| word.clone());
            let Some(rule) = rules[slot].owner else { continue };
            let part = |&other: &SlotId| {
                if other == slot { &word[..] } else { rules.kernel(rules[other].default) }
            };
            of_member
                .entry(rules.member_of(rule))
                .or_insert_with(|| rules[rule].slots.iter().flat_map(part).copied().collect());
        }
        next += 1;
    }
    of_slot.into_iter().collect()
}
