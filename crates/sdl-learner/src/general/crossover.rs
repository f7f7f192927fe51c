//! Crossing the seeds: a phrase of one in the place of a phrase of another.
//!
//! The other searches edit kernels, and so try each slot where it was found. But a real input may
//! reach a construct through other copies of its rules, or need a far ancestor. So each kind of
//! phrase that the seeds have is also tried in each kind of place that they have, and so is each
//! reserved word that they lack. What the rules derive costs no query.

use cfg_core::Terminal;
use fixedbitset::FixedBitSet;
use indexmap::IndexMap;

use super::ids::{Member, SlotId};
use super::learner::GeneralLearner;
use super::rules::SlotGrammar;
use crate::context::Context;
use crate::word::Word;

/// A slot with so many members that begin with a keyword takes statements.
const STATEMENTS: usize = 3;

/// A slot, and if it takes statements, the nearest rule with a keyword above its own.
type PlaceKind = (SlotId, Option<Member>);

/// The first occurrence of each thing that the seeds show.
#[derive(Default)]
struct Treebank {
    /// Each with the member that stands there.
    places: IndexMap<PlaceKind, (Context, Member)>,
    phrases: IndexMap<Member, Word>,
}

impl GeneralLearner {
    pub(super) fn crossovers(&self) -> Vec<Word> {
        let (rules, vocabulary) = (&self.rules, &self.rules.vocabulary);
        let Treebank { places, phrases } = self.treebank();
        let unseen = Vec::from_iter(vocabulary.terminals().filter(|t| {
            let is_reserved = vocabulary.is_keyword(*t) && vocabulary.entry(*t).fallback.is_none();
            is_reserved && self.seeds.iter().all(|seed| !seed.contains(t))
        }));
        let sets = rules.groups(rules.live_slots());

        let mut words = Vec::new();
        for (&(slot, ancestor), (context, old)) in &places {
            let is_similar = |set: &&FixedBitSet| {
                set.contains(old.index())
                    && 2 * set.intersection_count(&rules[slot].members) >= set.count_ones(..)
            };
            let mut siblings = FixedBitSet::new();
            sets.keys().filter(is_similar).for_each(|set| siblings.union_with(set));
            let donors = phrases.iter().filter(|(member, _)| siblings.contains(member.index()));
            words.extend(donors.map(|(_, phrase)| context.around(phrase)));

            let is_separator = |&&last: &&Terminal| vocabulary.entry(last).separator.is_some();
            let ending = rules.kernel(*old).last().filter(is_separator).copied();
            let keywords = unseen.chunks(1).filter(|_| ancestor.is_some());
            words.extend(
                keywords.map(|keyword| context.around(&[keyword, ending.as_slice()].concat())),
            );
        }
        words
    }

    fn treebank(&self) -> Treebank {
        let (rules, mut treebank) = (&self.rules, Treebank::default());
        for tree in self.seeds.iter().filter_map(|seed| self.derivation(seed)) {
            // The rules with a keyword above the node at hand, each with the end of its subtree.
            let mut above: Vec<(usize, Member)> = Vec::new();
            for (node, choice) in tree.0.iter().enumerate() {
                while above.pop_if(|&mut (end, _)| end <= node).is_some() {}
                if rules[choice.slot].is_open {
                    let owner = rules[choice.slot].owner.map(|rule| rules.member_of(rule));
                    let ancestor =
                        above.iter().map(|&(_, rule)| rule).rfind(|&rule| Some(rule) != owner);
                    let kind =
                        (choice.slot, ancestor.filter(|_| takes_statements(rules, choice.slot)));
                    let place =
                        || (tree.context_of(rules, node, &Context::default()), choice.member);
                    treebank.places.entry(kind).or_insert_with(place);
                    let phrase = || tree.subtree(rules, node).word(rules);
                    treebank.phrases.entry(choice.member).or_insert_with(phrase);
                }
                let mut literals =
                    rules.slots_of(choice.member).iter().filter_map(|&s| rules.literal(s));
                if literals.any(|literal| literal.is_keyword) {
                    above.push((tree.extent(rules, node).end, choice.member));
                }
            }
        }
        treebank
    }
}

fn takes_statements(rules: &SlotGrammar, slot: SlotId) -> bool {
    let is_statement = |&member: &Member| {
        let kernel = rules.kernel(member);
        kernel.len() > 2 && rules.vocabulary.is_keyword(kernel[0])
    };
    rules[slot].members().filter(is_statement).count() >= STATEMENTS
}
