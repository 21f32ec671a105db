"""Going through an xlsx or ods file before it is loaded, as a few kilobytes can ask for gigabytes."""

import zipfile
from collections.abc import Callable, Iterator
from typing import BinaryIO

from bothways.data.readers import limits
from bothways.data.readers.formats.workbooks.appearance import Appearance
from bothways.data.readers.formats.workbooks.ods import survey_ods
from bothways.data.readers.formats.workbooks.xlsx import survey_xlsx

_BLOCK = 1 << 19
_HARMLESS_BYTES = 50_000_000


def survey_packed(stream: BinaryIO, report: Callable[[], None]) -> dict[str, Appearance]:
    """Each sheet's appearance, by name. A file that is over a limit is refused."""
    with zipfile.ZipFile(stream) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        packed = stream.seek(0, 2)
        allowed = min(limits.MAX_UNPACKED_BYTES, max(_HARMLESS_BYTES, limits.MAX_PACKING_RATIO * packed))
        limits.check(unpacked, allowed, "unpacked bytes for a file of its size")
        parts = {
            member.filename: _blocks(archive, member, report)
            for member in archive.infolist()
            if member.filename.lower().endswith((".xml", ".rels", ".bin"))
        }
        found = survey_ods(parts.pop("content.xml")) if "content.xml" in parts else {}
        return found | survey_xlsx(parts)


def _blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo, report: Callable[[], None]) -> Iterator[bytes]:
    """They end with a row if they can, and else with a tag. Reading to the end proves the checksum."""
    rest = b""
    with archive.open(member) as stream:
        while block := stream.read(_BLOCK):
            report()
            block = rest[-2 * _BLOCK :] + block
            ending = next((each for each in (b"row>", b"c>") if each in block), b">")
            whole, end, rest = block.rpartition(ending)
            yield whole + end
    yield rest
