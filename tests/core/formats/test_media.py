import pytest

from motion_overlay.core.formats.media import is_whole
from support import PROJECT

BOXES = b"\0\0\0\x0cftypisom\0\0\0\x08free" + b"\0\0\0\x01mdat" + (20).to_bytes(8) + b"data" + b"\0\0\0\x0cmoovtrak"


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".mp4"])
def test_a_file_that_lacks_any_of_its_end_is_not_whole(tmp_path, suffix):
    data = BOXES if suffix == ".mp4" else min((PROJECT / "docs" / "images").glob(f"*{suffix}")).read_bytes()
    path = tmp_path / f"shot{suffix}"
    assert not is_whole(path)
    for lost in range(30):
        path.write_bytes(data[: len(data) - lost])
        assert is_whole(path) == (lost == 0)
