//! Random simple grammars, and changes to them whose effect on the language is known.

use cfg_core::{
    Lead, Nonterminal, RangeSet, SimpleGrammar, SimpleRule, Tail, Terminal, TerminalKind,
};
use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub(crate) const JSON: &str = r##"
    text   ::= ws value ws
    value  ::= object | array | string | number | 'true' | 'false' | 'null'
    object ::= '{' ws ( member ( ',' ws member )* )? '}'
    member ::= string ws ':' ws value ws
    array  ::= '[' ws ( value ws ( ',' ws value ws )* )? ']'
    string ::= '"' ( [^"#x5C#x00-#x1F] | #x5C ( ["/bfnrt#x5C] | 'u' hex hex hex hex ) )* '"'
    number ::= '-'? ( '0' | [1-9] [0-9]* ) ( '.' [0-9]+ )? ( [eE] [+#x2D]? [0-9]+ )?
    hex    ::= [0-9a-fA-F]
    ws     ::= [#x20#x09#x0A#x0D]*
"##;

/// White space on both sides of each mark makes this ambiguous, and its lists recurse to the left.
pub(crate) const JSON_WITH_TOKENS: &str = r##"
    text   ::= ws value ws
    value  ::= 'true' | 'false' | 'null' | string | int frac? exp? | open items? close
             | ws '{' ws pairs? ws '}' ws
    open   ::= ws '[' ws
    close  ::= ws ']' ws
    comma  ::= ws ',' ws
    items  ::= value | items comma value
    pairs  ::= string ws ':' ws value | pairs comma pairs
    string ::= '"' char* '"'
    char   ::= [^"#x5C#x00-#x1F] | #x5C ["/bfnrt#x5C] | #x5C 'u' hex hex hex hex
    int    ::= '0' | '-0' | '-'? [1-9] [0-9]*
    frac   ::= '.' [0-9] | frac [0-9]
    exp    ::= ( 'e' | 'E' ) ( '+' | '-' | '' ) [0-9]+
    hex    ::= [0-9] | [a-f] | [A-F]
    ws     ::= ( #x20 | #x09 | #x0A | #x0D )*
"##;

type Rules = Vec<Vec<SimpleRule>>;

/// Grammars over `a`, `b` and `c`, with and without an end marker, of up to `most` nonterminals.
pub(crate) fn grammar(most: usize) -> impl Strategy<Value = SimpleGrammar> {
    (1..=most, any::<u64>()).prop_map(|(count, seed)| generate(count, seed))
}

pub(crate) fn generate(count: usize, seed: u64) -> SimpleGrammar {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    // The nonterminals below this number end with the marker.
    let ending = if rng.random() { rng.random_range(1..=count) } else { 0 };
    let mut rules = Rules::new();
    for head in 0..count {
        let mut own = Vec::new();
        let choices = [(); 3].map(|()| rng.random_range(0..4));
        for choice in 0..3 {
            let class: RangeSet =
                ('a'..='c').filter(|&c| choices[c as usize - 97] == choice).collect();
            let length =
                if ending < count { rng.random_range(0..4usize).saturating_sub(1) } else { 0 };
            let mut tail: Vec<usize> =
                (0..length).map(|_| rng.random_range(ending..count)).collect();
            tail.extend((head < ending).then(|| rng.random_range(0..ending)));
            let tail = tail.into_iter().map(Nonterminal::new).collect();
            own.extend(
                (!class.is_empty()).then_some(SimpleRule { lead: Lead::Class(class), tail }),
            );
        }
        if head < ending && (head == 0 || rng.random()) {
            own.push(SimpleRule { lead: Lead::End, tail: Tail::new() });
        }
        rules.push(own);
    }
    build(rules)
}

/// The same language, after some nonterminals are copied and some neighbours in tails are fused.
pub(crate) fn disguise(grammar: &SimpleGrammar, seed: u64) -> SimpleGrammar {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut rules = rules_of(grammar);
    for _ in 0..4 * rules.len() {
        let (head, new) = (rng.random_range(0..rules.len()), Nonterminal::new(rules.len()));
        let rule = rng.random_range(0..3);
        let Some(tail) = rules[head].get(rule).map(|r| r.tail.clone()).filter(|t| !t.is_empty())
        else {
            continue;
        };
        let from = rng.random_range(0..tail.len());
        let to = rng.random_range(from + 1..=tail.len());
        let mut fused = rules[tail[from].index()].clone();
        fused.iter_mut().for_each(|rule| rule.tail.extend_from_slice(&tail[from + 1..to]));
        rules[head][rule].tail = [&tail[..from], &[new], &tail[to..]].concat().into();
        rules.push(fused);
    }
    build(rules)
}

/// Without one of its rules for a class.
pub(crate) fn mutate(grammar: &SimpleGrammar, seed: u64) -> SimpleGrammar {
    let mut rules = rules_of(grammar);
    let own = &mut rules[seed as usize % grammar.nonterminals().len()];
    if own.first().is_some_and(|rule| rule.lead != Lead::End) {
        own.remove(0);
    }
    build(rules)
}

/// The language of one nonterminal, and whether that ends with the marker.
pub(crate) fn starting_at(grammar: &SimpleGrammar, start: Nonterminal) -> SimpleGrammar {
    let all = grammar.to_grammar();
    let mut builder = cfg_core::Grammar::builder();
    all.nonterminals().for_each(|n| _ = builder.nonterminal(all.name(n)));
    all.classes().for_each(|class| _ = builder.class(class.clone()));
    all.rules().iter().for_each(|rule| _ = builder.add(rule.head, rule.body.clone()));
    SimpleGrammar::try_from(&builder.build(start).unwrap()).unwrap()
}

/// Membership, straight from the definition.
pub(crate) fn accepts(grammar: &SimpleGrammar, word: &[Terminal]) -> bool {
    let mut stack = vec![SimpleGrammar::START];
    for next in word.iter().map(Some).chain(grammar.has_end_marker().then_some(None)) {
        let reads = |rule: &&SimpleRule| match (&rule.lead, next) {
            (Lead::Class(class), Some(&terminal)) => class.contains(terminal),
            (lead, next) => *lead == Lead::End && next.is_none(),
        };
        match stack.pop().and_then(|top| grammar.rules_of(top).iter().find(reads)) {
            Some(rule) => stack.extend(rule.tail.iter().rev()),
            None => return false,
        }
    }
    stack.is_empty()
}

fn rules_of(grammar: &SimpleGrammar) -> Rules {
    grammar.nonterminals().map(|n| grammar.rules_of(n).to_vec()).collect()
}

fn build(rules: Rules) -> SimpleGrammar {
    SimpleGrammar::new(TerminalKind::Chars, rules).unwrap()
}
