//! The engines for special grammars agree with brute force, and with Earley on longer words.

use std::collections::BTreeSet;

use cfg_core::parse::{
    Cyk, CykChart, CykError, Earley, EarleyChart, Label, SimpleRecognizer, SimpleStack,
};
use cfg_core::{Grammar, Nonterminal, Parser, Symbol, Terminal};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::parsers::{ABC, assert_is_derivation, words};
use crate::{brute, random, random_simple};

type Production = (Nonterminal, Terminal, Vec<Nonterminal>);

/// Nonterminals on both sides of the boundaries between the words of a bit set.
fn nonterminal() -> impl Strategy<Value = Nonterminal> {
    prop::sample::select(&[0, 62, 63, 130][..]).prop_map(Nonterminal::new)
}

fn grammar_of(rules: &BTreeSet<Production>) -> Grammar {
    let mut builder = Grammar::builder();
    (0..=130).for_each(|_| _ = builder.fresh("n"));
    for (head, lead, tail) in rules {
        let lead = builder.class([*lead].into_iter().collect());
        builder.add(*head, [lead].into_iter().chain(tail.iter().map(|&n| Symbol::from(n))));
    }
    builder.build(Nonterminal::new(0)).unwrap()
}

proptest! {
    #![proptest_config(random::config(150))]

    #[test]
    fn the_simple_recogniser_accepts_the_language_and_finds_the_same_faults(simple in random_simple::grammar(5)) {
        let (recognizer, parser) = (SimpleRecognizer::new(&simple)?, Parser::from(&simple));
        let (language, mut stack) = (brute::language(parser.grammar(), 6), SimpleStack::default());
        let (earley, mut chart) = (Earley::new(parser.grammar()), EarleyChart::default());
        for word in words(&ABC, 6).into_iter().chain([vec![0x64], vec![Terminal::MAX]]) {
            let text = simple.terminals().join(&word);
            prop_assert_eq!(recognizer.accepts(&word, &mut stack), language.contains(&word));
            prop_assert_eq!(parser.accepts(&text)?, language.contains(&word));
            prop_assert_eq!(parser.check(&word), earley.check(&word, &mut chart));
        }
    }

    #[test]
    fn cyk_accepts_the_language_of_a_normal_form(grammar in random::grammar()) {
        let (language, mut chart) = (brute::language(&grammar, 4), CykChart::default());
        for form in [grammar.to_two_standard()?, grammar.to_chomsky()?] {
            let (cyk, parser) = (Cyk::from_grammar(&form, usize::MAX)?, Parser::new(&form));
            for word in words(&ABC, 4) {
                prop_assert_eq!(parser.accepts(&word)?, language.contains(&word));
                let tree = cyk.tree(form.start(), &word, &mut chart)?;
                prop_assert_eq!(tree.is_some(), language.contains(&word));
                tree.iter().for_each(|tree| assert_is_derivation(tree, &form, &word));
            }
        }
    }

    #[test]
    fn cyk_follows_every_change_to_its_rules(
        changes in vec((0..4, nonterminal(), 0x61..0x63_u32, vec(nonterminal(), 0..=2)), 0..40),
    ) {
        let (mut cyk, mut rules) = (Cyk::new([0x61, 0x62]), BTreeSet::new());
        for (kind, head, lead, tail) in changes {
            cyk.grow(tail.iter().chain([&head]).max().unwrap().index() + 1);
            if kind == 0 {
                prop_assert_eq!(cyk.remove(head, lead, &tail), rules.remove(&(head, lead, tail)));
            } else {
                cyk.insert(head, lead, &tail);
                rules.insert((head, lead, tail));
            }
        }
        cyk.grow(131);
        prop_assert_eq!(cyk.rule_count(), rules.len() as u64);
        let (languages, mut chart) = (brute::languages(&grammar_of(&rules), 5), CykChart::default());
        for (word, start) in words(&ABC[..2], 5).iter().flat_map(|w| [(w, 0), (w, 63)]) {
            let tree = cyk.tree(Nonterminal::new(start), word, &mut chart)?;
            prop_assert_eq!(tree.is_some(), languages[start].contains(word));
            let Some(tree) = tree else { continue };
            prop_assert_eq!((tree.root().nonterminal(), tree.sentence()), (Some(Nonterminal::new(start)), &word[..]));
            for node in tree.nodes() {
                let Label::Nonterminal(head) = node.label() else { continue };
                let tail = node.children().skip(1).map(|child| child.nonterminal().unwrap());
                prop_assert!(rules.contains(&(head, node.terminals()[0], tail.collect())));
            }
        }
    }

    /// Long enough for dead items to be collected many times.
    #[test]
    fn a_long_list_has_its_one_tree(
        simple in random_simple::grammar(5),
        picks in vec(any::<prop::sample::Index>(), 20),
    ) {
        let item = simple.to_grammar();
        let texts: Vec<String> = brute::texts(&item, 7).into_iter().collect();
        let list: Grammar = format!("list ::= ( start ',' )*\n{item}").parse()?;
        let mut text = String::new();
        for pick in picks.iter().cycle().take(if texts.is_empty() { 0 } else { 3000 }) {
            text.extend([pick.get(&texts), ","]);
        }
        let forest = Earley::new(&list).forest(&text, &mut EarleyChart::default())?;
        prop_assert!(!forest.is_ambiguous());
    }

    /// Origins here span three blocks of 64.
    #[test]
    fn earley_and_cyk_agree_on_long_words(
        rules in vec((0..3_usize, 0x61..0x63_u32, vec(0..3_usize, 0..=2)), 6..14),
        word in vec(0x61..0x63_u32, 130..140),
    ) {
        let lift = |(head, lead, tail): (usize, Terminal, Vec<usize>)| {
            (Nonterminal::new(head), lead, tail.into_iter().map(Nonterminal::new).collect())
        };
        let grammar = grammar_of(&rules.into_iter().map(lift).collect()).trim();
        let cyk = Cyk::from_grammar(&grammar, usize::MAX)?;
        let expected = cyk.derives(grammar.start(), &word, &mut CykChart::default())?;
        prop_assert_eq!(Earley::new(&grammar).accepts(&word, &mut EarleyChart::default())?, expected);
        prop_assert_eq!(Parser::new(&grammar).accepts(&word)?, expected);
    }
}

#[test]
fn a_row_adds_exactly_its_rules() {
    let (mut cyk, n) = (Cyk::new([7]), Nonterminal::new);
    cyk.grow(200);
    cyk.insert_row(n(1), 7, Some(n(199)), 60..130);
    cyk.insert_row(n(1), 7, None, 0..1);
    let expected = [vec![n(0)]].into_iter().chain((60..130).map(|last| vec![n(199), n(last)]));
    assert!(cyk.tails(n(1), 7).map(|tail| tail.to_vec()).eq(expected));
    assert!(cyk.contains(n(1), 7, &[n(0)]) && !cyk.contains(n(1), 7, &[]));
    assert_eq!(cyk.rule_count(), 71);
}

#[test]
fn cyk_refuses_other_shapes_and_large_tables() {
    let refusal = |text: &str, bytes| Cyk::from_grammar(&text.parse().unwrap(), bytes).unwrap_err();
    assert_eq!(refusal("s ::= 'a' t  t ::= s s s", 1 << 20), CykError::Shape("t".into()));
    assert_eq!(refusal("s ::= 'a' s | ''", 1 << 20), CykError::Shape("s".into()));
    assert!(matches!(refusal("s ::= 'a'", 8), CykError::Limit(_)));
}
