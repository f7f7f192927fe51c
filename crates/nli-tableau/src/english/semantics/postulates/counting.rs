//! Laws for the quantifiers that first-order logic lacks, such as *most*, *few* and numbers.
//!
//! If most A are B, and every A that is B is C, then most A are C (Barwise and Cooper). No tableau
//! rule can say so, since it joins two entries. So where two sentences have such subjects, the law
//! is presupposed for them, and the tableau is left to prove its middle part.

use super::MAX_LAWS;
use super::formula::{denial, implication, is_quotable};
use crate::english::clause::subject;
use crate::english::coordination::{acts_singly, is_collective_predicate};
use crate::english::quantifier::Quantifier;
use crate::english::semantics::draft::Draft;
use crate::english::semantics::quantity::{Bound, Quantity};
use crate::english::semantics::restrictor::restrictors;
use crate::english::semantics::terms::noun_phrase;
use crate::english::tree::{Deprel, Tag, Tree};

#[derive(PartialEq)]
enum Amount {
    Most,
    Many,
    Few,
    Several,
    Number(Quantity),
    /// Any other, by its words.
    Other(String),
}

/// A sentence that says how many of some things each do or are something.
struct Count {
    text: String,
    amount: Amount,
    quantifier: Quantifier,
    /// Whether it counts among *the* things, which may be fewer than all there are.
    is_partitive: bool,
    /// What is said of *x* by the noun phrase, and then by the predicate.
    clauses: Vec<String>,
}

impl Count {
    fn read(tree: &Tree) -> Option<Self> {
        let root = tree.root();
        let mut predicates = tree.conjuncts(root);
        let is_plain = !tree.has_word("they them their themselves x")
            && !tree.has(root, Deprel::Adverbial)
            && predicates.all(|head| {
                (head == root || !tree.has(head, Deprel::Subject))
                    && !is_collective_predicate(tree, head)
                    && acts_singly(tree, head)
            })
            && is_quotable(tree);
        let head = subject(tree, root).filter(|&head| is_plain && tree.span(head).start == 0)?;
        let end = tree.span(head).end;
        let is_partitive = tree[head].tag != Tag::Plural && tree.reads(head + 1, "of the");
        let noun = if is_partitive { tree.dependent(head, Deprel::Oblique)? } else { head };
        (tree[noun].tag == Tag::Plural && noun_phrase(tree, noun).end == end).then_some(())?;
        let length = match tree.dependent(noun, Deprel::Modifier) {
            _ if is_partitive => head + 1,
            Some(modifier) => tree.span(modifier).start,
            None => noun,
        };
        let mut draft = Draft::new(tree);
        let number =
            Quantity::read(tree, 0).filter(|(count, words)| count.is_count && words.end == length);
        let amount = match &*draft.phrase(0..length) {
            "most" | "more than half" | "over half" | "the majority" | "a majority" => Amount::Most,
            "many" => Amount::Many,
            "few" => Amount::Few,
            "several" | "a few" | "at least a few" => Amount::Several,
            words => {
                number.map_or(Amount::Other(words.to_owned()), |(count, _)| Amount::Number(count))
            }
        };
        let quantifier = Quantifier::of(tree, head);
        let is_counted = matches!(quantifier, Quantifier::Increasing | Quantifier::Decreasing)
            || matches!(amount, Amount::Number(_));
        is_counted.then_some(())?;
        let (text, mut clauses) = (draft.text(), restrictors(tree, &draft, noun, "x"));
        draft.say_of_one(tree, root);
        clauses.push(format!("x {}", draft.phrase(end..tree.len())));
        // A relative clause comes as a sentence, with a capital.
        let clauses = clauses.iter().map(|clause| match clause.trim_end_matches('.') {
            clause if clause.starts_with("X ") => clause.replacen('X', "x", 1),
            clause => clause.to_owned(),
        });
        Some(Self { text, amount, quantifier, is_partitive, clauses: clauses.collect() })
    }

    /// The law by which this sentence implies `other` or denies it, if their amounts allow one.
    fn law(&self, other: &Self) -> Option<String> {
        use Amount::{Few, Many, Most, Number, Several};
        let has_same_noun = self.restrictor() == other.restrictor();
        let (implies, excludes) = match (&self.amount, &other.amount) {
            (Number(one), Number(two)) => {
                (one.implies(*two) && two.bound != Bound::Exactly, one.excludes(*two))
            }
            (Several, Several) => (true, false),
            // The rest are proportions, which another noun would change.
            _ if !has_same_noun => return None,
            (Most | Many, Few) | (Few, Most | Many) => (false, true),
            (one, two) => (one == two, false),
        };
        let is_greater = match (&self.amount, &other.amount) {
            _ if implies => other.quantifier != Quantifier::Decreasing,
            (Number(one), Number(two)) => {
                (one.value, !one.has_upper_bound()) > (two.value, !two.has_upper_bound())
            }
            (_, two) => *two == Few,
        };
        let [narrow, wide] = if is_greater { [self, other] } else { [other, self] };
        let is_comparable = !wide.is_partitive || narrow.is_partitive || has_same_noun;
        ((implies || excludes) && is_comparable && self.text != other.text).then_some(())?;
        let missing = wide.clauses.iter().filter(|clause| !narrow.clauses.contains(clause));
        let conclusion = if implies { other.text.clone() } else { denial(&other.text) };
        Some(self.given(missing.map(|clause| narrow.each(clause)), &conclusion))
    }

    /// The law that two majorities of the same things have a member in common.
    fn overlap(&self, other: &Self) -> Option<String> {
        let are_majorities = self.amount == Amount::Most && other.amount == Amount::Most;
        (are_majorities
            && self.restrictor() == other.restrictor()
            && self.clauses != other.clauses)
            .then_some(())?;
        Some(self.given([self.each(&denial(other.clauses.last()?))], &denial(&other.text)))
    }

    fn restrictor(&self) -> &[String] {
        &self.clauses[..self.clauses.len() - 1]
    }

    /// That `clause` holds of each thing that this sentence counts.
    fn each(&self, clause: &str) -> String {
        let conditional = implication(&self.clauses, clause);
        format!("for all x, i{}", &conditional[1..conditional.len() - 1])
    }

    fn given(&self, conditions: impl IntoIterator<Item = String>, conclusion: &str) -> String {
        implication(
            &Vec::from_iter(std::iter::once(self.text.clone()).chain(conditions)),
            conclusion,
        )
    }
}

/// The laws between the counts of the premises, and from them to that of the hypothesis.
pub(super) fn laws(premises: &[&Tree], hypothesis: Option<&Tree>) -> Vec<String> {
    let given = Vec::from_iter(premises.iter().filter_map(|tree| Count::read(tree)));
    let claimed = hypothesis.and_then(Count::read);
    let to_claim = claimed.iter().flat_map(|claimed| {
        given.iter().flat_map(move |count| [count.law(claimed), count.overlap(claimed)])
    });
    let majorities =
        Vec::from_iter(given.iter().filter(|count| count.amount == Amount::Most).take(MAX_LAWS));
    let pairs = majorities
        .iter()
        .enumerate()
        .flat_map(|(at, one)| majorities[..at].iter().map(move |other| other.overlap(one)));
    to_claim.flatten().chain(pairs.flatten().take(MAX_LAWS)).collect()
}
