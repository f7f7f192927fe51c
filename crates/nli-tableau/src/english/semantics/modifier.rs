//! How a modifier bears on its noun.
//!
//! Modifiers fall into Kamp and Partee's classes. An intersective one is a predicate of its own. A
//! subsective one leaves only the noun, since a skilful surgeon need not be skilful at all else. A
//! privative one, as in *a fake gun*, leaves nothing.

use crate::english::lexicon::{
    ADJECTIVES, ANIMALS, BASIC_PERSON_NOUNS, EXOCENTRIC, FLAT_ADVERBS, IMITATIONS, MANNERS,
    PRIVATIVE, SIZES, SUBSECTIVE, among, is_person,
};
use crate::english::morphology::is_known_verb;
use crate::english::tree::{Tag, Tree};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ModifierClass {
    Intersective,
    /// What is small is a small anything, but a small elephant need not be small.
    Size,
    Subsective,
    Privative,
}

pub(super) fn class(tree: &Tree, modifier: usize) -> ModifierClass {
    let word = &*tree[modifier].lower;
    // An acoustic guitar is acoustic, but a nuclear physicist is not nuclear.
    let is_relational = ["al", "ic", "ar", "ary"].iter().any(|end| word.ends_with(end))
        && !ADJECTIVES.contains(word)
        && tree[modifier].head.is_some_and(|noun| tree[noun].denotes_person());
    let is_of_animal =
        tree[modifier].head.is_some_and(|noun| ANIMALS.contains(&tree[noun].singular()));
    let is_exocentric = tree[modifier].head.is_some_and(|noun| {
        EXOCENTRIC.iter().any(|it| {
            it.split_once(' ')
                .is_some_and(|(first, last)| first == word && last == tree[noun].singular())
        })
    });
    // A beautiful dancer dances beautifully, an early riser rises early, and an old friend has
    // long been one.
    let is_of_role = tree[modifier].head.is_some_and(|noun| {
        let noun = tree[noun].singular();
        let is_role = is_person(&noun) && !BASIC_PERSON_NOUNS.contains(&noun) && noun != "person";
        let is_agent_noun = ["er", "r"]
            .iter()
            .any(|end| noun.ends_with("er") && noun.strip_suffix(end).is_some_and(is_known_verb));
        ((MANNERS.contains(word) || FLAT_ADVERBS.contains(word)) && (is_role || is_agent_noun))
            || (word == "old" && among(&noun, "ally classmate colleague enemy friend rival"))
    });
    let is_activity = word.ends_with("ing") && !ADJECTIVES.contains(word);
    match tree[modifier].tag {
        _ if tree.span(modifier).any(|part| PRIVATIVE.contains(&tree[part].lower)) => {
            ModifierClass::Privative
        }
        _ if is_exocentric || (is_of_animal && IMITATIONS.contains(word)) => {
            ModifierClass::Privative
        }
        Tag::Adjective if SIZES.contains(word) => ModifierClass::Size,
        _ if is_of_role => ModifierClass::Subsective,
        Tag::Adjective if !SUBSECTIVE.contains(word) && !is_relational && !is_activity => {
            ModifierClass::Intersective
        }
        _ => ModifierClass::Subsective,
    }
}
