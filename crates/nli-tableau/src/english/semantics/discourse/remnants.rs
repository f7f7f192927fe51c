//! Fills in a clause that has lost its verb, and kept only a subject or some phrases: its *remnants*.
//!
//! Each remnant takes the place of its like in the clause before. The clause stays as it is if a
//! remnant could be the like of two things.

use crate::english::clause::{negator, subject};
use crate::english::lexicon::{DEMONYMS, PREPOSITIONS, TIME_NOUNS, is_personal_name};
use crate::english::morphology::{Form, is_known_verb, verb_readings};
use crate::english::quantifier::Quantifier;
use crate::english::semantics::draft::{Draft, sentence};
use crate::english::semantics::terms::{self, is_term, term_text};
use crate::english::text;
use crate::english::tree::{Deprel, Tag, Tree, Word};

fn may_be_verb(word: &Word) -> bool {
    verb_readings(&word.lower)
        .iter()
        .any(|(base, form)| form.is_finite() && *form != Form::Present && is_known_verb(base))
}

/// Gapping and stripping. The words from `start` on have no verb of their own, only a subject or
/// phrases that take the places of their like in `earlier`: *and Bob to Rome*, *and on Friday*.
pub(super) fn remnants(tree: &Tree, start: usize, earlier: &Tree) -> Option<String> {
    let (root, draft) = (earlier.root(), Draft::new(tree));
    let noun = subject(earlier, root).filter(|&noun| is_term(earlier, noun))?;
    let is_plain = matches!(earlier[root].tag, Tag::Verb(_))
        && negator(earlier, root).is_none()
        && earlier
            .children(root)
            .all(|word| !matches!(earlier[word].relation, Deprel::Conjunct | Deprel::Complement));
    let is_gap = start > 0;
    let start = start + usize::from(tree[start].is("and but"));
    let end = tree.len() - usize::from(tree[tree.len() - 1].is("too"));
    let end = end - usize::from(end > 0 && tree[end - 1].is(","));
    let openers = Vec::from_iter(
        (start..end)
            .filter(|&word| PREPOSITIONS.contains(&tree[word].lower) && !tree[word].is("of")),
    );
    let mut lead = start..openers.first().copied().unwrap_or(end);
    let has_do = lead.len() > 1 && tree[lead.end - 1].is("did") && !openers.is_empty();
    lead.end -= usize::from(has_do);
    // The tree of a fragment is no guide, so each word has its likeliest tag.
    let tagged = text::tagged(&draft.phrase(start..end));
    let is_verb = |word: &Word| word.tag.form().is_some() || word.is("not no only");
    if !is_plain
        || start >= end
        || tagged.words.iter().filter(|word| is_verb(word)).count() > usize::from(has_do)
    {
        return None;
    }
    let objects = Vec::from_iter(earlier.dependents(root, Deprel::Object));
    let mut whole = Draft::new(earlier);
    if !lead.is_empty() {
        let length = match tree[start].is("the") {
            true => 2,
            false => lead
                .clone()
                .take_while(|&word| {
                    (tree[word].tag == Tag::Name || is_personal_name(&tree[word].lower))
                        && tree[word].is_capitalised()
                        && !DEMONYMS.contains(&tree[word].lower)
                })
                .count(),
        };
        let (name, rest) =
            (start..lead.end.min(start + length), lead.end.min(start + length)..lead.end);
        // In "Ann introduced Tom to Sue and Bob to Eve", Bob is introduced.
        let has_competitor = !has_do
            && objects.iter().any(|&object| {
                Quantifier::of(earlier, object) == Quantifier::Individual
                    && earlier[object].tag != Tag::Noun
            });
        // In "works in London and Paris in summer", Paris is a place.
        let is_place = is_gap
            && tree[start].tag == Tag::Name
            && !is_personal_name(&tree[start].lower)
            && !tree[start - 2].is(",");
        match objects[..] {
            _ if name.is_empty() || has_competitor || is_place => return None,
            _ if rest.is_empty() && openers.is_empty() && end == tree.len() => {
                return None;
            }
            // On its own, "Bob needs help" is no "Bob [verb] needs help".
            [object] if is_gap && !rest.is_empty() && !may_be_verb(&tree[rest.start]) => {
                whole.put(earlier.span(object), &draft.phrase(rest))
            }
            [] if rest.is_empty() => {}
            [_] if (has_do || openers.is_empty()) && rest.is_empty() => {}
            _ => return None,
        }
        let name = term_text(tree, name);
        whole.put(earlier.span(noun), &name);
        whole.agree(root, terms::agreement(&name));
    }
    let mut added = String::new();
    for (at, &opener) in openers.iter().enumerate() {
        let words = opener..openers.get(at + 1).copied().unwrap_or(end);
        let is_like = |&phrase: &usize| earlier.first_word(phrase).lower == tree[opener].lower;
        match earlier.dependents(root, Deprel::Oblique).find(is_like) {
            Some(phrase) => whole.put(earlier.span(phrase), &draft.phrase(words)),
            None if at > 0
                || (lead.is_empty() && TIME_NOUNS.contains(&tree[words.end - 1].lower)) =>
            {
                added.extend([" ", &draft.phrase(words)])
            }
            None => return None,
        }
    }
    Some(sentence(&(whole.text() + &added)))
}
