//! Clauses inside clauses that the speaker stands by.
//!
//! The classes of verbs are Karttunen's: a factive presupposes its complement, and an implicative
//! asserts or denies it. Any other verb, such as *claim* or *dream*, gives nothing.

use model_theory::sentence::{Entry, Expansion, Sign};

use super::deontic::{ban, norm, prerequisite, prohibition, requirement};
use crate::english::analysis::{conjunction, rewrite};
use crate::english::clause::{self, finite_form, finite_verb, negator, subject, verbs};
use crate::english::conditional;
use crate::english::lexicon::{ACTIVITIES, FACTIVE, HEDGES, among, is_emotive};
use crate::english::morphology::{Form, finite, inflect};
use crate::english::negation::without_not;
use crate::english::quantifier::Operator;
use crate::english::semantics::draft::{Draft, sentence};
use crate::english::semantics::terms::{is_term, noun_phrase, phrase_text, term_text};
use crate::english::tree::{Deprel, Tag, Tree};

pub(super) fn expansion(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let noun = subject(tree, root)?;
    let is_compound =
        tree.dependents(root, Deprel::Conjunct).any(|later| finite_verb(tree, later).is_some());
    if is_compound || conditional::governing(tree).is_some() {
        return None;
    }
    if tree[0].is("only")
        && noun == 1
        && tree[noun].tag == Tag::Name
        && !tree.has(noun, Deprel::Conjunct)
    {
        let rest = sentence(&Draft::new(tree).phrase(1..tree.len()));
        return (sign == Sign::True).then(|| rewrite("only", rest, sign));
    }
    if let Some(expansion) = norm(tree)
        .or_else(|| implication(tree, noun))
        .or_else(|| extraposed(tree))
        .or_else(|| fact(tree, noun))
        .filter(|_| sign == Sign::True)
    {
        return Some(expansion);
    }
    let has_term =
        Operator::of(tree, 0).is_none() && is_term(tree, noun) && !tree.has(noun, Deprel::Conjunct);
    let when_true = || {
        (sign == Sign::True).then_some(())?;
        factive(tree, noun)
            .or_else(|| outcome(tree, noun))
            .or_else(|| phase(tree, noun))
            .or_else(|| causative(tree))
            .or_else(|| requirement(tree, noun))
            .or_else(|| reason(tree))
    };
    if !has_term {
        // A reason that comes first is outside the subject's scope.
        return reason(tree).filter(|_| sign == Sign::True && tree[0].is("because since"));
    }
    aside(tree, noun, sign)
        .or_else(|| contrast(tree, sign))
        .or_else(|| prohibition(tree, sign))
        .or_else(|| ban(tree, sign))
        .or_else(|| prerequisite(tree, noun).filter(|_| sign == Sign::False))
        .or_else(|| implicative(tree, noun, sign))
        .or_else(when_true)
        .or_else(|| {
            let mut others = tree.children(root).filter(|&other| {
                other > root && tree[other].tag.is_nominal() && is_term(tree, other)
            });
            others
                .find_map(|other| aside(tree, other, sign))
                .filter(|_| is_operator_free(tree, root))
        })
}

fn is_operator_free(tree: &Tree, head: usize) -> bool {
    let is_operator = |word: usize| {
        Operator::of(tree, word).is_some()
            || HEDGES.contains(&tree[word].lower)
            || tree[word].is("will would")
    };
    !tree.children(head).any(|word| {
        matches!(tree[word].relation, Deprel::Adverb | Deprel::Auxiliary) && is_operator(word)
    })
}

/// *Ann, who is a doctor, left* and *Ann, a doctor, left* say two things.
pub(super) fn aside(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let phrase = noun_phrase(tree, noun);
    let aside = tree
        .children(noun)
        .find(|&child| tree.span(child).start == phrase.end && tree[phrase.end].is(","))?;
    let words = tree.span(aside);
    let (mut draft, name) = (Draft::new(tree), term_text(tree, phrase));
    let said = match tree[aside].relation {
        Deprel::Relative
            if tree.mentions(words.start + 1..words.start + 2, "who which")
                && !tree.has(aside, Deprel::Subject) =>
        {
            draft.phrase(words.start + 2..words.end)
        }
        Deprel::Apposition if tree.mentions(words.start + 1..words.start + 2, "a an the") => {
            format!("is {}", draft.phrase(words.clone()))
        }
        _ => return None,
    };
    draft.erase(words.start..words.end + usize::from(tree.reads(words.end, ",")));
    let parts =
        [draft.sentence(), sentence(&format!("{name} {said}"))].map(|text| Entry::new(text, sign));
    Some(conjunction("aside", sign, parts))
}

/// *That it rains implies that it is wet* is a conditional.
fn implication(tree: &Tree, cause: usize) -> Option<Expansion> {
    let root = tree.root();
    let is_plain =
        tree[0].is("that") && tree.has(cause, Deprel::Subject) && tree.span(cause).end == root;
    (is_plain && tree[root].is("entails implies means") && tree.reads(root + 1, "that")).then(
        || {
            let part = |words, sign| Entry::new(sentence(&Draft::new(tree).phrase(words)), sign);
            Expansion::any(
                "if",
                [part(1..root, Sign::False), part(root + 2..tree.len(), Sign::True)],
            )
        },
    )
}

/// The openings that settle the clause after them, and whether they affirm it.
const EXTRAPOSING: [(&str, Sign); 9] = [
    ("it is a fact that", Sign::True),
    ("it is certain that", Sign::True),
    ("it is clear that", Sign::True),
    ("it is known that", Sign::True),
    ("it is obvious that", Sign::True),
    ("it is surprising that", Sign::True),
    ("it turned out that", Sign::True),
    ("it is impossible that", Sign::False),
    ("it is not possible that", Sign::False),
];

fn extraposed(tree: &Tree) -> Option<Expansion> {
    let (opening, sign) = EXTRAPOSING.iter().find(|(opening, _)| tree.reads(0, opening))?;
    let start = opening.split(' ').count();
    (start < tree.len() && !tree.has(tree.root(), Deprel::Conjunct))
        .then(|| rewrite("factive", sentence(&Draft::new(tree).phrase(start..tree.len())), *sign))
}

/// *The fact that Bob left* presupposes that he did.
fn fact(tree: &Tree, noun: usize) -> Option<Expansion> {
    let clause = tree
        .children(noun)
        .find(|&clause| tree.reads(0, "the fact that") && tree.span(clause).start == 2)?;
    let text = sentence(&Draft::new(tree).phrase(3..tree.span(clause).end));
    tree.has(clause, Deprel::Subject).then(|| rewrite("factive", text, Sign::True))
}

/// The phrases in the past that tell whether the verb after them was done.
const IMPLICATIVE_PHRASES: [(&str, Form, Sign); 10] = [
    ("was forced to", Form::Base, Sign::True),
    ("were forced to", Form::Base, Sign::True),
    ("did not forget to", Form::Base, Sign::True),
    ("finished", Form::Gerund, Sign::True),
    ("succeeded in", Form::Gerund, Sign::True),
    ("used to", Form::Base, Sign::True),
    ("avoided", Form::Gerund, Sign::False),
    ("refrained from", Form::Gerund, Sign::False),
    ("was unable to", Form::Base, Sign::False),
    ("were unable to", Form::Base, Sign::False),
];

fn outcome(tree: &Tree, noun: usize) -> Option<Expansion> {
    let start = tree.span(noun).end;
    IMPLICATIVE_PHRASES.iter().find_map(|&(phrase, form, sign)| {
        let verb = start + phrase.split(' ').count();
        let word = tree
            .words
            .get(verb)
            .filter(|word| tree.reads(start, phrase) && word.tag.form() == Some(form))?;
        let mut draft = Draft::new(tree);
        draft.put(
            start..verb + 1,
            &finite(&word.lemma, Form::Past, clause::agreement(tree, noun)).0,
        );
        (!tree.mentions(verb..tree.len(), "and or but because"))
            .then(|| rewrite("implicative", draft.sentence(), sign))
    })
}

/// Whoever continues to teach teaches, and whoever began to cry or stopped crying cried.
fn phase(tree: &Tree, noun: usize) -> Option<Expansion> {
    let root = tree.root();
    let verb = tree
        .dependent(root, Deprel::Complement)
        .filter(|&verb| tree.span(verb).start == root + 1)?;
    let first = finite_verb(tree, root)
        .filter(|&first| first == root || (first + 1 == root && tree[first].is("has have")))?;
    let form = if first == root { tree[root].tag.form()? } else { Form::Past };
    // Whoever began to write a book need not have written one.
    let is_activity = verb + 1 == tree.len()
        && form == Form::Past
        && (ACTIVITIES.contains(&tree[verb].lemma)
            || among(&tree[verb].lemma, "drink smoke teach"));
    let holds = match (&*tree[root].lemma, tree[verb].tag) {
        ("continue", Tag::Verb(_)) => is_activity || form != Form::Past,
        ("begin" | "start", Tag::Verb(_)) | ("keep" | "quit" | "stop", Tag::Verb(Form::Gerund)) => {
            is_activity
        }
        _ => false,
    };
    let mut draft = Draft::new(tree);
    draft.put(first..verb + 1, &finite(&tree[verb].lemma, form, clause::agreement(tree, noun)).0);
    let is_plain =
        verb <= root + 2 && is_operator_free(tree, root) && !tree.has(verb, Deprel::Conjunct);
    (holds && is_plain).then(|| rewrite("implicative", draft.sentence(), Sign::True))
}

/// *The policy covers fire and theft, but not floods* says two things.
fn contrast(tree: &Tree, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let object = tree.dependent(root, Deprel::Object).filter(|_| negator(tree, root).is_none())?;
    let (words, mut members) = (tree.span(object), tree.dependents(object, Deprel::Conjunct));
    let last = tree.span(members.next_back()?);
    let but = last.start + usize::from(tree[last.start].is(","));
    (members.next().is_some()
        && tree.reads(but, "but not")
        && words.end == tree.len()
        && !tree.mentions(but..words.end, "both all"))
    .then_some(())?;
    let draft = Draft::new(tree);
    let denied = format!("{} {}", draft.phrase(0..words.start), draft.phrase(but + 2..words.end));
    let parts =
        [Entry::new(sentence(&draft.phrase(0..but)), sign), Entry::new(sentence(&denied), !sign)];
    (!tree.mentions(0..words.start, "must should")).then(|| conjunction("but", sign, parts))
}

/// *Ann saw Bob leave* and *made Bob leave* give *Bob left*, and *kept Bob from leaving* denies it.
fn causative(tree: &Tree) -> Option<Expansion> {
    let root = tree.root();
    let object = tree
        .dependent(root, Deprel::Object)
        .filter(|&noun| tree[root].tag == Tag::Verb(Form::Past) && is_term(tree, noun))?;
    let verb = tree.children(root).find(|&verb| {
        tree.span(verb).start == tree.span(object).end && tree[verb].tag.form().is_some()
    })?;
    let (lemma, words) = (&*tree[root].lemma, tree.span(verb));
    let sign = match (&*tree[words.start].lower, tree[verb].tag.form()?) {
        ("from", Form::Gerund) if among(lemma, "keep prevent stop") => Sign::False,
        // Whoever saw Bob to say goodbye said it themselves.
        ("to", Form::Base) if among(lemma, "cause compel convince force persuade") => Sign::True,
        (_, Form::Gerund)
            if words.start == verb
                && among(lemma, "hear notice see watch")
                && !tree.has(verb, Deprel::Conjunct) =>
        {
            Sign::True
        }
        // "Heard Bob quit" may be "heard that Bob quit".
        (_, Form::Base)
            if lemma != "make" && inflect(&tree[verb].lemma, Form::Past) == tree[verb].lower =>
        {
            return None;
        }
        (_, Form::Base) if words.start == verb && among(lemma, "hear make notice see watch") => {
            Sign::True
        }
        _ => return None,
    };
    let (mut draft, name) = (Draft::new(tree), phrase_text(tree, object));
    let past = |lemma| finite(lemma, Form::Past, clause::agreement(tree, object)).0;
    for verb in tree.conjuncts(verb) {
        let is_ongoing = sign == Sign::True && tree[verb].tag == Tag::Verb(Form::Gerund);
        let text = if is_ongoing {
            format!("{} {}", past("be"), tree[verb].lower)
        } else {
            past(&tree[verb].lemma)
        };
        draft.put_word(verb, &text);
    }
    let is_plain = is_operator_free(tree, root)
        && !tree.has(root, Deprel::Conjunct)
        && !tree.has(object, Deprel::Conjunct)
        && verb <= words.start + 1
        && !tree.has_word("dream dreams film movie vision");
    // With the rest left off, a denial would say more.
    (is_plain && (sign == Sign::True || words.end == tree.len())).then(|| {
        rewrite("implicative", sentence(&format!("{name} {}", draft.phrase(verb..words.end))), sign)
    })
}

/// *Ann managed to leave* is *Ann left*, and *Ann failed to leave* denies it.
fn implicative(tree: &Tree, noun: usize, sign: Sign) -> Option<Expansion> {
    let root = tree.root();
    let verb = tree
        .dependent(root, Deprel::Complement)
        .filter(|&verb| verb == root + 2 && tree.reads(root + 1, "to"))?;
    let form =
        tree[root].tag.form().filter(|form| form.is_finite() && verbs(tree, root).len() == 1)?;
    let lemma = &*tree[root].lemma;
    let implied = match sign {
        _ if !is_operator_free(tree, root) || tree.has(verb, Deprel::Conjunct) => return None,
        _ if lemma == "manage" => sign,
        // Whoever does not pay fails to pay, as rules use the words.
        _ if lemma == "fail" => !sign,
        Sign::True if lemma == "remember" => Sign::True,
        Sign::True
            if among(lemma, "forget neglect")
                || (among(lemma, "decline refuse") && form == Form::Past) =>
        {
            Sign::False
        }
        _ => return None,
    };
    let mut draft = Draft::new(tree);
    draft.put(root..verb + 1, &finite(&tree[verb].lemma, form, clause::agreement(tree, noun)).0);
    Some(rewrite("implicative", draft.sentence(), implied))
}

/// *Ann knows that Bob left* gives *Bob left*, and so does *Ann does not know it*.
fn factive(tree: &Tree, noun: usize) -> Option<Expansion> {
    let (root, mut draft) = (tree.root(), Draft::new(tree));
    // What was not proved may be false, so these give their clause only when affirmed.
    let is_finding = negator(tree, root).is_none()
        && (tree[root].is("proved proven proves") || tree.reads(root, "found out"));
    let clause = tree
        .dependent(root, Deprel::Complement)
        .filter(|_| FACTIVE.contains(&tree[root].lemma) || is_emotive(&tree[root]) || is_finding)?;
    let words = tree.span(clause);
    let mut parts = Vec::new();
    match negator(tree, root) {
        None if is_operator_free(tree, root) => {}
        // "I do not know that he left" doubts it.
        Some(negation)
            if tree[words.start].is("that")
                && !tree[noun].is("i we")
                && tree[negation - 1].is("did do does is was") =>
        {
            parts.push(Entry::new(without_not(tree, negation).sentence(), Sign::False));
        }
        _ => return None,
    }
    let text = if tree.has(clause, Deprel::Subject) {
        (!tree[words.start].is("whether if what how who which where when")).then_some(())?;
        draft.phrase(words.start + usize::from(tree[words.start].is("that why"))..words.end)
    } else {
        // "Regrets selling the house".
        let is_eventive = tree[clause].tag == Tag::Verb(Form::Gerund)
            && words.start == clause
            && clause == root + 1;
        (is_eventive && tree[root].lemma == "regret" && !tree.has(clause, Deprel::Conjunct))
            .then_some(())?;
        draft.put(root..clause + 1, &inflect(&tree[clause].lemma, Form::Past));
        draft.phrase(noun_phrase(tree, noun)) + " " + &draft.phrase(root..words.end)
    };
    parts.push(Entry::new(sentence(&text), Sign::True));
    Some(Expansion::all("factive", parts))
}

/// *Ann left because it rained* gives both its clauses.
fn reason(tree: &Tree) -> Option<Expansion> {
    let root = tree.root();
    let clause = tree
        .dependents(root, Deprel::Adverbial)
        .find(|&clause| tree.has(clause, Deprel::Subject))?;
    let words = tree.span(clause);
    let opener = tree.opener(clause)?;
    let is_past = finite_form(tree, clause) == Some(Form::Past);
    // "So" without a comma gives a purpose, and "since" after the clause a time.
    let is_inference =
        (tree[opener].is("so") && opener > words.start && !tree.reads(opener + 1, "that"))
            || (tree[opener].is("since") && opener == 0);
    let is_given = tree[opener].is("because")
        || is_inference
        || (tree[opener].is("after when while") && is_past);
    // What Ann left before need never have happened.
    let is_later = tree[opener].is("before") && is_past;
    let is_plain = is_operator_free(tree, root) && !tree.has_word("no nobody nothing only");
    ((is_given || is_later) && is_plain).then(|| {
        let mut draft = Draft::new(tree);
        let given = is_given.then(|| sentence(&draft.phrase(opener + 1..words.end)));
        draft.erase(words);
        let parts = std::iter::once(draft.sentence()).chain(given);
        Expansion::all(
            if is_later { "before" } else { "because" },
            parts.map(|text| Entry::new(text, Sign::True)),
        )
    })
}
