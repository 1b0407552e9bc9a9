"""The models behind an extractor, each loaded when a review first needs it."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from roast_absa import methods
from roast_absa.languages import ENGLISH
from roast_absa.methods.settings import DESCRIPTION_FILE, Settings, read_description

if TYPE_CHECKING:
    from roast_absa.methods.base import Method

#: The models that come with the package. A pickle names them, since it may be opened on another machine.
SHIPPED = {"general": methods.GENERAL, "corpus": methods.SHIPPED, "multilingual": methods.MULTILINGUAL}


class Model:
    """A method in memory, or a saved one. A saved one is pickled as a reference to its folder."""

    def __init__(self, source: "Method[Any] | Path", *, shared: bool = False) -> None:
        self._shared = shared
        self._folder: Path | None
        self._method: Method[Any] | None
        if isinstance(source, Path):
            description = read_description(source)
            self._folder, self._method = source.resolve(), None
            self.settings, self.state = Settings(**description["settings"]), description["state"]
        else:
            self._folder, self._method = None, source
            self.settings, self.state = source.settings, source.state

    @property
    def method(self) -> "Method[Any]":
        if self._method is None:
            assert self._folder is not None
            written = (self._folder / DESCRIPTION_FILE).stat().st_mtime_ns
            self._method = _shared(self._folder, written) if self._shared else methods.load(self._folder)
        return self._method

    @property
    def domains(self) -> dict[str, list[str]]:
        """The categories of each domain. A style of labelling, such as DMASTE's, is not a domain."""
        styles = self.settings.options.get("styles", ())
        return {name: own for name, own in self.state.get("domains", {}).items() if name not in styles}

    @property
    def languages(self) -> list[str]:
        """The codes of those that it reads. Format 1 names none, but the corpus model's is known."""
        return list(self.state.get("languages", [ENGLISH] if self._folder == methods.SHIPPED else []))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._folder is None:
            return Model, (self._method,)
        names = {folder: name for name, folder in SHIPPED.items()}
        return _unpickled, (names.get(self._folder, str(self._folder)),)


def _unpickled(name: str) -> Model:
    return Model(SHIPPED.get(name, Path(name)), shared=True)


@lru_cache(maxsize=len(SHIPPED))
def _shared(folder: Path, written: int) -> "Method[Any]":
    """A worker unpickles the extractor for every task, and loads its weights once."""
    return methods.load(folder)
