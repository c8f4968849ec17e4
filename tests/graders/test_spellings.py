"""Generated spellings of known values: each is read as that value or refused, and never misread."""

from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from bellmark.graders import Choices, Formula, Matrix, Number, Policy, Unreadable, Vector, format_number

seeded = settings(max_examples=400, derandomize=True, deadline=None)
pick = st.sampled_from
VALUES = st.builds(
    Fraction, st.integers(-60, 60) | st.integers(-2_000_000, 2_000_000), pick([1, 2, 4, 10, 1000])
)
WIDE = str.maketrans("0123456789.-", "０１２３４５６７８９．－")
RAISED = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")


def grouped(value, mark, point):
    whole, _, places = format_number(value).partition(".")
    return f"{int(whole):,}".replace(",", mark) + (point + places if places else "")


def mixed(value, form):
    whole, rest = divmod(value, 1)
    return form.format(whole, rest.numerator, rest.denominator) if whole and rest else str(value)


# Each spells a value that is not negative.
UNSPACED = [
    format_number,
    str,
    lambda v: format_number(v).removeprefix("0") or "0",
    lambda v: format_number(v).translate(WIDE),
    lambda v: f"{format_number(v * 100)}%",
    lambda v: f"{format_number(v / 100)}e+02",
    lambda v: f"{format_number(v * 10)}×10{'-1'.translate(RAISED)}",
    lambda v: rf"\dfrac{{{v.numerator}}}{{{v.denominator}}}",
    lambda v: f"Fraction({v.numerator}, {v.denominator})",
    lambda v: f"np.float64({format_number(v)})",
    lambda v: f"2({format_number(v + 1)}−1)÷2",
    lambda v: mixed(v, r"{}\frac{{{}}}{{{}}}"),
]
RISKY = [
    lambda v: format_number(v).replace(".", ","),
    lambda v: format_number(v).replace(".", "{,}"),
    lambda v: grouped(v, ",", "."),
    lambda v: grouped(v, "\u202f", ","),
    lambda v: mixed(v, "{} {}/{}"),
    lambda v: f"({format_number(v + 1)} - 1)",
]


@st.composite
def spelled(draw, value, spellings):
    sign = draw(pick(["-", "−", "–"] if value < 0 else ["", "", "+"]))
    return sign + draw(pick(spellings))(abs(value))


def reading(grader, text):
    try:
        return grader.read(text)
    except Unreadable:
        return None


FRAMES = pick(
    ["{}", " {}\r\n", "${}$", r"\boxed{{{}}}", "V(s1) = {}", "'{}", "={}", "\u202d{}\u202c", "Answer: {}"]
)


@seeded
@given(st.data(), VALUES, FRAMES)
def test_a_number_is_read_exactly_or_is_ambiguous(data, value, frame):
    assert reading(Number(0), frame.format(data.draw(spelled(value, UNSPACED)))) == (value,)
    assert reading(Number(0), frame.format(data.draw(spelled(value, RISKY)))) in ((value,), None)


@st.composite
def typed_tables(draw, spellings, separators):
    height, width = draw(st.integers(1, 3)), draw(st.integers(1, 3))
    rows, columns = ["A", "B", "C"][:height], ["left", "stay", "right"][:width]
    values = [[draw(VALUES) for _ in columns] for _ in rows]
    style = draw(pick(spellings))
    texts = [[draw(spelled(value, [style])) for value in row] for row in values]
    row_order, column_order = draw(st.permutations(range(height))), draw(st.permutations(range(width)))
    between, below = draw(pick(separators)), draw(pick(["\n", "\r\n", "\n\n"]))
    header = between.join(columns[c] for c in column_order)
    forms = [
        below.join(map(between.join, texts)),
        between.join(text for row in texts for text in row),
        "[" + ", ".join(f"[{between.join(row)}]" for row in texts) + "]",
        below.join(f"{rows[r]}: {between.join(texts[r])}" for r in row_order),
        below.join(f"{columns[c]} = {between.join(row[c] for row in texts)}" for c in column_order),
        below.join(
            [header, *(between.join([rows[r], *(texts[r][c] for c in column_order)]) for r in row_order)]
        ),
        between.join(f"Q({rows[r]}, {columns[c]}) = {texts[r][c]}" for c in column_order for r in row_order),
    ]
    grader = Matrix([[0] * width] * height, rows=rows, columns=columns)
    return grader, draw(pick(forms if width > 1 else forms[:4])), tuple(v for row in values for v in row)


@seeded
@given(typed_tables(UNSPACED, [", ", "\t", " "]))
def test_a_table_of_clear_cells_is_read(table):
    grader, text, values = table
    assert reading(grader, text) == values


@seeded
@given(typed_tables(UNSPACED + RISKY * 3, [", ", ",", "\t", " ", "; "]))
def test_no_table_is_misread(table):
    grader, text, values = table
    assert reading(grader, text) in (values, None)


@seeded
@given(st.lists(VALUES, min_size=1, max_size=6), st.integers(1, 6), pick([", ", "\n", "; ", "\t"]))
def test_the_wrong_number_of_entries_is_never_placed(values, size, separator):
    result = reading(Vector([0] * size), separator.join(map(format_number, values)))
    assert result == (tuple(values) if len(values) == size else None)


@seeded
@given(st.lists(st.none() | st.fractions(-(10**6), 10**6, max_denominator=5000), min_size=6, max_size=6))
def test_written_and_joined_cells_read_back(cells):
    for grader in (Vector([0] * 6), Matrix([[0] * 3] * 2), Matrix([[0]] * 6)):
        assert grader.read(grader.write(cells)) == tuple(cells)
        assert grader.read(grader.join(["" if cell is None else f"= {cell}" for cell in cells])) == tuple(
            cells
        )


@seeded
@given(VALUES, VALUES, st.fractions(0, 3), st.fractions(0, 1))
def test_accepts_is_the_plain_inequality(expected, offset, tolerance, relative):
    allowed = max(tolerance, relative * abs(expected))
    grader = Number(0, tolerance, relative=relative)
    assert grader.accepts(expected, expected + offset) == (abs(offset) <= allowed)
    assert grader.accepts(expected, expected - allowed)


@seeded
@given(st.text(max_size=30) | st.text("0123456789.,;:=-+*/^()[]{}\\ \n\tABγ%eup", max_size=20))
def test_any_text_gets_a_verdict_and_the_key_does_not_change_its_reading(text):
    for one, other in [
        (Number(1), Number(1234)),
        (Vector([1, 2], labels="AB"), Vector([0, 5], labels="AB")),
        (Formula("gamma"), Formula("1/(1-gamma)")),
        (Choices("A", "ABC"), Choices([], "ABC")),
        (Policy(["up", "up"], ["up", "down"]), Policy(["down", "up"], ["up", "down"])),
    ]:
        assert one.grade(text).read_as == other.grade(text).read_as
