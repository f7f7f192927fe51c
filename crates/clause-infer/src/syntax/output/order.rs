//! The order of the kinds of item or statement in a sequence: a strictly 2-local language.
//!
//! Statements combine freely, except that some end a body and some need a certain other after them.
//! Items are stricter, as in `f(a, key=1, **rest)`: one kind may follow another only if a chain of
//! pairs that were seen leads there, and the pair itself was not plainly avoided.

use std::collections::{BTreeMap, BTreeSet};

use crate::reach::reachable;
use crate::syntax::phrases::{ClauseKind, Label, Lead};

/// From this many expected uses, it is no chance that there is none: `e^-3` is 5%.
const SIGNIFICANT: f64 = 3.0;
/// From this many uses, it is no chance that a kind of statement always ends its body.
const ENOUGH: u32 = 5;
/// A statement with no more kinds of follower than this may be bound to them, as a decorator is.
const FEW: usize = 3;

/// The labels that may follow each. [`Label::End`] stands for the start as well.
pub(super) type Followers = BTreeMap<Label, BTreeSet<Label>>;

/// How often each label follows each other.
pub(super) struct Bigrams(BTreeMap<Label, BTreeMap<Label, u32>>);

impl Bigrams {
    pub(super) fn new(sequences: &[Vec<Label>]) -> Self {
        let mut counts = BTreeMap::<Label, BTreeMap<Label, u32>>::new();
        for sequence in sequences {
            let (mut last, labels) = (Label::End, sequence.iter().copied().chain([Label::End]));
            for label in labels.filter(|&label| label != Label::Separator) {
                let first = std::mem::replace(&mut last, label);
                *counts.entry(first).or_default().entry(label).or_default() += 1;
            }
        }
        Self(counts)
    }

    /// Any kind of statement may follow any other, unless that one was always last or is bound to a
    /// few.
    pub(super) fn of_statements(&self) -> Followers {
        let kinds = BTreeSet::from_iter(self.kinds());
        let has_several = self.kinds().any(|kind| self.successors(kind).next().is_some());
        let followers = |(&label, next): (&Label, &BTreeMap<Label, u32>)| {
            let (uses, ends) = (next.values().sum::<u32>(), next.contains_key(&Label::End));
            let is_closed = matches!(label, Label::Clause(ClauseKind { last: Some(_), .. }));
            let goes_on = self.successors(label).next().is_some()
                || has_several && is_closed && uses < ENOUGH;
            let is_keyword =
                matches!(label, Label::Clause(ClauseKind { lead: Lead::Keyword(_), .. }));
            let is_bound = !ends && !is_keyword && next.len() <= FEW && uses >= 2 * ENOUGH;
            let followers = match label {
                Label::End => kinds.clone(),
                _ if is_bound || !goes_on => next.keys().copied().collect(),
                _ => kinds.iter().copied().chain([Label::End]).collect(),
            };
            (label, followers)
        };
        self.0.iter().map(followers).collect()
    }

    /// The pairs that were seen, and those that a chain of them implies and that were not avoided.
    pub(super) fn of_items(&self) -> Followers {
        let reach = BTreeMap::from_iter(self.kinds().map(|kind| (kind, self.reach(kind))));
        // Kinds that follow each other both ways can take each other's places at the edges.
        let peers = |kind: Label| {
            let mutual = reach.get(&kind).into_iter().flatten().copied();
            Vec::from_iter(mutual.filter(|other| reach[other].contains(&kind)).chain([kind]))
        };
        // How often each label comes second in a pair.
        let mut columns = BTreeMap::<Label, u32>::new();
        for (&label, count) in self.0.values().flatten() {
            *columns.entry(label).or_default() += count;
        }
        let total = f64::from(columns.values().sum::<u32>());
        let has_comma = columns.contains_key(&Label::TrailingComma);
        let followers = |(&label, next): (&Label, &BTreeMap<Label, u32>)| {
            let mut possible = reach.get(&label).cloned().unwrap_or_default();
            if label == Label::End {
                possible.extend(next.keys().flat_map(|&first| peers(first)));
            } else if peers(label).iter().any(|peer| {
                [Label::End, Label::TrailingComma].iter().any(|end| self.0[peer].contains_key(end))
            }) {
                possible.insert(Label::End);
                possible.extend(
                    (has_comma && reach.get(&label).is_some_and(|own| !own.is_empty()))
                        .then_some(Label::TrailingComma),
                );
            }
            let share = f64::from(next.values().sum::<u32>()) / total;
            // A mark such as `*` may be allowed only once.
            if !matches!(
                label,
                Label::Clause(ClauseKind { lead: Lead::Expression(_) | Lead::Specifiers, .. })
            ) {
                possible.remove(&label);
            }
            possible.retain(|other| share * f64::from(columns[other]) < SIGNIFICANT);
            (label, possible.into_iter().chain(next.keys().copied()).collect())
        };
        self.0.iter().map(followers).collect()
    }

    fn kinds(&self) -> impl Iterator<Item = Label> {
        self.0.keys().copied().filter(|label| matches!(label, Label::Clause(_)))
    }

    fn successors(&self, label: Label) -> impl Iterator<Item = Label> {
        self.0[&label].keys().copied().filter(|label| matches!(label, Label::Clause(_)))
    }

    /// The kinds that a chain of pairs leads to from `kind`.
    fn reach(&self, kind: Label) -> BTreeSet<Label> {
        reachable(self.successors(kind), |next| self.successors(next))
    }
}
