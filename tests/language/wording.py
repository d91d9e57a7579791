import json
from contextvars import copy_context

from companion.language import from_log, language


def in_language(code, word, *values):
    def worded():
        language.set(code)
        return word(*values)

    return copy_context().run(worded)


def in_english(exported):
    """With each stored message worded, as earlier formats had it."""

    def worded(value):
        return from_log(value) if "id" in value and value.keys() <= {"id", "values"} else value

    return json.loads(json.dumps(exported), object_hook=worded)
