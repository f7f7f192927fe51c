"""Draws docs/queries.svg from the table of learners in docs/figures.md."""

import math
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
COLOURS = ["#d1495b", "#00798c", "#edae49", "#30638e", "#66a182"]
LEFT, TOP, DECADE, ROW = 90, 56, 150, 34
DECADES = range(3, 8)


def read_table() -> tuple[list[str], list[list[str]]]:
    """The names of the tools, and the row of each language that some peer has a figure for."""
    text = (DOCS / "figures.md").read_text(encoding="utf-8")
    lines = text[text.index("| Language | Elenchus |") :].split("\n\n")[0].splitlines()
    header, _, *rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    return header[1:], [row for row in rows if any(row[2:])]


def x_of(queries: float) -> float:
    return round(LEFT + DECADE * (math.log10(queries) - DECADES[0]), 1)


def dot(x: float, y: float, colour: str, is_exact: bool) -> str:
    fill = colour if is_exact else "white"
    return f'<circle cx="{x}" cy="{y}" r="5" fill="{fill}" stroke="{colour}" stroke-width="2"/>'


def main() -> None:
    tools, rows = read_table()
    bottom = TOP + ROW * len(rows)
    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for power in DECADES:
        x = x_of(10**power)
        parts.append(f'<path d="M{x} {TOP - 14}V{bottom - 14}" stroke="#ddd"/>')
        parts.append(f'<text x="{x}" y="{bottom + 4}" text-anchor="middle">{10**power:,}</text>')
    for index, (tool, colour) in enumerate(zip(tools, COLOURS)):
        parts.append(dot(LEFT + 110 * index, 20, colour, True))
        parts.append(f'<text x="{LEFT + 110 * index + 11}" y="24">{tool}</text>')
    for index, (language, *cells) in enumerate(rows):
        y = TOP + ROW * index
        parts.append(f'<text x="{LEFT - 12}" y="{y + 4}" text-anchor="end">{language}</text>')
        for place, (cell, colour) in enumerate(zip(cells, COLOURS)):
            if found := re.fullmatch(r"(.+ / .+), ([\d,]+)", cell):
                queries = int(found[2].replace(",", ""))
                parts.append(dot(x_of(queries), y + 4 * place - 8, colour, found[1] == "1 / 1"))
    caption = "Queries. A filled dot has recall and precision 1."
    parts.append(f'<text x="{LEFT}" y="{bottom + 28}">{caption}</text>')
    size = f'width="{x_of(10 ** DECADES[-1]) + 50:.0f}" height="{bottom + 42}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    (DOCS / "queries.svg").write_text("\n".join([head, *parts, "</svg>\n"]), encoding="utf-8")


if __name__ == "__main__":
    main()
