//! The grammars and inputs that every parser is given.

use std::collections::BTreeSet;

use cfg_core::{Grammar, Symbol};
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
