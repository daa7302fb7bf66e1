-- The part of an SDMX store that a sealed edition's checks read.
CREATE SCHEMA sdmx;
CREATE TABLE sdmx._meta ("key" TEXT NOT NULL, "value" TEXT NOT NULL);
CREATE TABLE sdmx.dataflow_binding (
    urn TEXT NOT NULL, dataflow_urn TEXT NOT NULL, table_location TEXT NOT NULL, database_role TEXT NOT NULL,
    dimension_column_map MAP(VARCHAR, VARCHAR), measure_column_map MAP(VARCHAR, VARCHAR),
    attribute_column_map MAP(VARCHAR, VARCHAR), structural_version TEXT NOT NULL,
    binding_source_registry TEXT NOT NULL, materialized_at TIMESTAMP NOT NULL, bound_at TIMESTAMP NOT NULL,
    series_attributes_location TEXT);
CREATE TABLE sdmx.artefact (
    urn TEXT NOT NULL, artefact_type TEXT NOT NULL, agency_id TEXT NOT NULL, resource_id TEXT NOT NULL,
    version TEXT NOT NULL, is_partial BOOLEAN NOT NULL);
CREATE TABLE sdmx.artefact_ref (source_urn TEXT NOT NULL, target_urn TEXT NOT NULL, role TEXT NOT NULL);
CREATE TABLE sdmx.localized_text (owner_urn TEXT NOT NULL, field TEXT NOT NULL, lang TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE sdmx.dataflow (urn TEXT NOT NULL, dsd_urn TEXT);
CREATE TABLE sdmx.dsd_component (
    dsd_urn TEXT NOT NULL, component_id TEXT NOT NULL, component_type TEXT NOT NULL, concept_urn TEXT, codelist_urn TEXT,
    sentinel_values STRUCT("value" VARCHAR, name MAP(VARCHAR, VARCHAR), description MAP(VARCHAR, VARCHAR))[]);
CREATE TABLE sdmx.concept (
    scheme_urn TEXT NOT NULL, concept_id TEXT NOT NULL, name MAP(VARCHAR, VARCHAR), codelist_urn TEXT);
CREATE TABLE sdmx.code (codelist_urn TEXT NOT NULL, code_id TEXT NOT NULL, name MAP(VARCHAR, VARCHAR));
CREATE TABLE sdmx.hierarchy_node (hierarchy_urn TEXT NOT NULL, path TEXT NOT NULL, code_urn TEXT);
