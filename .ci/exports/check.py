"""Checks that each tool finds in an export the language that the grammar has."""

import html
import json
import logging
import os
import random
import re
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import lark
import llguidance
from grammarinator.runtime import RuleSize
from grammarinator.tool import ProcessorTool

from cases import Case, cases

Reader = Callable[[Path, Case], set[str]]


def run(*command: str | Path, stdin: str = "", ok: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", timeout=120)
    if done.returncode not in ok:
        raise RuntimeError(f"{command[0]} exited with {done.returncode}: {done.stderr}")
    return done.stdout


def accepted(grammar: Path, texts: list[str]) -> set[str]:
    """Those of `texts` that our own parser accepts."""
    lines = "".join(json.dumps(text) + "\n" for text in texts)
    answers = run(os.environ["ELENCHUS"], "parse", grammar, "--lines", "-", stdin=lines, ok=(0, 1))
    return {text for text, answer in zip(texts, answers.split(), strict=True) if answer == "1"}


def by_lark(export: Path, case: Case) -> set[str]:
    parser = lark.Lark(export.read_text(encoding="utf-8"), ambiguity="forest")

    def accepts(text: str) -> bool:
        try:
            parser.parse(text)
        except lark.UnexpectedInput:
            return False
        return True

    return set(filter(accepts, case.candidates()))


def by_llguidance(export: Path, case: Case) -> set[str]:
    grammar = llguidance.grammar_from("gbnf", export.read_text(encoding="utf-8"))
    matcher = llguidance.LLMatcher(llguidance.LLTokenizer("byte"), grammar, log_level=0)
    if matcher.is_error():
        raise RuntimeError(matcher.get_error())

    def accepts(text: str) -> bool:
        copy = matcher.deep_copy()
        return copy.consume_tokens(list(text.encode())) and copy.is_accepting()

    return set(filter(accepts, case.candidates()))


def by_prolog(export: Path, case: Case) -> set[str]:
    texts = case.candidates()
    pieces = [text.split() if case.separator else [text] for text in texts]
    terms = "".join(f"{[[ord(c) for c in piece] for piece in each]}.\n" for each in pieces)
    convert = "maplist(atom_codes, Input, Term)" if case.separator else "Term = [Input]"
    goal = f"""repeat, read(Term), (Term == end_of_file -> halt ; {convert},
               (phrase(start, Input) -> writeln(1) ; writeln(0)), fail)"""
    flags = ["--quiet", "--on-error=status", "--on-warning=status"]
    answers = re.findall("[01]", run("swipl", *flags, "-g", goal, export, stdin=terms))
    return {text for text, answer in zip(texts, answers, strict=True) if answer == "1"}


def by_graphviz(export: Path, case: Case) -> set[str]:
    """The text that Graphviz draws is itself a grammar."""
    lines = re.findall(r"<text[^>]*>([^<]*)</text>", run("dot", "-Tsvg", export))
    drawn = export.with_name("drawn.ebnf")
    drawn.write_text(html.unescape("\n".join(lines)).replace("\xa0", " "), encoding="utf-8")
    return accepted(drawn, case.candidates())


def by_grammarinator(export: Path, case: Case) -> set[str]:
    """What it generates, which with enough tries includes each very short word."""
    ProcessorTool("py", str(export.parent)).process([str(export)])
    name = f"{export.stem}Generator"
    generator = runpy.run_path(str(export.with_name(f"{name}.py")))[name]
    random.seed(1)
    limits = (RuleSize(depth=20, tokens=tokens) for tokens in [0, 1, 2, 2, 3, 8] * 300)
    return {str(generator(limit=limit).start()) for limit in limits}


READERS: dict[str, Reader] = {
    "lark": by_lark,
    "gbnf": by_llguidance,
    "pl": by_prolog,
    "dot": by_graphviz,
    "g4": by_grammarinator,
}


def differences(case: Case, extension: str, folder: Path) -> list[str]:
    """Texts on which the tool and the grammar disagree."""
    source, export = folder / "source.ebnf", folder / f"Export.{extension}"
    source.write_text(case.ebnf, encoding="utf-8")
    run(os.environ["ELENCHUS"], "export", source, "-o", export)
    found = READERS[extension](export, case)
    required = case.candidates()
    if extension == "g4":
        required = [text for text in required if len(text) <= 2 and "[^" not in case.ebnf]
    return sorted(found ^ accepted(source, [*required, *found]), key=len)


def main() -> int:
    logging.disable(logging.WARNING)  # Grammarinator remarks that no rule uses UNEXPECTED.
    passed = failed = 0
    for case in cases():
        for extension in sys.argv[1:] or READERS:
            with tempfile.TemporaryDirectory() as folder:
                try:
                    fault = ", ".join(map(ascii, differences(case, extension, Path(folder))[:3]))
                except Exception as error:  # Each tool has its own way to refuse a grammar.
                    fault = repr(error)
            if fault:
                print(f".{extension} fails on {fault:.400}\n{case.ebnf:.400}\n", flush=True)
            passed, failed = passed + (not fault), failed + bool(fault)
    print(f"exports: {passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
