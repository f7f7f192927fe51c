//! Words that test what the rules derive: random sentences, and seeds with one change.

use cfg_core::{Grammar, Sampler};
use rand::Rng;
use rand::seq::{IndexedRandom, IteratorRandom};

use super::derivation::{Derivation, SlotChoice};
use super::learner::GeneralLearner;
use crate::protocol::Hypothesis;
use crate::word::Word;

/// The most rules around the choice that a short sample shows.
const ANCESTORS: usize = 2;
/// The most terminals in a long sample: about as many as fit in 200 characters.
const SAMPLE_LENGTH: u64 = 60;

impl GeneralLearner {
    /// Random sentences, each of which shows one member in one slot.
    pub(super) fn samples(&mut self, count: usize) -> Vec<Word> {
        let choices = Vec::from_iter(self.choices());
        let mut sample = |_| choices.choose(&mut self.rng).map(|&choice| self.sample(choice));
        (0..count).filter_map(&mut sample).collect()
    }

    /// Each member of each slot that the start reaches.
    pub(super) fn choices(&self) -> impl Iterator<Item = SlotChoice> {
        let slots = self.rules.live_slots().into_iter();
        slots.flat_map(|slot| {
            self.rules[slot].members().map(move |member| SlotChoice { slot, member })
        })
    }

    /// A random sentence that shows `choice`, within a rule or two around it.
    pub(super) fn sample(&mut self, choice: SlotChoice) -> Word {
        let (rules, rng) = (&self.rules, &mut self.rng);
        let mut tree = Derivation::random(rules, choice, rng);
        for _ in 0..rng.random_range(1..=ANCESTORS) {
            let root = tree.0[0];
            let Some(owner) = rules[root.slot].owner.map(|rule| rules.member_of(rule)) else {
                break;
            };
            let taker = rules.slots_taking(owner).choose(rng).filter(|_| !root.is_scoped(rules));
            let Some(slot) = taker else { break };
            let parent = match rng.random() {
                true => Derivation::random(rules, SlotChoice { slot, member: owner }, rng),
                false => Derivation::of_kernel(rules, SlotChoice { slot, member: owner }),
            };
            let node = parent.children(rules, 0).find(|&node| parent.0[node].slot == root.slot);
            tree = parent.graft(rules, node.expect("a rule has each of its slots"), &tree);
        }
        let SlotChoice { slot, member } = tree.0[0];
        let context = match (tree.0[0].is_scoped(rules), rules.as_rule(member)) {
            (true, Some(rule)) => &rules[rule].context,
            (true, None) => return Word::new(),
            (false, _) => rules[slot].context(),
        };
        context.around(&tree.word(rules))
    }

    /// The long sentences that users will sample, but without scoped members.
    pub(super) fn long_samples(&mut self, count: usize) -> Vec<Word> {
        let before = self.snapshot();
        for SlotChoice { slot, member } in
            Vec::from_iter(self.choices().filter(|c| c.is_scoped(&self.rules)))
        {
            self.rules.mark_redundant(slot, member);
        }
        let grammar = self.grammar();
        self.restore(before);
        self.draw(&grammar, count)
    }

    /// Sentences of `grammar`, as users will draw them.
    pub(super) fn draw(&mut self, grammar: &Grammar, count: usize) -> Vec<Word> {
        // Rewriting keeps the language, but makes other sentences the likely ones.
        let grammar = grammar.readable();
        let sampler = Sampler::new(&grammar, self.rng.random())
            .and_then(|sampler| sampler.max_length(SAMPLE_LENGTH));
        sampler.into_iter().flatten().take(count).collect()
    }

    /// Those of `count` seeds with one terminal deleted, inserted or replaced that the rules
    /// derive.
    pub(super) fn mutants(&mut self, count: usize) -> Vec<Word> {
        let (seeds, rng) = (Vec::from_iter(&self.seeds), &mut self.rng);
        let mutant = |_| {
            let (seed, donor) = (seeds.choose(rng)?, *seeds.choose(rng)?.choose(rng)?);
            let at = rng.random_range(0..=seed.len());
            let (removed, added) = [(1, 0), (0, 1), (1, 1)][rng.random_range(0..3)];
            Some([&seed[..at], &[donor][..added], seed.get(at + removed..)?].concat())
        };
        let mut mutants = Vec::from_iter((0..count).filter_map(mutant));
        mutants.retain(|word| self.derives(word));
        mutants
    }
}
