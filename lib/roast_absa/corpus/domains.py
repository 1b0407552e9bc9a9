"""The one table of the corpus's domains."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Domain:
    #: The paper's name for it.
    label: str
    language: str
    #: Whether OATS, the earlier sentence-level corpus, has it too.
    in_oats: bool = False
    #: The domain from which most of its reviews were translated.
    translated_from: str | None = None


DOMAINS = {
    "amazon_ff": Domain("Amazon_FF", "English", in_oats=True),
    "coursera": Domain("Coursera", "English", in_oats=True),
    "hotels": Domain("Hotels", "English", in_oats=True),
    "phones_eng": Domain("Phones_Eng", "English"),
    "phones_hindi": Domain("Phones_Hindi", "Hindi", translated_from="phones_eng"),
    "movies_telugu": Domain("Movies", "Telugu"),
}
ENGLISH = tuple(name for name, domain in DOMAINS.items() if domain.language == "English")
#: Stands for the four English domains together.
JOINT = "english"
LABELS = {name: domain.label for name, domain in DOMAINS.items()} | {JOINT: "English"}
