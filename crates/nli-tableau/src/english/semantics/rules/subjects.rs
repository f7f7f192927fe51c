//! Rules that reword a subject, and so come before its quantifier: exceptions, examples, lists of
//! names and inversions.

use model_theory::sentence::{Entry, Expansion, Sign};

use super::complement::aside;
use super::deontic::general_requirement;
use crate::english::analysis::{conjunction, rewrite};
use crate::english::clause::{finite_verb, is_predicate, negator, subject};
use crate::english::conditional;
use crate::english::coordination::is_collective_predicate;
use crate::english::morphology::{Agreement, Form};
use crate::english::quantifier::Quantifier;
use crate::english::semantics::draft::{Draft, sentence};
use crate::english::semantics::genericity::{Genericity, genericity};
use crate::english::semantics::polarity::{Context, Marking};
use crate::english::semantics::terms::noun_phrase;
use crate::english::tree::{Deprel, Tag, Tree};

pub(super) fn expansion(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let noun = subject(tree, tree.root())?;
    if let Some(expansion) = fronted_participle(tree, noun, sign) {
        return Some(expansion);
    }
    (tree.span(noun).start == 0 && conditional::governing(tree).is_none()).then_some(())?;
    let is_kind = tree.is_bare_plural(noun) && genericity(tree, noun) == Genericity::Generic;
    inversion(tree, noun, sign)
        .or_else(|| general_requirement(tree, noun).filter(|_| sign == Sign::True))
        .or_else(|| introduction(tree, sign))
        .or_else(|| exception(tree, noun, sign))
        .or_else(|| neither_kind(tree, noun, sign))
        .or_else(|| every_kind(tree, noun, sign))
        .or_else(|| one_of(tree, noun, sign))
        .or_else(|| reciprocal(tree, noun).filter(|_| sign == Sign::True))
        .or_else(|| respectively(tree, noun, sign))
        .or_else(|| examples(tree, noun, is_kind).filter(|_| sign == Sign::True))
        .or_else(|| aside(tree, noun, sign).filter(|_| is_kind))
}

/// *It was Ann who left*, *one of the guests is Ann* and *primes exist*, the plain way round.
fn inversion(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let (root, mut draft) = (tree.root(), Draft::new(tree));
    if tree[noun].is("there") && root == 1 && tree[root].lemma == "exist" {
        draft.put(
            1..2,
            if tree[root].is("exists") {
                "is"
            } else if tree[root].is("exist") {
                "are"
            } else {
                "was"
            },
        );
        return Some(rewrite("there is", draft.sentence(), sign));
    }
    if tree[root].lemma == "exist" && tree.is_bare_plural(noun) && root + 1 == tree.len() {
        let kind = draft.phrase(tree.span(noun));
        let sign = match &*draft.phrase(tree.span(noun).end..root) {
            "" => sign,
            "do not" => !sign,
            _ => return None,
        };
        return tree[root]
            .is("exist")
            .then(|| rewrite("there is", format!("There are {kind}."), sign));
    }
    let be = finite_verb(tree, root).filter(|&be| {
        tree[root].tag == Tag::Name && is_predicate(tree, root) && be == tree.span(noun).end
    })?;
    (negator(tree, root).is_none() && !tree.has(root, Deprel::Conjunct)).then_some(())?;
    if tree.reads(0, "one of")
        || (tree[0].is("the")
            && tree[noun].tag == Tag::Noun
            && noun_phrase(tree, root).end == tree.len())
    {
        let text =
            [be + 1..tree.len(), be..be + 1, 0..be].map(|words| draft.phrase(words)).join(" ");
        return Some(rewrite("inversion", sentence(&text), sign));
    }
    let clause = tree
        .dependent(root, Deprel::Relative)
        .filter(|&clause| tree.reads(root + 1, "who") && !tree.has(clause, Deprel::Subject))?;
    let text = format!(
        "{} {}",
        draft.phrase(be + 1..root + 1),
        draft.phrase(root + 2..tree.span(clause).end)
    );
    // That it was not Ann who left allows that she left too.
    (tree[noun].is("it") && sign == Sign::True).then(|| rewrite("cleft", sentence(&text), sign))
}

/// *Ann owns a dog named Rex* says that Rex is a dog, and that she owns Rex.
fn introduction(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let named = (1..tree.len() - 1)
        .find(|&word| tree[word].is("named called") && tree[word].relation == Deprel::Relative)?;
    let (noun, words) = (tree[named].head?, tree.span(named));
    let phrase = noun_phrase(tree, noun);
    let is_plain = tree[phrase.start].is("a an")
        && (words.start, words.end) == (noun + 1, phrase.end)
        && words.len() > 1
        && (named + 1..words.end).all(|word| tree[word].tag == Tag::Name)
        && !is_predicate(tree, noun)
        && Marking::of(tree).word[noun] == Context::TOP;
    let mut draft = Draft::new(tree);
    let name = draft.phrase(named + 1..words.end);
    let class = sentence(&format!("{name} is {}", draft.phrase(phrase.start..named)));
    draft.put(phrase, &name);
    is_plain.then(|| {
        conjunction("aside", sign, [class, draft.sentence()].map(|text| Entry::new(text, sign)))
    })
}

/// *Everyone except Tom signed* says that the others did, and that Tom did not.
fn exception(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let (root, words) = (tree.root(), tree.span(noun));
    let but = noun + 1 + usize::from(tree.reads(noun, "no one"));
    let name = tree.children(noun).find(|&name| {
        tree[name].tag == Tag::Name
            && tree.span(name) == (but..words.end)
            && tree[but].is("except but")
    })?;
    let is_listed = match Quantifier::of(tree, noun) {
        Quantifier::Every => false,
        Quantifier::No => true,
        _ => return None,
    };
    let has_pronoun = tree.mentions(words.end..tree.len(), "he him his she her they them their");
    (!tree.has(name, Deprel::Conjunct) && !tree.has(root, Deprel::Conjunct) && !has_pronoun)
        .then_some(())?;
    let (mut others, mut named) = (Draft::new(tree), Draft::new(tree));
    let relative = if tree[noun].denotes_person() || tree[noun].is("no") { "who" } else { "that" };
    let be = if tree[noun].tag == Tag::Plural { "are" } else { "is" };
    others.put(but..noun_phrase(tree, name).start, &format!("{relative} {be} not"));
    named.erase(0..noun_phrase(tree, name).start);
    named.say_of_one(tree, root);
    let parts = [
        Entry::new(others.sentence(), sign),
        Entry::new(named.sentence(), if is_listed { sign } else { !sign }),
    ];
    Some(conjunction("except", sign, parts))
}

/// *Neither cats nor dogs fly* says that none of them does, and not just that some do not.
fn neither_kind(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let second = tree.dependent(noun, Deprel::Conjunct).filter(|_| tree[0].is("neither"))?;
    let (words, draft) = (tree.span(second), Draft::new(tree));
    let is_bare = |noun: usize| tree.is_bare_plural(noun);
    let rest = draft.phrase(words.end..tree.len());
    let parts = [1..words.start, words.start + 1..words.end]
        .map(|kind| Entry::new(sentence(&format!("no {} {rest}", draft.phrase(kind))), sign));
    (is_bare(noun)
        && is_bare(second)
        && tree[words.start].is("nor")
        && words.end == tree.span(noun).end)
        .then(|| conjunction("neither", sign, parts))
}

/// *Every cat and dog is chipped* speaks of every cat and of every dog.
fn every_kind(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let second = tree.dependent(noun, Deprel::Conjunct).filter(|_| tree[0].is("every each"))?;
    let (root, words, draft) = (tree.root(), tree.span(second), Draft::new(tree));
    let start = words.start + 1 + usize::from(tree.reads(words.start + 1, &tree[0].lower));
    // A modifier on one noun may be meant of both.
    let is_plain = (noun, start, words.end) == (1, second, second + 1)
        && words.start == 2
        && tree[words.start].is("and")
        && tree.span(noun).end == words.end
        && finite_verb(tree, root).is_some_and(|verb| {
            tree[verb].tag.form() != Some(Form::Present) && !tree[verb].is("were")
        })
        && !is_collective_predicate(tree, root)
        && !tree.mentions(words.end..tree.len(), "they them their");
    let parts = [noun, second].map(|kind| {
        let text =
            format!("{} {} {}", tree[0].text, tree[kind].text, draft.phrase(words.end..tree.len()));
        Entry::new(sentence(&text), sign)
    });
    is_plain.then(|| conjunction("and", sign, parts))
}

/// *At least one of Ann and Bob left*, and so with *exactly one*, *none* and *each*.
fn one_of(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let (root, end) = (tree.root(), tree.span(noun).end);
    let first = tree
        .dependent(noun, Deprel::Oblique)
        .filter(|&name| tree.reads(noun + 1, "of") && tree.has(name, Deprel::Conjunct))?;
    let names =
        Vec::from_iter(std::iter::once(first).chain(tree.dependents(first, Deprel::Conjunct)));
    let is_plain = names.iter().all(|&name| tree[name].tag == Tag::Name)
        && !tree.has(root, Deprel::Conjunct)
        && !tree.mentions(end..tree.len(), "he him his she her they them their other others");
    let mut draft = Draft::new(tree);
    draft.say_of_one(tree, root);
    let said = |name: usize, sign| {
        Entry::new(
            sentence(&format!(
                "{} {}",
                draft.phrase(noun_phrase(tree, name)),
                draft.phrase(end..tree.len())
            )),
            sign,
        )
    };
    let all = |sign| names.iter().map(move |&name| said(name, sign));
    let case = |holds: &dyn Fn(usize) -> bool| {
        Vec::from_iter(
            names
                .iter()
                .map(|&name| said(name, if holds(name) { Sign::True } else { Sign::False })),
        )
    };
    is_plain.then_some(())?;
    Some(match &*Draft::new(tree).phrase(0..noun + 1) {
        "at least one" | "one" | "one or more" => conjunction("one of", !sign, all(sign)),
        "none" | "neither" => conjunction("one of", sign, all(!sign)),
        "each" | "all" | "both" => conjunction("one of", sign, all(sign)),
        "exactly one" | "only one" | "just one" if sign == Sign::True => Expansion {
            rule: "one of",
            branches: names.iter().map(|&chosen| case(&|name| name == chosen)).collect(),
        },
        _ => return None,
    })
}

/// *Ann and Bob like each other*, *met* or *are cousins*: each stands so to the other.
fn reciprocal(tree: &Tree, first: usize) -> Option<Expansion> {
    let (root, end) = (tree.root(), tree.span(first).end);
    let second = tree
        .dependent(first, Deprel::Conjunct)
        .filter(|&second| tree.span(second).end == end && tree.first_word(second).is("and"))?;
    let is_plain = [first, second].iter().all(|&name| tree[name].tag == Tag::Name)
        && negator(tree, root).is_none()
        && !tree.has(root, Deprel::Conjunct);
    let mut draft = Draft::new(tree);
    draft.say_of_one(tree, root);
    let relation = match () {
        () if tree.len() > end + 2
            && tree.reads(tree.len() - 2, "each other")
            && tree.span(root).end == tree.len() =>
        {
            draft.phrase(end..tree.len() - 2)
        }
        () if root + 1 < tree.len() => return None,
        () if tree[root].is("met") => draft.phrase(end..tree.len()),
        () if tree[root]
            .is("classmates colleagues cousins friends neighbors neighbours siblings") =>
        {
            draft.phrase(end..tree.len()) + " of"
        }
        () => return None,
    };
    let [one, other] = [first, second].map(|name| draft.phrase(noun_phrase(tree, name)));
    let parts = [[&one, &other], [&other, &one]]
        .map(|[from, to]| Entry::new(sentence(&format!("{from} {relation} {to}")), Sign::True));
    (is_plain && !tree.mentions(end..tree.len(), "than their"))
        .then(|| Expansion::all("each other", parts))
}

/// *Ann and Bob left in May and June, respectively* pairs the members of its two lists.
fn respectively(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let end = tree.len().checked_sub(1).filter(|&last| tree[last].is("respectively"))?;
    let is_comma = |word: usize| tree[word].is(",");
    let end = end - usize::from(is_comma(end - 1));
    let [first, second] =
        <[usize; 2]>::try_from(Vec::from_iter((0..end).filter(|&word| tree[word].is("and"))))
            .ok()?;
    let subjects = tree.span(noun);
    // The second list starts at the phrase that is like the one after its "and".
    let is_like = |word: usize| {
        tree[word].tag == tree[second + 1].tag && matches!(tree[word].tag, Tag::Name | Tag::Number)
    };
    let start = (subjects.end..second).rev().take_while(|&word| is_like(word)).last()?;
    let shared = (second + 1..end).find(|&word| !is_like(word)).unwrap_or(end);
    (subjects.contains(&first)
        && !(0..subjects.end).any(is_comma)
        && tree[noun].tag == Tag::Name
        && !tree.mentions(0..end, "their them"))
    .then_some(())?;
    let mut draft = Draft::new(tree);
    draft.say_of_one(tree, tree.root());
    let pairs = [
        (usize::from(tree[0].is("both"))..first, start..second),
        (first + 1..subjects.end, second + 1..shared),
    ];
    let parts = pairs.map(|(name, value)| {
        let pieces =
            [name, subjects.end..start, value, shared..end].map(|words| draft.phrase(words));
        Entry::new(sentence(pieces.join(" ").trim_end()), sign)
    });
    Some(conjunction("respectively", sign, parts))
}

/// *Founded in 1990, Acme makes anvils* says two things.
fn fronted_participle(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let (root, draft) = (tree.root(), Draft::new(tree));
    let end = tree
        .span(noun)
        .start
        .checked_sub(1)
        .filter(|&comma| tree[comma].is(",") && tree.span(0) == (0..comma))?;
    let is_fact = tree[0].tag == Tag::Verb(Form::Participle)
        && tree[0].head == Some(root)
        && tree[0].is("based born built established founded located situated");
    let be = if tree[0].is("based located situated") { "is" } else { "was" };
    let said = format!("{} {be} {}", draft.phrase(noun_phrase(tree, noun)), draft.phrase(0..end));
    let parts = [said, draft.phrase(end..tree.len())].map(|text| Entry::new(sentence(&text), sign));
    (is_fact && tree[noun].tag == Tag::Name && !tree.has(noun, Deprel::Conjunct))
        .then(|| conjunction("aside", sign, parts))
}

/// *All staff, including interns, get a key* and *pets such as cats are welcome* speak of the examples.
fn examples(tree: &Tree, noun: usize, is_kind: bool) -> Option<Expansion> {
    let is_universal = is_kind || Quantifier::of(tree, noun) == Quantifier::Every;
    let example = tree
        .dependents(noun, Deprel::Oblique)
        .next_back()
        .filter(|&example| is_universal && tree[example].tag == Tag::Plural)?;
    let (words, start) = (tree.span(example), noun_phrase(tree, example).start);
    let opener = tree.opener(example)?;
    // Without a comma, "boxes including toys" have toys in them.
    let is_example =
        (tree[opener].is("including") && opener > words.start) || tree.reads(opener, "such as");
    (is_example && !tree.has(example, Deprel::Determiner) && words.end == tree.span(noun).end)
        .then_some(())?;
    let mut draft = Draft::new(tree);
    draft.agree(tree.root(), Agreement::Plural);
    let mut parts = vec![sentence(&format!(
        "all {} {}",
        draft.phrase(start..words.end),
        draft.phrase(words.end..tree.len())
    ))];
    // "Such as" without a comma narrows the noun.
    if opener > words.start {
        let draft = Draft::new(tree);
        parts.push(sentence(&format!(
            "{} {}",
            draft.phrase(0..words.start),
            draft.phrase(words.end..tree.len())
        )));
    }
    Some(Expansion::all("including", parts.into_iter().map(|text| Entry::new(text, Sign::True))))
}
