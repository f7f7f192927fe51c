//! Whether two sentences differ by an edit of the kind that alignment judges.
//!
//! If they do, and did not align, form has already said that the inference fails. There are two
//! exceptions, where alignment had no tree or no grouping to judge by.

use super::roles::role;
use super::{Pair, SHORT, UNIVERSALS, content};
use crate::english::clause::first_conjunct;
use crate::english::coordination::is_unit;
use crate::english::lexicon::HEDGES;
use crate::english::morphology::positive_degree;
use crate::english::quantifier::Operator;
use crate::english::semantics::comparison::alignment::is_comparison_class;
use crate::english::semantics::normal_form::NormalForm;
use crate::english::semantics::polarity::{Context, Polarity};
use crate::english::semantics::tokens::{Kind, Token};
use crate::english::text::is_gapped;
use crate::english::tree::Deprel;

/// Words that take the members of a list together.
const POOLING: &str =
    "altogether average between combination combined comprise comprises consist consists
     difference mixed mixture respectively sum together total";

impl<'a> Pair<'a> {
    /// Whether one is the other with words left out or with one changed in place, or if both are
    /// short, with its words in another order.
    pub(super) fn is_edit(&self) -> bool {
        let stem = |token: &Token| {
            positive_degree(token.lemma())
                .filter(|_| token.kind == Kind::Adjective)
                .unwrap_or_else(|| token.lemma().to_owned())
        };
        let [first, second] =
            [self.premise, self.hypothesis].map(|form| content(form).map(stem).collect::<Vec<_>>());
        let is_within = |short: &[String], long: &[String]| {
            let mut rest = long.iter();
            short.iter().all(|word| rest.any(|other| other == word))
        };
        let is_free = |form: &NormalForm, token: &Token| {
            token.kind != Kind::Name
                && form.marking().word[token.anchor].polarity == Polarity::Up
                && !is_comparison_class(&form.tree, token.anchor)
        };
        let mut changes = content(self.premise)
            .zip(content(self.hypothesis))
            .filter(|(one, other)| one.lemma() != other.lemma());
        let is_in_place = first.len() == second.len()
            && self.premise.is_reliable
            && changes.next().is_some_and(|(one, other)| {
                !is_free(self.premise, one) || !is_free(self.hypothesis, other)
            })
            && changes.next().is_none();
        let is_reordered =
            self.is_short() && self.shared.len() == second.len() && !self.keeps_attachments();
        // The same words may be tagged otherwise in the two, and so get other lemmas.
        let [given, claimed] = [self.premise, self.hypothesis]
            .map(|form| form.tree.words.iter().map(|word| word.lower.clone()).collect::<Vec<_>>());
        is_within(&claimed, &given)
            || is_within(&first, &second)
            || is_within(&second, &first)
            || is_in_place
            || is_reordered
    }

    /// Whether both are plain affirmations, and each word of the hypothesis hangs on what it belongs
    /// to in the premise, as in *a glass bowl* and *a bowl made of glass*.
    fn keeps_attachments(&self) -> bool {
        let (given, claimed) = (&self.premise.tree, &self.hypothesis.tree);
        let source = |word: usize| {
            self.shared
                .iter()
                .find(|[_, token]| token.anchor == word)
                .map(|[source, _]| source.anchor)
        };
        let is_kept = |[from, to]: &[&Token; 2]| {
            let head = claimed[first_conjunct(claimed, to.anchor)].head;
            let Some((head, owner)) = head.and_then(|head| Some((head, source(head)?))) else {
                return true;
            };
            if claimed[head].tag.is_nominal() {
                given
                    .ancestors(from.anchor)
                    .take_while(|&above| {
                        above == owner || given[above].relation != Deprel::Conjunct
                    })
                    .any(|above| above == owner)
            } else {
                let roles = [role(given, from.anchor), role(claimed, to.anchor)];
                roles[0].map(|(verb, role)| (verb == owner, role))
                    == roles[1].map(|(_, role)| (true, role))
                    && given.span(owner).contains(&from.anchor)
            }
        };
        let has_same_verb = source(claimed.root()) == Some(given.root());
        // A phrase that the parser gives to the verb may belong to the phrase before it.
        let phrases = claimed
            .dependents(claimed.root(), Deprel::Oblique)
            .filter(|&noun| role(claimed, noun).is_none_or(|(_, role)| role != "agent"));
        has_same_verb
            && phrases.filter_map(source).is_sorted()
            && self.premise.is_affirmative()
            && self.hypothesis.is_affirmative()
            && self.shared.iter().all(is_kept)
    }

    /// Whether the premise is too long and loose for a tree, so that alignment has judged nothing,
    /// and has no word that could turn an omission into a stronger claim.
    pub(super) fn is_beyond_alignment(&self) -> bool {
        let tree = &self.premise.tree;
        let is_telling = |word: usize| {
            Operator::of(tree, word).is_some()
                || HEDGES.contains(&tree[word].lower)
                || tree[word].is(UNIVERSALS)
                || tree[word].is("few nobody none nothing or unless")
        };
        !self.premise.is_reliable
            && !is_gapped(tree)
            && content(self.premise).count() > SHORT.max(content(self.hypothesis).count())
            && !(0..tree.len()).any(is_telling)
    }

    /// Whether the hypothesis is the premise less one member of a list outside its subject. The parser
    /// often cannot group such a list, but whatever the grouping, nothing here reverses or pools it.
    pub(super) fn drops_conjunct(&self) -> bool {
        let words = |form: &'a NormalForm| {
            Vec::from_iter(
                form.tree.words.iter().filter(|word| !word.is(", and")).map(|word| &word.lower),
            )
        };
        let (tree, given, claimed) =
            (&self.premise.tree, words(self.premise), words(self.hypothesis));
        let before = given.iter().zip(&claimed).take_while(|(one, other)| one == other).count();
        let length = given.len().saturating_sub(claimed.len());
        let is_cut = length > 0 && given[before + length..] == claimed[before..];
        let mut places = (0..tree.len()).filter(|&word| !tree[word].is(", and")).skip(before);
        let Some((start, end)) = places.clone().next().zip(places.nth(length.saturating_sub(1)))
        else {
            return false;
        };
        let is_in_subject = (0..tree.len())
            .any(|noun| tree[noun].relation == Deprel::Subject && tree.span(noun).contains(&start));
        let is_member = start > 0
            && (tree[start - 1].is("and")
                || tree.reads(end + 1, "and")
                || tree.reads(end + 1, ", and"));
        let is_upward = self.premise.marking().word[..=end]
            .iter()
            .all(|&place| Context { is_quantified: false, ..place } == Context::TOP);
        let is_pooled =
            self.premise.tree.has_word(POOLING) || (0..tree.len()).any(|head| is_unit(tree, head));
        is_cut && is_member && is_upward && !is_in_subject && !is_pooled && !is_gapped(tree)
    }
}
