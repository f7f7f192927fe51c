//! Learning from a word that the hypothesis derives and the oracle rejects.
//!
//! The *model* of a rule is the set of words that pass at its origin. Contradiction backtracing
//! finds a subtree that is outside its rule's model while its children are inside theirs. Its
//! choices are then put back to their defaults for as long as it still fails, much as Rivest and
//! Schapire (1993) cut a counterexample down. Each choice that is left is to blame, and can be
//! undone from either side:
//!
//! - its slot gains the failing *context*, and loses the members that fail there; or
//! - its rule gains the failing *witness*, and leaves the slots in which that fails.
//!
//! The learner takes the side that loses the fewest sentences. A match that was an accident, such
//! as `a + b` before `.c`, loses none, since its sentence has another derivation.

use cfg_core::parse::{Tree, TreeBuilder};
use cfg_core::{Nonterminal, Terminal};
use model_theory::grammar::{Strategy, diagnose};

use super::derivation::{Derivation, SlotChoice};
use super::fill::Necessity;
use super::ids::{RuleId, SlotId};
use super::learner::GeneralLearner;
use super::rules::SlotGrammar;
use crate::context::Context;
use crate::error::Error;
use crate::session::Session;
use crate::word::Word;

/// A seed that a retraction loses counts as this many other sentences. Only the seeds of up to so
/// many terminals are parsed for that.
const SEED_WEIGHT: usize = 2;
const LONGEST_SEED: usize = 80;

/// What explains a failure.
enum Evidence {
    Context(SlotId, Context),
    Witness(RuleId, Word),
}

/// A smallest tree that failed, and was retracted.
pub(super) struct Fault {
    pub(super) choices: Vec<SlotChoice>,
    pub(super) refuted: Vec<SlotChoice>,
    pub(super) loses_sentences: bool,
}

/// The evidence, and the choices that it refutes.
struct Retraction {
    evidence: Evidence,
    refuted: Vec<SlotChoice>,
}

impl GeneralLearner {
    /// Retracts choices until `word` no longer parses, or no choice is to blame for it.
    pub(super) fn refute(
        &mut self,
        word: &[Terminal],
        session: &mut Session,
    ) -> Result<Vec<Fault>, Error> {
        let mut faults = Vec::new();
        while let Some(derivation) = self.derivation(word) {
            // A scoped member may stand where it must not, which is no fault of the rules around
            // it.
            let rules = &self.rules;
            let scoped = derivation.0.iter().rposition(|choice| choice.is_scoped(rules));
            let (tree, context) =
                match scoped.map(|node| (node, rules.as_rule(derivation.0[node].member))) {
                    None => (derivation, Context::default()),
                    Some((node, Some(rule))) => {
                        (derivation.subtree(rules, node), rules[rule].context.clone())
                    }
                    Some((_, None)) => break,
                };
            let fault = session.diagnosing(|session| self.blame(&tree, &context, session))?;
            let Some(fault) = fault else { break };
            faults.push(fault);
        }
        Ok(faults)
    }

    /// Retracts a choice of `derivation`. None is to blame if a keyword fails where any other name
    /// passes.
    fn blame(
        &mut self,
        derivation: &Derivation,
        outer: &Context,
        session: &mut Session,
    ) -> Result<Option<Fault>, Error> {
        let Some((faulty, context)) = backtrace(&self.rules, derivation, outer, session)? else {
            return Ok(None);
        };
        let faulty = minimise(&self.rules, faulty, &context, session)?;
        session.confirm(&context.around(&faulty.word(&self.rules)))?;

        // Only a rule of a given grammar can fail with nothing but its defaults.
        if self.is_revising && faulty.is_kernel(&self.rules, 0) {
            return self.refute_kernel(faulty, session);
        }
        // The root is a suspect only if it is right at its origin, and wrong at the start.
        let first = usize::from(faulty.0[0].slot != SlotId::START);
        let mut suspects: Vec<usize> = (first..faulty.0.len())
            .filter(|&node| self.rules[faulty.0[node].slot].takes(faulty.0[node].member))
            .filter(|&node| {
                !faulty.0[node].is_default(&self.rules) || !faulty.is_kernel(&self.rules, node)
            })
            .collect();
        // A choice whose sentence parses without it is likely to lose nothing.
        suspects.sort_by_cached_key(|&node| self.losses(&[faulty.0[node]]));

        let mut best: Option<(usize, Retraction)> = None;
        for &node in &suspects {
            let retraction = self.retraction(&faulty, node, &context, session)?;
            let Some(retraction) = retraction.filter(|found| !found.refuted.is_empty()) else {
                continue;
            };
            // Of two that lose as much, the one that keeps a rule as wide as it is wins.
            let is_narrowing = matches!(retraction.evidence, Evidence::Context(..));
            let losses = match self.losses(&retraction.refuted) {
                0 => 0,
                losses => {
                    2 * (losses + SEED_WEIGHT * self.lost_seeds(&retraction.refuted))
                        + usize::from(is_narrowing)
                }
            };
            if best.as_ref().is_none_or(|(least, _)| losses < *least) {
                best = Some((losses, retraction));
            }
            if losses == 0 {
                break;
            }
        }
        let Some((losses, retraction)) = best else {
            // No choice is wrong by itself, so any will do that no seed needs.
            let choices = Vec::from_iter(
                suspects
                    .iter()
                    .map(|&node| faulty.0[node])
                    .filter(|c| !c.is_default(&self.rules) && !c.is_scoped(&self.rules)),
            );
            let Some(choice) = choices.into_iter().find(|&choice| self.lost_seeds(&[choice]) == 0)
            else {
                return Ok(None);
            };
            self.rules.decide(choice.slot, choice.member, false);
            return Ok(Some(Fault {
                choices: faulty.0,
                refuted: vec![choice],
                loses_sentences: true,
            }));
        };
        if losses > 0 && self.seeks_barriers && self.look_for_barrier(&faulty, &context, session)? {
            return Ok(None);
        }
        let refuted = retraction.refuted.clone();
        self.retract(retraction);
        Ok(Some(Fault { choices: faulty.0, refuted, loses_sentences: losses > 0 }))
    }

    /// Takes the rule at the root of `faulty`, whose own kernel fails, out of each slot where it
    /// does.
    fn refute_kernel(
        &mut self,
        faulty: Derivation,
        session: &mut Session,
    ) -> Result<Option<Fault>, Error> {
        let member = faulty.0[0].member;
        let choices = self.rules.slots_taking(member).map(|slot| SlotChoice { slot, member });
        let choices = choices.filter(|choice| !choice.is_default(&self.rules));
        let choices = Vec::from_iter(choices.map(|choice| (choice, Necessity::Redundant)));
        let failed =
            choices.iter().zip(self.test(&choices, session)?).filter(|&(_, passes)| !passes);
        let refuted = Vec::from_iter(failed.map(|(&(choice, _), _)| choice));
        Ok((!refuted.is_empty()).then_some(Fault {
            choices: faulty.0,
            refuted,
            loses_sentences: true,
        }))
    }

    /// The way to undo the choice at `node`, if the failure can be pinned on it alone.
    fn retraction(
        &self,
        faulty: &Derivation,
        node: usize,
        outer: &Context,
        session: &mut Session,
    ) -> Result<Option<Retraction>, Error> {
        let (rules, blamed) = (&self.rules, faulty.0[node]);
        let (evidence, tests): (_, Vec<(SlotChoice, Word)>) = match rules.as_rule(blamed.member) {
            Some(rule) if !faulty.is_kernel(rules, node) => {
                let witness = faulty.subtree(rules, node).word(rules);
                let passes_in = |slot: SlotId| rules[slot].context().around(&witness);
                let places = [passes_in(blamed.slot), rules[rule].context.around(&witness)];
                if session.ask_all(&places)? != [false, true] {
                    return Ok(None);
                }
                let test = |slot| (SlotChoice { slot, ..blamed }, passes_in(slot));
                let enabling = rules.scoped.get(&blamed.member);
                let takers = rules
                    .slots_taking(blamed.member)
                    .filter(|&slot| enabling.is_none() || slot == blamed.slot);
                let tests = takers.map(test).collect();
                (Evidence::Witness(rule, witness), tests)
            }
            _ => {
                let context = faulty.context_of(rules, node, outer);
                let test = |member| {
                    (SlotChoice { member, ..blamed }, context.around(rules.kernel(member)))
                };
                let choices = rules[blamed.slot].members().map(test);
                let tests =
                    choices.filter(|(c, _)| !c.is_default(rules) && !c.is_scoped(rules)).collect();
                (Evidence::Context(blamed.slot, context), tests)
            }
        };
        let passes = session.ask_all(&Vec::from_iter(tests.iter().map(|(_, word)| word)))?;
        let failed = tests.iter().zip(passes).filter(|&(_, passes)| !passes);
        Ok(Some(Retraction { evidence, refuted: failed.map(|((choice, _), _)| *choice).collect() }))
    }

    /// How many sentences need `choices`, where slots with equal members count once.
    fn losses(&mut self, choices: &[SlotChoice]) -> usize {
        let mut distinct: Vec<SlotChoice> = Vec::new();
        for &choice in choices {
            let members = |choice: SlotChoice| (choice.member, &self.rules[choice.slot].members);
            if !distinct.iter().any(|&other| members(other) == members(choice)) {
                distinct.push(choice);
            }
        }
        let sentences =
            Vec::from_iter(distinct.iter().map(|c| self.rules.sentence(c.slot, c.member)));
        self.underived_without(choices, sentences).len()
    }

    /// How many seeds need `choices`. They show what real inputs need, which random sentences do
    /// not.
    pub(super) fn lost_seeds(&mut self, choices: &[SlotChoice]) -> usize {
        let short = self.seeds.iter().filter(|seed| seed.len() <= LONGEST_SEED).cloned().collect();
        self.underived_without(choices, short).iter().filter(|seed| self.derives(seed)).count()
    }

    fn underived_without(&mut self, choices: &[SlotChoice], mut words: Vec<Word>) -> Vec<Word> {
        debug_assert!(
            choices.iter().all(|c| self.rules[c.slot].takes(c.member)),
            "they are put back"
        );
        let changed = self.rules.changed.clone();
        choices.iter().for_each(|c| self.rules.decide(c.slot, c.member, false));
        words.retain(|word| !self.derives(word));
        choices.iter().for_each(|c| self.rules.decide(c.slot, c.member, true));
        self.rules.changed = changed;
        words
    }

    fn retract(&mut self, Retraction { evidence, refuted }: Retraction) {
        match evidence {
            Evidence::Context(slot, context) => self.rules.add_context(slot, context),
            Evidence::Witness(rule, witness) => self.rules.add_witness(rule, witness),
        }
        for choice in refuted {
            if choice.slot != SlotId::START && choice.is_default(&self.rules) {
                self.rules.detach_default(choice.slot);
            } else {
                self.rules.decide(choice.slot, choice.member, false);
                self.pending.push(self.rules.sentence(choice.slot, choice.member));
            }
        }
    }
}

/// A subtree that fails at its rule's origin although its children pass at theirs, with that
/// origin.
fn backtrace(
    rules: &SlotGrammar,
    derivation: &Derivation,
    outer: &Context,
    session: &mut Session,
) -> Result<Option<(Derivation, Context)>, Error> {
    // The start is numbered after the rules.
    let rule_of = |head: Nonterminal| rules.rule_ids().nth(head.index());
    let origin = |head| match rule_of(head) {
        Some(rule) => &rules[rule].context,
        None => outer,
    };
    let mut model = |head, word: &[Terminal]| session.ask(&origin(head).around(word));
    let tree = to_tree(rules, derivation);
    let Some(diagnosis) = diagnose(&tree, &mut model, Strategy::DivideAndQuery)? else {
        return Ok(None);
    };
    let production = &diagnosis.refutation.production;
    let word = diagnosis.refutation.replacement.instance(&production.body);
    let Some(rule) = rule_of(production.head) else {
        return Ok(Some((derivation.clone(), outer.clone())));
    };
    let nodes =
        (0..derivation.0.len()).filter(|&n| derivation.0[n].member == rules.member_of(rule));
    let mut subtrees = nodes.map(|node| derivation.subtree(rules, node));
    let faulty = subtrees.find(|subtree| Some(subtree.word(rules)) == word);
    Ok(faulty.map(|faulty| (faulty, origin(production.head).clone())))
}

fn to_tree(rules: &SlotGrammar, derivation: &Derivation) -> Tree {
    let mut tree = TreeBuilder::new(Nonterminal::new(rules.rule_ids().len()));
    let mut missing = vec![1];
    for choice in &derivation.0 {
        *missing.last_mut().expect("a choice fills a slot") -= 1;
        if let Some(rule) = rules.as_rule(choice.member) {
            tree.open(Nonterminal::new(rule.index()));
            missing.push(rules[rule].slots.len());
        } else if let Some(terminal) = rules.as_token(choice.member) {
            tree.leaf(terminal);
        }
        while missing.len() > 1 && missing.pop_if(|count| *count == 0).is_some() {
            tree.close();
        }
    }
    tree.finish()
}

/// Resets subtrees of `faulty` to their defaults, or replaces them by their own subtrees, for as
/// long as it still fails in `context`. It edits the derivation and not the word, since the choices
/// that remain are the suspects.
fn minimise(
    rules: &SlotGrammar,
    mut faulty: Derivation,
    context: &Context,
    session: &mut Session,
) -> Result<Derivation, Error> {
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        let mut node = 1;
        while let Some(&choice) = faulty.0.get(node) {
            let is_plain =
                |at: usize| faulty.0[at].is_default(rules) && faulty.is_kernel(rules, at);
            if is_plain(node) {
                node = faulty.extent(rules, node).end;
                continue;
            }
            let default = Derivation::of_kernel(rules, SlotChoice::default_of(rules, choice.slot));
            let hoisted = (faulty.extent(rules, node).skip(1))
                .filter(|&below| {
                    !is_plain(below) && rules[choice.slot].takes(faulty.0[below].member)
                })
                .map(|below| faulty.subtree(rules, below));
            let mut smaller = None;
            for subtree in [default].into_iter().chain(hoisted) {
                let grafted = faulty.graft(rules, node, &subtree);
                if !session.ask(&context.around(&grafted.word(rules)))? {
                    smaller = Some(grafted);
                    break;
                }
            }
            match smaller {
                Some(smaller) => (faulty, is_settled) = (smaller, false),
                None => node += 1,
            }
        }
    }
    Ok(faulty)
}
