"""A message is an id and its values. It reads as English, and can be worded in another language later."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from companion.language.catalogues import ENGLISH, language, wording, wording_by_id

Stored = str | dict[str, Any]  # in a log: text such as a name or a sum, or {"id": ..., "values": {...}}


class Message(str):
    """Its values are numbers, text, messages or lists of those. What is cut or joined from it is mere text."""

    english: str
    values: Mapping[str, object]

    @classmethod
    def of(cls, english: str, values: Mapping[str, object]) -> Self:
        message = cls(english.format_map({name: _listed(value) for name, value in values.items()}))
        message.english, message.values = english, values
        return message

    def replacing(self, value: str, other: str) -> "Message":
        """With one text put for another in its values, such as a file's name for its path."""
        return Message.of(self.english, {name: _replaced(old, value, other) for name, old in self.values.items()})


def _replaced(old: object, value: str, other: str) -> object:
    return old.replacing(value, other) if isinstance(old, Message) else other if str(old) == value else old


class Logged(Message):
    """One that a match's log can hold."""

    id: str


class Template:
    """Called with its values, it gives the message."""

    def __init__(self, message_id: str, english: str) -> None:
        if TEMPLATES.setdefault(message_id, self) is not self:
            raise ValueError(f"Two messages have the id {message_id}.")
        self.id, self.english = message_id, english

    def __call__(self, **values: object) -> Logged:
        message = Logged.of(self.english, values)
        message.id = self.id
        return message


TEMPLATES: dict[str, Template] = {}


def phrase(english: str, /, **values: object) -> Message:
    """It is never stored, so its English serves as its id."""
    return Message.of(english, values)


def joined(sentences: Iterable[str]) -> Message:
    values = {f"sentence{n}": sentence for n, sentence in enumerate(sentences)}
    return Message.of(" ".join(f"{{{name}}}" for name in values), values)


def translated(text: Stored) -> str:
    """In the language of the screen that asks."""
    message = from_log(text)
    if not isinstance(message, Message) or not message or language.get() == ENGLISH:
        return message
    words = wording_by_id(message.id, message.english) if isinstance(message, Logged) else wording(message.english)
    return words.format_map({name: _translated_value(value) for name, value in message.values.items()})


def _translated_value(value: object) -> object:
    if isinstance(value, list):
        return _listed([_translated_value(item) for item in value])
    return translated(value) if isinstance(value, Message) else value


def _listed(value: object) -> object:
    return ", ".join(map(str, value)) if isinstance(value, list) else value


def for_log(text: str) -> Stored:
    if not isinstance(text, Logged):
        return str(text)
    values = {name: _value_for_log(value) for name, value in text.values.items()}
    return {"id": text.id, "values": values} if values else {"id": text.id}


def _value_for_log(value: object) -> object:
    if isinstance(value, list):
        return [_value_for_log(item) for item in value]
    return for_log(value) if isinstance(value, str) else value


def from_log(stored: Stored) -> str:
    if isinstance(stored, str):
        return stored
    values = {name: _value_from_log(value) for name, value in stored.get("values", {}).items()}
    try:
        return TEMPLATES[stored["id"]](**values)
    except KeyError:  # a later release wrote it, and the match must open all the same
        return " ".join(str(_listed(part)) for part in (stored["id"].replace("_", " "), *values.values()))


def _value_from_log(value: object) -> object:
    if isinstance(value, list):
        return [_value_from_log(item) for item in value]
    return from_log(value) if isinstance(value, dict) else value
