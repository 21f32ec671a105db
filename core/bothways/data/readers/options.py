"""The options that say how to read a file. Whatever is not given is worked out."""

from bothways.data.origin import DATASET as DATASET
from bothways.data.readers.limits import MAX_SKIPPED_ROWS
from bothways.options import Kind, Option

ENCODING: Option[str | None] = Option(
    "encoding",
    Kind.CHOICE,
    None,
    "Encoding",
    "How the letters of a text file are stored.",
    choices={
        "utf-8": "Unicode (UTF-8)",
        "utf-16": "Unicode (UTF-16)",
        "utf-16-le": "Unicode (UTF-16, little-endian)",
        "utf-16-be": "Unicode (UTF-16, big-endian)",
        "windows-1252": "Western (Windows-1252)",
        "latin-1": "Western (Latin-1)",
        "mac-roman": "Western (Mac)",
        "windows-1250": "Central European (Windows-1250)",
        "windows-1251": "Cyrillic (Windows-1251)",
        "windows-1253": "Greek (Windows-1253)",
        "windows-1254": "Turkish (Windows-1254)",
        "cp932": "Japanese (Shift JIS)",
        "gb18030": "Simplified Chinese (GB 18030)",
        "big5": "Traditional Chinese (Big5)",
        "cp949": "Korean (Windows-949)",
    },
)
SEPARATOR: Option[str | None] = Option(
    "separator",
    Kind.CHOICE,
    None,
    "Separator",
    "What stands between the cells of a text file.",
    choices={"comma": "Comma", "semicolon": "Semicolon", "tab": "Tab", "space": "Spaces", "bar": "Bar (|)"},
)
DECIMAL: Option[str | None] = Option(
    "decimal",
    Kind.CHOICE,
    None,
    "Decimal mark",
    "The mark before the decimals. The other one may separate thousands.",
    choices={"point": "Point (1,234.5)", "comma": "Comma (1.234,5)"},
)
HEADER_ROW: Option[int | None] = Option(
    "header_row",
    Kind.INTEGER,
    None,
    "Header row",
    "The row of the file that names the columns, counting from 1, or 0 if there is none.",
    0,
    MAX_SKIPPED_ROWS,
)
MISSING: Option[str | None] = Option(
    "missing",
    Kind.TEXT,
    None,
    "Missing values",
    "Numbers that stand for a missing value, such as -999,-99; or none. They replace those worked out.",
)
DATE_ORDER: Option[str | None] = Option(
    "date_order",
    Kind.CHOICE,
    None,
    "Date order",
    "The order of day, month and year in a date such as 01/02/2024.",
    choices={"dmy": "Day, month, year", "mdy": "Month, day, year", "ymd": "Year, month, day"},
)
THOUSANDS: Option[str | None] = Option(
    "thousands",
    Kind.CHOICE,
    None,
    "Thousands",
    "Whether a comma-separated file has numbers such as 4,802 without quotes.",
    choices={"unquoted": "Commas mark thousands", "none": "Every comma separates"},
)
TRANSPOSE: Option[bool | None] = Option(
    "transpose", Kind.SWITCH, None, "Variables are in rows", "Read each row of the file as a column."
)

READING_OPTIONS = (
    ENCODING,
    SEPARATOR,
    DECIMAL,
    THOUSANDS,
    HEADER_ROW,
    MISSING,
    DATE_ORDER,
    TRANSPOSE,
    DATASET,
)
