"""Times the neural NLI model beside PyTorch on the same pairs, and compares their logits.

    cargo build --release -p nli-tableau --features neural --example throughput
    python3 benches/nli_pytorch.py PROBLEMS.tsv        (needs torch and transformers)

PyTorch gets its pairs sorted by length, so that it pads as little as it can. The time is CPU
time for tokenizing and running, without loading.
"""

from __future__ import annotations

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

RELATIONS = ["entailment", "neutral", "contradiction"]


def run_ours(args: argparse.Namespace, table: Path, size: int) -> tuple[float, dict[str, list]]:
    """The CPU seconds and the output of one run of the example."""
    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    environment = os.environ | {"RAYON_NUM_THREADS": str(args.threads)}
    output = subprocess.check_output([args.example, args.model, table, str(size)], env=environment)
    return spent() - before, json.loads(output)


def run_pytorch(name: str, pairs: list[list[str]], size: int) -> tuple[float, torch.Tensor]:
    """The CPU seconds, and the logits in the order of RELATIONS."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32).eval()
    outputs = {label.lower(): at for at, label in model.config.id2label.items()}
    order = sorted(range(len(pairs)), key=lambda at: len(tokenizer(*pairs[at]).input_ids))
    logits = torch.zeros(len(pairs), 3)
    model(**tokenizer("Warm up.", "Warm up.", return_tensors="pt"))
    began = time.process_time()
    for start in range(0, len(pairs), size):
        batch = order[start : start + size]
        premises, hypotheses = map(list, zip(*(pairs[at] for at in batch)))
        logits[batch] = model(**tokenizer(premises, hypotheses, padding=True, return_tensors="pt")).logits
    return time.process_time() - began, logits[:, [outputs[relation] for relation in RELATIONS]]


@torch.inference_mode()
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="a table with the columns premise and hypothesis")
    parser.add_argument("--model", default="cross-encoder/nli-deberta-v3-xsmall")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--example", default="target/release/examples/throughput")
    args = parser.parse_args()
    torch.set_num_threads(args.threads)

    with tempfile.TemporaryDirectory() as folder:
        empty = Path(folder, "empty.tsv")
        empty.write_text("premise\thypothesis\n")
        run_ours(args, empty, 1)  # downloads the model and brings it into memory
        loading, _ = run_ours(args, empty, 1)
    print(f"loading: {loading:.2f} s")
    for size in (1, 32):
        total, ours = run_ours(args, args.table, size)
        theirs, logits = run_pytorch(args.model, ours["pairs"], size)
        seconds, count = total - loading, len(logits)
        difference = (logits - torch.tensor(ours["logits"])).abs().max()
        print(f"{size:2} per call: {count / seconds:.1f} pairs per CPU second, PyTorch {count / theirs:.1f}, "
              f"ratio {theirs / seconds:.2f}; logits differ by at most {difference:.1e}")


if __name__ == "__main__":
    main()
