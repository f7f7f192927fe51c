//! Tokens and syntax from raw examples, on small languages in several styles.

use cfg_core::run::{Control, StopReason};
use cfg_core::{Parser, Sampler};
use clause_infer::Options;
use clause_infer::syntax::{
    Inference, SyntaxError, WhiteSpace, has_nesting, has_open_classes, infer, infer_with,
};
use proptest::prelude::*;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{cases, changed};

/// Writes programs as people lay them out.
struct Author(ChaCha8Rng);

/// How a language writes `if`, `while`, their end, and the end of a simple statement.
type Style = [&'static str; 4];

const BRACES: Style = ["if (#) {", "while (#) {", "}", ";"];
const KEYWORDS: Style = ["if # then", "while # do", "end", ""];
const INDENTED: Style = ["if #:", "while #:", "", ""];

impl Author {
    fn new() -> Self {
        Self(ChaCha8Rng::seed_from_u64(5))
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices.choose(&mut self.0).unwrap()
    }

    fn name(&mut self) -> String {
        let stem = self.pick(&["item", "count", "node", "size", "key", "row", "left", "text"]);
        format!("{stem}{}", self.0.random_range(0..40))
    }

    fn expression(&mut self, depth: usize) -> String {
        match self.0.random_range(0..if depth == 0 { 4 } else { 9 }) {
            0 | 1 => self.name(),
            2 => self.0.random_range(0..500).to_string(),
            3 => format!("\"no ({} here\"", self.name()),
            4 => self.call(depth - 1),
            5 => format!("({})", self.expression(depth - 1)),
            _ => {
                let (left, right) = (self.expression(depth - 1), self.expression(depth - 1));
                format!("{left} {} {right}", self.pick(&["+", "*", "<", "=="]))
            }
        }
    }

    fn call(&mut self, depth: usize) -> String {
        let arguments: Vec<_> =
            (0..self.0.random_range(0..4)).map(|_| self.expression(depth)).collect();
        format!("{}({})", self.name(), arguments.join(", "))
    }

    fn block(&mut self, style: Style, level: usize) -> String {
        let (indent, mut text) = ("    ".repeat(level), String::new());
        for _ in 0..self.0.random_range(1..4) {
            match self.0.random_range(if level < 2 { 0 } else { 2 }..5) {
                kind @ (0 | 1) => {
                    let heading = style[kind].replace('#', &self.expression(2));
                    text += &format!("{indent}{heading}\n{}", self.block(style, level + 1));
                    text.extend((!style[2].is_empty()).then(|| format!("{indent}{}\n", style[2])));
                }
                2 => text += &format!("{indent}{}{}\n", self.call(1), style[3]),
                _ => {
                    text +=
                        &format!("{indent}{} = {}{}\n", self.name(), self.expression(2), style[3])
                }
            }
        }
        text
    }

    fn programs(&mut self, style: Style, count: usize) -> Vec<String> {
        (0..count).map(|_| self.block(style, 0)).collect()
    }

    fn log_line(&mut self) -> String {
        let [hour, minute, second] = [24, 60, 60].map(|most| self.0.random_range(0..most));
        let (level, user) = (self.pick(&["INFO", "WARN"]), self.name());
        format!(
            "{hour:02}:{minute:02}:{second:02} [{level}] {user} took {}ms",
            self.0.random_range(0..3000)
        )
    }
}

fn accepted(found: &Inference, texts: &[impl AsRef<str>]) -> usize {
    let parser = Parser::new(&found.grammar);
    texts.iter().filter(|text| parser.accepts(text.as_ref()).unwrap()).count()
}

fn samples(found: &Inference) -> Vec<String> {
    Sampler::new(&found.grammar, 1).unwrap().texts().take(1_000).collect()
}

/// Infers from 150 programs, and checks recall and its estimate on 50 others.
fn learnt(style: Style) -> Inference {
    let mut author = Author::new();
    let examples = author.programs(style, 150);
    let found = infer(&examples).unwrap();
    assert_eq!(accepted(&found, &examples), examples.len());
    let recall = accepted(&found, &author.programs(style, 50)) as f64 / 50.0;
    let estimate = found.held_out.unwrap().recall();
    assert!(
        recall >= 0.9 && (recall - estimate).abs() <= 0.1,
        "{recall} {estimate}\n{}",
        found.grammar
    );
    for rule in ["statement", "expression"] {
        assert!(found.grammar.nonterminal(rule).is_some(), "{}", found.grammar);
    }
    found
}

#[test]
fn braces_and_semicolons_make_a_free_form_language() {
    let found = learnt(BRACES);
    assert_eq!(found.white_space, WhiteSpace::Free);
    assert_eq!(accepted(&found, &["while(a){if(f(1,\"}\")){b=c*(d+2);}}"]), 1, "{}", found.grammar);
    let wrong =
        ["a = 1", "1 = a;", "a + b = 1;", "if (a) { b = 1;", "a = (1;", "while = 1;", "f(1,);"];
    assert_eq!(accepted(&found, &wrong), 0, "{}", found.grammar);
}

#[test]
fn keyword_pairs_stay_balanced() {
    let found = learnt(KEYWORDS);
    let wrong = [
        "if a then\nb = 1\n",
        "b = 1\nend\n",
        "if a do\nb = 1\nend\n",
        "while a then\nb = 1\nend\n",
    ];
    assert_eq!(accepted(&found, &wrong), 0, "{}", found.grammar);
    let lexer = found.grammar.terminals().lexer().unwrap();
    let mut deepest = 0;
    for text in samples(&found) {
        let tokens = lexer.tokens(&text).unwrap();
        let count = |word| tokens.iter().filter(|token| lexer.name(token.terminal) == word).count();
        assert_eq!(
            (count("if") + count("while"), count("(")),
            (count("end"), count(")")),
            "{text}"
        );
        deepest = count("end").max(deepest);
    }
    assert!(deepest >= 2);
}

#[test]
fn a_keyword_that_trails_a_statement_opens_nothing() {
    let mut author = Author::new();
    let found = infer((0..150).map(|_| {
        format!("{}{} if {}\n", author.block(KEYWORDS, 0), author.call(1), author.name())
    }));
    let right = ["if a then\nb = 1\nend\nf() if c\n"];
    assert_tells(
        &found.unwrap(),
        &right,
        &["if a then\nb = 1\nf() if c\n", "b = 1\nend\nf() if c\n"],
    );
}

#[test]
fn indentation_nests() {
    let found = learnt(INDENTED);
    assert_eq!(found.white_space, WhiteSpace::Lines);
    assert_eq!(accepted(&found, &["if a:\n  while b:\n   if c:\n       f()\n  d = 1\n"]), 1);
    assert_eq!(accepted(&found, &["if a:\nb = 1\n", "a = 1\n  b = 2\n", "a = 1 b = 2\n"]), 0);
}

#[test]
fn a_log_keeps_its_spacing_and_the_widths_of_its_fields() {
    let mut author = Author::new();
    let lines: Vec<String> = (0..250).map(|_| author.log_line()).collect();
    assert!(has_open_classes(lines.iter().map(String::as_str)));
    assert!(!has_open_classes(["a+a", "(a+a)+a", "the dog barks."]));
    let found = infer(&lines[..200]).unwrap();
    assert_eq!(accepted(&found, &lines), lines.len());
    for line in samples(&found) {
        let shape: String =
            line.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
        let has_start =
            ["00:00:00 [INFO] ", "00:00:00 [WARN] "].iter().any(|start| shape.starts_with(start));
        assert!(has_start && shape.contains(" took 0") && shape.ends_with("0ms"), "{line}");
    }
}

#[test]
fn blank_lines_do_not_choose_the_method() {
    let mut author = Author::new();
    let mut lines = vec![String::new(); 2_000];
    assert!(!has_nesting(&lines));
    lines.extend((0..50).map(|_| author.log_line() + " (f(x))"));
    assert!(has_open_classes(lines.iter().map(String::as_str)) && has_nesting(&lines));
}

#[test]
fn comments_are_told_from_operators() {
    let commented = |(index, text): (usize, &String)| match index % 3 {
        0 => format!("// it doesn't matter (much\n{text}"),
        1 => format!("{text}count{index}--;\n"),
        _ => text.clone(),
    };
    let found =
        infer(Author::new().programs(BRACES, 60).iter().enumerate().map(commented)).unwrap();
    assert_eq!(accepted(&found, &["a = 1; // any } thing\nb--;"]), 1, "{}", found.grammar);
    assert_eq!(accepted(&found, &["a = 1; -- any } thing\n"]), 0);
}

/// Infers from 150 programs in braces, each of which ends in a statement that `write` gives.
fn extended(write: impl Fn(&mut Author) -> String) -> Inference {
    let mut author = Author::new();
    infer((0..150).map(|_| author.block(BRACES, 0) + &write(&mut author) + "\n")).unwrap()
}

#[track_caller]
fn assert_tells(found: &Inference, right: &[&str], wrong: &[&str]) {
    for (texts, expected) in [(right, 1), (wrong, 0)] {
        for text in texts {
            assert_eq!(accepted(found, &[text]), expected, "{text}\n{}", found.grammar);
        }
    }
}

#[test]
fn an_operator_of_one_place_stays_there() {
    let found = extended(|author| {
        format!("{}({}, ...{});", author.name(), author.expression(1), author.name())
    });
    assert_tells(&found, &["f(1 + 2, ...a);"], &["a = ...b;", "f(1 + ...a);", "f(...a, 1);"]);
}

#[test]
fn parameters_are_no_arguments() {
    let found = extended(|author| {
        let names = Vec::from_iter((0..author.0.random_range(0..4)).map(|_| author.name()));
        format!(
            "function {}({}) {{\n{}}}",
            author.name(),
            names.join(", "),
            author.block(BRACES, 1)
        )
    });
    let wrong =
        ["function f(1) { a = 1; }", "function f(a + b) { a = 1; }", "function 1 { a = 1; }"];
    assert_tells(&found, &["function f(a, b, c, d, e) { g(a + 1); }"], &wrong);
}

#[test]
fn a_place_that_always_has_one_word_takes_no_other() {
    let found = extended(|author| {
        let [variable, value] = [(); 2].map(|()| author.name());
        format!("local = {value};\nexport(local) var {variable} = local.size;")
    });
    assert_tells(&found, &["export(local) var a = local.b;"], &["export(other) var a = local.b;"]);
}

#[test]
fn a_switch_holds_cases_and_is_no_block() {
    let found = extended(|author| {
        let case = |author: &mut Author| {
            format!("case {}:\n    {};\n", author.0.random_range(0..99), author.call(1))
        };
        format!("switch ({}) {{\n{}{}}}", author.expression(1), case(author), case(author))
    });
    assert_tells(&found, &["switch (a) { case 1: f(); }"], &["switch (a) { f(); }"]);
}

#[test]
fn a_colour_is_no_name() {
    let mut author = Author::new();
    let example = |_| {
        let [id, property] = [(); 2].map(|()| author.name());
        let colour = author.0.random_range(0..1 << 24);
        let rule =
            format!("#main-{id} {{\n  border-{property}: #{colour:06x};\n  font-size: 1px;\n}}");
        format!("@media {{\n{rule}\n}}\n")
    };
    let found = infer((0..100).map(example)).unwrap();
    let sheet = |value| format!("@media {{\n#a-b {{\nc-d: {value};\nfont-size: 1px;\n}}\n}}\n");
    assert_tells(&found, &[&sheet("#0af")], &[&sheet("#xyz")]);
}

#[test]
fn angle_brackets_nest_beside_comparisons_and_shifts() {
    let found = extended(|author| {
        let (mut kind, name) = (author.name(), author.name());
        for _ in 0..author.0.random_range(1..3) {
            kind = format!("{}<{kind}>", author.name());
        }
        format!("{kind} {name} = {} >> {};", author.expression(0), author.call(1))
    });
    let wrong = ["A<B<C> x = 1;", "A<1> x = 1;", "A<B> x = a > > 2;"];
    assert_tells(&found, &["A<B<C>> x = a >> 2;", "A<B> x = a < b;"], &wrong);
}

#[test]
fn a_regular_expression_hides_its_quotes_and_brackets() {
    let found = extended(|author| {
        let regex = author.pick(&[r#"/^["(]+$/"#, r"/\{\d/g", "/[a-z]*$/", "/^(?=x)/"]);
        format!("{} = {regex};", author.name())
    });
    assert_tells(&found, &[r"a = /^\(b+[}]/i;"], &["a = /(/;", "a = /b;"]);
}

#[test]
fn a_jump_is_sampled_only_in_loops() {
    let found = extended(|author| {
        let [first, second] = [(); 2].map(|()| author.expression(1));
        let guarded = format!("if ({second}) {{\n        break;\n    }}");
        let body = if author.0.random() { &guarded } else { "break;" };
        format!("while ({first}) {{\n    {body}\n}}")
    });
    let jumps = Vec::from_iter(samples(&found).into_iter().filter(|text| text.contains("break")));
    assert!(!jumps.is_empty());
    for text in jumps {
        assert!(text.find("while").is_some_and(|at| Some(at) < text.find("break")), "{text}");
    }
}

#[test]
fn the_fields_of_a_record_keep_their_number() {
    let mut author = Author::new();
    let mut version = || {
        let mut text = author.0.random_range(0..300).to_string();
        while author.0.random_bool(0.6) {
            text += &format!(".{}", author.0.random_range(0..300));
        }
        text
    };
    let found = infer((0..200).map(|_| format!("from {} {}", version(), version()))).unwrap();
    assert_tells(&found, &["from 1.2.3.4.5.6 7"], &["from 1.2", "from 1.2 3.4 5.6"]);
}

#[test]
fn order_and_repeats_change_nothing() {
    let examples = Author::new().programs(KEYWORDS, 30);
    let [once, twice] = [infer(&examples), infer(examples.iter().rev().chain(&examples))];
    assert_eq!(once.unwrap().grammar.to_string(), twice.unwrap().grammar.to_string());
    assert_eq!(infer([" ", ""]).unwrap_err(), SyntaxError::Empty);
}

#[test]
fn deep_examples_and_runs_cut_short_are_still_accepted() {
    let mut examples = Author::new().programs(BRACES, 20);
    examples.push(format!("a = {}1{};", "(".repeat(1_000), ")".repeat(1_000)));
    let found = infer_with(
        &examples,
        &changed::<Options>(|options| options.control = Control::new().max_steps(3)),
    )
    .unwrap();
    assert!(found.stop != StopReason::Completed && found.held_out.is_none());
    assert_eq!(accepted(&found, &examples), examples.len());
}

/// A scanner that looked for the closer of each of these openers would take many minutes.
#[test]
fn a_long_line_of_openers_that_never_close_is_read_in_linear_time() {
    for opener in ["\\\"a", "a<", "/["] {
        let example = opener.repeat(100_000) + "#";
        let found = infer([&example]).unwrap();
        assert_eq!(accepted(&found, &[&example]), 1, "{opener}");
    }
}

const PIECES: [&str; 40] = [
    "a", "b1", "if", "end", "else", "int", "é", "0", "1.5e3", "0x1F", "08", " ", " ", " ", "\n",
    "\n  ", "\r\n", "\t", "(", ")", "{", "}", "[", "]", ";", ",", ":", "?", "=", "-", ".", "*",
    "\"", "'", "\\", "// ", "/*", "$", "f\"{x}\"", "\u{0}",
];

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn any_examples_are_accepted_also_after_saving(
        examples in prop::collection::vec(prop::collection::vec(prop::sample::select(&PIECES[..]), 1..16), 1..8),
    ) {
        let mut examples: Vec<String> = examples.into_iter().map(|pieces| pieces.concat()).collect();
        examples.retain(|text| !text.trim().is_empty());
        prop_assume!(!examples.is_empty());
        let mut found = infer(&examples).unwrap();
        found.grammar = found.grammar.to_string().parse().unwrap();
        prop_assert_eq!(accepted(&found, &examples), examples.len(), "{}", found.grammar);
    }
}
