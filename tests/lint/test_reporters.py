"""Findings in the formats that code hosts read."""

import json
import re


def test_sarif_and_gitlab_have_what_their_readers_require(change):
    change.entry("with space", "", status="nope")
    log = json.loads(change.run("validate", "--format", "sarif").stdout)
    (run,) = log["runs"]
    assert log["version"] == "2.1.0"
    assert run["tool"]["driver"]["name"] == "repomem"
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    for result in run["results"]:
        rule = rules[result["ruleId"]]
        for part in "shortDescription", "fullDescription", "help":
            assert 0 < len(rule[part]["text"]) <= 1024
        place = result["locations"][0]["physicalLocation"]
        assert re.fullmatch(r"\.repomem/[\w/%.-]+", place["artifactLocation"]["uri"])
        assert place["region"].keys() == {"startLine", "startColumn", "endLine", "endColumn"}
        assert result["message"]["text"]
    issues = json.loads(change.run("validate", "--format", "gitlab").stdout)
    hashes = {result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]}
    assert {issue["fingerprint"] for issue in issues} == hashes
    assert len(issues) == len(hashes) == 5
    assert {issue["severity"] for issue in issues} == {"major", "minor"}
