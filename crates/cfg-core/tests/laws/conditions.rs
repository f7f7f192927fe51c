//! Side conditions, against a reading of their definitions that compares every pair of nodes.

use cfg_core::parse::{Node, Tree};
use cfg_core::{Condition, Grammar, Nonterminal, Parser, Sampler};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::{brute, random};

/// `grammar` with conditions on the nonterminals that `conditions` looks up by name.
pub(crate) fn conditioned(
    grammar: &Grammar,
    conditions: impl Fn(&dyn Fn(&str) -> Nonterminal) -> Vec<Condition>,
) -> Grammar {
    let mut builder = grammar.to_builder();
    for condition in conditions(&|name| grammar.nonterminal(name).unwrap()) {
        builder.condition(condition);
    }
    builder.build(grammar.start()).unwrap()
}

fn with_conditions(kinds: std::ops::Range<u8>) -> impl Strategy<Value = Grammar> {
    let picks = proptest::collection::vec((kinds, any::<[Index; 3]>()), 1..=2);
    (random::grammar(), picks).prop_map(|(grammar, picks)| {
        let named =
            Vec::from_iter(grammar.nonterminals().filter(|&n| grammar.operator(n).is_none()));
        let condition = |&(kind, indices): &(u8, [Index; 3])| {
            let [a, b, c] = indices.map(|index| *index.get(&named));
            match kind {
                0 => Condition::Same { first: a, second: b },
                1 => Condition::Distinct { item: a, scope: b },
                2 => Condition::Declared { usage: a, declaration: b },
                _ => Condition::Within { subject: a, allowed: vec![b], forbidden: vec![c] },
            }
        };
        conditioned(&grammar, |_| picks.iter().map(condition).collect())
    })
}

fn obeys(grammar: &Grammar, tree: &Tree) -> bool {
    let nodes = Vec::from_iter(tree.nodes());
    let mut parents = vec![None; nodes.len()];
    nodes.iter().for_each(|n| n.children().for_each(|child| parents[child.index()] = Some(*n)));
    let ancestors =
        |node: Node| std::iter::successors(parents[node.index()], |n| parents[n.index()]);
    let nearest = |node: Node, is_it: &dyn Fn(Nonterminal) -> bool| {
        ancestors(node).find(|above| is_it(above.nonterminal().unwrap())).map(Node::index)
    };
    let all =
        |n: Nonterminal| nodes.iter().copied().filter(move |node| node.nonterminal() == Some(n));
    let precedes = |a: Node, b: Node| a.index() + a.descendants().len() <= b.index();
    grammar.conditions().iter().all(|condition| {
        all(condition.subject()).all(|node| match condition {
            Condition::Same { first, .. } => {
                let rule = |node| nearest(node, &|n| grammar.operator(n).is_none());
                let mut firsts =
                    all(*first).filter(|&f| precedes(f, node) && rule(f) == rule(node));
                firsts.next_back().is_none_or(|first| first.terminals() == node.terminals())
            }
            Condition::Distinct { item, scope } => {
                let scope = |node: Node| nearest(node, &|n| n == *scope);
                let is_twin = |other: Node| {
                    scope(other) == scope(node) && other.terminals() == node.terminals()
                };
                scope(node).is_none() || all(*item).filter(|&other| is_twin(other)).count() == 1
            }
            Condition::Declared { declaration, .. } => {
                all(*declaration).any(|d| precedes(d, node) && d.terminals() == node.terminals())
            }
            Condition::Within { allowed, forbidden, .. } => {
                let above = nearest(node, &|n| allowed.contains(&n) || forbidden.contains(&n));
                above.is_some_and(|index| allowed.contains(&nodes[index].nonterminal().unwrap()))
            }
        })
    })
}

proptest! {
    #![proptest_config(random::config(200))]

    #[test]
    fn parsing_keeps_exactly_the_trees_whose_texts_match(grammar in with_conditions(0..1)) {
        let (parser, free) = (Parser::new(&grammar), cfg_core::parse::Earley::new(&grammar));
        for word in brute::language(&grammar, 4).iter().take(20) {
            let all = free.forest(word, &mut Default::default()).unwrap();
            let trees = Vec::from_iter(all.derivations().take(40).map(Result::unwrap));
            let obeying = trees.iter().filter(|tree| obeys(&grammar, tree)).count() as u64;
            let is_accepted = parser.accepts(word).unwrap();
            prop_assert!(is_accepted || obeying == 0);
            prop_assert!(!is_accepted || obeys(&grammar, &parser.derivation(word).unwrap()));
            if trees.len() < 40 {
                let count = parser.forest(word).map_or(0.into(), |forest| forest.count().unwrap());
                prop_assert_eq!((count, is_accepted), (obeying.into(), obeying > 0));
            }
        }
    }

    #[test]
    fn samples_obey_every_condition(grammar in with_conditions(0..4), seed: u64) {
        let Ok(mut sampler) = Sampler::new(&grammar, seed).and_then(|s| s.max_length(8)) else {
            return Ok(());
        };
        for sample in sampler.samples().take(8) {
            prop_assert!(sample.sentence().len() <= 8);
            prop_assert!(obeys(&grammar, sample.tree()), "{sample:?} of\n{grammar}");
        }
    }
}

pub(crate) fn markup() -> Grammar {
    let text = "element ::= '<' open ( ' ' key '=1' )* '>' element* '</' close '>'
                open ::= name  close ::= name  key ::= [a-c]  name ::= [a-z]+";
    conditioned(&text.parse().unwrap(), |n| {
        vec![
            Condition::Same { first: n("open"), second: n("close") },
            Condition::Distinct { item: n("key"), scope: n("element") },
        ]
    })
}

#[test]
fn a_tag_that_does_not_match_is_named() {
    let tokens = "/* elenchus-ebnf: 2 */ element ::= '<' open '>' element* '</' close '>'
                  open ::= NAME ( '.' NAME )*  close ::= NAME ( '.' NAME )*
                  @same open = close  @terminals  NAME ::= [a-z]+  SPACE ::= ' ' -> skip";
    assert!(Parser::new(&tokens.parse().unwrap()).accepts("<a . b></a.b>").unwrap());
    for grammar in [markup(), tokens.parse().unwrap()] {
        let (parser, text) = (Parser::new(&grammar), "<a><be></bee></a>");
        assert!(parser.accepts("<a><be></be></a>").unwrap() && !parser.accepts(text).unwrap());
        let Err(cfg_core::parse::ParseError::Rejected(fault)) = parser.check(text) else {
            panic!()
        };
        assert_eq!(fault.explain(text), r#"line 1, column 10: expected "be" again, found "bee""#);
    }
}

#[test]
fn conditions_leave_samples_long_and_varied() {
    let grammar = markup();
    let samples = Vec::from_iter(Sampler::new(&grammar, 0).unwrap().samples().take(300));
    assert!(samples.iter().all(|sample| obeys(&grammar, sample.tree())));
    assert!(samples.iter().filter(|sample| sample.text().len() > 60).count() > 75);
    assert!(samples.iter().any(|sample| sample.text().contains("=1 c=1 a=1")));
}

#[test]
fn declared_names_are_used_often_and_covered() {
    for list in ["statement*", "program statement | statement", "program program | statement"] {
        let text = format!(
            "program ::= {list}
             statement ::= 'let ' declaration ';' | 'say ' value ';' | 'skip;' | '{{' program '}}'
             value ::= [0-9] | usage | value '+' value  declaration ::= [a-z]+  usage ::= [a-z]+"
        );
        let grammar = conditioned(&text.parse().unwrap(), |n| {
            vec![Condition::Declared { usage: n("usage"), declaration: n("declaration") }]
        });
        let mut sampler = Sampler::new(&grammar, 0).unwrap();
        let samples = Vec::from_iter(sampler.samples().take(300));
        assert!(samples.iter().all(|sample| obeys(&grammar, sample.tree())));
        let is_usage = |node: Node| node.nonterminal() == grammar.nonterminal("usage");
        let using = samples.iter().filter(|sample| sample.tree().nodes().any(is_usage)).count();
        assert!(using > 90, "{list}: {using}");
        assert_eq!(sampler.cover_paths(2).unwrap().missed, 0, "{list}");
    }
}

#[test]
fn a_cover_takes_a_confined_rule_where_it_may_stand() {
    let text = "block ::= statement*  statement ::= 'x' | break | loop | function
                loop ::= 'while(' block ')'  function ::= 'fn(' block ')'  break ::= '!'";
    let grammar = conditioned(&text.parse().unwrap(), |n| {
        let (allowed, forbidden) = (vec![n("loop")], vec![n("function")]);
        vec![Condition::Within { subject: n("break"), allowed, forbidden }]
    });
    let cover = Sampler::new(&grammar, 0).unwrap().cover_paths(2).unwrap();
    assert!(cover.missed == 0 && cover.samples.iter().all(|s| obeys(&grammar, s.tree())));
}

#[test]
fn conditions_that_nothing_obeys_are_an_error() {
    let grammar = conditioned(&"s ::= k k k  k ::= [ab]".parse().unwrap(), |n| {
        vec![Condition::Distinct { item: n("k"), scope: n("s") }]
    });
    let sample = Sampler::new(&grammar, 0).unwrap().sample();
    assert_eq!(sample, Err(cfg_core::SampleError::Unsatisfied));
}
