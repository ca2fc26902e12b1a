"""Apply the entry schema, and a team's own, to an entry's values."""

import json
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, validators
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from repomem.base import schemas
from repomem.base.schemas import Violation
from repomem.base.text import one_line
from repomem.entries import dates


def violations(values: dict[str, Any]) -> Iterator[Violation]:
    """The schema is applied a field at a time, because most entries share most of their values."""
    yield from _key_violations(tuple(values))
    properties = schemas.load("entry")["properties"]
    for name, value in values.items():
        if name not in properties:
            continue
        if isinstance(value, str):
            yield from _remembered(name, value)
        elif isinstance(value, list) and all(isinstance(item, str) for item in value):
            # No field constrains a list as a whole, so one with good items is good.
            if any(_remembered(name, (item,)) for item in value) or _remembered(name, ()):
                yield from _value_violations(name, value)
        else:
            yield from _value_violations(name, value)


@lru_cache(maxsize=8192)
def _remembered(name: str, value: str | tuple[str, ...]) -> list[Violation]:
    return _value_violations(name, value if isinstance(value, str) else list(value))


@lru_cache(maxsize=256)
def _key_violations(names: tuple[str, ...]) -> list[Violation]:
    schema = schemas.load("entry")
    validator = Draft202012Validator(
        schema | {"properties": dict.fromkeys(schema["properties"], True)}
    )
    errors = validator.iter_errors(dict.fromkeys(names))
    return list(dict.fromkeys(v for e in errors for v in schemas.explain(e, "field")))


def _value_violations(name: str, value: Any) -> list[Violation]:
    found: list[Violation] = []
    for error in _validator(name).iter_errors(value):
        if error.validator == "format":
            found.append(_date_violation(name, value))
        else:
            found += schemas.explain(error, "field", name)
    return found


@cache
def _validator(name: str) -> Draft202012Validator:
    field = schemas.load("entry")["properties"][name]
    return Draft202012Validator(field, format_checker=FormatChecker(["date"]))


def _date_violation(name: str, text: str) -> Violation:
    reason = "is not a date"
    try:
        dates.parse(text)
    except dates.DateError as error:
        reason = str(error)
    subject = f"`{one_line(text, 300)}` {reason}" if text else f"`{name}` is empty"
    return Violation((name,), subject, "write it as YYYY-MM-DD")


def team_violations(values: dict[str, Any], team: Mapping[str, Any]) -> Iterator[Violation]:
    if not team:
        return
    try:
        errors = _team_validator(json.dumps(team)).iter_errors(values)
        found = dict.fromkeys(v for e in errors for v in schemas.explain(e, "field"))
    except (Unresolvable, RecursionError):
        yield Violation((), "the team's schema has a `$ref` that leads nowhere", "correct it")
        return
    for violation in found:
        yield violation._replace(message=f"{violation.message} (team schema)")


@lru_cache(maxsize=4)
def _team_validator(encoded: str) -> Any:
    schemas = {f"file:///{path}": schema for path, schema in json.loads(encoded).items()}
    # A registry that cannot retrieve keeps jsonschema from fetching anything.
    registry: Registry[Any] = Registry().with_resources(
        (uri, Resource.from_contents(schema, DRAFT202012)) for uri, schema in schemas.items()
    )
    uri, first = next(iter(schemas.items()))
    dialect = validators.validator_for(first, Draft202012Validator)
    return dialect({"$ref": uri}, registry=registry, format_checker=FormatChecker())
