"""The annotation scheme: its type names, how it spells categories, and its configuration files."""

import re
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from roast_absa.formats import lines, spelling
from roast_absa.reviews import POLARITIES

TARGET = "Target"
OPINION = "Opinion"
IMPLICIT_OPINION = "ImplicitOpinion"
OVERALL = "Overall"
#: On any word, it says that someone has read the review: it has no opinions, or its draft is right.
CHECKED = "Checked"
CATEGORY = "Category"
POLARITY = "Polarity"
IMPLICIT_TARGET = "ImplicitTarget"
NOTE = "AnnotatorNotes"

#: A note on an event that starts so holds a prediction's score.
SCORE_NOTE = "score="

_NAMES = {
    **{
        n.lower(): n
        for n in (TARGET, OPINION, IMPLICIT_OPINION, OVERALL, CHECKED, CATEGORY, POLARITY, IMPLICIT_TARGET)
    },
    "aspect": TARGET,
    "sentiment": POLARITY,
}
_RESERVED: dict[str, str | None] = {spelling.NULL: None, "EMPTY": ""}
_UNSAFE = re.compile(r"""[^\S ]|[\x00-\x1f%~,|:<>"'&\\]""")


def name(type: str) -> str:
    """The scheme's name for a type or role in any case, or else the type itself."""
    return _NAMES.get(type.lower(), type)


def category_value(category: str | None) -> str:
    """The attribute value of a category: `~` for a space, and %XX for what else BRAT cannot hold."""
    if not category:
        return spelling.NULL if category is None else "EMPTY"
    if category in _RESERVED:
        return _escaped(category[0]) + category[1:]
    return _UNSAFE.sub(lambda match: _escaped(match[0]), category).replace(" ", "~")


def category(value: str) -> str | None:
    """The inverse of `category_value`."""
    return _RESERVED[value] if value in _RESERVED else unquote(value.replace("~", " "))


def configuration(categories: Iterable[str | None]) -> dict[str, list[str]]:
    """The lines of each configuration file. Without any category, the scheme is one of triplets."""
    values = [category_value(category) for category in dict.fromkeys(categories)]
    events = f"{OPINION}|{IMPLICIT_OPINION}|{OVERALL}"
    category_line = f"{CATEGORY}\tArg:{events}, Value:{'|'.join(values)}"
    return {
        "annotation.conf": [
            "[entities]",
            TARGET,
            CHECKED,
            "[relations]",
            "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>",
            "[events]",
            f"{OPINION}\t{TARGET}*:{TARGET}",
            f"{IMPLICIT_OPINION}\t{TARGET}*:{TARGET}",
            OVERALL,
            "[attributes]",
            *([category_line] if set(values) - {spelling.NULL} else []),
            f"{POLARITY}\tArg:{events}, Value:{'|'.join(POLARITIES)}",
            f"{IMPLICIT_TARGET}\tArg:{OPINION}|{IMPLICIT_OPINION}",
        ],
        "visual.conf": [
            "[labels]",
            f"{IMPLICIT_OPINION} | Implicit opinion | Implicit",
            f"{IMPLICIT_TARGET} | Implicit target",
            f"{CHECKED} | Checked: nothing to add or change | Checked",
            "[drawing]",
            "SPAN_DEFAULT\tfgColor:black, bgColor:#dddddd, borderColor:darken",
            "ARC_DEFAULT\tcolor:black, arrowHead:triangle-5",
            f"{TARGET}\tbgColor:#aaddff",
            f"{OPINION}\tbgColor:#ffd480",
            f"{IMPLICIT_OPINION}\tbgColor:#ffeecc",
            f"{CHECKED}\tbgColor:#b8e6b8",
            # BRAT draws a hyphen here as a comma.
            f"{POLARITY}\tglyph:+|−|0|±",
            f"{IMPLICIT_TARGET}\tglyph:(NULL)",
        ],
        "tools.conf": ["[options]", "Validation\tvalidate:all", "Sentences\tsplitter:newline"],
    }


def has_categories(annotation_conf: Path) -> bool:
    """Whether this configuration file lets annotators choose a category."""
    return any(name(line.split()[0]) == CATEGORY for _, line in lines.numbered(annotation_conf))


def _escaped(character: str) -> str:
    return "".join(f"%{byte:02X}" for byte in character.encode())
