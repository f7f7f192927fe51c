"""Checks that each tool finds in an export the language that the grammar has.

Give the names of some tools to check only those.
"""

import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import tools
from cases import Case, cases


@dataclass
class Tool:
    extension: str
    find: Callable[[Path, Case], set[str]]
    # A generator is sure to find only the texts up to this length, if any. A parser finds all.
    longest: int = sys.maxsize
    lists_classes: bool = False


TOOLS = {
    "antlr": Tool("g4", tools.by_antlr),
    "grammar-mutator": Tool("json", tools.by_grammar_mutator, lists_classes=True),
    "grammarinator": Tool("g4", tools.by_grammarinator, longest=2),
    "graphviz": Tool("dot", tools.by_graphviz),
    "lark": Tool("lark", tools.by_lark),
    "llama.cpp": Tool("gbnf", tools.by_llama),
    "llguidance": Tool("gbnf", tools.by_llguidance),
    "nautilus": Tool("nautilus", tools.by_nautilus, longest=-1, lists_classes=True),
    "nautilus-py": Tool("py", tools.by_nautilus, longest=-1, lists_classes=True),
    "prolog": Tool("pl", tools.by_prolog),
}


def differences(case: Case, tool: Tool, folder: Path) -> list[str]:
    """Texts on which the tool and the grammar disagree."""
    source, export = folder / "source.ebnf", folder / f"Export.{tool.extension}"
    source.write_text(case.ebnf, encoding="utf-8")
    is_wide = "[^" in case.ebnf
    options = ["--alphabet=" + "".join(case.terminals)] * (is_wide and tool.lists_classes)
    command = [os.environ["ELENCHUS"], "export", source, *options, "-o", export]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    found = tool.find(export, case)
    required = [text for text in case.candidates() if len(text) <= tool.longest]
    if "space is required" in done.stderr or "last line" in done.stderr:
        required = [text for text in required if text in case.examples]
    if tool.longest < sys.maxsize and (is_wide or case.has_lexer()):
        required = []
    return sorted(found ^ tools.accepted(source, [*required, *found]), key=len)


def main() -> int:
    logging.disable(logging.WARNING)  # Grammarinator remarks that no rule uses UNEXPECTED.
    passed = failed = 0
    for case in cases():
        for name in sys.argv[1:] or TOOLS:
            if name in case.skipped:
                continue
            with tempfile.TemporaryDirectory() as folder:
                try:
                    fault = ", ".join(map(ascii, differences(case, TOOLS[name], Path(folder))[:3]))
                except Exception as error:  # Each tool has its own way to refuse a grammar.
                    fault = repr(error)
            if fault:
                print(f"{name} fails on {fault:.400}\n{case.ebnf:.400}\n", flush=True)
            passed, failed = passed + (not fault), failed + bool(fault)
    print(f"exports: {passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
