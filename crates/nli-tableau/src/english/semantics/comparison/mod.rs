//! Whether two entries can both hold, as far as their forms tell, and what to ask about their words.
//!
//! A true and a false sentence clash if the first entails the second, which [`alignment`] looks for.
//! Two true ones clash if they differ in one token, and give one thing two values or opposite
//! properties there. A pair that does not align goes to the NLI system whole, if [`paraphrase`] allows.

mod alignment;
mod paraphrase;

use model_theory::sentence::{Entry, Relation, Sign};

use self::alignment::{Alignment, Substitution, align, is_comparison_class};
use super::draft::Draft;
use super::normal_form::NormalForm;
use super::polarity::{Context, Polarity};
use super::quantity::{Quantity, counted};
use super::terms::{is_term, noun_phrase};
use super::tokens::{Kind, Token};
use crate::english::English;
use crate::english::clause::{is_passive, subject};
use crate::english::lexicon::{
    CREATIONS, MASS_NOUNS, MEASURE_VERBS, OUTCOMES, PARTICLES, REVERSIBLE, are_opposites,
    specificity,
};
use crate::english::morphology::{Form, article, inflect, is_common_word};
use crate::english::quantifier::Quantifier;
use crate::english::tree::{Deprel, Tag, unindexed};
use crate::language::Language;
use crate::nli::Question;
use crate::parameter::is_parameter;
use crate::semantics::Comparison;

pub(super) fn compare(english: &English, first: &Entry, second: &Entry) -> Comparison {
    let parses = [first, second].map(|entry| english.parse(&entry.sentence));
    let forms = [parses[0].normal_form(), parses[1].normal_form()];
    if forms.iter().any(|form| form.tree.len() == 0) {
        return Comparison::Compatible;
    }
    let texts = [first, second].map(|entry| without_indices(&entry.sentence));
    let texts = [&*texts[0], &*texts[1]];
    match (first.sign, second.sign) {
        (Sign::True, Sign::False) if has_agent(english, forms) => Comparison::Incompatible,
        (Sign::True, Sign::False) => entailment(forms, texts),
        (Sign::True, Sign::True) => contradiction(english, forms, texts),
        (Sign::False, _) => Comparison::Compatible,
    }
}

/// A sentence as the NLI system should see it, with *it* for *it#2*.
fn without_indices(sentence: &str) -> String {
    let plain = |piece| {
        let word = str::trim_end_matches(piece, |c: char| !c.is_alphanumeric());
        format!("{}{}", unindexed(word), &piece[word.len()..])
    };
    sentence.split_inclusive([' ', '\'']).map(plain).collect()
}

fn has_parameter(form: &NormalForm) -> bool {
    form.tree.words.iter().any(|word| is_parameter(&word.text))
}

/// Whether `hypothesis` is a passive that only leaves out who, in `premise`, did it.
fn has_agent(english: &English, [premise, hypothesis]: [&NormalForm; 2]) -> bool {
    let (tree, verb) = (&hypothesis.tree, hypothesis.tree.root());
    let is_candidate = hypothesis.is_reliable
        && is_passive(tree, verb)
        && premise.tree[premise.tree.root()].lemma == tree[verb].lemma
        && !tree.mentions(verb..tree.len(), "by")
        && hypothesis.marking().word[verb].polarity == Polarity::Up;
    is_candidate && {
        let mut draft = Draft::new(tree);
        draft.append(verb, "by something");
        align(premise, english.parse(&draft.sentence()).normal_form())
            .is_some_and(|found| found.substitutions.is_empty())
    }
}

/// What it takes for `premise` to entail `hypothesis`.
fn entailment([premise, hypothesis]: [&NormalForm; 2], texts: [&str; 2]) -> Comparison {
    // A model takes what usually comes next to follow: a journey from buying a ticket. Out of their
    // sentences the two predicates suggest no such story, so they are asked about alone too.
    let whole = || {
        let words = paraphrase::changed_predicate(premise, hypothesis).map(|[narrow, wide]| {
            Question::new(
                &frame((premise, narrow)),
                Relation::Entailment,
                &frame((hypothesis, wide)),
            )
        });
        Vec::from_iter(
            std::iter::once(Question::new(texts[0], Relation::Entailment, texts[1])).chain(words),
        )
    };
    let may_ask = || {
        !has_parameter(premise)
            && !has_parameter(hypothesis)
            && paraphrase::may_entail(premise, hypothesis)
    };
    let Some(Alignment { substitutions, omissions }) = align(premise, hypothesis) else {
        return if may_ask() { Comparison::Paraphrase(whole()) } else { Comparison::Compatible };
    };
    let words = |&Substitution { tokens: [from, to], polarity }: &Substitution| {
        let words = [(premise, &premise.tokens[from]), (hypothesis, &hypothesis.tokens[to])];
        if polarity == Polarity::Down { [words[1], words[0]] } else { words }
    };
    if substitutions
        .iter()
        .map(words)
        .any(|[narrow, wide]| look_alike(narrow.1, wide.1) || is_narrowed(narrow.1, wide.1))
    {
        return Comparison::Compatible;
    }
    match substitutions[..] {
        [] => Comparison::Incompatible,
        // The sentences themselves are the best frame, if there is nothing in them to misread.
        [only]
            if omissions == 0
                && !has_parameter(premise)
                && premise.marking().word[premise.tokens[only.tokens[0]].anchor]
                    == Context::TOP =>
        {
            Comparison::Lexical(whole())
        }
        // Out of context, "a girl in a uniform with a band" would be asked if a uniform is a band.
        _ if omissions + substitutions.len() > 1
            && premise.is_affirmative()
            && hypothesis.is_affirmative()
            && may_ask() =>
        {
            Comparison::Paraphrase(whole())
        }
        _ => {
            let question = |[narrow, wide]: [_; 2]| {
                Question::new(&frame(narrow), Relation::Entailment, &frame(wide))
            };
            Comparison::Lexical(substitutions.iter().map(words).map(question).collect())
        }
    }
}

/// Whether it goes from a class to a subclass. Models take *an animal* to entail *a mammal*.
fn is_narrowed(from: &Token, to: &Token) -> bool {
    specificity(from.lemma()) < specificity(to.lemma())
}

/// Whether two words are unknown and spelled much alike, as codes and coined words are. A model
/// that reads words in pieces takes them for one.
fn look_alike(first: &Token, second: &Token) -> bool {
    let (first, second) = (first.lemma(), second.lemma());
    let prefix = first.bytes().zip(second.bytes()).take_while(|(a, b)| a == b).count();
    let suffix = first.bytes().rev().zip(second.bytes().rev()).take_while(|(a, b)| a == b).count();
    let is_code = |word: &str| word.contains(|c: char| c.is_numeric() || c == '_');
    is_code(first)
        || is_code(second)
        || (!is_common_word(first)
            && !is_common_word(second)
            && 2 * (prefix + suffix) >= first.len().max(second.len()))
}

/// A plain affirmative sentence around a word.
fn frame((form, token): (&NormalForm, &Token)) -> String {
    let word = &form.tree[token.anchor];
    let adverbs =
        form.tree.dependents(token.anchor, Deprel::Adverb).map(|adverb| &form.tree[adverb].lower);
    let particles: String = adverbs
        .filter(|adverb| PARTICLES.contains(adverb))
        .flat_map(|particle| [" ", particle])
        .collect();
    match token.kind {
        Kind::Noun => {
            let noun = word.singular();
            if MASS_NOUNS.contains(&noun) {
                format!("There is {noun}.")
            } else {
                format!("There is {} {noun}.", article(&noun))
            }
        }
        Kind::Verb if !token.key.ends_with("+en") => {
            let object = if form.tree.has(token.anchor, Deprel::Object) { " it" } else { "" };

            format!("Someone is {}{object}{particles}.", inflect(&word.lemma, Form::Gerund))
        }
        Kind::Adverb => format!("Someone did it {}.", word.lower),
        _ => format!("It is {}{particles}.", word.lower),
    }
}

/// What it takes for two true sentences to contradict.
fn contradiction(
    english: &English,
    [first, second]: [&NormalForm; 2],
    texts: [&str; 2],
) -> Comparison {
    if only_excludes(first, second) || only_excludes(second, first) {
        return Comparison::Incompatible;
    }
    let mut questions = vec![
        Question::new(texts[0], Relation::Contradiction, &english.as_addition(texts[1])),
        Question::new(texts[0], Relation::Contradiction, texts[1]),
    ];
    let mut differences =
        first.tokens.iter().zip(&second.tokens).filter(|(one, other)| one.key != other.key);
    let (Some((one, other)), None, true) =
        (differences.next(), differences.next(), first.tokens.len() == second.tokens.len())
    else {
        let may_ask = !has_parameter(first)
            && !has_parameter(second)
            && paraphrase::may_contradict(first, second);
        return if may_ask { Comparison::Paraphrase(questions) } else { Comparison::Compatible };
    };
    if !first.is_reliable || !second.is_reliable {
        return Comparison::Compatible;
    }
    if let (Kind::Quantity(one_quantity), Kind::Quantity(other_quantity)) = (one.kind, other.kind) {
        let clashes = one_quantity.excludes(other_quantity)
            && has_one_value(first, one, [one_quantity, other_quantity]);
        return if clashes { Comparison::Incompatible } else { Comparison::Compatible };
    }
    // Opposites exclude each other only as what is said of one and the same thing.
    let (tree, root) = (&first.tree, first.tree.root());
    let is_of_term = subject(tree, root).is_some_and(|noun| is_term(tree, noun));
    let is_predicate = one.anchor == root
        || (tree[one.anchor].head == Some(root)
            && tree[one.anchor].relation != Deprel::Subject
            && (one.kind != Kind::Noun));
    // "Often" is itself what quantifies its verb.
    let place = if tree[one.anchor].relation == Deprel::Adverb { one.anchor } else { root };
    let is_plain = first.marking().word[place] == Context::TOP
        && first
            .tokens
            .iter()
            .all(|token| token.kind != Kind::Determiner(Quantifier::Some) || token.anchor == root);
    if !is_of_term || !is_predicate || !is_plain || one.kind == Kind::Name {
        return Comparison::Compatible;
    }
    if has_parameter(first) {
        let frames = [frame((first, one)), frame((second, other))];
        questions = vec![Question::new(&frames[0], Relation::Contradiction, &frames[1])];
    }
    let words = [(first, one), (second, other)].map(|(form, token)| &form.tree[token.anchor]);
    let is_reversible = words
        .iter()
        .any(|word| matches!(word.tag, Tag::Verb(_)) && REVERSIBLE.contains(&word.lemma));
    let is_state = one.kind != Kind::Verb
        || one.key.ends_with("+ing")
        || (one.key.ends_with("+en") && first.tokens.iter().any(|token| token.key == "+present"));
    if is_reversible && !is_state {
        return Comparison::Compatible;
    }
    if are_opposites(&words[0].lower, &words[1].lower)
        || are_opposites(&words[0].lemma, &words[1].lemma)
    {
        // With one noun to set the standard, there is no other sense for the system to find.
        let has_standard = words[0].relation == Deprel::Modifier && is_comparison_class(tree, root);
        // As an addition, the other outcome would be that of a second attempt.
        if one.kind == Kind::Verb
            && !is_state
            && questions.len() > 1
            && OUTCOMES.contains(&words[0].lemma)
        {
            questions.remove(0);
        }
        return if has_standard {
            Comparison::Incompatible
        } else {
            Comparison::Lexical(questions)
        };
    }
    // Models call any two colours or trades a contradiction. Of true opposites they also say that
    // to deny one is to affirm the other.
    if one.anchor != root
        || !is_state
        || !one.is_content()
        || !other.is_content()
        || (one.kind == Kind::Noun) != (other.kind == Kind::Noun)
        || look_alike(one, other)
        || has_parameter(first)
    {
        return Comparison::Compatible;
    }
    questions.insert(0, Question::new(&english.negate(texts[0]), Relation::Entailment, texts[1]));
    Comparison::Lexical(questions)
}

/// Whether a sentence can be true of one quantity only. Ann has one age, but may pay twice.
fn has_one_value(form: &NormalForm, token: &Token, quantities: [Quantity; 2]) -> bool {
    let (tree, root) = (&form.tree, form.tree.root());
    // Ann was born once, but may be ill twice.
    let is_state = (tree[root].tag.form().is_none() && !quantities[0].is_moment())
        || MEASURE_VERBS.contains(&tree[root].lemma)
        || (CREATIONS.contains(&tree[root].lemma)
            && quantities[0].is_moment()
            && (is_passive(tree, root)
                || tree
                    .dependents(root, Deprel::Object)
                    .any(|object| tree[object].tag == Tag::Noun)));
    let noun = counted(tree, token.anchor);
    let is_fixed = |other: &Token| {
        other.anchor == noun
            || !matches!(other.kind, Kind::Determiner(quantifier) if !quantifier.is_referential())
    };
    let place = form.marking().determiner[noun];
    let is_total =
        quantities.iter().any(|quantity| quantity.is_count && quantity.has_upper_bound());
    let is_label = tree[token.anchor].relation == Deprel::Other;
    place == Context::TOP
        && !is_label
        && (is_total
            || (is_state
                && tree[noun].relation != Deprel::Subject
                && form.tokens.iter().all(is_fixed)))
}

/// Whether `only` is like *Only Ann left*, and `other` says the same of another name.
fn only_excludes(only: &NormalForm, other: &NormalForm) -> bool {
    let name = |form: &NormalForm| {
        let noun = subject(&form.tree, form.tree.root()).filter(|&noun| {
            form.tree[noun].tag == Tag::Name && !is_parameter(&form.tree[noun].text)
        })?;
        let words = noun_phrase(&form.tree, noun);
        let rest = form
            .tokens
            .iter()
            .filter(|token| token.words.start >= words.end)
            .map(|token| token.key.clone());
        (!form.tree.has(noun, Deprel::Conjunct))
            .then(|| (words.clone(), form.tree[noun].lower.clone(), rest.collect::<Vec<_>>()))
    };
    only.is_reliable
        && other.is_reliable
        && only.tree[0].is("only")
        && name(only).zip(name(other)).is_some_and(|(one, other)| {
            one.0 == (1..2) && other.0 == (0..1) && one.1 != other.1 && one.2 == other.2
        })
}
