"""`status`: an overview of the memory folder."""


def test_status(change):
    for number in range(2):
        change.write("billing/a.py", str(number))
        change.commit()
    change.entry("fresh", type="learning")
    report = change.json("status")
    assert report["types"] == {"decision": 8, "learning": 1}
    assert report["statuses"] == {"accepted": 7, "draft": 1, "deprecated": 1}
    assert report["drafts"] == ["added"]
    assert report["uncommitted"] == ["fresh"]
    assert [entry["id"] for entry in report["stale"]] == ["governs", "old-debt"]
    assert report["churn"] == [{"id": "governs", "commits": 1}]
    assert report["uncovered"] == [{"folder": "billing", "commits": 2}]
    assert "billing/  2 commits" in change.run("status").stdout
    change.memory.verify("governs")
    assert change.json("status")["churn"] == []
