from fractions import Fraction as F

import pytest

from bellmark.generator.document import markdown_blocks, question_blocks, solution_blocks
from bellmark.generator.document.html import HtmlWriter, to_html
from bellmark.generator.document.text import to_text
from bellmark.generator.document.tree import Boxes, Math, Paragraph, Tabular
from bellmark.solvers.irrational import sqrt
from bellmark.templates import InputError, Markdown, Table, Tex
from bellmark.templates.framework.courses import Conventions
from support.documents import AWKWARD, SECRET, Plain, variant_of


def blocks(wording, **values):
    """Without the precision sentence and the answer box."""
    return question_blocks(variant_of(Plain, **values), wording)[:-2]


def tex(math, **values):
    return blocks(rf"\[{math}\]", **values)[0].tex.replace(" ", "")


@pytest.mark.parametrize(
    ("math", "x", "expected"),
    [
        (r"0.5 \cdot <<x>>", F(-9, 2), r"0.5\cdot(-4.5)"),
        (r"0.5 \times\, <<x>>", -4, r"0.5\times\,(-4)"),
        ("3 + <<x>>", -2, "3+(-2)"),
        ("3 - <<x>>", -2, "3-(-2)"),
        ("-<<x>>", -2, "-(-2)"),
        ("<<x>>^2", -2, "(-2)^2"),
        ("<<x>>^2", F(1, 3), r"\left(\frac{1}{3}\right)^2"),
        ("2 <<x>>", F(1, 3), r"2\left(\frac{1}{3}\right)"),
        ("1 + <<x>>", F(-1, 3), r"1+\left(-\frac{1}{3}\right)"),
        ("<<gamma>> <<x>>", -2, r"\gamma(-2)"),
        ("<<x>> <<x>>", -2, "-2(-2)"),
        ("(1 - a)<<x>>", -2, "(1-a)(-2)"),
        (r"\left(a\right) <<x>>", -2, r"\left(a\right)(-2)"),
        (r"\frac{1}{2} <<x>>", -2, r"\frac{1}{2}(-2)"),
        (r"\text{old} <<x>>", -2, r"\text{old}(-2)"),
        (r"\text{if } <<x>> < 0", -2, r"\text{if}-2<0"),
        ("a = <<x>> + 1", -2, "a=-2+1"),
        (r"a \leftarrow <<x>>", -2, r"a\leftarrow-2"),
        (r"a \le <<x>>", -2, r"a\le-2"),
        (r"\max(<<x>>, <<x>>)", -2, r"\max(-2,-2)"),
        (r"\frac{<<x>>}{<<x>>}", -2, r"\frac{-2}{-2}"),
        (r"\left[<<x>>\right]", -2, r"\left[-2\right]"),
        ("|<<x>>|", -2, "|-2|"),
        ("e^<<x>>", -12, "e^{-12}"),
        ("<<[x, x] | join(' + ')>>", -2, "-2+(-2)"),
        (r"\text{pays <<x>>}", F(-1, 3), r"\text{pays−1/3}"),
        ("a = <<x | approx>>", F(1, 4), "a=0.25"),
        ("a = <<x | approx>>", F(1, 8), r"a=0.125\approx0.13"),
        ("a = <<x | approx>>", F(25, 9), r"a=\frac{25}{9}\approx2.78"),
        ("a = <<x | approx>>", sqrt(F(2)), r"a\approx1.41"),
        ("a = <<x>>", sqrt(F(2)), r"a\approx1.4142"),
        ("<<x>>", sqrt(F(2)) / 1000, "0.00141"),
        ("a <<x | equals>>", F(1, 3), r"a=\frac{1}{3}"),
        ("a <<x | equals>>", sqrt(F(2)), r"a\approx1.4142"),
        ("a <<x | equals(1)>>", F(1, 3), r"a\approx0.3"),
        ("1 + <<x | rounded(1)>>", F(-1, 4), "1+(-0.3)"),
        ("Q(<<x>>)", "a_1", r"Q(\text{a\_{}1})"),
        ("<<x>>V", Tex(r"\beta"), r"\betaV"),
    ],
)
def test_values_in_math(math, x, expected):
    assert tex(math, x=x) == expected


def test_numbers_outside_math():
    assert to_text(blocks("<<a>>, <<b>>, <<c>>", a=-3, b=F(-7, 2), c=F(2, 3))) == "−3, −3.5, 2/3"


@pytest.mark.parametrize("text", [AWKWARD, "<< 1 + 1 >>", "# x", r"\(x\)", "a | b", "\ufdd00\ufdd2"])
def test_a_string_stays_text(text):
    assert blocks("<<x>>", x=text) == [Paragraph([text])]
    assert blocks("| h |\n| - |\n| <<x>> |", x=text)[0].rows == [[[text]]]


def test_markdown_values_are_markup_but_not_jinja():
    html = to_html(blocks("<<x>>", x=Markdown("*a* << 1 >> <b>\n\n- \\(y\\)")))
    assert html.startswith("<p><em>a</em> &lt;&lt; 1 &gt;&gt; &lt;b&gt;</p>\n<ul><li><p><math>")


def test_a_table_or_displayed_math_parts_its_paragraph():
    found = blocks(r"Before <<t>> between \[x\] after", t=Table(["h"], [[1]]))
    assert [type(block) for block in found] == [Paragraph, Tabular, Paragraph, Math, Paragraph]


def test_dollars_and_code_are_not_math():
    assert to_text(markdown_blocks(r"$5 and $6, `\(x\)`")) == r"$5 and $6, \(x\)"


def test_variants_that_share_a_parse_keep_their_own_values():
    assert [to_text(blocks(r"**<<x>>** \(<<x>>\)", x=x)) for x in (1, 2)] == ["1 1", "2 2"]


def test_the_course_chooses_the_discount_symbol():
    variant = variant_of(Plain, Conventions(discount_symbol="beta"))
    assert to_text(question_blocks(variant, "<<gamma>>")[:1]) == "β"


def test_only_the_attributes_that_wording_names_are_read():
    class Lazy(Plain):
        range = "own"
        unused = property(lambda self: 1 / 0)

    wording = "<< range >> <% set title = 'set' %><< title >>"
    assert to_text(question_blocks(variant_of(Lazy), wording)[:1]) == "own set"


def test_a_line_end_is_a_space_in_one_text():
    assert markdown_blocks("one\ntwo") == [Paragraph(["one two"])]


def test_snippets_and_macros(tmp_path):
    (tmp_path / "question.md").write_text('<% from "m.md" import m %><< m(x) >> <% include "i.md" %>')
    (tmp_path / "m.md").write_text(r"<% macro m(v) %>*is* \(1 + <<v>>\)<% endmacro %>")
    (tmp_path / "i.md").write_bytes("café <<x>>".encode("utf-8-sig"))
    assert to_text(blocks(None, folder=tmp_path, x=-2)) == "is 1 + (−2) café −2"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("<< nothing >>", "'nothing' is undefined"),
        ("<< steps >>", "'steps' is undefined"),
        ("<< answers >>", "'answers' is undefined"),
        ("<% if %>", "Expected an expression"),
        ("<< 1 / 0 >>", "division by zero"),
        ("<< none >>", "cannot be inserted"),
        ("<< 'a' | approx >>", "not a number"),
        ("<% include 'gone.md' %>", "no file gone.md"),
        (r"\(\input{x}\)", r"\input is not supported"),
        (r"\(\begin{tikzcd}a\end{tikzcd}\)", "is not supported"),
        (r"\(5% + 1\)", r"write % as \%"),
        (r"\[a \\ b\]", "only inside an environment"),
        (r"\(x^\)", "Expected argument"),
        (r"\(x", "has no partner"),
        (r"$ \gamma $", "outside math"),
        (r"$\input{x}$", r"\input is not supported"),
        ("![a](b.png)", "cannot place a picture"),
    ],
)
def test_an_error_names_the_file_and_line(tmp_path, line, cause):
    (tmp_path / "question.md").write_text(f"One.\n\n{line}\n")
    with pytest.raises(InputError) as error:
        blocks(None, folder=tmp_path)
    assert f"{tmp_path / 'question.md'}, line 3: " in str(error.value)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("| a |\n| - |\n| b | c |", "more cells"),
        ("> " * 50 + "deep", "nested deeper"),
        (r"\(" + "{" * 500 + "}" * 500 + r"\)", "nested deeper"),
        ("a" * 300_000, "longer than the limit"),
    ],
    ids=["cells", "quotes", "braces", "length"],
)
def test_nothing_is_dropped(text, cause):
    with pytest.raises(InputError, match=cause):
        markdown_blocks(text)


def test_an_exam_files_wording_cannot_reach_python():
    with pytest.raises(InputError, match=r"wording, line 1: .*unsafe"):
        blocks("<< title.__class__.__name__ >>")


@pytest.mark.parametrize(
    ("math", "expected"),
    [
        (r"Q^*(s', a) = \max_{a'} r_0 + \gamma^{2}", "Q*(s′, a) = max_a′ r₀ + γ²"),
        (r"\frac{a + b}{2} - \sqrt{x + 1}", "(a+b)/2 − √(x + 1)"),
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"\frac{1}{2} x", "(1/2)x"),
        (r"1 / \frac{1}{2}", "1/(1/2)"),
        (r"\text{50\% of } \textbf{it}", "50% of it"),
    ],
)
def test_math_as_text(math, expected):
    assert to_text(markdown_blocks(rf"\({math}\)")) == expected


def test_the_question_asks_and_only_the_solution_tells():
    variant = variant_of()
    question, solution = to_text(question_blocks(variant)), to_text(solution_blocks(variant))
    for phrase in ("to 2 decimal places", "choose all that apply", "choose one", "[ ] B  None of it"):
        assert phrase in question
    assert SECRET not in question
    assert "[x]" not in question
    for phrase in (SECRET, "25/9 ≈ 2.78", "γ)", "[x] left", "C: up or right"):
        assert phrase in solution


def test_a_caller_replaces_the_precision_sentence_math_and_boxes():
    class Blanks(HtmlWriter):
        def math(self, node):
            return rf"\({node.tex}\)"

        def box(self, part, box):
            return f"[{part.name}{box.position}]"

    found = question_blocks(variant_of(Plain), r"\(x\)", lambda decimals: f"Use {decimals}.")
    assert isinstance(found[-1].answer, Boxes)
    html = Blanks().blocks(found)
    assert html.startswith("<p>\\(x\\)</p>\n<p>Use 2.</p>")
    assert "[n0]" in html
