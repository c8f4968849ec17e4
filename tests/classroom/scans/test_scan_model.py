import hashlib
import os
import subprocess
import sys

import onnxruntime
import pytest
import yaml

from bellmark.classroom.scans import model
from bellmark.classroom.scans.pictures import darkness
from bellmark.classroom.scans.recognizer import Recognizer
from bellmark.templates.framework.errors import InputError
from support.loopback import Reply, serving
from support.scanned_pages import model_path, writing

FILES = {
    "inference.onnx": b"network",
    "inference.yml": b"PostProcess:\n  character_dict:\n  - 1\n  - ~\n  - '#'\n",
}
FETCH = """
from bellmark.classroom.scans import model
model.CHECKSUMS.update({checksums})
try:
    print(model.fetched_model().alphabet, model.fetched_model().network.read_bytes())
    model.CHECKSUMS["inference.onnx"] = "0"
    model.fetched_model()
except model.NoModel as error:
    print(error)
"""


def test_the_pinned_revision_is_fetched_once_and_its_checksums_are_checked(tmp_path):
    asked = []

    def hub(request):
        folder, _, name = request.path.rpartition("/")
        if folder != f"/{model.REPOSITORY}/resolve/{model.REVISION}":
            return Reply(status=404)
        asked.append((request.method, name))
        return Reply(FILES[name], headers={"X-Repo-Commit": model.REVISION, "ETag": f'"{len(FILES[name])}"'})

    checksums = {name: hashlib.sha256(data).hexdigest() for name, data in FILES.items()}
    with serving(hub) as address:
        settings = {"HF_ENDPOINT": address, "HF_HUB_CACHE": str(tmp_path), "HF_HOME": str(tmp_path)}
        settings |= {"HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_TELEMETRY": "1", "no_proxy": "*"}
        command = [sys.executable, "-c", FETCH.format(checksums=checksums)]
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    assert done.stdout.startswith("('1', '~', '#') b'network'\n"), done.stderr
    assert "has the wrong checksum" in done.stdout
    assert [name for method, name in asked if method == "GET"] == list(FILES)


def test_a_folder_laid_out_as_on_the_hub_is_read(tmp_path):
    found = model.given_model(model_path())
    metadata = onnxruntime.InferenceSession(found.network).get_modelmeta().custom_metadata_map
    alphabet = list(found.alphabet) or metadata["character"].split("\n")
    (tmp_path / "inference.onnx").write_bytes(found.network.read_bytes())
    dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)
    (tmp_path / "inference.yml").write_text(
        yaml.dump({"PostProcess": {"character_dict": alphabet}}, Dumper=dumper)
    )
    assert Recognizer(model.given_model(tmp_path)).read(darkness(writing("-4.5"))).text == "-4.5"
    (tmp_path / "inference.yml").write_bytes(FILES["inference.yml"])
    with pytest.raises(InputError, match="alphabet is missing or does not fit"):
        Recognizer(model.given_model(tmp_path))


def test_what_is_no_model_gets_a_plain_message(tmp_path):
    with pytest.raises(InputError, match="no such model file"):
        model.given_model(tmp_path)
    (tmp_path / "x.onnx").write_text("not a model")
    with pytest.raises(InputError, match="is not an ONNX model"):
        Recognizer(model.given_model(tmp_path / "x.onnx"))
