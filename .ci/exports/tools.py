"""The real tools: what each accepts, generates or draws, given an export."""

import ctypes
import functools
import html
import json
import os
import random
import re
import runpy
import subprocess
from pathlib import Path
from types import SimpleNamespace

import lark
import llguidance
from grammarinator.runtime import RuleSize
from grammarinator.tool import ProcessorTool

from cases import Case

# In an example, each open bracket may cost llama.cpp a few stacks, but must not multiply them.
MAX_STACKS = 2_000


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


@functools.cache
def antlr_server() -> subprocess.Popen[str]:
    conda = Path(os.environ["CONDA_TOOLS"])
    source = Path(__file__).with_name("Antlr.java")
    flags = ["-XX:TieredStopAtLevel=1", "-Xss64m"]  # It recurses along a sequence.
    command = [conda / "bin/java", *flags, "-cp", conda / "lib/antlr4.jar", source]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def by_antlr(export: Path, case: Case) -> set[str]:
    texts, server = case.candidates(), antlr_server()
    assert server.stdin and server.stdout
    print(export, *(text.encode().hex() for text in texts), sep="\t", file=server.stdin, flush=True)
    answers = server.stdout.readline().strip()
    if not re.fullmatch("[01]+", answers):
        raise RuntimeError(answers)
    return {text for text, answer in zip(texts, answers, strict=True) if answer == "1"}


def by_grammar_mutator(export: Path, case: Case) -> set[str]:
    """It is in no registry, so this does as it does: a C name for each key, then ANTLR."""
    table = json.loads(export.read_text(encoding="utf-8"))
    names = {key: "node_" + key[1:-1] for key in table}
    if len({name.upper() for name in names.values() if name.isidentifier()}) < len(table):
        raise RuntimeError("the names are not distinct in C")
    named = {string for bodies in table.values() for body in bodies for string in body}
    entries = " | ".join(f"{name} EOF" for key, name in names.items() if key not in named)
    rules = [f"grammar Mutator;\nstart : {entries} ;\nUNEXPECTED : . ;"]

    def symbol(string: str) -> str:
        escaped = (f"\\u{ord(c):04X}" if c <= "\uffff" else c for c in string)
        return names.get(string) or f"'{''.join(escaped)}'"

    for key, bodies in table.items():
        rules.append(f"{names[key]} : {' | '.join(' '.join(map(symbol, b)) for b in bodies)} ;")
    export.with_name("Mutator.g4").write_text("\n".join(rules), encoding="utf-8")
    return by_antlr(export.with_name("Mutator.g4"), case)


def by_llama(export: Path, case: Case) -> set[str]:
    """Its C interface needs a model, so this calls the C++ functions that its own tests call."""
    library = ctypes.CDLL(str(Path(os.environ["CONDA_TOOLS"], "lib/libllama.so")))
    load = library["_Z23llama_grammar_init_implPK11llama_vocabPKcS3_bPS3_mPKim"]
    advance = library["_Z20llama_grammar_acceptP13llama_grammarj"]
    get_stacks = library["_Z24llama_grammar_get_stacksP13llama_grammar"]
    clone = library["_Z24llama_grammar_clone_implRK13llama_grammar"]
    free = library["_Z23llama_grammar_free_implP13llama_grammar"]

    class Vector(ctypes.Structure):
        _fields_ = [(name, ctypes.c_size_t) for name in ("begin", "end", "capacity")]

    load.restype = clone.restype = get_stacks.restype = ctypes.c_size_t
    pointer = ctypes.c_void_p
    loaded = load(None, export.read_bytes(), b"root", False, None, pointer(0), None, pointer(0))
    if not loaded:
        raise RuntimeError("llama.cpp refuses the grammar")

    def accepts(text: str) -> bool:
        grammar = pointer(clone(pointer(loaded)))
        for character in text:
            advance(grammar, ord(character))
        outer = Vector.from_address(get_stacks(grammar))
        stacks = [Vector.from_address(at) for at in range(outer.begin, outer.end, ctypes.sizeof(Vector))]
        is_complete = any(stack.begin == stack.end for stack in stacks)
        free(grammar)
        if text in case.examples and len(stacks) > MAX_STACKS:
            raise RuntimeError(f"{len(stacks)} stacks after {text!r}")
        return is_complete

    return set(filter(accepts, case.candidates()))


def by_nautilus(export: Path, case: Case) -> set[str]:
    """What it generates. A script is run here, which spares LibAFL a Python of its own."""
    rules: list[tuple[str, list[int]]] = []
    if export.suffix == ".py":
        context = SimpleNamespace(rule=lambda head, body: rules.append((head, list(body))))
        runpy.run_path(str(export), {"ctx": context})
    arguments = [] if rules else [export]
    lines = run(os.environ["NAUTILUS"], *arguments, stdin=json.dumps(rules[1:])).splitlines()
    return {bytes(json.loads(line)).decode() for line in lines}
