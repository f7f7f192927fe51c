//! The DeBERTa and RoBERTa encoders with their classification heads.
//!
//! Sequences lie end to end in one matrix, so nothing is padded or masked. The head reads only
//! each sequence's first token, so only that one goes through the last layer.

use candle_core::Result;
use pulp::Arch;

use super::attention::{Attention, Distances};
use super::config::{Config, Family};
use super::kernels;
use super::weights::{Embedding, LayerNorm, Linear, Weights};

pub(super) struct Network {
    width: usize,
    heads: usize,
    longest: usize,
    words: Embedding,
    positions: Positions,
    norm: LayerNorm,
    layers: Vec<Layer>,
    pooler: Linear,
    activate: fn(&mut [f32]),
    classifier: Linear,
}

enum Positions {
    /// A row for each place, to add to the word there.
    Absolute(Vec<f32>),
    /// Each layer's projection of the position embeddings, which no input changes.
    Relative(Vec<Vec<f32>>, Distances),
}

struct Layer {
    query_key_value: Linear,
    mix: Linear,
    mix_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    norm: LayerNorm,
}

impl Network {
    pub(super) fn new(family: Family, config: &Config, weights: &Weights) -> Result<Self> {
        let width = config.hidden_size;
        let (root, pooler, activate, classifier): (_, _, fn(&mut [f32]), _) = match family {
            Family::Deberta => ("deberta", "pooler.dense", kernels::gelu, "classifier"),
            Family::Roberta => ("roberta", "classifier.dense", tanh, "classifier.out_proj"),
        };
        let layers = (0..config.num_hidden_layers)
            .map(|at| Layer::new(family, config, weights, &format!("{root}.encoder.layer.{at}")))
            .collect::<Result<Vec<_>>>()?;
        let (positions, longest) = match family {
            Family::Deberta => Positions::relative(config, weights, &layers)?,
            Family::Roberta => Positions::absolute(config, weights)?,
        };
        let norm = format!("{root}.embeddings.LayerNorm");
        Ok(Self {
            width,
            heads: config.num_attention_heads,
            longest,
            words: weights.embedding(&format!("{root}.embeddings.word_embeddings"), width)?,
            positions,
            norm: weights.norm(&norm, width, config.layer_norm_eps)?,
            layers,
            pooler: weights.linear(&[pooler], width, width)?,
            activate,
            classifier: weights.linear(&[classifier], width, 3)?,
        })
    }

    /// The most tokens in a sequence.
    pub(super) fn longest(&self) -> usize {
        self.longest
    }

    /// The three outputs for each sequence. None may be empty or longer than the longest.
    pub(super) fn logits(&self, sequences: &[Vec<u32>]) -> Result<Vec<[f32; 3]>> {
        let mut state = self.embed(sequences)?;
        for (at, layer) in self.layers.iter().enumerate() {
            let is_last = at + 1 == self.layers.len();
            let projected = layer.query_key_value.apply(&state)?;
            let (mut attended, mut kept) = (Vec::new(), Vec::new());
            let mut start = 0;
            for sequence in sequences {
                let end = start + sequence.len() * self.width;
                let wanted = if is_last { self.width } else { end - start };
                let filled = attended.len();
                attended.resize(filled + wanted, 0.0);
                kept.extend_from_slice(&state[start..start + wanted]);
                Arch::new().dispatch(Attention {
                    tokens: &projected[3 * start..3 * end],
                    positions: self.positions.in_layer(at),
                    width: self.width,
                    heads: self.heads,
                    output: &mut attended[filled..],
                });
                start = end;
            }
            state = layer.feed_forward(&attended, &kept)?;
        }
        let mut pooled = self.pooler.apply(&state)?;
        (self.activate)(&mut pooled);
        Ok(self.classifier.apply(&pooled)?.as_chunks().0.to_vec())
    }

    fn embed(&self, sequences: &[Vec<u32>]) -> Result<Vec<f32>> {
        let mut state = Vec::new();
        for sequence in sequences {
            let mut rows = self.words.rows(sequence.iter().copied())?;
            if let Positions::Absolute(places) = &self.positions {
                kernels::add(&mut rows, places);
            }
            state.extend(rows);
        }
        self.norm.apply(&mut state);
        Ok(state)
    }
}

impl Positions {
    /// RoBERTa's positions, and how many there are.
    fn absolute(config: &Config, weights: &Weights) -> Result<(Self, usize)> {
        let table =
            |name| weights.embedding(&format!("roberta.embeddings.{name}"), config.hidden_size);
        // Places are numbered from after the padding token, and every token is of type 0.
        let numbers = (config.pad_token_id..config.max_position_embeddings).skip(1);
        let longest = numbers.len();
        let mut places = table("position_embeddings")?.rows(numbers.map(|at| at as u32))?;
        let types = table("token_type_embeddings")?.rows(std::iter::repeat_n(0, longest))?;
        kernels::add(&mut places, &types);
        Ok((Self::Absolute(places), longest))
    }

    /// DeBERTa's positions, and the length that it was trained on.
    fn relative(config: &Config, weights: &Weights, layers: &[Layer]) -> Result<(Self, usize)> {
        let (width, longest) = (config.hidden_size, config.max_position_embeddings);
        let given = |setting: i64| usize::try_from(setting).ok().filter(|&value| value > 0);
        let farthest = given(config.max_relative_positions).unwrap_or(longest).max(1);
        let buckets = given(config.position_buckets);
        let span = buckets.unwrap_or(farthest);
        let table = weights.embedding("deberta.encoder.rel_embeddings", width)?;
        let mut rows = table.rows(0..2 * span as u32)?;
        weights.norm("deberta.encoder.LayerNorm", width, config.layer_norm_eps)?.apply(&mut rows);
        let projected = layers.iter().map(|layer| layer.query_key_value.apply(&rows));
        let distances = Distances::new(longest, span, buckets.map(|_| farthest));
        Ok((Self::Relative(projected.collect::<Result<_>>()?, distances), longest))
    }

    fn in_layer(&self, at: usize) -> Option<(&[f32], &Distances)> {
        match self {
            Self::Absolute(_) => None,
            Self::Relative(projected, distances) => Some((&projected[at], distances)),
        }
    }
}

impl Layer {
    fn new(family: Family, config: &Config, weights: &Weights, name: &str) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let suffix = if family == Family::Deberta { "_proj" } else { "" };
        let [query, key, value] =
            ["query", "key", "value"].map(|part| format!("{name}.attention.self.{part}{suffix}"));
        let dense = |part, from, to| weights.linear(&[&format!("{name}.{part}.dense")], from, to);
        let norm =
            |part| weights.norm(&format!("{name}.{part}.LayerNorm"), width, config.layer_norm_eps);
        Ok(Self {
            query_key_value: weights.linear(&[&query, &key, &value], width, width)?,
            mix: dense("attention.output", width, width)?,
            mix_norm: norm("attention.output")?,
            widen: dense("intermediate", width, inner)?,
            narrow: dense("output", inner, width)?,
            norm: norm("output")?,
        })
    }

    /// All that follows attention. `input` has the layer's input rows for the same tokens.
    fn feed_forward(&self, attended: &[f32], input: &[f32]) -> Result<Vec<f32>> {
        let mut mixed = self.mix.apply(attended)?;
        kernels::add(&mut mixed, input);
        self.mix_norm.apply(&mut mixed);
        let mut wide = self.widen.apply(&mixed)?;
        kernels::gelu(&mut wide);
        let mut output = self.narrow.apply(&wide)?;
        kernels::add(&mut output, &mixed);
        self.norm.apply(&mut output);
        Ok(output)
    }
}

fn tanh(values: &mut [f32]) {
    for value in values {
        *value = value.tanh();
    }
}
