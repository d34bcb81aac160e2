"""The one reader and the one writer of files of rows."""

from bot.tables.read import open_table, read_table
from bot.tables.rows import Row
from bot.tables.write import RowWriter, csv_writer, jsonl_writer, write_table

__all__ = [
    "Row",
    "RowWriter",
    "csv_writer",
    "jsonl_writer",
    "open_table",
    "read_table",
    "write_table",
]
