//! Diagnosis against its definition.

use std::convert::Infallible;
use std::hash::{DefaultHasher, Hash, Hasher};

use cfg_core::parse::{Label, Tree, TreeBuilder};
use cfg_core::{Grammar, Nonterminal, Symbol, Terminal};
use model_theory::grammar::{
    Languages, Model, Production, Refutation, Replacement, Strategy as Walk, diagnose,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const S: Nonterminal = Nonterminal::new(0);

/// Trees in which a node has at most two nonterminal children, and each its own nonterminal.
fn trees() -> impl Strategy<Value = Tree> {
    prop::collection::vec(0..3_u8, 0..200).prop_map(|arities| {
        let (mut builder, mut owed) = (TreeBuilder::new(S), vec![2]);
        for (index, arity) in (1..).zip(arities) {
            while owed.pop_if(|count| *count == 0).is_some() {
                builder.close();
            }
            let Some(count) = owed.last_mut() else { break };
            *count -= 1;
            builder.open(Nonterminal::new(index)).leaf(index as Terminal);
            owed.push(arity);
        }
        builder.finish()
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    /// Lemma 12, under any model at all.
    #[test]
    fn diagnosis_refutes_a_production_of_the_tree(tree in trees(), salt: u64, odds in 1..6_u64) {
        let mut model = |nonterminal: Nonterminal, word: &[Terminal]| {
            let mut hasher = DefaultHasher::new();
            (salt, nonterminal, word).hash(&mut hasher);
            Ok::<_, Infallible>(nonterminal != S && hasher.finish().is_multiple_of(odds))
        };
        let size = tree.nodes().filter(|node| node.nonterminal().is_some()).count();
        // A test of divide-and-query leaves at most two thirds of the suspects, and one more.
        let logarithm = 3 + (size as f64).log(1.5) as usize;
        for (walk, most) in [(Walk::TopDown, size), (Walk::DivideAndQuery, logarithm)] {
            let found = diagnose(&tree, &mut model, walk).unwrap().unwrap();
            prop_assert!(found.refutation.holds(&mut model).unwrap());
            prop_assert!(found.tests <= most);
            let Refutation { production, replacement } = found.refutation;
            let node = tree.nodes().find(|n| n.nonterminal() == Some(production.head)).unwrap();
            prop_assert!(node.children().map(|child| child.label()).eq(production.body.clone()));
            prop_assert_eq!(replacement.instance(&production.body).unwrap(), node.terminals());
        }
    }
}

#[test]
fn a_deep_tree_takes_logarithmically_many_tests() {
    let mut builder = TreeBuilder::new(S);
    for _ in 0..1 << 18 {
        builder.leaf(0).open(S);
    }
    let tree = builder.finish();
    let mut short = |_: Nonterminal, word: &[Terminal]| Ok::<_, Infallible>(word.len() < 5);
    let [slow, fast] = [Walk::TopDown, Walk::DivideAndQuery]
        .map(|walk| diagnose(&tree, &mut short, walk).unwrap().unwrap());
    assert_eq!(slow.refutation, fast.refutation);
    assert_eq!(fast.refutation.replacement, Replacement(vec![(vec![0; 4], S)]));
    assert_eq!(slow.tests, (1 << 18) - 3);
    assert!(fast.tests <= 20);
}

#[test]
fn a_true_root_needs_no_diagnosis_and_a_failed_test_is_an_error() {
    let tree = TreeBuilder::new(S).finish();
    for answer in [Ok(true), Err("no answer")] {
        let mut model = |_: Nonterminal, _: &[Terminal]| answer;
        assert_eq!(diagnose(&tree, &mut model, Walk::TopDown), answer.map(|_| None));
    }
}

#[test]
fn only_a_compatible_replacement_has_an_instance() {
    let other = Nonterminal::new(1);
    let body = [Label::Terminal(1), Label::Nonterminal(S), Label::Terminal(4)];
    assert_eq!(Replacement(vec![(vec![2, 3], S)]).instance(&body), Some(vec![1, 2, 3, 4]));
    for pairs in [vec![], vec![(vec![], other)], vec![(vec![], S); 2]] {
        assert_eq!(Replacement(pairs).instance(&body), None);
    }
}

/// Proposition 4.
#[test]
fn a_grammar_is_correct_in_its_own_languages() {
    let grammar: Grammar = r#"s ::= "a" s t | "b"   t ::= "b" | "a" t"#.parse().unwrap();
    let mut model = Languages::new(&grammar);
    let words = ["", "a", "b", "ab", "abb", "aab", "abab"].map(|w| grammar.terminals().split(w));
    let label = |symbol: &Symbol| match *symbol {
        Symbol::Class(class) => Label::Terminal(grammar.class(class).first().unwrap()),
        Symbol::Nonterminal(nonterminal) => Label::Nonterminal(nonterminal),
    };
    for rule in grammar.rules() {
        let production =
            Production { head: rule.head, body: rule.body.iter().map(label).collect() };
        assert_eq!(production.refute(&words, &mut model), Ok(None));
    }

    // s → a s s works for the shortest words, and not for all.
    let body = vec![Label::Terminal('a'.into()), Label::Nonterminal(S), Label::Nonterminal(S)];
    let mut refutation = Production { head: S, body }.refute(&words, &mut model).unwrap().unwrap();
    assert_eq!(refutation.replacement.0, [(words[2].clone(), S), (words[4].clone(), S)]);
    assert_eq!(refutation.holds(&mut model), Ok(true));
    refutation.replacement.0[0].0.clear();
    assert_eq!(refutation.holds(&mut model), Ok(false));
    assert_eq!(model.contains(Nonterminal::new(9), &words[2]), Ok(false));
}
