//! A checkpoint's `config.json`. Field names and defaults are those of `transformers`.

use std::collections::BTreeMap;

use model_theory::sentence::Relation;
use serde::Deserialize;
use serde_json::Value;

/// Tables are sized by the number of positions before any weights vouch for it.
const MAX_POSITIONS: u64 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    /// DeBERTa versions 2 and 3, which share one architecture.
    Deberta,
    Roberta,
}

#[derive(Debug, Deserialize)]
pub(super) struct Config {
    pub(super) hidden_size: usize,
    pub(super) intermediate_size: usize,
    pub(super) num_attention_heads: usize,
    pub(super) num_hidden_layers: usize,
    pub(super) max_position_embeddings: usize,
    pub(super) layer_norm_eps: f32,
    #[serde(default)]
    pub(super) pad_token_id: usize,
    #[serde(default)]
    pub(super) position_buckets: i64,
    #[serde(default)]
    pub(super) max_relative_positions: i64,
    #[serde(default)]
    id2label: BTreeMap<usize, String>,
}

impl Config {
    /// Reads the file, and refuses every variant that the encoder would compute wrongly.
    pub(super) fn parse(text: &str) -> Result<(Family, Self), String> {
        let json: Value = serde_json::from_str(text).map_err(|error| error.to_string())?;
        let family = match json["model_type"].as_str().unwrap_or_default() {
            "deberta-v2" => Family::Deberta,
            "roberta" | "xlm-roberta" => Family::Roberta,
            other => {
                return Err(format!(
                    "the model type is {other:?}; only DeBERTa v2 and v3 and RoBERTa are supported"
                ));
            }
        };
        if let Some(key) = unsupported_setting(family, &json) {
            return Err(format!("{key} = {} is not supported", json[key]));
        }
        let config = Self::deserialize(&json).map_err(|error| error.to_string())?;
        if config.hidden_size == 0 || !config.hidden_size.is_multiple_of(config.num_attention_heads)
        {
            return Err("hidden_size is not a multiple of num_attention_heads".to_owned());
        }
        if config.num_hidden_layers == 0 || config.intermediate_size == 0 {
            return Err("the model has no layers".to_owned());
        }
        for key in ["max_position_embeddings", "max_relative_positions", "position_buckets"] {
            if json[key].as_u64().is_some_and(|positions| positions > MAX_POSITIONS) {
                return Err(format!("{key} is past the limit of {MAX_POSITIONS}"));
            }
        }
        Ok((family, config))
    }

    /// Which of the model's outputs stands for each of [`Relation::ALL`].
    pub(super) fn outputs(&self) -> Result<[usize; 3], String> {
        let output = |relation: Relation| {
            let is_named = |id: &usize| {
                self.id2label.get(id).is_some_and(|name| name.eq_ignore_ascii_case(relation.name()))
            };
            (0..3).find(is_named)
        };
        match Relation::ALL.map(output) {
            [Some(e), Some(n), Some(c)] if self.id2label.len() == 3 => Ok([e, n, c]),
            _ => Err(format!(
                "the labels are {:?}; id2label must name entailment, neutral and contradiction",
                self.id2label.values().collect::<Vec<_>>()
            )),
        }
    }
}

fn unsupported_setting(family: Family, json: &Value) -> Option<&'static str> {
    let is = |key, value: Value| (key, json[key] == value);
    let is_or_absent = |key, value: Value| (key, json[key].is_null() || json[key] == value);
    let mut checks = vec![is_or_absent("hidden_act", "gelu".into())];
    match family {
        Family::Roberta => checks.push(is_or_absent("position_embedding_type", "absolute".into())),
        Family::Deberta => {
            // Either a list or one string, "p2c|c2p".
            let terms = json["pos_att_type"].to_string();
            checks.extend([
                ("pos_att_type", terms.contains("p2c") && terms.contains("c2p")),
                is("relative_attention", true.into()),
                is("share_att_key", true.into()),
                is("position_biased_input", false.into()),
                is("norm_rel_ebd", "layer_norm".into()),
                is_or_absent("pooler_hidden_act", "gelu".into()),
                is_or_absent("conv_kernel_size", 0.into()),
                is_or_absent("type_vocab_size", 0.into()),
            ]);
        }
    }
    checks.into_iter().find(|(_, is_supported)| !is_supported).map(|(key, _)| key)
}
