//! Theories in English, made together with their meaning, against all their small models.

use model_theory::sentence::{Constant, Individual, Predicate, Signature, Structure};
use nli_tableau::english::English;
use nli_tableau::{Closure, Label, Options, Problem, Table, prove_with};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The words for each predicate, as a noun in both numbers.
const NOUNS: [[&str; 2]; 2] = [["a pilot", "pilots"], ["a grelb", "grelbs"]];
const NAMES: [&str; 2] = ["Ann", "Okafor"];

/// What is said of one individual.
#[derive(Clone, Debug)]
enum Property {
    Noun(usize),
    Tired,
    /// Trusts a name.
    Trusts(usize),
    TrustsEvery(usize),
    TrustsSome(usize),
    IsTrustedBy(usize),
}

#[derive(Clone, Debug)]
struct Literal(Property, bool);

#[derive(Clone, Debug)]
enum Phrase {
    One(Literal),
    And(Literal, Literal),
    Or(Literal, Literal),
}

#[derive(Clone, Debug)]
enum Restrictor {
    Noun(usize),
    Tired(usize),
    Relative(usize, Literal),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Determiner {
    Every,
    All,
    Bare,
    No,
    Some,
    NotAll,
    Only,
}

#[derive(Clone, Debug)]
enum Sentence {
    Fact(usize, Phrase),
    Quantified(Determiner, Restrictor, Phrase),
    Rule(Phrase, Literal),
    Conditional(usize, Literal, usize, Literal),
}

struct Words {
    names: Vec<Constant>,
    nouns: [Predicate<1>; 2],
    tired: Option<Predicate<1>>,
    trusts: Option<Predicate<2>>,
}

impl Literal {
    fn english(&self, is_plural: bool) -> String {
        let (not, number) = (if self.1 { "" } else { " not" }, usize::from(is_plural));
        let be = format!("{}{not}", ["is", "are"][number]);
        let trust = if self.1 {
            ["trusts", "trust"][number]
        } else {
            ["does not trust", "do not trust"][number]
        };
        match self.0 {
            Property::Noun(noun) => format!("{be} {}", NOUNS[noun][number]),
            Property::Tired => format!("{be} tired"),
            Property::Trusts(name) => format!("{trust} {}", NAMES[name]),
            Property::TrustsEvery(noun) => format!("{trust} every {}", &NOUNS[noun][0][2..]),
            Property::TrustsSome(noun) => format!("{trust} {}", NOUNS[noun][0]),
            Property::IsTrustedBy(name) => format!("{be} trusted by {}", NAMES[name]),
        }
    }

    fn holds(&self, words: &Words, world: Structure, x: Individual) -> bool {
        let trusts = |x, y| world.holds(words.trusts.unwrap(), [x, y]);
        let all =
            |noun: usize| world.domain().filter(move |&y| world.holds(words.nouns[noun], [y]));
        self.1
            == match self.0 {
                Property::Noun(noun) => world.holds(words.nouns[noun], [x]),
                Property::Tired => world.holds(words.tired.unwrap(), [x]),
                Property::Trusts(name) => trusts(x, world.named(words.names[name])),
                Property::TrustsEvery(noun) => all(noun).all(|y| trusts(x, y)),
                Property::TrustsSome(noun) => all(noun).any(|y| trusts(x, y)),
                Property::IsTrustedBy(name) => trusts(world.named(words.names[name]), x),
            }
    }
}

impl Phrase {
    fn english(&self, is_plural: bool) -> String {
        match self {
            Self::One(only) => only.english(is_plural),
            // "Do not trust Ann and trust Bob" would be ambiguous.
            Self::And(a, b) if !a.1 && b.1 => {
                format!("{} and {}", b.english(is_plural), a.english(is_plural))
            }
            Self::And(a, b) => format!("{} and {}", a.english(is_plural), b.english(is_plural)),
            Self::Or(a, b) => {
                format!("either {} or {}", a.english(is_plural), b.english(is_plural))
            }
        }
    }

    fn holds(&self, words: &Words, world: Structure, x: Individual) -> bool {
        match self {
            Self::One(only) => only.holds(words, world, x),
            Self::And(a, b) => a.holds(words, world, x) && b.holds(words, world, x),
            Self::Or(a, b) => a.holds(words, world, x) || b.holds(words, world, x),
        }
    }
}

impl Restrictor {
    fn english(&self, is_plural: bool) -> String {
        let noun = |noun: usize| if is_plural { NOUNS[noun][1] } else { &NOUNS[noun][0][2..] };
        match self {
            Self::Noun(at) => noun(*at).to_owned(),
            Self::Tired(at) => format!("tired {}", noun(*at)),
            Self::Relative(at, clause) => {
                format!("{} that {}", noun(*at), clause.english(is_plural))
            }
        }
    }

    fn holds(&self, words: &Words, world: Structure, x: Individual) -> bool {
        let (Self::Noun(noun) | Self::Tired(noun) | Self::Relative(noun, _)) = self;
        world.holds(words.nouns[*noun], [x])
            && match self {
                Self::Noun(_) => true,
                Self::Tired(_) => Literal(Property::Tired, true).holds(words, world, x),
                Self::Relative(_, clause) => clause.holds(words, world, x),
            }
    }
}

impl Sentence {
    fn english(&self) -> String {
        let text = match self {
            Self::Fact(name, phrase) => format!("{} {}.", NAMES[*name], phrase.english(false)),
            Self::Quantified(determiner, restrictor, phrase) => {
                let word = ["every ", "all ", "", "no ", "some ", "not all ", "only "]
                    [*determiner as usize];
                let is_plural = !matches!(determiner, Determiner::Every | Determiner::No);
                format!("{word}{} {}.", restrictor.english(is_plural), phrase.english(is_plural))
            }
            Self::Rule(condition, result) => format!(
                "if something {}, then it {}.",
                condition.english(false),
                result.english(false)
            ),
            Self::Conditional(a, condition, b, result) => {
                format!(
                    "if {} {}, then {} {}.",
                    NAMES[*a],
                    condition.english(false),
                    NAMES[*b],
                    result.english(false)
                )
            }
        };
        text[..1].to_uppercase() + &text[1..]
    }

    fn holds(&self, words: &Words, world: Structure) -> bool {
        let named = |name: &usize| world.named(words.names[*name]);
        match self {
            Self::Fact(name, phrase) => phrase.holds(words, world, named(name)),
            Self::Quantified(determiner, restrictor, phrase) => {
                let exists = |wanted| {
                    world.domain().any(|x| {
                        (restrictor.holds(words, world, x), phrase.holds(words, world, x)) == wanted
                    })
                };
                match determiner {
                    Determiner::Every | Determiner::All | Determiner::Bare => {
                        !exists((true, false))
                    }
                    Determiner::NotAll => exists((true, false)),
                    Determiner::No => !exists((true, true)),
                    Determiner::Some => exists((true, true)),
                    Determiner::Only => !exists((false, true)),
                }
            }
            Self::Rule(condition, result) => world
                .domain()
                .all(|x| !condition.holds(words, world, x) || result.holds(words, world, x)),
            Self::Conditional(a, condition, b, result) => {
                !condition.holds(words, world, named(a)) || result.holds(words, world, named(b))
            }
        }
    }

    fn is_existential(&self) -> bool {
        matches!(self, Self::Quantified(Determiner::Some | Determiner::NotAll, ..))
    }
}

fn theory(
    property: BoxedStrategy<Property>,
    names: usize,
    has_adjective: bool,
) -> impl Strategy<Value = Vec<Sentence>> {
    use Determiner::{All, Bare, Every, No, NotAll, Only, Some};
    let literal = (property, prop::bool::weighted(0.7))
        .prop_map(|(property, holds)| Literal(property, holds))
        .boxed();
    let phrase = (0..5, literal.clone(), literal.clone()).prop_map(|(kind, a, b)| match kind {
        0 => Phrase::And(a, b),
        1 => Phrase::Or(a, b),
        _ => Phrase::One(a),
    });
    let restrictor =
        (0..4, 0..2_usize, literal.clone()).prop_map(move |(kind, noun, clause)| match kind {
            0 if has_adjective => Restrictor::Tired(noun),
            1 => Restrictor::Relative(noun, clause),
            _ => Restrictor::Noun(noun),
        });
    let determiner = prop::sample::select(&[Every, All, Bare, No, Some, NotAll, Only][..]);
    let sentence = prop_oneof![
        3 => (0..names, phrase.clone()).prop_map(|(name, phrase)| Sentence::Fact(name, phrase)),
        5 => (determiner, restrictor, phrase.clone()).prop_map(|(determiner, restrictor, phrase)| Sentence::Quantified(determiner, restrictor, phrase)),
        2 => (phrase, literal.clone()).prop_map(|(condition, result)| Sentence::Rule(condition, result)),
        1 => (0..names, literal.clone(), 0..names, literal).prop_map(|(a, condition, b, result)| Sentence::Conditional(a, condition, b, result)),
    ];
    prop::collection::vec(sentence, 2..6)
}

/// The prover's label, whose proof must replay, and the label over structures of `size`.
fn labels(
    theory: &[Sentence],
    names: usize,
    has_relation: bool,
    size: usize,
) -> (Label, Label, Problem) {
    let mut signature = Signature::new();
    let words = Words {
        names: (0..names).map(|_| signature.constant()).collect(),
        nouns: [signature.predicate(), signature.predicate()],
        tired: (!has_relation).then(|| signature.predicate()),
        trusts: has_relation.then(|| signature.predicate()),
    };
    let (hypothesis, premises) = theory.split_last().unwrap();
    let structures = signature.structures(size).unwrap();
    let allows = |value| {
        structures.iter().any(|world| {
            hypothesis.holds(&words, world) == value
                && premises.iter().all(|premise| premise.holds(&words, world))
        })
    };
    let truth = match (allows(true), allows(false)) {
        (true, true) => Label::Neutral,
        (true, false) => Label::Entailment,
        (false, true) => Label::Contradiction,
        (false, false) => Label::Inconsistent,
    };
    let problem = Problem::new(premises.iter().map(Sentence::english), hypothesis.english());
    let (english, options) = (English::default(), Options::default().with_closure(Closure::Logic));
    let answer = prove_with(&problem, &english, &Table::new(), &options).unwrap();
    if let Some(proof) = answer.proof() {
        proof.check(&problem, &english, &Table::new()).unwrap();
    }
    (answer.label(), truth, problem)
}

fn nouns() -> impl Strategy<Value = Property> {
    (0..2_usize).prop_map(Property::Noun)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 250, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    /// Two names, a witness for a premise and one for the hypothesis need four individuals at most.
    #[test]
    fn theories_of_properties_are_decided(theory in theory(prop_oneof![2 => nouns(), 1 => Just(Property::Tired)].boxed(), 2, true)) {
        prop_assume!(theory[..theory.len() - 1].iter().filter(|premise| premise.is_existential()).count() <= 1);
        let (label, truth, problem) = labels(&theory, 2, false, 4);
        prop_assert_eq!(label, truth, "{:?}", problem);
    }

    /// One name and two witnesses need three.
    #[test]
    fn theories_of_relations_to_names_are_decided(
        theory in theory(prop_oneof![nouns(), Just(Property::Trusts(0)), Just(Property::IsTrustedBy(0))].boxed(), 1, false),
    ) {
        prop_assume!(theory[..theory.len() - 1].iter().filter(|premise| premise.is_existential()).count() <= 1);
        let (label, truth, problem) = labels(&theory, 1, true, 3);
        prop_assert_eq!(label, truth, "{:?}", problem);
    }

    /// Nested quantifiers may need larger models, so small ones can only refute a proof.
    #[test]
    fn no_proof_has_a_countermodel(
        theory in theory(
            prop_oneof![nouns(), Just(Property::Trusts(0)), (0..2_usize).prop_map(Property::TrustsEvery), (0..2_usize).prop_map(Property::TrustsSome)].boxed(),
            1,
            false,
        ),
    ) {
        let (label, truth, problem) = labels(&theory, 1, true, 3);
        let claims_nothing = matches!(label, Label::Neutral | Label::Undecided);
        prop_assert!(claims_nothing || label == truth || truth == Label::Inconsistent, "{} for {}: {:?}", label, truth, problem);
    }
}
