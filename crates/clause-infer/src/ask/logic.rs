//! The scopes of negations and alternatives, and a question's disjunctive normal form.
//!
//! Connectives cut a question into phrases. A negation denies its phrase as a whole, so *no pagoda
//! of 30 m* allows a lower one. *Or* joins its two neighbours if they are of one kind, and else
//! its two phrases. Under a negation it denies both sides, by De Morgan's law.

use super::error::{AskError, MAX_ALTERNATIVES, within};
use super::lexicon::{Connective, Side};
use super::mentions::Item;

/// One way to satisfy a question. Numbers are indices of mentions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Conjunction {
    /// What an answer must have.
    pub(super) required: Vec<usize>,
    /// The combinations that it must not have.
    pub(super) denied: Vec<Vec<usize>>,
}

/// Mentions between two connectives.
#[derive(Clone, Debug, Default)]
struct Phrase {
    /// Each place holds alternatives of one kind.
    places: Vec<Vec<usize>>,
    is_negated: bool,
    /// Whether it is an alternative to the phrase before it.
    is_alternative: bool,
}

/// The ways to satisfy a question. `are_alike` says whether two mentions are of one kind.
pub(super) fn normal_form(
    items: &[Item],
    are_alike: impl Fn(usize, usize) -> bool,
) -> Result<Vec<Conjunction>, AskError> {
    let mut phrases = phrases(items, are_alike)?;
    separate_subject(&mut phrases)?;
    let mut ways = vec![Conjunction::default()];
    for choice in phrases.chunk_by(|_, next| next.is_alternative) {
        let mut options = Vec::new();
        for phrase in choice {
            let mut combinations = vec![Vec::new()];
            for place in &phrase.places {
                combinations =
                    product(&combinations, place, |all, &one| [all, &[one][..]].concat())?;
            }
            if phrase.is_negated {
                options.push(Conjunction { required: Vec::new(), denied: combinations });
            } else {
                let way = |required| Conjunction { required, denied: Vec::new() };
                options.extend(combinations.into_iter().map(way));
            }
        }
        ways = product(&ways, &options, |way, option| Conjunction {
            required: [&way.required[..], &option.required].concat(),
            denied: [&way.denied[..], &option.denied].concat(),
        })?;
    }
    Ok(ways)
}

fn product<A, B>(ones: &[A], others: &[B], join: impl Fn(&A, &B) -> A) -> Result<Vec<A>, AskError> {
    within(ones.len() * others.len(), MAX_ALTERNATIVES, "combinations of alternatives")?;
    Ok(ones.iter().flat_map(|one| others.iter().map(|other| join(one, other))).collect())
}

fn phrases(
    items: &[Item],
    are_alike: impl Fn(usize, usize) -> bool,
) -> Result<Vec<Phrase>, AskError> {
    let mut phrases: Vec<Phrase> = Vec::new();
    // The connectives and unknown words since the last mention.
    let mut gap: Vec<Item> = Vec::new();
    for (at, &item) in items.iter().enumerate() {
        let has = |connective| gap.contains(&Item::Connective(connective));
        let is_not = |item: &&Item| matches!(item, Item::Connective(Connective::Not(_)));
        let is_negated = gap.iter().filter(is_not).count() % 2 == 1;
        let has_mention_ahead = || items[at..].iter().any(|item| matches!(item, Item::Mention(_)));
        match item {
            Item::Connective(Connective::Not(side))
                if side == Side::After || (side == Side::Either && !has_mention_ahead()) =>
            {
                let last = phrases.last_mut().ok_or(AskError::UnknownNegation)?;
                last.is_negated ^= true;
                gap = vec![Item::Connective(Connective::And)];
            }
            // In `no garden but a pond`, the negation is spent on a word that the graph lacks.
            Item::Connective(Connective::And | Connective::Or | Connective::Auxiliary)
                if is_negated && gap.last() == Some(&Item::Unknown) =>
            {
                return Err(AskError::UnknownNegation);
            }
            Item::Connective(_) | Item::Unknown => gap.push(item),
            Item::Mention(mention) => {
                // In `temples with roses or plum`, the subject is no alternative to the plum.
                let is_or = has(Connective::Or)
                    && (mention > 1 || gap[0] == Item::Connective(Connective::Or));
                let is_list =
                    gap == [Item::Connective(Connective::Comma)] && ends_in_or(&items[at..]);
                let is_joined = gap.iter().all(|&item| item == Item::Unknown);
                match phrases.last_mut() {
                    Some(last) if is_joined => last.places.push(vec![mention]),
                    Some(last)
                        if (is_or || is_list) && !is_negated && are_alike(mention - 1, mention) =>
                    {
                        last.places.last_mut().into_iter().for_each(|place| place.push(mention));
                    }
                    last => {
                        let is_or = last.is_some() && (is_or || is_list);
                        let inherits =
                            is_or && !is_negated && last.is_some_and(|last| last.is_negated);
                        phrases.push(Phrase {
                            places: vec![vec![mention]],
                            is_negated: is_negated || inherits,
                            is_alternative: is_or && !inherits,
                        });
                    }
                }
                gap.clear();
            }
        }
    }
    let is_not = |item: &Item| matches!(item, Item::Connective(Connective::Not(_)));
    if gap.iter().any(is_not) { Err(AskError::UnknownNegation) } else { Ok(phrases) }
}

/// Whether `items` continue a list that ends as `a, b or c` does.
fn ends_in_or(items: &[Item]) -> bool {
    let mut connectives = items.iter().filter_map(|item| match item {
        Item::Connective(Connective::Comma) | Item::Mention(_) | Item::Unknown => None,
        Item::Connective(connective) => Some(connective),
    });
    connectives.next() == Some(&Connective::Or)
}

/// Takes what the question asks for out of a scope that swallowed it: the first place of *temples
/// with plum or a pagoda*, or the last in a language that ends with its subject.
fn separate_subject(phrases: &mut Vec<Phrase>) -> Result<(), AskError> {
    let is_free = |choice: &[Phrase]| matches!(choice, [phrase] if !phrase.is_negated);
    if phrases.is_empty() || phrases.chunk_by(|_, next| next.is_alternative).any(is_free) {
        return Ok(());
    }
    let last = phrases.len() - 1;
    if phrases[0].places.len() > 1 {
        let places = vec![phrases[0].places.remove(0)];
        phrases.insert(0, Phrase { places, ..Phrase::default() });
    } else if phrases[last].places.len() > 1 {
        let places = Vec::from_iter(phrases[last].places.pop());
        phrases.push(Phrase { places, ..Phrase::default() });
    } else if phrases.iter().all(|phrase| phrase.is_negated) {
        return Err(AskError::OnlyNegation);
    }
    Ok(())
}
