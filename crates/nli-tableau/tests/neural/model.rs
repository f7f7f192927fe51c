use std::fs;

use nli_tableau::neural::Model;
use nli_tableau::{Nli, NliError};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{assert_matches_pytorch, fixture};

#[test]
fn both_architectures_match_pytorch() {
    for name in ["deberta", "roberta"] {
        assert_matches_pytorch(&Model::from_folder(fixture(name)).unwrap(), name);
    }
}

#[test]
fn a_pair_is_judged_alike_alone_and_among_many() {
    let model = Model::from_folder(fixture("deberta")).unwrap();
    let texts: Vec<String> =
        (0..90).map(|n| "abcdefg".repeat(6)[n % 7..][..1 + n % 31].to_owned()).collect();
    let pairs: Vec<_> = texts.iter().map(|text| (&**text, "it is")).collect();
    let together = model.judge(&pairs).unwrap();
    assert_eq!(together.len(), pairs.len());
    for (&pair, together) in pairs.iter().zip(together) {
        let alone = model.judge(&[pair]).unwrap()[0];
        assert!((alone.entailment - together.entailment).abs() < 1e-5);
        assert!((alone.entailment + alone.neutral + alone.contradiction - 1.0).abs() < 1e-5);
    }
    assert!(model.judge(&[]).unwrap().is_empty());
}

#[test]
fn text_past_the_length_is_refused_though_the_tokenizer_would_cut_it() {
    for (name, longest) in [("deberta", 48), ("roberta", 46)] {
        let model = Model::from_folder(fixture(name)).unwrap();
        assert!(model.judge(&[(&"a".repeat(longest - 4), "b")]).is_ok());
        let error = model.judge(&[(&"a".repeat(longest - 3), "b")]).unwrap_err();
        assert!(
            matches!(error, NliError::TooLong { tokens, limit, .. } if (tokens, limit) == (longest + 1, longest))
        );
    }
}

fn copy() -> TempDir {
    let folder = TempDir::new().unwrap();
    for file in fs::read_dir(fixture("deberta")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    folder
}

#[test]
fn an_unsupported_checkpoint_is_refused_by_name() {
    for (key, value, message) in [
        ("id2label", json!({"0": "LABEL_0", "1": "LABEL_1", "2": "LABEL_2"}), "\"LABEL_0\""),
        ("id2label", json!({"0": "entailment", "1": "not_entailment"}), "must name entailment"),
        ("model_type", json!("bart"), "\"bart\""),
        ("conv_kernel_size", json!(3), "conv_kernel_size = 3"),
        ("num_attention_heads", json!(0), "num_attention_heads"),
        ("num_hidden_layers", json!(3), "layer.2"),
        ("hidden_size", json!(80), "has shape [40, 40]"),
        ("position_buckets", json!(1_000_000_000_000_u64), "position_buckets"),
        ("max_position_embeddings", json!(1_000_000_000_000_u64), "max_position_embeddings"),
    ] {
        let folder = copy();
        let path = folder.path().join("config.json");
        let mut config: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        config[key] = value;
        fs::write(path, config.to_string()).unwrap();
        let error = Model::from_folder(&folder).unwrap_err().to_string();
        assert!(error.contains(message) && !error.contains('\n'), "{error}");
    }
}

#[test]
fn a_damaged_or_missing_file_is_named() {
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        let folder = copy();
        let path = folder.path().join(name);
        let bytes = fs::read(&path).unwrap();
        fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
        assert!(Model::from_folder(&folder).unwrap_err().to_string().contains(name));
        fs::remove_file(path).unwrap();
        assert!(Model::from_folder(&folder).unwrap_err().to_string().contains(name));
    }
}
