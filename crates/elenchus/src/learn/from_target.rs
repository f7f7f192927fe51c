//! `learn --target …`.

use std::path::Path;

use cfg_core::run::{Control, StopReason};
use sdl_learner::target::{self, Algorithm, Options, Strategy, Teacher};
use sdl_learner::teacher::Choice;

use super::args::{self, Args};
use super::trace::traced;
use crate::grammar_file::Output;
use crate::messages::note;
use crate::progress::Spinner;
use crate::status::Status;

pub(super) fn run(target: &Path, args: &Args, output: &Output) -> anyhow::Result<Status> {
    let grammar = args.reading.load(target)?;
    let spinner = Spinner::new();
    let options = options(args, args.control(&spinner)?);
    let conclusion = match &args.trace {
        Some(path) => traced(path, grammar.terminals(), &options.control.cancel, |observer| {
            target::learn_traced(&grammar, &options, observer)
        })??,
        None => target::learn_with(&grammar, &options)?,
    };
    drop(spinner);
    note!("{}", conclusion.summary());
    output.write(&conclusion.grammar)?;
    Ok(if conclusion.stop == StopReason::Completed { Status::Done } else { Status::Approximate })
}

fn options(args: &Args, control: Control) -> Options {
    let (teaching, seed) = (&args.teaching, args.seed);
    Options {
        algorithm: match teaching.algorithm {
            args::Algorithm::Simple => Algorithm::Simple,
            args::Algorithm::Ishizaka => Algorithm::Ishizaka,
            args::Algorithm::Angluin => Algorithm::Angluin,
            args::Algorithm::Derivative => Algorithm::Derivative,
        },
        teacher: match teaching.teacher {
            args::Teacher::Strongest => Teacher::Strongest,
            args::Teacher::Bounded => Teacher::Bounded,
            args::Teacher::Sampling => {
                Teacher::Sampling { epsilon: teaching.epsilon, delta: teaching.delta, seed }
            }
        },
        choice: match teaching.counterexamples {
            args::Choice::Shortest => Choice::Shortest,
            args::Choice::Random => Choice::Random { seed },
            args::Choice::Long => Choice::Long { seed },
        },
        max_length: teaching.max_length.unwrap_or(Options::default().max_length),
        strategy: match teaching.diagnosis {
            args::Diagnosis::TopDown => Strategy::TopDown,
            args::Diagnosis::DivideAndQuery => Strategy::DivideAndQuery,
        },
        raw: args.raw,
        control,
    }
}
