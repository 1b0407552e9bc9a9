"""The methods by name: those of the package, and those in the user's `extensions/` folder."""

import sys
from functools import lru_cache
from pathlib import Path
from traceback import extract_tb
from types import ModuleType

from roast_absa.errors import InputError, check_name
from roast_absa.files import home
from roast_absa.methods.bdtf import BDTF
from roast_absa.methods.bmrc import BMRC
from roast_absa.methods.generative import GAS, GEN_SCL_NAT, PARAPHRASE
from roast_absa.methods.span_pair import SPAN_PAIR
from roast_absa.methods.spec import Spec
from roast_absa.methods.tas_bert import TAS_BERT_BIO, TAS_BERT_TO

#: In the order of the tables.
BUILT_IN = {
    spec.name: spec
    for spec in (BMRC, BDTF, TAS_BERT_BIO, TAS_BERT_TO, GEN_SCL_NAT, GAS, PARAPHRASE, SPAN_PAIR)
}
#: What `roast train` trains unless it is told otherwise.
DEFAULT = SPAN_PAIR


def specs() -> dict[str, Spec]:
    """Every method. This runs the files in `extensions/`."""
    found = dict(BUILT_IN)
    for path in extension_files():
        for spec in _specs_in(path, path.read_bytes()):
            if spec.name in found:
                raise InputError(
                    path, None, f"there is a method {spec.name!r} already. Give yours another name."
                )
            found[spec.name] = spec
    return found


def spec(name: str) -> Spec:
    """One method. No extension is run for a method of the package."""
    known = BUILT_IN if name in BUILT_IN else specs()
    check_name("method", name, known)
    return known[name]


def find(name: str) -> Spec | None:
    """The method of this name, if there is one."""
    return BUILT_IN.get(name) or specs().get(name)


def extension_files() -> list[Path]:
    return sorted((home() / "extensions").glob("[!._]*.py"))


@lru_cache(maxsize=64)
def _specs_in(path: Path, content: bytes) -> list[Spec]:
    """The specs that a file defines. It is run again only when its content changes."""
    module = ModuleType(f"roast_extension_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(content, path, "exec"), vars(module))
    except Exception as error:
        lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(path)]
        raise InputError(path, lines[-1] if lines else None, f"{type(error).__name__}: {error}") from error
    return [
        value for value in vars(module).values() if isinstance(value, Spec) and value not in BUILT_IN.values()
    ]
