//! Parsers that people use, as closures.

use std::net::Ipv6Addr;

use cfg_core::{Parser, Sampler};
use sdl_learner::{Caveat, Learned, learn};

/// The grammar and `is_valid` agree on `texts`, and on samples of the grammar.
#[track_caller]
fn assert_agrees(
    learned: &Learned,
    is_valid: impl Fn(&str) -> bool,
    texts: impl IntoIterator<Item = String>,
) {
    let parser = Parser::new(&learned.grammar);
    let samples = Sampler::new(&learned.grammar, 1)
        .unwrap()
        .take(500)
        .map(|word| learned.grammar.terminals().join(&word));
    let may_overflow = |text: &String| {
        learned.is_approximate() && text.bytes().filter(u8::is_ascii_digit).count() > 5
    };
    for text in samples.filter(|text| !may_overflow(text)).chain(texts) {
        assert_eq!(
            parser.accepts(text.as_str()).unwrap(),
            is_valid(&text),
            "{text:?}\n{}",
            learned.grammar
        );
    }
}

#[track_caller]
fn assert_only_overflows(learned: &Learned, most_lines: usize) {
    assert!(
        matches!(&learned.caveats[..], [Caveat::Limit(limit)] if limit.is_overflow),
        "{}",
        learned.summary()
    );
    assert!(learned.grammar.to_string().lines().count() <= most_lines, "{}", learned.grammar);
}

fn texts<const N: usize>(texts: [&str; N]) -> [String; N] {
    texts.map(String::from)
}

#[test]
fn bounds_of_five_digits_are_exact() {
    let numbers = || {
        (-70_000..70_000).flat_map(|n: i32| [format!("{n}"), format!("{n:+08}"), format!("{n:06}")])
    };
    let is_port = |text: &str| text.parse::<u16>().is_ok();
    let port = learn(["8080"], is_port).unwrap();
    assert_agrees(&port, is_port, numbers());
    let is_short = |text: &str| text.parse::<i16>().is_ok();
    let short = learn(["-42"], is_short).unwrap();
    assert_agrees(&short, is_short, numbers());
    assert!(!port.is_approximate() && !short.is_approximate());
}

#[test]
fn overflow_is_said_once() {
    assert_only_overflows(&learn(["8080"], |text: &str| text.parse::<u32>().is_ok()).unwrap(), 1);

    let is_version = |text: &str| semver::Version::parse(text).is_ok();
    let version = learn(["1.2.3", "0.10.0-alpha.1", "2.0.0+build.5"], is_version).unwrap();
    assert_only_overflows(&version, 8);
    assert_agrees(&version, is_version, texts(["1.0.0-0a.0+01", "1.0.0-01", "01.0.0", "1.0.0--"]));

    let is_duration = |text: &str| humantime::parse_duration(text).is_ok();
    let duration = learn(["1h 30m", "15days 2min 2s", "100ms"], is_duration).unwrap();
    assert_only_overflows(&duration, 25);
    assert_agrees(&duration, is_duration, texts(["2days 3h4min", "5 s", "1h 30", "h"]));
    assert_agrees(&duration, is_duration, texts(["2 weeks", "1year 3months", "40nanos", "7µs"]));
}

#[test]
fn timestamps_have_every_day() {
    let is_time = |text: &str| humantime::parse_rfc3339(text).is_ok();
    let learned = learn(["2018-02-14T00:28:07Z"], is_time).unwrap();
    let day = |year: u32, month: u32, day: u32| format!("{year:04}-{month:02}-{day:02}T23:59:59Z");
    let days = (1968..2030).flat_map(|year| (0..14 * 33).map(move |n| day(year, n / 33, n % 33)));
    assert_agrees(&learned, is_time, days.chain((0..10_000).map(|year| day(year, 2, 29))));
}

#[test]
fn floats() {
    let is_float = |text: &str| text.parse::<f64>().is_ok();
    let learned = learn(["3.14", "-1e10", "inf", "NaN", "infinity"], is_float).unwrap();
    assert_agrees(
        &learned,
        is_float,
        texts([".5", "5.", ".", "+.5E-07", "-INFINITY", "nan", "1e", "infin"]),
    );
    assert!(!learned.is_approximate());
}

#[test]
fn uuids() {
    let is_uuid = |text: &str| uuid::Uuid::parse_str(text).is_ok();
    let forms = |id: &str| {
        [id.to_owned(), id.replace('-', ""), format!("{{{id}}}"), format!("urn:uuid:{id}")]
    };
    let learned = learn(forms("67e55044-10b1-426f-9247-bb680e5fe0c8"), is_uuid).unwrap();
    let others = ["FFFFFFFF-0000-aAbB-cCdD-0123456789eE", "67e55044-10b1-426f-9247-bb680e5fe0cg"];
    assert_agrees(&learned, is_uuid, others.into_iter().flat_map(forms));
    assert!(!learned.is_approximate());
}

#[test]
fn ipv6_addresses() {
    let is_address = |text: &str| text.parse::<Ipv6Addr>().is_ok();
    let seeds = ["::1", "2001:db8::ff00:42:8329", "::ffff:192.0.2.1", "1:2:3:4:5:6:7:8"];
    let learned = learn(seeds, is_address).unwrap();
    let groups = |count: usize| vec!["0"; count].join(":");
    let shapes = (0..9).flat_map(|before| {
        (0..9).map(move |after| format!("{}::{}", groups(before), groups(after)))
    });
    let shapes: Vec<String> = shapes.chain((0..10).map(groups)).collect();
    let mapped = shapes.iter().map(|shape| format!("{shape}.0.0.0"));
    assert_agrees(&learned, is_address, mapped.chain(shapes.clone()));
}
