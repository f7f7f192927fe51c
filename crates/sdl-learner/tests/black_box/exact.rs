//! Simple languages come out exactly, which is proved against a grammar that the learner never sees.

use cfg_core::equivalence::{Comparison, compare};
use cfg_core::{Grammar, RangeSet, TerminalKind};
use regex_syntax::hir::{Class, HirKind};
use sdl_learner::oracle::{Bytes, Counted};
use sdl_learner::{Learned, Membership, Options, learn, learn_with};

use crate::{JSON_SEEDS, accepts, is_json, oracle};

#[track_caller]
pub(crate) fn assert_exact(learned: &Learned, target: &Grammar) {
    assert!(!learned.is_approximate(), "{}", learned.summary());
    for grammar in [&learned.raw, &learned.grammar] {
        let comparison = compare(grammar, target).unwrap();
        assert!(matches!(comparison, Comparison::Equivalent), "{comparison:?}\n{grammar}");
    }
}

#[track_caller]
pub(crate) fn assert_learns(target: &str, seeds: &[&str], most_queries: u64) {
    let target: Grammar = target.parse().unwrap();
    let learned = learn(seeds, oracle(&target)).unwrap();
    assert_exact(&learned, &target);
    assert!(learned.statistics.queries <= most_queries, "{}", learned.summary());
}

fn json() -> Grammar {
    include_str!("languages/json.ebnf").parse().unwrap()
}

#[test]
fn json_from_different_seeds() {
    let pretty = "{\n\t\"user\": {\n\t\t\"admin\": false,\n\t\t\"score\": 9.75\n\t},\n\t\"tags\": [\"x\", null, true]\n}\n";
    let sets: [&[&str]; 6] = [
        &JSON_SEEDS,
        // One record shows neither a value as a whole input nor a record inside another.
        &[r#"{"a": [true, false, null, 1]}"#],
        &[r#"{"a":"54A30D97862E"}"#, "[true,false,null]"],
        // No escape, exponent, sign or white space.
        &["{\"a\":1}", "[1,2]", "true", "false", "null", "\"text\""],
        &[pretty],
        &["[{\"é\":\"\\n\"},{\"n\":-0.1E+2}]", "{\"t\":true,\"f\":false,\"z\":null}", "[]", "0"],
    ];
    for seeds in sets {
        let learned = learn(seeds, is_json).unwrap();
        assert_exact(&learned, &json());
        assert!(learned.statistics.queries <= 30_000, "{}", learned.summary());
        assert!(learned.grammar.to_string().lines().count() <= 40, "{}", learned.grammar);
        assert!(accepts(&learned, "\"é𝄞\""));
    }
}

#[test]
fn json_from_one_long_seed() {
    let row = |n: usize| {
        format!(
            r#"{{"n": {n}, "share": -{n}.5e-2, "seen": [true, false, null], "by": {{"name": "user\t{n}"}}}}"#
        )
    };
    let rows: Vec<String> = (0..200).map(row).collect();
    let learned =
        learn([format!(r#"{{"rows": [{}], "done": 1}}"#, rows.join(",\n  "))], is_json).unwrap();
    assert_exact(&learned, &json());
    assert!(learned.statistics.queries <= 40_000, "{}", learned.summary());
}

#[test]
fn arithmetic() {
    let seeds = ["1 + 2", "x*(y-3.5)", "max(a_1, 2)/4", "-b^2"];
    assert_learns(include_str!("languages/arithmetic.ebnf"), &seeds, 15_000);
}

#[test]
fn first_order_logic() {
    let seeds =
        ["P and ~Q", "all x. (Man(x) => Mortal(x))", "some y. Loves(a, f(y))", "A or B <=> C"];
    assert_learns(include_str!("languages/logic.ebnf"), &seeds, 20_000);
}

#[test]
fn phylogenetic_trees() {
    let seeds = ["(A,B);", "(A:0.1,B:0.2,(C,D)E:5)F;", "Homo_sapiens;"];
    assert_learns(include_str!("languages/newick.ebnf"), &seeds, 8_000);
}

#[test]
fn semantic_versions() {
    let seeds = ["1.2.3", "0.10.0-alpha.1", "2.0.0+build.5", "1.0.0-rc.1+abc"];
    assert_learns(include_str!("languages/version.ebnf"), &seeds, 8_000);
}

#[test]
fn addresses_from_any_seeds() {
    let sets: [&[&str]; 4] = [
        &["1.2.3.4"],
        &["192.168.0.1", "10.0.0.1"],
        &["255.255.255.255"],
        &["8.8.4.4", "100.64.20.199"],
    ];
    for seeds in sets {
        assert_learns(include_str!("languages/address.ebnf"), seeds, 8_000);
    }
}

#[test]
fn times_of_day() {
    let seeds = ["09:30", "23:59:59", "12:00:01.25Z", "07:15+02:00"];
    assert_learns(include_str!("languages/time.ebnf"), &seeds, 10_000);
}

#[test]
fn style_sheets() {
    let seeds = [
        "p { color: red; }",
        "h, .note {\n  margin: 10px;\n  font-size: 2em;\n}\n",
        "#top { width: 50%; color: #f0a; } a:hover { content: \"x y\"; }",
    ];
    assert_learns(include_str!("languages/styles.ebnf"), &seeds, 15_000);
}

#[test]
fn scripts() {
    let seeds = [
        "set $x to 1; say $x",
        "loop 10 { say [1 $y] }",
        "when yes { say no } otherwise { set $list to [] }",
    ];
    assert_learns(include_str!("languages/script.ebnf"), &seeds, 35_000);
}

#[test]
fn a_fixed_set_of_tags() {
    let target = r#"e ::= "<a" ( "/>" | ">" c "</a>" ) | "<b" ( "/>" | ">" c "</b>" ) | "<i" ( "/>" | ">" c "</i>" )
                    c ::= ( [a-z ] | e )*"#;
    assert_learns(target, &["<a/>", "<a>x <b>y</b></a>", "<i>z</i>"], 8_000);
}

#[test]
fn letters_that_fit_alike_but_allow_different_things() {
    let roman = r#"n ::= "N" "M"? "M"? ( "CM" | "CD" | "D"? "C"? "C"? "C"? )
                         ( "XC" | "XL" | "L"? "X"? "X"? "X"? ) ( "IX" | "IV" | "V"? "I"? "I"? "I"? )"#;
    let seeds = ["NXIV", "NMCMXC", "NIII", "NDCCL", "NCD"];
    assert_learns(roman, &seeds, 8_000);
    for letters in ["НМДСЛХВИ", "01234567", "$%&*+/=?"] {
        assert_learns_renamed(roman, &seeds, "NMDCLXVI", letters);
    }
    let duration = r#"p ::= "P" ( n "Y" )? ( n "M" )? ( n "D" )? ( "T" ( n "H" )? ( n "M" )? ( n "S" )? )?
                      n ::= [0-9]+"#;
    let seeds = ["P1Y2M", "PT30M", "P3DT4H5M6S"];
    assert_learns(duration, &seeds, 8_000);
    assert_learns_renamed(duration, &seeds, "YMDTHS", "年月日時分秒");
}

#[track_caller]
fn assert_learns_renamed(target: &str, seeds: &[&str], from: &str, to: &str) {
    let rename = |text: &str| -> String {
        let renamed =
            |c| from.chars().zip(to.chars()).find(|&(old, _)| old == c).map_or(c, |(_, new)| new);
        text.chars().map(renamed).collect()
    };
    let seeds: Vec<String> = seeds.iter().map(|seed| rename(seed)).collect();
    assert_learns(&rename(target), &Vec::from_iter(seeds.iter().map(String::as_str)), 12_000);
}

#[test]
fn the_rest_of_a_script_is_tried_like_ascii() {
    assert_learns("t ::= [А-Я] [а-яё]* ( '-' [бдю] )?", &["Иван-б", "Анна"], 3_000);
}

#[test]
fn a_year_from_1970() {
    assert_learns("y ::= '19' [7-9] [0-9] | [2-9] [0-9] [0-9] [0-9]", &["2018"], 4_000);
}

#[test]
fn a_reserved_word() {
    let target = "p ::= s ( ';' s )*   s ::= 'if ' n ' ' s | n '=' n
                  n ::= [a-hj-z] [a-z]* | 'i' ( [a-eg-z] [a-z]* )? | 'if' [a-z]+";
    assert_learns(target, &["if a b=c;x=y", "foo=bar"], 8_000);
}

#[test]
fn a_token_of_a_megabyte() {
    let digits =
        (0..1_000_000_u64).map(|n| char::from(b"0123456789ABCDEF"[(n * n / 7 % 16) as usize]));
    let seed = format!(r#"{{"data":"{}"}}"#, String::from_iter(digits));
    let mut bytes = 0;
    let oracle = |text: &str| {
        bytes += text.len();
        is_json(text)
    };
    assert_exact(&learn([&seed, "[true,false,null]"], oracle).unwrap(), &json());
    assert!(bytes < 100 * seed.len(), "{bytes} bytes were asked");
}

#[test]
fn chemical_formulas() {
    let seeds = ["H2O", "Ca(OH)2", "C6H12O6", "K4[Fe(CN)6]"];
    assert_learns(include_str!("languages/formula.ebnf"), &seeds, 8_000);
}

/// Their letters look like keywords, so the learner skips a deletion that a witness needs.
#[test]
fn molecules_from_irregular_seeds() {
    let target = "s ::= a ( [#x2D=#.]? a | [1-9] | '(' [#x2D=#]? s ')' )*
                  a ::= [BCNOPSFIcnos] | 'Cl' | 'Br' | '[' [A-Z] [a-z]? [+#x2D]? ']'";
    let seeds = [
        "N(ClClBr#FBr#Cl(-[Th-])c.Br)",
        "[Sc]-Cl8(#Br#Br6-Br=[Bm]3)O#C([Bm]#Cl-BBrBP81cN(=S7)-[Q+])(-S94.Cl)2",
    ];
    assert_learns(target, &seeds, 20_000);
}

#[test]
fn leap_years() {
    let is_date = |text: &str| {
        let fields: Vec<&str> = text.split('-').collect();
        let is_shaped = fields.iter().map(|field| field.len()).eq([4, 2, 2]);
        if !is_shaped || !fields.concat().bytes().all(|byte| byte.is_ascii_digit()) {
            return false;
        }
        let [year, month, day] = [0, 1, 2].map(|at| fields[at].parse::<usize>().unwrap());
        let february = 28 + usize::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
        let days = [0, 31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
        days.get(month).is_some_and(|&days| (1..=days).contains(&day))
    };
    let learned = learn(["2024-02-29", "1999-12-31", "2023-01-15", "2000-06-30"], is_date).unwrap();
    let parser = cfg_core::Parser::new(&learned.grammar);
    let leap_days = (0..10_000).map(|year| format!("{year:04}-02-29"));
    let days = (0..2000).map(|n| format!("2023-{:02}-{:02}", n / 100, n % 100));
    for date in leap_days.chain(days) {
        assert_eq!(parser.accepts(date.as_str()).unwrap(), is_date(&date), "{date}");
    }
}

#[test]
fn unicode_properties_and_ranges() {
    let is_word = |text: &str| !text.is_empty() && text.chars().all(char::is_alphabetic);
    let learned = learn(["word"], is_word).unwrap();
    assert!(["Straße", "語", "ᚠ"].iter().all(|text| accepts(&learned, text)));
    assert!(!["×", "€", "٣"].iter().any(|text| accepts(&learned, text)));

    assert_learns("text ::= [a-z#xC0-#x24F]+", &["abc"], 3_000);
}

#[test]
fn unicode_categories_of_any_version() {
    let class = |pattern: &str| match regex_syntax::parse(pattern).unwrap().into_kind() {
        HirKind::Class(Class::Unicode(class)) => RangeSet::from_ranges(
            class.iter().map(|range| range.start().into()..=range.end().into()),
        ),
        _ => panic!("{pattern} is no class"),
    };
    let cases = [
        (r"[\p{Nd}&&\p{age=14.0}]", r"[\p{Nd}&&\p{age=14.0}]", "42"),
        (r"[\p{XID_Start}_]", r"\p{XID_Continue}", "name"),
        (r"[\pL\p{Nl}$]", r"[\pL\p{Nl}\p{Mn}\p{Mc}\p{Nd}\p{Pc}$\x{200C}\x{200D}]", "name"),
    ];
    for (first, rest, seed) in cases {
        let mut builder = cfg_core::GrammarBuilder::new(TerminalKind::Chars);
        let [name, tail] = ["name", "tail"].map(|name| builder.nonterminal(name));
        let [first, rest, space] =
            [first, rest, r"\s"].map(|pattern| builder.class(class(pattern)));
        builder.add(name, [space, name.into()]);
        builder.add(name, [first, tail.into()]);
        builder.add(tail, [rest, tail.into()]);
        builder.add(tail, []);
        let target = builder.build(name).unwrap();
        let learned = learn([seed], oracle(&target)).unwrap();
        assert_exact(&learned, &target);
        assert!(learned.statistics.queries <= 8_000, "{}", learned.summary());
    }
}

#[test]
fn bytes_that_are_not_text() {
    let is_frame =
        |bytes: &[u8]| matches!(bytes, [0xFF, body @ .., 0] if body.iter().all(|&b| b >= 0x80));
    let options = Options { kind: TerminalKind::Bytes, ..Options::default() };
    let learned = learn_with([b"\xFF\x90\xA0\0"], Bytes(is_frame), &options).unwrap();
    let mut builder = cfg_core::GrammarBuilder::new(TerminalKind::Bytes);
    let (frame, rest) = (builder.nonterminal("frame"), builder.nonterminal("rest"));
    builder
        .rule(frame, &[&'\u{FF}', &rest])
        .rule(rest, &[&('\u{80}'..='\u{FF}'), &rest])
        .rule(rest, &[&'\0']);
    assert_exact(&learned, &builder.build(frame).unwrap());
}

#[test]
fn the_oracle_sees_only_the_alphabet() {
    let allowed: RangeSet = "ab()".chars().collect();
    let is_spelled = |text: &str| {
        assert!(text.chars().all(|c| allowed.contains(c.into())), "{text:?}");
        !text.contains("bb")
    };
    let options = Options { alphabet: Some("b()".chars().collect()), ..Options::default() };
    let learned = learn_with(["aba"], is_spelled, &options).unwrap();
    assert_exact(&learned, &"s ::= ( [a()] | 'b' [a()] )* 'b'?".parse().unwrap());
}

#[test]
fn a_prefix_free_language_keeps_no_end_marker() {
    let target: Grammar = "s ::= '(' s s ')' | 'x'".parse().unwrap();
    let learned = learn(["(x(xx))"], oracle(&target)).unwrap();
    assert_exact(&learned, &target);
    assert!(!learned.simple.unwrap().has_end_marker());
}

#[test]
fn runs_repeat_and_count_every_query() {
    let mut counted = Counted::new(is_json);
    let first = learn(JSON_SEEDS, counted.by_ref()).unwrap();
    assert_eq!(first.statistics.queries, counted.count());
    assert!(first.summary().starts_with("no counterexample found"));

    let second = learn(JSON_SEEDS, is_json).unwrap();
    assert_eq!(
        (first.grammar.to_string(), first.statistics),
        (second.grammar.to_string(), second.statistics)
    );
}
