"""`log`: the history of one entry."""


def test_log(repo):
    repo.entry("first")
    repo.commit()
    file = repo.entry("2nd", status="draft", supersedes="first")
    repo.commit()
    file.rename(file.with_name("second.md"))
    repo.commit()
    repo.git("config", "user.name", "Reviewer")
    repo.memory.accept("second")
    repo.commit()
    repo.entry("third", supersedes="second")
    repo.memory.accept("third")
    life = repo.json("log", "second")
    assert [(event["action"], event["author"]) for event in life["events"]] == [
        ("proposed", "Tester"),
        ("renamed", "Tester"),
        ("accepted", "Reviewer"),
        ("deprecated", ""),
    ]
    assert "  first\n  second\n  third\n" in repo.run("log", "second").stdout
