//! A tokenizer and a network as an NLI system.

use std::path::Path;
use std::{fmt, fs};

use rayon::prelude::*;
use tokenizers::Tokenizer;

use super::config::Config;
use super::error::LoadError;
use super::hub::{CONFIG, Hub, TOKENIZER, WEIGHTS};
use super::kernels::softmax;
use super::network::Network;
use super::weights::Weights;
use crate::nli::{Judgement, Nli, NliError};

/// The hub name of the model that the command uses unless told otherwise.
pub const DEFAULT_MODEL: &str = "cross-encoder/nli-deberta-v3-xsmall";

/// The tokens in one pass: enough to repay reading the weights, few enough to stay in cache.
const PASS_TOKENS: usize = 512;

/// A DeBERTa or RoBERTa cross-encoder, run on the CPU. Threads can share one.
pub struct Model {
    tokenizer: Tokenizer,
    network: Network,
    outputs: [usize; 3],
}

impl Model {
    /// Loads a model by folder or hub name, and downloads it first if it is not in the cache.
    ///
    /// For progress or other settings, call [`Hub::fetch`] and [`Model::from_folder`].
    ///
    /// # Errors
    /// As those two.
    pub fn load(name: &str) -> Result<Self, LoadError> {
        Self::from_folder(Hub::from_env().fetch(name, |_| {})?)
    }

    /// Loads `config.json`, `tokenizer.json` and `model.safetensors` from a folder. The weights
    /// are mapped into memory, so their file must not be overwritten while the model lives.
    ///
    /// # Errors
    /// If a file is missing or damaged, or the architecture or the labels are not supported.
    pub fn from_folder(folder: impl AsRef<Path>) -> Result<Self, LoadError> {
        let folder = folder.as_ref();
        let (family, config, outputs) = read(&folder.join(CONFIG), |bytes| {
            let (family, config) = Config::parse(str::from_utf8(bytes)?)?;
            let outputs = config.outputs()?;
            Ok((family, config, outputs))
        })?;
        let tokenizer = || {
            read(&folder.join(TOKENIZER), |bytes| {
                let mut tokenizer = Tokenizer::from_bytes(bytes)?;
                // Some checkpoints ask for both, and truncation would be silent.
                tokenizer.with_padding(None).with_truncation(None)?;
                // A user's "[SEP]" is text.
                tokenizer.set_encode_special_tokens(true);
                Ok(tokenizer)
            })
        };
        let network = || {
            let path = folder.join(WEIGHTS);
            let network = Weights::open(&path).and_then(|all| Network::new(family, &config, &all));
            network.map_err(|error| LoadError::file(&path, plain(error)))
        };
        let (tokenizer, network) = rayon::join(tokenizer, network);
        Ok(Self { tokenizer: tokenizer?, network: network?, outputs })
    }

    /// The logits of entailment, neutral and contradiction for each `(premise, hypothesis)`.
    ///
    /// # Errors
    /// If a pair is longer than the model reads.
    pub fn logits(&self, pairs: &[(&str, &str)]) -> Result<Vec<[f32; 3]>, NliError> {
        // The passes depend on the input alone, so the results do not depend on the threads.
        let mut passes: Vec<Vec<Vec<u32>>> = Vec::new();
        let mut room = 0;
        for &pair in pairs {
            let tokens = self.encode(pair)?;
            let length = tokens.len();
            match passes.last_mut() {
                Some(pass) if length <= room => pass.push(tokens),
                _ => {
                    passes.push(vec![tokens]);
                    room = PASS_TOKENS;
                }
            }
            room = room.saturating_sub(length);
        }
        let results: Result<Vec<_>, _> =
            passes.par_iter().map(|pass| self.network.logits(pass)).collect();
        let logits = results.map_err(plain)?.into_iter().flatten();
        Ok(logits.map(|logits| self.outputs.map(|output| logits[output])).collect())
    }

    fn encode(&self, (premise, hypothesis): (&str, &str)) -> Result<Vec<u32>, NliError> {
        let encoding = self.tokenizer.encode_fast((premise, hypothesis), true)?;
        let (tokens, limit) = (encoding.len(), self.network.longest());
        if tokens > limit {
            let longer = if premise.len() < hypothesis.len() { hypothesis } else { premise };
            let beginning = longer.chars().take(40).collect();
            return Err(NliError::TooLong { beginning, tokens, limit });
        }
        if tokens == 0 {
            return Err(NliError::Other("the tokenizer made nothing of a pair".into()));
        }
        Ok(encoding.get_ids().to_vec())
    }
}

impl Nli for Model {
    fn judge(&self, pairs: &[(&str, &str)]) -> Result<Vec<Judgement>, NliError> {
        let judgement = |mut scores: [f32; 3]| {
            if !scores.iter().all(|score| score.is_finite()) {
                return Err(NliError::Other("the model's output is not a number".into()));
            }
            softmax(&mut scores);
            let [entailment, neutral, contradiction] = scores;
            Ok(Judgement { entailment, neutral, contradiction })
        };
        self.logits(pairs)?.into_iter().map(judgement).collect()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Model").finish_non_exhaustive()
    }
}

type Cause = Box<dyn std::error::Error + Send + Sync>;

fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, Cause>) -> Result<T, LoadError> {
    let bytes = fs::read(path).map_err(|error| LoadError::file(path, error))?;
    parse(&bytes).map_err(|cause| LoadError::file(path, cause))
}

/// The error without the backtrace and the path that candle puts in its message.
fn plain(mut error: candle_core::Error) -> Cause {
    use candle_core::Error::{WithBacktrace, WithPath};
    while let WithBacktrace { inner, .. } | WithPath { inner, .. } = error {
        error = *inner;
    }
    error.into()
}
