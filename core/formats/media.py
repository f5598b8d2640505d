"""Whether a picture or a video was written to its end. On a full disk, Blender leaves part of one and says nothing."""

from pathlib import Path

_ENDINGS = (b"IEND\xaeB`\x82", b"\xff\xd9")  # of PNG and JPEG


def is_whole(path: Path) -> bool:
    if not path.is_file():
        return False
    return _has_all_boxes(path) if path.suffix.lower() == ".mp4" else path.read_bytes().endswith(_ENDINGS)


def _has_all_boxes(video: Path) -> bool:
    """An MP4 is a row of boxes that each open with their size and kind. Its index is written last."""
    place, kinds = 0, set()
    with video.open("rb") as file:
        while len(opening := file.read(16)) >= 8:
            size = int.from_bytes(opening[:4])
            size = int.from_bytes(opening[8:]) if size == 1 else size
            if size < 8:
                return False
            kinds.add(opening[4:8])
            place = file.seek(place + size)
    return place == video.stat().st_size and b"moov" in kinds
