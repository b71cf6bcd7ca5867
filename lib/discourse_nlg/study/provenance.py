"""What a run was made from and on: the code, the libraries, the hardware and the models."""

import hashlib
import shutil
import subprocess
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from discourse_nlg.common.locations import PROJECT_ROOT
from discourse_nlg.study.identity import MODEL_SETTINGS, MODEL_WEIGHTS, digest

_RECORDED_PACKAGES = ("discourse-nlg", "torch", "transformers", "numpy")
_SETTINGS_SUFFIXES = (".json", ".txt", ".model")  # Of a model's configuration and tokenizer.


def current_provenance() -> dict[str, Any]:
    """Return the code's commit, the libraries' versions and the hardware."""
    from discourse_nlg.common.devices import describe_hardware  # Readers need no torch.

    commit = None
    if shutil.which("git") and (PROJECT_ROOT / ".git").exists():
        command = ["git", "describe", "--always", "--dirty", "--abbrev=12"]
        commit = subprocess.run(command, cwd=PROJECT_ROOT, capture_output=True, text=True).stdout
    return {
        "commit": commit.strip() if commit else None,
        "versions": {package: metadata.version(package) for package in _RECORDED_PACKAGES},
        "hardware": describe_hardware(),
    }


def model_checksums(name: str) -> dict[str, str]:
    """Return checksums of the model `name` if it is a local folder, which can change in place."""
    weights = sorted(Path(name).glob("*.safetensors"))
    if not weights:
        return {}
    sums = [_file_digest(file, file.stat().st_mtime_ns) for file in weights]
    return {MODEL_WEIGHTS: digest(sums), MODEL_SETTINGS: settings_checksum(name)}


def settings_checksum(name: str) -> str:
    """Return the checksum of a local model's configuration and tokenizer, or "" for any other."""
    if not any(Path(name).glob("*.safetensors")):
        return ""
    files = (p for p in Path(name).iterdir() if p.suffix in _SETTINGS_SUFFIXES and p.is_file())
    return digest({file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in files})


@cache
def _file_digest(path: Path, _modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
