//! The scopes of negations and alternatives, and a question's disjunctive normal form.
//!
//! Connectives cut a question into terms. A negation denies its term as a whole, so *no pagoda
//! of 30 m* allows a lower one. *Or* joins its two neighbours if they are of one kind, and else
//! its two terms. Under a negation it denies both sides, by De Morgan's law.

use super::error::{AskError, MAX_ALTERNATIVES};
use super::lexicon::{Connective, Placement};
use super::mentions::Element;
use crate::limit::within;

/// One way to satisfy a question. Numbers are indices of mentions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Conjunction {
    /// What an answer must have. In a normal form it is never empty.
    pub(super) required: Vec<usize>,
    /// The combinations that it must not have.
    pub(super) denied: Vec<Vec<usize>>,
}

/// Mentions between two connectives.
#[derive(Clone, Debug, Default)]
struct Term {
    /// Each slot holds alternatives of one kind.
    slots: Vec<Vec<usize>>,
    is_negated: bool,
    /// Whether it is an alternative to the term before it.
    is_alternative: bool,
}

/// The ways to satisfy a question. `are_alike` says whether two mentions are of one kind.
pub(super) fn normal_form(
    elements: &[Element],
    are_alike: impl Fn(usize, usize) -> bool,
) -> Result<Vec<Conjunction>, AskError> {
    let mut terms = terms(elements, are_alike)?;
    separate_subject(&mut terms);
    let mut disjuncts = vec![Conjunction::default()];
    for choice in terms.chunk_by(|_, next| next.is_alternative) {
        let mut options = Vec::new();
        for term in choice {
            let mut combinations = vec![Vec::new()];
            for slot in &term.slots {
                combinations =
                    product(&combinations, slot, |all, &one| [all, &[one][..]].concat())?;
            }
            if term.is_negated {
                options.push(Conjunction { required: Vec::new(), denied: combinations });
            } else {
                let disjunct = |required| Conjunction { required, denied: Vec::new() };
                options.extend(combinations.into_iter().map(disjunct));
            }
        }
        disjuncts = product(&disjuncts, &options, |disjunct, option| Conjunction {
            required: [&disjunct.required[..], &option.required].concat(),
            denied: [&disjunct.denied[..], &option.denied].concat(),
        })?;
    }
    // In `temple or no pagoda`, one alternative names nothing to look for.
    if disjuncts.iter().any(|disjunct| disjunct.required.is_empty()) {
        return Err(AskError::OnlyNegation);
    }
    Ok(disjuncts)
}

fn product<A, B>(ones: &[A], others: &[B], join: impl Fn(&A, &B) -> A) -> Result<Vec<A>, AskError> {
    within(ones.len() * others.len(), MAX_ALTERNATIVES, "combinations of alternatives")?;
    Ok(ones.iter().flat_map(|one| others.iter().map(|other| join(one, other))).collect())
}

fn terms(
    elements: &[Element],
    are_alike: impl Fn(usize, usize) -> bool,
) -> Result<Vec<Term>, AskError> {
    let mut terms: Vec<Term> = Vec::new();
    // The connectives and unknown words since the last mention.
    let mut gap: Vec<Element> = Vec::new();
    for (at, &element) in elements.iter().enumerate() {
        let has = |connective| gap.contains(&Element::Connective(connective));
        let is_not =
            |element: &&Element| matches!(element, Element::Connective(Connective::Not(_)));
        let is_negated = gap.iter().filter(is_not).count() % 2 == 1;
        let has_mention_ahead =
            || elements[at..].iter().any(|element| matches!(element, Element::Mention(_)));
        match element {
            Element::Connective(Connective::Not(placement))
                if placement == Placement::After
                    || (placement == Placement::Either && !has_mention_ahead()) =>
            {
                let last = terms.last_mut().ok_or(AskError::UnknownNegation)?;
                last.is_negated ^= true;
                gap = vec![Element::Connective(Connective::And)];
            }
            // In `no garden but a pond`, the negation is spent on a word that the graph lacks.
            Element::Connective(Connective::And | Connective::Or | Connective::Auxiliary)
                if is_negated && gap.last() == Some(&Element::Unknown) =>
            {
                return Err(AskError::UnknownNegation);
            }
            Element::Connective(_) | Element::Unknown => gap.push(element),
            Element::Mention(mention) => {
                // In `temples with roses or plum`, the subject is no alternative to the plum.
                let is_or = has(Connective::Or)
                    && (mention > 1 || gap[0] == Element::Connective(Connective::Or));
                let is_list =
                    gap == [Element::Connective(Connective::Comma)] && ends_in_or(&elements[at..]);
                let is_joined = gap.iter().all(|&element| element == Element::Unknown);
                match terms.last_mut() {
                    Some(last) if is_joined => last.slots.push(vec![mention]),
                    Some(last)
                        if (is_or || is_list) && !is_negated && are_alike(mention - 1, mention) =>
                    {
                        last.slots.last_mut().into_iter().for_each(|slot| slot.push(mention));
                    }
                    last => {
                        let is_or = last.is_some() && (is_or || is_list);
                        let inherits =
                            is_or && !is_negated && last.is_some_and(|last| last.is_negated);
                        terms.push(Term {
                            slots: vec![vec![mention]],
                            is_negated: is_negated || inherits,
                            is_alternative: is_or && !inherits,
                        });
                    }
                }
                gap.clear();
            }
        }
    }
    let is_not = |element: &Element| matches!(element, Element::Connective(Connective::Not(_)));
    if gap.iter().any(is_not) { Err(AskError::UnknownNegation) } else { Ok(terms) }
}

/// Whether `items` continue a list that ends as `a, b or c` does.
fn ends_in_or(elements: &[Element]) -> bool {
    let mut connectives = elements.iter().filter_map(|element| match element {
        Element::Connective(Connective::Comma) | Element::Mention(_) | Element::Unknown => None,
        Element::Connective(connective) => Some(connective),
    });
    connectives.next() == Some(&Connective::Or)
}

/// Takes what the question asks for out of a scope that swallowed it: the first slot of *temples
/// with plum or a pagoda*, or the last in a language that ends with its subject.
fn separate_subject(terms: &mut Vec<Term>) {
    let is_free = |choice: &[Term]| matches!(choice, [term] if !term.is_negated);
    if terms.is_empty() || terms.chunk_by(|_, next| next.is_alternative).any(is_free) {
        return;
    }
    let last = terms.len() - 1;
    if terms[0].slots.len() > 1 {
        let slots = vec![terms[0].slots.remove(0)];
        terms.insert(0, Term { slots, ..Term::default() });
    } else if terms[last].slots.len() > 1 {
        let slots = Vec::from_iter(terms[last].slots.pop());
        terms.push(Term { slots, ..Term::default() });
    }
}
