//! What a noun phrase does to the logic of its clause.

use super::tree::{Relation, Tag, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quantifier {
    /// *Ann*, *the dog*, *she*, *they*.
    Individual,
    /// *The dogs*, or just *dogs*: what holds of them holds of each.
    Group,
    /// *A dog*, *some dogs*, *somebody*.
    Some,
    /// *Every dog*.
    Every,
    /// *No dog*.
    No,
    /// *Many dogs*, *three dogs*: true of a predicate, it is true of any wider one.
    Increasing,
    /// *Few dogs*, *at most three dogs*: true of a predicate, it is true of any narrower one.
    Decreasing,
    /// *Only Ann*, *exactly three dogs*.
    Neither,
}

impl Quantifier {
    /// The quantifier of the noun phrase that `noun` heads.
    pub(super) fn of(tree: &Tree, noun: usize) -> Self {
        let outside =
            [Relation::Marker, Relation::Auxiliary, Relation::Subject, Relation::Conjunction];
        let start = tree
            .children(noun)
            .filter(|&child| child < noun && outside.contains(&tree[child].relation))
            .map(|child| tree.span(child).end)
            .fold(tree.span(noun).start, usize::max)
            .min(noun);
        // A parser may leave the "not" of "not all" or the "only" of "only Ann" on the verb.
        let start = start - usize::from(start == 1 && tree[0].is("not only almost exactly"));
        let any = |list| tree.mentions(start..noun + 1, list);
        let phrase = |list: &str| {
            list.split(',').any(|phrase| (start..=noun).any(|word| tree.reads(word, phrase)))
        };
        let word = &tree[noun];
        let counted = word.tag == Tag::Number && !word.lower.starts_with(char::is_numeric)
            || tree
                .dependents(noun, Relation::Determiner)
                .any(|word| tree[word].tag == Tag::Number);
        let none = any("no none nobody nothing neither");
        let every = any("every each all everyone everybody everything");
        if (any("only exactly just precisely even") && !phrase("the only")) || phrase("all but") {
            Self::Neither
        } else if phrase("no less than,no fewer than,not less than,at least,a few") {
            Self::Increasing
        } else if phrase("at most,less than,fewer than,no more than,up to")
            || any("few hardly scarcely")
            || (any("not") && tree[start].is("not") && (every || counted || any("many much")))
            || (none && any("almost nearly"))
        {
            Self::Decreasing
        } else if none {
            Self::No
        } else if any("almost nearly about around roughly") {
            if every { Self::Increasing } else { Self::Neither }
        } else if every || any("both") && !tree.has(noun, Relation::Conjunct) {
            Self::Every
        } else if any("the this that these those my your his her its our their 's '")
            && !word.is("majority")
            && !tree[start].is("a an")
        {
            if word.tag == Tag::Plural { Self::Group } else { Self::Individual }
        } else if (counted && !any("one")) || any("many most several much more lot lots majority") {
            Self::Increasing
        } else if any(
            "a an some any another one someone somebody something anyone anybody anything",
        ) && word.tag != Tag::Name
        {
            Self::Some
        } else if word.tag == Tag::Plural {
            Self::Group
        } else {
            Self::Individual
        }
    }

    /// Whether negating the verb negates the sentence.
    pub(super) fn is_referential(self) -> bool {
        matches!(self, Self::Individual | Self::Group)
    }
}
