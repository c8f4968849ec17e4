"""Finding the handwriting model: PP-OCRv6 small, by Baidu's PaddlePaddle team, under Apache-2.0."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...templates.framework.errors import InputError

REPOSITORY = "PaddlePaddle/PP-OCRv6_small_rec_onnx"
REVISION = "b8f84f0b80c529de40b4fbb3544b84fa7233a513"
_NETWORK, _SETTINGS = "inference.onnx", "inference.yml"
CHECKSUMS = {
    _NETWORK: "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
    _SETTINGS: "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1",
}


class NoModel(Exception):
    """The model could not be fetched or run here. The message says why."""


@dataclass(frozen=True)
class Model:
    network: Path
    alphabet: tuple[str, ...] = ()
    """The characters that the network reads. Empty if they are in the network's own metadata."""


def given_model(path: Path) -> Model:
    """Return the model in an ONNX file, or in a folder that is laid out as the model hub has it."""
    network = path / _NETWORK if path.is_dir() else path
    if not network.is_file():
        raise InputError(f"{network}: there is no such model file")
    settings = network.with_name(_SETTINGS)
    return Model(network, _alphabet(settings) if network.name == _NETWORK and settings.is_file() else ())


def fetched_model() -> Model:
    """Return the pinned model from the hub client's cache. Only the first call downloads it."""
    paths = {name: _fetched(name) for name in CHECKSUMS}
    for name, path in paths.items():
        if hashlib.sha256(path.read_bytes()).hexdigest() != CHECKSUMS[name]:
            raise NoModel(f"{path.resolve()} has the wrong checksum; delete it to fetch it again")
    return Model(paths[_NETWORK], _alphabet(paths[_SETTINGS]))


def _fetched(name: str) -> Path:
    import huggingface_hub

    hub: Any = huggingface_hub
    if isinstance(cached := hub.try_to_load_from_cache(REPOSITORY, name, revision=REVISION), str):
        return Path(cached)
    try:
        # Without a network this fails at once, where a download would keep trying for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, name, revision=REVISION), token=False, timeout=10)
        return Path(hub.hf_hub_download(REPOSITORY, name, revision=REVISION, token=False))
    except Exception as error:  # the client raises its own errors, its HTTP library's and the system's
        raise NoModel(f"{REPOSITORY} could not be fetched from the model hub") from error


def _alphabet(settings: Path) -> tuple[str, ...]:
    import yaml

    try:
        # This loader leaves every value a string, so that the characters 1 and ~ stay as they are.
        loaded = yaml.load(settings.read_bytes(), getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return tuple(map(str, loaded["PostProcess"]["character_dict"]))
    except (yaml.YAMLError, KeyError, TypeError) as error:
        raise InputError(f"{settings}: has no alphabet under PostProcess.character_dict") from error
