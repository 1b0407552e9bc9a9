"""Let an English vocabulary see emoji.

BERT's has none: 👍 and 👎 are the same unknown token, and so is the whole of `good👍`. Each emoji therefore
becomes a marker, followed by a word if it shows a feeling. The tokens keep the offsets of the emoji.
"""

from tokenizers import Regex, Tokenizer
from tokenizers.normalizers import Replace, Sequence

_MARKER = "¤"
_FEELINGS = {
    "good": "👍👌👏🙌💯✅✔☑🤙💪🏆🥇🔥🎉✨",
    "love": "😍🥰😘🤩😻❤♥❣💕💖💗💓💞💘💝💙💚💛💜🧡🤍🫶",
    "happy": "😀😃😄😁😊☺🙂😇🤗😎🥳😌",
    "delicious": "😋🤤",
    "star": "⭐🌟★",
    "thanks": "🙏",
    "laughing": "😂🤣😆😅",
    "okay": "😐😶🤷",
    "bad": "👎❌🚫⛔💩🗑🖕🤡",
    "angry": "😡😠🤬😤👿💢",
    "annoyed": "🙄😒😑🤦🙃😬😕",
    "sad": "😞😔😟😢😭☹🙁😣😖😩😫😥😓💔",
    "disgusting": "🤮🤢",
    "boring": "😴🥱💤",
    "fast": "🚀⚡",
    "slow": "🐌🐢⏳",
    "freezing": "🥶",
    "hot": "🥵",
    "expensive": "💸",
}
#: Skin tones, the emoji style selector, and the sex sign that a joiner adds to a gesture.
_MODIFIERS = "[\U0001f3fb-\U0001f3ff\ufe0f]|\u200d[♀♂]"
_OTHERS = "[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff]"


def spell_out(tokenizer: Tokenizer) -> None:
    """Change a tokeniser so that it reads emoji, and reads the apostrophe of phone keyboards as `'`."""
    steps = [
        Replace(Regex(_MODIFIERS), ""),
        *(Replace(Regex(f"[{faces}]"), f" {_MARKER} {word} ") for word, faces in _FEELINGS.items()),
        Replace(Regex(_OTHERS), f" {_MARKER} "),
        Replace("’", "'"),
    ]
    tokenizer.normalizer = Sequence([*steps, *filter(None, [tokenizer.normalizer])])
