use std::cell::Cell;
use std::collections::HashSet;

use cfg_core::parse::Cyk;
use cfg_core::run::{Control, Interrupt};
use cfg_core::{Nonterminal, Parser, SimpleGrammar, TerminalKind};
use model_theory::grammar::Strategy as Walk;
use proptest::prelude::*;
use sdl_learner::teacher::{Bounded, Choice};
use sdl_learner::{
    Counterexample, Dialogue, Error, Event, Ishizaka, Learner, Session, Triple, Verdict,
};

use crate::{AB, all_words, choices, config, derives, grammar, session, small_targets, word};

const LONGEST: usize = 8;

/// A learner that has had every negative counterexample, and no positive one.
fn pruned(session: &mut Session) -> Ishizaka {
    let mut learner = Ishizaka::new(TerminalKind::Chars, AB);
    for other in all_words(LONGEST) {
        while learner.hypothesis().accepts(&other) && !session.ask(&other).unwrap() {
            learner
                .refine(&Counterexample { word: other.clone(), positive: false }, session)
                .unwrap();
        }
    }
    learner
}

fn given(word: &[u32], session: &mut Session) -> Ishizaka {
    let mut learner = pruned(session);
    if !learner.hypothesis().accepts(word) {
        learner.refine(&Counterexample { word: word.into(), positive: true }, session).unwrap();
    }
    learner
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn lemmas_7_and_11_each_nonterminal_has_a_triple(target in small_targets(), pick: prop::sample::Index) {
        let (mut oracle, parser) = (Parser::from(&target), Parser::from(&target));
        let mut session = session(&mut oracle);
        let words = all_words(LONGEST);
        let members: Vec<_> = words.iter().filter(|w| derives(&target, SimpleGrammar::START, w)).collect();
        prop_assume!(!members.is_empty());
        let w = *pick.get(&members);
        let learner = given(w, &mut session);
        prop_assume!(learner.triples().len() > 0);
        prop_assert_eq!(learner.triples().len(), w.len() * (w.len() - 1) / 2);

        for node in parser.tree(w).unwrap().nodes().skip(1) {
            let Some(nonterminal) = node.nonterminal() else { continue };
            let span = node.span();
            let wanted = Triple { r: w[..span.start].into(), s: w[span.clone()].into(), t: w[span.end..].into() };
            let (triple, _) = learner.triples().find(|&(_, triple)| *triple == wanted).unwrap();
            for x in &words {
                let in_model = learner.in_model(triple, x, &mut session).unwrap();
                prop_assert_eq!(in_model, derives(&target, nonterminal, x));
            }
        }
    }
}

proptest! {
    #![proptest_config(config(24))]

    /// The target may not be minimal, which only loosens the bounds.
    #[test]
    fn a_whole_run_keeps_the_bounds(target in small_targets(), choice in choices(), halve: bool) {
        let (mut oracle, mut referee) = (Parser::from(&target), Parser::from(&target));
        let mut referee = session(&mut referee);
        let asked = Cell::new(0);
        let count = |event: &Event| asked.set(asked.get() + usize::from(matches!(event, Event::Membership { .. })));
        let walk = if halve { Walk::DivideAndQuery } else { Walk::TopDown };
        let learner = Ishizaka::new(TerminalKind::Chars, AB).strategy(walk);
        let teacher = Bounded::new(&target.to_grammar(), LONGEST, choice).unwrap();
        let mut dialogue = Dialogue::new(learner, teacher, session(&mut oracle).on_event(count));

        let n0 = target.nonterminals().len();
        let (mut removed, mut positives, mut longest) = (HashSet::new(), 0, 0_usize);
        let most_productions = |n: usize| (n * AB.len() * (n + 1).pow(2)) as u64;
        loop {
            let before = dialogue.learner.production_count();
            asked.set(0);
            let Verdict::Counterexample(found) = dialogue.step().unwrap() else { break };
            let learner = &dialogue.learner;
            let n = 1 + learner.triples().len();
            prop_assert!(found.word.len() <= LONGEST);
            if found.positive {
                (positives, longest) = (positives + 1, longest.max(found.word.len()));
                prop_assert!(positives <= n0, "Lemma 14");
                prop_assert!(n <= 1 + n0 * longest * (longest - 1) / 2, "Lemma 15");
                prop_assert!(learner.production_count() <= most_productions(n), "Proposition 6");
                let candidates = n * AB.len() * (1 + n + n * n);
                prop_assert_eq!(learner.production_count() as usize + removed.len(), candidates);
                prop_assert!(removed.iter().all(|production| !learner.has_production(production)));
            } else {
                let refutation = learner.last_refutation().unwrap();
                let mut model = |n: Nonterminal, x: &[u32]| learner.in_model(n, x, &mut referee);
                prop_assert!(refutation.holds(&mut model).unwrap(), "Lemma 12");
                prop_assert_eq!(learner.production_count(), before - 1);
                prop_assert!(!learner.has_production(&refutation.production));
                prop_assert!(removed.insert(refutation.production.clone()));
                // The dialogue's own check of the counterexample is one query more.
                prop_assert!(asked.get() <= found.word.len().pow(2) + 1, "Lemma 13");
            }
        }
        let m = most_productions(1 + n0 * longest * longest.saturating_sub(1) / 2);
        prop_assert!(dialogue.session.statistics().rounds <= n0 as u64 + m + 1, "Theorem 5");

        let learned = dialogue.learner.hypothesis().grammar();
        prop_assert!(Cyk::from_grammar(&learned, usize::MAX).is_ok(), "2-standard form");
        let parser = Parser::new(&learned);
        for x in all_words(LONGEST) {
            prop_assert_eq!(parser.accepts(&x).unwrap(), derives(&target, SimpleGrammar::START, &x));
        }
    }
}

#[test]
fn the_triples_of_aabb_are_the_papers() {
    let target = grammar(r#"s ::= "a" s? "b""#);
    let learner = given(&word("aabb"), &mut session(&mut Parser::new(&target)));
    let text = |part: &[u32]| target.terminals().join(part);
    let triples =
        learner.triples().map(|(_, Triple { r, s, t })| [r, s, t].map(|p| text(p)).join("|"));
    assert_eq!(
        Vec::from_iter(triples),
        ["a|a|bb", "a|ab|b", "a|abb|", "aa|b|b", "aa|bb|", "aab|b|"]
    );
}

#[test]
fn an_end_marker_makes_regular_languages_learnable_and_never_shows() {
    for text in [r#"s ::= "a"*"#, r#"s ::= "ab"+"#, r#"s ::= ( "a" s "b" )*"#] {
        let target = grammar(text);
        let (mut oracle, judge) = (Parser::new(&target), Parser::new(&target));
        let learner = Ishizaka::with_end_marker(TerminalKind::Chars, AB);
        let teacher = Bounded::new(&target, 12, Choice::Shortest).unwrap();
        let learned = Dialogue::new(learner, teacher, session(&mut oracle)).run().unwrap().grammar;
        assert!(Cyk::from_grammar(&learned, usize::MAX).is_ok());
        let parser = Parser::new(&learned);
        assert!(all_words(10).iter().all(|x| parser.accepts(x) == judge.accepts(x)), "{text}");
    }
}

#[test]
fn it_stops_before_the_productions_pass_the_memory_limit() {
    let mut oracle = Parser::new(&grammar(r#"s ::= "a" s? "b""#));
    let mut learner = pruned(&mut session(&mut oracle));
    for (control, n) in [(Control::new(), 100), (Control::new().max_memory(1 << 20), 4)] {
        let before = (learner.production_count(), learner.triples().len());
        let mut session = Session::new(&mut oracle, control.start());
        let long = Counterexample { word: word(&("a".repeat(n) + &"b".repeat(n))), positive: true };
        let result = learner.refine(&long, &mut session);
        assert!(matches!(result, Err(Error::Interrupted(Interrupt::Memory { .. }))));
        assert_eq!((learner.production_count(), learner.triples().len()), before);
        assert_eq!(session.statistics().queries, 0);
    }
}

#[test]
fn a_language_beyond_it_is_an_error() {
    let cases = [
        (r#"s ::= "a"*"#, r#""" needs an end marker"#),
        (r#"s ::= "c""#, r#""c" has a letter outside the alphabet"#),
        (r#"s ::= "a" | "aa" | "aaa" | "aaaa""#, "has come before"),
    ];
    for (text, message) in cases {
        let target = grammar(text);
        let teacher = Bounded::new(&target, 6, Choice::Shortest).unwrap();
        let (learner, mut oracle) = (Ishizaka::new(TerminalKind::Chars, AB), Parser::new(&target));
        let error = Dialogue::new(learner, teacher, session(&mut oracle)).run().err().unwrap();
        assert!(error.to_string().contains(message), "{text}: {error}");
    }
}
