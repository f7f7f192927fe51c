//! Concepts from corpora of several sizes and scripts, and the grammar that comes with them.

use cfg_core::run::{CancelToken, Control, Interrupt, StopReason};
use cfg_core::{Parser, TerminalKind, Tokenizer};
use clause_infer::concepts::{Concepts, Options, concepts, concepts_with};
use clause_infer::{Corpus, ask};
use proptest::prelude::*;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::{changed, seeded};

const SPACES: TerminalKind = TerminalKind::Words(Tokenizer::Spaces);

/// Sentences from a grammar in which a capital letter stands for any of its `|`-separated choices.
fn generate(rules: &[(char, &str)], count: usize) -> Vec<String> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let sentence = |_| {
        let mut text = String::from("S");
        while let Some((letter, choices)) = rules.iter().find(|rule| text.contains(rule.0)) {
            let choices: Vec<&str> = choices.split('|').collect();
            text = text.replacen(*letter, choices.choose(&mut random).unwrap(), 1);
        }
        text
    };
    (0..count).map(sentence).collect()
}

/// The best F1 of any concept against the `expected` members.
fn best_f1(found: &Concepts, expected: &[String]) -> f64 {
    let f1 = |id| {
        let members = &found.graph.concept(id).members;
        let shared = members.iter().filter(|member| expected.contains(member)).count();
        2.0 * shared as f64 / (members.len() + expected.len()) as f64
    };
    found.graph.concepts().map(f1).fold(0.0, f64::max)
}

/// Every string that one letter of a grammar stands for.
fn language(rules: &[(char, &str)], letter: char) -> Vec<String> {
    let mut strings = vec![letter.to_string()];
    for &(letter, choices) in rules {
        let expand = |text: String| -> Vec<String> {
            let all = choices.split('|').map(|choice| text.replacen(letter, choice, 1));
            all.take(if text.contains(letter) { usize::MAX } else { 1 }).collect()
        };
        strings = strings.into_iter().flat_map(expand).collect();
    }
    strings
}

const TRAVEL: &[(char, &str)] = &[
    (
        'S',
        "P zieht D nach C um|am D fährt P ab|bis D bleibt P in C|P zahlt G für W|ab D kostet W nur G mehr|\
           in C gibt es W für G heute|wir sehen P am D wieder|von C bringt P uns W mit|etwa G reichen bis D aus",
    ),
    ('D', "O M|nächsten T|T darauf"),
    ('G', "N euro|usd N|N franken"),
    ('O', "ersten|zweiten|dritten|vierten|fünften|sechsten"),
    ('M', "mai|juni|juli|august"),
    ('T', "montag|dienstag|mittwoch|freitag|samstag"),
    ('N', "5|10|15|20|30|45|60|90"),
    ('P', "anna|bernd|clara|dirk|eva|frau holle|herr lehmann"),
    ('C', "ulm|bonn|jena|kiel|bad tölz|sankt gallen|new york"),
    ('W', "brot|käse|tee|honig|wein|rote grütze"),
];

fn travel() -> Corpus {
    Corpus::new(generate(TRAVEL, 6_000), SPACES).unwrap()
}

#[test]
fn names_dates_and_prices_are_found_and_get_rules_over_classes() {
    let found = concepts(&travel());
    for letter in ['P', 'C', 'W', 'D', 'G'] {
        let f1 = best_f1(&found, &language(TRAVEL, letter));
        assert!(f1 >= 0.9, "{letter}: {f1}");
    }
    let grammar = found.grammar();
    let is_over_class = |rule: &cfg_core::Rule| {
        let is_concept =
            |symbol: &cfg_core::Symbol| matches!(symbol, cfg_core::Symbol::Nonterminal(_));
        rule.head != grammar.start() && rule.body.len() > 1 && rule.body.iter().any(is_concept)
    };
    assert!(grammar.rules().iter().any(is_over_class));

    let parser = Parser::new(&grammar);
    let unseen = generate(TRAVEL, 6_200).split_off(6_000);
    assert!(unseen.iter().all(|sentence| parser.accepts(sentence.as_str()).unwrap()));
    assert!(!parser.accepts("ulm zahlt anna für ersten mai").unwrap());
}

#[test]
fn unsegmented_japanese_works_by_character() {
    let rules = [
        (
            'S',
            "PがAを飼う。|PはCに住んでいる。|CでPがFを食べた。|AはFが好きだ。|昨日Pと会った。|\
               Cから来たAが鳴く。|Fを作るのはPです。|PのAはCへ逃げた。",
        ),
        ('P', "花子|太郎|次郎|京子|山田さん|田中さん|先生"),
        ('A', "ネコ|イヌ|ウサギ|インコ|金魚|ハムスター"),
        ('C', "東京|京都|大阪|奈良|山口|名古屋|北海道"),
        ('F', "寿司|うどん|カレー|天ぷら|りんご|焼き魚"),
    ];
    let found = concepts(&Corpus::new(generate(&rules, 3_000), TerminalKind::Chars).unwrap());
    for letter in ['P', 'A', 'C', 'F'] {
        let f1 = best_f1(&found, &language(&rules, letter));
        assert!(f1 >= 0.85, "{letter}: {f1}");
    }
}

#[test]
fn two_sentences_give_people_who_keep_animals() {
    let corpus =
        Corpus::new(["花子がネコを飼う。", "太郎がイヌを飼う。"], TerminalKind::Chars).unwrap();
    let found = concepts(&corpus);
    let [people, animals] = ["花子/太郎", "ネコ/イヌ"].map(|name| found.graph.find(name).unwrap());
    assert_eq!(found.graph.concepts().len(), 2);
    assert_eq!(ask(&found.graph, "太郎とネコ").unwrap().answers[0].choices, [people, animals]);
    let parser = Parser::new(&found.grammar());
    assert!(parser.accepts("花子がイヌを飼う。").unwrap());
    assert!(!parser.accepts("ネコが花子を飼う。").unwrap());
}

#[test]
fn a_few_dozen_sentences_are_enough_for_words() {
    let rules = [
        ('S', "P feeds the A|the A sleeps in C|P lives in C|P walks to C"),
        ('P', "ann|bob|cy|di"),
        ('A', "cat|dog|hen|pig"),
        ('C', "rome|oslo|lima|baku"),
    ];
    let found = concepts(&Corpus::new(generate(&rules, 40), SPACES).unwrap());
    for letter in ['P', 'A', 'C'] {
        assert_eq!(best_f1(&found, &language(&rules, letter)), 1.0, "{letter}");
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let corpus = travel();
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let found = pool.install(|| concepts(&corpus));
        (found.graph.to_json(), found.grammar().to_string())
    });
    assert_eq!(one, three);
}

#[test]
fn a_cancelled_run_still_gives_concepts_of_words() {
    let token = CancelToken::new();
    token.cancel();
    let options = changed::<Options>(|options| options.control = Control::new().cancel_with(token));
    let found = concepts_with(&travel(), &options);
    assert_eq!(found.stop, StopReason::Interrupted(Interrupt::Cancelled));
    assert!(best_f1(&found, &language(TRAVEL, 'N')) >= 0.9);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn the_grammar_accepts_every_example_and_every_member_is_in_the_corpus(
        lines in prop::collection::vec("[a-f1]{1,9}", 1..40),
        max_concepts in 0..12usize,
    ) {
        let corpus = Corpus::new(&lines, TerminalKind::Chars).unwrap();
        let found = concepts_with(&corpus, &changed::<Options>(|options| options.max_concepts = max_concepts));
        let parser = Parser::new(&found.grammar());
        prop_assert!(lines.iter().all(|line| parser.accepts(line.as_str()).unwrap()));
        prop_assert!(found.graph.concepts().len() <= max_concepts);
        for member in found.graph.concepts().flat_map(|id| &found.graph.concept(id).members) {
            prop_assert!(lines.iter().any(|line| line.contains(member)));
        }
    }
}
