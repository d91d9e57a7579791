"""Words in the language of the screen that asks. What the commands print is English.

`tr` and `trn` word something now. `phrase` makes a message that is passed on, for `translated` to word later.
A message that goes into a match's log comes from `logged`, where it has an id that outlasts its wording.
"""

from companion.language import logged
from companion.language.catalogues import ENGLISH, LANGUAGES, language, number, tr, trn
from companion.language.messages import Logged, Message, Stored, Template, for_log, from_log, joined, phrase, translated

__all__ = [
    "ENGLISH",
    "LANGUAGES",
    "Logged",
    "Message",
    "Stored",
    "Template",
    "for_log",
    "from_log",
    "joined",
    "language",
    "logged",
    "number",
    "phrase",
    "tr",
    "translated",
    "trn",
]
