"""Garbled, decorative and invisible characters. Vowel signs, joiners, danda and verdicts stay."""

import unicodedata

import ftfy
import regex

from roast_absa.corpus.cleaning import gaps

# UTF-8 read in a one-byte code page always shows one of these; sound English, Hindi and Telugu rarely do.
_MAYBE_GARBLED = regex.compile(r"[\x80-\u04ff]")

#: Signs that can be all that a reviewer says of something, as in `Camera 👍 Battery 👎`.
_VERDICT = (
    "[⭐🌟★☆✩✪✫✬✭✮✯✰💯🔥💩🏆🥇🗑"  # ratings
    "✅☑✔✓🆗❌❎✖✕✗✘☒🚫⛔⚠➕➖↑↓⬆⬇▲▼🟢🟡🔴"  # ticks, crosses, ups and downs
    "👍👎👌👏🙌💪🤌🖕🤦🤷"  # gestures
    "❤♥♡❣💓-💜🖤🤍🤎🧡"  # hearts
    "☹☺😀-🙄🤐-🤗🤡🤢🤣🤨-🤯🥰-🥶🥹🥺🫠-🫥👿]"  # faces
)
_JOINED = r"[\ufe0e\ufe0f\u200d\U000e0020-\U000e007f]"
_PICTURE = r"[\p{Extended_Pictographic}\p{Regional_Indicator}\p{Emoji_Modifier}]"
# A verdict is passed over whole, with its skin tone and whatever is joined to it.
_SKIP_VERDICT = rf"{_VERDICT}(?:[\ufe0f\p{{Emoji_Modifier}}]|\u200d{_PICTURE})*+(*SKIP)(*FAIL)"
_EMOJI = regex.compile(rf"(?V1){_SKIP_VERDICT}|(?:[{_PICTURE}--{_VERDICT}]{_JOINED}*+)+")
_MAYBE_EMOJI = regex.compile(r"[©®\u203c-\U0010ffff]")
_KEYCAP = regex.compile(r"\ufe0f?\u20e3(?=(\p{L})?)")
_EMOJI_AS_TEXT = {"🔟": " 10", "💲": "$"}

_INSIDE_WORDS = regex.compile(r"[\xad\u2060\ufe0e\ufe0f]")
_STRAY = regex.compile(
    r"(?V1)\x1b\[[0-9;]*m"  # a terminal's colour code
    r"|[[\p{Cc}\p{Cs}\p{Co}\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff\ufffc\ufffd"
    r"•‣⁃¶\p{Block=Arrows}\p{Block=BoxDrawing}\p{Block=BlockElements}\p{Block=GeometricShapes}"
    rf"[\p{{Block=Dingbats}}&&\p{{So}}]]--[\s●○■□{_VERDICT}]]+"
    r"|(?<![●○■□])[●○■□](?![●○■□])"  # several in a row are a rating
)
_MAYBE_STRAY = regex.compile(r"[^\n -~\u0900-\u0dff\u200c\u200d\u2010-\u201f…₹]")
# Of three such signs, `^_^` is a face and `---` after a word is a mark.
_DECORATION = regex.compile(r"[=_~^#-]{4,}|([=_~^#])\1\1|^---|\*{6,}|^#{1,2}(?= \D)", regex.MULTILINE)
_DECORATION_HINTS = ("--", "=", "_", "~", "^", "#", "******")
_EMPHASIS = regex.compile(r"(?<![\w*])(\*{1,3})(\w(?:[^*\n]*[^*\s])?)\1(?![\w*])")


def fix_encoding(text: str) -> str:
    """Undo mojibake, such as `donâ€™t`."""
    if text.isascii() or not _MAYBE_GARBLED.search(text):
        return text
    # With its accents decomposed, mojibake would be repaired to the wrong character.
    composed = unicodedata.normalize("NFC", text)
    return text if (fixed := ftfy.fix_encoding(composed)) == composed else fixed


def strip_emoji(text: str) -> str:
    """Drop emoji, except those that give a verdict, and the digits of keycaps."""
    if text.isascii() or not _MAYBE_EMOJI.search(text):
        return text
    for picture, plain in _EMOJI_AS_TEXT.items():
        text = text.replace(picture, plain)
    return gaps.remove(_EMOJI, _KEYCAP.sub(lambda keycap: " " if keycap[1] else "", text))


def strip_symbols(text: str) -> str:
    """Drop control characters, bullets, arrows, rules and the asterisks around `**emphasis**`."""
    if not (text.isascii() and text.isprintable()) and _MAYBE_STRAY.search(text):
        text = gaps.remove(_STRAY, _INSIDE_WORDS.sub("", text))
    if any(hint in text for hint in _DECORATION_HINTS):
        text = gaps.remove(_DECORATION, text)
    return _EMPHASIS.sub(r"\2", text) if "*" in text else text


def tidy_spacing(text: str) -> str:
    """Single spaces, no blank lines, and one spelling of each character (NFC)."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    return unicodedata.normalize("NFC", "\n".join(filter(None, lines)))
