"""The JSON Schemas that repomem ships, and their violations in plain words."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from repomem.base.text import did_you_mean, one_line

if TYPE_CHECKING:
    from jsonschema import ValidationError

_PACKAGE = Path(__file__).parents[1]
# A wheel has them inside the package; a checkout has the one copy beside it.
FOLDER = _PACKAGE / "schemas" if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent / "schemas"

_TYPE_NAMES = {
    "array": "a list",
    "boolean": "true or false",
    "integer": "a whole number",
    "null": "empty",
    "number": "a number",
    "object": "a set of `key: value` pairs",
    "string": "text",
}
_DEMANDS = {
    "const": "must be `{}`",
    "exclusiveMaximum": "must be less than {}",
    "exclusiveMinimum": "must be more than {}",
    "format": "must be a valid {}",
    "maximum": "must be at most {}",
    "maxItems": "has too many items (the most is {})",
    "maxLength": "is too long (the most is {} characters)",
    "minimum": "must be at least {}",
    "minItems": "has too few items (the least is {})",
    "minLength": "is too short (the least is {} characters)",
    "pattern": "must match the pattern `{}`",
    "uniqueItems": "must not repeat an item",
}


class Violation(NamedTuple):
    path: tuple[str | int, ...]
    message: str
    hint: str
    is_about_key: bool = False
    """Whether the key that `path` ends with is wrong, as opposed to its value."""

    def __str__(self) -> str:
        return f"{self.message} ({self.hint})" if self.hint else self.message


@cache
def load(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads((FOLDER / f"{name}.schema.json").read_bytes())
    return schema


def explain(error: "ValidationError", noun: str) -> Iterator[Violation]:
    """Say what is wrong. `noun` is what a key is called."""
    path = tuple(error.absolute_path)
    schema = error.schema if isinstance(error.schema, dict) else {}
    demand: Any = error.validator_value
    value: Any = error.instance
    name = f"`{'.'.join(p for p in path if isinstance(p, str))}`" if path else "the whole"
    subject = f"an item of {name}" if path and isinstance(path[-1], int) else name
    about = schema.get("description", "")
    match error.validator:
        case "required":
            for key in (key for key in demand if key not in value):
                yield Violation((*path, key), f"the {noun} `{key}` is missing", "add it")
        case "additionalProperties":
            known = list(schema.get("properties", ()))
            patterns = schema.get("patternProperties", ())
            for key in value:
                if key not in known and not any(re.search(p, key) for p in patterns):
                    otherwise = "remove it, or start its name with `x-`" if patterns else ""
                    hint = did_you_mean(key, known) or otherwise or _one_of(known)
                    yield Violation((*path, key), f"unknown {noun} `{_shown(key)}`", hint, True)
        case "enum":
            choices = [str(choice) for choice in demand]
            verb = "cannot have" if "propertyNames" in error.schema_path else "cannot be"
            hint = did_you_mean(str(value), choices) or _one_of(choices)
            yield Violation(path, f"{subject} {verb} `{_shown(value)}`", hint)
        case "type":
            kinds = [demand] if isinstance(demand, str) else demand
            expected = " or ".join(_TYPE_NAMES[kind] for kind in kinds)
            hint = "put it in quotes if it is meant as text" if "string" in kinds else about
            yield Violation(path, f"{subject} must be {expected}", hint)
        case "oneOf" if all(isinstance(one, dict) and list(one) == ["required"] for one in demand):
            keys = ", ".join(f"`{key}`" for choice in demand for key in choice["required"])
            yield Violation(
                path, f"{subject} needs exactly one of {keys}", "give each an item of its own"
            )
        case "dependentRequired":
            for key, others in ((key, others) for key, others in demand.items() if key in value):
                for other in (other for other in others if other not in value):
                    yield Violation(
                        (*path, key), f"`{key}` goes only with `{other}`", "remove it", True
                    )
        case "minLength" if not value:
            yield Violation(path, f"{subject} is empty", "fill it in")
        case keyword:
            fallback = f"does not meet the schema's `{keyword or 'false'}` condition"
            problem = _DEMANDS.get(str(keyword), fallback).format(demand)
            yield Violation(path, f"{subject} {problem}", about)


def _one_of(choices: list[str]) -> str:
    return "use one of " + ", ".join(f"`{choice}`" for choice in choices) if choices else ""


def _shown(value: object) -> str:
    from repomem.base import secrets

    # Masked before it is cut, since half a token is no longer recognised.
    return one_line(secrets.mask(str(value)), 60)
