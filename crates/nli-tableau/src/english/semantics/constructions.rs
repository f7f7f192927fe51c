//! Rules that reword a construction as plainer sentences, which the other rules can read.

use model_theory::sentence::{Entry, Expansion, Sign};

use super::complement::aside;
use super::draft::{Draft, sentence};
use super::genericity::{Genericity, genericity};
use super::reference::{is_predicate, is_term, noun_phrase};
use crate::english::clause::{finite_verb, negator, subject, verbs};
use crate::english::conditional;
use crate::english::lexicon::{ACTIVITIES, COMPLEMENTARIES, INTENSIONAL, is_person};
use crate::english::morphology::{
    Agreement, Form, article, inflect, is_known_verb, positive_degree, singular_noun, verb_readings,
};
use crate::english::quantifier::Quantifier;
use crate::english::tree::{Relation, Tag, Tree};

/// The rules that reword the subject, and so come before its quantifier.
pub(super) fn of_subject(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let noun = subject(tree, tree.root())?;
    if let Some(expansion) = fronted_participle(tree, noun, sign) {
        return Some(expansion);
    }
    (tree.span(noun).start == 0 && conditional::governing(tree).is_none()).then_some(())?;
    let is_kind = tree[noun].tag == Tag::Plural
        && !tree.has(noun, Relation::Determiner)
        && genericity(tree, noun) == Genericity::Generic;
    inversion(tree, noun, sign)
        .or_else(|| exception(tree, noun, sign))
        .or_else(|| neither_kind(tree, noun, sign))
        .or_else(|| one_of(tree, noun, sign))
        .or_else(|| respectively(tree, noun, sign))
        .or_else(|| examples(tree, noun, is_kind).filter(|_| sign == Sign::True))
        .or_else(|| aside(tree, noun, sign).filter(|_| is_kind))
}

/// The rules for what is said of a term.
pub(super) fn of_predicate(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let noun = subject(tree, root)
        .filter(|&noun| is_term(tree, noun) && !tree.has(noun, Relation::Conjunct))?;
    let verb = finite_verb(tree, root).filter(|&verb| tree.span(noun) == (0..verb))?;
    let is_plain = |word| {
        !matches!(tree[word].relation, Relation::Conjunct | Relation::Adverbial | Relation::Adverb)
    };
    tree.children(root).all(is_plain).then_some(())?;
    let weaker = |text: String| Expansion::all("weakening", [Entry::new(text, Sign::True)]);
    if tree[verb].lemma != "be" {
        return compared_object(tree).filter(|_| sign == Sign::True).map(weaker);
    }
    negative_prefix(tree, verb, sign).or_else(|| genitive(tree, verb, sign)).or_else(|| {
        (sign == Sign::True).then_some(())?;
        superlative(tree, verb)
            .or_else(|| former(tree, verb))
            .or_else(|| activity(tree, verb).map(weaker))
    })
}

/// Whoever sold more cars than Bob, or a faster car, sold some.
fn compared_object(tree: &Tree) -> Option<String> {
    let root = tree.root();
    let object = tree
        .dependent(root, Relation::Object)
        .filter(|&noun| noun > root + 1 && tree.reads(noun + 1, "than"))?;
    let mut draft = Draft::new(tree);
    match &tree.words[root + 1..object] {
        [more] if more.is("more") => draft.put(root + 1..object, "some"),
        [a, degree] if a.is("a an") && positive_degree(&degree.lower).is_some() => {
            draft.put(root + 1..object, article(&tree[object].lower))
        }
        _ => return None,
    }
    let is_real = verbs(tree, root).iter().all(|&verb| tree[verb].tag.form() != Some(Form::Modal))
        && !INTENSIONAL.contains(&tree[root].lemma);
    is_real.then(|| sentence(&draft.phrase(0..object + 1)))
}

/// A former senator was a senator, and is none now.
fn former(tree: &Tree, be: usize) -> Option<Expansion> {
    let draft = Draft::new(tree);
    (tree.reads(be, "is a former")
        && tree[tree.root()].tag == Tag::Noun
        && tree.root() + 1 == tree.len())
    .then_some(())?;
    let class = draft.phrase(be + 3..tree.len());
    let said = |verb, sign| {
        Entry::new(
            sentence(&format!("{} {verb} {} {class}", draft.phrase(0..be), article(&class))),
            sign,
        )
    };
    Some(Expansion::all("former", [said("was", Sign::True), said("is", Sign::False)]))
}

/// Whoever was running ran, though whoever was running to Rome need not have got there.
fn activity(tree: &Tree, be: usize) -> Option<String> {
    let root = tree.root();
    let is_unbounded = tree
        .children(root)
        .filter(|&word| word > root)
        .all(|word| tree[tree.span(word).start].is("at in on with"));
    (tree[be].is("was were")
        && be + 1 == root
        && tree[root].tag == Tag::Verb(Form::Gerund)
        && ACTIVITIES.contains(&tree[root].lemma)
        && is_unbounded)
        .then(|| {
            let mut draft = Draft::new(tree);
            draft.put(be..root + 1, &inflect(&tree[root].lemma, Form::Past));
            draft.sentence()
        })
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
        return Some(Expansion::all("there is", [Entry::new(draft.sentence(), sign)]));
    }
    if tree[root].lemma == "exist"
        && tree[noun].tag == Tag::Plural
        && !tree.has(noun, Relation::Determiner)
        && root + 1 == tree.len()
    {
        let kind = draft.phrase(tree.span(noun));
        let sign = match &*draft.phrase(tree.span(noun).end..root) {
            "" => sign,
            "do not" => !sign,
            _ => return None,
        };
        return tree[root]
            .is("exist")
            .then(|| Expansion::all("there is", [Entry::new(format!("There are {kind}."), sign)]));
    }
    let be = finite_verb(tree, root).filter(|&be| {
        tree[root].tag == Tag::Name && is_predicate(tree, root) && be == tree.span(noun).end
    })?;
    (negator(tree, root).is_none() && !tree.has(root, Relation::Conjunct)).then_some(())?;
    if tree.reads(0, "one of") {
        let text =
            [be + 1..tree.len(), be..be + 1, 0..be].map(|words| draft.phrase(words)).join(" ");
        return Some(Expansion::all("one of", [Entry::new(sentence(&text), sign)]));
    }
    let clause = tree
        .dependent(root, Relation::Relative)
        .filter(|&clause| tree.reads(root + 1, "who") && !tree.has(clause, Relation::Subject))?;
    let text = format!(
        "{} {}",
        draft.phrase(be + 1..root + 1),
        draft.phrase(root + 2..tree.span(clause).end)
    );
    // That it was not Ann who left allows that she left too.
    (tree[noun].is("it") && sign == Sign::True)
        .then(|| Expansion::all("cleft", [Entry::new(sentence(&text), sign)]))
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
    (!tree.has(name, Relation::Conjunct) && !tree.has(root, Relation::Conjunct) && !has_pronoun)
        .then_some(())?;
    let (mut others, mut named) = (Draft::new(tree), Draft::new(tree));
    let relative = if is_person(&singular_noun(&tree[noun].lower)) || tree[noun].is("no") {
        "who"
    } else {
        "that"
    };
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

/// The rule for a sentence of this sign that is the conjunction of `parts`.
pub(super) fn conjunction(
    rule: &'static str,
    sign: Sign,
    parts: impl IntoIterator<Item = Entry>,
) -> Expansion {
    if sign == Sign::True { Expansion::all(rule, parts) } else { Expansion::any(rule, parts) }
}

/// *Neither cats nor dogs fly* says that none of them does, and not just that some do not.
fn neither_kind(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let second = tree.dependent(noun, Relation::Conjunct).filter(|_| tree[0].is("neither"))?;
    let (words, draft) = (tree.span(second), Draft::new(tree));
    let is_bare =
        |noun: usize| tree[noun].tag == Tag::Plural && !tree.has(noun, Relation::Determiner);
    let rest = draft.phrase(words.end..tree.len());
    let parts = [1..words.start, words.start + 1..words.end]
        .map(|kind| Entry::new(sentence(&format!("no {} {rest}", draft.phrase(kind))), sign));
    (is_bare(noun)
        && is_bare(second)
        && tree[words.start].is("nor")
        && words.end == tree.span(noun).end)
        .then(|| conjunction("neither", sign, parts))
}

/// *At least one of Ann and Bob left*, and so with *exactly one*, *none* and *each*.
fn one_of(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let (root, end) = (tree.root(), tree.span(noun).end);
    let first = tree
        .dependent(noun, Relation::Oblique)
        .filter(|&name| tree.reads(noun + 1, "of") && tree.has(name, Relation::Conjunct))?;
    let names =
        Vec::from_iter(std::iter::once(first).chain(tree.dependents(first, Relation::Conjunct)));
    let is_plain = names.iter().all(|&name| tree[name].tag == Tag::Name)
        && !tree.has(root, Relation::Conjunct)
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
    (is_fact && tree[noun].tag == Tag::Name && !tree.has(noun, Relation::Conjunct))
        .then(|| conjunction("aside", sign, parts))
}

/// *All staff, including interns, get a key* and *pets such as cats are welcome* speak of the examples.
fn examples(tree: &Tree, noun: usize, is_kind: bool) -> Option<Expansion> {
    let is_universal = is_kind || Quantifier::of(tree, noun) == Quantifier::Every;
    let example = tree
        .dependents(noun, Relation::Oblique)
        .next_back()
        .filter(|&example| is_universal && tree[example].tag == Tag::Plural)?;
    let (words, start) = (tree.span(example), noun_phrase(tree, example).start);
    let opener = words.clone().find(|&word| !tree[word].is(","))?;
    // Without a comma, "boxes including toys" have toys in them.
    let is_example =
        (tree[opener].is("including") && opener > words.start) || tree.reads(opener, "such as");
    (is_example && !tree.has(example, Relation::Determiner) && words.end == tree.span(noun).end)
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

/// What is unpaid, ineligible or a non-member is not paid, not eligible or not a member.
fn negative_prefix(tree: &Tree, be: usize, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let lower = &tree[root].lower;
    let is_participle = |word: &str| {
        verb_readings(word)
            .iter()
            .any(|(base, form)| *form == Form::Participle && is_known_verb(base))
    };
    // "Unlocked" may tell of an unlocking.
    let is_state =
        tree[be].is("am is are") && root + 1 == tree.len() && verbs(tree, root).len() <= 2;
    let positive = ["non-", "un", "in", "im", "il"].into_iter().find_map(|prefix| {
        lower.strip_prefix(prefix).filter(|rest| {
            prefix == "non-"
                || COMPLEMENTARIES.contains(rest)
                || (prefix == "un" && is_state && is_participle(rest))
        })
    })?;
    let mut draft = Draft::new(tree);
    draft.put(root..root + 1, positive);
    match &tree.words[be + 1..root] {
        [] => {}
        [determiner] if determiner.is("a an") => draft.put(be + 1..root, article(positive)),
        _ => return None,
    }
    let has_quantifier =
        (root + 1..tree.len()).any(|word| tree[word].is("all every each some and or"));
    (!has_quantifier && !tree.has(root, Relation::Relative))
        .then(|| Expansion::all("not", [Entry::new(draft.sentence(), !sign)]))
}

/// *Bob is Ann's friend* is *Bob is a friend of Ann*.
fn genitive(tree: &Tree, be: usize, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let owner = tree.dependent(root, Relation::Determiner).filter(|&owner| {
        tree[owner].tag == Tag::Name
            && tree.span(owner) == (be + 1..root)
            && tree.reads(owner + 1, "'s")
    })?;
    let (draft, noun) = (Draft::new(tree), &tree[root].lower);
    let text = format!(
        "{} {} {noun} of {}",
        draft.phrase(0..be + 1),
        article(noun),
        draft.phrase(be + 1..owner + 1)
    );
    (tree[root].tag == Tag::Noun && root + 1 == tree.len())
        .then(|| Expansion::all("of", [Entry::new(sentence(&text), sign)]))
}

/// The tallest girl in the class is a girl in the class, and none of them is taller.
fn superlative(tree: &Tree, be: usize) -> Option<Expansion> {
    let (root, draft) = (tree.root(), Draft::new(tree));
    let adjective = tree
        .dependent(root, Relation::Modifier)
        .filter(|_| tree[root].tag == Tag::Noun && tree.reads(be + 1, "the"))?;
    let comparative = match &*draft.phrase(be + 2..adjective + 1) {
        "best" => "better".to_owned(),
        words => match words.strip_prefix("most ") {
            Some(positive) => format!("more {positive}"),
            None => format!(
                "{}er",
                words.strip_suffix("est").filter(|_| positive_degree(words).is_some())?
            ),
        },
    };
    let is_placed = tree
        .children(root)
        .filter(|&word| word > root)
        .all(|word| tree[word].relation == Relation::Oblique);
    let (name, verb, class) =
        (draft.phrase(0..be), &tree[be].lower, draft.phrase(adjective + 1..tree.len()));
    let parts = [
        format!("{name} {verb} {} {class}", article(&class)),
        format!("no {class} {verb} {comparative} than {name}"),
    ];
    (is_placed && tree[be].is("is was")).then(|| {
        Expansion::all("superlative", parts.map(|text| Entry::new(sentence(&text), Sign::True)))
    })
}
