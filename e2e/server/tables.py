"""Reads a table's rows as text, without the DuckLake extension. A sealed edition has no deleted or inlined rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import unquote

import duckdb

import lake
from volume import Edition

Row = Sequence[str | None]

TABLE = """
    SELECT t.table_id, s.path || t.path FROM lake.ducklake_table t JOIN lake.ducklake_schema s USING (schema_id)
    WHERE s.schema_name || '.' || t.table_name = ? AND coalesce(s.end_snapshot, t.end_snapshot) IS NULL
"""
COLUMNS = """
    SELECT column_id, column_name, column_type, initial_default FROM lake.ducklake_column
    WHERE table_id = ? AND parent_column IS NOT DISTINCT FROM ? AND end_snapshot IS NULL ORDER BY column_order
"""
FILES = "SELECT path, mapping_id FROM lake.ducklake_data_file WHERE table_id = ? AND end_snapshot IS NULL"
MAPPED_NAMES = """
    SELECT target_field_id, source_name FROM lake.ducklake_name_mapping WHERE mapping_id = ? AND is_partition = ?
"""
WRITTEN_NAMES = "SELECT field_id, name FROM parquet_schema(?) WHERE field_id IS NOT NULL"

# DuckDB knows DuckLake's other type names.
SQL_TYPES = {"int8": "TINYINT", "float32": "FLOAT", "float64": "DOUBLE"}
NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


@dataclass(frozen=True)
class Column:
    id: int
    name: str
    type: str
    default: str | None
    children: list["Column"]


@dataclass(frozen=True)
class File:
    """Where one Parquet file has each column, by id: under a name, or as a value in its path."""

    names: dict[int, str]
    partitions: dict[int, str | None]

    def select(self, column: Column, prefix: str = "") -> str:
        if column.id in self.names:
            return self._convert(column, prefix + _identifier(self.names[column.id]))
        value = self.partitions.get(column.id, column.default)
        return "NULL" if value is None else self._convert(column, lake.literal(value))

    def _convert(self, column: Column, source: str) -> str:
        item = f"item_{column.id}"
        match column.type, column.children:
            case "struct", fields:
                packed = ", ".join(f"{_identifier(f.name)} := {self.select(f, f'({source}).')}" for f in fields)
                return f"CASE WHEN {source} IS NOT NULL THEN struct_pack({packed}) END"
            case "list", [element]:
                return f"list_transform({source}, lambda {item}: {self._convert(element, item)})"
            case "map", [key, value]:
                entry = f"row({self._convert(key, item + '.key')}, {self._convert(value, item + '.value')})"
                return f"map_from_entries(list_transform(map_entries({source}), lambda {item}: {entry}))"
        return f"CAST({source} AS {SQL_TYPES.get(column.type, column.type)})"


def _identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _columns(cursor: duckdb.DuckDBPyConnection, table: int, parent: int | None) -> list[Column]:
    return [
        Column(column_id, name, column_type, default, _columns(cursor, table, column_id))
        for column_id, name, column_type, default in cursor.execute(COLUMNS, [table, parent]).fetchall()
    ]


def _file(cursor: duckdb.DuckDBPyConnection, path: str, mapping: int | None) -> File:
    if mapping is None:
        return File(dict(cursor.execute(WRITTEN_NAMES, [path]).fetchall()), {})
    in_path = {key: unquote(value) for key, _, value in (part.partition("=") for part in path.split("/"))}
    partitions = {
        column: None if in_path[name] == NULL_PARTITION else in_path[name]
        for column, name in cursor.execute(MAPPED_NAMES, [mapping, True]).fetchall()
    }
    return File(dict(cursor.execute(MAPPED_NAMES, [mapping, False]).fetchall()), partitions)


def read(edition: Edition, name: str) -> list[Row] | None:
    """Every row of the table `schema.table`, or None if the edition has no such table."""
    with lake.attached(edition) as cursor:
        found = cursor.execute(TABLE, [name]).fetchone()
        if found is None:
            return None
        table, directory = found
        columns = _columns(cursor, table, None)
        rows: list[Row] = []
        for relative, mapping in cursor.execute(FILES, [table]).fetchall():
            path = f"{lake.data_directory(edition)}/{directory}{relative}"
            file = _file(cursor, path, mapping)
            values = ", ".join(f"CAST({file.select(column, 'file.')} AS VARCHAR)" for column in columns)
            query = f"SELECT {values} FROM read_parquet(?, hive_partitioning = false) AS file"
            rows += cursor.execute(query, [path]).fetchall()
        return rows
