//! The cache on disk in front of any oracle.

use std::any::type_name;
use std::env;

use cfg_core::{Terminal, Terminals};

use super::{AnswerSource, Fingerprint, QueryCache};
use crate::oracle::error::OracleError;
use crate::oracle::membership::{CachePolicy, Membership, Sink, answers};

/// An oracle over characters or bytes, whose answers last from one run to the next.
///
/// The oracle is compiled into the running program, so by default its answers serve only that
/// build. Give it a [`version`](Self::version) to keep them across builds.
///
/// ```
/// use cfg_core::TerminalKind;
/// use sdl_learner::oracle::{QueryCache, Stored};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("numbers.cache");
/// let cache = QueryCache::open(path, TerminalKind::Chars)?;
/// let oracle = Stored::new(|text: &str| text.parse::<u8>().is_ok(), cache).version("u8");
/// let learned = sdl_learner::learn(["25"], oracle)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Stored<M> {
    source: InProcess<M>,
    cache: QueryCache,
}

#[derive(Debug)]
struct InProcess<M> {
    oracle: M,
    version: Option<String>,
}

impl<M: Membership> Stored<M> {
    /// Answers from `cache` where it can, and keeps there what `oracle` says.
    pub fn new(oracle: M, cache: QueryCache) -> Self {
        Self { source: InProcess { oracle, version: None }, cache }
    }

    /// Names the oracle. Answers are reused under the same name, so change it with the parser.
    #[must_use]
    pub fn version(mut self, name: impl Into<String>) -> Self {
        self.source.version = Some(name.into());
        self
    }

    /// The cache.
    pub fn cache(&self) -> &QueryCache {
        &self.cache
    }
}

impl<M: Membership> Membership for Stored<M> {
    fn ask(&mut self, words: &[&[Terminal]]) -> Result<Vec<bool>, OracleError> {
        answers(self, words, CachePolicy::Any)
    }

    fn consult(
        &mut self,
        words: &[&[Terminal]],
        policy: CachePolicy,
        sink: Sink,
    ) -> Result<(), OracleError> {
        let inputs: Vec<String> =
            words.iter().map(|word| Terminals::default().join(word)).collect();
        let inputs: Vec<&str> = inputs.iter().map(String::as_str).collect();
        self.cache.consult(&mut self.source, &inputs, policy, sink)
    }

    fn distrust(&mut self) -> Result<(), OracleError> {
        self.cache.distrust().and(self.source.oracle.distrust())
    }
}

impl<M: Membership> AnswerSource for InProcess<M> {
    fn fingerprint(&self) -> Fingerprint {
        match &self.version {
            Some(name) => Fingerprint::new(vec![name.clone()], []),
            None => Fingerprint::new(vec![type_name::<M>().into()], env::current_exe()),
        }
    }

    fn rejects_on_timeout(&self) -> bool {
        false
    }

    fn run(&mut self, inputs: &[&str], sink: Sink) -> Result<(), OracleError> {
        let words: Vec<_> = inputs.iter().map(|input| Terminals::default().split(input)).collect();
        self.oracle.consult(
            &Vec::from_iter(words.iter().map(Vec::as_slice)),
            CachePolicy::Bypass,
            sink,
        )
    }
}
