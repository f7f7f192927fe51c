//! What `check` and `diff` share: their options for testing, and their output.

use cfg_core::differential::{NestingLimit, Options, Report, Side};
use cfg_core::quoting::{Quoted, json_string};
use cfg_core::run::{Control, StopReason};
use sdl_learner::oracle::Program;

use crate::files;
use crate::messages::note;
use crate::status::Status;

#[derive(clap::Args)]
pub(crate) struct TestArgs {
    /// How many inputs to try, besides the seeds and those of shrinking
    #[arg(short = 'n', long, value_name = "N", default_value_t = Options::default().tests)]
    tests: usize,
    /// Stop at this many kinds of disagreement
    #[arg(long, value_name = "N", default_value_t = Options::default().most)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    max_kinds: usize,
    /// The same seed gives the same tests
    #[arg(long, default_value_t = 0)]
    pub(crate) seed: u64,
}

impl TestArgs {
    pub(crate) fn options(&self, control: Control) -> Options {
        let mut options = Options::default();
        (options.tests, options.most) = (self.tests, self.max_kinds);
        (options.seed, options.control) = (self.seed, control);
        options
    }
}

/// Prints a line for each disagreement, with each side's answer under its name.
pub(crate) fn print(
    report: &Report,
    [first, second]: [&str; 2],
    queries: u64,
    stop: StopReason,
    programs: &[&Program],
) -> anyhow::Result<Status> {
    let lines = report.disagreements.iter().map(|found| {
        let (input, is_first) = (json_string(&found.input), found.accepted_by == Side::First);
        format!("{{\"input\": {input}, \"{first}\": {is_first}, \"{second}\": {}}}\n", !is_first)
    });
    files::write_result(None, String::from_iter(lines))?;
    let (kinds, tests) = (report.disagreements.len(), report.tests);
    note!("kinds of disagreement: {kinds}, in {tests} tests and {queries} queries");
    for NestingLimit { side, open, close, accepted, refused, .. } in &report.nesting_limits {
        let (name, open, close) =
            (if *side == Side::First { first } else { second }, Quoted(open), Quoted(close));
        note!("limit: {name} takes {accepted} levels of {open} and {close}, but not {refused}");
    }
    let has_crashed = programs.iter().any(|program| program.crashes().len() > 0);
    Ok(match Status::report(stop) {
        _ if kinds > 0 => Status::No,
        _ if has_crashed => Status::Approximate,
        status => status,
    })
}
