"""The shapes of JSON that people, pages and files bring. msgspec checks them; this words each refusal as one line."""

import json
import re
from collections.abc import Collection, Sequence
from typing import Annotated, Any, ClassVar, TypeVar

import msgspec
from msgspec import Meta

from companion.errors import BadInput
from companion.language import phrase

QUOTED_CHARACTERS = 40  # enough to recognise a value, short enough for one line
# What the pages call the numbers that people type. Any other is "That number".
TYPED = {
    "left": phrase("The number left"),
    "count": phrase("The number of cards"),
    "held": phrase("The number of cards held"),
    "stock": phrase("The size of a stock"),
    "target": phrase("The number of points"),
    "totals": phrase("A total that is carried over"),
    "points": phrase("The number of points"),
}
WORDS = {"Bool": "true or false", "Str": "text", "Float": "a number", "Int": "a whole number", "List": "a list"}
T = TypeVar("T")
Count = Any  # its bounds depend on the table, so `whole` reads it
Text = Annotated[str, Meta(pattern=r"\A[^\ud800-\udfff]*\Z", description="text")]  # half a character cannot be stored
Object = dict[str, Any]


class Shape(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    EACH_KEY: ClassVar[str] = "a key here"  # for saying what an unknown one is not


def read(value: object, shape: type[T], name: str) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise BadInput(_refusal(str(error), value, shape, name)) from None
    except UnicodeError:
        raise BadInput(f'"{name}" holds a character that cannot be shown.') from None


def _refusal(said: str, value: Any, shape: type, name: str) -> str:
    """Follows msgspec's path to the value that it refused."""
    from msgspec import inspect  # only a refusal needs it

    kinds, path = _members(inspect.type_info(shape)), re.search(r" - at `\$([\w.\[\]]*)`$", said)
    for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", path[1].partition("[...]")[0] if path else ""):
        kinds = [getattr(kind, "type", kind) for kind in kinds]  # without its description
        parts = (field.type for kind in kinds for field in getattr(kind, "fields", ()) if field.encode_name == key)
        items = (kind.item_type for kind in kinds if isinstance(kind, inspect.ListType))
        kinds, value, name = _members(next(parts if key else items)), value[key or int(index)], key or name
    for kind in (kind for kind in kinds if isinstance(kind, inspect.StructType) and isinstance(value, dict)):
        keys = [field.encode_name for field in kind.fields]
        if said.startswith("Object contains unknown"):
            one_of(next(key for key in value if key not in keys), keys, kind.cls.EACH_KEY)  # type: ignore[attr-defined]
        if missing := [field.encode_name for field in kind.fields if field.required and field.encode_name not in value]:
            return f'"{missing[0]}" is missing.'
    wanted = [_described(kind) for kind in kinds if not isinstance(kind, inspect.NoneType)]
    return f'"{name}" must be {" or ".join(dict.fromkeys(wanted))}, not {shown(value)}.'


def _members(kind: Any) -> list[Any]:
    return list(getattr(kind, "types", [kind]))


def _described(kind: Any) -> str:
    if schema := getattr(kind, "extra_json_schema", None):
        return str(schema["description"])
    if values := getattr(kind, "values", None):
        return " or ".join(values)
    bounds = f" from {kind.ge} to {kind.le}" if getattr(kind, "le", None) is not None else ""
    return WORDS.get(type(kind).__name__.removesuffix("Type"), "an object") + bounds


def shown(value: object) -> str:
    text = json.dumps(value, default=str, ensure_ascii=False).encode(errors="backslashreplace").decode()
    return text if len(text) <= QUOTED_CHARACTERS else text[:QUOTED_CHARACTERS] + "..."


def whole(value: object, name: str, least: int, most: int) -> int:
    """Spreadsheets and data frames write 4 as 4.0, which will do."""
    if isinstance(value, int | float) and not isinstance(value, bool) and least <= value <= most and value % 1 == 0:
        return int(value)
    raise BadInput(
        f'"{name}" must be a whole number from {least} to {most}, not {shown(value)}.',
        phrase(
            "{what} must be a whole number from {least} to {most}.",
            what=TYPED.get(name, phrase("That number")),
            least=least,
            most=most,
        ),
    )


def for_each_seat(values: Sequence[T], name: str, seats: int) -> Sequence[T]:
    if len(values) != seats:
        raise BadInput(f'"{name}" must have {seats} entries, one for each seat, not {len(values)}.')
    return values


def one_of(value: object, choices: Collection[str], what: str) -> str:
    if not isinstance(value, str) or value not in choices:
        raise BadInput(f"{shown(value)} is not {what}; there are {', '.join(choices)}.")
    return value


def given(value: T | msgspec.UnsetType, name: str) -> T:
    """For a key that only some forms of an object need."""
    if value is msgspec.UNSET:
        raise BadInput(f'"{name}" is missing.')
    return value
