//! Clauses inside clauses that the speaker stands by, and what a prohibition denies.
//!
//! The classes of verbs are Karttunen's: a factive presupposes its complement, and an implicative
//! asserts or denies it. Any other verb, such as *claim* or *dream*, gives nothing.

use model_theory::sentence::{Entry, Expansion, Sign};

use super::draft::{Draft, sentence};
use super::reference::{is_term, noun_phrase, term_text};
use crate::english::clause::{self, finite_verb, negator, subject, verbs};
use crate::english::conditional;
use crate::english::lexicon::{FACTIVE, HEDGES, INVOLUNTARY, among};
use crate::english::morphology::{Form, finite};
use crate::english::negation::positive_spellings;
use crate::english::quantifier::Operator;
use crate::english::tree::{Relation, Tag, Tree};

pub(super) fn expansion(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let noun = subject(tree, root)?;
    let is_compound =
        tree.dependents(root, Relation::Conjunct).any(|later| finite_verb(tree, later).is_some());
    if is_compound || conditional::governing(tree).is_some() {
        return None;
    }
    if tree[0].is("only")
        && noun == 1
        && tree[noun].tag == Tag::Name
        && !tree.has(noun, Relation::Conjunct)
    {
        let rest = sentence(&Draft::new(tree).phrase(1..tree.len()));
        return (sign == Sign::True).then(|| Expansion::all("only", [Entry::new(rest, sign)]));
    }
    let has_term = Operator::of(tree, 0).is_none()
        && is_term(tree, noun)
        && !tree.has(noun, Relation::Conjunct);
    let own = has_term.then(|| {
        aside(tree, noun, sign)
            .or_else(|| prohibition(tree, sign))
            .or_else(|| implicative(tree, noun, sign))
    });
    own.flatten().or_else(|| {
        (sign == Sign::True && has_term).then(|| factive(tree).or_else(|| reason(tree)))?
    })
}

fn is_operator_free(tree: &Tree, head: usize) -> bool {
    let is_operator = |word: usize| {
        Operator::of(tree, word).is_some()
            || HEDGES.contains(&tree[word].lower)
            || tree[word].is("will would")
    };
    !tree.children(head).any(|word| {
        matches!(tree[word].relation, Relation::Adverb | Relation::Auxiliary) && is_operator(word)
    })
}

/// *Ann, who is a doctor, left* and *Ann, a doctor, left* say two things.
fn aside(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let phrase = noun_phrase(tree, noun);
    let aside = tree
        .children(noun)
        .find(|&child| tree.span(child).start == phrase.end && tree[phrase.end].is(","))?;
    let words = tree.span(aside);
    let (mut draft, name) = (Draft::new(tree), term_text(tree, phrase));
    let said = match tree[aside].relation {
        Relation::Relative
            if tree.mentions(words.start + 1..words.start + 2, "who which")
                && !tree.has(aside, Relation::Subject) =>
        {
            draft.phrase(words.start + 2..words.end)
        }
        Relation::Apposition if tree.mentions(words.start + 1..words.start + 2, "a an") => {
            format!("is {}", draft.phrase(words.clone()))
        }
        _ => return None,
    };
    draft.erase(words.start..words.end + usize::from(tree.reads(words.end, ",")));
    let parts =
        [draft.sentence(), sentence(&format!("{name} {said}"))].map(|text| Entry::new(text, sign));
    Some(if sign == Sign::True {
        Expansion::all("aside", parts)
    } else {
        Expansion::any("aside", parts)
    })
}

/// *Must not* and *may not* deny *may*, where the verb is something that one can be told not to do.
fn prohibition(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let (modal, negation) = (finite_verb(tree, root)?, negator(tree, root)?);
    let is_voluntary = matches!(tree[root].tag, Tag::Verb(form) if form != Form::Gerund)
        && !INVOLUNTARY.contains(&tree[root].lemma)
        && !tree.reads(negation + 1, "have");
    let is_prohibition = tree[modal].is("must shall") || (tree[modal].is("may") && is_voluntary);
    let is_blocked = tree.mentions(negation..tree.len(), "until till but nor some")
        || tree.has(root, Relation::Adverbial);
    if !is_prohibition || negation != modal + 1 || !tree[negation].is("not never") || is_blocked {
        return None;
    }
    let mut draft = Draft::new(tree);
    positive_spellings(tree, negation + 1)
        .into_iter()
        .for_each(|(word, text)| draft.put(word..word + 1, &text));
    draft.put(modal..negation + 1, "may");
    Some(Expansion::all("must not", [Entry::new(draft.sentence(), !sign)]))
}

/// *Ann managed to leave* is *Ann left*, and *Ann failed to leave* denies it.
fn implicative(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let verb = tree
        .dependent(root, Relation::Complement)
        .filter(|&verb| verb == root + 2 && tree.reads(root + 1, "to"))?;
    let form =
        tree[root].tag.form().filter(|form| form.is_finite() && verbs(tree, root).len() == 1)?;
    let lemma = &*tree[root].lemma;
    let implied = match sign {
        _ if !is_operator_free(tree, root) || tree.has(verb, Relation::Conjunct) => return None,
        _ if lemma == "manage" => sign,
        // Whoever does not pay fails to pay, as rules use the words.
        _ if lemma == "fail" => !sign,
        Sign::True if lemma == "remember" => Sign::True,
        Sign::True if among(lemma, "forget neglect") => Sign::False,
        _ => return None,
    };
    let mut draft = Draft::new(tree);
    draft.put(root..verb + 1, &finite(&tree[verb].lemma, form, clause::agreement(tree, noun)).0);
    Some(Expansion::all("implicative", [Entry::new(draft.sentence(), implied)]))
}

/// *Ann knows that Bob left* gives *Bob left*.
fn factive(tree: &Tree) -> Option<Expansion> {
    let root = tree.root();
    let clause = tree
        .dependents(root, Relation::Complement)
        .find(|&clause| tree.has(clause, Relation::Subject))?;
    let words = tree.span(clause);
    let is_statement = !tree[words.start].is("whether if what how why who which where when");
    (FACTIVE.contains(&tree[root].lemma) && is_statement && is_operator_free(tree, root)).then(
        || {
            let text = Draft::new(tree)
                .phrase(words.start + usize::from(tree[words.start].is("that"))..words.end);
            Expansion::all("factive", [Entry::new(sentence(&text), Sign::True)])
        },
    )
}

/// *Ann left because it rained* gives both its clauses.
fn reason(tree: &Tree) -> Option<Expansion> {
    let root = tree.root();
    let clause = tree
        .dependents(root, Relation::Adverbial)
        .find(|&clause| tree.has(clause, Relation::Subject))?;
    let words = tree.span(clause);
    let opener = words.clone().find(|&word| !tree[word].is(","))?;
    let is_past =
        finite_verb(tree, clause).is_some_and(|verb| tree[verb].tag.form() == Some(Form::Past));
    let is_given = tree[opener].is("because") || (tree[opener].is("after when while") && is_past);
    (is_given
        && is_operator_free(tree, root)
        && !tree.mentions(0..tree.len(), "no nobody nothing only"))
    .then(|| {
        let mut draft = Draft::new(tree);
        let given = sentence(&draft.phrase(opener + 1..words.end));
        draft.erase(words);
        Expansion::all(
            "because",
            [draft.sentence(), given].map(|text| Entry::new(text, Sign::True)),
        )
    })
}
