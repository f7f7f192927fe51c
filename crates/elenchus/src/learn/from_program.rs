//! `learn --seeds … --oracle …`.

use anyhow::{anyhow, ensure};
use cfg_core::quoting::Quoted;
use cfg_core::{RangeSet, TerminalKind, Terminals};
use sdl_learner::oracle::Program;
use sdl_learner::{Caveat, Error, Membership, Options};

use super::args::Args;
use super::trace::traced;
use crate::grammar_file::Output;
use crate::messages::note;
use crate::program_args::{report_beyond_caveats, report_incidents};
use crate::progress::Spinner;
use crate::seeds;
use crate::status::Status;

pub(super) fn run(args: &Args, output: &Output) -> anyhow::Result<Status> {
    let seeds = seeds::read(&args.seeds)?;
    let binary = seeds.iter().find(|seed| !seed.is_text());
    if let (Some(seed), false) = (binary, args.bytes) {
        note!("{} is not UTF-8, so the grammar will be over bytes", seed.place);
    }
    let from = args.from.as_deref().map(|path| args.reading.load(path)).transpose()?;
    let is_from_bytes =
        from.as_ref().is_some_and(|from| from.terminals().kind() == TerminalKind::Bytes);
    let kind = if args.bytes || binary.is_some() || is_from_bytes {
        TerminalKind::Bytes
    } else {
        TerminalKind::Chars
    };
    let terminals = Terminals::new(kind);
    let contents = seeds.iter().map(|seed| seed.bytes(kind)).collect::<anyhow::Result<Vec<_>>>()?;
    let alphabet: Option<RangeSet> = args.alphabet.as_ref().map(|chars| chars.chars().collect());
    ensure!(
        alphabet.as_ref().is_none_or(|alphabet| alphabet.is_subset(&terminals.all())),
        "--alphabet has a character that is no byte; write byte b as the character U+00bb"
    );

    let spinner = Spinner::new();
    let dictionary =
        args.dictionary.as_deref().map(crate::files::read_text).transpose()?.unwrap_or_default();
    let dictionary = dictionary.split_whitespace().map(str::to_owned).collect();
    let options = Options {
        kind,
        alphabet,
        dictionary,
        from,
        seed: args.seed,
        control: args.control(&spinner)?,
    };
    let mut program =
        args.program.program(&terminals, &options.control.cancel, args.output.as_deref())?;
    let result = match &args.trace {
        Some(path) => traced(path, &terminals, &options.control.cancel, |observer| {
            sdl_learner::learn_traced(&contents, program.by_ref(), &options, observer)
        })?,
        None => sdl_learner::learn_with(&contents, program.by_ref(), &options),
    };
    drop(spinner);

    if let Err(error @ Error::RejectedSeed { index, .. }) = &result {
        let fault = seed_fault(error, &contents[*index], &terminals, &program);
        return Err(fault.context(seeds[*index].place.clone()));
    }
    let learned =
        result.inspect_err(|_| report_incidents(&program)).map_err(|error| match error {
            Error::Oracle(error) => args.program.advise(error),
            Error::SeedTooLong { index, .. } => anyhow!("{}: {error}", seeds[index].place),
            error => error.into(),
        })?;
    note!("{}", learned.summary());
    name_bad_seeds(&learned.caveats, &seeds);
    report_beyond_caveats(&program);
    if args.program.cache().is_some() {
        note!(
            "the program was asked {} queries, and the cache answered the rest",
            program.queries()
        );
    }
    output.write(if args.raw { &learned.raw } else { &learned.grammar })?;
    if let Some(path) = &args.report {
        crate::files::write_result(Some(path), learned.report())?;
    }
    Ok(if learned.is_approximate() { Status::Approximate } else { Status::Done })
}

fn name_bad_seeds(caveats: &[Caveat], seeds: &[seeds::Seed]) {
    for caveat in caveats {
        if let Caveat::SeedsLeftOut { seeds: bad } = caveat {
            bad.iter()
                .for_each(|seed| note!("left out {}: {}", seeds[seed.index].place, seed.reason));
        }
    }
}

/// The learner sees only a rejection, where the program may have crashed, hung or said why.
fn seed_fault(
    rejection: &Error,
    seed: &[u8],
    terminals: &Terminals,
    program: &Program,
) -> anyhow::Error {
    let word = terminals.split_bytes(seed).unwrap_or_default();
    if let Some(crash) = program.crashes().find(|crash| crash.repeats && crash.input == seed) {
        anyhow!("the oracle crashes on this seed, with {}", crash.cause)
    } else if program.timeouts().any(|input| input == terminals.join(&word)) {
        anyhow!("the oracle times out on this seed; raise --timeout")
    } else if let Some(complaint) = program.complaint(&word) {
        anyhow!("{rejection}; it said {}", Quoted(&complaint))
    } else {
        anyhow!("{rejection}")
    }
}
