"""Writes the tiny checkpoints in this folder, and PyTorch's logits for them and for real ones.

    python3 generate.py        (needs torch and transformers)
"""

from __future__ import annotations

import json
import string
from pathlib import Path

import torch
import transformers as hf
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, models, processors

HERE = Path(__file__).parent
RELATIONS = ["entailment", "neutral", "contradiction"]
REAL = ["cross-encoder/nli-deberta-v3-xsmall", "cross-encoder/nli-MiniLM2-L6-H768"]
SHORT = [("a", "b"), ("a dog barks", "a cat mews"), ("the long one goes on and on", "and so does it")]
ENGLISH = [
    ("A poodle is barking.", "A dog is making a noise."),
    ("The door is open.", "The door is closed."),
    ("Zoë paid €12.50 at the café…", "She  didn't pay in 東京."),
    # Long enough for DeBERTa's logarithmic position buckets.
    (" ".join(f"Ship {n} left the harbour before dawn." for n in range(40)), "Ship 3 stayed."),
]
# A head of 20 is no multiple of a vector's lanes.
SIZE = dict(vocab_size=32, hidden_size=40, num_attention_heads=2, num_hidden_layers=2,
            intermediate_size=24, max_position_embeddings=48)


def write_tiny(name: str, config: hf.PretrainedConfig, labels: list[str]) -> None:
    """A checkpoint with random 16-bit weights and one token for each letter."""
    config.id2label = dict(enumerate(labels))
    config.label2id = {label: at for at, label in enumerate(labels)}
    model = hf.AutoModelForSequenceClassification.from_config(config)
    for key, parameter in model.named_parameters():
        torch.nn.init.normal_(parameter, float("LayerNorm.weight" in key), 0.25)
    model.half().save_pretrained(HERE / name)
    tokens = ["[CLS]", "[PAD]", "[SEP]", "[UNK]", " ", *string.ascii_lowercase]
    tokenizer = Tokenizer(models.BPE({token: at for at, token in enumerate(tokens)}, [], unk_token="[UNK]"))
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    tokenizer.enable_truncation(46)
    tokenizer.save(str(HERE / name / "tokenizer.json"), pretty=False)


def reference(source: str | Path, tokenizer: Tokenizer, pairs: list[tuple[str, str]]) -> list[object]:
    """Each pair with its logits, in the order of RELATIONS."""
    model = hf.AutoModelForSequenceClassification.from_pretrained(source, dtype=torch.float32).eval()
    outputs = {label.lower(): at for at, label in model.config.id2label.items()}
    rows: list[object] = []
    for pair in pairs:
        logits = model(torch.tensor([tokenizer.encode(*pair).ids])).logits[0].tolist()
        rows.append([*pair, [round(logits[outputs[relation]], 6) for relation in RELATIONS]])
    return rows


def main() -> None:
    torch.manual_seed(0)
    deberta = hf.DebertaV2Config(
        **SIZE, pooler_hidden_size=40, relative_attention=True, position_buckets=8, share_att_key=True,
        pos_att_type=["p2c", "c2p"], norm_rel_ebd="layer_norm", position_biased_input=False)
    write_tiny("deberta", deberta, ["contradiction", "entailment", "neutral"])
    write_tiny("roberta", hf.RobertaConfig(**SIZE, type_vocab_size=1), ["NEUTRAL", "CONTRADICTION", "ENTAILMENT"])
    logits = {name: reference(HERE / name, Tokenizer.from_file(str(HERE / name / "tokenizer.json")), SHORT)
              for name in ("deberta", "roberta")}
    logits |= {name: reference(name, Tokenizer.from_file(hf_hub_download(name, "tokenizer.json")), ENGLISH)
               for name in REAL}
    (HERE / "logits.json").write_text(json.dumps(logits, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
