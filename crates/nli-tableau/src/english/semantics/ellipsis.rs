//! Fills in what a sentence leaves out because the one before has said it.
//!
//! Each kind of ellipsis needs a parallel in its antecedent, and is left alone without one.

use std::ops::Range;

use super::draft::{Draft, sentence};
use super::polarity::{Marks, Place};
use super::quantity::Quantity;
use super::reference::{self, is_predicate, is_term, noun_phrase, term_text};
use crate::english::anaphora::{is_elliptical, is_noun_phrase, standalone, without_linkers};
use crate::english::clause::{self, finite_verb, negator, subject};
use crate::english::lexicon::{
    CLAUSE_VERBS, DEMONYMS, PREPOSITIONS, PUNCTUAL, TIME_NOUNS, is_person, is_personal_name,
};
use crate::english::morphology::{Agreement, Form, is_known_verb, singular_noun, verb_readings};
use crate::english::quantifier::Quantifier;
use crate::english::text::{self, is_gapped};
use crate::english::tree::{Relation, Tag, Tree, Word};
use crate::english::{English, conditional};
use crate::language::Language;
use crate::problem::Problem;

/// The problem with each sentence whole.
pub(super) fn complete(english: &English, problem: &Problem) -> Problem {
    let mut texts: Vec<String> = Vec::new();
    for (at, text) in problem.sentences().enumerate() {
        let earlier = texts.last().map(|earlier| english.parse(earlier));
        let earlier = earlier.as_ref().and_then(|parse| parse.sure_tree());
        let parse = english.parse(text);
        let tree = &parse.normal_form().tree;
        let whole = (tree.len() > 0).then(|| {
            let across = |earlier: &Tree| {
                alternative(tree, earlier).or_else(|| {
                    (!earlier.has(earlier.root(), Relation::Adverbial)).then_some(())?;
                    remnants(tree, 0, earlier).or_else(|| counted_subject(tree, earlier)).or_else(
                        || {
                            // What has lost its verb phrase is strained for that very reason.
                            let whole = verb_phrase(english, parse.tree.as_ref()?, earlier);
                            if whole.is_some() && (parse.is_sure || tree.len() <= 4) {
                                return whole;
                            }
                            let tree = parse.sure_tree()?;
                            noun(tree, earlier).or_else(|| sluice(tree, earlier)).or_else(|| {
                                plural_pronoun(tree, earlier)
                                    .filter(|_| at < problem.premises.len())
                            })
                        },
                    )
                })
            };
            earlier
                .and_then(across)
                .or_else(|| within(english, tree))
                .or_else(|| later_subject(tree, problem))
        });
        texts.push(whole.flatten().unwrap_or_else(|| text.to_owned()));
    }
    let hypothesis = texts.pop().unwrap_or_default();
    Problem { premises: texts, hypothesis }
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
            alternative(&tree.slice(otherwise..tree.len()), parse(0..otherwise).sure_tree()?)?;
        return Some(format!("{} {second}", sentence(&draft.phrase(0..otherwise))));
    }
    if is_gapped(tree) {
        let conjunction = last("and but")?;
        let second = remnants(tree, conjunction, parse(0..conjunction).sure_tree()?)?;
        return Some(format!("{} {second}", sentence(&draft.phrase(0..conjunction))));
    }
    if let Some(conjunction) = last("and but")
        && let Some(second) = parse(0..conjunction)
            .sure_tree()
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
        // The verb adds nothing if it has the tense of the first, and the name is no rival of an object.
        let first = first.sure_tree()?;
        let tenses = [finite_verb(first, first.root())?, second.root()];
        let is_past = [(first, tenses[0]), (second, tenses[1])]
            .map(|(tree, verb)| tree[verb].tag.form() == Some(Form::Past));
        let has_rival = (tenses[0]..first.len())
            .any(|word| is_term(first, word) && first[word].tag.is_nominal());
        let is_compared = tree[opener].is("than") || tree.mentions(0..opener, "as");
        return (is_past[0] == is_past[1] && !has_rival && is_compared)
            .then(|| sentence(&draft.phrase(0..tree.len() - 1)));
    }
    let first = first.sure_tree().filter(|first| negator(first, first.root()).is_none())?;
    let whole = standalone(second, Some(first))?.tree;
    Some(sentence(&format!(
        "{} {}",
        draft.phrase(0..opener + 1),
        Draft::new(&whole).phrase(0..whole.len())
    )))
}

/// The words from `start` on, made whole after the clause `first`: *Sue says that Bob did too*.
fn reported_clause(english: &English, tree: &Tree, start: usize, first: &Tree) -> Option<String> {
    let (draft, root) = (Draft::new(tree), first.root());
    let report = (start + 1..tree.len()).find(|&verb| tree[verb].tag.form().is_some())?;
    let inner = report + 1 + usize::from(tree.reads(report + 1, "that"));
    let is_report = CLAUSE_VERBS.contains(&tree[report].lemma)
        && inner + 2 < tree.len()
        && tree[tree.len() - 1].is("too");
    (is_report && !first.has(root, Relation::Complement)).then_some(())?;
    let whole = verb_phrase(
        english,
        english.parse(&sentence(&draft.phrase(inner..tree.len()))).tree.as_ref()?,
        first,
    )?;
    let whole = english.parse(&whole);
    let whole = whole.sure_tree()?;
    Some(format!("{} {}", draft.phrase(start..inner), Draft::new(whole).phrase(0..whole.len())))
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
    let opener = words
        .clone()
        .find(|&word| !earlier[word].is(","))
        .filter(|&word| earlier[word].is("if"))?;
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
            && !earlier.has(verb, Relation::Conjunct)
            && negator(earlier, verb).is_none();
        let mut draft = Draft::new(earlier);
        draft.put(verb..verb + 1, &earlier[verb].lemma);
        let is_catenative =
            ["go", "want", "plan", "intend", "hope", "have", "need", "refuse", "try"]
                .contains(&&*bare[bare.len() - 2].lemma);
        return (is_plain && is_catenative).then(|| {
            sentence(&format!(
                "{} {}",
                Draft::new(&bare).phrase(0..bare.len()),
                draft.phrase(verb..earlier.len())
            ))
        });
    }
    (tree[0].is("so neither") || is_elliptical(&bare)).then_some(())?;
    let part = standalone(tree, Some(earlier))?;
    Some(if part.negated { english.negate(&part.tree.sentence()) } else { part.tree.sentence() })
}

/// *Bob owns a blue van*, for *Bob owns a blue one* after *Ann owns a red van*.
fn noun(tree: &Tree, earlier: &Tree) -> Option<String> {
    let (verb, earlier_verb) = (tree.root(), earlier.root());
    let one = tree.dependent(verb, Relation::Object).filter(|&word| {
        (tree[word].is("one ones") || tree[word].tag == Tag::Number) && !tree.reads(word + 1, "of")
    })?;
    let antecedent = earlier.dependent(earlier_verb, Relation::Object).filter(|&noun| {
        tree[verb].lemma == earlier[earlier_verb].lemma
            && matches!(earlier[noun].tag, Tag::Noun | Tag::Plural)
            && !earlier.has(noun, Relation::Conjunct)
    })?;
    let text = if !tree[one].is("one ones") {
        let is_counted = earlier
            .dependents(antecedent, Relation::Determiner)
            .any(|word| earlier[word].tag == Tag::Number);
        let is_bare = earlier[antecedent].tag == Tag::Plural
            && !earlier.has(antecedent, Relation::Modifier)
            && tree[one].text.starts_with(char::is_alphanumeric);
        (is_counted && is_bare)
            .then(|| format!("{} {}", tree[one].text, earlier[antecedent].text))?
    } else if noun_phrase(tree, one).start < one {
        let is_same_number = tree[one].is("ones") == (earlier[antecedent].tag == Tag::Plural);
        // A racing car is a kind of car, where a red car is not.
        let is_compound = |&word: &usize| earlier[word].tag != Tag::Adjective;
        let start = earlier
            .dependents(antecedent, Relation::Modifier)
            .find(is_compound)
            .unwrap_or(antecedent);
        let words = Draft::new(earlier).phrase(start..antecedent + 1);
        if is_same_number { words } else { tree[one].is("one").then(|| singular_noun(&words))? }
    } else {
        let words = noun_phrase(earlier, antecedent);
        earlier[words.start].is("a an").then(|| Draft::new(earlier).phrase(words))?
    };
    let mut draft = Draft::new(tree);
    draft.put(one..one + 1, &text);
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
            && tree[word].relation != Relation::Conjunct
    };
    let pronoun = only(Vec::from_iter(
        (0..tree.len()).filter(|&word| is_group(tree, word) || tree[word].is("their")),
    ))?;
    let noun = only(Vec::from_iter((0..earlier.len()).filter(|&word| is_group(earlier, word))))?;
    let is_simple = |tree: &Tree| {
        tree.children(tree.root()).all(|word| {
            !matches!(
                tree[word].relation,
                Relation::Conjunct | Relation::Adverbial | Relation::Complement
            )
        })
    };
    (tree[pronoun].is("they them")
        && tree[pronoun].head == Some(tree.root())
        && is_simple(tree)
        && is_simple(earlier))
    .then_some(())?;
    let (mut draft, before) = (Draft::new(tree), Draft::new(earlier));
    if earlier.has(noun, Relation::Conjunct) {
        let is_list = earlier
            .dependents(noun, Relation::Conjunct)
            .chain([noun])
            .all(|name| is_term(earlier, name));
        let first = noun_phrase(earlier, noun).start;
        draft.put(pronoun..pronoun + 1, &before.phrase(first..earlier.span(noun).end));
        return (is_list
            && !earlier.mentions(0..first + 1, "his her its")
            && !earlier.mentions(0..earlier.len(), "neither not"))
        .then(|| draft.sentence());
    }
    let is_witnessed =
        matches!(Quantifier::of(earlier, noun), Quantifier::Some | Quantifier::Increasing)
            && earlier[noun].tag == Tag::Plural
            && Marks::of(earlier).phrase[noun] == Place::TOP
            && earlier[noun].head == Some(earlier.root());
    draft.erase(pronoun..pronoun + 1);
    let link = match (earlier[noun].relation, tree[pronoun].relation) {
        (Relation::Subject, Relation::Subject) if pronoun == 0 => "and",
        (Relation::Object, Relation::Subject | Relation::Object)
            if earlier.span(noun).end == earlier.len() && noun + 1 == earlier.len() =>
        {
            "that"
        }
        _ => return None,
    };
    is_witnessed.then(|| {
        sentence(&format!(
            "{} {link} {}",
            before.phrase(0..earlier.len()),
            draft.phrase(0..tree.len())
        ))
    })
}

/// *Two women work here*, for *and two women* after *five men work here*.
fn counted_subject(tree: &Tree, earlier: &Tree) -> Option<String> {
    let (count, words) = Quantity::read(tree, 1)
        .filter(|(_, words)| tree[0].is("and but") && words.end + 1 == tree.len())?;
    let noun = subject(earlier, earlier.root()).filter(|&noun| {
        Quantity::read(earlier, 0).is_some_and(|(count, words)| count.is_count && words.end == noun)
            && earlier.span(noun).end == noun + 1
    })?;
    let is_rival =
        |word: usize| earlier[word].tag == Tag::Number || earlier[word].is("not no never");
    let mut draft = Draft::new(earlier);
    draft.put(0..noun + 1, &Draft::new(tree).phrase(1..tree.len()));
    draft.agree(
        earlier.root(),
        if count.value == 1.0 { Agreement::Singular } else { Agreement::Plural },
    );
    let is_alike = is_person(&singular_noun(&tree[words.end].lower))
        && !earlier.has(earlier.root(), Relation::Object);
    (is_alike && !(noun..earlier.len()).any(is_rival)).then(|| draft.sentence())
}

/// *Bob knows why Ann left*, for *Bob knows why* after *Ann left*.
fn sluice(tree: &Tree, earlier: &Tree) -> Option<String> {
    (tree.len() > 2
        && tree[tree.len() - 1].is("why how when where")
        && clause::is_sentence(earlier))
    .then(|| {
        sentence(&format!(
            "{} {}",
            Draft::new(tree).phrase(0..tree.len()),
            Draft::new(earlier).phrase(0..earlier.len())
        ))
    })
}

fn may_be_verb(word: &Word) -> bool {
    verb_readings(&word.lower)
        .iter()
        .any(|(base, form)| form.is_finite() && *form != Form::Present && is_known_verb(base))
}

/// Gapping and stripping. The words from `start` on have no verb of their own, only a subject or
/// phrases that take the places of their like in `earlier`: *and Bob to Rome*, *and on Friday*.
fn remnants(tree: &Tree, start: usize, earlier: &Tree) -> Option<String> {
    let (root, draft) = (earlier.root(), Draft::new(tree));
    let noun = subject(earlier, root).filter(|&noun| is_term(earlier, noun))?;
    let is_plain = matches!(earlier[root].tag, Tag::Verb(_))
        && negator(earlier, root).is_none()
        && earlier.children(root).all(|word| {
            !matches!(earlier[word].relation, Relation::Conjunct | Relation::Complement)
        });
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
    let objects = Vec::from_iter(earlier.dependents(root, Relation::Object));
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
        let has_rival = !has_do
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
            _ if name.is_empty() || has_rival || is_place => return None,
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
        whole.agree(root, reference::agreement(&name));
    }
    let mut added = String::new();
    for (at, &opener) in openers.iter().enumerate() {
        let words = opener..openers.get(at + 1).copied().unwrap_or(end);
        let is_like =
            |&phrase: &usize| earlier[earlier.span(phrase).start].lower == tree[opener].lower;
        match earlier.dependents(root, Relation::Oblique).find(is_like) {
            Some(phrase) => whole.put(earlier.span(phrase), &draft.phrase(words)),
            None if at > 0
                || (lead.is_empty() && TIME_NOUNS.contains(&tree[words.end - 1].lower)) =>
            {
                added.extend([" ", &draft.phrase(words)])
            }
            None => return None,
        }
    }
    Some(sentence(&(whole.phrase(0..earlier.len()) + &added)))
}
