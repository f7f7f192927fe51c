use std::process::Command;
use std::time::Duration;
use std::{fs, thread};

use cfg_core::TerminalKind;
use cfg_core::run::CancelToken;
use sdl_learner::OracleError;
use sdl_learner::oracle::Outcome::{Signal, Status};
use sdl_learner::oracle::{OnTimeout, Program};

use crate::{Lab, ask, numbered, word};

const KINDS: [fn(&Lab) -> Program; 2] = [Lab::command, Lab::server];
const BRIEF: Duration = Duration::from_millis(700);

fn wait_until(what: &str, condition: impl Fn() -> bool) {
    let holds = (0..1000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        condition()
    });
    assert!(holds, "{what}");
}

fn assert_all_ended(lab: &Lab) {
    assert!(!lab.lines("pids").is_empty());
    for pid in lab.lines("pids") {
        wait_until("a descendant is left running", || {
            let state = Command::new("ps").args(["-o", "stat=", "-p", &pid]).output().unwrap();
            matches!(state.stdout.trim_ascii(), [] | [b'Z', ..])
        });
    }
}

#[test]
fn answers_keep_their_order_at_any_number_of_jobs() {
    let (inputs, expected) = numbered(40);
    for (kind, jobs) in KINDS.into_iter().flat_map(|kind| [(kind, 1), (kind, 3)]) {
        let lab = Lab::new();
        assert_eq!(ask(&mut kind(&lab).jobs(jobs), &inputs).unwrap(), expected);
        assert_eq!(lab.lines("log").len(), inputs.len());
    }
}

#[test]
fn several_servers_work_at_the_same_time() {
    // Each answers only once the other has an input too.
    let lab = Lab::new();
    let server = |own, other| {
        let (own, other) = (lab.path(own), lab.path(other));
        format!("sh -c 'read x; : > {own:?}; until [ -e {other:?} ]; do sleep 0.01; done; echo 1'")
    };
    let mut program = Program::servers([server("a", "b"), server("b", "a")]).unwrap();
    assert_eq!(ask(&mut program, &["p", "q"]).unwrap(), [true, true]);
}

#[test]
fn a_batch_larger_than_the_pipes_does_not_deadlock() {
    let mut program = Program::servers(["sh -c 'while read x; do echo 1; done'"]).unwrap();
    assert_eq!(ask(&mut program, &vec![""; 50_000]).unwrap(), vec![true; 50_000]);
    let mut deaf = Program::command("true").unwrap();
    assert_eq!(ask(&mut deaf, &["x".repeat(1 << 20)]).unwrap(), [true]);
}

#[test]
fn every_byte_of_an_input_arrives() {
    let lab = Lab::new();
    let expected = lab.path("expected");
    let cases = [(TerminalKind::Chars, "\0é\r\n".as_bytes()), (TerminalKind::Bytes, b"\0\xE9\r\n")];
    for (kind, content) in cases {
        fs::write(&expected, content).unwrap();
        for input in ["-", "{}"] {
            let mut program =
                Program::command(&format!("cmp {input} {expected:?}")).unwrap().terminals(kind);
            assert_eq!(ask(&mut program, &["\0é\r\n", "\0é\n"]).unwrap(), [true, false]);
        }
    }
    ask(&mut lab.server(), &["\"é\u{2028}𝄞\n"]).unwrap();
    assert_eq!(lab.lines("log"), [r#""\"\u00e9\u2028\ud834\udd1e\n""#]);
}

#[test]
fn an_input_file_has_the_suffix_and_is_removed() {
    let lab = Lab::new();
    let command = format!("sh -c 'echo {{}} > {:?}'", lab.path("name"));
    ask(&mut Program::command(&command).unwrap().suffix(".xml"), &["x"]).unwrap();
    let name = &lab.lines("name")[0];
    assert!(name.ends_with(".xml") && !fs::exists(name).unwrap());
}

#[test]
fn a_crash_is_a_rejection_that_is_saved_and_the_batch_goes_on() {
    for kind in KINDS {
        let lab = Lab::new();
        let mut program = kind(&lab).save_crashes(lab.path("crashes"));
        let answers = ask(&mut program, &["y", "y boom", "n", "y once", "yy"]).unwrap();
        assert_eq!(answers, [true, false, false, true, true]);
        let found = program.crashes().map(|crash| {
            assert_eq!(fs::read(crash.path.as_ref().unwrap()).unwrap(), crash.input);
            (str::from_utf8(&crash.input).unwrap(), crash.cause.clone(), crash.repeats)
        });
        assert_eq!(
            found.collect::<Vec<_>>(),
            [("y boom", Signal(11), true), ("y once", Signal(11), false)]
        );
    }
}

#[test]
fn a_time_out_is_retried_and_then_names_its_input() {
    for kind in KINDS {
        let lab = Lab::new();
        let mut program = kind(&lab).timeout(BRIEF, OnTimeout::Stop);
        let error = ask(&mut program, &["y", "slow", "hang", "n"]).unwrap_err();
        assert!(matches!(&error, OracleError::TimedOut { input, .. } if input == "hang"));
        assert_eq!(lab.lines("pids").len(), 2);
        assert_all_ended(&lab);
        assert_eq!(ask(&mut program, &["y"]).unwrap(), [true]);
    }
}

#[test]
fn a_slow_start_is_not_a_time_out() {
    let server = Program::servers(["sh -c 'sleep 1.6; while read x; do echo 1; done'"]).unwrap();
    let mut program = server.timeout(Duration::from_millis(1500), OnTimeout::Reject);
    assert_eq!(ask(&mut program, &["x"]).unwrap(), [true]);
}

#[test]
fn a_time_out_can_count_as_a_rejection() {
    for kind in KINDS {
        let lab = Lab::new();
        let mut program = kind(&lab).timeout(BRIEF, OnTimeout::Reject);
        assert_eq!(ask(&mut program, &["y", "y hang", "yy"]).unwrap(), [true, false, true]);
        assert_eq!(program.timeouts().collect::<Vec<_>>(), ["y hang"]);
    }
}

#[test]
fn what_a_program_leaves_running_is_killed() {
    for kind in KINDS {
        let lab = Lab::new();
        assert_eq!(ask(&mut kind(&lab), &["y fork"]).unwrap(), [true]);
        assert_all_ended(&lab);
    }
}

#[test]
fn cancelling_ends_a_query_in_progress() {
    for kind in KINDS {
        let (lab, token) = (Lab::new(), CancelToken::new());
        let mut program = kind(&lab).cancel_with(token.clone());
        thread::scope(|scope| {
            scope.spawn(|| {
                wait_until("the query never began", || !lab.lines("pids").is_empty());
                token.cancel();
            });
            assert!(matches!(ask(&mut program, &["hang"]), Err(OracleError::Cancelled)));
        });
        assert_all_ended(&lab);
    }
}

#[test]
fn a_broken_oracle_gets_a_message_with_the_cause() {
    let lab = Lab::new();
    let message = |mut program: Program, input: &str| {
        ask(&mut program, &["y", input, "n"]).unwrap_err().to_string()
    };
    let exited = message(lab.server(), "quit");
    assert!(exited.ends_with(r#"7) instead of answering "quit"; it said "out of patience""#));
    assert!(message(lab.server(), "talk").contains(r#"answered "hello" to "talk""#));
    assert!(message(Program::servers(["cat /dev/zero"]).unwrap(), "").contains("answered"));
    for missing in [Program::command("/no/such"), Program::servers(["/no/such"])] {
        assert_eq!(message(missing.unwrap(), ""), "cannot run the oracle `/no/such`");
    }
    assert!(message(lab.command().terminals(TerminalKind::Bytes), "𝄞").contains("reads bytes"));
    for command in ["", " ", "echo 'open"] {
        assert!(matches!(Program::command(command), Err(OracleError::BadCommand(_))));
    }
    assert_eq!(lab.command().complaint(&word("quit")).unwrap(), "out of patience");
}

#[test]
fn a_server_that_answers_too_often_is_noticed() {
    let mut program = Program::servers(["yes 1"]).unwrap();
    let error = (0..100_000).find_map(|_| ask(&mut program, &["x"]).err());
    assert!(matches!(error, Some(OracleError::Unasked { .. })));
}

#[test]
fn a_status_is_judged_against_the_usual_no() {
    let lab = Lab::new();
    let mut program = lab.command().save_crashes(lab.path("crashes"));
    ask(&mut program, &["exit101", "n", "nn", "nnn", "long exit2", "exit2", "exit127", "exit139"])
        .unwrap();
    let causes: Vec<_> =
        program.crashes().map(|crash| (crash.cause.clone(), crash.path.is_some())).collect();
    assert_eq!(causes, [101, 127, 139].map(|status| (Status(status), true)));
    let unusual: Vec<_> =
        program.unusual_statuses().map(|odd| (odd.status, odd.count, &odd.input[..])).collect();
    assert_eq!(unusual, [(2, 2, &b"exit2"[..])]);

    let mut unwrapping = lab.command().save_crashes(lab.path("none"));
    ask(&mut unwrapping, &["y", "exit101", "a exit101"]).unwrap();
    assert!(unwrapping.crashes().len() == 0 && !lab.path("none").exists());

    let mut server = lab.server();
    assert_eq!(ask(&mut server, &["n", "exit101", "y"]).unwrap(), [false, false, true]);
    assert_eq!(server.crashes().len(), 1);
}

#[test]
fn a_crash_that_cannot_be_saved_does_not_end_the_run() {
    let lab = Lab::new();
    let mut program = lab.command().save_crashes(lab.path("command/crashes"));
    assert_eq!(ask(&mut program, &["boom", "y"]).unwrap(), [false, true]);
    assert_eq!(program.crashes().next().unwrap().path, None);
}

#[test]
fn standard_error_can_reject() {
    for rejects in [false, true] {
        let lab = Lab::new();
        let answers = ask(&mut lab.command().reject_on_stderr(rejects), &["y", "y warn"]);
        assert_eq!(answers.unwrap(), [true, !rejects]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_child_has_its_own_session_and_a_wrapper_leaves_nothing_behind() {
    for kind in KINDS {
        for input in ["wrap", "stray"] {
            let lab = Lab::new();
            ask(&mut kind(&lab).timeout(BRIEF, OnTimeout::Reject), &["tty", input]).unwrap();
            assert_eq!(lab.lines("session")[0].trim(), lab.lines("pid")[0]);
            assert_all_ended(&lab);
        }
    }
}
