//! Languages with tokens, which the general learner takes on.

use cfg_core::run::{Control, StopReason};
use cfg_core::{Condition, Grammar, Parser, Sampler};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use sdl_learner::{Caveat, Learned, Options, learn, learn_with};

use crate::{accepts, oracle};

pub(crate) const LEXER: &str = r##"
NAME ::= [a-z_] [a-z_0-9]*
NUMBER ::= [0-9]+ ( "." [0-9]+ )?
STRING ::= '"' [^"#x0A]* '"'
SPACE ::= [#x20#x09#x0A]+ -> skip
COMMENT ::= "//" [^#x0A]* -> skip"##;

pub(crate) const EXPRESSIONS: &str = r#"
value ::= operand ( ( "+" | "-" | "*" | "==" | "<" ) operand )*
operand ::= NAME | NUMBER | STRING | "(" value ")" | "!" operand | NAME "(" values? ")" | "[" values? "]"
values ::= value ( "," value )*"#;

pub(crate) fn with_tokens(rules: &str, lexer: &str) -> Grammar {
    format!("/* elenchus-ebnf: 2 */\n{rules}\n@terminals {lexer}").parse().unwrap()
}

pub(crate) fn script() -> Grammar {
    let statements = r#"
        block ::= statement*
        statement ::= "let" NAME "=" value ";" | "while" value "{" block "}" | "break" ";"
            | "if" value "{" block "}" ( "else" "{" block "}" )? | "unveil" value ";""#;
    with_tokens(&[statements, EXPRESSIONS].concat(), LEXER)
}

pub(crate) fn samples(grammar: &Grammar, seed: u64, count: usize) -> Vec<String> {
    Sampler::new(grammar, seed).unwrap().texts().take(count).collect()
}

pub(crate) fn share(texts: &[String], mut is_good: impl FnMut(&str) -> bool) -> f64 {
    texts.iter().filter(|text| is_good(text)).count() as f64 / texts.len() as f64
}

pub(crate) fn recall(learned: &Learned, texts: &[String]) -> f64 {
    share(texts, oracle(&learned.grammar))
}

fn is_lua(text: &str) -> bool {
    full_moon::parse(text).is_ok()
}

fn lua_seeds() -> Vec<&'static str> {
    include_str!("../../examples/lua/seeds.lua").split("\n\n").collect()
}

#[test]
fn lua_comes_with_constructs_that_no_seed_shows() {
    let learned = learn(lua_seeds(), is_lua).unwrap();
    for text in [
        "repeat n = n - 1 until n <= 0",
        "if a then f() elseif b then g() elseif c then h() else return end",
        "t = { [k] = v; 1e-3, f = function(...) return ... end }",
        "io.write 'a' ; obj:method { 1 } [==[ ]] ]==]",
    ] {
        assert!(accepts(&learned, text), "{text} in {}", learned.grammar);
    }
    for text in ["x = = 1", "local end = 1", "if a then", "f(a,)", "a + b = c", "x = 'a"] {
        assert!(!accepts(&learned, text), "{text}");
    }
    let mut invalid = samples(&learned.grammar, 7, 500);
    invalid.retain(|text| !is_lua(text));
    assert!(invalid.len() <= 15, "{invalid:#?} from {}", learned.grammar);
    assert!(learned.grammar.to_string().lines().count() <= 110, "{}", learned.grammar);
    assert!(learned.statistics.queries <= 150_000);
    assert!(learned.statistics.diagnoses > 0 && learned.statistics.diagnosis_queries > 0);
}

#[test]
fn a_mark_that_makes_a_comment_of_the_first_line_is_an_operator_elsewhere() {
    let target: Grammar = script().to_string().replace(r#""!""#, r##""#""##).parse().unwrap();
    let mut parses = oracle(&target);
    let mut is_valid = |text: &str| {
        let first = if text.starts_with('#') { text.find('\n').unwrap_or(text.len()) } else { 0 };
        parses(&text[first..])
    };
    let mut seeds = samples(&target, 0, 50);
    seeds.push("#!/bin/script\nunveil #a;".into());
    let learned = learn(seeds, &mut is_valid).unwrap();
    assert!(recall(&learned, &samples(&target, 1, 200)) >= 0.99, "{}", learned.grammar);
    assert!(share(&samples(&learned.grammar, 2, 200), is_valid) >= 0.99, "{}", learned.grammar);
}

#[test]
fn a_stopped_run_returns_a_grammar_and_more_queries_make_none_clearly_worse() {
    let (target, mut best) = (script(), 0.0);
    let tests = samples(&target, 1, 200);
    for budget in [0, 300, 2_000, 4_000, 8_000, 16_000, 32_000] {
        let options = Options { control: Control::new().max_steps(budget), ..Options::default() };
        let learned = learn_with(samples(&target, 0, 40), oracle(&target), &options).unwrap();
        assert!(learned.statistics.queries <= budget);
        assert_eq!(
            learned.caveats.contains(&Caveat::FewQueries),
            learned.stop != StopReason::Completed
        );
        let score = recall(&learned, &tests) * learned.precision.unwrap_or(0.0);
        assert!(score >= best - 0.1, "{score} after {best}, with {budget} queries");
        best = score.max(best);
    }
    assert!(best >= 0.97, "{best}");
}

#[test]
fn break_outside_a_loop_is_a_condition_and_not_a_copy_of_the_rules() {
    let (target, mut parses) = (script(), oracle(&script()));
    let lexer = target.terminals().lexer().unwrap().clone();
    let mut is_valid = |text: &str| {
        let (mut is_loop, mut open) = (false, Vec::new());
        parses(text)
            && lexer.tokens(text).unwrap().iter().all(|token| {
                match &text[token.span.clone()] {
                    "while" => is_loop = true,
                    "{" => open.push(std::mem::take(&mut is_loop)),
                    "}" => drop(open.pop()),
                    "break" => return open.contains(&true),
                    _ => {}
                }
                true
            })
    };
    let mut seeds = samples(&target, 0, 80);
    seeds.retain(|seed| is_valid(seed));
    seeds.push("while a { if b { break; } }".into());
    let learned = learn(seeds, &mut is_valid).unwrap();
    assert!(
        matches!(learned.grammar.conditions(), [Condition::Within { .. }]),
        "{}",
        learned.grammar
    );
    assert!(accepts(&learned, "while a { if b { if c { } else { let x = 1; break; } } }"));
    let drawn = samples(&learned.grammar, 3, 500);
    assert!(drawn.iter().any(|text| text.contains("break")));
    assert!(share(&drawn, is_valid) >= 0.99);
}

#[test]
fn tags_must_match_in_a_template_of_free_text() {
    let rules = r#"
        page ::= ( TEXT | "{{" value "}}" | "{%" "block" opening "%}" page "{%" "end" closing "%}" )*
        opening ::= NAME
        closing ::= NAME"#;
    let lexer = LEXER.replace(r#"COMMENT ::= "//" [^#x0A]* -> skip"#, "TEXT ::= [^{]+");
    let rules = format!("{rules}{EXPRESSIONS}\n@same opening = closing");
    let target = with_tokens(&rules, &format!("@contextual {lexer}"));
    let learned = learn(samples(&target, 0, 60), oracle(&target)).unwrap();
    assert!(
        accepts(&learned, "Dear {{ f(a, 1) }}, (hi) {% block x %} ; {% end x %}."),
        "{}",
        learned.grammar
    );
    assert!(!accepts(&learned, "{% block x %} {% end y %}"), "{}", learned.grammar);
    assert!(!accepts(&learned, "{{ a + }}"));
    assert!(recall(&learned, &samples(&target, 1, 200)) >= 0.95);
    assert!(share(&samples(&learned.grammar, 2, 200), oracle(&target)) >= 0.97);
}

#[test]
fn a_template_gets_the_bodies_and_delimiters_that_no_seed_shows() {
    let rules = r#"
        page ::= ( TEXT | "{{" value "}}" | open "block" NAME close page open "end" close )*
        open ::= "{%" | "{%-"
        close ::= "%}" | "-%}""#;
    let lexer = LEXER.replace(r#"COMMENT ::= "//" [^#x0A]* -> skip"#, "TEXT ::= [^{]+");
    let target = with_tokens(&[rules, EXPRESSIONS].concat(), &format!("@contextual {lexer}"));
    let seed = |n| format!("<p>{{{{ f([a, \"b\"], !{n}) * 2 }}}}</p>{{% block c %}}{{% end %}}.");
    let learned = learn((0..40).map(seed), oracle(&target)).unwrap();
    let text = "{%- block a -%} Dear {{ b }}, {% block c %}hi{% end %} {% end -%}";
    assert!(accepts(&learned, text), "{}", learned.grammar);
}

fn indented_script() -> Grammar {
    let rules = r#"
        block ::= statement+
        statement ::= NAME "=" value NEWLINE | ( "if" | "loop" ) value ":" NEWLINE INDENT block DEDENT"#;
    let lexer = LEXER.replace("#x20#x09#x0A", "#x20#x09");
    with_tokens(&[rules, EXPRESSIONS].concat(), &format!(r#"@indentation "(" ")" "[" "]" {lexer}"#))
}

#[test]
fn continued_lines_and_comments_do_not_hide_indentation() {
    let target = indented_script();
    let mut seeds = samples(&target, 0, 50);
    seeds.extend((0..20).map(|n| format!("a=[\n {n}]\n")));
    seeds.push("//\na=1\n".into());
    let learned = learn(seeds, oracle(&target)).unwrap();
    assert!(accepts(&learned, "if a:\n  b = 1\n"), "{}", learned.grammar);
    assert!(!accepts(&learned, "if a:\nb = 1\n"), "{}", learned.grammar);
}

#[test]
fn indentation_nests_blocks() {
    let target = indented_script();
    let learned = learn(samples(&target, 0, 50), oracle(&target)).unwrap();
    assert!(
        accepts(&learned, "if a:\n    loop b:\n\t\tc = [1,\n2]\n    d = 1 // note\n\ne = 2"),
        "{}",
        learned.grammar
    );
    assert!(!accepts(&learned, "if a:\nb = 1\n"));
    assert!(!accepts(&learned, "a = 1\n  b = 1\n"));
    assert!(share(&samples(&learned.grammar, 2, 200), oracle(&target)) >= 0.99);
}

#[test]
fn a_backslash_that_joins_the_lines_of_a_seed_is_no_token() {
    let rules = r#"lines ::= ( NAME "=" value NEWLINE | "show" value NEWLINE )+"#;
    let lexer = LEXER.replace("#x20#x09#x0A", "#x20#x09");
    let lexer = format!(r#"@newlines "(" ")" "[" "]" {lexer} JOINT ::= #x5C #x0D? #x0A -> skip"#);
    let target = with_tokens(&[rules, EXPRESSIONS].concat(), &lexer);
    let mut seeds = samples(&target, 0, 50);
    seeds.extend(["a = \\\n  b\n".into(), "show \\\r\n1\n".into()]);
    let learned = learn(seeds, oracle(&target)).unwrap();
    assert!(accepts(&learned, "a \\\n= b\n"), "{}", learned.grammar);
    assert!(!accepts(&learned, "a = \\ \nb\n"), "{}", learned.grammar);
    assert!(share(&samples(&learned.grammar, 2, 200), oracle(&target)) >= 0.99);
}

#[test]
fn a_line_break_can_stand_for_a_semicolon() {
    let text = script().to_string().replace("@terminals", "@terminals @inserted \";\"");
    let target: Grammar = text.parse().unwrap();
    let mut seeds = samples(&script(), 0, 40);
    seeds.extend((1..6).map(|n| format!("let a = {n}\nlet b = a;\nunveil b\nbreak;\nbreak;")));
    let learned = learn(&seeds, oracle(&target)).unwrap();
    assert!(
        accepts(&learned, "while a {\n  let b = 1 +\n    2\n  break\n}"),
        "{}",
        learned.grammar
    );
    assert!(!accepts(&learned, "let b = 1 break;"));
}

#[test]
fn a_semicolon_can_be_left_out_of_a_block_and_at_the_end() {
    let text = script().to_string().replace("@terminals", "@terminals @inserted \";\" \"}\"");
    let target: Grammar =
        text.replacen("block ::=", "file ::= block EOF\nblock ::=", 1).parse().unwrap();
    let loose = |seed: &String| {
        seed.replace(";}", "}").replace("; ", "\n").trim_end_matches(';').to_owned()
    };
    let mut seeds = Vec::from_iter(samples(&script(), 0, 50).iter().map(loose));
    let mut is_valid = oracle(&target);
    seeds.retain(|seed| is_valid(seed));
    let learned = learn(&seeds, is_valid).unwrap();
    assert!(accepts(&learned, "if a { break } else { let b = 1 } unveil b"), "{}", learned.grammar);
    assert!(!accepts(&learned, "if a { break break }"));
    // The rules have the semicolons, and the lexer supplies them.
    let drawn = samples(&learned.grammar, 2, 200);
    assert!(share(&drawn, oracle(&script())) >= 0.97, "{}", learned.grammar);
}

#[test]
fn a_clause_is_no_statement_of_the_block_before_it() {
    let rules = r#"
        block ::= ( NAME "=" value ";" | "while" value "do" block "end"
            | "if" value "then" block ( "elseif" value "then" block )* ( "else" block )? "end" )*"#;
    let target = with_tokens(&[rules, EXPRESSIONS].concat(), LEXER);
    let learned = learn(samples(&target, 0, 50), oracle(&target)).unwrap();
    let text = "if a then b = 1; elseif c then elseif d then e = 2; f = 3; else g = 4; h = 5; end";
    assert!(accepts(&learned, text), "{}", learned.grammar);
    assert!(!accepts(&learned, "if a then else else end"));
    assert!(!accepts(&learned, "if a then else elseif b then end"));
    assert!(learned.grammar.to_string().lines().count() <= 25, "{}", learned.grammar);
}

#[test]
fn statements_are_found_whose_keywords_no_seed_has_or_has_elsewhere() {
    let more = r#""break" ";" | "do" "{" block "}" "while" "(" value ")" ";" | "{" block "}"
        | "try" "{" block "}" "catch" "(" NAME ")" "{" block "}" | "let" NAME "=" value "as" NAME ";""#;
    let target: Grammar = script().to_string().replace(r#""break" ";""#, more).parse().unwrap();
    let mut seeds = samples(&script(), 0, 50);
    seeds.push("{ break; }".into());
    let learned = learn(&seeds, oracle(&target)).unwrap();
    assert!(recall(&learned, &samples(&target, 1, 200)) >= 0.99, "{}", learned.grammar);
}

#[test]
fn types_nest_and_a_wildcard_can_be_an_operator_too() {
    let rules = r#"file ::= ( "let" type NAME "=" choice ";" )+
        type ::= NAME ( "<" ( type | "?" ) ">" )?
        choice ::= value ( ">>" value )? ( "?" choice ":" choice )?"#;
    let target = with_tokens(&[rules, EXPRESSIONS].concat(), &format!("@contextual {LEXER}"));
    let seeds =
        ["let a<b> c = d >> 1; // note", "let a<?> b = f([x, \"y\"], !1) * 2;", "let a b = c;"];
    let seeds = (0..40).map(|n| format!("let z n = {n};{}", seeds[n % 3]));
    let learned = learn(seeds, oracle(&target)).unwrap();
    assert!(accepts(&learned, "let a<b<c>> d = e ? 1 : 2;"), "{}", learned.grammar);
}

#[test]
fn keyword_arguments_are_items_of_their_list() {
    let calls = r#"NAME "(" ( values ( "," named )? | named )? ")""#;
    let text = script().to_string().replace(r#"NAME "(" values? ")""#, calls);
    let named = "named ::= NAME \"=\" value ( \",\" NAME \"=\" value )*\n@terminals";
    let target: Grammar = text.replace("@terminals", named).parse().unwrap();
    let learned = learn(samples(&target, 0, 50), oracle(&target)).unwrap();
    assert!(accepts(&learned, "unveil f(1, [2], a = 3, b = g(), c = 4);"), "{}", learned.grammar);
    assert!(!accepts(&learned, "unveil f(a = 3, b);"));
    assert!(learned.grammar.to_string().lines().count() <= 30, "{}", learned.grammar);
}

#[test]
fn keywords_do_not_fuse_where_names_are_single_letters() {
    let rules = r#"
        statement ::= "if" "(" sum ")" statement ( "else" statement )? | "do" statement "until" sum ";"
            | "{" statement* "}" | NAME "=" sum ";"
        sum ::= term ( ( "+" | "-" | "<" | "*" | "&" ) term )*
        term ::= NAME | NUMBER | "(" sum ")""#;
    let lexer = r#"NAME ::= [a-z]  WORD ::= [a-z] [a-z]+ -> token  NUMBER ::= [0-9]+
        SPACE ::= " "+ -> skip  COMMENT ::= "/*" [^*]* "*/" -> skip"#;
    let target = with_tokens(rules, lexer);
    let learned = learn(samples(&target, 0, 50), oracle(&target)).unwrap();
    let nested = "if(a)if(b)if(c)do d=1;until e;else f=2;else g=3;else h=4;";
    assert!(accepts(&learned, nested), "{}", learned.grammar);
    assert!(!accepts(&learned, "doif(a)b=1;until c;"), "{}", learned.grammar);
}

#[test]
fn keys_differ_and_names_are_declared_in_samples() {
    let rules = r#"
        file ::= ( "use" NAME ";" | "put" "{" ( NAME ":" ( value | "$" NAME ) ";" )* "}" )*"#;
    let target = with_tokens(&[rules, EXPRESSIONS].concat(), LEXER);
    let (lexer, mut parses) = (target.terminals().lexer().unwrap().clone(), oracle(&target));
    let mut is_valid = |text: &str| {
        parses(text) && {
            let tokens = Vec::from_iter(
                lexer.tokens(text).unwrap().into_iter().map(|token| &text[token.span]),
            );
            let (mut declared, mut keys) = (Vec::new(), std::collections::HashSet::new());
            tokens.windows(2).all(|pair| match *pair {
                ["use", name] => {
                    declared.push(name);
                    true
                }
                ["put", _] => {
                    keys.clear();
                    true
                }
                ["$", name] => declared.contains(&name),
                [key, ":"] => keys.insert(key),
                _ => true,
            })
        }
    };
    let mut seeds = samples(&target, 0, 120);
    seeds.retain(|seed| is_valid(seed));
    seeds.extend(["use a; put { k: $a; }".into(), "use bc; put { } put { x: 1; y: $bc; }".into()]);
    let learned = learn(seeds, &mut is_valid).unwrap();
    let has =
        |is_wanted: fn(&Condition) -> bool| learned.grammar.conditions().iter().any(is_wanted);
    assert!(
        has(|condition| matches!(condition, Condition::Distinct { .. })),
        "{}",
        learned.grammar
    );
    assert!(
        has(|condition| matches!(condition, Condition::Declared { .. })),
        "{}",
        learned.grammar
    );
    let drawn = samples(&learned.grammar, 3, 500);
    assert!(drawn.iter().any(|text| text.contains("$ ")));
    assert!(share(&drawn, is_valid) >= 0.99);
}

#[test]
fn a_dictionary_adds_keywords_that_are_in_no_seed() {
    let target = script();
    let mut seeds = samples(&target, 0, 120);
    seeds.retain(|seed| !seed.contains("unveil"));
    assert!(!accepts(&learn(&seeds, oracle(&target)).unwrap(), "unveil 1;"));
    let options =
        Options { dictionary: vec!["shroud".into(), "unveil".into()], ..Options::default() };
    let learned = learn_with(&seeds, oracle(&target), &options).unwrap();
    assert!(accepts(&learned, "unveil 1; let shroud = 2;"), "{}", learned.grammar);
    assert!(!accepts(&learned, "let unveil = 2;"));
}

#[test]
fn whole_files_cost_little_more_than_snippets() {
    let target = script();
    let snippets = learn(samples(&target, 0, 50), oracle(&target)).unwrap();
    let file = |seed| samples(&target, seed, 150).join("\n");
    let files = learn((0..200).map(file), oracle(&target)).unwrap();
    assert!(files.statistics.queries <= 3 * snippets.statistics.queries);
    assert!(accepts(&files, &file(1000)), "{}", files.summary());
}

#[test]
fn a_seed_that_the_grammar_rejects_is_named() {
    // No lexer has a token that counts its own letters.
    let (target, odd) = (script(), "let x = 1;   let y = 2;   \\\\");
    let mut parses = oracle(&target);
    let mut seeds = samples(&target, 0, 50);
    seeds.insert(7, odd.into());
    let learned = learn(&seeds, |text: &str| text == odd || parses(text)).unwrap();
    assert!(
        learned.caveats.iter().any(
            |caveat| matches!(caveat, Caveat::SeedsRejected { indices, .. } if indices == &[7])
        )
    );
    assert!(learned.is_approximate());
}

/// A lexer of random parts, and four rules of random rows of its tokens.
fn random_grammars() -> impl Strategy<Value = Grammar> {
    let keywords = subsequence(vec!["go", "when", "else", "end", "of", "nil", "yield"], 4);
    let marks =
        subsequence(vec!["+", "->", "=", "==", ":", "::", ".", "&", "|", "<", "?", "!", "@"], 7);
    let name = select(vec!["[a-z]+", "[a-zA-Z_] [a-zA-Z_0-9]*", "[a-z] [a-z0-9$]*"]);
    let string = select(vec![r#"'"' [^"]* '"'"#, r#""'" ( [^'#x5C#x0A] | #x5C [n'#x5C] )* "'""#]);
    let comment = select(vec![r##""#" [^#x0A]*"##, r#""%%" [^#x0A]*"#, r#""/*" [^*]* "*/""#]);
    let row = (prop::collection::vec(0..20_usize, 1..4), 0..5_usize);
    let rules = prop::collection::vec(prop::collection::vec(row, 2..5), 4);
    (keywords, marks, name, string, comment, any::<bool>(), rules).prop_map(|(keywords, marks, name, string, comment, is_caseless, rules)| {
        let literals = keywords.iter().chain(&marks).map(|text| format!("\"{text}\""));
        let others = ["NAME", "NUMBER", "STRING", "r0", "r1", "r2", "r3", "r1", "r2"].map(String::from);
        let symbols = Vec::from_iter(literals.chain(others));
        let row = |(row, wrapper): &(Vec<usize>, usize)| {
            let row = Vec::from_iter(row.iter().map(|&index| symbols[index].as_str())).join(" ");
            ["\"(\" _ \")\"", "\"[\" _ \"]\"", "\"{\" _ \"}\"", "_", "_ \",\""][*wrapper].replace('_', &row)
        };
        let rule = |(index, rows): (usize, &Vec<_>)| {
            format!("r{index} ::= {} | {}\n", symbols[11 + index % 3], Vec::from_iter(rows.iter().map(row)).join(" | "))
        };
        let rules = String::from_iter(rules.iter().enumerate().map(rule));
        let lexer = format!(
            "{}\nNAME ::= {name}\nNUMBER ::= [0-9]+\nSTRING ::= {string}\nSPACE ::= [#x20#x0A]+ -> skip\nCOMMENT ::= {comment} -> skip",
            if is_caseless { "@caseless" } else { "" }
        );
        with_tokens(&format!("file ::= ( ( r0 | r1 | r2 | r3 ) \";\" )+\n{rules}"), &lexer)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(8, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_grammars_with_random_lexers_are_learned(target in random_grammars()) {
        let seeds = samples(&target, 0, 50);
        let options = Options { control: Control::new().max_steps(60_000), ..Options::default() };
        let learned = learn_with(&seeds, oracle(&target), &options).unwrap();
        let shown = format!("{target}\nwas learned as\n{}\n{}", learned.grammar, learned.summary());
        prop_assert!(learned.grammar.terminals().lexer().is_some(), "{}", shown);
        prop_assert_eq!(recall(&learned, &seeds), 1.0, "{}", shown);
        prop_assert!(recall(&learned, &samples(&target, 1, 200)) >= 0.9, "{}", shown);
        prop_assert!(share(&samples(&learned.grammar, 2, 200), oracle(&target)) >= 0.9, "{}", shown);

        let parser = Parser::new(&learned.grammar);
        for sample in Sampler::new(&learned.grammar, 3).unwrap().samples().take(100) {
            let read = Vec::from_iter(parser.tokens(sample.text()).unwrap().iter().map(|token| token.terminal));
            prop_assert_eq!(read, sample.sentence(), "{:?} in {}", sample.text(), shown);
        }
    }
}
