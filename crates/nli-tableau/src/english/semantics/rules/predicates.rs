//! Rules that reword what is said of a term: negative prefixes, genitives, degrees and aspect.

use model_theory::sentence::{Entry, Expansion, Sign};

use crate::english::analysis::rewrite;
use crate::english::clause::{agreement, finite_verb, subject, verbs};
use crate::english::lexicon::{
    ACTIVITIES, COMPLEMENTARIES, GRADABLE, INTENSIONAL, MASS_NOUNS, among,
};
use crate::english::morphology::{
    Form, article, finite, inflect, is_known_verb, positive_degree, verb_readings,
};
use crate::english::semantics::draft::{Draft, sentence};
use crate::english::semantics::quantity::{Bound, Quantity};
use crate::english::semantics::terms::is_term;
use crate::english::tree::{Deprel, Tag, Tree};

pub(super) fn expansion(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let noun = subject(tree, root)
        .filter(|&noun| is_term(tree, noun) && !tree.has(noun, Deprel::Conjunct))?;
    if let Some(expansion) = unfulfilled(tree, noun).filter(|_| sign == Sign::True) {
        return Some(expansion);
    }
    let verb = finite_verb(tree, root).filter(|&verb| tree.span(noun) == (0..verb))?;
    let is_plain = |word| {
        !matches!(tree[word].relation, Deprel::Conjunct | Deprel::Adverbial | Deprel::Adverb)
    };
    tree.children(root).all(is_plain).then_some(())?;
    let weaker = |text: String| rewrite("weakening", text, Sign::True);
    if tree[verb].lemma != "be" {
        let when_true = || compared_object(tree).map(weaker).or_else(|| exact_object(tree));
        return lack(tree, noun, sign).or_else(|| when_true().filter(|_| sign == Sign::True));
    }
    negative_prefix(tree, verb, sign)
        .or_else(|| genitive(tree, verb, sign))
        .or_else(|| kind(tree, verb, sign))
        .or_else(|| {
            (sign == Sign::True).then_some(())?;
            superlative(tree, verb)
                .or_else(|| former(tree, verb))
                .or_else(|| compared_predicate(tree, verb))
                .or_else(|| activity(tree, verb).or_else(|| differential(tree, verb)).map(weaker))
        })
}

/// Whoever sold more cars than Bob, or a faster car, sold some.
fn compared_object(tree: &Tree) -> Option<String> {
    let root = tree.root();
    let object = tree
        .dependent(root, Deprel::Object)
        .filter(|&noun| noun > root + 1 && tree.reads(noun + 1, "than"))?;
    let mut draft = Draft::new(tree);
    match &tree.words[root + 1..object] {
        [more] if more.is("more") => draft.put(root + 1..object, "some"),
        [a, more, _] if a.is("a an") && more.is("more") => {
            draft.put(root + 1..object, article(&tree[object].lower))
        }
        [a, degree] if a.is("a an") && positive_degree(&degree.lower).is_some() => {
            draft.put(root + 1..object, article(&tree[object].lower))
        }
        _ => return None,
    }
    let is_real = verbs(tree, root).iter().all(|&verb| tree[verb].tag.form() != Some(Form::Modal))
        && !INTENSIONAL.contains(&tree[root].lemma);
    is_real.then(|| sentence(&draft.phrase(0..object + 1)))
}

/// Whoever almost won did not win, and whoever no longer smokes used to.
fn unfulfilled(tree: &Tree, noun: usize) -> Option<Expansion> {
    let (root, start, mut draft) = (tree.root(), tree.span(noun).end, Draft::new(tree));
    let is_plain = !tree.mentions(root..tree.len(), "and or but if unless any all every each some");
    let adverb = draft.phrase(start..root);
    draft.erase(start..root);
    let denied = Entry::new(draft.sentence(), Sign::False);
    match (&*adverb, tree[root].tag) {
        _ if !is_plain || tree.has(root, Deprel::Adverbial) => None,
        ("almost" | "nearly", Tag::Verb(Form::Past)) => Some(Expansion::all("almost", [denied])),
        ("no longer", Tag::Verb(Form::Present | Form::Third)) => {
            draft.put_word(root, &format!("used to {}", tree[root].lemma));
            Some(Expansion::all("not", [denied, Entry::new(draft.sentence(), Sign::True)]))
        }
        _ => None,
    }
}

/// To lack a key is not to have one.
fn lack(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let object = tree.dependent(root, Deprel::Object).filter(|_| tree[root].lemma == "lack")?;
    let form = tree[root].tag.form().filter(|form| form.is_finite())?;
    let is_indefinite =
        tree.dependents(object, Deprel::Determiner).all(|word| tree[word].is("a an"));
    let mut draft = Draft::new(tree);
    draft.put_word(root, &finite("have", form, agreement(tree, noun)).0);
    (is_indefinite && !tree.has(object, Deprel::Conjunct))
        .then(|| rewrite("not", draft.sentence(), !sign))
}

/// Whoever owns exactly two boats owns at least two.
fn exact_object(tree: &Tree) -> Option<Expansion> {
    let root = tree.root();
    let (count, _) = Quantity::read(tree, root + 1)?;
    let mut draft = Draft::new(tree);
    draft.put(root + 1..root + 2, "at least");
    (count.bound == Bound::Exactly && count.is_count && tree[root].tag.form()?.is_finite())
        .then(|| rewrite("weakening", draft.sentence(), Sign::True))
}

/// Whoever is two years older than Bob is older than Bob.
fn differential(tree: &Tree, be: usize) -> Option<String> {
    let (amount, words) = Quantity::read(tree, be + 1)?;
    let is_comparative =
        tree.reads(words.end + 1, "than") && positive_degree(&tree[words.end].lower).is_some();
    let mut draft = Draft::new(tree);
    draft.erase(words);
    (is_comparative && amount.is_positive()).then(|| draft.sentence())
}

/// A kind of dog is a dog.
fn kind(tree: &Tree, be: usize, sign: Sign) -> Option<Expansion> {
    let noun = tree.dependent(be + 2, Deprel::Oblique).filter(|&noun| {
        ["a kind of", "a type of", "a species of"].iter().any(|words| tree.reads(be + 1, words))
            && tree[noun].tag == Tag::Noun
            && !tree.has(noun, Deprel::Determiner)
            && !tree.has(noun, Deprel::Conjunct)
    });
    let mut draft = Draft::new(tree);
    draft.put(be + 1..be + 4, article(&tree.words.get(be + 4).filter(|_| noun.is_some())?.lower));
    Some(rewrite("of", draft.sentence(), sign))
}

/// A taller woman than Sue is a woman, and is taller than Sue. A better judge need not be better.
fn compared_predicate(tree: &Tree, be: usize) -> Option<Expansion> {
    let (root, draft) = (tree.root(), Draft::new(tree));
    (root == be + 3 && tree[be + 1].is("a an") && tree.reads(root + 1, "than")).then_some(())?;
    positive_degree(&tree[be + 2].lower).filter(|quality| GRADABLE.contains(quality))?;
    let parts = [
        format!("{} {}", article(&tree[root].lower), tree[root].text),
        format!("{} {}", tree[be + 2].text, draft.phrase(root + 1..tree.len())),
    ];
    let said =
        |part| Entry::new(sentence(&format!("{} {part}", draft.phrase(0..be + 1))), Sign::True);
    Some(Expansion::all("modifier", parts.map(said)))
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
    // Paying rent has no end to reach, as paying the rent has.
    let is_mass = |word: usize| {
        tree[word].relation == Deprel::Object
            && tree.span(word).len() == 1
            && MASS_NOUNS.contains(&tree[word].lower)
    };
    let is_unbounded = tree
        .children(root)
        .filter(|&word| word > root)
        .all(|word| is_mass(word) || tree.first_word(word).is("at in on with"));
    (tree[be].is("was were")
        && be + 1 == root
        && tree[root].tag == Tag::Verb(Form::Gerund)
        && (ACTIVITIES.contains(&tree[root].lemma)
            || (among(&tree[root].lemma, "drink eat pay sell use")
                && tree.children(root).any(is_mass)))
        && is_unbounded)
        .then(|| {
            let mut draft = Draft::new(tree);
            draft.put(be..root + 1, &inflect(&tree[root].lemma, Form::Past));
            draft.sentence()
        })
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
    draft.put_word(root, positive);
    match &tree.words[be + 1..root] {
        [] => {}
        [determiner] if determiner.is("a an") => draft.put(be + 1..root, article(positive)),
        _ => return None,
    }
    let has_quantifier =
        (root + 1..tree.len()).any(|word| tree[word].is("all every each some and or"));
    (!has_quantifier && !tree.has(root, Deprel::Relative))
        .then(|| rewrite("not", draft.sentence(), !sign))
}

/// *Bob is Ann's friend* is *Bob is a friend of Ann*.
fn genitive(tree: &Tree, be: usize, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let owner = tree.dependent(root, Deprel::Determiner).filter(|&owner| {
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
        .then(|| rewrite("of", sentence(&text), sign))
}

/// The tallest girl in the class is a girl in the class, and none of them is taller.
fn superlative(tree: &Tree, be: usize) -> Option<Expansion> {
    let (root, draft) = (tree.root(), Draft::new(tree));
    let adjective = tree
        .dependent(root, Deprel::Modifier)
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
        .all(|word| tree[word].relation == Deprel::Oblique);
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
