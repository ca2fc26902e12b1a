import pytest

from repomem.formats import patches

TEXT = "def a():\n    go()\n\ndef b():\n    go()\n"


def applied(body, before=TEXT):
    (patch,) = patches.parse(f"*** Begin Patch\n*** Update File: f\n{body}\n*** End Patch\nEOF")
    return patches.apply(patch, before)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("@@\n-    go()\n+    stop()", TEXT.replace("go", "stop", 1)),
        ("@@ def b():\n-    go()\n+    stop()", TEXT[:-5] + "stop()\n"),
        ("@@\n-go()\n+    stop()\n*** End of File", TEXT[:-5] + "stop()\n"),
        (" go()\n\n+# b\n def b():", TEXT.replace("def b", "# b\ndef b")),
        ("@@\n-    go()\n+    1\n\n@@\n-    go()\n+    2", "def a():\n    1\n\ndef b():\n    2\n"),
        ("@@\n+end", TEXT + "end\n"),
    ],
)
def test_hunks_land_where_the_clients_put_them(body, expected):
    assert applied(body) == expected


@pytest.mark.parametrize(("body", "before"), [("-nowhere", TEXT), ("-go", TEXT), ("+a", None)])
def test_a_hunk_that_does_not_fit_is_refused(body, before):
    with pytest.raises(ValueError, match=r"not found|does not exist"):
        applied(body, before)
