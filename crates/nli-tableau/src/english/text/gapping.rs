//! Recognises gapping, which the grammar cannot parse, from the words around a conjunction.

use crate::english::lexicon::DEMONYMS;
use crate::english::tree::{Deprel, Tag, Tree};

/// Whether a second clause has lost its verb, as in *Ann went to Paris and Bob to Rome*. The
/// grammar has no such clause, so its tree of the sentence is wrong.
pub(in crate::english) fn is_gapped(tree: &Tree) -> bool {
    let mut conjunctions =
        (2..tree.len().saturating_sub(2)).filter(|&word| tree[word].is("and but or ;"));
    conjunctions.any(|conjunction| opens_gapped_clause(tree, conjunction))
}

/// Whether a subject like the first clause's follows the conjunction, and then a remnant but no verb.
fn opens_gapped_clause(tree: &Tree, conjunction: usize) -> bool {
    let is_verb = |word: usize| tree[word].tag.form().is_some();
    let Some(verb) = (0..conjunction).rfind(|&word| is_verb(word)) else { return false };
    let end = (conjunction + 1..tree.len())
        .find(|&word| tree[word].is("and but or ;"))
        .unwrap_or(tree.len());
    let (first, rest) = (&tree[conjunction + 1], conjunction + 2..end);
    let has_name = (0..verb).any(|word| {
        tree[word].relation == Deprel::Subject && matches!(tree[word].tag, Tag::Name | Tag::Pronoun)
    });
    let is_name = has_name && (first.tag == Tag::Name || first.is("i he she we they"));
    let is_apart = tree[conjunction - 1].is(",") && !tree.mentions(verb..conjunction - 1, ",");
    let is_description = first.tag == Tag::Determiner
        && if has_name {
            is_apart
                && tree.mentions(verb + 1..verb + 2, "to from")
                && tree.mentions(rest.clone(), &tree[verb + 1].lower)
        } else {
            (0..verb).any(|word| tree[word].lower == first.lower)
        };
    // What is left of the second clause after its subject.
    let remnant = rest
        .clone()
        .skip(usize::from(is_description))
        .find(|&word| tree[word].tag != Tag::Name && !tree[word].is(","));
    let follows_like = tree[conjunction - 1].tag == Tag::Name
        && (conjunction - 2 == verb || tree[conjunction - 2].is(","));
    (is_name || is_description)
        && !rest.clone().any(is_verb)
        && match remnant {
            Some(word) if tree[word].relation == Deprel::Marker => {
                !tree[word].is("of") && tree.mentions(verb..conjunction, &tree[word].lower)
            }
            Some(word) if is_description => {
                let is_object = tree[word].tag == Tag::Determiner || tree[word].tag == Tag::Number;
                is_object
                    || (tree[word].tag.is_nominal()
                        && tree[word - 1].tag == Tag::Noun
                        && tree[verb + 1].lower != first.lower)
            }
            Some(word) => {
                !follows_like
                    && (tree[word].tag.is_nominal()
                        || matches!(tree[word].tag, Tag::Determiner | Tag::Adjective))
            }
            // "Ann visited Paris and Bob Rome."
            None => {
                is_name
                    && rest.len() == 1
                    && (conjunction == verb + 2
                        || (is_apart
                            && conjunction == verb + 3
                            && DEMONYMS.contains(&tree[conjunction + 2].lower)))
            }
        }
}
