//! Whether a hypothesis claims more than its premise: by leaving a report, a negation or a condition
//! behind, or by a stronger determiner or modal.

use super::{Pair, content};
use crate::english::clause::{finite_verb, subject};
use crate::english::lexicon::among;
use crate::english::quantifier::Quantifier;
use crate::english::semantics::modifier::{ModifierClass, class};
use crate::english::semantics::normal_form::NormalForm;
use crate::english::semantics::omission::may_be_proviso;
use crate::english::semantics::polarity::Polarity;
use crate::english::semantics::tokens::{Kind, Token};
use crate::english::tree::Deprel;

/// Words by which a sentence without *must* may state a duty.
const DUTIES: &str =
    "compulsory duty essential mandatory necessary need needed needs obligation obligatory
     required requires";

impl<'a> Pair<'a> {
    /// Whether the hypothesis's own predicate is more than supposed or reported in the premise.
    pub(super) fn keeps_claim(&self) -> bool {
        let (given, claimed) = (self.premise.marking(), self.hypothesis.marking());
        let Some([source, token]) =
            self.shared.iter().find(|[_, token]| token.anchor == self.hypothesis.tree.root())
        else {
            return true;
        };
        let mut sources = content(self.premise).filter(|other| other.lemma() == source.lemma());
        claimed.word[token.anchor].is_hypothetical
            || sources.any(|source| !given.word[source.anchor].is_hypothetical)
    }

    /// Whether the hypothesis asserts nothing that the premise only supposes or reports.
    pub(super) fn keeps_commitment(&self) -> bool {
        let (tree, given) = (&self.premise.tree, self.premise.marking());
        let root = tree.root();
        let is_hedged = given.word[root].is_hypothetical
            || tree.dependents(root, Deprel::Complement).any(|clause| {
                given.phrase[clause].is_hypothetical
                    && (self.is_short()
                        || (tree.has(clause, Deprel::Subject) && !tree.has(root, Deprel::Conjunct)))
            });
        let is_quoted = tree
            .words
            .iter()
            .any(|word| word.text.starts_with(['"', '“']) && word.text.contains(' '));
        let is_hedged = is_hedged || (is_quoted && self.is_short());
        let is_supposed = self.is_short()
            && self.shared.iter().any(|[source, _]| given.word[source.anchor].is_hypothetical);
        let hedges_too = self.hypothesis.marking().word.iter().any(|place| place.is_hypothetical);
        hedges_too
            || (self.keeps_claim() && !is_supposed && !(is_hedged && self.premise.is_reliable))
    }

    /// Whether the hypothesis's predicate stays on its side of a negation.
    pub(super) fn keeps_negation(&self) -> bool {
        let (given, claimed, root) =
            (self.premise.marking(), self.hypothesis.marking(), self.hypothesis.tree.root());
        let is_flipped = |[source, token]: &[&Token; 2]| {
            token.anchor == root
                && given.word[source.anchor].polarity.times(claimed.word[root].polarity)
                    == Polarity::Down
        };
        let is_counted =
            |form: &NormalForm| form.marking().word[form.tree.root()].polarity == Polarity::Flat;
        !self.shared.iter().any(is_flipped)
            && !(self.is_short() && (is_counted(self.premise) || is_counted(self.hypothesis)))
    }

    /// Whether a short hypothesis has some word of each phrase that may be a condition.
    pub(super) fn keeps_provisos(&self) -> bool {
        let (tree, root) = (&self.premise.tree, self.premise.tree.root());
        let mut provisos = tree
            .dependents(root, Deprel::Oblique)
            .filter(|&word| may_be_proviso(tree, word, root, self.premise.marking().word[root]));
        !self.is_short()
            || provisos.all(|word| {
                self.shared.iter().any(|[source, _]| tree.span(word).contains(&source.anchor))
            })
    }

    /// Whether a short hypothesis has each modifier of the premise that takes back its noun.
    pub(super) fn keeps_privatives(&self) -> bool {
        let tree = &self.premise.tree;
        let mut privatives = (0..tree.len()).filter(|&word| {
            tree[word].relation == Deprel::Modifier && class(tree, word) == ModifierClass::Privative
        });
        !self.is_short()
            || privatives.all(|word| self.shared.iter().any(|[source, _]| source.anchor == word))
    }

    /// Whether no shared word loses a modifier.
    pub(super) fn keeps_modifiers(&self) -> bool {
        self.shared.iter().all(|[source, _]| self.keeps_dependents(source.anchor))
    }

    /// Whether no noun is widened in a place that is not upward.
    pub(super) fn keeps_restrictions(&self) -> bool {
        let (given, tree) = (self.premise.marking(), &self.premise.tree);
        let is_downward = |form: &NormalForm| {
            content(form).any(|token| form.marking().word[token.anchor].polarity != Polarity::Up)
        };
        content(self.premise).filter(|token| given.word[token.anchor].polarity != Polarity::Up).all(
            |token| {
                let is_shared =
                    self.shared.iter().any(|[source, _]| source.lemma() == token.lemma());
                let is_subject = Some(token.anchor) == subject(tree, tree.root());
                match token.kind {
                    Kind::Noun if self.is_short() && is_downward(self.hypothesis) => {
                        is_shared && self.keeps_dependents(token.anchor)
                    }
                    Kind::Noun
                        if is_subject && given.word[token.anchor].polarity == Polarity::Down =>
                    {
                        !is_shared || self.keeps_dependents(token.anchor)
                    }
                    _ => !is_shared || !self.is_short() || self.keeps_dependents(token.anchor),
                }
            },
        )
    }

    /// Whether no shared noun is spoken of more widely.
    pub(super) fn keeps_determiners(&self) -> bool {
        self.shared.iter().filter(|[_, token]| token.kind == Kind::Noun).all(|[source, token]| {
            let (from, to) = (
                Quantifier::of(&self.premise.tree, source.anchor),
                Quantifier::of(&self.hypothesis.tree, token.anchor),
            );
            let is_general = self.hypothesis.marking().word[token.anchor].polarity != Polarity::Up
                && self.hypothesis.tree[token.anchor].relation == Deprel::Subject;
            match (from, to) {
                _ if !self.is_short() && !is_general => true,
                (
                    Quantifier::Some | Quantifier::Increasing | Quantifier::Decreasing,
                    Quantifier::Every | Quantifier::Group,
                ) => !is_general,
                (Quantifier::Some | Quantifier::Decreasing, Quantifier::Increasing)
                | (Quantifier::Every, Quantifier::Some) => false,
                _ => true,
            }
        })
    }

    /// Whether what is to come or may be is not taken as done, nor leave as duty.
    pub(super) fn keeps_tense(&self) -> bool {
        let tense = |form: &'a NormalForm| {
            let verb = finite_verb(&form.tree, form.tree.root())?;
            form.tokens
                .iter()
                .find(|token| token.kind == Kind::Tense && token.anchor == verb)
                .map(|token| &*token.key)
        };
        match tense(self.premise).zip(tense(self.hypothesis)) {
            Some((from, "+past")) => from.starts_with('+'),
            Some(("+present" | "+past", "must")) if self.is_short() => {
                self.premise.tree.has_word(DUTIES)
            }
            Some((from, "must")) => !among(from, "able may can might could"),
            Some((from, "+present" | "will")) => !among(from, "may might could"),
            _ => true,
        }
    }

    /// Whether the hypothesis has some word of each phrase that narrows `head` in the premise.
    fn keeps_dependents(&self, head: usize) -> bool {
        let tree = &self.premise.tree;
        let is_narrowing = |&word: &usize| match tree[word].relation {
            Deprel::Adverb => content(self.premise).any(|token| token.anchor == word),
            relation => {
                matches!(relation, Deprel::Modifier | Deprel::Relative | Deprel::Oblique)
            }
        };
        tree.children(head).filter(is_narrowing).all(|word| {
            self.shared.iter().any(|[source, _]| tree.span(word).contains(&source.anchor))
        })
    }
}
