//! Fills in what a sentence leaves out because the one before has said it.
//!
//! Each kind of ellipsis needs a parallel in its antecedent, and is left alone without one.

use std::ops::Range;

use super::remnants::remnants;
use crate::english::anaphora::{is_elliptical, is_noun_phrase, standalone, without_linkers};
use crate::english::clause::{self, finite_verb, is_predicate, negator, subject};
use crate::english::lexicon::{CLAUSE_VERBS, PUNCTUAL, is_personal_name};
use crate::english::morphology::{Agreement, Form, singular_noun};
use crate::english::parse::Parse;
use crate::english::quantifier::Quantifier;
use crate::english::semantics::draft::{Draft, sentence};
use crate::english::semantics::polarity::{Context, Marking};
use crate::english::semantics::quantity::Quantity;
use crate::english::semantics::terms::{is_term, noun_phrase};
use crate::english::text::is_gapped;
use crate::english::tree::{Deprel, Tag, Tree};
use crate::english::{English, conditional};
use crate::language::Language;
use crate::problem::Problem;

/// The problem with each sentence whole.
pub(super) fn complete(english: &English, problem: &Problem) -> Problem {
    let mut texts: Vec<String> = Vec::new();
    for (at, text) in problem.sentences().enumerate() {
        let earlier = texts.last().map(|earlier| english.parse(earlier));
        let earlier = earlier.as_ref().and_then(|parse| parse.reliable_tree());
        let parse = english.parse(text);
        let tree = &parse.normal_form().tree;
        let whole = (tree.len() > 0).then(|| {
            earlier
                .and_then(|earlier| across(english, &parse, earlier, at < problem.premises.len()))
                .or_else(|| within(english, tree))
                .or_else(|| later_subject(tree, problem))
        });
        texts.push(whole.flatten().unwrap_or_else(|| text.to_owned()));
    }
    let hypothesis = texts.pop().unwrap_or_default();
    Problem { premises: texts, hypothesis }
}

/// The ellipses whose antecedent is the sentence before.
fn across(english: &English, parse: &Parse, earlier: &Tree, is_premise: bool) -> Option<String> {
    let tree = &parse.normal_form().tree;
    if earlier.has(earlier.root(), Deprel::Adverbial) {
        return alternative(tree, earlier);
    }
    let in_whole_clause = || {
        // What has lost its verb phrase parses badly for that very reason, so a few words will do.
        let whole = verb_phrase(english, parse.tree.as_ref()?, earlier);
        if whole.is_some() && (parse.is_reliable || tree.len() <= 4) {
            return whole;
        }
        let tree = parse.reliable_tree()?;
        noun(tree, earlier)
            .or_else(|| sluice(tree, earlier))
            .or_else(|| plural_pronoun(tree, earlier).filter(|_| is_premise))
    };
    remnants(tree, 0, earlier).or_else(|| counted_subject(tree, earlier)).or_else(in_whole_clause)
}

/// The ellipses whose antecedent is the first clause of their own sentence.
fn within(english: &English, tree: &Tree) -> Option<String> {
    let draft = Draft::new(tree);
    let parse = |words: Range<usize>| english.parse(&sentence(&draft.phrase(words)));
    let last = |list| (2..tree.len().saturating_sub(2)).rfind(|&word| tree[word].is(list));
    if let Some(otherwise) = last("otherwise if").filter(|&word| {
        tree[word - 1].is(", ;") && (tree[word].is("otherwise") || tree.reads(word, "if not ,"))
    }) {
        let second =
            alternative(&tree.slice(otherwise..tree.len()), parse(0..otherwise).reliable_tree()?)?;
        return Some(format!("{} {second}", sentence(&draft.phrase(0..otherwise))));
    }
    if is_gapped(tree) {
        let conjunction = last("and but")?;
        let second = remnants(tree, conjunction, parse(0..conjunction).reliable_tree()?)?;
        return Some(format!("{} {second}", sentence(&draft.phrase(0..conjunction))));
    }
    if let Some(conjunction) = last("and but")
        && let Some(second) = parse(0..conjunction)
            .reliable_tree()
            .and_then(|first| reported_clause(english, tree, conjunction + 1, first))
    {
        return Some(sentence(&format!("{} {second}", draft.phrase(0..conjunction + 1))));
    }
    let opener = last("before after than as")
        .filter(|_| tree[tree.len() - 1].is("did does do is are was were has have"))?;
    let (first, second) = (parse(0..opener), parse(opener + 1..tree.len()));
    let second = second
        .tree
        .as_ref()
        .filter(|second| is_elliptical(second) && second.root() + 1 == second.len())?;
    subject(second, second.root())
        .filter(|&noun| second[noun].tag == Tag::Name || second[0].is("the"))?;
    if tree[opener].is("than as") {
        // The verb adds nothing if it has the tense of the first, and the name cannot be taken
        // for an object.
        let first = first.reliable_tree()?;
        let tenses = [finite_verb(first, first.root())?, second.root()];
        let is_past = [(first, tenses[0]), (second, tenses[1])]
            .map(|(tree, verb)| tree[verb].tag.form() == Some(Form::Past));
        let has_competitor = (tenses[0]..first.len())
            .any(|word| is_term(first, word) && first[word].tag.is_nominal());
        let is_compared = tree[opener].is("than") || tree.mentions(0..opener, "as");
        return (is_past[0] == is_past[1] && !has_competitor && is_compared)
            .then(|| sentence(&draft.phrase(0..tree.len() - 1)));
    }
    let first = first.reliable_tree().filter(|first| negator(first, first.root()).is_none())?;
    let whole = standalone(second, Some(first))?.tree;
    Some(sentence(&format!("{} {}", draft.phrase(0..opener + 1), Draft::new(&whole).text())))
}

/// The words from `start` on, made whole after the clause `first`: *Sue says that Bob did too*.
fn reported_clause(english: &English, tree: &Tree, start: usize, first: &Tree) -> Option<String> {
    let (draft, root) = (Draft::new(tree), first.root());
    let report = (start + 1..tree.len()).find(|&verb| tree[verb].tag.form().is_some())?;
    let inner = report + 1 + usize::from(tree.reads(report + 1, "that"));
    let is_report = CLAUSE_VERBS.contains(&tree[report].lemma)
        && inner + 2 < tree.len()
        && tree[tree.len() - 1].is("too");
    (is_report && !first.has(root, Deprel::Complement)).then_some(())?;
    let whole = verb_phrase(
        english,
        english.parse(&sentence(&draft.phrase(inner..tree.len()))).tree.as_ref()?,
        first,
    )?;
    let whole = english.parse(&whole);
    let whole = whole.reliable_tree()?;
    Some(format!("{} {}", draft.phrase(start..inner), Draft::new(whole).text()))
}

/// *Ann left before Bob left*, for *Ann left before Bob*, where Bob is someone and not a feast.
fn later_subject(tree: &Tree, problem: &Problem) -> Option<String> {
    let (root, last) = (tree.root(), tree.len() - 1);
    let is_plain = last == root + 2
        && tree[root].tag == Tag::Verb(Form::Past)
        && PUNCTUAL.contains(&tree[root].lemma)
        && tree[root + 1].is("before after")
        && tree[last].tag == Tag::Name;
    let acts =
        || problem.sentences().any(|other| other.split(' ').next() == Some(&tree[last].text));
    (is_plain && (is_personal_name(&tree[last].lower) || acts())).then(|| {
        format!("{} {}.", Draft::new(tree).sentence().trim_end_matches('.'), tree[root].text)
    })
}

/// *Unless A, C*, for *otherwise C* or *if not, C* after *if A, B*.
fn alternative(tree: &Tree, earlier: &Tree) -> Option<String> {
    let length =
        if tree.reads(0, "if not ,") { 3 } else { usize::from(tree.reads(0, "otherwise")) };
    let condition =
        conditional::governing(earlier).filter(|_| length > 0 && tree.len() > length + 1)?;
    let words = earlier.span(condition);
    let opener = earlier.opener(condition).filter(|&word| earlier[word].is("if"))?;
    let is_plain =
        !earlier.reads(opener, "if and only if") && !earlier.mentions(0..opener, "only even");
    is_plain.then(|| {
        format!(
            "Unless {}, {}.",
            Draft::new(earlier).phrase(opener + 1..words.end),
            Draft::new(tree).phrase(length..tree.len())
        )
    })
}

/// *Bob left*, for *Bob did too* after *Ann left*; and so for *neither did Bob* and *Bob wants to*.
fn verb_phrase(english: &English, tree: &Tree, earlier: &Tree) -> Option<String> {
    let bare = without_linkers(tree);
    if bare.len() > 2 && bare[bare.len() - 1].is("to") && bare[bare.len() - 2].tag.form().is_some()
    {
        let verb = earlier.root();
        let is_plain = matches!(earlier[verb].tag, Tag::Verb(_))
            && !clause::is_passive(earlier, verb)
            && !earlier.has(verb, Deprel::Conjunct)
            && negator(earlier, verb).is_none();
        let mut draft = Draft::new(earlier);
        draft.put_word(verb, &earlier[verb].lemma);
        let is_catenative =
            ["go", "want", "plan", "intend", "hope", "have", "need", "refuse", "try"]
                .contains(&&*bare[bare.len() - 2].lemma);
        return (is_plain && is_catenative).then(|| {
            sentence(&format!("{} {}", Draft::new(&bare).text(), draft.phrase(verb..earlier.len())))
        });
    }
    (tree[0].is("so neither") || is_elliptical(&bare)).then_some(())?;
    let part = standalone(tree, Some(earlier))?;
    Some(if part.negated { english.negate(&part.tree.sentence()) } else { part.tree.sentence() })
}

/// *Bob owns a blue van*, for *Bob owns a blue one* after *Ann owns a red van*.
fn noun(tree: &Tree, earlier: &Tree) -> Option<String> {
    let (verb, earlier_verb) = (tree.root(), earlier.root());
    let one = tree.dependent(verb, Deprel::Object).filter(|&word| {
        (tree[word].is("one ones") || tree[word].tag == Tag::Number)
            && !tree.mentions(word + 1..word + 2, "of more fewer less times")
    })?;
    let antecedent = earlier.dependent(earlier_verb, Deprel::Object).filter(|&noun| {
        tree[verb].lemma == earlier[earlier_verb].lemma
            && matches!(earlier[noun].tag, Tag::Noun | Tag::Plural)
            && !earlier.has(noun, Deprel::Conjunct)
    })?;
    let text = if !tree[one].is("one ones") {
        let is_counted = earlier
            .dependents(antecedent, Deprel::Determiner)
            .any(|word| earlier[word].tag == Tag::Number);
        let is_bare = earlier[antecedent].tag == Tag::Plural
            && !earlier.has(antecedent, Deprel::Modifier)
            && tree[one].text.starts_with(char::is_alphanumeric);
        (is_counted && is_bare)
            .then(|| format!("{} {}", tree[one].text, earlier[antecedent].text))?
    } else if noun_phrase(tree, one).start < one {
        let is_same_number = tree[one].is("ones") == (earlier[antecedent].tag == Tag::Plural);
        // A racing car is a kind of car, where a red car is not.
        let is_compound = |&word: &usize| earlier[word].tag != Tag::Adjective;
        let start = earlier
            .dependents(antecedent, Deprel::Modifier)
            .find(is_compound)
            .unwrap_or(antecedent);
        let words = Draft::new(earlier).phrase(start..antecedent + 1);
        if is_same_number { words } else { tree[one].is("one").then(|| singular_noun(&words))? }
    } else {
        let words = noun_phrase(earlier, antecedent);
        earlier[words.start].is("a an").then(|| Draft::new(earlier).phrase(words))?
    };
    let mut draft = Draft::new(tree);
    draft.put_word(one, &text);
    Some(draft.sentence())
}

/// *Three men came and were tired*, for *they were tired* after *three men came*. Such a pronoun
/// stands for just those of whom the earlier sentence held, as Evans observed.
fn plural_pronoun(tree: &Tree, earlier: &Tree) -> Option<String> {
    let only = |mut words: Vec<usize>| words.pop().filter(|_| words.is_empty());
    let is_group = |tree: &Tree, word: usize| {
        is_noun_phrase(tree, word)
            && clause::agreement(tree, word) == Agreement::Plural
            && !is_predicate(tree, word)
            && tree[word].relation != Deprel::Conjunct
    };
    let pronoun = only(Vec::from_iter(
        (0..tree.len()).filter(|&word| is_group(tree, word) || tree[word].is("their")),
    ))?;
    let noun = only(Vec::from_iter((0..earlier.len()).filter(|&word| is_group(earlier, word))))?;
    let is_simple = |tree: &Tree| {
        tree.children(tree.root()).all(|word| {
            !matches!(
                tree[word].relation,
                Deprel::Conjunct | Deprel::Adverbial | Deprel::Complement
            )
        })
    };
    (tree[pronoun].is("they them")
        && tree[pronoun].head == Some(tree.root())
        && is_simple(tree)
        && is_simple(earlier))
    .then_some(())?;
    let (mut draft, before) = (Draft::new(tree), Draft::new(earlier));
    if earlier.has(noun, Deprel::Conjunct) {
        let is_list = earlier.conjuncts(noun).all(|name| is_term(earlier, name));
        let first = noun_phrase(earlier, noun).start;
        draft.put_word(pronoun, &before.phrase(first..earlier.span(noun).end));
        return (is_list
            && !earlier.mentions(0..first + 1, "his her its")
            && !earlier.has_word("neither not"))
        .then(|| draft.sentence());
    }
    let is_witnessed =
        matches!(Quantifier::of(earlier, noun), Quantifier::Some | Quantifier::Increasing)
            && earlier[noun].tag == Tag::Plural
            && Marking::of(earlier).phrase[noun] == Context::TOP
            && earlier[noun].head == Some(earlier.root());
    draft.erase(pronoun..pronoun + 1);
    let link = match (earlier[noun].relation, tree[pronoun].relation) {
        (Deprel::Subject, Deprel::Subject) if pronoun == 0 => "and",
        (Deprel::Object, Deprel::Subject | Deprel::Object)
            if earlier.span(noun).end == earlier.len() && noun + 1 == earlier.len() =>
        {
            "that"
        }
        _ => return None,
    };
    is_witnessed.then(|| sentence(&format!("{} {link} {}", before.text(), draft.text())))
}

/// *Two women work here*, for *and two women* after *five men work here*.
fn counted_subject(tree: &Tree, earlier: &Tree) -> Option<String> {
    let (count, words) = Quantity::read(tree, 1)
        .filter(|(_, words)| tree[0].is("and but") && words.end + 1 == tree.len())?;
    let noun = subject(earlier, earlier.root()).filter(|&noun| {
        Quantity::read(earlier, 0).is_some_and(|(count, words)| count.is_count && words.end == noun)
            && earlier.span(noun).end == noun + 1
    })?;
    let is_competitor =
        |word: usize| earlier[word].tag == Tag::Number || earlier[word].is("not no never");
    let mut draft = Draft::new(earlier);
    draft.put(0..noun + 1, &Draft::new(tree).phrase(1..tree.len()));
    draft.agree(
        earlier.root(),
        if count.value == 1.0 { Agreement::Singular } else { Agreement::Plural },
    );
    let is_alike = tree[words.end].denotes_person() && !earlier.has(earlier.root(), Deprel::Object);
    (is_alike && !(noun..earlier.len()).any(is_competitor)).then(|| draft.sentence())
}

/// *Bob knows why Ann left*, for *Bob knows why* after *Ann left*.
fn sluice(tree: &Tree, earlier: &Tree) -> Option<String> {
    (tree.len() > 2
        && tree[tree.len() - 1].is("why how when where")
        && clause::is_sentence(earlier))
    .then(|| sentence(&format!("{} {}", Draft::new(tree).text(), Draft::new(earlier).text())))
}
