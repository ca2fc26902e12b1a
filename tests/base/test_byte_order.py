import pytest

from repomem.base.text import apply_edits
from repomem.findings import Edit


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_an_edit_keeps_the_mark_and_the_byte_order(codec):
    edited = apply_edits("\ufeffold\r\né\r\n".encode(codec), [Edit(1, 1, ("new",))])
    assert edited == "\ufeffnew\r\né\r\n".encode(codec)
