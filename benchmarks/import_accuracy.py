"""Import labelled files, and compare what comes out with the labels.

    python -m benchmarks.import_accuracy FOLDER

FOLDER is changed. It holds git repositories as `<kind>/<name>/`, and `expected.jsonl` with each
file's `file`, `kind`, `title`, `status` (in the source's words), `date`, `globs` and `always`.
"""

import json
import re
import sys
from pathlib import Path

from repomem import Memory
from repomem.base import globs

STATUSES = dict.fromkeys(["accepted", "approved"], "accepted") | dict.fromkeys(
    ["superseded", "deprecated", "rejected", "declined", "reverted"], "deprecated"
)


def differences(label, source, entry):
    if label["kind"] == "adr" and not label["title"]:
        return ["should be skipped"] if entry else []
    if not entry:
        return ["was skipped"]
    if label["kind"] == "adr":
        wanted = {"title": label["title"], "status": STATUSES.get(label["status"], "draft")}
        wanted |= {"date": label["date"]} if label["date"] else {}
    else:
        folder = found[1] if (found := re.match(r"(.+)/\.cursor/", source)) else ""
        wanted = {"related_paths": tuple(globs.within(folder, glob) for glob in label["globs"])}
        wanted["priority"] = "high" if label["always"] else "normal"
    return [
        f"{k}: {getattr(entry, k)!r}, not {v!r}"
        for k, v in wanted.items()
        if getattr(entry, k) != v
    ]


def main(folder):
    labels = [json.loads(line) for line in Path(folder, "expected.jsonl").read_text().splitlines()]
    right = 0
    for repo in sorted(Path(folder).resolve().glob("*/*/")):
        with Memory(repo / ".repomem/memory") as memory:
            report = memory.import_files(kind=repo.parent.name, keep_status=True)
            entries = {entry.source: entry for entry in memory.entries()}
            is_valid = not entries or memory.validate().ok
        reasons = {skipped["source"]: skipped["reason"] for skipped in report["skipped"]}
        if not is_valid:
            print(f"{repo.name} does not validate")
        prefix = f"{repo.parent.name}/{repo.name}/"
        for label in (label for label in labels if label["file"].startswith(prefix)):
            source = label["file"].removeprefix(prefix)
            if found := differences(label, source, entries.get(source)):
                print(label["file"], *found, reasons.get(source, ""))
            right += not found
    print(f"{right} of {len(labels)} as labelled ({right / len(labels):.1%})")


if __name__ == "__main__":
    main(*sys.argv[1:])
