//! `elenchus learn`: learns a grammar from a program, or from a teacher that knows one.

mod args;
mod from_program;
mod from_target;
mod trace;

pub(crate) use self::args::Args;
use crate::grammar_file::Output;
use crate::status::Status;

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let output = Output::new(args.output.as_ref())?;
    match &args.teaching.target {
        Some(target) => from_target::run(target, &args, &output),
        None => from_program::run(&args, &output),
    }
}
