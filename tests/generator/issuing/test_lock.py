import json
from pathlib import Path

import pytest

from bellmark.generator.issuing.lock import read_lock, write_lock

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.mark.parametrize("name", ["format-1", "format-2", "format-3", "format-4"])
def test_a_stored_lock_is_rewritten_whole_in_ascii_with_a_record_per_line(tmp_path, name):
    lock = read_lock(FIXTURES / name / "exam.lock")
    lock.versions["Zoë's\nmake-up"] = 2
    write_lock(tmp_path / "exam.lock", lock)
    assert read_lock(tmp_path / "exam.lock") == lock
    text = (tmp_path / "exam.lock").read_text("ascii")
    data = json.loads(text)
    records = [*data["orders"], *data["students"], *data["papers"], *data["variants"]]
    lines = [line.removesuffix(",") for line in text.splitlines()[1:] if line.startswith("{")]
    assert list(map(json.loads, lines)) == records
