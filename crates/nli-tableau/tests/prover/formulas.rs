//! A language whose meaning is known: formulas in Polish notation, such as `>a|b~c`.

use std::iter::once;
use std::str::Chars;

use model_theory::sentence::ModelSet;
use nli_tableau::{
    Answer, Closure, Entry, Expansion, Language, Nli, Options, Problem, Rules, Sign, prove_with,
};

pub(crate) struct Formulas;

impl Rules for Formulas {
    fn expand(&self, Entry { sentence, sign }: &Entry) -> Option<Expansion> {
        let part = |at: usize, sign| Entry::new(operands(sentence)[at], sign);
        let (rule, parts, all_if) = match sentence.chars().next()? {
            '~' => ("not", vec![part(0, !*sign)], *sign),
            '&' => ("and", vec![part(0, *sign), part(1, *sign)], Sign::True),
            '|' => ("or", vec![part(0, *sign), part(1, *sign)], Sign::False),
            '>' => ("if", vec![part(0, !*sign), part(1, *sign)], Sign::False),
            _ => return None,
        };
        Some(if *sign == all_if {
            Expansion::all(rule, parts)
        } else {
            Expansion::any(rule, parts)
        })
    }
}

impl Language for Formulas {
    fn negate(&self, sentence: &str) -> String {
        format!("~{sentence}")
    }
}

fn operands(formula: &str) -> Vec<&str> {
    let mut operands = Vec::new();
    let mut rest = &formula[formula.chars().next().unwrap().len_utf8()..];
    while !rest.is_empty() {
        let mut after = rest.chars();
        evaluate(&mut after, 0);
        operands.push(&rest[..rest.len() - after.as_str().len()]);
        rest = after.as_str();
    }
    operands
}

/// The truth of a formula when the bits of `world` are the atoms `a`, `b` and so on.
pub(crate) fn holds(formula: &str, world: usize) -> bool {
    evaluate(&mut formula.chars(), world)
}

fn evaluate(text: &mut Chars<'_>, world: usize) -> bool {
    match text.next().unwrap() {
        '~' => !evaluate(text, world),
        '&' => evaluate(text, world) & evaluate(text, world),
        '|' => evaluate(text, world) | evaluate(text, world),
        '>' => !evaluate(text, world) | evaluate(text, world),
        atom => {
            ('a'..='h').position(|known| known == atom).is_some_and(|bit| world >> bit & 1 == 1)
        }
    }
}

/// The `worlds` as models of the formulas, their parts and the negations of those.
pub(crate) fn models<'a>(
    worlds: &[usize],
    formulas: impl IntoIterator<Item = &'a str>,
) -> ModelSet {
    let mut models = ModelSet::new(worlds.len());
    let mut pending = Vec::from_iter(formulas);
    while let Some(formula) = pending.pop() {
        for text in once(formula.to_owned()).chain([Formulas.negate(formula)]) {
            models = models.with(&text, |model| holds(&text, worlds[model]));
        }
        pending.extend(operands(formula));
    }
    models
}

/// The answer, after its proof has passed the checker.
pub(crate) fn checked(problem: &Problem, nli: &impl Nli, closure: Closure) -> Answer {
    let answer =
        prove_with(problem, &Formulas, nli, &Options::default().with_closure(closure)).unwrap();
    if let Some(proof) = answer.proof() {
        proof.check(problem, &Formulas, nli).unwrap();
    }
    answer
}
