//! Lexers and side conditions in version 2 of `ebnf`.

use cfg_core::lexer::{Action, Lexer, Mode, ModeChange, Pattern, TokenRule};
use cfg_core::{Format, Grammar, GrammarBuilder};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::{all_texts, check, config, read, refuse};

const SAVED: &str = include_str!("../fixtures/version-2.ebnf");

#[test]
fn it_opens_and_prints_as_it_was_saved() {
    for text in [SAVED.to_owned(), format!("\u{FEFF}{}", SAVED.replace('\n', "\r\n"))] {
        let grammar = read(Format::Ebnf, &text);
        assert_eq!(grammar.to_string(), SAVED);
        assert_eq!(grammar.conditions().len(), 4);
        let program = "LET x = (1 /* ) */ +\n #abc)\nloop a:\n  x = `${`${x}`}`\n  break\nend a";
        check(&grammar, &[program], &["let goto = 1", "let x = #ab", "let x = 1 +\n2"]);
    }
}

#[test]
fn immediate_tokens_are_tied_to_what_precedes_them() {
    let text = "/* elenchus-ebnf: 2 */\ns ::= NAME ~\":\" ~NAME \":\"\n\n@terminals  @contextual\n\
                NAME ::= [a-z]+\nSPACE ::= \" \" -> skip\n";
    let grammar = read(Format::Ebnf, text);
    assert_eq!(grammar.to_string(), text);
    check(&grammar, &["a:b :", " a:b:"], &["a :b:", "a: b:"]);
}

#[test]
fn conditions_need_no_lexer() {
    let text = "/* elenchus-ebnf: 2 */\ns ::= a except\na ::= [ab]\nexcept ::= [ab]\n\n\
                @same a = except  @within a: s except <except>\n";
    assert_eq!(read(Format::Ebnf, text).to_string(), text);
}

#[test]
fn errors_name_the_place_and_the_cause() {
    refuse(
        Format::Ebnf,
        &[
            ("s ::= A @terminals A ::= s", "1:26: \"s\" is not defined among the terminals"),
            ("s ::= B @terminals A ::= 'a'", "1:7: \"B\" is not defined"),
            ("s ::= A @terminals A ::= 'a' -> push(M)", "1:38: there is no mode"),
            ("s ::= A @terminals A ::= 'a' -> hide", "1:33: expected token, skip"),
            ("s ::= 'a' @same s = t", "1:21: no rule of the syntax is called \"t\""),
            ("s ::= 'a' @newlines '('", "1:11: brackets come in pairs"),
            ("s ::= 'a' @start s", "1:11: there is no directive"),
            ("s ::= ~'a'", "1:7: `~` marks a token"),
        ],
    );
}

/// A spelling or a literal, then choices of its action, its modes and its change of mode.
type RandomRule = (&'static str, bool, usize, usize, usize);

fn rules() -> impl Strategy<Value = Vec<RandomRule>> {
    let spellings = vec!["'a'+", "[ab] 'b'?", "'ab'", "'b' [ab]* 'b'", "'a' s? 'b'", "' '", "'A'"];
    vec((select(spellings), any::<bool>(), 0..7_usize, 0..4_usize, 0..8_usize), 1..6)
}

fn grammar(rules: &[RandomRule], is_caseless: bool) -> Grammar {
    let mut lexer = Lexer::builder();
    if is_caseless {
        lexer.caseless();
    }
    let (first, other) = (Mode::DEFAULT, lexer.mode("an other"));
    let tokens = [
        lexer.declare("s"),
        lexer.declare("a b>"),
        lexer.declare_literal("b"),
        lexer.literal("aa"),
    ];
    let mut actions = Vec::from(tokens.map(Action::Emit));
    actions.extend([Action::Skip, Action::More, Action::Emit(lexer.declare("unused"))]);
    for &(spelling, is_special, action, modes, change) in rules {
        let fragment = lexer.fragment("s", &format!("s ::= {spelling}").parse().unwrap());
        let pattern = match (is_special, spelling) {
            (true, "'ab'") => Pattern::Literal("ab".to_owned()),
            (true, _) => (lexer.non_greedy(fragment), Pattern::Fragment(fragment)).1,
            (false, _) => Pattern::Fragment(fragment),
        };
        let modes = [&[first][..], &[first], &[other], &[first, other]][modes].to_vec();
        let mut rule = TokenRule::new("s", pattern, actions[action]).in_modes(modes);
        let changes = [ModeChange::Push(other), ModeChange::Pop, ModeChange::Set(other)];
        rule.mode_changes.extend(changes.get(change));
        lexer.rule(rule);
    }
    let mut builder = GrammarBuilder::new(lexer.build().unwrap());
    let start = builder.nonterminal("s");
    let [x, y, b, _] = tokens.map(|token| builder.class([token].into_iter().collect()));
    builder.add(start, [x, start.into()]).add(start, [y, b]).add(start, [b]).add(start, []);
    builder.build(start).unwrap()
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn a_stored_lexer_cuts_texts_alike(rules in rules(), is_caseless: bool) {
        let grammar = grammar(&rules, is_caseless);
        let stored = read(Format::Ebnf, &grammar.to_string());
        let parsers = [&grammar, &stored].map(cfg_core::Parser::new);
        for text in all_texts(&["a", "b", " ", "A"], 4) {
            let spans = [&grammar, &stored].map(|grammar| {
                let tokens = grammar.terminals().lexer().unwrap().tokens(&text).ok()?;
                Some(Vec::from_iter(tokens.into_iter().map(|token| token.span)))
            });
            prop_assert_eq!(&spans[0], &spans[1], "{:?} in\n{}", text, grammar);
            prop_assert_eq!(parsers[0].accepts(&*text), parsers[1].accepts(&*text), "{:?} in\n{}", text, grammar);
        }
    }
}

#[test]
fn a_line_break_stands_for_an_inserted_token_only_where_one_is_missing() {
    let text = r#"/* elenchus-ebnf: 2 */ s ::= ( NAME ( "+" NAME )* ";" )*
        @terminals @inserted ";"  NAME ::= [a-z]+  SPACE ::= [#x20#x0A]+ -> skip"#;
    let grammar: Grammar = text.parse::<Grammar>().unwrap().to_string().parse().unwrap();
    let parser = cfg_core::Parser::new(&grammar);
    for (text, is_valid) in
        [("a\nb\n+ c;", true), ("a +\nb;\n\nc;", true), ("a b;", false), ("a\n+;", false)]
    {
        assert_eq!(parser.accepts(text), Ok(is_valid), "{text:?}");
    }
    assert_eq!(parser.tokens("a\nb;").unwrap()[1].span, 2..2);
    assert!(
        Format::Lark.export(&grammar, "S").unwrap().losses.contains(&cfg_core::Loss::Insertion)
    );
}

#[test]
fn a_token_is_inserted_once_before_a_closer_and_before_the_end() {
    let text = r#"/* elenchus-ebnf: 2 */ s ::= t* EOF  t ::= NAME? ";" | "{" t* "}"
        @terminals @inserted ";" "}"  NAME ::= [a-z]+  SPACE ::= [#x20#x0A]+ -> skip"#;
    let grammar: Grammar = text.parse::<Grammar>().unwrap().to_string().parse().unwrap();
    let parser = cfg_core::Parser::new(&grammar);
    for text in ["a", "a; ", "{ a }", "{ { a } b } c", ""] {
        assert_eq!(parser.accepts(text), Ok(true), "{text:?}");
    }
    for text in ["a { }", "a }", "{ a", "{ a b }"] {
        assert_eq!(parser.accepts(text), Ok(false), "{text:?}");
    }
    assert_eq!(parser.tokens("{ a; }").unwrap().len(), parser.tokens("{ a }").unwrap().len());
}

#[test]
fn bullets_are_stored_sampled_and_exported() {
    let text = r#"/* elenchus-ebnf: 2 */ s ::= ( NAME NEWLINE | "-" INDENT s DEDENT )+
        @terminals @indentation @bullets "-"  NAME ::= [a-z]+  SPACE ::= " "+ -> skip"#;
    let grammar: Grammar = text.parse::<Grammar>().unwrap().to_string().parse().unwrap();
    let spelled = Format::Json.read(&Format::Json.export(&grammar, "S").unwrap().text).unwrap();
    let parser = cfg_core::Parser::new(&grammar);
    for grammar in [&grammar, &spelled] {
        assert_eq!(cfg_core::Parser::new(grammar).accepts("- - a\n    b\n  c\nd\n"), Ok(true));
        for text in cfg_core::Sampler::new(grammar, 0).unwrap().texts().take(200) {
            assert_eq!(parser.accepts(text.as_str()), Ok(true), "{text:?}");
        }
    }
    let error = text.replace("@indentation", "").parse::<Grammar>().unwrap_err();
    assert!(error.to_string().contains("needs `@indentation`"), "{error}");
}

#[test]
fn keys_that_differ_only_in_their_quotes_are_not_sampled_together() {
    let text = r#"/* elenchus-ebnf: 2 */ s ::= key key  key ::= A | B  @distinct key in s
        @terminals  A ::= "'" [ab] "'"  B ::= '"' [ab] '"'"#;
    let grammar = read(Format::Ebnf, text);
    for text in cfg_core::Sampler::new(&grammar, 0).unwrap().texts().take(50) {
        assert!(text.contains('a') && text.contains('b'), "{text}");
    }
}
