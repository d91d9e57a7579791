import io
import struct
import zipfile

import pytest

from companion import packed
from companion.errors import BadInput


def archive(parts, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(out := io.BytesIO(), "w", method) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return out


def test_the_parts_together_may_fill_the_limit_and_no_more():
    parts = {"a": bytes(10**6), "b": bytes(10**6)}
    with packed.open_packed(archive(parts), 2 * 10**6, "It") as file:
        assert file.read("b") == parts["b"]
    with pytest.raises(BadInput, match="It unpacks to more than 2 MB"):
        packed.open_packed(archive(parts | {"c": b"x"}), 2 * 10**6, "It")


def test_a_part_that_understates_its_size_is_refused():
    whole = archive({"a": bytes(10**6)}).getvalue()
    lying = whole.replace(struct.pack("<I", 10**6), struct.pack("<I", 10))
    with pytest.raises(zipfile.BadZipFile):
        packed.open_packed(io.BytesIO(lying), 1000, "It")


def test_a_method_that_is_unpacked_without_a_bound_is_refused():
    with pytest.raises(zipfile.BadZipFile, match="unusual"):
        packed.open_packed(archive({"a": b"x"}, zipfile.ZIP_BZIP2), 1000, "It")


def test_empty_parts_count_too(monkeypatch):
    monkeypatch.setattr(packed, "MOST_PARTS", 2)
    with pytest.raises(BadInput, match="more than 2 files"):
        packed.open_packed(archive(dict.fromkeys("abc", b"")), 1000, "It")
