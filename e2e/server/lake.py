"""One DuckDB for the server, and the way from an edition to its DuckLake catalog and its Parquet files."""

import json
import os
import posixpath
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import duckdb

from volume import Edition

database = duckdb.connect(
    config={
        "threads": 1,
        "memory_limit": "96MB",
        "autoinstall_known_extensions": False,
        "allow_unsigned_extensions": True,  # conda-forge's httpfs is not signed.
    }
)
_lake_in_use = threading.Lock()


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def use_bucket() -> None:
    """Lets DuckDB read s3:// by range, with the usual AWS variables."""
    httpfs = next(Path(sys.prefix).glob("duckdb/extensions/*/*/httpfs.duckdb_extension"))
    endpoint = urlsplit(os.environ["AWS_ENDPOINT_URL"])
    database.execute(f"""
        LOAD {literal(str(httpfs))};
        SET GLOBAL enable_external_file_cache = false;
        CREATE SECRET (TYPE s3, URL_STYLE path, USE_SSL {endpoint.scheme == "https"},
            ENDPOINT {literal(endpoint.netloc)}, KEY_ID {literal(os.environ["AWS_ACCESS_KEY_ID"])},
            SECRET {literal(os.environ["AWS_SECRET_ACCESS_KEY"])})
    """)


def data_directory(edition: Edition) -> str:
    data_path = json.loads((edition.directory / "manifest.json").read_bytes())["data_path"]
    scheme, separator, path = (edition.remote or str(edition.directory)).rpartition("://")
    return scheme + separator + posixpath.normpath(posixpath.join(path, data_path))


@contextmanager
def attached(edition: Edition) -> Iterator[duckdb.DuckDBPyConnection]:
    """A cursor on which the edition's DuckLake catalog is the database `lake`."""
    with _lake_in_use, database.cursor() as cursor:
        cursor.execute(f"ATTACH {literal(str(edition.directory / 'tables.ducklake'))} AS lake (READ_ONLY)")
        try:
            yield cursor
        finally:
            cursor.execute("DETACH lake")
