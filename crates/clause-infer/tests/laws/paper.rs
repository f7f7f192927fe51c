use std::collections::BTreeSet;

use cfg_core::run::{Control, Interrupt, Meter, StopReason};
use cfg_core::{Grammar, TerminalKind};
use clause_infer::paper::*;
use clause_infer::{Corpus, CorpusError, evaluate};
use proptest::prelude::*;
use rand::SeedableRng;
use rand::seq::IteratorRandom;

use crate::planted::WORDS;
use crate::{accepts_all, by_char, cases, changed, sentences};

const SEVEN: [&str; 7] = ["a", "a+a", "a+a+a", "(a+a+a)", "a+(a+a)", "a+a+a+a", "(a+a)+(a+a)"];
const KEEPERS: [&str; 4] =
    ["花子がネコを飼う。", "太郎がイヌを飼う。", "花子がイヌを飼う。", "太郎がネコを飼う。"];

fn set<'a>(items: impl IntoIterator<Item = &'a str>) -> BTreeSet<String> {
    items.into_iter().map(str::to_owned).collect()
}

fn listed(clauses: &Clauses) -> BTreeSet<String> {
    let line = |(head, body): (Predicate, &[Predicate])| {
        let body: Vec<_> = body.iter().map(|&part| clauses.name(part)).collect();
        format!("{} :- {}", clauses.name(head), body.join(", "))
    };
    clauses.iter().map(line).collect()
}

fn initial(examples: &[&str]) -> Clauses {
    Clauses::initial(&by_char(examples)).unwrap()
}

fn apply(operator: impl Operator, clauses: &mut Clauses) -> usize {
    operator.apply(clauses, &mut Control::new().start()).unwrap()
}

/// A new concept with these parts of examples as members.
fn concept(clauses: &mut Clauses, members: &[&str]) -> Predicate {
    let concept = clauses.concept();
    for member in members {
        let tokens: Vec<u32> = member.chars().map(u32::from).collect();
        clauses.add(concept, &[clauses.text(&tokens).unwrap()]);
    }
    concept
}

/// The paper's own operators, with concepts of `members` and extension from one fewer.
fn without_alignment(members: usize) -> Options {
    let mut operators: Vec<Box<dyn Operator>> = Vec::new();
    let sides = [Side::Right, Side::Left];
    operators.extend(sides.map(|side| Box::new(Discovery { side, members }) as _));
    operators.extend(
        sides.map(|side| Box::new(Extension { side, members: members - 1, threshold: 0.5 }) as _),
    );
    operators.push(Box::new(Merging { threshold: 0.4 }));
    operators.push(Box::new(Inclusion { threshold: 0.6 }));
    changed::<Options>(|options| options.operators = operators)
}

#[test]
fn figure_5_is_the_initial_grammar_of_its_sentence() {
    let names = [
        ("p1", "boy beats a dog"),
        ("p2", "the boy"),
        ("p3", "beats a dog"),
        ("p4", "the boy beats"),
        ("p5", "a dog"),
        ("p6", "the boy beats a"),
        ("p7", "beats a"),
        ("p8", "boy beats"),
        ("p9", "boy beats a"),
    ];
    let figure = "p1 :- boy, p3; p1 :- p8, p5; p1 :- p9, dog; p2 :- the, boy; p3 :- beats, p5; \
        p3 :- p7, dog; p4 :- p2, beats; p4 :- the, p8; p5 :- a, dog; p6 :- p2, p7; p6 :- p4, a; \
        p6 :- the, p9; p7 :- beats, a; p8 :- boy, beats; p9 :- boy, p7; p9 :- p8, a; s :- p2, p3; \
        s :- p4, p5; s :- p6, dog; s :- the, p1";
    let figure =
        names.iter().fold(figure.to_owned(), |text, (name, words)| text.replace(name, words));
    let clauses = Clauses::initial(&Corpus::new(["the boy beats a dog"], WORDS).unwrap()).unwrap();
    assert_eq!(listed(&clauses), set(figure.split("; ")));
}

#[test]
fn brackets_remove_the_parts_that_cross_them() {
    let marked = Bracketed::from_text("[i(a)][[a+a][c]]", TerminalKind::Chars).unwrap();
    let clauses = listed(&Clauses::bracketed(&marked).unwrap());
    assert_eq!(clauses.len(), 16);
    assert!(clauses.iter().filter(|clause| clause.starts_with("s :-")).eq(["s :- i(a), a+ac"]));
    assert!(clauses.iter().filter(|clause| clause.starts_with("a+ac :-")).eq(["a+ac :- a+a, c"]));
}

#[test]
fn discovery_groups_what_varies_beside_one_predicate() {
    for (side, examples, rule) in
        [(Side::Right, ["xa", "xb"], "s :- x, q1"), (Side::Left, ["ax", "bx"], "s :- q1, x")]
    {
        let mut clauses = initial(&examples);
        assert_eq!(apply(Discovery { side, members: 3 }, &mut clauses), 0);
        assert_eq!(apply(Discovery { side, members: 2 }, &mut clauses), 1);
        assert_eq!(listed(&clauses), set([rule, "q1 :- a", "q1 :- b"]));
    }
}

#[test]
fn extension_fires_at_the_share_that_the_slides_compute() {
    // Three of the concept's four members stand before `+a`.
    let mut clauses = initial(&SEVEN);
    concept(&mut clauses, &["a", "a+a", "(a+a)", "a+a+a"]);
    apply(Extension { side: Side::Left, members: 2, threshold: 0.76 }, &mut clauses);
    assert!(!listed(&clauses).contains("s :- q1, +a"));
    apply(Extension { side: Side::Left, members: 2, threshold: 0.75 }, &mut clauses);
    assert!(listed(&clauses).contains("s :- q1, +a"));
    assert!(!listed(&clauses).contains("s :- a, +a"));
}

#[test]
fn merging_needs_both_shares_and_inclusion_one() {
    let mut clauses = initial(&["abcde"]);
    let (small, large) =
        (concept(&mut clauses, &["a", "b"]), concept(&mut clauses, &["a", "b", "c", "d"]));
    assert_eq!(apply(Merging { threshold: 0.6 }, &mut clauses), 0);

    let mut included = clauses.clone();
    assert_eq!(apply(Inclusion { threshold: 0.6 }, &mut included), 1);
    assert!(included.below(large).contains(&small));

    assert_eq!(apply(Merging { threshold: 0.5 }, &mut clauses), 1);
    assert_eq!((clauses.members(small).len(), clauses.members(large).len()), (4, 0));
}

#[test]
fn seven_sentences_give_the_catalan_numbers() {
    let target: Grammar = "s ::= '(' s ')' | 'a' | s '+' s".parse().unwrap();
    for options in [Options::default(), without_alignment(3)] {
        let found = generalise_with(initial(&SEVEN), &options);
        let ranking = found.last().rank();
        let scores = evaluate(&ranking.grammar, &target, 11).unwrap().scores;
        let counts: Vec<_> = scores.iter().map(|score| (score.length, score.inferred)).collect();
        assert_eq!(
            counts,
            [(1, 1), (3, 2), (5, 5), (7, 14), (9, 42), (11, 132)],
            "{}",
            ranking.grammar
        );
        assert!(scores.iter().all(|score| score.is_exact()));
        let sizes: Vec<_> =
            found.levels.iter().map(|level| sentences(&level.grammar(), 11).len()).collect();
        assert!(matches!(sizes[..], [7, 8..196, 196]), "{sizes:?}");
    }
}

/// Twenty statements, with brackets around a sum and its semicolon as on the slides.
fn statements(target: &Grammar, seed: u64) -> String {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
    let drawn = sentences(target, 16).into_iter().choose_multiple(&mut rng, 20);
    let mark = |line: &String| {
        let (conditions, last) = line.split_at(line.rfind(')').map_or(0, |at| at + 1));
        if last == "a;" {
            line.clone()
        } else {
            format!("{conditions}[[{}][;]]", last.trim_end_matches(';'))
        }
    };
    drawn.iter().map(mark).collect::<Vec<_>>().join("\n")
}

#[test]
fn experiment_4_brackets_prevent_the_errors_of_experiment_3() {
    let target: Grammar = "s ::= e ';' | 'i(' e ')' s   e ::= 'a' | e '+' e".parse().unwrap();
    let judge = cfg_core::Parser::new(&target);
    let is_precise =
        |grammar: &Grammar| grammar.words(16).unwrap().all(|word| judge.accepts(&word).unwrap());
    for seed in 0..3 {
        let marked = Bracketed::from_text(&statements(&target, seed), TerminalKind::Chars).unwrap();
        let plain = generalise(Clauses::initial(marked.corpus()).unwrap());
        assert!(accepts_all(&plain.last().grammar(), &by_char(["a+a+i(a)a;"])));

        let grammar = generalise(Clauses::bracketed(&marked).unwrap()).last().rank().grammar;
        assert!(is_precise(&grammar));
        // The paper finds 28 of the 54 sentences.
        assert!(sentences(&grammar, 16).len() >= 28);
    }
}

fn assert_people_keep_animals(found: &Generalisation) {
    assert_eq!(sentences(&found.last().rank().grammar, 20), set(KEEPERS));
    let concepts: Vec<_> = found.hierarchy().into_iter().map(|category| category.members).collect();
    assert!(concepts.contains(&set(["花子", "太郎"])), "{concepts:?}");
    assert!(concepts.contains(&set(["ネコ", "イヌ"])), "{concepts:?}");
}

#[test]
fn the_papers_operators_need_three_examples_of_hanako_and_taro() {
    let two = generalise_with(initial(&KEEPERS[..2]), &without_alignment(2));
    assert_eq!(sentences(&two.last().grammar(), 20).len(), 2);
    assert_people_keep_animals(&generalise_with(initial(&KEEPERS[..3]), &without_alignment(2)));
}

#[test]
fn alignment_needs_two() {
    assert_people_keep_animals(&generalise(initial(&KEEPERS[..2])));
}

#[test]
fn levels_form_a_hierarchy() {
    let (dogs, others) =
        (["pochi", "shiro", "hachi"], ["tama", "mike", "piyo", "usa", "kame", "nezu"]);
    let barking = dogs.map(|name| format!("{name} barks"));
    let eating = dogs.iter().chain(&others).map(|name| format!("{name} eats"));
    let corpus = Corpus::new(eating.chain(barking), WORDS).unwrap();
    let hierarchy =
        generalise_with(Clauses::initial(&corpus).unwrap(), &without_alignment(3)).hierarchy();
    let category = hierarchy.iter().find(|category| category.members == set(dogs));
    let [animals] = category.unwrap().parents[..] else { panic!("{hierarchy:?}") };
    assert_eq!(hierarchy[animals].members, set(dogs.into_iter().chain(others)));
}

#[test]
fn known_rules_become_concepts() {
    let mut clauses = initial(&["x=1;", "x=2;", "x=12;"]);
    clauses.join(&"number ::= [0-9] [0-9]*".parse().unwrap()).unwrap();
    let grammar = generalise(clauses).last().rank().grammar;
    assert!(accepts_all(&grammar, &by_char(["x=9070;"])), "{grammar}");
    assert!(!accepts_all(&grammar, &by_char(["x=;"])));
}

#[test]
fn known_words_are_matched_by_their_text() {
    let mut clauses =
        Clauses::initial(&Corpus::new(["feed the cat", "feed the dog"], WORDS).unwrap()).unwrap();
    assert!(matches!(
        clauses.join(&"a ::= 'x'".parse().unwrap()),
        Err(InitialError::OtherTerminals { .. })
    ));
    clauses
        .join(&"/* terminals: spaces */ pet ::= 'hen' | 'dog' | 'cat'".parse().unwrap())
        .unwrap();
    let grammar = generalise(clauses).last().rank().grammar;
    assert_eq!(sentences(&grammar, 5), set(["feed the cat", "feed the dog", "feed the hen"]));
}

#[test]
fn an_operator_of_ones_own_joins_the_cycle_and_clauses_rank_by_use() {
    #[derive(Debug)]
    struct Concatenation;
    impl Operator for Concatenation {
        fn apply(&self, clauses: &mut Clauses, _: &mut Meter) -> Result<usize, Interrupt> {
            Ok(clauses.add(Predicate::START, &[Predicate::START; 2]).into())
        }
    }
    let options = changed::<Options>(|options| {
        options.operators = vec![Box::new(Concatenation)];
        options.cycles = 9;
    });
    let found = generalise_with(initial(&["a", "b", "aa", "ab", "aab"]), &options);
    assert_eq!(found.levels.len(), 2);
    let clauses = found.last();
    let ranked = clauses.rank().clauses.into_iter().map(|c| (clauses.name(c.body[0]), c.uses));
    assert!(ranked.eq([("a", 4), ("s", 3), ("b", 3)].map(|(name, uses)| (name.to_owned(), uses))));
}

#[test]
fn limits_name_the_line_or_keep_the_examples() {
    let error = Clauses::initial(&by_char(["a".to_owned(), "b".repeat(65)])).unwrap_err();
    assert_eq!(error, CorpusError::LongSentence { line: 2, length: 65, limit: 64 }.into());

    let options = changed::<Options>(|options| options.control = Control::new().max_steps(60));
    let found = generalise_with(initial(&SEVEN), &options);
    assert_eq!(found.stop, StopReason::Interrupted(Interrupt::Steps(60)));
    assert!(accepts_all(&found.last().rank_with(&options.control).grammar, &by_char(SEVEN)));
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn levels_grow_from_the_examples_and_ranking_keeps_their_languages(
        examples in prop::collection::btree_set("[abc]{1,5}", 1..6),
    ) {
        let found = generalise(Clauses::initial(&by_char(&examples)).unwrap());
        let languages: Vec<_> = found.levels.iter().map(|level| sentences(&level.grammar(), 6)).collect();
        prop_assert_eq!(&languages[0], &examples);
        prop_assert!(languages.is_sorted_by(|a, b| a.is_subset(b)));
        for (level, language) in found.levels.iter().zip(&languages) {
            prop_assert_eq!(&sentences(&level.rank().grammar, 6), language);
        }
    }
}
