"""Reads a large zip from `output.zipped` in place. Processes that read one share its memory."""

import mmap
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

HEADER = 30  # bytes before an entry's name


@dataclass(frozen=True)
class MappedEntry:
    data: memoryview  # writable, as OpenVINO demands, but not to be written to
    file: mmap.mmap

    def page_out(self) -> None:
        """Gives the file's memory back to the system. What is touched again is read again."""
        if hasattr(mmap, "MADV_DONTNEED"):
            self.file.madvise(mmap.MADV_DONTNEED)


def mapped_zip(path: Path) -> dict[str, MappedEntry]:
    """No entries, if it is missing or damaged."""
    entries = {}
    try:
        with path.open("rb") as opened, zipfile.ZipFile(opened) as archive:
            file = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_COPY)
            for info in archive.infolist():
                start = info.header_offset + HEADER + len(info.filename.encode())
                data = memoryview(file)[start : start + info.file_size]
                if zlib.crc32(data) != info.CRC:
                    return {}
                entries[info.filename] = MappedEntry(data, file)
    except OSError, ValueError, EOFError, RuntimeError, zipfile.BadZipFile:
        return {}
    return entries
