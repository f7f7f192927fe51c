//! The quantifier rules. Each writes a sentence as a restrictor and a body about one variable.
//!
//! Quantifiers take scope in the order in which they are written, so the subject comes out first.
//! A rule declines where English allows another scope, or where a plural may act as one.

use super::determiner::{Determiner, Quantified, determiner};
use crate::english::anaphora::is_noun_phrase;
use crate::english::clause::{
    finite_verb, is_passive, is_past, is_predicate, negator, subject, verbs,
};
use crate::english::coordination::{acts_singly, is_collective_predicate};
use crate::english::lexicon::{HEDGES, among};
use crate::english::pronoun::THIRD_PERSON;
use crate::english::quantifier::{Operator, Quantifier, is_ranked};
use crate::english::semantics::binding::{anaphors, bind};
use crate::english::semantics::draft::{self, Draft};
use crate::english::semantics::genericity::{
    Genericity, genericity, has_floating_all, is_exhaustive,
};
use crate::english::semantics::polarity::{Marking, Polarity};
use crate::english::semantics::restrictor::{restrictor, restrictors};
use crate::english::semantics::terms::{is_term, noun_phrase};
use crate::english::tree::{Deprel, Tag, Tree};
use crate::english::{conditional, negation};

/// Words that make an exception, which may be to any quantifier of the sentence.
pub(super) const EXCEPTIONS: &str = "except excluding besides apart aside respectively";

/// Whether a noun phrase is set against something else, as *everyone else* and *all other dogs* are.
pub(super) fn is_contrastive(tree: &Tree, noun: usize) -> bool {
    let is_own = |word: usize| word == noun || tree[word].head == Some(noun);
    let phrase = noun_phrase(tree, noun);
    phrase
        .clone()
        .any(|word| is_own(word) && tree[word].is("else other others another same different"))
        || tree.reads(phrase.end, "but")
        || tree.reads(noun + 1, "other than")
}

/// The quantifier that has the whole sentence in its scope, unless it is in the predicate.
pub(super) fn of_clause(tree: &Tree, variable: &str) -> Option<Quantified> {
    if negation::of_statement(tree).is_some() {
        return None;
    }
    let root = tree.root();
    let noun = subject(tree, root)?;
    match conditional::governing(tree) {
        Some(condition) if condition < noun => of_condition(tree, condition, variable),
        Some(condition) => {
            of_subject(tree, noun, variable).or_else(|| of_condition(tree, condition, variable))
        }
        None if tree[noun].is("there") => of_existence(tree, variable),
        None => of_possessor(tree, noun, variable).or_else(|| of_subject(tree, noun, variable)),
    }
}

/// The sentence with `variable` for the noun phrase and all that it binds.
pub(super) fn abstracted(tree: &Tree, noun: usize, variable: &str) -> Option<(Draft, Draft)> {
    let mut bound = Draft::new(tree);
    bind(&mut bound, tree, &anaphors(tree, noun)?, variable);
    let mut body = bound.clone();
    let phrase = noun_phrase(tree, noun);
    if tree
        .span(noun)
        .skip_while(|word| *word < phrase.end)
        .any(|word| tree[word].tag != Tag::Punctuation)
        && !is_predicate(tree, noun)
    {
        return None;
    }
    let start = phrase.start
        - usize::from(
            phrase.start > 0
                && tree[phrase.start - 1].is("only not")
                && tree[noun].relation == Deprel::Subject,
        );
    let is_closed = tree.reads(phrase.end, ",") && tree.mentions(phrase.clone(), ",");
    body.put(start..phrase.end + usize::from(is_closed), variable);
    if let (Deprel::Subject, Some(head)) = (tree[noun].relation, tree[noun].head) {
        body.say_of_one(tree, head);
        // "The dogs all bark" has no "all" left to say.
        tree.dependents(head, Deprel::Adverb)
            .filter(|&word| tree[word].is("all each"))
            .for_each(|word| body.erase(word..word + 1));
    }
    Some((bound, body))
}

/// The noun phrases that are neither terms nor predicates, other than within `outside`.
pub(super) fn quantified_phrases(tree: &Tree, outside: usize) -> impl Iterator<Item = usize> {
    let span = tree.span(outside);
    (0..tree.len()).filter(move |&word| {
        !span.contains(&word)
            && is_noun_phrase(tree, word)
            && !is_predicate(tree, word)
            && !is_term(tree, word)
    })
}

fn of_subject(tree: &Tree, noun: usize, variable: &str) -> Option<Quantified> {
    let root = tree.root();
    let (mut determiner, mut rule, counted) = determiner(tree, noun)?;
    let is_bound = !anaphors(tree, noun)?.is_empty();
    let condition = conditional::governing(tree);
    // Three men may carry one piano, or six boxes between them.
    let is_shared = || {
        quantified_phrases(tree, noun).any(|other| {
            !matches!(
                Quantifier::of(tree, other),
                Quantifier::Some | Quantifier::Group | Quantifier::Individual
            )
        })
    };
    if rule == "the" && is_exhaustive(tree, noun) {
        determiner = Determiner::Every;
    }
    let is_group =
        (determiner == Determiner::Several || rule == "the") && tree[counted].tag == Tag::Plural;
    // That the guests did not sing is no fact about some of them, but the denial of one about all.
    let is_denial =
        rule == "the" && determiner == Determiner::Several && negator(tree, root).is_some();
    if (is_group
        && (is_shared() || !(acts_singly(tree, root) || has_floating_all(tree, root)) || is_denial))
        || (rule == "plural" && condition.is_some() && !is_bound)
    {
        return None;
    }
    let has_clause = tree.children(root).any(|child| {
        matches!(tree[child].relation, Deprel::Conjunct | Deprel::Other)
            && tree.has(child, Deprel::Subject)
    });
    if among(rule, "a plural") {
        match genericity(tree, noun) {
            _ if rule == "a" && is_bound && condition.is_some() => {
                (determiner, rule) = (Determiner::Every, "generic")
            }
            Genericity::Generic => (determiner, rule) = (Determiner::Every, "generic"),
            // What is required need not exist.
            Genericity::Particular
                if tree[root].is("needed required sought wanted") && is_passive(tree, root) =>
            {
                return None;
            }
            Genericity::Particular => {}
            Genericity::Doubtful => return None,
        }
        // "A guard stands at every gate" is seldom about one guard.
        if determiner == Determiner::Some
            && quantified_phrases(tree, noun)
                .any(|other| Quantifier::of(tree, other) == Quantifier::Every)
        {
            return None;
        }
    }
    let is_plural = tree[counted].tag == Tag::Plural && rule != "each";
    let is_outscoped = tree.children(root).any(|child| {
        child < noun
            && match tree[child].relation {
                Deprel::Adverb => {
                    (Operator::of(tree, child).is_some() || HEDGES.contains(&tree[child].lower))
                        && rule != "only"
                        && determiner != Determiner::NotEvery
                }
                Deprel::Oblique => {
                    tree[child].tag.is_nominal() && !Quantifier::of(tree, child).is_referential()
                }
                _ => false,
            }
    });
    let is_mixed = has_clause
        && !(is_bound && determiner == Determiner::Some)
        && !tree.mentions(noun..root, "either");
    let is_conditional =
        condition.is_some() && !matches!(determiner, Determiner::Every | Determiner::No);
    let exception =
        exception(tree, noun).filter(|_| matches!(determiner, Determiner::Every | Determiner::No));
    let excepted = exception.map_or(0..0, |class| tree.span(class));
    let has_exception = (0..tree.len())
        .any(|word| tree[word].is(EXCEPTIONS) && !excepted.contains(&word))
        || is_contrastive(tree, noun);
    if is_outscoped
        || is_mixed
        || is_conditional
        || has_exception
        || (is_plural && is_collective_predicate(tree, root))
    {
        return None;
    }
    let (mut bound, mut body) = abstracted(tree, noun, variable)?;
    bound.erase(excepted);
    let mut restrictor = restrictors(tree, &bound, counted, variable);
    if let Some(class) = exception {
        let excepted = self::restrictor(tree, &Draft::new(tree), class, variable)?;
        restrictor.push(format!("It is not the case that {excepted}"));
    }
    if determiner == Determiner::No {
        body.make_positive(tree, noun + 1);
    }
    let mut text = body.sentence();
    if let Some(condition) = condition.filter(|_| determiner == Determiner::No) {
        // "Nobody enters unless they pay" denies the entering alone.
        let words = tree.span(condition);
        text = draft::sentence(&format!(
            "{}, it is not the case that {}",
            body.phrase(words.clone()),
            body.phrase(0..words.start)
        ));
        determiner = Determiner::Every;
    }
    let binds_outward = |inner: usize| {
        inner != noun
            && is_noun_phrase(tree, inner)
            && !is_term(tree, inner)
            && inner != counted
            && anaphors(tree, inner).is_none_or(|all| {
                all.iter().any(|anaphor| {
                    anaphor.head >= tree.span(noun).end && !is_claimed(tree, noun, anaphor.head)
                })
            })
    };
    if tree.span(noun).any(binds_outward) {
        // "Every farmer who owns a donkey feeds it" is a conditional about donkeys too.
        let body = format!("If {}, then {text}", restrictor.pop()?.trim_end_matches('.'));
        return (determiner == Determiner::Every && exception.is_none()).then_some(Quantified {
            rule,
            determiner,
            restrictor,
            body,
            is_past: false,
        });
    }
    Some(Quantified { rule, determiner, restrictor, body: text, is_past: is_past(tree) })
}

/// *Each member's card* and *the head of every team*, which speak of one thing for each.
fn of_possessor(tree: &Tree, subject: usize, variable: &str) -> Option<Quantified> {
    let is_owner = |&word: &usize| match tree[word].relation {
        Deprel::Determiner => tree[word].tag == Tag::Noun,
        Deprel::Oblique => {
            tree[0].is("the") && tree.reads(subject + 1, "of") && tree[word].tag == Tag::Noun
        }
        _ => false,
    };
    let owner = tree.children(subject).find(is_owner).filter(|_| tree[subject].tag.is_nominal())?;
    let (determiner, rule, _) =
        determiner(tree, owner).filter(|(_, rule, _)| among(rule, "every each"))?;
    let has_pronoun = tree.has_word(THIRD_PERSON);
    let is_plain = !has_pronoun
        && !is_contrastive(tree, owner)
        && !is_ranked(tree, subject)
        && !tree.has(subject, Deprel::Conjunct);
    let mut body = Draft::new(tree);
    let restrictor = restrictors(tree, &body, owner, variable);
    body.put(noun_phrase(tree, owner), variable);
    is_plain.then(|| Quantified {
        rule,
        determiner,
        restrictor,
        body: body.sentence(),
        is_past: is_past(tree),
    })
}

/// The class that *all employees except contractors* leaves out.
fn exception(tree: &Tree, noun: usize) -> Option<usize> {
    tree.dependents(noun, Deprel::Oblique).find(|&class| {
        let is_bare = tree.is_bare_plural(class) && !tree.has(class, Deprel::Conjunct);
        is_bare && tree.first_word(class).is("except")
    })
}

/// Whether `binder` binds the word.
fn is_claimed(tree: &Tree, binder: usize, word: usize) -> bool {
    anaphors(tree, binder)
        .is_some_and(|all| all.iter().any(|anaphor| anaphor.words.contains(&word)))
}

/// An indefinite in a condition is universal over the whole conditional.
fn of_condition(tree: &Tree, condition: usize, variable: &str) -> Option<Quantified> {
    let marking = Marking::of(tree);
    let words = tree.span(condition);
    let is_plain = marking.phrase[condition].polarity == Polarity::Down;
    let mut phrases =
        words.clone().filter(|&noun| is_noun_phrase(tree, noun) && !is_predicate(tree, noun));
    phrases.find_map(|noun| {
        let (determiner, rule, counted) = determiner(tree, noun)?;
        let is_indefinite = determiner == Determiner::Some || rule == "any";
        let is_bound = !anaphors(tree, noun)?.is_empty();
        // Taken out of its condition, "a student who fails pays" would sound like a rule.
        let would_be_generic =
            is_plain && rule != "plural" && tree[noun].relation == Deprel::Subject;
        let (place, top) = (marking.phrase[noun], marking.phrase[condition]);
        let is_free = place.polarity == top.polarity && place.is_quantified == top.is_quantified;
        let is_first = words.start..noun_phrase(tree, noun).start;
        let follows_quantifier = is_first.clone().any(|other| {
            is_noun_phrase(tree, other)
                && !is_predicate(tree, other)
                && !is_term(tree, other)
                && is_bound_anywhere(tree, other)
        });
        if !is_indefinite
            || !is_free
            || follows_quantifier
            || !(is_bound || would_be_generic)
            || tree.mentions(words.clone(), EXCEPTIONS)
            || is_contrastive(tree, noun)
        {
            return None;
        }
        let (bound, body) = abstracted(tree, noun, variable)?;
        // In the rules of a story, "someone" may be an animal.
        let restrictor = if tree[noun].is("someone somebody anyone anybody")
            && noun_phrase(tree, noun).len() == 1
        {
            vec![format!("{variable} is someone.")]
        } else {
            restrictors(tree, &bound, counted, variable)
        };
        Some(Quantified {
            rule: "if any",
            determiner: Determiner::Every,
            restrictor,
            body: body.sentence(),
            is_past: false,
        })
    })
}

pub(super) fn is_bound_anywhere(tree: &Tree, noun: usize) -> bool {
    anaphors(tree, noun).is_none_or(|all| !all.is_empty())
}

/// *There is a dog in the garden*, *there are no cats*.
fn of_existence(tree: &Tree, variable: &str) -> Option<Quantified> {
    let noun = tree.root();
    let verb = finite_verb(tree, noun).filter(|&verb| verb == 1 && verbs(tree, noun).len() == 1)?;
    let (determiner, _, counted) = determiner(tree, noun).filter(|&(determiner, ..)| {
        matches!(determiner, Determiner::Some | Determiner::Several | Determiner::No)
    })?;
    let phrase = noun_phrase(tree, noun);
    let is_whole = phrase == (verb + 1..tree.len())
        && !tree.mentions(phrase, EXCEPTIONS)
        && !is_contrastive(tree, noun);
    let is_distributed =
        quantified_phrases(tree, 0).any(|other| Quantifier::of(tree, other) == Quantifier::Every);
    if !is_whole || is_distributed {
        return None;
    }
    let mut draft = Draft::new(tree);
    draft.make_positive(tree, noun + 1);
    bind(&mut draft, tree, &anaphors(tree, noun)?, variable);
    let mut restrictor = restrictors(tree, &draft, counted, variable);
    let body = restrictor.pop()?;
    let body = if is_past(tree) && restrictor.is_empty() {
        body.replacen(" is ", " was ", 1)
    } else {
        body
    };
    Some(Quantified { rule: "there is", determiner, restrictor, body, is_past: is_past(tree) })
}
