//! Whether two sentences agree on who does what to whom.

use super::{Pair, SHORT, content};
use crate::english::clause::{first_conjunct, is_passive, subject};
use crate::english::coordination::separable_conjuncts;
use crate::english::pronoun::REFLEXIVES;
use crate::english::semantics::binding::local_subject;
use crate::english::semantics::normal_form::NormalForm;
use crate::english::semantics::tokens::{Kind, Token};
use crate::english::text::is_gapped;
use crate::english::tree::{Deprel, Tag, Tree, unindexed};

impl<'a> Pair<'a> {
    /// Whether the hypothesis is not about someone whom the premise does not name.
    pub(super) fn keeps_subject(&self) -> bool {
        let tree = &self.hypothesis.tree;
        subject(tree, tree.root()).is_none_or(|noun| {
            let is_named =
                tree[noun].tag == Tag::Name || unindexed(&tree[noun].text) != tree[noun].text;
            !is_named || self.is_given(noun)
        })
    }

    /// Whether the premise has the names of the hypothesis, and numbers that imply its numbers.
    pub(super) fn keeps_names_and_numbers(&self) -> bool {
        let is_name = |form: &NormalForm, token: &Token| {
            token.kind == Kind::Name && form.tree[token.anchor].tag != Tag::Pronoun
        };
        let has_competitor = content(self.premise).any(|name| {
            is_name(self.premise, name)
                && self.shared.iter().all(|[source, _]| source.key != name.key)
        });
        let is_implied = |claim| {
            let mut sources = self.premise.tokens.iter();
            sources
                .any(|source| matches!(source.kind, Kind::Quantity(given) if given.implies(claim)))
        };
        let is_kept = |token: &Token| match token.kind {
            Kind::Quantity(claim) => is_implied(claim),
            _ if is_name(self.hypothesis, token) => {
                self.is_given(token.anchor) || !(has_competitor || self.is_short())
            }
            _ => true,
        };
        self.keeps_subject() && self.hypothesis.tokens.iter().all(is_kept)
    }

    /// Whether the premise has a word of the hypothesis.
    fn is_given(&self, word: usize) -> bool {
        let spelling = self.hypothesis.tree[word].text.to_lowercase();
        self.premise.tree.words.iter().any(|known| known.text.to_lowercase() == spelling)
    }

    /// Whether no shared word has another's part in what happens, or a part of a group the whole's.
    pub(super) fn keeps_roles(&self) -> bool {
        let (given, claimed) = (&self.premise.tree, &self.hypothesis.tree);
        let is_displaced = self.shared.iter().any(|[source, token]| {
            let Some((head, claimed_role)) = role(claimed, token.anchor) else { return false };
            let mut heads =
                (0..given.len()).filter(|&word| given[word].lemma == claimed[head].lemma);
            let fillers = |verb: usize| {
                (0..given.len())
                    .filter(move |&word| role(given, word) == Some((verb, claimed_role)))
            };
            let is_same = |word: usize| {
                let word = if given[word].is(REFLEXIVES) {
                    local_subject(given, word).unwrap_or(word)
                } else {
                    word
                };
                given[word].lower == given[source.anchor].lower || given[word].tag == Tag::Pronoun
            };
            // The premise has that role filled, and by others.
            (self.is_short()
                || claimed_role == "agent"
                    && head == claimed.root()
                    && given[source.anchor].tag == Tag::Name)
                && heads.clone().any(|verb| fillers(verb).next().is_some())
                && !heads.any(|verb| fillers(verb).any(is_same))
        });
        let is_singled_out = self.shared.iter().any(|[source, token]| {
            let first = first_conjunct(given, source.anchor);
            let is_joint = given[first].relation == Deprel::Subject
                && given.has(first, Deprel::Conjunct)
                && separable_conjuncts(given, first).is_empty();
            is_joint
                && claimed[token.anchor].relation == Deprel::Subject
                && !claimed.has(token.anchor, Deprel::Conjunct)
        });
        // In "the doctor near the actor danced", nothing is said of the actor.
        let is_embedded_noun = self.is_short()
            && self.shared.iter().any(|[source, token]| {
                let is_inside = subject(given, given.root()).is_some_and(|noun| {
                    noun != first_conjunct(given, source.anchor)
                        && given.span(noun).contains(&source.anchor)
                });
                is_inside
                    && subject(claimed, claimed.root()) == Some(token.anchor)
                    && !matches!(given[source.anchor].relation, Deprel::Modifier)
            });
        let is_reversed = self.is_short()
            && self
                .roles()
                .any(|[from, to]| matches!((from.1, to.1), ("from", "to") | ("to", "from")));
        let is_misparsed = is_gapped(given) && content(self.premise).count() <= 2 * SHORT;
        !(is_displaced && self.premise.is_reliable
            || is_singled_out
            || is_embedded_noun
            || is_misparsed
            || is_reversed
            || self.swaps_roles())
    }

    /// Whether two arguments of one predicate change places.
    pub(super) fn swaps_roles(&self) -> bool {
        self.roles().any(|[from, to]| {
            let is_swap = |[other_from, other_to]: [(usize, &str); 2]| {
                let is_exchange = (other_from.1, other_to.1) == (to.1, from.1)
                    || (from.1, other_to.1) == ("agent", "agent");
                let is_exchange = is_exchange
                    && (self.is_short()
                        || self.premise.tree[from.0].lemma == self.hypothesis.tree[to.0].lemma);
                (other_from.0, other_to.0) == (from.0, to.0) && from.1 != to.1 && is_exchange
            };
            self.roles().any(is_swap)
        })
    }

    /// The role of each shared noun in the premise and in the hypothesis.
    fn roles(&self) -> impl Iterator<Item = [(usize, &'a str); 2]> + Clone {
        let (given, claimed) = (&self.premise.tree, &self.hypothesis.tree);
        self.shared.iter().filter_map(|[source, token]| {
            Some([role(given, source.anchor)?, role(claimed, token.anchor)?])
        })
    }
}

/// The predicate that a noun is an argument of, and its role there, whatever the voice.
pub(super) fn role(tree: &Tree, noun: usize) -> Option<(usize, &str)> {
    let first = first_conjunct(tree, noun);
    let head = tree[first]
        .head
        .filter(|&head| tree[noun].tag.is_nominal() && !tree[head].tag.is_nominal())?;
    let is_passive = is_passive(tree, head);
    let role = match tree[first].relation {
        Deprel::Subject if is_passive => "patient",
        Deprel::Subject => "agent",
        Deprel::Object => "patient",
        Deprel::Oblique => match &*tree[tree.dependent(first, Deprel::Marker)?].lower {
            "by" if is_passive => "agent",
            preposition => preposition,
        },
        _ => return None,
    };
    Some((head, role))
}
