"""Reading one line of handwriting as a number, with the probability that the model gives to that reading."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...templates.framework.errors import InputError
from .model import Model, NoModel
from .pictures import Grey

# The model reads thousands of characters. In a box for a number, each of these counts as the first.
_LOOKALIKES = (
    "0OoD〇ο", "1lI|!Λ", "2Zz", "3", "4hy", "5Ss", "6b", "7", "8", "9gq", "-−–—_一~", ".,·。，、'", "/", "+",
)  # fmt: skip
_CHARACTERS = "".join(group[0] for group in _LOOKALIKES)
_DECIMAL = r"(\d+\.?\d*|\.\d+)"
_NUMBER = re.compile(rf"[-+]?{_DECIMAL}(/-?{_DECIMAL})?")
_BEAM = 6
_HEIGHT = 48
_WRITING_HEIGHT, _SIDE = 28, 4
_WIDE = 192
_SURE = 0.95


class Guess(NamedTuple):
    text: str
    confidence: float


class Recognizer:
    """Runs the model on one thread. Several threads may share it."""

    def __init__(self, model: Model) -> None:
        try:
            import onnxruntime  # pyright: ignore[reportMissingTypeStubs]
        except ImportError as error:
            raise NoModel(f"onnxruntime cannot be loaded ({error})") from error

        runtime: Any = onnxruntime
        runtime.disable_telemetry_events()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._session = runtime.InferenceSession(str(model.network), options, ["CPUExecutionProvider"])
            self._input: str = self._session.get_inputs()[0].name
            classes = self._run(np.zeros((_HEIGHT, _WIDE), np.float32)).shape[1]
        except Exception as error:  # onnxruntime's errors share no narrower class
            raise InputError(f"{model.network}: is not an ONNX model that reads a line of text") from error
        listed: str = self._session.get_modelmeta().custom_metadata_map.get("character", "")
        # The first class stands for no character, and the last may be a space.
        alphabet = ["", *(model.alphabet or listed.removesuffix("\n").split("\n")), " "][:classes]
        if len(alphabet) != classes or not set("0123456789") <= set(alphabet):
            raise InputError(
                f"{model.network}: its alphabet is missing or does not fit it. Give the folder that holds "
                "inference.onnx and inference.yml, or a file with the alphabet in its `character` metadata."
            )
        groups = [*(set(group) for group in _LOOKALIKES), {"", " "}]
        self._classes = [at for at, character in enumerate(alphabet) if any(character in g for g in groups)]
        self._folding = np.array([[alphabet[at] in g for g in groups] for at in self._classes], np.float32)

    def read(self, ink: Grey) -> Guess:
        """Read `ink`, which is cut close to the writing, and in which paper is 0."""
        # The model reads best with room after the writing, as in its training, but room costs time.
        guess = self._guess(_line(ink, 0))
        return guess if guess.confidence >= _SURE else self._guess(_line(ink, _WIDE))

    def _guess(self, line: NDArray[np.float32]) -> Guess:
        return likeliest_number(self._run(line)[:, self._classes] @ self._folding)

    def _run(self, line: NDArray[np.float32]) -> NDArray[np.float32]:
        return self._session.run(None, {self._input: np.repeat(line[None, None], 3, axis=1)})[0][0]


def _line(ink: Grey, least_width: int) -> NDArray[np.float32]:
    """Return the writing as the model expects it: 48 pixels high, from -1 for ink to 1 for paper."""
    height, width = ink.shape
    scale = min(_WRITING_HEIGHT / height, 600 / width)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    writing = np.asarray(Image.fromarray(ink).resize(size, Image.Resampling.BILINEAR), np.float32)
    line = np.zeros(
        (_HEIGHT, max(least_width, (size[0] + 2 * _SIDE + least_width // 4) // 16 * 16 + 16)), np.float32
    )
    line[:, : size[0] + 2 * _SIDE] = 1
    top = (_HEIGHT - size[1]) // 2
    line[top : top + size[1], _SIDE : _SIDE + size[0]] -= 2 * writing / max(float(writing.max()), 1)
    return line


def likeliest_number(steps: NDArray[np.float32]) -> Guess:
    """Find the likeliest well-formed number by CTC beam search. A row has each character, then "none".

    The probability is not scaled up to make the numbers sum to 1, so it is low for what is no number.
    """
    beam = {"": (1.0, 0.0)}  # text → its probability with a gap at the end, and without one
    for *characters, gap in steps.tolist():
        following: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
        likely = [(c, p) for c, p in zip(_CHARACTERS, characters, strict=True) if p > 1e-4]
        for text, (ended, running) in beam.items():
            following[text][0] += (ended + running) * gap
            for character, chance in likely:
                repeats = text.endswith(character)
                following[text][1] += running * chance * repeats
                following[text + character][1] += (ended if repeats else ended + running) * chance
        best = sorted(following.items(), key=lambda item: -sum(item[1]))[:_BEAM]
        beam = {text: (ended, running) for text, (ended, running) in best}
    numbers = [Guess(text, min(1.0, sum(p))) for text, p in beam.items() if _NUMBER.fullmatch(text)]
    return max(numbers, key=lambda guess: guess.confidence, default=Guess("", 0.0))
