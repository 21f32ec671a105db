"""The appearance of an xls file's sheets, which calamine does not give."""

import io

import xlrd

from bothways.data.readers.formats.workbooks.appearance import Appearance, is_percentage


def survey_xls(content: bytes) -> dict[str, Appearance]:
    sheets = {}
    with xlrd.open_workbook(
        file_contents=content, formatting_info=True, ragged_rows=True, on_demand=True, logfile=io.StringIO()
    ) as book:
        percent = {xf.xf_index for xf in book.xf_list if is_percentage(_format(book, xf.format_key))}
        for name in book.sheet_names():
            sheet = book.sheet_by_name(name)
            sheets[name] = appearance = Appearance(
                [
                    range(row, row + 1)
                    for row, info in sheet.rowinfo_map.items()
                    if info.hidden or not info.height
                ],
                [
                    range(column, column + 1)
                    for column, info in sheet.colinfo_map.items()
                    if info.hidden or not info.width
                ],
                [(range(top, end), left) for top, end, left, _ in sheet.merged_cells],
            )
            for row in range(sheet.nrows if percent else 0):
                for column in range(sheet.row_len(row)):
                    if sheet.cell_xf_index(row, column) in percent:
                        appearance.percentages.add(row, column)
            book.unload_sheet(name)
    return sheets


def _format(book: xlrd.Book, key: int) -> str:
    return (book.format_map[key].format_str if key in book.format_map else None) or ""
