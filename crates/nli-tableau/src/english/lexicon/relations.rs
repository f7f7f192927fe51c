//! How words bear on each other: converses, opposites, and the wider and the narrower.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{WordSet, among};

/// Strict orders, each with its converse.
pub(in crate::english) const CONVERSES: [[&str; 2]; 8] = [
    ["is above", "is below"],
    ["is before", "is after"],
    ["is in front of", "is behind"],
    ["is north of", "is south of"],
    ["is east of", "is west of"],
    ["is to the left of", "is to the right of"],
    ["is left of", "is right of"],
    ["is an ancestor of", "is a descendant of"],
];

/// Verbs that tell of one exchange, from the giver's side and from the taker's.
pub(in crate::english) const EXCHANGES: [[&str; 2]; 3] =
    [["sell", "buy"], ["lend", "borrow"], ["give", "receive"]];

/// Words that a negative prefix does not negate: *inflammable*, *impress*.
static FALSE_STEMS: WordSet = WordSet::new(
    "cense close different famous flammable form formed habitable part port press prove valuable",
);

/// Words for a high degree or a marked manner of what a plainer word says.
static INTENSE: WordSet = WordSet::new(
    "adore ancient awful boiling brilliant delight delighted despise destroy devastate devastated
     devour dreadful ecstatic enormous essential excellent exhaust exhausted fantastic feast
     filthy flee freezing furious gigantic gorgeous hilarious horrible hot huge immense
     impossible loathe march massive miserable murder nap outstanding perfect plummet scream
     slaughter soak soaked soar sob spotless sprint starving superb terrible terrified terrify
     thrill thrilled tiny vast wonderful",
);

/// Pairs of words that never hold together, with a comma after each pair.
const OPPOSITES: &str = include_str!("opposites.txt");

/// Superordinate words, in tiers from the widest down.
const SUPERORDINATES: [&str; 4] = [
    "entity item object thing",
    "being creature go human individual move organism person substance travel",
    "animal appliance beverage building clothing container device document drink equipment
     food furniture instrument liquid machine material number plant shape sport tool
     vehicle weapon",
    "adult bird child dog fish flower fruit insect kid mammal meat metal parent polygon relative reptile
     sibling tree vegetable",
];

/// Relations that hold both ways, with a comma after each.
pub(in crate::english) const SYMMETRIC: &str = "is married to,was married to,is engaged to,is related to,is next to,is near,\
     is adjacent to,is equal to,is identical to,is similar to,is different from,\
     is parallel to,is a sibling of,is a cousin of,is a colleague of,is a classmate of,\
     is a neighbour of,is a neighbor of,is the spouse of,borders";

/// Whether two words are listed as opposites, or one is the other with a negative prefix.
pub(in crate::english) fn are_opposites(first: &str, second: &str) -> bool {
    static PAIRS: LazyLock<FxHashSet<(&str, &str)>> = LazyLock::new(|| {
        OPPOSITES.split(',').filter_map(|pair| pair.trim().split_once(' ')).collect()
    });
    let is_negation = |negative: &str, word: &str| {
        let prefix = negative.strip_suffix(word);
        word.len() > 3
            && !FALSE_STEMS.contains(word)
            && prefix.is_some_and(|prefix| among(prefix, "un in im il ir dis non non-"))
    };
    [(first, second), (second, first)]
        .iter()
        .any(|&(one, other)| PAIRS.contains(&(one, other)) || is_negation(one, other))
}

/// How narrow a word is, roughly: a superordinate least, and an intense word most.
pub(in crate::english) fn specificity(word: &str) -> usize {
    let ordinary = SUPERORDINATES.len() + usize::from(INTENSE.contains(word));
    SUPERORDINATES.iter().position(|tier| among(word, tier)).unwrap_or(ordinary)
}
