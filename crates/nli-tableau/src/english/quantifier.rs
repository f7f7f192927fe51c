//! What a noun phrase or a function word does to the logic of its clause.

use super::lexicon::{INTRANSITIVE, MONTHS, MOTIONS};
use super::numeral::unit;
use super::tree::{Deprel, Tag, Tree};

/// The words that make a noun phrase definite.
pub(super) const DEFINITE: &str = "the this that these those my your his her its our their 's '";

/// The class of a generalised quantifier, as far as inference needs it.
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
        let outside = [Deprel::Marker, Deprel::Auxiliary, Deprel::Subject, Deprel::Conjunction];
        let start = tree
            .children(noun)
            .filter(|&child| child < noun && outside.contains(&tree[child].relation))
            .map(|child| tree.span(child).end)
            .fold(tree.span(noun).start, usize::max)
            .min(noun);
        // A parser may leave the "not" of "not all" or the "only" of "only Ann" on the verb.
        let start = start - usize::from(start == 1 && tree[0].is("not only almost exactly"));
        if start == noun && matches!(tree[noun].tag, Tag::Name) {
            return Self::Individual;
        }
        let any = |list| tree.mentions(start..noun + 1, list);
        let phrase = |list: &str| {
            list.split(',').any(|phrase| (start..=noun).any(|word| tree.reads(word, phrase)))
        };
        let word = &tree[noun];
        let counted = word.tag == Tag::Number
            && !word.lower.starts_with(char::is_numeric)
            && !word.is(MONTHS)
            && !tree.reads(noun.saturating_sub(1), "no one")
            || tree.dependents(noun, Deprel::Determiner).any(|word| tree[word].tag == Tag::Number);
        let none = any("no none nobody nothing neither") && !phrase("no longer");
        let every = any("every each all everyone everybody everything");
        if (any("only exactly just precisely even") && !phrase("the only")) || phrase("all but") {
            Self::Neither
        } else if phrase("no less than,no fewer than,not less than,at least,a few") {
            Self::Increasing
        } else if phrase("at most,less than,fewer than,no more than,up to")
            || any("few hardly scarcely")
            || (start..=noun).any(|at| {
                at > 0
                    && tree[at].tag == Tag::Number
                    && tree[at - 1].is("under below")
                    && !is_spatial(tree, at - 1)
            })
            || (counted
                && (phrase("or fewer,or less")
                    || tree.reads(noun + 1, "or less")
                    || tree.reads(noun + 1, "or fewer")))
            || (any("not") && tree[start].is("not") && (every || counted || any("many much")))
            || (none && any("almost nearly"))
        {
            Self::Decreasing
        } else if none {
            Self::No
        } else if any("almost nearly about around roughly") {
            if every { Self::Increasing } else { Self::Neither }
        } else if every || any("both") && !tree.has(noun, Deprel::Conjunct) {
            Self::Every
        } else if any(DEFINITE) && !word.is("majority") && !tree[start].is("a an") {
            if word.tag == Tag::Plural { Self::Group } else { Self::Individual }
        } else if (counted && !any("one"))
            || any("many most several much more lot lots plenty majority")
        {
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

/// Whether *over* or *under* before a count tells a place, as in *hid under three blankets*, and
/// does not bound the number, as it does in *sold under three cars*.
pub(super) fn is_spatial(tree: &Tree, word: usize) -> bool {
    let [before, preposition, number, noun, ..] =
        tree.words.get(word.saturating_sub(1)..).unwrap_or_default()
    else {
        return false;
    };
    word > 0
        && preposition.is("above below over under")
        && before.tag.form().is_some()
        && (INTRANSITIVE.contains(&before.lemma) || MOTIONS.contains(&before.lemma))
        && number.tag == Tag::Number
        && matches!(noun.tag, Tag::Noun | Tag::Plural | Tag::Adjective)
        && unit(&noun.singular()).is_none()
}

/// Whether a noun is picked out by its rank, as in *the first man* or *the tallest man*.
pub(super) fn is_ranked(tree: &Tree, noun: usize) -> bool {
    tree.dependents(noun, Deprel::Modifier).any(|word| {
        let is_superlative = tree[word].tag == Tag::Adjective
            && tree[word].lower.ends_with("est")
            && !tree[word].is("honest modest earnest");
        // "A second chance" is just another one.
        let is_ordinal = tree[word].is("first second third last next")
            && !tree.mentions(tree.span(noun).start..word, "a an");
        is_ordinal
            || tree[word].is("only sole best worst")
            || is_superlative
            || tree.mentions(tree.span(word), "most least")
                && tree.mentions(tree.span(noun).start..word, "the 's")
    })
}

/// What a word does to the logic of what follows it in its clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Negation,
    Existential,
    Universal,
    Increasing,
    Decreasing,
    /// *Can* and *may*. *You may sit or stand* grants both, so its *or* must not branch.
    Possibility,
    /// It lets no inference through.
    Opaque,
}

impl Operator {
    /// The operator that an auxiliary, an adverb or a preposition is, if it is one.
    pub(super) fn of(tree: &Tree, word: usize) -> Option<Self> {
        Some(match tree[word].lower.as_str() {
            "not" | "never" => Self::Negation,
            "once" if tree[word].relation == Deprel::Marker => return None,
            // "Cannot" is "not can", but "may not" is not "not may".
            "can" | "could" if tree.reads(word + 1, "not") => return None,
            "can" | "could" | "may" | "might" => Self::Possibility,
            "must" | "should" | "always" | "invariably" => Self::Universal,
            "sometimes" | "occasionally" | "once" | "possibly" | "perhaps" | "maybe" => {
                Self::Existential
            }
            "often" | "usually" | "generally" | "frequently" | "normally" | "typically"
            | "mostly" | "mainly" | "primarily" | "probably" | "commonly" | "regularly" => {
                Self::Increasing
            }
            "rarely" | "seldom" | "hardly" | "scarcely" | "barely" | "no" | "without" => {
                Self::Decreasing
            }
            "only" | "solely" | "exclusively" | "exactly" | "almost" | "nearly" | "between"
            | "among" | "amongst" | "than" | "except" | "unlike" | "instead" | "rather"
            | "versus" | "until" | "whether" | "if" | "what" | "how" | "why" | "despite"
            | "per" => Self::Opaque,
            _ => return None,
        })
    }
}
