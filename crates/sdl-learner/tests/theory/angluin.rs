use std::collections::HashSet;

use cfg_core::parse::Label;
use cfg_core::run::{Control, Interrupt};
use cfg_core::{Grammar, Parser};
use model_theory::grammar::Languages;
use proptest::prelude::*;
use sdl_learner::teacher::{Bounded, Choice};
use sdl_learner::{Angluin, Counterexample, Dialogue, Error, Learner, Session, Verdict};

use crate::{all_words, choices, config, grammar, session, small_targets, word};

fn check_a_run(target: &Grammar, choice: Choice, longest: usize) {
    let (mut oracle, judge) = (Parser::new(target), Parser::new(target));
    let teacher = Bounded::new(target, longest, choice).unwrap();
    let mut dialogue = Dialogue::new(Angluin::for_target(target), teacher, session(&mut oracle));
    let (mut model, mut removed) = (Languages::new(target), HashSet::new());
    loop {
        let before = dialogue.learner.productions().len();
        let Verdict::Counterexample(found) = dialogue.step().unwrap() else { break };
        let learner = &dialogue.learner;
        if found.positive {
            assert!(learner.hypothesis().accepts(&found.word));
            assert!(learner.productions().all(|production| !removed.contains(production)));
        } else {
            let refutation = learner.last_refutation().unwrap();
            assert!(refutation.holds(&mut model).unwrap());
            assert!(removed.insert(refutation.production.clone()));
            assert_eq!(learner.productions().len(), before - 1);
        }
    }
    // Each positive counterexample brings a rule of the target, with single terminals, for good.
    let spellings = target.rules().iter().map(|rule| {
        let width = |symbol: &_| match *symbol {
            cfg_core::Symbol::Class(class) => target.class(class).len(),
            cfg_core::Symbol::Nonterminal(_) => 1,
        };
        rule.body.iter().map(width).product::<u64>()
    });
    assert!(dialogue.session.statistics().positive_counterexamples <= spellings.sum());
    let parser = Parser::new(&dialogue.learner.hypothesis().grammar());
    assert!(all_words(longest).iter().all(|x| parser.accepts(x) == judge.accepts(x)));
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn it_learns_random_simple_grammars(target in small_targets(), choice in choices()) {
        check_a_run(&target.to_grammar(), choice, 8);
    }
}

#[test]
fn it_learns_grammars_that_are_not_simple() {
    let targets = [
        r#"s ::= "a" s "a" | "b" s "b" | "a" | "b" | """#,
        r#"s ::= s s | "a" s "b" | "b" s "a" | """#,
        r#"s ::= t | s "b"   t ::= s | "a" t "b" | "ab""#,
    ];
    for text in targets {
        check_a_run(&grammar(text), Choice::Shortest, 8);
        check_a_run(&grammar(text), Choice::Long { seed: 1 }, 5);
    }
}

#[test]
fn a_positive_counterexample_brings_every_marking() {
    let target = grammar(r#"s ::= "a" t   t ::= "b" | "a""#);
    let rules = |k| {
        let mut learner = Angluin::new(&target, k, Languages::new(&target));
        let ab = Counterexample { word: word("ab"), positive: true };
        learner.refine(&ab, &mut session(&mut Parser::new(&target))).unwrap();
        let spell = |label: &Label| match *label {
            Label::Terminal(terminal) => target.terminals().join(&[terminal]),
            Label::Nonterminal(nonterminal) => target.name(nonterminal).into(),
        };
        let rules = learner.productions().map(|rule| {
            format!("{}:{}", target.name(rule.head), String::from_iter(rule.body.iter().map(spell)))
        });
        let mut rules = Vec::from_iter(rules);
        rules.sort();
        rules
    };
    assert_eq!(rules(0), ["s:ab", "t:a", "t:b"]);
    assert_eq!(rules(1), ["s:ab", "s:at", "s:tb", "t:a", "t:b"]);
    assert_eq!(rules(2), ["s:ab", "s:at", "s:tb", "s:tt", "t:a", "t:b"]);
}

#[test]
fn it_stops_before_the_rules_pass_the_memory_limit() {
    let target = grammar(r#"s ::= s s s s s s | [ab] | """#);
    let (mut learner, mut oracle) = (Angluin::for_target(&target), Parser::new(&target));
    let mut session = Session::new(&mut oracle, Control::new().max_memory(1 << 22).start());
    let long = Counterexample { word: word(&"abb".repeat(10)), positive: true };
    let result = learner.refine(&long, &mut session);
    assert!(matches!(result, Err(Error::Interrupted(Interrupt::Memory { .. }))));
    assert_eq!(learner.productions().len(), 0);
}
