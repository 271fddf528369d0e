import pytest

from floorplan.core.mapped import mapped_zip
from floorplan.core.output import zipped

ENTRIES = {"a": bytes(range(256)) * 100, "b é": b"", "c": b"last"}


def test_entries_are_read_in_place_and_again_after_paging_out(tmp_path):
    (file := tmp_path / "x.zip").write_bytes(zipped(ENTRIES))
    entries = mapped_zip(file)
    entries["a"].page_out()
    assert {name: bytes(entry.data) for name, entry in entries.items()} == ENTRIES


@pytest.mark.parametrize(
    "damage", [lambda z: b"", lambda z: z[:9000], lambda z: z[:9000] + b"?" + z[9001:]]
)
def test_a_missing_or_damaged_file_has_no_entries(tmp_path, damage):
    file = tmp_path / "x.zip"
    assert mapped_zip(file) == {}
    file.write_bytes(damage(zipped(ENTRIES)))
    assert mapped_zip(file) == {}
