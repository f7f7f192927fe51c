//! When two sentences that do not align may be put to the NLI system whole.
//!
//! Models are good at paraphrase and bad at whatever structure decides. So a pair is withheld if it
//! differs only in what alignment has already judged, or if its names, numbers, roles, quantifiers
//! or embeddings speak against the clash.

mod edits;
mod roles;
mod strength;

use crate::english::clause::{is_predicate, is_sentence, subject};
use crate::english::conditional;
use crate::english::lexicon::among;
use crate::english::qualification::is_qualified;
use crate::english::quantifier::Quantifier;
use crate::english::semantics::normal_form::NormalForm;
use crate::english::semantics::polarity::Polarity;
use crate::english::semantics::tokens::{Kind, Token};
use crate::english::text::is_gapped;
use crate::english::tree::Deprel;

/// Words that make a claim about all of something.
const UNIVERSALS: &str =
    "all every each everyone everybody everything always any anyone anything whole entire only";

/// A sentence of up to this many content words is short: its tree is right as a rule, and it is
/// like the captions from which models learned that any two things contradict.
const SHORT: usize = 8;

/// Whether the system may be asked if `premise` entails `hypothesis`.
pub(super) fn may_entail(premise: &NormalForm, hypothesis: &NormalForm) -> bool {
    let pair = Pair::new(premise, hypothesis);
    let is_strengthened = |words| hypothesis.tree.has_word(words) && !premise.tree.has_word(words);
    // Whoever is learning French need not know it.
    let is_achieved = changed_predicate(premise, hypothesis).is_some_and(|[narrow, wide]| {
        narrow.key.ends_with("+ing") && wide.kind == Kind::Verb && wide.key == wide.lemma()
    });
    // Conditionals are for the rules: the system takes any two on one topic for the same.
    let is_unsafe = (pair.is_short()
        && (pair.is_stereotype() || hypothesis.tree.has_word("if unless")))
        || (is_conditional(premise) && is_conditional(hypothesis));
    (!pair.is_edit() || pair.drops_conjunct() || pair.is_beyond_alignment())
        && !is_unsafe
        && (!is_qualified(&premise.tree) || is_qualified(&hypothesis.tree))
        && !pair.denies_unmentioned()
        && pair.keeps_names_and_numbers()
        && pair.keeps_roles()
        && pair.keeps_commitment()
        && pair.keeps_negation()
        && pair.keeps_restrictions()
        && pair.keeps_provisos()
        && pair.keeps_determiners()
        && pair.keeps_tense()
        && pair.keeps_privatives()
        && !is_achieved
        && !is_strengthened(UNIVERSALS)
}

/// The main predicates of two short sentences, if the hypothesis has one that is new.
pub(super) fn changed_predicate<'a>(
    premise: &'a NormalForm,
    hypothesis: &'a NormalForm,
) -> Option<[&'a Token; 2]> {
    let predicate = |form: &'a NormalForm| {
        let root = form.tree.root();
        content(form).find(|token| {
            token.anchor == root && matches!(token.kind, Kind::Verb | Kind::Adjective)
        })
    };
    let [narrow, wide] = [predicate(premise)?, predicate(hypothesis)?];
    let is_new =
        content(premise).all(|token| token.lemma() != wide.lemma() || token.kind != wide.kind);
    let is_single = content(premise).filter(|token| token.kind == Kind::Verb).count() <= 1;
    // "Made a sound" has its sense in its noun, and "is dead" may be what a deed leaves its object.
    let is_result = wide.kind == Kind::Adjective && premise.tree.has(narrow.anchor, Deprel::Object);
    let is_held = wide.lemma() == "have" && among(narrow.lemma(), "carry drive hold ride use wear");
    let is_telling = wide.lemma() != "make" && !is_held && !is_result;
    (is_new && is_single && is_telling && Pair::new(premise, hypothesis).is_short())
        .then_some([narrow, wide])
}

/// Whether the system may be asked if the two contradict. Of two short sentences, one must deny
/// what the other says. Opposite words in like sentences are judged elsewhere.
pub(super) fn may_contradict(first: &NormalForm, second: &NormalForm) -> bool {
    let (pair, converse) = (Pair::new(first, second), Pair::new(second, first));
    // What is said of some is not denied by what is said of others.
    let is_particular = |form: &NormalForm| {
        let noun =
            subject(&form.tree, form.tree.root()).filter(|&noun| !form.tree[noun].is("there"));
        noun.is_some_and(|noun| {
            matches!(Quantifier::of(&form.tree, noun), Quantifier::Some | Quantifier::Increasing)
        })
    };
    let is_negated = |form: &NormalForm| form.tree.has_word("never no not");
    let denies = |denial: &Pair| {
        is_denial(denial.premise)
            && !is_denial(denial.hypothesis)
            && denial.keeps_modifiers()
            && denial.keeps_subject()
            && denial.keeps_tense()
    };
    (!pair.is_short() || denies(&pair) || denies(&converse))
        && !pair.shared.is_empty()
        && !pair.denies_unmentioned()
        && (pair.shared.len() < content(second).count()
            || (!pair.is_short() && is_negated(first) != is_negated(second)))
        && !pair.is_edit()
        && (!is_particular(second) || is_denial(first))
        && !is_conditional(first)
        && !is_conditional(second)
        && pair.keeps_subject()
        && !pair.swaps_roles()
        && pair.keeps_claim()
        && (pair.is_short() || pair.keeps_restrictions())
        && (!pair.is_short()
            || (!is_particular(first) || is_denial(second)) && pair.keeps_commitment())
}

fn is_denial(form: &NormalForm) -> bool {
    form.marking().word[form.tree.root()].polarity == Polarity::Down
}

fn is_conditional(form: &NormalForm) -> bool {
    form.is_reliable && conditional::governing(&form.tree).is_some()
}

fn content(form: &NormalForm) -> impl Iterator<Item = &Token> + Clone {
    form.tokens.iter().filter(|token| token.is_content())
}

/// A premise and a hypothesis, with the words that they have in common.
struct Pair<'a> {
    premise: &'a NormalForm,
    hypothesis: &'a NormalForm,
    /// Each content word that both have: its first token in the premise, and then the hypothesis's.
    shared: Vec<[&'a Token; 2]>,
}

impl<'a> Pair<'a> {
    fn new(premise: &'a NormalForm, hypothesis: &'a NormalForm) -> Self {
        let source = |token: &'a Token| {
            Some([content(premise).find(|source| source.lemma() == token.lemma())?, token])
        };
        Self { premise, hypothesis, shared: content(hypothesis).filter_map(source).collect() }
    }

    /// Whether both are short statements that were parsed with ease.
    fn is_short(&self) -> bool {
        let is_short = |form: &&NormalForm| {
            (form.is_reliable || is_gapped(&form.tree))
                && is_sentence(&form.tree)
                && content(form).count() <= SHORT
        };
        [self.premise, self.hypothesis].iter().all(is_short)
    }

    /// Whether it goes from what a thing is to what it does, as from *is a bird* to *flies*, or back.
    /// Models take what is usual for what must be.
    fn is_stereotype(&self) -> bool {
        let class = |form: &'a NormalForm| {
            let (tree, root) = (&form.tree, form.tree.root());
            (is_predicate(tree, root) && tree[root].tag.is_nominal() && !tree[0].is("there"))
                .then_some(&tree[root].lemma)
        };
        let has_stem = |form: &NormalForm, word: &str| {
            content(form).any(|token| token.lemma().chars().take(4).eq(word.chars().take(4)))
        };
        match (class(self.premise), class(self.hypothesis)) {
            (Some(noun), None) => !has_stem(self.hypothesis, noun),
            (None, Some(noun)) => !has_stem(self.premise, noun),
            _ => false,
        }
    }

    /// Whether just one of the two is a denial, and they share no more than a subject. From captions,
    /// models have learned that what is not mentioned is not so.
    fn denies_unmentioned(&self) -> bool {
        let tree = &self.hypothesis.tree;
        let topic = subject(tree, tree.root())
            .filter(|&noun| !tree[noun].is("there"))
            .map_or(0..0, |noun| tree.span(noun));
        is_denial(self.premise) != is_denial(self.hypothesis)
            && self.shared.iter().all(|[_, token]| topic.contains(&token.anchor))
    }
}
