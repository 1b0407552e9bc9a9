"""Let a tokeniser that sees spaces read the corpora and customers' text alike.

The corpora write `don ' t` and put a space before each stop. A model that learnt only that would stumble
over `don't`, so the tokeniser drops such spaces from every text. The tokens keep their offsets.
"""

from tokenizers import Regex, Tokenizer
from tokenizers.normalizers import Replace, Sequence

_ENDING = r"(?:t|s|m|d|ve|re|ll)\b"
_LOOSE = rf"(?<=\S) +(?=[.,!?;:)%।]|' ?{_ENDING})|(?<=\() +|(?<=') (?={_ENDING})"


def close_up(tokenizer: Tokenizer) -> None:
    """Change a tokeniser so that it ignores the spaces before stops and inside contractions."""
    tokenizer.normalizer = Sequence([Replace(Regex(_LOOSE), ""), *filter(None, [tokenizer.normalizer])])
