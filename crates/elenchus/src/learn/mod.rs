//! `elenchus learn`: learns a grammar from a program, or from a teacher that knows one.

mod args;
mod from_program;
mod from_target;
mod seeds;

use anyhow::ensure;

pub(crate) use self::args::Args;
use crate::grammar_file::Output;
use crate::status::Status;

pub(crate) fn run(args: Args) -> anyhow::Result<Status> {
    let output = Output::new(args.output.as_deref())?;
    args.report.as_deref().map_or(Ok(()), crate::files::check_writable)?;
    refuse_overwrites(&args)?;
    match &args.teaching.target {
        Some(target) => from_target::run(target, &args, &output),
        None => from_program::run(&args, &output),
    }
}

/// A slip of the hand must not replace an input, or a cache that took hours to fill.
fn refuse_overwrites(args: &Args) -> anyhow::Result<()> {
    let written = [
        args.output.as_deref(),
        args.report.as_deref(),
        args.teaching.trace.as_deref(),
        args.program.cache(),
    ];
    let read = args.seeds.iter().chain(&args.teaching.target).map(|path| path.as_path());
    let resolve =
        |path: &std::path::Path| path.canonicalize().or_else(|_| std::path::absolute(path));
    let mut taken: Vec<_> = read.flat_map(resolve).collect();
    for path in written.into_iter().flatten().filter(|path| !path.starts_with("/dev")) {
        let resolved = resolve(path)?;
        ensure!(
            !taken.contains(&resolved),
            "{} is given twice, and would be overwritten",
            path.display()
        );
        taken.push(resolved);
    }
    Ok(())
}
