"""Reading one written-in box from its crop. The key is never looked at."""

import re
from typing import NamedTuple

from PIL import Image

from ...generator.exam.layouts import Holds
from .blots import Blot, joined
from .characters import characters, correction_in, lean, misfit
from .frames import Writing, writing_in
from .pictures import MM, darkness, grown
from .recognizer import Guess, Recognizer
from .records import Doubt

CONFIDENT = 0.75
_SMALLEST = 1.2 * MM  # Writing that is smaller than this, in both directions, is a stray dot.


class Seen(NamedTuple):
    text: str = ""
    confidence: float = 0.0
    doubt: Doubt = ""


def read_box(crop: Image.Image, holds: Holds, recognizer: Recognizer | None) -> Seen:
    writing = writing_in(darkness(crop))
    if writing is None:
        return Seen(doubt="out of place")
    if not any(max(blot.width, blot.height) > _SMALLEST for blot in writing.blots):
        return Seen(doubt="overflowing" if writing.overflows else "blank")
    if holds != "number":
        return Seen(doubt="prose" if holds == "prose" else "formula")
    if recognizer is None:
        return Seen(doubt="no model")
    seen = _stacked(writing, recognizer) or _in_line(writing, writing.blots, recognizer)
    if writing.overflows and seen.doubt != "struck out":
        return seen._replace(doubt="overflowing")
    return seen if seen.doubt or seen.confidence >= CONFIDENT else seen._replace(doubt="unsure")


def _in_line(writing: Writing, found: list[Blot], recognizer: Recognizer) -> Seen:
    whole, written = joined(found), characters(found)
    ink = writing.ink[whole.top : whole.bottom, whole.left : whole.right] * grown(whole.mask)
    text, confidence = _with_slash(recognizer.read(ink), written)
    doubt = correction_in(written) or (misfit(text, written) if text else "unsure")
    if not doubt and re.fullmatch(r"[-+]?[1-9]\d{0,2}\.\d{3}", text):
        mark, digit = written[-4], written[-1]
        if mark.height > max(1.3 * mark.width, 0.25 * digit.height):  # 1,250 may be a thousand and more
            return Seen(text.replace(".", ","), confidence, "unsure")
    if not doubt and re.match(r"-?0\d", text):
        doubt = "unsure"  # The 0 may be struck out, or its point may be too faint to see.
    if doubt == "overwritten" and confidence < 0.3:
        doubt = "unsure"  # The ink is unlike the guess because the guess is poor.
    return Seen(text.removeprefix("+").removesuffix("."), confidence, doubt)


def _with_slash(guess: Guess, written: list[Blot]) -> Guess:
    """Put right a slash that the model took for a 1. A slash leans further than the digits, and is taller."""
    text = guess.text
    if len(text) != len(written) or not text.lstrip("-").isdigit():
        return guess
    inner = [at for at in range(1 + text.startswith("-"), len(text) - 1) if text[at] == "1"]
    if not inner:
        return guess
    at = max(inner, key=lambda at: lean(written[at]))
    others = [blot for place, blot in enumerate(written) if place != at and text[place] != "-"]
    leaning = lean(written[at]) - max(0.0, *map(lean, others))
    taller = written[at].height / max(blot.height for blot in others)
    if taller > 1.35 or (leaning > 0.15 and taller > 1.1):
        return Guess(f"{text[:at]}/{text[at + 1 :]}", guess.confidence)
    return Guess(text, guess.confidence / 2) if leaning > 0.25 or taller > 1.15 else guess


def _stacked(writing: Writing, recognizer: Recognizer) -> Seen | None:
    """Read a fraction that is written over a bar, or return None if the writing is not one."""
    for bar in sorted(writing.blots, key=lambda blot: -blot.width):
        if bar.width < max(2.5 * bar.height, 1.5 * MM):
            continue
        rest = [blot for blot in writing.blots if blot is not bar]
        sign = [
            b
            for b in rest
            if b.right <= bar.left and b.width > 1.5 * b.height and abs(b.middle - bar.middle) < MM
        ]
        above = [blot for blot in rest if blot not in sign and blot.middle < bar.middle]
        below = [blot for blot in rest if blot not in sign and blot.middle >= bar.middle]
        if not (above and below):
            continue
        upper, lower, slack = joined(above), joined(below), bar.height / 2 + 2
        if upper.bottom > bar.middle + slack or lower.top < bar.middle - slack or len(sign) > 1:
            continue
        if min(upper.height, lower.height) < _SMALLEST:
            continue
        top, bottom = (_in_line(writing, half, recognizer) for half in (above, below))
        text = f"{'-' * len(sign)}{top.text}/{bottom.text}"
        is_plain = re.fullmatch(r"-?[\d.]+/[\d.]+", text) and all(
            blot.right > bar.left and blot.left < bar.right for blot in above + below
        )
        return Seen(
            text,
            top.confidence * bottom.confidence,
            top.doubt or bottom.doubt or ("" if is_plain else "unsure"),
        )
    return None
