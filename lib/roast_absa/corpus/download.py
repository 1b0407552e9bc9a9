"""Fetch the pinned corpus files. A file appears under its name only once it is whole and verified."""

import shutil
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path

import requests
from tqdm import tqdm

from roast_absa.corpus import release
from roast_absa.corpus.release import Pin
from roast_absa.errors import RoastError
from roast_absa.files import replacing

ORIGIN = "https://raw.githubusercontent.com"
MAX_FILE_BYTES = 64 * 2**20
_TIMEOUT_S = 30
_ATTEMPTS = 3
_LONGEST_WAIT_S = 60
_RESUME = "Finished files are kept: run `roast download` again to fetch the rest."


@dataclass(frozen=True)
class Downloads:
    """What `download` did. `set_aside` holds the earlier files that did not match their hash."""

    folder: Path
    fetched: list[Path] = field(default_factory=list)
    present: list[Path] = field(default_factory=list)
    set_aside: list[Path] = field(default_factory=list)

    def __str__(self) -> str:
        moved = [f"A file differed from the release; your version is kept as {p}." for p in self.set_aside]
        summary = (
            f"The corpus is in {self.folder}: {len(self.fetched)} fetched, {len(self.present)} already there."
        )
        return "\n".join([*moved, summary])


class _BadFile(Exception):
    """The server answered, but not with the pinned file. Other files may still be fine."""


class _Refused(Exception):
    """The server wants fewer requests, so no other file is worth asking for yet."""

    def __init__(self, response: requests.Response) -> None:
        asked = response.headers.get("Retry-After", "").strip()
        #: How long it asks us to wait, if it says so in seconds.
        self.seconds = int(asked) if asked.isdecimal() else None
        when = f"in {asked} seconds" if asked.isdecimal() else f"after {asked}" if asked else "later"
        super().__init__(f"The server limits downloads (HTTP {response.status_code}). Try again {when}.")


def download(origin: str = ORIGIN, pins: Sequence[Pin] | None = None) -> Downloads:
    """Fetch into `release.root()` each file that is absent or has the wrong hash."""
    done, faults = Downloads(release.root()), []
    pins = release.pins() if pins is None else pins
    with requests.Session() as session:
        for pin in tqdm(pins, desc="corpus", unit="file"):
            path = done.folder / pin.relative_path
            if path.is_file() and release.blob_hash(path) == pin.git_blob_sha1:
                done.present.append(path)
                continue
            url = f"{origin.rstrip('/')}/{pin.repository}/{pin.commit}/{pin.path}"
            try:
                with replacing(path) as scratch:
                    _fetch(session, url, scratch, pin.git_blob_sha1)
                    if path.is_file():
                        done.set_aside.append(_keep_copy(path))
                done.fetched.append(path)
            except _BadFile as fault:
                faults.append(f"  {url}: {fault}")
            except _Refused as refusal:
                raise RoastError(f"{refusal} {_RESUME}\n{_by_cloning(pins)}") from None
    if faults:
        more = [f"  … and {len(faults) - 5} more"] if len(faults) > 5 else []
        raise RoastError("\n".join(["Some files could not be fetched:", *faults[:5], *more, _RESUME]))
    return done


def _fetch(session: requests.Session, url: str, scratch: Path, expected: str) -> None:
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            _stream(session, url, scratch)
            break
        except _Refused as refusal:
            if attempt == _ATTEMPTS or refusal.seconds is None or refusal.seconds > _LONGEST_WAIT_S:
                raise
            tqdm.write(f"Waiting {refusal.seconds} s, as the server asks.", file=sys.stderr)
            time.sleep(refusal.seconds)
        except requests.RequestException as error:
            if attempt == _ATTEMPTS:
                raise RoastError(
                    f"The connection to {url} failed ({type(error).__name__}). {_RESUME} "
                    "Without a network, set ROAST_DATA to a copy of the corpus."
                ) from error
    if (found := release.blob_hash(scratch)) != expected:
        raise _BadFile(f"its hash is {found}, not the pinned {expected}")


def _stream(session: requests.Session, url: str, scratch: Path) -> None:
    with session.get(url, stream=True, timeout=_TIMEOUT_S) as response, scratch.open("wb") as file:
        if not response.ok:
            if response.status_code == HTTPStatus.TOO_MANY_REQUESTS or "Retry-After" in response.headers:
                raise _Refused(response)
            raise _BadFile(f"HTTP {response.status_code} {response.reason}")
        for chunk in response.iter_content(2**16):
            file.write(chunk)
            if file.tell() > MAX_FILE_BYTES:
                raise _BadFile(f"it is larger than {MAX_FILE_BYTES // 2**20} MiB, as no corpus file is")


def _by_cloning(pins: Sequence[Pin]) -> str:
    lines = ["Or run these commands in an empty folder, and set ROAST_DATA to that folder:"]
    for repository, commit, name in sorted(
        {(x.repository, x.commit, x.relative_path.parts[0]) for x in pins}
    ):
        lines.append(f"  git clone -c core.autocrlf=false https://github.com/{repository}")
        lines.append(f"  git -C {name} checkout {commit}")
    return "\n".join(lines)


def _keep_copy(path: Path) -> Path:
    copy = path.with_name(f"{path.name}.{release.blob_hash(path)[:8]}.old")
    shutil.copy2(path, copy)
    return copy
