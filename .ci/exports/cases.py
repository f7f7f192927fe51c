"""Grammars that are hard to export: in their terminals, their names or their shape."""

import itertools
import random
from collections.abc import Iterator
from dataclasses import dataclass

AWKWARD = "\t\n\r !\"#$%&'()*+,-./:;<=>?[\\]^`{|}~aflnx\x01\x7f\x85\xa0é\u0301\u2028中𝄞\U0010ffff"
NAMES = ["start", "root", "if", "length", "Class", "class", "<é 1>", "grammar", "EOF", "a-b", "a_b"]


@dataclass
class Case:
    """A grammar in ebnf, to be tried on every string of up to `longest` of its `terminals`."""

    ebnf: str
    terminals: list[str]
    longest: int = 4
    separator: str = ""
    # Longer texts to try too. No export may lose these.
    examples: tuple[str, ...] = ()
    # The tools that cannot take the case, for a reason given beside it.
    skipped: tuple[str, ...] = ()

    def has_lexer(self) -> bool:
        return "@terminals" in self.ebnf

    def candidates(self) -> list[str]:
        lengths = range(self.longest + 1)
        sequences = (s for n in lengths for s in itertools.product(self.terminals, repeat=n))
        return [self.separator.join(sequence) for sequence in sequences] + [*self.examples]


def code(text: str) -> str:
    return "".join(f"#x{ord(c):X}" for c in text)


def random_case(rng: random.Random, terminals: list[str]) -> Case:
    names = rng.sample(NAMES, 3)

    def item(depth: int) -> str:
        match rng.randrange(7 if depth else 6):
            case 0 | 1 | 2:
                atom = code(rng.choice(terminals))
            case 3:
                atom = f"[{code(''.join(rng.sample(terminals, 2)))}]"
            case 4 | 5:
                atom = rng.choice(names)
            case _:
                atom = f"( {choice(depth - 1)} )"
        return atom + rng.choice(["", "", "", "", "", "?", "*", "+"])

    def choice(depth: int) -> str:
        bodies = ([item(depth) for _ in range(rng.randrange(4))] for _ in range(rng.randint(1, 2)))
        return " | ".join(" ".join(body) or '""' for body in bodies)

    rules = [f"{name} ::= {choice(1)} | {code(t)}" for name, t in zip(names, terminals)]
    return Case("\n".join(rules), [*terminals, "z"])


def with_lexers() -> Iterator[Case]:
    # Grammarinator leaves spacing, and keeping names clear of keywords, to its user.
    skipped = ("grammarinator",)
    statements = """
        block ::= ( 'if' sum block 'f' | NAME '=' sum )*   sum ::= sum '-' sum | '-' sum | NAME | NUMBER
        @terminals  NAME ::= [a-z]+  NUMBER ::= [0-9]+ ( '.' [0-9]+ )?  SPACE ::= [ #xA]+ -> skip
        COMMENT ::= '--' [a-z -]*? '--' -> skip"""
    examples = ("if i iff=- -1.5 f", "i=i --f-- - 1", "ifi f", "if=1")
    for setting in "", "@caseless @soft 'f'":
        yield Case(f"{statements} {setting}", list("if=-1 "), 4, examples=examples, skipped=skipped)
    quoted = r"""s ::= ( TEXT | '\' | '/' | '"' )+ @terminals TEXT ::= "'" ( "\'" | [^/] )*? "'" """
    yield Case(quoted, list("'\\/\"é"), 4, skipped=skipped)
    astral = "s ::= ( 'a𝄞' | T )+ @terminals T ::= 'b𝄞𝄞' | [é𝄞] 'b'"
    yield Case(astral, list("ab𝄞é"), skipped=skipped)
    markup = """s ::= ( TEXT | OPEN NAME+ CLOSE )*  @terminals  TEXT ::= [a ]+  OPEN ::= '<' -> push(TAG)
        @mode TAG  NAME ::= 'a'+  CLOSE ::= '>' -> pop  SPACE ::= ' ' -> skip"""
    yield Case(markup, list("a <>"), 5, examples=("a <a a> a",))
    blocks = """s ::= ( 'a' NEWLINE ( INDENT s DEDENT )? | '(' 'a'* ')' NEWLINE )+
        @terminals @indentation '(' ')'  SPACE ::= ' '+ -> skip"""
    yield Case(blocks, list("a\n()"), 4, examples=("a\n  a\n    (\n a)\n\na\n", "a\n  a\n a\n"))


def cases() -> Iterator[Case]:
    yield from with_lexers()
    operators = "e ::= e '+' e | e '*' e | '-' e | p  p ::= v | c | '(' e ')'  v ::= 'x' | p '.'  c ::= p '()'"
    yield Case(operators, list("x+-(.)"), examples=("(x+" * 30 + "x", "(" * 30 + "x" + ")" * 30))
    yield Case("start ::= '1'{,7} start_  start_ ::= ( 'a' | 'b' ){1,30}", list("1ab"), 3, examples=("1" * 7 + "a",))
    yield Case("a ::= '<a>' | '<' a '>'", list("<a>"), 5)
    yield Case("s ::= '{' s '}' | '\\' s | '\\{' | '\\\\\"' | '&lt;'", list('{}\\"&lt;'))
    yield Case("sum ::= sum '+' sum | [0-9]", list("+09:"), 5)
    yield Case("s ::= x 'a' | ( 'b' | 'bc' ) 'c'  x ::= 'a'*", list("abc"))
    yield Case("s ::= '\"' [^\"#x5C]* '\"'", list('"\\é𝄞\n'))
    yield Case("s ::= " + "( 'a' | 'b' )? " * 30, list("abc"), 3)
    yield Case("s ::= ''", ["a"])
    yield Case("s ::= 'ab' | " + code("c" * 20_000), list("abc"), 2)
    words = ["the", "it's", "naïve", "\\"]
    grammar = "/* terminals: spaces */ s ::= 'the'? [\"it's\" 'naïve']* ( '\\' s )?"
    yield Case(grammar, words, 3, " ")
    for size in 4, 5:
        for first in range(0, len(AWKWARD), size):
            some = AWKWARD[first : first + size]
            yield Case(f"s ::= [{code(some)}] | {code(some[:2])} | {code(some[-1] * 2)}", [*AWKWARD], 2)
    rng = random.Random(1)
    for _ in range(30):
        yield random_case(rng, rng.sample(AWKWARD, 3))
