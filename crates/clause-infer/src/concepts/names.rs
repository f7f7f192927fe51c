//! Names for concepts, made of their best-known members: `london/paris/new york`.

use index_vec::IndexVec;
use rustc_hash::FxHashSet;

use super::hierarchy::{ConceptIndex, Hierarchy};
use super::ward::MemberId;

/// The most members in a name.
const EXAMPLES: usize = 3;
/// A name takes no further member once it has this many characters.
const LONG_NAME: usize = 32;

/// A different name for each concept. `spellings` has the members, commonest first.
pub(super) fn names(hierarchy: &Hierarchy, spellings: &IndexVec<MemberId, String>) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let name = |concept: ConceptIndex| {
        let mut stem = String::new();
        for member in examples(hierarchy, concept).take(EXAMPLES) {
            if stem.chars().count() < LONG_NAME {
                stem.extend((!stem.is_empty()).then_some('/'));
                stem += &spellings[member];
            }
        }
        let mut name = stem.clone();
        for number in 2.. {
            if taken.insert(name.clone()) {
                break;
            }
            name = format!("{stem} {number}");
        }
        name
    };
    hierarchy.parents.indices().map(name).collect()
}

/// The commonest member of each branch below `concept`, so that its name shows its breadth, and
/// then the rest.
fn examples(hierarchy: &Hierarchy, concept: ConceptIndex) -> impl Iterator<Item = MemberId> {
    let mut branches = FxHashSet::default();
    let (leaders, rest): (Vec<MemberId>, Vec<MemberId>) =
        hierarchy.members[concept].iter().partition(|&&member| {
            let below = hierarchy.lineage(hierarchy.lowest[member]).take_while(|&c| c != concept);
            branches.insert(below.last())
        });
    leaders.into_iter().chain(rest)
}
