//! Applies a timeless conditional to the times of a problem.
//!
//! *If it rains, the ground gets wet* holds of every occasion. So it has an instance for *it is
//! raining*, one for *it will rain* and one for *it rained*. Each is stated only if another sentence
//! speaks of that time.

use rustc_hash::FxHashSet;

use super::formula::{implication, is_quotable};
use crate::english::clause::finite_verb;
use crate::english::conditional;
use crate::english::lexicon::ACTIVITIES;
use crate::english::semantics::draft::Draft;
use crate::english::semantics::tense::{Tense, put, tense};
use crate::english::tree::{Deprel, Tree};

/// The heads of the clause that `head` heads, and of the tensed clauses that are joined to it.
fn clauses(tree: &Tree, head: usize) -> impl Iterator<Item = usize> + Clone {
    let later = tree.dependents(head, Deprel::Conjunct);
    Vec::from_iter(later.filter(|&later| finite_verb(tree, later).is_some()).chain([head]))
        .into_iter()
}

pub(super) fn laws(premises: &[&Tree], hypothesis: Option<&Tree>) -> Vec<String> {
    let told = |trees: &[&Tree]| {
        let heads =
            trees.iter().flat_map(|&tree| clauses(tree, tree.root()).map(move |head| (tree, head)));
        FxHashSet::from_iter(
            heads.filter_map(|(tree, head)| Some((tree[head].lemma.clone(), tense(tree, head)?))),
        )
    };
    let (stated, claimed) = (told(premises), told(hypothesis.as_slice()));
    let instances = |tree: &&Tree| {
        let (root, condition) = (tree.root(), conditional::governing(tree)?);
        let consequence =
            tense(tree, root).filter(|tense| matches!(tense, Tense::Present | Tense::Future))?;
        let is_timeless = clauses(tree, condition)
            .all(|head| tense(tree, head) == Some(Tense::Present))
            && clauses(tree, root).all(|head| tense(tree, head) == Some(consequence))
            && !tree.has_word("now today tomorrow tonight next this")
            && is_quotable(tree);
        is_timeless.then_some(())?;
        let is_in = |told: &FxHashSet<_>, head: usize, tense| {
            told.contains(&(tree[head].lemma.clone(), tense))
        };
        let is_told = |head, tense| is_in(&stated, head, tense) || is_in(&claimed, head, tense);
        let (mut instances, rule) = (Vec::new(), Draft::new(tree).text());
        for tense in [Tense::Past, Tense::Progressive, Tense::Future] {
            let mut moved =
                Vec::from_iter(clauses(tree, condition).filter(|&head| is_told(head, tense)));
            let applies = match tense {
                // What will happen if Ann pays need not have happened yet, though she has paid.
                Tense::Past => clauses(tree, root).any(|head| {
                    is_in(&stated, head, tense)
                        || (consequence == Tense::Present && is_told(head, tense))
                }),
                Tense::Progressive => {
                    moved.iter().all(|&head| ACTIVITIES.contains(&tree[head].lemma))
                }
                _ => consequence == Tense::Future,
            };
            let mut draft = Draft::new(tree);
            if applies && !moved.is_empty() {
                moved.extend(clauses(tree, root).filter(|_| tense == Tense::Past));
                moved.into_iter().try_for_each(|head| put(&mut draft, tree, head, tense))?;
                instances.push(implication(&[&rule], &draft.text()));
            }
        }
        Some(instances)
    };
    premises.iter().filter_map(instances).flatten().collect()
}
