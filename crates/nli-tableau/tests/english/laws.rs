//! Generated sentences mean what their formulas mean, and no input breaks the rules.

use nli_tableau::english::{English, sentences};
use nli_tableau::{Entry, Label, Language, Options, Problem, Rules, Sign, Table, prove_with};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

const SUBJECTS: [&str; 6] = ["Okafor", "Mrs. Hughes", "Adams", "the plumber", "my cousin", "Rose"];

/// Base, third person, past, participle, gerund, and the rest of the verb phrase.
const VERBS: [[&str; 6]; 7] = [
    ["fix", "fixes", "fixed", "fixed", "fixing", " the boiler"],
    ["prune", "prunes", "pruned", "pruned", "pruning", " the vines"],
    ["resign", "resigns", "resigned", "resigned", "resigning", ""],
    ["fly", "flies", "flew", "flown", "flying", " to Lisbon"],
    ["have", "has", "had", "had", "having", " lunch"],
    ["go", "goes", "went", "gone", "going", " home"],
    ["drop", "drops", "dropped", "dropped", "dropping", " a plate"],
];

fn predicate(
    [base, third, past, participle, gerund, rest]: [&str; 6],
    tense: usize,
    not: bool,
) -> String {
    let (auxiliary, verb) = match (tense, not) {
        (0, false) => return format!("{past}{rest}"),
        (1, false) => return format!("{third}{rest}"),
        _ => [
            ("did", base),
            ("does", base),
            ("will", base),
            ("has", participle),
            ("had", participle),
            ("was", gerund),
        ][tense],
    };
    format!("{auxiliary}{} {verb}{rest}", if not { " not" } else { "" })
}

/// Frames over three clauses `{a}`, `{b}` and `{c}`, with their truth functions.
type Frame = (&'static str, fn(bool, bool, bool) -> bool);
const FRAMES: [Frame; 16] = [
    ("{a} and {b} if {c}", |a, b, c| !c || (a && b)),
    ("unless {a}, {b} and {c}", |a, b, c| a || (b && c)),
    ("either {a} or {b}, but not both", |a, b, _| a != b),
    ("although {a}, {b} or {c}", |a, b, c| a && (b || c)),
    ("{a}, {b} and {c}", |a, b, c| a && b && c),
    ("either {a}, {b}, or {c}", |a, b, c| a || b || c),
    ("{a}, but either {b} or {c}", |a, b, c| a && (b || c)),
    ("either {a} and {b}, or {c}", |a, b, c| (a && b) || c),
    ("if {a} or {b}, then {c}", |a, b, c| !(a || b) || c),
    ("if {a}, {b} and {c}", |a, b, c| !a || (b && c)),
    ("if {a}, then {b} unless {c}", |a, b, c| !a || b || c),
    ("{a} only if {b} or {c}", |a, b, c| !a || b || c),
    ("{a} if and only if {b}", |a, b, _| a == b),
    ("it is not the case that both {a} and {b}", |a, b, _| !(a && b)),
    ("it is not true that if {a}, then {b}", |a, b, _| a && !b),
    ("if it is false that {a}, then {b}", |a, b, _| a || b),
];

/// Frames over the predicates `{a}`, `{b}` and `{c}` of one subject `{s}`.
const SHARED_FRAMES: [Frame; 6] = [
    ("{s} {a} if {s} {b} and {c}", |a, b, c| a || !(b && c)),
    ("{s} {a} only if {s} {b} but {c}", |a, b, c| !a || (b && c)),
    ("{s} {a} unless {s} {b} or {c}", |a, b, c| a || b || c),
    ("{s} {a} and {b} if {s} {c}", |a, b, c| (a && b) || !c),
    ("{s} {a} and {b} unless {s} {c}", |a, b, c| (a && b) || c),
    ("if {s} {a}, {s} {b} and {c}", |a, b, c| !a || (b && c)),
];

/// The label that a truth table gives to the atom at `place`, under `function` as the premise.
fn label_by_table(function: fn(bool, bool, bool) -> bool, place: usize) -> Label {
    let rows = (0..8).map(|row| [0, 1, 2].map(|bit| row >> bit & 1 == 1));
    let values: Vec<bool> =
        rows.filter(|&[a, b, c]| function(a, b, c)).map(|row| row[place]).collect();
    match (values.contains(&true), values.contains(&false)) {
        (true, false) => Label::Entailment,
        (false, true) => Label::Contradiction,
        _ => Label::Neutral,
    }
}

/// Whether an entry holds, by expanding it down to sentences whose values are given.
fn holds(english: &English, entry: &Entry, facts: &[(String, bool)]) -> bool {
    match english.expand(entry) {
        Some(expansion) => expansion
            .branches
            .iter()
            .any(|branch| branch.iter().all(|part| holds(english, part, facts))),
        None => {
            let fact =
                facts.iter().find(|(atom, _)| english.key(atom) == english.key(&entry.sentence));
            Sign::from(fact.unwrap_or_else(|| panic!("{entry} is no atom")).1) == entry.sign
        }
    }
}

/// Expands an entry to the end, which must come within `depth` steps.
fn exhaust(english: &English, entry: &Entry, depth: usize) {
    english.negate(&entry.sentence);
    for part in english.expand(entry).into_iter().flat_map(|expansion| expansion.branches).flatten()
    {
        assert!(depth > 0, "{entry} never stops splitting");
        exhaust(english, &part, depth - 1);
    }
}

fn word() -> impl Strategy<Value = &'static str> {
    const WORDS: &str = "Ann Bob she it there dogs cat a the no any every both either neither not n't never \
        only and and or or nor but if unless then so that is are did does has will should sings sang sing \
        singing left tall in of to , , ; : \" ( ) 's ' two É İ . ? one nobody too otherwise who some all than \
        taller someone his by for x 18 over years after before as except but including respectively must \
        you your more most March 1994 between saw made was exists neither such tallest former own its";
    select(WORDS.split_whitespace().collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn splitting_keeps_the_truth_table(
        (frame, function) in select(&FRAMES[..]),
        subjects in subsequence(&SUBJECTS[..], 3).prop_shuffle(),
        verbs in [select(&VERBS[..]), select(&VERBS[..]), select(&VERBS[..])],
        tense in 0..6usize,
        negated: [bool; 3],
        values: [bool; 3],
    ) {
        let clause = |i: usize, not| format!("{} {}", subjects[i], predicate(verbs[i], tense, not));
        let sentence = (0..3).fold(frame.to_owned(), |text, i| text.replace(["{a}", "{b}", "{c}"][i], &clause(i, negated[i])));
        let facts: Vec<_> = (0..3).map(|i| (clause(i, false), values[i])).collect();
        let [a, b, c] = [0, 1, 2].map(|i| values[i] != negated[i]);
        for sign in [Sign::True, Sign::False] {
            let entry = Entry::new(&sentence, sign);
            prop_assert_eq!(holds(&English::default(), &entry, &facts), Sign::from(function(a, b, c)) == sign, "{}", entry);
        }
    }

    /// The whole prover also compares the unsplit sentence by form, which must add nothing false.
    #[test]
    fn a_sentence_gives_just_the_clauses_that_its_truth_table_does(
        (frame, function) in prop_oneof![select(&FRAMES[..]), select(&SHARED_FRAMES[..])],
        subjects in subsequence(&SUBJECTS[..], 3).prop_shuffle(),
        verbs in subsequence(&VERBS[..], 3).prop_shuffle(),
        tense in 0..2usize,
        place in 0..3usize,
    ) {
        let is_shared = frame.contains("{s}");
        let said = |i: usize| predicate(verbs[i], tense, false);
        let clause = |i: usize| format!("{} {}", subjects[if is_shared { 0 } else { i }], said(i));
        let fill = |text: String, i: usize| text.replace(["{a}", "{b}", "{c}"][i], &if is_shared { said(i) } else { clause(i) });
        let problem = Problem::new([(0..3).fold(frame.replace("{s}", subjects[0]), fill)], clause(place));
        let answer = prove_with(&problem, &English::default(), &Table::new(), &Options::default()).unwrap();
        prop_assert_eq!(answer.label(), label_by_table(function, place), "{:?}", problem);
    }

    #[test]
    fn negating_adds_and_removes_not(subject in select(&SUBJECTS[..]), verb in select(&VERBS[..]), tense in 0..6usize, not: bool) {
        let english = English::default();
        let clause = |not| format!("{subject} {}", predicate(verb, tense, not));
        prop_assert_eq!(english.key(&english.negate(&clause(not))), english.key(&clause(!not)));
    }

    #[test]
    fn sentences_lose_only_white_space(text in "[aA.!? \n\"(“é)]{0,30}") {
        let ink = |text: &str| text.split_whitespace().collect::<String>();
        prop_assert_eq!(ink(&sentences(&text).concat()), ink(&text));
    }
}

proptest! {
    #![proptest_config(config(5000))]

    #[test]
    fn any_words_stop_splitting(words in prop::collection::vec(word(), 0..10), sign: bool) {
        exhaust(&English::default(), &Entry::new(words.join(" "), sign.into()), 20);
    }

    #[test]
    fn any_words_get_a_verdict_whose_proof_replays(problem in prop::collection::vec(prop::collection::vec(word(), 1..7), 2..4)) {
        let mut premises: Vec<String> = problem.iter().map(|words| words.join(" ")).collect();
        let hypothesis = premises.pop().unwrap();
        let (problem, english, nli) = (Problem::new(premises, hypothesis), English::default(), Table::new());
        let answer = prove_with(&problem, &english, &nli, &Options::default()).unwrap();
        prop_assert!(answer.label() != Label::Undecided);
        answer.proof().into_iter().for_each(|proof| proof.check(&problem, &english, &nli).unwrap());
    }

    #[test]
    fn any_tree_stops_splitting(
        words in prop::collection::vec((
            word(),
            select(&["NOUN\tNNS", "PROPN\tNNP", "VERB\tVBZ", "VERB\tVB", "AUX\tVBD", "ADV\tRB", "DET\tDT"][..]),
            select(&["nsubj", "obj", "conj", "conj", "cc", "cc", "aux", "advcl", "mark", "advmod", "det", "pobj", "cc:preconj", "acl", "obl", "amod"][..]),
            any::<prop::sample::Index>(),
        ), 8),
        order in (1..9usize).prop_flat_map(|length| Just((0..length).collect::<Vec<_>>()).prop_shuffle()),
        sign: bool,
    ) {
        // Each word hangs on one that comes earlier in `order`.
        let row = |index: usize| {
            let (form, tags, relation, choice) = &words[index];
            let rank = order.iter().position(|&word| word == index).unwrap();
            let head = if rank == 0 { 0 } else { order[choice.index(rank)] + 1 };
            format!("{}\t{form}\t_\t{tags}\t_\t{head}\t{relation}\t_\t_\n", index + 1)
        };
        let text: String = (0..order.len()).map(row).collect();
        let sentence = English::conllu_sentences(&text).unwrap().remove(0);
        let english = English::default().with_conllu(&text).unwrap();
        exhaust(&english, &Entry::new(&sentence, sign.into()), 20);
        prove_with(&Problem::new([&sentence, "Every dog sang."], &sentence), &english, &Table::new(), &Options::default()).unwrap();
    }
}
