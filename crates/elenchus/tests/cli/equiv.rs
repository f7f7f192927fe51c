use crate::{Folder, Outcome};

fn compare(first: &str, second: &str, flags: &[&str]) -> Outcome {
    let folder = Folder::new();
    folder.write("a.ebnf", first).write("b.ebnf", second);
    folder.run(&[&["equiv", "a.ebnf", "b.ebnf"], flags].concat())
}

#[test]
fn equivalent_grammars_succeed() {
    let outcome = compare("s ::= s s | '(' s ')' | ''", "s ::= ( '(' s ')' )*", &[]);
    assert_eq!((outcome.status, outcome.stdout.as_str()), (0, "equivalent\n"));
}

#[test]
fn a_difference_is_printed_as_a_json_string() {
    let outcome = compare("s ::= 'a'+", "s ::= 'a'+ #x0A?", &[]);
    assert_eq!(outcome.status, 1);
    assert_eq!(outcome.stdout, "different: only b.ebnf derives\n\"a\\n\"\n");
}

#[test]
fn a_long_witness_is_printed_as_a_grammar() {
    let doubling: String = (1..=40).map(|i| format!("x{i} ::= x{0} x{0}\n", i - 1)).collect();
    let grammar = |last| format!("s ::= x40 {last}\n{doubling}x0 ::= 'a'");
    let outcome = compare(&grammar("[bc]"), &grammar("'b'"), &[]);
    let (heading, rules) = outcome.stdout.split_once('\n').unwrap();
    assert_eq!(heading, "different: only a.ebnf derives this word of length 1099511627777");
    assert_eq!(rules.parse::<cfg_core::Grammar>().unwrap().longest(), Some((1 << 40) + 1));
}

#[test]
fn agreement_up_to_a_length_is_not_called_equivalence() {
    let (first, second) = ("p ::= 'a' p 'a' | 'b' p 'b' | ''", "p ::= ( 'a' p 'a' | 'b' p 'b' )?");
    let outcome = compare(first, second, &["--max-length", "10", "--max-steps", "100000"]);
    assert_eq!(outcome.status, 3);
    assert_eq!(outcome.stdout, "undecided: no word shorter than 11 tells them apart\n");
}

#[test]
fn different_kinds_of_terminal_are_an_error() {
    let outcome = compare("s ::= 'a'", "/* terminals: bytes */\ns ::= 'a'", &[]);
    assert_eq!(outcome.status, 2);
    assert!(outcome.stderr.contains("reads characters and the second reads bytes"), "{outcome:?}");
}

#[test]
fn several_differences_are_listed_in_either_direction() {
    let (first, second) = ("s ::= '-'? [0-9]+", "s ::= '+'? [0-9]+ '.'?");
    let words = |flags: &[&str]| {
        let outcome = compare(first, second, flags);
        Vec::from_iter(outcome.stdout.lines().skip(1).step_by(2)).join(" ")
    };
    assert_eq!(words(&["-n", "9"]), r#""+0" "-0" "0.""#);
    assert_eq!(words(&["--only", "first"]), r#""-0""#);
    assert_eq!(compare("s ::= 'a'", "s ::= 'a'+", &["--only", "first"]).status, 3);
}

#[test]
fn grammars_with_tokens_are_compared_by_their_texts() {
    let tokens =
        |rule, name| format!("/* elenchus-ebnf: 2 */ s ::= {rule} @terminals NAME ::= {name}");
    let list = tokens("NAME ( ',' NAME )*", "[a-z]+");
    assert_eq!(compare(&list, &tokens("NAME | s ',' s", "[a-z]+"), &[]).stdout, "equivalent\n");
    let outcome = compare(&list, &tokens("NAME ( ',' NAME )*", "[a-y]+"), &[]);
    assert_eq!(outcome.stdout, "different: only a.ebnf derives\n\"z\"\n");
    assert_eq!(compare(&list, "s ::= [a-z]+ ( ',' [a-z]+ )*", &[]).status, 3);
}
