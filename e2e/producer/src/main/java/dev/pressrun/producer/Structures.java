package dev.pressrun.producer;

import static dev.pressrun.producer.Engine.literal;

import java.util.ArrayList;
import java.util.List;

/** The SDMX structures behind the sample dataflow: its data structure, concepts, regions and their hierarchy. */
final class Structures {
    private static final String URN = "urn:sdmx:org.sdmx.infomodel.";
    private static final String STRUCTURE = literal(URN + "datastructure.DataStructure=SAMPLE:DSD(1.0)");
    private static final String CONCEPTS = literal(URN + "conceptscheme.ConceptScheme=SAMPLE:CONCEPTS(1.0)");
    private static final String CONCEPT = literal(URN + "conceptscheme.Concept=SAMPLE:CONCEPTS(1.0).");
    private static final String CODELIST = literal(URN + "codelist.Codelist=SAMPLE:CL_REGION(1.0)");
    private static final String CODE = literal(URN + "codelist.Code=SAMPLE:CL_REGION(1.0).");
    private static final String HIERARCHY = literal(URN + "codelist.Hierarchy=SAMPLE:H_REGION(1.0)");

    private Structures() {}

    static List<String> sql(String dataflow, EditionSpec spec) {
        var sql = new ArrayList<String>();
        sql.add("""
                INSERT INTO sdmx.artefact VALUES (%1$s, 'DataStructure', 'SAMPLE', 'DSD', '1.0', false),
                    (%2$s, 'ConceptScheme', 'SAMPLE', 'CONCEPTS', '1.0', false),
                    (%4$s, 'Codelist', 'SAMPLE', 'CL_REGION', '1.0', false),
                    (%6$s, 'Hierarchy', 'SAMPLE', 'H_REGION', '1.0', false);
                INSERT INTO sdmx.dataflow VALUES (%7$s, %1$s);
                INSERT INTO sdmx.artefact_ref VALUES (%7$s, %1$s, 'structure');
                INSERT INTO sdmx.localized_text VALUES (%7$s, 'name', 'en', 'Sample'), (%7$s, 'name', 'fr-ca', 'Exemple');
                INSERT INTO sdmx.dsd_component VALUES
                    (%1$s, 'REF_AREA', 'Dimension', %3$s || 'REF_AREA', %4$s, NULL),
                    (%1$s, 'TIME_PERIOD', 'TimeDimension', %3$s || 'TIME_PERIOD', NULL, NULL),
                    (%1$s, 'OBS_VALUE', 'Measure', %3$s || 'OBS_VALUE', NULL,
                        [{'value': '-1', 'name': MAP {'en': 'Suppressed'}, 'description': NULL}]);
                INSERT INTO sdmx.concept
                SELECT %2$s, component_id, MAP {'en': component_id}, NULL FROM sdmx.dsd_component;
                INSERT INTO sdmx.code SELECT %4$s, printf('R%%08d', i), MAP {'en': 'Region ' || i, 'fr-ca': 'Région ' || i}
                FROM range(%8$s) t(i);
                INSERT INTO sdmx.hierarchy_node SELECT %6$s, code_id, %5$s || code_id FROM sdmx.code
                """.formatted(STRUCTURE, CONCEPTS, CONCEPT, CODELIST, CODE, HIERARCHY, literal(dataflow), spec.codes));
        if (spec.faults.contains(Fault.DANGLING_REFERENCE)) {
            sql.add("UPDATE sdmx.dsd_component SET codelist_urn = replace(codelist_urn, 'CL_REGION', 'CL_ABSENT')");
        }
        if (spec.faults.contains(Fault.BAD_TAG)) {
            sql.add("INSERT INTO sdmx.code VALUES (%s, 'QC', MAP {'fr_CA': 'Québec'})".formatted(CODELIST));
        }
        return sql;
    }
}
