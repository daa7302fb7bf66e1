"""Computes an edition's figure with DuckDB, from the Parquet files that its DuckLake catalog names."""

from functools import lru_cache

import lake
from volume import Edition

LIVE_FILES = """
    SELECT s.path || t.path || f.path
    FROM lake.ducklake_data_file f
    JOIN lake.ducklake_table t USING (table_id)
    JOIN lake.ducklake_schema s USING (schema_id)
    WHERE s.schema_name = 'stats' AND t.table_name = 'observations'
      AND coalesce(s.end_snapshot, t.end_snapshot, f.end_snapshot) IS NULL
"""


@lru_cache(maxsize=1024)
def _files(edition: Edition) -> list[str]:
    data = lake.data_directory(edition)
    with lake.attached(edition) as cursor:
        return [f"{data}/{path}" for (path,) in cursor.execute(LIVE_FILES).fetchall()]


def compute(edition: Edition) -> int:
    """Reads the Parquet afresh, so a file that has gone missing fails the request."""
    files = ", ".join(map(lake.literal, _files(edition)))
    with lake.database.cursor() as cursor:
        [(figure,)] = cursor.execute(f"SELECT sum(value) FROM read_parquet([{files}])").fetchall()
    return int(figure)


remembered = lru_cache(maxsize=1024)(compute)
