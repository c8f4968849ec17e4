"""Math between dollars, by Pandoc's rule."""

import json
import random
import subprocess
from fractions import Fraction

import pytest

from bellmark.generator.document import markdown_blocks, question_blocks
from bellmark.generator.document.text import to_text
from bellmark.generator.document.tree import Math, Paragraph
from support.classes import Class
from support.documents import Plain, variant_of
from support.processes import files
from support.tools import program

# Each text with its formulas, as Pandoc 3 reads it. Those on a line of their own start with !.
CASES = {
    "$Q^*(s,a) = V^*(s)$": ["Q^*(s,a) = V^*(s)"],
    "$5 or $10": [],
    "$5-$10, $20,000 and $30,000": [],
    "5$ or 10$": [],
    "$ x$ and $x $": [],
    "$x$5": [],
    "$x$th and ($y$)": ["x", "y"],
    "Pay $5 when $x > 1$.": ["x > 1"],
    r"\$x\$ and \$5": [],
    r"$\$5 + x$": [r"\$5 + x"],
    r"a\\$x$": ["x"],
    "$a$$b$": ["a", "b"],
    "$a +\nb$": ["a + b"],
    "$a\n\nb$": [],
    "`$x$` and $y$": ["y"],
    "[it](http://example.org/$a$b) <http://example.org/$c$d>": [],
    "$$x$$": ["!x"],
    "so $$ x + 1 $$5": ["!x + 1"],
    "$$\nx\n$$": ["!x"],
    "$$a\n\nb$$": [],
    "$$ and $": [],
}


def formulas(blocks):
    nodes = (n for block in blocks for n in (block.content if isinstance(block, Paragraph) else [block]))
    return ["!" * node.display + node.tex for node in nodes if isinstance(node, Math)]


def wording(text, **values):
    return question_blocks(variant_of(Plain, **values), text, lambda _: "")[:-1]


@pytest.mark.parametrize("text", CASES)
def test_what_is_math(text):
    assert formulas(markdown_blocks(text)) == CASES[text]


def test_money_keeps_its_dollars():
    assert to_text(markdown_blocks(r"$5 or *$10*, \$x\$")) == "$5 or $10, $x$"


def test_values_stand_in_dollar_math_as_in_any_other():
    for dollars, brackets in [("$1 + <<x>>$", r"\(1 + <<x>>\)"), ("$$<<x>>^2$$", r"\[<<x>>^2\]")]:
        assert wording(dollars, x=Fraction(-1, 3)) == wording(brackets, x=Fraction(-1, 3))


def test_an_inserted_number_after_a_dollar_is_money():
    assert to_text(wording("$<<x>>-$<<y>>, or $<<x>>/$<<y>>", x=5, y=10)) == "$5-$10, or $5/$10"
    assert formulas(wording("$a$<<x>>", x=".")) == ["a"]


def test_inserted_text_never_opens_or_closes_math():
    found = wording("<<x>> and $a<<y>> <<y>>b$", x="$a^*$", y="")
    assert formulas(found) == ["a b"] and to_text(found).startswith("$a^*$ and ")
    assert not formulas(wording("<<x>>a<<x>> $b<<x>>", x="$"))


def test_every_place_and_format_sets_dollars_as_it_sets_brackets(tmp_path):
    exam = """
cover = 'Cover {0}V^*(s) a^*{1}'
instructions = 'Use {2}Q^*(s) a^*{3} for $5 or $10.'
[[questions]]
template = "fixed"
text = 'Is {0}Q^*(s,a) = V^*(s){1}?'
options = ['{0}a^* b^*{1}', '{0}\\gamma{1}']
answer = "A"
explanation = '{2}\\pi^*{3}'
[[questions]]
template = "discounted-sum"
wording = '{0}<< rewards | join(", ") >>{1}, then << repeat[0] >>: {2}\\gamma = << discount >>{3}'
"""
    built = []
    for name, marks in [("a", ("$", "$", "$$", "$$")), ("b", (r"\(", r"\)", r"\[", r"\]"))]:
        (tmp_path / name).mkdir()
        Class(tmp_path / name, exam.format(*marks), students=1, to="html,latex,pdf,canvas,tophat,site")
        built.append({k: v for k, v in files(tmp_path / name / "out").items() if k != ".bellmark.json"})
    assert built[0] == built[1]


def test_pandoc_agrees():
    def in_pandoc(node):
        if isinstance(node, dict) and node.get("t") == "Math":
            yield "!" * (node["c"][0]["t"] == "DisplayMath") + " ".join(node["c"][1].split())
        elif isinstance(node, dict | list):
            for child in node.values() if isinstance(node, dict) else node:
                yield from in_pandoc(child)

    rng, pieces = random.Random(1), ["$", "$", "$", "a", "b", "5", " ", ",", "\nx", r"\$"]
    texts = [*CASES, *("x" + "".join(rng.choices(pieces, k=9)) for _ in range(2000))]
    source = "".join(f"::: case\n{text}\n\n:::\n\n" for text in texts)
    read = subprocess.run(
        [program("pandoc"), "-t", "json"], input=source, text=True, capture_output=True, check=True
    )
    for text, block in zip(texts, json.loads(read.stdout)["blocks"], strict=True):
        expected = list(in_pandoc(block))
        # A bare $ in math is an error here, and Pandoc 2 ends displayed math at an escaped one.
        if text in CASES or not any("$" in tex or tex.endswith("\\") for tex in expected):
            assert formulas(markdown_blocks(text)) == expected, text
