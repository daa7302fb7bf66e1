package dev.pressrun.producer;

/** A defect sealed into an edition. Every size and digest in the manifest is right, so only DuckDB can find it. */
public enum Fault {
    /** The store names another edition: the {@code identity} check. */
    WRONG_IDENTITY,
    /** The store's schema version is not the manifest's: the {@code manifest} check. */
    WRONG_STORE_SCHEMA,
    /** The manifest counts one observation more than the table has: the {@code bindings} check. */
    WRONG_ROW_COUNT,
    /** The manifest binds a dataflow that the store does not: the {@code bindings} check. */
    MISSING_BINDING,
    /** A dimension takes its codes from a codelist that the store lacks: the {@code references} check. */
    DANGLING_REFERENCE,
    /** A code has a name under the language tag {@code fr_CA}: the {@code tags} check. */
    BAD_TAG,
    /** The lake names a data file that the manifest does not list: the {@code lake} check. */
    UNLISTED_DATA_FILE,
    /** The lake gives its data files the wrong size: the {@code lake} check. */
    WRONG_SIZE_IN_LAKE,
    /** The lake's paths lead out of the data directory: the {@code lake} check. */
    PATH_OUTSIDE_DATA,
    /** {@code metadata.duckdb} has a DuckDB header and noise after it: the {@code files} check. */
    CORRUPT_STORE
}
