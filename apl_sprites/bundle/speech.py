"""What the device, the skill and the test kit agree on about speech."""

CHOICE = "AskedChoice"
"""The slot type of a question's choices."""
NUMBER = "AMAZON.NUMBER"
WHOLE_NUMBER = "int"
"""What a question expects is CHOICE, this, or the name of one of Amazon's slot types."""
BETWEEN_CHOICES, BETWEEN_SYNONYMS = "\ufdd6", "\ufdd7"
"""Noncharacters, which follow each choice and part its synonyms, so that a question's choices travel as one text."""


def ms_a_character(locale: str) -> int:
    """An estimate of Alexa's pace."""
    return 140 if locale.startswith("ja") else 70


def choices_in(text: str) -> list[list[str]]:
    """The synonyms of each choice."""
    return [choice.split(BETWEEN_SYNONYMS) for choice in text.split(BETWEEN_CHOICES)[:-1]]
