//! What a problem's wording takes for granted, as sentences that a proof can cite.

use indexmap::IndexSet;

use super::binding::repeats;
use super::draft::{Draft, sentence};
use super::lemma;
use super::normal_form::NormalForm;
use super::reference::{self, Term, is_definite, is_predicate, noun_phrase};
use super::restrictor::restrictor;
use crate::english::English;
use crate::english::clause::{finite_verb, subject};
use crate::english::lexicon::{
    FEMALE, MALE, NOUNS, PLACES, TIME_NOUNS, are_opposites, is_animate, is_person,
};
use crate::english::morphology::{Agreement, Form, article, finite, positive_degree};
use crate::english::quantifier::{Quantifier, is_ranked};
use crate::english::tree::{Relation, Tag, Tree, unindexed};
use crate::semantics::Interpretation;

const PERSONAL_QUANTIFIERS: &str =
    "someone somebody anyone anybody everyone everybody nobody one those people person persons";

pub(super) fn add(english: &English, interpretation: &mut Interpretation) {
    quantify_letters(english, interpretation);
    let parses: Vec<_> =
        interpretation.problem.sentences().map(|sentence| english.parse(sentence)).collect();
    let (premises, hypothesis) = parses.split_at(parses.len() - 1);
    let [of_premises, of_hypothesis] = [premises, hypothesis].map(|parses| {
        parses
            .iter()
            .map(|parse| parse.normal_form())
            .filter(|form| form.is_sure)
            .collect::<Vec<_>>()
    });
    let forms = [&of_premises[..], &of_hypothesis].concat();
    let things: IndexSet<&str> =
        of_premises.iter().filter_map(|form| classed_as_thing(form)).collect();
    let things = forms.iter().any(|form| quantifies_over_people(&form.tree)).then_some(&things);

    let mut found = IndexSet::<String>::from_iter(std::mem::take(&mut interpretation.presupposed));
    found.extend(of_premises.iter().flat_map(|form| of_terms(form, things)));
    found.extend(of_premises.iter().filter_map(|form| existence(&form.tree)));
    found.extend(orders(&forms));
    let pairs = of_hypothesis
        .iter()
        .flat_map(|hypothesis| of_premises.iter().map(|premise| (&premise.tree, &hypothesis.tree)));
    found
        .extend(pairs.filter_map(|(premise, hypothesis)| lemma::monotonicity(premise, hypothesis)));
    let given = found.len();
    found.extend(of_hypothesis.iter().flat_map(|form| of_terms(form, things)));
    interpretation.accommodated = found[given..].iter().cloned().collect();
    interpretation.presupposed = found.into_iter().collect();
}

fn quantifies_over_people(tree: &Tree) -> bool {
    (0..tree.len()).any(|word| {
        let is_restricted = !is_predicate(tree, word) || noun_phrase(tree, word).len() > 2;
        tree[word].is(PERSONAL_QUANTIFIERS) && tree[word].tag != Tag::Number && is_restricted
    })
}

/// What each term is. Who is a person is said only if there is a list of the names that are `things`.
fn of_terms(form: &NormalForm, things: Option<&IndexSet<&str>>) -> Vec<String> {
    let tree = &form.tree;
    let is_free = |term: &&Term| {
        let binds = |antecedent| {
            repeats(tree, term.head, antecedent) && !reference::is_term(tree, antecedent)
        };
        !(0..term.words.start).any(binds) && !tree.mentions(term.words.clone(), "his her its their")
    };
    let facts = |term| {
        [
            description(tree, term),
            things.and_then(|things| personhood(tree, term, things.contains(&*term.text))),
        ]
    };
    form.terms.iter().filter(is_free).flat_map(facts).flatten().collect()
}

/// The old clerk is an old clerk.
fn description(tree: &Tree, term: &Term) -> Option<String> {
    let is_plain = tree[term.head].tag == Tag::Noun
        && is_definite(tree, term.head)
        && !is_ranked(tree, term.head);
    let mut draft = Draft::new(tree);
    let noun = unindexed(&tree[term.head].text);
    draft.put(term.head..term.head + 1, noun);
    let text = restrictor(tree, &draft, term.head, &term.text).filter(|_| is_plain)?;
    let possessor = tree
        .dependent(term.head, Relation::Determiner)
        .filter(|&word| !tree[word].is("the this that"));
    Some(sentence(&match possessor {
        Some(possessor) => {
            let rest = draft.phrase(tree.span(possessor).end..term.words.end);
            format!("{} is {} {rest}", term.text, article(&rest))
        }
        None => text,
    }))
}

/// The name that a sentence such as *Rex is a dog* shows to be no person's.
fn classed_as_thing(form: &NormalForm) -> Option<&str> {
    let (tree, root) = (&form.tree, form.tree.root());
    let term = form.terms.first().filter(|term| subject(tree, root) == Some(term.head))?;
    let noun = &*tree[root].lower;
    let is_thing = tree[root].tag == Tag::Noun
        && is_predicate(tree, root)
        && !is_person(noun)
        && (NOUNS.contains(noun) || is_animate(noun));
    (is_thing && !tree.mentions(0..root, "not no neither either")).then_some(&term.text)
}

/// Who counts for *everyone* and *someone*: people, and the animals that a story is about.
fn personhood(tree: &Tree, term: &Term, is_thing: bool) -> Option<String> {
    let word = &tree[term.head];
    let is_given_name = term
        .words
        .clone()
        .any(|part| MALE.contains(&tree[part].lower) || FEMALE.contains(&tree[part].lower));
    let is_name = word.tag == Tag::Name
        && !tree.has(term.head, Relation::Determiner)
        && !PLACES.contains(&word.lower)
        && !TIME_NOUNS.contains(&word.lower);
    let be = finite("be", Form::Present, reference::agreement(&term.text)).0;
    let kind = match word.tag {
        Tag::Pronoun if word.is("i me you he him she her") => "a person",
        Tag::Name
            if is_name && !is_thing && (is_given_name || word.relation == Relation::Subject) =>
        {
            "a person"
        }
        Tag::Noun if is_person(&word.lower) => "a person",
        Tag::Noun if is_animate(&word.lower) => "someone",
        _ => return None,
    };
    Some(sentence(&format!("{} {be} {kind}", term.text)))
}

/// *All the guests left* and *every guest left* tell of some guests. A rule, such as *all
/// trespassers are fined*, may have no instance.
fn existence(tree: &Tree) -> Option<String> {
    let root = tree.root();
    let noun = subject(tree, root).filter(|&noun| {
        (Quantifier::of(tree, noun) == Quantifier::Every || tree[0].is("neither"))
            && !tree.has(noun, Relation::Conjunct)
    })?;
    let is_past =
        finite_verb(tree, root).is_some_and(|verb| tree[verb].tag.form() == Some(Form::Past));
    let counted = tree
        .dependent(noun, Relation::Oblique)
        .filter(|_| tree[noun].tag == Tag::Pronoun && tree.reads(noun + 1, "of"))
        .unwrap_or(noun);
    let is_definite = tree.mentions(0..counted, "the both neither");
    let is_plain = matches!(tree[counted].tag, Tag::Noun | Tag::Plural)
        && tree.span(noun).start == 0
        && !tree.has(root, Relation::Adverbial);
    restrictor(tree, &Draft::new(tree), counted, "There")
        .filter(|_| is_plain && (is_past || is_definite))
}

/// A comparative is a strict order, and the converse of its opposite.
fn orders(forms: &[&NormalForm]) -> Vec<String> {
    let mut relations = IndexSet::<(String, String, bool)>::new();
    for tree in forms.iter().map(|form| &form.tree) {
        for than in (2..tree.len().saturating_sub(1))
            .filter(|&word| tree[word].is("than") && tree[word + 1].tag != Tag::Number)
        {
            let is_periphrastic = tree[than - 2].is("more less");
            let start = than - 1 - usize::from(is_periphrastic);
            let quality = if is_periphrastic {
                Some(tree[than - 1].lower.clone())
            } else {
                positive_degree(&tree[than - 1].lower)
            };
            let verb = (0..start)
                .rfind(|&word| !tree[word].is("not much far even"))
                .map(|verb| &tree[verb]);
            if let (Some(quality), Some(verb), Some(form)) = (
                quality,
                verb,
                verb.and_then(|verb| verb.tag.form()).filter(|form| form.is_finite()),
            ) {
                let verb = finite(&verb.lemma, form, Agreement::Singular).0;
                relations.insert((
                    format!("{verb} {}", Draft::new(tree).phrase(start..than + 1)),
                    quality,
                    tree[start].is("less"),
                ));
            }
        }
    }
    let mut axioms = Vec::new();
    for (at, (exceeds, quality, is_less)) in relations.iter().enumerate() {
        axioms.push(format!(
            "For all x, y and z, if x {exceeds} y and y {exceeds} z, then x {exceeds} z."
        ));
        axioms.push(format!(
            "For all x and y, if x {exceeds} y, then it is not the case that y {exceeds} x."
        ));
        for (other, other_quality, other_is_less) in relations.iter().skip(at + 1) {
            let is_converse = if is_less == other_is_less {
                are_opposites(quality, other_quality)
            } else {
                quality == other_quality
            };
            if is_converse && exceeds.split(' ').next() == other.split(' ').next() {
                axioms.push(format!("For all x and y, x {exceeds} y if and only if y {other} x."));
            }
        }
    }
    axioms
}

/// In *if X is a parent of Y, Y is a child of X* the letters are variables, unless a fact names them.
fn quantify_letters(english: &English, interpretation: &mut Interpretation) {
    let letters = |sentence: &str| -> Vec<String> {
        let parse = english.parse(sentence);
        let tree = &parse.normal_form().tree;
        let is_free = |&word: &usize| {
            tree[word].is("x y z")
                && (word == 0 || !matches!(tree[word - 1].tag, Tag::Noun | Tag::Name))
        };
        Vec::from_iter(
            (0..tree.len())
                .filter(is_free)
                .map(|word| tree[word].text.clone())
                .collect::<IndexSet<_>>(),
        )
    };
    let is_rule =
        |sentence: &str| sentence.split([' ', ',']).any(|word| word.eq_ignore_ascii_case("if"));
    let problem = &mut interpretation.problem;
    if problem.sentences().all(|sentence| is_rule(sentence) || letters(sentence).is_empty()) {
        for premise in problem.premises.iter_mut().chain([&mut problem.hypothesis]) {
            let letters = letters(premise);
            if !letters.is_empty() && !premise.to_lowercase().starts_with("for ") {
                let rest = premise
                    .strip_prefix("If ")
                    .map_or(premise.clone(), |rest| format!("if {rest}"));
                *premise = format!("For all {}, {rest}", letters.join(" and "));
            }
        }
    }
}
