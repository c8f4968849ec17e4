"""Cutting a formula for a phone loses and reorders nothing. tests/phones measures the result."""

import re

import pytest
from lxml import etree

from bellmark.generator.document import markdown_blocks
from bellmark.generator.document.html import to_html

LONG_SUM = " + ".join(["0.25 \\cdot 16"] * 6)


def written(markdown):
    """Parsing as XML shows that no cut falls inside an element."""
    return etree.fromstring(f"<body>{to_html(markdown_blocks(markdown)).replace('<wbr>', '')}</body>")


def pieces(markdown, hidden="if-wide"):
    shown = written(markdown).xpath(f"//math[not(parent::span[@class='{hidden}'])]")
    return ["".join(piece.itertext()).replace("\u2061", "") for piece in shown]


@pytest.mark.parametrize("hidden", ["if-wide", "if-narrow"])
@pytest.mark.parametrize(
    "tex",
    [
        f"V = {LONG_SUM} \\approx 24",
        f"\\frac{{{LONG_SUM}}}{{6}} < \\sqrt{{{LONG_SUM}}}",
        f"2 \\left( {LONG_SUM} \\right)^2 - \\left[ {LONG_SUM} \\right.",
        f"\\begin{{aligned}} a &= {LONG_SUM} \\\\ &= -24 \\end{{aligned}}",
        f"\\begin{{aligned}} a &= \\begin{{cases}} 1 & x \\\\ {LONG_SUM} & y \\end{{cases}} \\end{{aligned}}",
        f"\\text{{a < b, and (c = d}} + {LONG_SUM})) + e^{{{LONG_SUM}}}",
    ],
)
def test_the_pieces_spell_the_formula(tex, hidden):
    (formula,) = markdown_blocks(f"$${tex}$$")
    whole = "".join(etree.fromstring(formula.mathml).itertext())
    assert "".join(pieces(f"$${tex}$$", hidden)) == whole
    assert not re.search("<math[^>]*></math>", to_html([formula]))


@pytest.mark.parametrize(
    ("tex", "last"),
    [
        (
            r"(1 - \alpha)\, Q(s, a) + \alpha \left( r + \gamma \max_{a'} Q(s', a') \right)",
            "+α(r+γmaxa′Q(s′,a′))",
        ),
        (r"R(s, a) + \gamma \sum_{s'} \hat T(s, a, s')\, V_h^*(s')", "+γ∑s′Tˆ(s,a,s′)Vh∗(s′)"),
    ],
)
def test_a_term_of_an_update_rule_stays_on_one_line(tex, last):
    assert pieces(f"$$Q(s, a) = {tex}$$")[-1] == last
    assert not written(f"$$Q(s, a) = {tex}$$").xpath("//mtable")


def test_a_stop_cannot_wrap_away_from_its_formula():
    assert pieces("Take $x$, then $y$. Or $z$ alone.") == ["x,", "y.", "z"]
