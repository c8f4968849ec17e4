"""A folder with an exam, by default the example midterm, and a class of any size."""

import csv
import shutil
from pathlib import Path
from tempfile import mkdtemp

from measuring import Cost, run

EXAMPLES = Path(__file__).parents[1] / "examples"
MIDTERM = EXAMPLES / "midterm" / "exam.toml"


class Class:
    def __init__(self, scratch: Path, size: int, exam: Path = MIDTERM, **settings: str) -> None:
        """`settings` are environment variables for each command."""
        self.folder, self.size, self._settings = Path(mkdtemp(dir=scratch)), size, settings
        self.exam = Path(shutil.copy(exam, self.folder / "exam.toml"))
        self.roster, self.responses = self.folder / "roster.csv", self.folder / "responses.csv"
        rows = (f"{100_000 + n},Zoë Sample {n},student{n}@example.edu\n" for n in range(size))
        self.roster.write_text("id,name,email\n" + "".join(rows), encoding="utf-8")

    def bellmark(self, *arguments: object) -> Cost:
        return run("bellmark", arguments, self.folder, **self._settings)

    def _reset(self) -> None:
        """Remove the lock and output, so that the next build starts afresh."""
        self._set_aside(self.folder / "out")
        for suffix in (".lock", ".layouts", ".review.csv"):
            self.exam.with_suffix(suffix).unlink(missing_ok=True)

    def _set_aside(self, output: Path) -> None:
        """Move output away. Deleting it would skew timings: ext4 is slow to make files after freeing many."""
        if output.exists():
            output.rename(Path(mkdtemp(dir=self.folder), output.name))

    def build(self, to: str) -> Cost:
        self._reset()
        return self.build_again(to)

    def build_again(self, to: str) -> Cost:
        # Canvas's pool is smaller than a class unless it is told otherwise.
        whom = ["--variants", self.size] if to == "canvas" else ["--roster", self.roster]
        return self.bellmark("build", self.exam, *whom, "--to", to, "--seed", 1)

    def sit(self) -> "Class":
        """Issue papers, and answer them with a mix of right, rounded, mistaken and blank answers."""
        self.build("latex")
        self.bellmark("simulate", self.exam, "--out", self.responses)
        return self

    def grade(self) -> Cost:
        self._set_aside(self.folder / "out" / "grades")
        return self.bellmark("grade", self.exam, self.responses)

    def numeric_answer(self) -> tuple[str, str]:
        """Return the code and key of one variant that has a numeric answer."""
        with (self.folder / "out" / "instructor" / "key.csv").open(encoding="utf-8-sig") as file:
            return next((r["code"], r["answer"]) for r in csv.DictReader(file) if r["part"] == "return")
