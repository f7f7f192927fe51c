//! Taking a negation out of a sentence, and putting one in.

use super::analysis::{Analysis, Connective, Fit, Part};
use super::clause::{self, finite_verb, negator, subject, verbs};
use super::lexicon::{MASS_NOUNS, NOUNS};
use super::morphology::{Agreement, Form, article, inflect};
use super::quantifier::Quantifier;
use super::tree::{Deprel, Tag, Tree, Word};

/// Adverbs that a negation after them does not reach: *often not* is not *not often*.
const OUTSCOPING: &str = "always often usually sometimes generally frequently occasionally \
     normally typically mostly probably possibly perhaps maybe apparently almost nearly";

/// The analysis of *it is not the case that …* and its kin.
pub(super) fn of_statement(tree: &Tree) -> Option<Analysis> {
    let (length, negated) =
        ["it is", "it was"].iter().find(|start| tree.reads(0, start)).and_then(|_| {
            let not = usize::from(tree.reads(2, "not"));
            let frames = [
                ("the case that", false),
                ("true that", false),
                ("false that", true),
                ("untrue that", true),
            ];
            let (frame, denies) = frames.iter().find(|(frame, _)| tree.reads(2 + not, frame))?;
            Some((2 + not + frame.split(' ').count(), *denies != (not == 1)))
        })?;
    let root = tree.root();
    if length == tree.len() || (root < length && is_compound(tree)) {
        return None;
    }
    let part = Part { tree: tree.without(0..length).trimmed(), negated };
    let rule = if negated { "not" } else { "it is true that" };
    Some(Analysis { rule, connective: Connective::And, parts: vec![part], fit: Fit::Exact })
}

/// The analysis of a clause as the negation of another.
pub(super) fn of_clause(tree: &Tree) -> Option<Analysis> {
    if is_compound(tree) {
        return None;
    }
    let (rule, affirmed, fit) = negative_subject(tree).or_else(|| negative_predicate(tree))?;
    let part = Part { tree: affirmed, negated: true };
    Some(Analysis { rule, connective: Connective::And, parts: vec![part], fit })
}

/// Whether the root has a clause or a tensed verb beside it, which its negation does not reach.
fn is_compound(tree: &Tree) -> bool {
    tree.children(tree.root()).any(|child| match tree[child].relation {
        Deprel::Conjunct | Deprel::Other if finite_verb(tree, child).is_some() => true,
        Deprel::Conjunct => tree.has(child, Deprel::Subject),
        Deprel::Adverbial => finite_verb(tree, child).is_some(),
        _ => false,
    })
}

type Affirmation = (&'static str, Tree, Fit);

fn negative_subject(tree: &Tree) -> Option<Affirmation> {
    let noun = subject(tree, tree.root())?;
    if tree.reads(0, "not both") {
        return Some(("not", tree.without(0..1), Fit::Exact));
    }
    if tree.has(noun, Deprel::Conjunct) || tree.mentions(tree.span(noun), "but except nor") {
        return None;
    }
    if tree[0].is("not") && tree.mentions(1..2, "all every everyone everybody everything many much")
    {
        return Some(("not", tree.without(0..1), Fit::Exact));
    }
    (Quantifier::of(tree, noun) == Quantifier::No).then_some(())?;
    Some(("no", without_no(tree, noun)?, Fit::Exact))
}

fn negative_predicate(tree: &Tree) -> Option<Affirmation> {
    let root = tree.root();
    let noun = subject(tree, root)?;
    let finite = finite_verb(tree, root)?;
    let existential = tree.mentions(0..finite, "there");
    let mut fit = match Quantifier::of(tree, noun) {
        _ if existential || tree.reads(finite + 1, "not both") => Fit::Exact,
        _ if tree.mentions(tree.span(noun), "or nor") => return None,
        _ if tree.has(noun, Deprel::Conjunct) => Fit::Stronger,
        quantifier if quantifier.is_referential() => Fit::Exact,
        _ => return None,
    };
    match tree[finite].lower.as_str() {
        "may" | "might" => return None,
        "must" | "should" | "shall" => fit = Fit::Stronger,
        _ => {}
    }
    let blocked = |negation: usize| {
        tree.mentions(0..negation, OUTSCOPING)
            || (negation..tree.len()).any(|word| {
                tree[word].is("but nor until till some someone somebody something") && word != root
            })
            || (negation + 1..tree.len())
                .any(|word| tree.reads(word, "and not") || tree.reads(word, "and also not"))
    };
    if let Some(negation) = negator(tree, root) {
        let rule = if tree[negation].is("never") { "never" } else { "not" };
        return (!blocked(negation)).then(|| (rule, without_not(tree, negation), fit));
    }
    let arguments = tree.dependents(root, Deprel::Object).chain([root]);
    let negative = arguments.filter(|&word| tree[word].tag.is_nominal()).find(|&word| {
        let and = tree.has(word, Deprel::Conjunct) && !tree.mentions(tree.span(word), "or");
        Quantifier::of(tree, word) == Quantifier::No && !and
    })?;
    if blocked(finite + 1) || negative != root && tree.has(root, Deprel::Conjunct) {
        return None;
    }
    Some(("no", without_no(tree, negative)?, fit))
}

/// The sentence without a clause's *not* or *never*, and without the *do* that it called for.
pub(super) fn without_not(tree: &Tree, negation: usize) -> Tree {
    let length = if tree.reads(negation, "no longer") { 2 } else { 1 };
    let mut affirmed = in_positive_context(&tree.without(negation..negation + length), negation);
    let root = affirmed.root();
    let need = affirmed.dependents(root, Deprel::Auxiliary).find(|&verb| affirmed[verb].is("need"));
    if let Some(need) = need {
        affirmed[need].respell("must");
    }
    clause::without_do(&affirmed, root)
}

/// The sentence with *some* for the *no* of a noun phrase.
fn without_no(tree: &Tree, noun: usize) -> Option<Tree> {
    let no = (tree.span(noun).start..=noun)
        .rfind(|&word| tree[word].is("no none nobody nothing neither"))?;
    let mut affirmed = tree.clone();
    let some = match tree[no].lower.as_str() {
        "nobody" => "somebody",
        "nothing" => "something",
        "none" | "neither" => "at least one",
        _ if tree.reads(no, "no one") => {
            affirmed = tree.without(no + 1..no + 2);
            "someone"
        }
        _ if is_countable(&tree[noun]) && !tree.reads(no + 1, "other") => {
            article(&tree.words.get(no + 1)?.lower)
        }
        _ => "some",
    };
    affirmed[no].respell(some);
    let root = affirmed.root();
    if tree[no].is("none") && subject(tree, root) == Some(no) {
        clause::agree(&mut affirmed, root, no);
    }
    Some(in_positive_context(&affirmed, no))
}

/// Whether a word is a singular noun that surely takes *a*.
fn is_countable(noun: &Word) -> bool {
    let abstract_noun =
        ["tion", "ness", "ity", "ence", "ance", "ing"].iter().any(|end| noun.lower.ends_with(end));
    noun.tag == Tag::Noun
        && !MASS_NOUNS.contains(&noun.lower)
        && (!abstract_noun || NOUNS.contains(&noun.lower))
}

/// Replaces the words from `start` on that need a negation or a condition above them.
pub(super) fn in_positive_context(tree: &Tree, start: usize) -> Tree {
    let mut positive = tree.clone();
    positive_spellings(tree, start)
        .into_iter()
        .for_each(|(word, text)| positive[word].respell(&text));
    positive.keep(|word| !positive[word].text.is_empty()).trimmed()
}

/// Those words, each with what stands for it elsewhere, if anything does.
pub(super) fn positive_spellings(tree: &Tree, start: usize) -> Vec<(usize, String)> {
    let (mut spellings, mut dropped) = (Vec::new(), Vec::new());
    let end = (start..tree.len()).find(|&word| tree[word].is("not never no without if"));
    for word in start..end.unwrap_or(tree.len()) {
        let last = word + 1 == tree.len();
        let counted = tree[word].head.is_some_and(|noun| is_countable(&tree[noun]));
        match tree[word].lower.as_str() {
            "any" if tree.reads(word, "any more") && word + 2 == tree.len() => {
                dropped.extend([word, word + 1]);
            }
            "any" if counted && !last => {
                spellings.push((word, article(&tree[word + 1].lower).to_owned()))
            }
            "any" | "anyone" | "anybody" | "anything" | "anywhere" => {
                spellings.push((word, tree[word].lower.replace("any", "some")));
            }
            "yet" => spellings.push((word, "already".to_owned())),
            "ever" | "anymore" | "whatsoever" => dropped.push(word),
            "even" | "exactly" if word == start && !last => dropped.push(word),
            "either" if last => dropped.push(word),
            "at" if tree.reads(word, "at all") && word + 2 == tree.len() => {
                dropped.extend([word, word + 1]);
            }
            _ => {}
        }
    }
    spellings.extend(dropped.into_iter().map(|word| (word, String::new())));
    spellings
}

/// The sentence negated at its verb or its quantifier, if it has one main verb.
pub(super) fn negate(tree: &Tree) -> Option<Tree> {
    let undone = of_statement(tree).or_else(|| of_clause(tree));
    if let Some(part) = undone.and_then(|mut analysis| analysis.parts.pop()) {
        return if part.negated { Some(part.tree) } else { negate(&part.tree) };
    }
    let root = tree.root();
    let joined = |word: usize| {
        tree.dependents(word, Deprel::Conjunct)
            .any(|later| word != root || finite_verb(tree, later).is_some())
    };
    let noun = subject(tree, root);
    let conditional = tree.has_word("if unless neither nor but");
    if conditional || joined(root) || noun.is_some_and(joined) {
        return None;
    }
    if let Some(negation) = negator(tree, root) {
        return Some(without_not(tree, negation));
    }
    let mut negated = tree.clone();
    match tree[0].lower.as_str() {
        "all" | "every" | "everyone" | "everybody" | "everything"
            if noun.is_some_and(|noun| tree.span(noun).start == 0) =>
        {
            negated.uncapitalise();
            negated.insert(0, not(), root, Deprel::Adverb);
        }
        "someone" | "somebody" => negated[0].respell("nobody"),
        "something" => negated[0].respell("nothing"),
        "some" if noun.is_some_and(|noun| tree.span(noun).start == 0) => {
            negated[0].respell(if tree.reads(1, "of") { "none" } else { "no" });
        }
        _ => return negate_verb(tree).or_else(|| negate_caption(tree)),
    }
    Some(negated)
}

fn not() -> Tree {
    Tree::word("not", Tag::Adverb)
}

fn negate_verb(tree: &Tree) -> Option<Tree> {
    let root = tree.root();
    let verb = *verbs(tree, root).first().filter(|_| clause::is_sentence(tree))?;
    let form = tree[verb].tag.form()?;
    let mut negated = tree.clone();
    for word in &mut negated.words[verb..] {
        if word.is("some someone somebody something somewhere") {
            word.respell(&word.lower.replace("some", "any"));
        }
    }
    let operator = tree[verb].lemma == "be" || matches!(tree[verb].tag, Tag::Auxiliary(_));
    if operator && form.is_finite() {
        match tree[verb].lower.as_str() {
            "may" | "might" => negated[verb].respell("can"),
            "must" => negated[verb].respell("need"),
            _ => {}
        }
        negated.insert(verb + 1, not(), root, Deprel::Adverb);
        return Some(negated);
    }
    clause::respell_verb(&mut negated[verb], &tree[verb].lemma, Form::Base);
    let inside =
        |&word: &usize| tree[word].tag == Tag::Adverb && !tree[word].is("also still now then");
    let place = (0..verb).rev().take_while(inside).last().unwrap_or(verb);
    let support = Tree::word(&inflect("do", form), Tag::Auxiliary(form));
    negated.insert(place, not(), root, Deprel::Adverb);
    negated.insert(place, support, root + 1, Deprel::Auxiliary);
    Some(negated)
}

/// Turns *a dog running* into *a dog is not running*.
fn negate_caption(tree: &Tree) -> Option<Tree> {
    let root = tree.root();
    let verb = (root..tree.len()).rfind(|&word| {
        tree[word].tag == Tag::Verb(Form::Gerund) && tree[word].relation == Deprel::Relative
    })?;
    let be = if clause::agreement(tree, root) == Agreement::Plural { "are not" } else { "is not" };
    let mut negated = tree.clone();
    negated.insert(verb, Tree::word(be, Tag::Other), root, Deprel::Auxiliary);
    Some(negated).filter(|_| !clause::is_sentence(tree) && !tree.has_word("?"))
}
