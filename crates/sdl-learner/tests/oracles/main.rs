//! Oracles, tried on small shell scripts.

#![cfg(unix)]

mod cache;
mod consistency;
mod programs;
mod unreliable;

use std::fs;
use std::path::PathBuf;

use sdl_learner::oracle::Program;
use sdl_learner::{Membership, OracleError, Word};
use tempfile::TempDir;

/// What both kinds of script do with `$input`. They accept what has a `y`.
const JUDGE: &str = r#"
printf '%s\n' "$input" >> log
case $input in
  *boom*) kill -SEGV $$ ;;
  *once*) [ -e once ] || { : > once; kill -SEGV $$; } ;;
  *slow*) [ -e slow ] || { : > slow; sleep 60; } ;;
  *hang*) sleep 60 & echo $! >> pids; wait ;;
  *fork*) sleep 60 & echo $! >> pids ;;
  *quit*) echo "out of patience" >&2; exit 7 ;;
  *exit*) status=${input##*exit}; exit ${status%\"} ;;
  *warn*) echo warning >&2 ;;
  *tty*) ps -o sid= -p $$ > session; echo $$ > pid ;;
  *wrap*) timeout 60 sh -c 'echo $$ >> pids; exec sleep 60' ;;
  *stray*) timeout 60 sh -c 'echo $$ >> pids; exec sleep 60' & until [ -s pids ]; do :; done ;;
  *talk*) echo hello ;;
esac
case $input in *y*) answer=1 ;; *) answer=0 ;; esac
"#;

/// A scratch folder with the two scripts.
struct Lab(TempDir);

impl Lab {
    fn new() -> Self {
        let lab = Self(TempDir::new().unwrap());
        let enter = format!("ulimit -c 0; cd '{}'", lab.0.path().display());
        let command = format!("{enter}; input=$(cat){JUDGE}[ $answer = 1 ]");
        let server = format!("{enter}; while read -r input; do{JUDGE}echo $answer; done");
        fs::write(lab.path("command"), command).unwrap();
        fs::write(lab.path("server"), server).unwrap();
        lab
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self) -> Program {
        Program::command(&format!("sh '{}'", self.path("command").display())).unwrap()
    }

    fn server(&self) -> Program {
        Program::servers([format!("sh '{}'", self.path("server").display())]).unwrap()
    }

    fn lines(&self, name: &str) -> Vec<String> {
        fs::read_to_string(self.path(name)).unwrap_or_default().lines().map(Into::into).collect()
    }
}

fn word(text: &str) -> Word {
    text.chars().map(Into::into).collect()
}

fn ask(oracle: &mut impl Membership, inputs: &[impl AsRef<str>]) -> Result<Vec<bool>, OracleError> {
    let words: Vec<Word> = inputs.iter().map(|input| word(input.as_ref())).collect();
    oracle.ask(&words.iter().map(Vec::as_slice).collect::<Vec<_>>())
}

/// Distinct inputs, of which every third is accepted.
fn numbered(count: usize) -> (Vec<String>, Vec<bool>) {
    (0..count).map(|i| (format!("{i}{}", if i % 3 == 0 { "y" } else { "n" }), i % 3 == 0)).unzip()
}
