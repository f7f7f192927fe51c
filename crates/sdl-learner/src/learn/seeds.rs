//! Reading the seeds, and making sure that the oracle agrees with them.

use cfg_core::{Terminal, Terminals};
use serde::Serialize;

use crate::ending::unless_stopped;
use crate::error::{Error, Newline};
use crate::session::Session;
use crate::word::Word;

/// The most bytes in one seed.
const LONGEST: usize = 1 << 20;

/// A seed that was left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct BadSeed {
    /// Its place among the seeds, from zero.
    pub index: usize,
    /// Why, in words.
    pub reason: String,
}

/// The seeds that the oracle accepts, and the others. If the session must stop first, all that
/// can be read count as accepted.
///
/// # Errors
/// If at least half are bad, since the mistake is then likelier to lie in the oracle or in the
/// choice of seeds. The error is that of the first.
pub(super) fn check(
    seeds: &[impl AsRef<[u8]>],
    terminals: &Terminals,
    session: &mut Session,
) -> Result<(Vec<Word>, Vec<BadSeed>), Error> {
    let mut seeds: Vec<_> =
        (0..).zip(seeds).map(|(index, seed)| read(index, seed.as_ref(), terminals)).collect();
    unless_stopped(reject(&mut seeds, session))?;
    let (mut good, mut bad) = (Vec::new(), Vec::new());
    for (index, seed) in seeds.into_iter().enumerate() {
        match seed {
            Ok(word) => good.push(word),
            Err(error) => bad.push((index, error)),
        }
    }
    if good.len() <= bad.len() {
        return Err(bad.into_iter().next().map_or(Error::NoSeeds, |(_, error)| error));
    }
    let bad = bad.into_iter().map(|(index, error)| BadSeed { index, reason: error.to_string() });
    Ok((good, bad.collect()))
}

fn read(index: usize, seed: &[u8], terminals: &Terminals) -> Result<Word, Error> {
    match seed.len() {
        length if length > LONGEST => Err(Error::SeedTooLong { index, length, limit: LONGEST }),
        _ => terminals.split_bytes(seed).map_err(|_| Error::SeedNotUtf8 { index }),
    }
}

/// Turns each seed that the oracle rejects into an error.
fn reject(seeds: &mut [Result<Word, Error>], session: &mut Session) -> Result<(), Error> {
    session.ask_all(&Vec::from_iter(seeds.iter().flatten()))?;
    for (index, seed) in seeds.iter_mut().enumerate() {
        if let Ok(word) = seed
            && session.known(word) == Some(false)
            && !session.confirm(word)?
        {
            let newline = blame_newline(word, session)?;
            *seed = Err(Error::RejectedSeed { index, seed: session.text(word), newline });
        }
    }
    Ok(())
}

fn blame_newline(seed: &[Terminal], session: &mut Session) -> Result<Newline, Error> {
    let is_break = |letter: &&Terminal| ['\n', '\r'].map(Terminal::from).contains(letter);
    let trimmed = &seed[..seed.len() - seed.iter().rev().take_while(is_break).count()];
    Ok(if session.ask(trimmed)? {
        Newline::Unwanted
    } else if session.ask(&[seed, &['\n'.into()][..]].concat())? {
        Newline::Missing
    } else {
        Newline::Blameless
    })
}
