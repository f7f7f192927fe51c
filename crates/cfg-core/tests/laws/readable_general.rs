//! Rewriting any grammar for people.

use cfg_core::{
    Condition, Grammar, GrammarBuilder, Nonterminal, Parser, RangeSet, Sampler, Symbol,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{brute, random};

/// Grammars such as a learner makes: sets that nest and overlap, lists, and near copies.
fn learned() -> impl Strategy<Value = Grammar> {
    const NAMES: [&str; 5] = ["s", "t", "u", "v", "w"];
    const SHAPES: [&str; 20] = [
        "X",
        "X",
        "Y",
        "'a'",
        "'b'",
        "[ab]",
        "H ',' H",
        "H ',' X",
        "X ',' H",
        "H H",
        "H X",
        "'a' H",
        "H? 'b'",
        "X? Y",
        "X Y?",
        "'(' X? ')'",
        "X ',' Y",
        "X+",
        "X* Y",
        "( X | Y 'a' )?",
    ];
    let alternative = (select(&SHAPES[..]), select(&NAMES[..]), select(&NAMES[..]));
    vec(vec(alternative, 1..=4), NAMES.len()).prop_map(|rules| {
        let rule = |(head, alternatives): (&&str, &Vec<(&str, &str, &str)>)| {
            let spell = |(shape, x, y): &(&str, &str, &str)| {
                shape.replace('H', head).replace('X', x).replace('Y', y)
            };
            format!("{head} ::= {}\n", Vec::from_iter(alternatives.iter().map(spell)).join(" | "))
        };
        String::from_iter(NAMES.iter().zip(&rules).map(rule)).parse().unwrap()
    })
}

/// The grammar in whose words each node that a condition can see is marked by a letter at its end
/// and a `<` at its start. Those are the nodes of `named`, and of the rules that hold a tag.
fn marked(grammar: &Grammar, named: &[&str], tags: &[&str]) -> Grammar {
    fn has_tag(grammar: &Grammar, head: Nonterminal, tags: &[&str]) -> bool {
        let mut parts =
            grammar.operand(head).flatten().filter_map(|symbol| symbol.as_nonterminal());
        parts.any(|n| {
            tags.contains(&grammar.name(n))
                || (grammar.operator(n).is_some() && has_tag(grammar, n, tags))
        })
    }
    let mut builder = GrammarBuilder::new(grammar.terminals().clone());
    grammar.nonterminals().for_each(|n| _ = builder.nonterminal(grammar.name(n)));
    for rule in grammar.rules() {
        let copy = |symbol: &Symbol| match *symbol {
            Symbol::Class(class) => builder.class(grammar.class(class).clone()),
            symbol => symbol,
        };
        let mut body: Vec<Symbol> = rule.body.iter().map(copy).collect();
        let is_host = grammar.operator(rule.head).is_none() && has_tag(grammar, rule.head, tags);
        let place = named.iter().position(|&name| name == grammar.name(rule.head));
        if let Some(letter) = place.map(|place| b'A' + place as u8).or(is_host.then_some(b'>')) {
            body.insert(0, builder.class(RangeSet::single(b'<'.into())));
            body.push(builder.class(RangeSet::single(letter.into())));
        }
        builder.add(rule.head, body);
    }
    builder.build(grammar.start()).unwrap()
}

proptest! {
    #![proptest_config(random::config(400))]

    #[test]
    fn any_grammar_keeps_its_language(grammar in prop_oneof![random::grammar(), random::awkward_grammar()]) {
        let again: Grammar = grammar.readable().to_string().parse().unwrap();
        prop_assert_eq!(brute::texts(&again, 4), brute::texts(&grammar, 4), "{}\n{}", grammar, again);
    }

    #[test]
    fn a_learned_grammar_keeps_its_language(grammar in learned()) {
        let readable = grammar.readable();
        prop_assert_eq!(brute::texts(&readable, 4), brute::texts(&grammar, 4), "{}\n{}", grammar, readable);
    }

    /// A wrong proof about two bracketings would show only in words too long to list.
    #[test]
    fn each_grammar_parses_the_long_words_of_the_other(grammar in learned()) {
        let readable = grammar.readable();
        for (source, judge) in [(&grammar, &readable), (&readable, &grammar)] {
            let (sampler, parser) = (Sampler::new(source, 0).and_then(|s| s.max_length(14)), Parser::new(judge));
            for word in sampler.into_iter().flat_map(|sampler| sampler.take(30)) {
                prop_assert_eq!(parser.accepts(&word), Ok(true), "{:?}\n{}\n{}", word, grammar, readable);
            }
        }
    }

    #[test]
    fn kept_rules_keep_their_languages(grammar in learned()) {
        let kept = ["s", "u", "v"];
        let readable = grammar.readable_keeping(|name| kept.contains(&name));
        prop_assert_eq!(readable.name(readable.start()), "s");
        for name in kept.into_iter().filter(|name| readable.nonterminal(name).is_some()) {
            let of = |grammar: &Grammar| brute::texts(&grammar.with_start(grammar.nonterminal(name).unwrap()), 3);
            prop_assert_eq!(of(&readable), of(&grammar), "{}\n{}", grammar, readable);
        }
    }

    #[test]
    fn conditions_see_the_same_trees(grammar in learned(), has_tags: bool) {
        let condition = if has_tags { "@same v = w" } else { "@distinct v in w" };
        let text = format!("/* elenchus-ebnf: 2 */\n{grammar}{condition}");
        let grammar = text.parse::<Grammar>().unwrap().trim();
        let readable = grammar.readable();
        prop_assert_eq!(readable.conditions().len(), grammar.conditions().len());
        let of = |grammar: &Grammar| {
            let named = grammar.conditions().iter().flat_map(Condition::nonterminals);
            let named = Vec::from_iter(named.map(|n| grammar.name(n)));
            brute::texts(&marked(grammar, &named, if has_tags { &named } else { &[] }), 5)
        };
        prop_assert_eq!(of(&readable), of(&grammar), "{}\n{}", grammar, readable);
    }
}

fn tokens(rules: &str) -> Grammar {
    let lexer = "@terminals\nNAME ::= [a-z]+\nNUMBER ::= [0-9]+\nSPACE ::= ' '+ -> skip";
    format!("/* elenchus-ebnf: 2 */\n{rules}\n{lexer}").parse().unwrap()
}

/// The rules, without the header and the lexer.
fn rewritten(rules: &str) -> String {
    let text = tokens(rules).readable().to_string();
    Vec::from_iter(text.lines().skip(1).take_while(|line| !line.is_empty())).join("\n")
}

#[test]
fn each_step_does_what_a_person_would() {
    for (raw, expected) in [
        ("s ::= NAME | s ',' s", r#"start ::= NAME ( "," NAME )*"#),
        ("s ::= NAME | NAME ',' s", r#"start ::= NAME ( "," NAME )*"#),
        ("s ::= NAME | s s", "start ::= NAME+"),
        ("s ::= 'if' NAME | 'if' NAME 'else' NUMBER", r#"start ::= "if" NAME ( "else" NUMBER )?"#),
        ("s ::= '[' NAME ']' | '[' NUMBER '!' ']'", r#"start ::= "[" ( NAME | NUMBER "!" ) "]""#),
        (
            "s ::= 'do' NAME 'end' | 'while' NUMBER 'do' NAME 'end'",
            r#"start ::= "do" NAME "end" | "while" NUMBER "do" NAME "end""#,
        ),
        (
            "s ::= NAME | s '+' s | s '-' s | NAME '+' NAME '-' s",
            r#"expression ::= expression ( "+" | "-" ) expression | NAME"#,
        ),
        (
            "s ::= a '=' b  a ::= NAME | '(' b ')'  b ::= NAME | '(' a ')'",
            "start ::= item \"=\" item\nitem ::= NAME | \"(\" item \")\"",
        ),
        // Two bracketings of one list.
        (
            "s ::= a '=' b  a ::= u | u ',' a  b ::= u | b ',' u  u ::= NAME | '<' a '>' | '[' b ']'",
            "start ::= item_list \"=\" item_list\nitem_list ::= item ( \",\" item )*\nitem ::= NAME | \"<\" item_list \">\" | \"[\" item_list \"]\"",
        ),
        // No one alternative covers the first, but two do.
        (
            "s ::= ( NAME | NUMBER ) '=' '!' | NAME '=' '!' '!'? | NUMBER '='? '!'",
            r#"start ::= NAME "=" "!" "!"? | NUMBER "="? "!""#,
        ),
    ] {
        assert_eq!(rewritten(raw), expected);
    }
}

#[test]
fn a_programming_language_comes_out_as_its_manual_has_it() {
    let raw = "
        s ::= b?
        b ::= t | r1 | r2
        t ::= r3 | r4 | r5 | r6 | r7 | r8 | r9
        r1 ::= t b
        r2 ::= 'return' l?
        r3 ::= 'if' e 'then' b? 'end'
        r4 ::= 'if' f 'then' b? 'else' b? 'end'
        r5 ::= 'while' e 'do' b? 'end'
        r6 ::= 'function' NAME '(' n? ')' b? 'end'
        r7 ::= 'local' n '=' l
        r8 ::= 'local' n
        r9 ::= NAME '(' l? ')'
        n ::= NAME | n ',' n
        l ::= e | r10
        r10 ::= l ',' f
        e ::= NAME | NUMBER | r9 | e o f | '-' e | '(' e ')' | 'function' '(' n? ')' b? 'end'
        f ::= e | NAME o NUMBER
        o ::= '+' | '*' | '<' | '==' | 'and' | 'or'";
    let expected = r#"
block ::= statement* ( "return" expression_list? )?
statement ::= local_statement | while_statement | if_statement | call
            | "function" NAME function_body
local_statement ::= "local" name_list ( "=" expression_list )?
while_statement ::= "while" expression "do" block "end"
if_statement ::= "if" expression "then" block ( "else" block )? "end"
expression_list ::= expression ( "," expression )*
call ::= NAME "(" expression_list? ")"
function_body ::= "(" name_list? ")" block "end"
expression ::= call | expression binary_operator expression | NAME | NUMBER | "(" expression ")"
             | "-" expression | "function" function_body
binary_operator ::= "+" | "*" | "<" | "==" | "and" | "or"
name_list ::= NAME ( "," NAME )*
"#;
    assert_eq!(rewritten(raw), expected.trim());
}

#[test]
fn rules_that_conditions_name_are_called_after_their_parts() {
    let raw = "
        s ::= t+
        t ::= r1 | r2 | 'print' NAME NAME | 'return' NUMBER
        r1 ::= 'break'
        r2 ::= 'while' NAME 'do' s 'end'
        @within r1: r2";
    let text = tokens(raw).readable().to_string();
    assert!(text.contains("@within break_statement: while_statement\n"), "{text}");
}

#[test]
fn large_and_deep_grammars_do_not_grow() {
    let family = |count: usize, rule: fn(usize) -> String| {
        (0..count).map(|i| format!("n{i} ::= {}\n", rule(i))).collect::<String>()
            + &format!("n{count} ::= 'z' n0?")
    };
    for text in [
        family(500, |i| format!("'a' n{} | 'b'", i + 1)),
        family(300, |i| format!("n{0} | '(' n{i} #x{1:X}", i + 1, 0x100 + i)),
        family(200, |i| format!("n{0} n{0}", i + 1)),
        family(40, |i| format!("n{0}* 'a'? | n{i} ',' n{0}", i + 1)),
    ] {
        let grammar: Grammar = text.parse().unwrap();
        let (raw, readable) = (grammar.to_string(), grammar.readable().to_string());
        assert!(readable.len() < 3 * raw.len(), "{} from {}", readable.len(), raw.len());
    }
}
