use std::fs;

use cfg_core::TerminalKind::{Bytes, Chars};
use cfg_core::run::Control;
use sdl_learner::oracle::{
    CacheError, CachePolicy, Counted, OnTimeout, Program, QueryCache, Stored, sift,
};
use sdl_learner::{Error, Membership, OracleError, Session};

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
fn a_rerun_repeats_only_its_spot_checks() {
    let (lab, (inputs, expected)) = (Lab::new(), numbered(300));
    let confirm = |program: &mut Program| {
        program.consult(&[&word("0y")], CachePolicy::Confirmed, &mut |_, _| {})
    };
    let mut program = lab.server().cache(open(&lab).unwrap());
    ask(&mut program, &inputs[..200]).unwrap();
    confirm(&mut program).unwrap();
    drop(program);
    let mut program = lab.server().cache(open(&lab).unwrap());
    assert_eq!(ask(&mut program, &inputs).unwrap(), expected);
    confirm(&mut program).unwrap();
    assert_eq!(lab.lines("log").len(), 200 + 1 + 16 + 100);
}

#[test]
fn answers_before_a_failure_are_kept() {
    let lab = Lab::new();
    ask(&mut lab.server().cache(open(&lab).unwrap()), &["y", "boom", "quit"]).unwrap_err();
    assert_eq!(lab.lines("cache")[2..], [r#"["y",true]"#, r#"["boom",{"signal":11}]"#]);
}

/// Asks about 200 inputs and `-1`, and gives the last answer and the number of real queries.
fn rerun(lab: &Lab, cache: QueryCache) -> (bool, u64) {
    let (mut program, mut inputs) = (lab.server().cache(cache), numbered(200).0);
    inputs.insert(100, "-1".into());
    (ask(&mut program, &inputs).unwrap()[100], program.queries())
}

#[test]
fn answers_serve_only_the_program_that_gave_them() {
    let lab = Lab::new();
    let old = fs::read_to_string(lab.path("server")).unwrap();
    let install = |script: &str| fs::write(lab.path("server"), script).unwrap();
    assert_eq!(rerun(&lab, open(&lab).unwrap()), (false, 201));
    install(&old.replace("*y*)", "*y*|*-1*)"));
    assert_eq!(rerun(&lab, open(&lab).unwrap()), (true, 16 + 201));
    install(&old);
    assert_eq!(rerun(&lab, open(&lab).unwrap()), (false, 16));
    install(&format!("# A remark.\n{old}"));
    assert_eq!(rerun(&lab, open(&lab).unwrap().trusted()), (false, 16));
    assert_eq!(rerun(&lab, open(&lab).unwrap()), (false, 16));
}

#[test]
fn a_log_that_the_command_names_is_no_part_of_the_program() {
    let lab = Lab::new();
    let command = format!("sh {:?} {:?}", lab.path("server"), lab.path("log"));
    for queries in [100, 16, 16] {
        let mut program = Program::servers([&command]).unwrap().cache(open(&lab).unwrap());
        ask(&mut program, &numbered(100).0).unwrap();
        assert_eq!(program.queries(), queries);
    }
}

#[test]
fn version_1_is_adopted_only_if_its_spot_checks_hold() {
    let upgraded = VERSION_1.replace("n\":1", "n\":2");
    for (command, set_aside) in [("true", 4), ("false", 4), ("grep -q y", 0)] {
        let (lab, cache) = open_with(VERSION_1);
        let mut program = Program::command(command).unwrap().cache(cache.unwrap());
        assert_eq!(ask(&mut program, &["yes"]).unwrap(), [command != "false"]);
        assert_eq!(program.query_cache().unwrap().set_aside(), set_aside);
        drop(program);
        assert!(fs::read_to_string(lab.path("cache")).unwrap().starts_with(&upgraded));
        assert_eq!(open(&lab).unwrap().len(), if set_aside == 0 { 4 } else { 1 });
    }
    let (lab, cache) = open_with(VERSION_1);
    let mut program = Program::command("true").unwrap().cache(cache.unwrap().trusted());
    assert!(matches!(ask(&mut program, &["new"]), Err(OracleError::Changed { .. })));
    assert_eq!(fs::read_to_string(lab.path("cache")).unwrap(), VERSION_1);
}

#[test]
fn a_crash_is_asked_again_unless_it_is_the_usual_no() {
    let (lab, cache) = open_with(VERSION_1.replace("boom", "y, since fixed"));
    assert_eq!(ask(&mut lab.command().cache(cache.unwrap()), &["y, since fixed"]).unwrap(), [true]);

    let lab = Lab::new();
    for queries in [3, 1] {
        let mut program = lab.command().cache(open(&lab).unwrap());
        ask(&mut program, &["y", "exit101", "an exit101"]).unwrap();
        assert_eq!((program.queries(), program.crashes().len()), (queries, 0));
    }
}

#[test]
fn fresh_questions_and_sifting_reach_the_program() {
    let lab = Lab::new();
    let mut program = lab.server().cache(open(&lab).unwrap());
    ask(&mut program, &["y"]).unwrap();
    program.ask_fresh(&[&word("y")]).unwrap();
    sift([word("y")], 1, program.by_ref(), &Control::new()).unwrap();
    let mut session = Session::new(&mut program, Control::new().start());
    session.ask(&word("y")).unwrap();
    session.ask_fresh(&[word("y")]).unwrap();
    assert_eq!(lab.lines("log").len(), 4);
}

#[test]
fn a_closure_keeps_its_answers_under_its_version() {
    let lab = Lab::new();
    for (version, expected) in [("1", 100), ("1", 16), ("2", 100), ("1", 16)] {
        let mut oracle = Counted::new(|text: &str| text.contains('y'));
        let mut stored = Stored::new(oracle.by_ref(), open(&lab).unwrap()).version(version);
        assert_eq!(ask(&mut stored, &numbered(100).0).unwrap(), numbered(100).1);
        drop(stored);
        assert_eq!(oracle.count(), expected);
    }
}

#[test]
fn the_answers_of_an_inconsistent_run_do_not_reach_the_next() {
    let lab = Lab::new();
    let run = |lasts: u32| {
        let mut asked = 0;
        let oracle = |text: &str| {
            asked += 1;
            asked < lasts && !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
        };
        sdl_learner::learn(["10"], Stored::new(oracle, open(&lab).unwrap()))
    };
    assert!(matches!(run(60), Err(Error::Oracle(OracleError::Inconsistent { .. }))));
    assert!(open(&lab).unwrap().is_empty() && lab.lines("cache").len() > 50);
    assert!(run(u32::MAX).unwrap().caveats.is_empty());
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
        assert_eq!(lab.lines("log"), ["yes", "no", "boom", "boom", "y"]);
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
    let content = format!("{VERSION_1}[\"é\",false]\n").replace("n\":1", "n\":2");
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
        (VERSION_1.replace("n\":1", "n\":3"), "version 3"),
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
