//! Reading the seeds, and making sure that the oracle agrees with them.

use cfg_core::{Terminal, Terminals};

use crate::error::Newline;
use crate::{Error, Session, Word};

/// The most bytes in one seed.
const LONGEST: usize = 1 << 20;

pub(super) fn read(
    seeds: impl IntoIterator<Item: AsRef<[u8]>>,
    terminals: &Terminals,
) -> Result<Vec<Word>, Error> {
    let read_one = |(index, seed): (usize, &[u8])| match seed.len() {
        length if length > LONGEST => Err(Error::SeedTooLong { index, length, limit: LONGEST }),
        _ => terminals.split_bytes(seed).map_err(|_| Error::SeedNotUtf8 { index }),
    };
    let seeds: Vec<Word> = seeds
        .into_iter()
        .enumerate()
        .map(|(index, seed)| read_one((index, seed.as_ref())))
        .collect::<Result<_, _>>()?;
    if seeds.is_empty() { Err(Error::NoSeeds) } else { Ok(seeds) }
}

pub(super) fn check(seeds: &[Word], session: &mut Session) -> Result<(), Error> {
    let Some(index) = session.ask_all(seeds)?.iter().position(|&accepted| !accepted) else {
        return Ok(());
    };
    let seed = &seeds[index];
    let is_break =
        |letter: &&Terminal| **letter == Terminal::from('\n') || **letter == Terminal::from('\r');
    let trimmed = &seed[..seed.len() - seed.iter().rev().take_while(is_break).count()];
    let newline = if session.ask(trimmed)? {
        Newline::Unwanted
    } else if session.ask(&[seed, &['\n'.into()][..]].concat())? {
        Newline::Missing
    } else {
        Newline::Blameless
    };
    Err(Error::RejectedSeed { index, seed: session.spell(seed), newline })
}
