"""What decides a run's result. A record is stale once this differs from what the run would use now."""

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from pydantic import TypeAdapter

from roast_absa.corpus import census
from roast_absa.errors import InputError, RoastError
from roast_absa.experiments import data
from roast_absa.experiments.run import Run
from roast_absa.methods import backbones
from roast_absa.methods.settings import LOOP_VERSION, Settings


@dataclass(frozen=True)
class Key:
    """The settings, data, base checkpoint and code versions of a run; for a shipped model, its files too."""

    settings: Settings
    data_hash: str
    #: Of the method's code, of the shared training loop, and of the code that prepares the data.
    version: int
    loop_version: int
    data_version: int
    #: Of the base checkpoint, on the hub.
    revision: str
    weights_hash: str = ""

    @property
    def digest(self) -> str:
        """Short, and the same before and after the key is stored."""
        stored = _KEY.validate_json(_KEY.dump_json(self))
        return _short(json.dumps(asdict(stored), sort_keys=True).encode())

    def differences(self, other: "Key") -> list[str]:
        """The names of what differs, for telling why a record is stale."""
        ours, theirs = (json.loads(_KEY.dump_json(key)) for key in (self, other))
        ours, theirs = ours.pop("settings") | ours, theirs.pop("settings") | theirs
        return [name for name in ours if ours[name] != theirs[name]]


_KEY = TypeAdapter(Key)


def key_from_corpus(run: Run) -> Key:
    """The key of a run on the reviews that it really reads."""
    return _key(run, lambda part: data.digest(map(census.redact, part.load())))


def keys_from_census(runs: Iterable[Run]) -> dict[Run, Key | None]:
    """The keys that these runs would have now; None for a run whose method or data is not here."""
    digest = cache(lambda part: data.digest(part.redacted()))
    keys: dict[Run, Key | None] = {}
    for run in runs:
        try:
            keys[run] = _key(run, digest)
        except InputError:
            raise  # A damaged file is no reason to train again.
        except RoastError:
            keys[run] = None
    return keys


def _key(run: Run, digest: Callable[[data.Part], str]) -> Key:
    settings = run.recipe()
    data_hash = _short("".join(map(digest, data.parts(run))).encode())
    weights_hash = _model_hash(run.shipped) if run.shipped else ""
    versions = run.spec.version, LOOP_VERSION, run.data.version
    return Key(settings, data_hash, *versions, backbones.revision(settings.backbone), weights_hash)


def _model_hash(folder: Path) -> str:
    """Covers the thresholds in the model's description as well as its weights."""
    model_files = sorted(path for path in folder.iterdir() if path.suffix in (".safetensors", ".json"))
    return _short(b"".join(path.read_bytes() for path in model_files))


def _short(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
