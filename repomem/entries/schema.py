"""Apply the entry schema, and a team's own, to an entry's values."""

import json
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Any

from repomem.base import schemas
from repomem.base.schemas import Violation
from repomem.base.text import one_line
from repomem.entries import dates


def violations(values: dict[str, Any]) -> list[Violation]:
    found: list[Violation] = []
    for error in _validator().iter_errors(values):
        if error.validator == "format" and error.validator_value == "date":
            found.append(_date_violation(str(error.absolute_path[0]), str(error.instance)))
        else:
            found += schemas.explain(error, "field")
    return list(dict.fromkeys(found))


@cache
def _validator() -> Any:
    # Slow to import, and documents have no schema.
    from jsonschema import Draft202012Validator, FormatChecker

    return Draft202012Validator(schemas.load("entry"), format_checker=FormatChecker(["date"]))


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
    from referencing.exceptions import Unresolvable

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
    from jsonschema import Draft202012Validator, FormatChecker, validators
    from referencing import Registry, Resource
    from referencing.jsonschema import DRAFT202012

    schemas = {f"file:///{path}": schema for path, schema in json.loads(encoded).items()}
    # A registry that cannot retrieve keeps jsonschema from fetching anything.
    registry: Registry[Any] = Registry().with_resources(
        (uri, Resource.from_contents(schema, DRAFT202012)) for uri, schema in schemas.items()
    )
    uri, first = next(iter(schemas.items()))
    dialect = validators.validator_for(first, Draft202012Validator)
    return dialect({"$ref": uri}, registry=registry, format_checker=FormatChecker())
