"""The appearance of an xls file's sheets, which calamine does not give.

xlrd reads the number formats. The sheets' records are walked here, as it would also decode every cell.
Their layouts are those of Microsoft's [MS-XLS].
"""

import io
from struct import Struct, iter_unpack, unpack_from

import xlrd

from bothways.data.readers.formats.workbooks.appearance import Appearance, is_percentage

_START, _END, _ROW, _COLUMNS, _MERGED, _RUN_OF_NUMBERS = 0x809, 0x0A, 0x208, 0x7D, 0xE5, 0xBD
_NUMBER_OR_FORMULA = {0x203, 0x27E, 0x06}
_KIND_AND_LENGTH = Struct("<HH")


def survey_xls(content: bytes) -> dict[str, Appearance]:
    with xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, logfile=io.StringIO()
    ) as book:
        percentages = {key for key, each in book.format_map.items() if is_percentage(each.format_str or "")}
        percent_styles = {style.xf_index for style in book.xf_list if style.format_key in percentages}
        return {
            name: _survey(book.mem, start, percent_styles)
            for name, start in zip(book.sheet_names(), book._sh_abs_posn, strict=True)
        }


def _survey(records: bytes, position: int, percent_styles: set[int]) -> Appearance:
    sheet = Appearance()
    # A chart within the sheet has a start and an end of its own.
    depth = 0
    while True:
        kind, length = _KIND_AND_LENGTH.unpack_from(records, position)
        start = position + _KIND_AND_LENGTH.size
        position = start + length
        if kind in _NUMBER_OR_FORMULA:
            row, column, style = unpack_from("<HHH", records, start)
            if style in percent_styles and depth == 1:
                sheet.percentages.add(row, column)
        elif kind == _START:
            depth += 1
        elif kind == _END:
            depth -= 1
            if depth < 1:
                return sheet
        elif depth == 1:
            _note_record(sheet, kind, records[start:position], percent_styles)


def _note_record(sheet: Appearance, kind: int, record: bytes, percent_styles: set[int]) -> None:
    if kind == _ROW:
        row, height, flags = unpack_from("<H4xH4xB", record)
        if flags & 0x20 or not height & 0x7FFF:
            sheet.hidden_rows.append(range(row, row + 1))
    elif kind == _COLUMNS:
        first, last, width, flags = unpack_from("<HHH2xH", record)
        if flags & 1 or not width:
            sheet.hidden_columns.append(range(first, last + 1))
    elif kind == _MERGED:
        for top, bottom, left in iter_unpack("<HHH2x", record[2:]):
            sheet.merged.append((range(top, bottom + 1), left))
    elif kind == _RUN_OF_NUMBERS and percent_styles:
        row, first = unpack_from("<HH", record)
        for column, (style,) in enumerate(iter_unpack("<H4x", record[4:-2]), first):
            if style in percent_styles:
                sheet.percentages.add(row, column)
