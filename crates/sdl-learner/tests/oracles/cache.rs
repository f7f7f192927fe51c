use std::fs;

use cfg_core::TerminalKind::{Bytes, Chars};
use sdl_learner::oracle::{CacheError, OnTimeout, Program, QueryCache};
use sdl_learner::{Membership, OracleError};

use crate::{Lab, ask, numbered, word};

const VERSION_1: &str = include_str!("fixtures/cache-v1.jsonl");

fn open(lab: &Lab) -> Result<QueryCache, CacheError> {
    QueryCache::open(lab.path("cache"), Chars)
}

fn open_with(content: impl AsRef<[u8]>) -> (Lab, Result<QueryCache, CacheError>) {
    let lab = Lab::new();
    fs::write(lab.path("cache"), content).unwrap();
    let cache = open(&lab);
    (lab, cache)
}

#[test]
fn a_rerun_repeats_at_most_twenty_inputs() {
    let (lab, (inputs, expected)) = (Lab::new(), numbered(300));
    ask(&mut lab.server().cache(open(&lab).unwrap()), &inputs[..200]).unwrap();
    let mut program = lab.server().cache(open(&lab).unwrap());
    assert_eq!(ask(&mut program, &inputs).unwrap(), expected);
    for (input, &answer) in inputs.iter().zip(&expected) {
        assert_eq!(program.ask_again(&word(input)).unwrap(), answer);
    }
    assert_eq!(lab.lines("log").len(), 320);
    assert_eq!(lab.lines("cache").len(), 301);
}

#[test]
fn answers_before_a_failure_are_kept() {
    let lab = Lab::new();
    ask(&mut lab.server().cache(open(&lab).unwrap()), &["y", "boom", "quit"]).unwrap_err();
    assert_eq!(lab.lines("cache")[1..], [r#"["y",true]"#, r#"["boom",{"signal":11}]"#]);
}

#[test]
fn a_changed_oracle_is_noticed_before_anything_is_stored() {
    for command in ["true", "false"] {
        let (lab, cache) = open_with(VERSION_1);
        let mut program = Program::command(command).unwrap().cache(cache.unwrap());
        assert!(matches!(ask(&mut program, &["new"]), Err(OracleError::Changed { .. })));
        assert_eq!(fs::read_to_string(lab.path("cache")).unwrap(), VERSION_1);
    }
}

#[test]
fn version_1_opens_as_people_save_it() {
    let windows = format!("\u{FEFF}{}", VERSION_1.replace('\n', "\r\n\r\n"));
    for content in [VERSION_1, VERSION_1.trim_end(), &windows] {
        let (lab, cache) = open_with(content);
        let mut program = lab
            .command()
            .cache(cache.unwrap())
            .timeout(Program::DEFAULT_TIMEOUT, OnTimeout::Reject);
        let answers = ask(&mut program, &["yes", "no\n", "boom", "hang", "y"]).unwrap();
        assert_eq!(answers, [true, false, false, false, true]);
        assert_eq!((program.crashes().len(), program.timeouts().len()), (1, 1));
        assert_eq!(lab.lines("log"), ["yes", "no", "y"]);
        drop(program);
        assert_eq!(open(&lab).unwrap().len(), 5);
    }
}

#[test]
fn a_stored_time_out_is_asked_again_unless_time_outs_reject() {
    let (lab, cache) = open_with(VERSION_1.replace("hang", "y, in the end"));
    assert_eq!(ask(&mut lab.command().cache(cache.unwrap()), &["y, in the end"]).unwrap(), [true]);
    assert_eq!(lab.lines("cache").last().unwrap(), r#"["y, in the end",true]"#);
    assert_eq!(open(&lab).unwrap().len(), 4);
}

#[test]
fn a_file_torn_anywhere_keeps_its_whole_lines() {
    let content = format!("{VERSION_1}[\"é\",false]\n");
    let lab = Lab::new();
    for cut in 0..content.len() {
        fs::write(lab.path("cache"), &content.as_bytes()[..cut]).unwrap();
        let whole = content.bytes().take(cut + 1).filter(|&byte| byte == b'\n').count().max(1);
        assert_eq!(open(&lab).unwrap().len(), whole - 1);
        assert_eq!(lab.lines("cache"), content.lines().take(whole).collect::<Vec<_>>());
    }
}

#[test]
fn other_files_are_refused_and_left_alone() {
    let cases = [
        ("\"a seed\"\n".into(), "not a query cache"),
        ("notes without a line break".into(), "not a query cache"),
        (VERSION_1.replace("n\":1", "n\":2"), "version 2"),
        (VERSION_1.replace("false", "maybe"), "line 3 is damaged"),
        (format!("{VERSION_1}[\"yes\",false]\n"), "line 6 contradicts"),
    ];
    for (content, message) in cases {
        let (lab, cache) = open_with(&content);
        assert!(cache.unwrap_err().to_string().contains(message), "{message}");
        assert_eq!(fs::read_to_string(lab.path("cache")).unwrap(), content);
    }
    let (lab, held) = open_with(VERSION_1);
    assert!(matches!(open(&lab), Err(CacheError::Busy)));
    drop(held);
    assert!(matches!(QueryCache::open(lab.path("cache"), Bytes), Err(CacheError::Inputs { .. })));
}
