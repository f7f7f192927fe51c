//! Meaning postulates, in Carnap's sense: the laws that words bring with them.
//!
//! Each is an English sentence that a proof can cite, and is stated only if the problem has the
//! words that it is about.

mod arithmetic;
mod counting;
mod degrees;
pub(super) mod formula;
mod occasions;
mod relations;
mod time;

use indexmap::IndexSet;

use self::formula::implication;
use super::draft::{Draft, sentence};
use super::normal_form::NormalForm;
use super::quantity::Quantity;
use crate::english::tree::{Deprel, Tag, Tree};

/// Some kinds of law grow with a product, such as that of the comparatives and the numbers in a
/// problem. Each such kind stops at this many, which an argument of a page does not reach.
const MAX_LAWS: usize = 64;

/// The same for laws that name their terms, and so cost the search little each. They may grow in
/// step with the problem.
fn max_named_laws(sentences: usize) -> usize {
    MAX_LAWS.max(2 * sentences)
}

/// The postulates for some premises and a hypothesis, of those that have a reliable tree.
pub(super) fn laws(premises: &[&NormalForm], hypothesis: Option<&NormalForm>) -> Vec<String> {
    let forms = [premises, hypothesis.as_slice()].concat();
    let trees = Vec::from_iter(forms.iter().map(|form| &form.tree));
    let (stated, claimed) = (&trees[..premises.len()], hypothesis.map(|form| &form.tree));
    [
        degrees::laws(&trees),
        time::of_order(&trees),
        time::of_periods(&trees),
        relations::of_converses(&trees),
        relations::of_places(&trees),
        relations::of_symmetry(&trees),
        of_existentials(&trees),
        of_exceptions(&forms),
        counting::laws(stated, claimed),
        arithmetic::laws(stated),
        occasions::laws(stated, claimed),
    ]
    .concat()
}

/// The words of every sentence, each with its tree.
fn words<'a>(trees: &[&'a Tree]) -> impl Iterator<Item = (&'a Tree, usize)> {
    trees.iter().flat_map(|&tree| (0..tree.len()).map(move |word| (tree, word)))
}

/// *There are few poets who sing* is *few poets sing*, since determiners are conservative.
fn of_existentials(trees: &[&Tree]) -> Vec<String> {
    let laws = |tree: &&Tree| {
        let (noun, draft) = (tree.root(), Draft::new(tree));
        let words = tree.span(tree.dependent(noun, Deprel::Relative)?);
        let is_counted =
            Quantity::read(tree, 2).is_some() || tree.mentions(2..4, "few many several");
        let is_plain = tree[0].is("there")
            && tree[1].lemma == "be"
            && words.end == tree.len()
            && tree[words.start].is("who that which")
            && tree.words.get(words.start + 1).is_some_and(|verb| verb.tag.form().is_some())
            && !tree.mentions(0..words.start, "not no");
        let whole = draft.text();
        let plain = format!(
            "{} {}",
            draft.phrase(2..words.start),
            draft.phrase(words.start + 1..words.end)
        );
        // "Two guards stand at every gate" need not be about the same two.
        let is_scoped = tree.mentions(words, "all each every");
        let converse = (!is_scoped).then(|| implication(&[&plain], &whole));
        (is_counted && is_plain)
            .then(|| converse.into_iter().chain([implication(&[&whole], &plain)]))
    };
    trees.iter().filter_map(laws).flatten().collect()
}

/// In *everyone except Tom*, whoever has another name is someone else.
fn of_exceptions(forms: &[&NormalForm]) -> Vec<String> {
    let names = forms
        .iter()
        .flat_map(|form| form.terms.iter().map(|term| (&form.tree, term)))
        .filter(|(tree, term)| tree[term.head].tag == Tag::Name);
    let all = IndexSet::<&String>::from_iter(names.clone().map(|(_, term)| &term.text));
    let excepted = names
        .filter(|(tree, term)| term.words.start > 0 && tree[term.words.start - 1].is("except but"));
    let pairs = excepted.flat_map(|(_, one)| all.iter().map(move |&other| (&one.text, other)));
    // Tom Smith may be Tom.
    let distinct = pairs.filter(|(one, other)| !one.contains(*other) && !other.contains(*one));
    let laws = distinct.map(|(one, other)| sentence(&format!("{other} is not {one}")));
    laws.take(max_named_laws(forms.len())).collect()
}
