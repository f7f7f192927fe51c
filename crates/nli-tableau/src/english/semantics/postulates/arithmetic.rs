//! The postulates of differences and ratios: *three more apples than*, *twice as old as*.
//!
//! Each such premise is a linear equation between two measures. Values spread along the equations
//! from the premises that state one, and each step is a law that the tableau must still apply, so a
//! proof shows the working.

use indexmap::IndexMap;

use super::MAX_LAWS;
use super::degrees::SCALES;
use super::formula::implication;
use crate::english::clause::{finite_verb, subject};
use crate::english::morphology::{Agreement, finite, positive_degree};
use crate::english::numeral::{CURRENCIES, number};
use crate::english::semantics::draft::Draft;
use crate::english::semantics::terms::is_term;
use crate::english::tree::{Tag, Tree};

/// What is measured, as the words before and after its number: *Ann has* and *apples*.
type Measure = (String, String);

/// `measures[0]` is `factor` times `measures[1]`, plus `offset`.
struct Equation {
    text: String,
    measures: [Measure; 2],
    factor: f64,
    offset: f64,
}

pub(super) fn laws(premises: &[&Tree]) -> Vec<String> {
    let equations =
        Vec::from_iter(premises.iter().filter_map(|tree| equation(tree)).take(MAX_LAWS));
    let stated = premises.iter().filter(|_| !equations.is_empty()).filter_map(|tree| value(tree));
    let mut values = IndexMap::<Measure, f64>::from_iter(stated);
    let said = |(before, after): &Measure, value: f64| {
        format!("{before}{value} {after}").trim_end().to_owned()
    };
    let (mut laws, mut next) = (Vec::new(), 0);
    while let Some((known, value)) =
        values.get_index(next).map(|(known, value)| (known.clone(), *value))
    {
        next += 1;
        for Equation { text, measures: [left, right], factor, offset } in &equations {
            let (other, result) = match () {
                () if known == *right => (left, factor * value + offset),
                () if known == *left => (right, (value - offset) / factor),
                () => continue,
            };
            // Anything but a whole number would have to be rounded.
            if result.fract() == 0.0 && result > 0.0 && !values.contains_key(other) {
                laws.push(implication(&[text, &said(&known, value)], &said(other, result)));
                values.insert(other.clone(), result);
            }
        }
    }
    laws
}

/// The subject and the verb of a sentence that opens with a term, and the place of the next word.
fn opening(tree: &Tree) -> Option<(String, String, usize)> {
    let noun = subject(tree, tree.root()).filter(|&noun| is_term(tree, noun))?;
    let verb = finite_verb(tree, tree.root()).filter(|&verb| tree.span(noun) == (0..verb))?;
    let singular = finite(&tree[verb].lemma, tree[verb].tag.form()?, Agreement::Singular).0;
    (verb + 1 < tree.len() && singular == tree[verb].lower)
        .then(|| (Draft::new(tree).phrase(0..verb), singular, verb + 1))
}

/// A numeral as its currency sign, if any, and its value.
fn numeral(tree: &Tree, word: usize) -> Option<(&str, f64)> {
    let lower = &tree.words.get(word)?.lower;
    let digits = lower.trim_start_matches(CURRENCIES);
    Some((&lower[..lower.len() - digits.len()], number(digits)?))
}

/// *Bob has five apples.*
fn value(tree: &Tree) -> Option<(Measure, f64)> {
    let (name, verb, start) = opening(tree)?;
    let start = start + usize::from(tree[start].is("exactly"));
    let (sign, value) = numeral(tree, start)?;
    Some(((format!("{name} {verb} {sign}"), Draft::new(tree).phrase(start + 1..tree.len())), value))
}

fn equation(tree: &Tree) -> Option<Equation> {
    let (name, verb, start) = opening(tree)?;
    let end = tree.len() - usize::from(tree[tree.len() - 1].is("did does has is was"));
    let link = (start + 1..end).rfind(|&word| tree[word].is("than as"))?;
    let words = Vec::from_iter(
        tree.words[start + usize::from(!tree[start].is("as"))..link]
            .iter()
            .map(|word| &*word.lower),
    );
    let (sign, amount) = match &*tree[start].lower {
        "twice" => ("", 2.0),
        "half" => ("", 0.5),
        "as" => ("", 1.0),
        _ => numeral(tree, start)?,
    };
    let is_ratio = tree[start].is("as half twice") || words.first() == Some(&"times");
    let (factor, offset, rest) = match (is_ratio, words.strip_prefix(&["times"]).unwrap_or(&words))
    {
        (true, ["as", "many", noun @ ..]) => (amount, 0.0, noun.join(" ")),
        (true, ["as", "old"]) if amount != 1.0 => (amount, 0.0, "years old".to_owned()),
        (false, ["more", noun @ ..]) => (1.0, amount, noun.join(" ")),
        (false, ["fewer" | "less", noun @ ..]) => (1.0, -amount, noun.join(" ")),
        (false, [unit, comparative]) => {
            let quality = positive_degree(comparative)?;
            let (more, ..) =
                SCALES.iter().find(|scale| quality == scale.0 || quality == scale.1)?;
            (1.0, if quality == *more { amount } else { -amount }, format!("{unit} {more}"))
        }
        _ => return None,
    };
    let is_term = link + 1 < end
        && tree.words[link + 1..end]
            .iter()
            .all(|word| word.is("the") || matches!(word.tag, Tag::Name | Tag::Noun));
    let draft = Draft::new(tree);
    let measures = [name, draft.phrase(link + 1..end)]
        .map(|name| (format!("{name} {verb} {sign}"), rest.clone()));
    (is_term && factor > 0.0).then(|| Equation { text: draft.text(), measures, factor, offset })
}
