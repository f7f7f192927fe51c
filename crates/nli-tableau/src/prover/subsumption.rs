//! Finds the clashes that the forms of two entries show alone, such as that between a true *Ann
//! owns a red car* and a false *Ann owns a car*.
//!
//! They are sure and need no NLI system, so they are sought in the whole graph before any search.
//! Dropping or adding a phrase leaves one sentence with all the words of the other. So an inverted
//! index finds the pairs: each entry meets only those that have its head and its rarest word.

use cfg_core::run::Interrupt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::budget::{Budget, STEPS_PER_SENTENCE};
use super::graph::{Clash, Graph};
use super::ids::EntryId;
use super::vocabulary::Vocabulary;
use crate::semantics::{Comparison, Semantics};

/// The clashes between entries that have one head, and of which one has all the other's words.
pub(super) fn clashes(
    graph: &Graph,
    semantics: &dyn Semantics,
    vocabulary: &Vocabulary,
    budget: &mut Budget,
) -> Result<Vec<Clash>, Interrupt> {
    let head = |entry| graph.schema(entry).words.first();
    let entries: Vec<EntryId> =
        graph.entries.indices().filter(|&entry| graph.is_comparable(entry)).collect();
    let mut index = FxHashMap::<_, Vec<EntryId>>::default();
    for &entry in &entries {
        vocabulary
            .words(entry)
            .iter()
            .for_each(|&word| index.entry((head(entry), word)).or_default().push(entry));
    }
    let (mut seen, mut clashes) = (FxHashSet::default(), Vec::new());
    for &shorter in &entries {
        let words = vocabulary.words(shorter);
        let Some(rarest) =
            words.iter().map(|&word| &index[&(head(shorter), word)]).min_by_key(|all| all.len())
        else {
            continue;
        };
        budget.tick(1 + rarest.len() / 32)?;
        for &longer in rarest.iter().filter(|&&longer| vocabulary.includes(longer, shorter)) {
            let (one, other) = (&graph.entries[shorter], &graph.entries[longer]);
            // One predicate of the same terms in another order.
            let is_permutation = graph.schema(shorter).predicate == graph.schema(longer).predicate
                && other.arguments.iter().all(|term| one.arguments.contains(term));
            if let Some(pair) = graph.ordered(shorter.min(longer), shorter.max(longer))
                && !is_permutation
                && seen.insert(pair)
            {
                budget.spend(STEPS_PER_SENTENCE)?;
                if semantics.compare(&graph.text(pair[0]), &graph.text(pair[1]))
                    == Comparison::Incompatible
                {
                    clashes.push(Clash { entries: pair, evidence: Vec::new() });
                }
            }
        }
    }
    Ok(clashes)
}
