//! The grammars and inputs that every parser is given.

use std::collections::BTreeSet;

use cfg_core::{Grammar, Symbol};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// JSON by character, without ambiguity.
const JSON: &str = r##"
    json    ::= ws value ws
    value   ::= object | array | string | number | "true" | "false" | "null"
    object  ::= "{" ws "}" | "{" members "}"
    members ::= member | members "," member
    member  ::= ws string ws ":" json
    array   ::= "[" ws "]" | "[" items "]"
    items   ::= json | items "," json
    string  ::= '"' char* '"'
    char    ::= [^"#x5C#x0-#x1F] | #x5C ( ["#x5C/bfnrt] | "u" hex hex hex hex )
    hex     ::= [0-9a-fA-F]
    number  ::= "-"? ( "0" | [1-9] [0-9]* ) ( "." [0-9]+ )? ( [eE] [+#x2D]? [0-9]+ )?
    ws      ::= [#x20#x9#xA#xD]*
"##;

pub(crate) fn json_grammar() -> Grammar {
    ebnf(JSON)
}

pub(crate) fn ebnf(text: &str) -> Grammar {
    text.parse().expect("the benchmark's grammars are well formed")
}

/// An array of random values, of at least `bytes` bytes.
pub(crate) fn json_text(bytes: usize) -> String {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut text = String::from("[");
    while text.len() < bytes {
        text += &json_value(&mut rng, 4);
        text += ",\n ";
    }
    text + "null]"
}

fn json_value(rng: &mut ChaCha8Rng, depth: usize) -> String {
    let width = 0..rng.random_range(0..7);
    match rng.random_range(0..if depth == 0 { 6 } else { 10 }) {
        0 => ["true", "false", "null"][rng.random_range(0..3)].to_owned(),
        1 => rng.random_range(-1000..100_000).to_string(),
        2 => format!("{:.4}", rng.random_range(-180.0..180.0)),
        3..6 => json_string(rng, 24),
        6 => {
            let items: Vec<_> = width.map(|_| json_value(rng, depth - 1)).collect();
            format!("[{}]", items.join(", "))
        }
        _ => {
            let member = |_| format!("{}: {}", json_string(rng, 10), json_value(rng, depth - 1));
            format!("{{{}}}", width.map(member).collect::<Vec<_>>().join(", "))
        }
    }
}

fn json_string(rng: &mut ChaCha8Rng, longest: usize) -> String {
    let letters: Vec<char> = ('a'..='z').chain("   _AT01é\n\"".chars()).collect();
    let length = rng.random_range(2..=longest);
    format!("{:?}", (0..length).filter_map(|_| letters.choose(rng)).collect::<String>())
}

/// Three in four of all rules in Chomsky form over 30 nonterminals and 4 terminals.
pub(crate) fn dense_chomsky() -> Grammar {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let bodies = (0..900).map(|i| format!("n{} n{}", i / 30, i % 30));
    let bodies: Vec<String> = bodies.chain(('a'..='d').map(|c| format!("'{c}'"))).collect();
    let rule = |head| {
        let chosen = bodies.iter().filter(|_| rng.random_ratio(3, 4)).map(String::as_str);
        format!("n{head} ::= {}\n", chosen.collect::<Vec<_>>().join(" | "))
    };
    ebnf(&(0..30).map(rule).collect::<String>())
}

/// Random rules in 2-standard form over 30 nonterminals and 4 terminals, as a learner holds them,
/// and a word of 30 terminals.
pub(crate) fn dense(rules: usize) -> (Grammar, String) {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut builder = Grammar::builder();
    let nonterminals: Vec<_> = (0..30).map(|_| builder.fresh("n")).collect();
    let leads: Vec<Symbol> = ('a'..='d').map(|c| builder.class(c.into())).collect();
    let mut chosen = BTreeSet::new();
    while chosen.len() < rules {
        let mut body = vec![leads[rng.random_range(0..4)]];
        // As among all possible rules, one in 931 has no tail and 30 have a short one.
        let draw = rng.random_range(0..931);
        let length = usize::from(draw >= 1) + usize::from(draw >= 31);
        body.extend((0..length).map(|_| Symbol::from(nonterminals[rng.random_range(0..30)])));
        chosen.insert((nonterminals[rng.random_range(0..30)], body));
    }
    chosen.into_iter().for_each(|(head, body)| _ = builder.add(head, body));
    let word = (0..30).map(|_| rng.random_range('a'..='d')).collect();
    (builder.build(nonterminals[0]).expect("every symbol is the builder's own"), word)
}
