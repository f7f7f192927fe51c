//! Remarks that take back some of a sentence, wherever in it they stand.
//!
//! *Leo, Mia claims, is a thief* and *all passed, with one exception* parse as a plain claim with
//! a phrase beside it. The rules would drop the phrase and keep the claim. So the tree of such a
//! sentence is not relied on, and the sentence is reported as unread.

use super::lexicon::{CLAUSE_VERBS, HEDGES, is_person};
use super::morphology::{Form, verb_readings};
use super::text;
use super::tree::{Deprel, Tag, Tree, Word};

/// Phrases that say from what point of view a claim holds, or what it leaves out.
const PHRASES: [&str; 16] = [
    "at best",
    "at heart",
    "at worst",
    "by comparison",
    "compared to",
    "compared with",
    "in a sense",
    "in comparison",
    "in name",
    "in spirit",
    "in training",
    "on paper",
    "relative to",
    "to some degree",
    "to some extent",
    ", other than",
];

/// Words that make a remark in brackets a condition, an exception or a doubt.
const RESERVATIONS: &str = "but except if not only or unless when";

pub(super) fn is_qualified(tree: &Tree) -> bool {
    has_viewpoint(tree)
        || (0..tree.len()).any(|word| {
            PHRASES.iter().any(|phrase| tree.reads(word, phrase))
                || (tree[word].is("exception exceptions") && tree.first_word(word).is(", with"))
                || is_reservation(&tree[word])
                || opens_pending_condition(tree, word)
                || is_interposed_report(tree, word)
        })
}

/// *To Mia, Leo is a hero.*
fn has_viewpoint(tree: &Tree) -> bool {
    let root = tree.root();
    tree.dependents(root, Deprel::Oblique).any(|noun| {
        tree.span(noun).start == 0
            && tree[0].is("for to")
            && tree[root].tag.form().is_none()
            && (matches!(tree[noun].tag, Tag::Name | Tag::Pronoun) || is_person(&tree[noun].lower))
    })
}

/// *Approved pending review*, unlike *a pending review* and *is pending*.
fn opens_pending_condition(tree: &Tree, word: usize) -> bool {
    tree[word].is("pending")
        && (1..tree.len() - 1).contains(&word)
        && (tree[word - 1].lower.ends_with("ed") || tree[word - 1].is(","))
}

/// *(allegedly)*, *(or so they say)*. A remark in brackets is one word of the tree.
fn is_reservation(remark: &Word) -> bool {
    let Some(inside) = remark.text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) else {
        return false;
    };
    text::words(inside).iter().any(|word| word.is(RESERVATIONS) || HEDGES.contains(&word.lower))
}

/// Whether a word is the verb of a *Mia claims* between commas, however it was tagged.
fn is_interposed_report(tree: &Tree, verb: usize) -> bool {
    let reports = |(base, form): &(String, Form)| form.is_finite() && CLAUSE_VERBS.contains(base);
    verb > 2
        && tree.reads(verb + 1, ",")
        && tree[verb - 2].is(",")
        && (tree[verb - 1].is_capitalised() || tree[verb - 1].tag == Tag::Pronoun)
        && verb_readings(&tree[verb].lower).iter().any(reports)
}
