package dev.pressrun.operator;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.pressrun.operator.decision.Decider;
import dev.pressrun.operator.selection.EditionSelector;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.pressrun.operator", "dev.pressrun.catalog", "dev.pressrun.crds");

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.pressrun.(*).(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void workloadsAreRolledWithoutTheRuleOrTheInventory() {
        noClasses()
                .that()
                .resideInAnyPackage("..operator.rollout..", "..operator.workload..", "..operator.health..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..operator.inventory..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Decider.class, EditionSelector.class)
                .check(CLASSES);
    }

    @Test
    void operatorNeverOpensAnEdition() {
        noClasses()
                .that()
                .resideInAPackage("..operator..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.duckdb..", "..catalog.check..", "..catalog.lake..")
                .check(CLASSES);
    }

    @Test
    void decisionTouchesNeitherClusterNorBucketNorClock() {
        noClasses()
                .that()
                .resideInAnyPackage("..operator.selection..", "..operator.decision..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..operator.kube..", "..operator.workload..", "..catalog.store..")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(InstantSource.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CLASSES);
    }
}
