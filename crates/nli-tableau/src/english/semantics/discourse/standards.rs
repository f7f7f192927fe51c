//! Keeps apart the standards of a gradable adjective.
//!
//! A tall jockey is tall, but may be no tall goalkeeper. So an adjective gets an index for each further
//! noun that it is said with, and is then another predicate.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::english::English;
use crate::english::clause::{is_predicate, subject};
use crate::english::lexicon::{BASIC_PERSON_NOUNS, GRADABLE, among};
use crate::english::semantics::draft::Draft;
use crate::english::semantics::terms::is_term;
use crate::english::tree::Deprel;
use crate::problem::Problem;

/// The problem with an index on each later standard of an adjective. After *Kim is a tall jockey*,
/// *a tall#2 goalkeeper* is tall in another way.
pub(super) fn index(english: &English, mut problem: Problem) -> Problem {
    let mut standards = FxHashMap::<String, IndexSet<String>>::default();
    for sentence in problem.premises.iter_mut().chain([&mut problem.hypothesis]) {
        let parse = english.parse(sentence);
        let Some(tree) = parse.reliable_tree() else { continue };
        let (root, noun) = (tree.root(), tree[tree.root()].singular());
        let adjective = tree.dependents(root, Deprel::Modifier).find(|&word| {
            GRADABLE.contains(&tree[word].lower)
                && subject(tree, root).is_some_and(|noun| is_term(tree, noun))
                && is_predicate(tree, root)
                && !BASIC_PERSON_NOUNS.contains(&noun)
                && !among(&noun, "one person thing")
        });
        let Some(adjective) = adjective else { continue };
        let (index, _) =
            standards.entry(tree[adjective].lower.clone()).or_default().insert_full(noun);
        if index > 0 {
            let mut draft = Draft::new(tree);
            draft.put_word(adjective, &format!("{}#{}", tree[adjective].lower, index + 1));
            *sentence = draft.sentence();
        }
    }
    problem
}
