//! An oracle's answers, kept on disk from one run to the next.
//!
//! An answer is replayed only to the program that gave it, as far as a [`Fingerprint`] and some
//! spot checks can tell. The answers of other programs stay in the file, for when they return.

mod file;
mod fingerprint;
mod stored;

use std::path::Path;

use cfg_core::TerminalKind;

pub use self::file::CacheError;
use self::file::{CacheEntry, CacheFile, Entries, SectionMark, Sections};
pub(super) use self::fingerprint::Fingerprint;
pub use self::fingerprint::files_named;
pub use self::stored::Stored;
use super::error::OracleError;
use super::membership::{CachePolicy, Sink};
use super::outcome::Outcome;

/// How many stored answers the oracle must confirm before the others are believed.
const SPOT_CHECKS: usize = 16;

/// A file of answers, for [`Program::cache`](super::Program::cache) or [`Stored`].
///
/// Each answer is appended as it arrives. One run at a time can hold the file.
#[derive(Debug)]
pub struct QueryCache {
    file: CacheFile,
    /// The answers of every program, until the first query shows which one is asked.
    sections: Option<Sections>,
    /// The answers of that program.
    entries: Entries,
    is_trusted: bool,
    /// Whether the oracle has contradicted itself, so that its single answers are worth nothing.
    is_distrusted: bool,
    /// An exit status that looks like a crash, and is this program's usual "no".
    usual_status: Option<i32>,
    set_aside: usize,
    has_replayed: bool,
}

/// What a cache stands in front of. Inputs are text, in which byte `b` is the character U+00`bb`.
pub(super) trait AnswerSource {
    fn fingerprint(&self) -> Fingerprint;

    /// Whether running out of time is an answer, which need not be sought again.
    fn rejects_on_timeout(&self) -> bool;

    fn run(&mut self, inputs: &[&str], sink: Sink) -> Result<(), OracleError>;
}

impl QueryCache {
    /// Opens the cache at `path` for inputs of `kind`, and creates it if there is none.
    ///
    /// # Errors
    /// If the file is in use, is something else, or is damaged before its last line.
    pub fn open(path: impl AsRef<Path>, kind: TerminalKind) -> Result<Self, CacheError> {
        let (file, sections) = CacheFile::open(path.as_ref(), kind)?;
        Ok(Self {
            file,
            sections: Some(sections),
            entries: Entries::default(),
            is_trusted: false,
            is_distrusted: false,
            usual_status: None,
            set_aside: 0,
            has_replayed: false,
        })
    }

    /// Uses the answers of the program that has the most in the file, even if that is another, as
    /// after a change that cannot affect the language. A failed spot check is then
    /// [`OracleError::Changed`].
    #[must_use]
    pub fn trusted(mut self) -> Self {
        self.is_trusted = true;
        self
    }

    /// How many inputs it has an outcome for, from the program that was asked last.
    pub fn len(&self) -> usize {
        self.sections.as_ref().map_or(self.entries.len(), |sections| sections.latest().1.len())
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many answers this run has left unused, because the program is not the one that gave
    /// them.
    pub fn set_aside(&self) -> usize {
        self.set_aside
    }

    /// Gives `sink` the outcome for each of `inputs`, from the file or else from `source`.
    pub(super) fn consult(
        &mut self,
        source: &mut dyn AnswerSource,
        inputs: &[&str],
        policy: CachePolicy,
        sink: Sink,
    ) -> Result<(), OracleError> {
        self.attach(source)?;
        let mut places = Vec::new();
        for (place, input) in inputs.iter().enumerate() {
            match self.entries.get(*input).filter(|entry| self.settles(entry, policy, source)) {
                Some(entry) => sink(place, entry.outcome.clone()),
                None => places.push(place),
            }
        }
        self.has_replayed |= places.len() < inputs.len();
        let new: Vec<&str> = places.iter().map(|&place| inputs[place]).collect();
        let mut recorded = Ok(());
        source.run(&new, &mut |index, outcome| {
            if recorded.is_ok() {
                recorded = self.record(new[index], &outcome, policy);
            }
            sink(places[index], outcome);
        })?;
        recorded
    }

    /// Gives up the program's answers, in this run and in later ones.
    pub(super) fn distrust(&mut self) -> Result<(), OracleError> {
        if self.sections.is_some() || std::mem::replace(&mut self.is_distrusted, true) {
            return Ok(());
        }
        self.entries.clear();
        self.file.mark(&SectionMark::Discarded)
    }

    /// Whether `entry` spares a query. A crash never does: it may have been fixed since, in a file
    /// that the fingerprint does not cover.
    fn settles(&self, entry: &CacheEntry, policy: CachePolicy, source: &dyn AnswerSource) -> bool {
        match (policy, &entry.outcome) {
            (CachePolicy::Bypass, _) => false,
            (_, Outcome::TimedOut) => source.rejects_on_timeout(),
            (CachePolicy::Confirmed, _) if !entry.is_confirmed => false,
            (_, &Outcome::Status(status)) => self.usual_status == Some(status),
            (_, outcome) => outcome.answer().is_some(),
        }
    }

    fn record(
        &mut self,
        input: &str,
        outcome: &Outcome,
        policy: CachePolicy,
    ) -> Result<(), OracleError> {
        let outcome = outcome.answer().map_or_else(|| outcome.clone(), Outcome::from);
        let is_confirmed = match self.entries.get(input) {
            _ if self.is_distrusted => return Ok(()),
            Some(old) if old.outcome == outcome => {
                if old.is_confirmed || policy != CachePolicy::Confirmed {
                    return Ok(());
                }
                true
            }
            Some(old) => match (old.outcome.answer(), outcome.answer()) {
                (None, _) => false,
                (Some(_), None) => return Ok(()),
                (Some(first), Some(_)) => {
                    self.distrust()?;
                    // A caller that asks for a confirmation compares the two answers itself.
                    // Any other has built on replayed answers, and must be told.
                    let is_misled = self.has_replayed && policy == CachePolicy::Bypass;
                    let error = OracleError::Inconsistent { input: input.into(), first };
                    return if is_misled { Err(error) } else { Ok(()) };
                }
            },
            None => false,
        };
        self.file.append(input, &outcome)?;
        self.entries.insert(input.into(), CacheEntry { outcome, is_confirmed });
        Ok(())
    }

    /// Before the first query, decides which of the stored answers are those of `source`.
    fn attach(&mut self, source: &mut dyn AnswerSource) -> Result<(), OracleError> {
        let Some(sections) = &self.sections else { return Ok(()) };
        let before = source.fingerprint();
        let (author, entries) = match self.is_trusted {
            true => sections.largest(),
            false => sections.likeliest(&before),
        };
        let is_adoptable = self.is_trusted || author.is_none();
        let is_candidate =
            is_adoptable || author.is_some_and(|author| author.has_command_of(&before));
        let changed = if is_candidate { spot_check(entries, source)? } else { None };
        if let (true, Some((input, stored))) = (self.is_trusted, changed.clone()) {
            return Err(OracleError::Changed { input, stored, cache: self.file.path().into() });
        }
        let is_author = author.is_some_and(|author| {
            *author == before
                || (is_candidate && author.is_same_program(&before, &source.fingerprint()))
        });
        let is_usable = changed.is_none() && (is_author || is_adoptable);
        self.set_aside = if is_usable { 0 } else { entries.len() };

        let (author, is_adopted) =
            (author.cloned(), is_usable && !is_author && !entries.is_empty());
        if (is_author || is_adopted) && sections.latest().0 != author.as_ref() {
            self.file.mark(&SectionMark::Program(author.clone()))?;
        }
        match (is_author, is_usable) {
            (true, true) => {}
            (true, false) => self.file.mark(&SectionMark::Discarded)?,
            _ if is_adopted => self.file.mark(&SectionMark::Adopted(before.clone()))?,
            _ => self.file.mark(&SectionMark::Program(Some(before.clone())))?,
        }
        if let Some(mut sections) = self.sections.take().filter(|_| is_usable) {
            self.entries = sections.take(&author);
            self.entries
                .extend(is_adopted.then(|| sections.take(&Some(before))).into_iter().flatten());
            self.usual_status = usual_status(&self.entries);
        }
        Ok(())
    }
}

/// An input that `source` now answers otherwise than `entries` say, with the stored answer.
///
/// Half of the checks are accepted inputs. They come from all over the file, and each is the
/// longest of its stretch, which exercises the most of the program.
fn spot_check(
    entries: &Entries,
    source: &mut dyn AnswerSource,
) -> Result<Option<(String, bool)>, OracleError> {
    let (mut inputs, mut stored) = (Vec::new(), Vec::new());
    for answer in [true, false] {
        let alike = entries.iter().filter(|(_, entry)| entry.outcome.answer() == Some(answer));
        let alike: Vec<&str> = alike.map(|(input, _)| &**input).collect();
        let bound = |index: usize| index * alike.len() / (SPOT_CHECKS / 2);
        let stretches = (0..SPOT_CHECKS / 2).map(|index| &alike[bound(index)..bound(index + 1)]);
        inputs
            .extend(stretches.filter_map(|stretch| stretch.iter().max_by_key(|input| input.len())));
        stored.resize(inputs.len(), answer);
    }
    let mut answers = stored.clone();
    source.run(&inputs, &mut |index, outcome| answers[index] = outcome.is_accepted())?;
    let changed = (0..inputs.len()).find(|&index| answers[index] != stored[index]);
    Ok(changed.map(|index| (inputs[index].to_owned(), stored[index])))
}

fn usual_status(entries: &Entries) -> Option<i32> {
    let mut incidents = super::incidents::Incidents::default();
    entries.values().for_each(|entry| incidents.record(&entry.outcome, 0, Vec::new));
    incidents.usual_status()
}
