package io.lakeport;


import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** The packages of all three modules depend on each other in one direction only. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/jdbc/internal/"))
            .importPackages("io.lakeport");

    private static final String CALCITE = "org.apache.calcite..";
    private static final String DUCKDB = "org.duckdb..";
    private static final String NETTY = "io.netty..";
    private static final String[] METADATA_SYNC = ours("storage", "delta", "sync", "schema");

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.lakeport.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void theParserKnowsOnlyTypesAndErrors() {
        forbid(ours("syntax"), CALCITE, DUCKDB, NETTY);
        forbid(ours("syntax"), ours("bind", "plan", "catalog", "engine", "session", "tds"));
    }

    @Test
    void theWireKnowsNoSqlAndNoEngine() {
        forbid(ours("tds"), CALCITE, DUCKDB);
        forbid(ours("tds"), ours("syntax", "bind", "plan", "engine", "catalog"));
    }

    @Test
    void theQueryPathPointsOneWay() {
        forbid(ours("bind", "plan", "operators", "functions"), DUCKDB, NETTY);
        forbid(ours("bind"), ours("engine", "session", "tds"));
        forbid(ours("plan", "engine"), ours("syntax", "bind", "session", "tds"));
    }

    @Test
    void metadataSyncKnowsNoTsqlNoWireAndNoEngine() {
        forbid(METADATA_SYNC, DUCKDB, NETTY);
        forbid(METADATA_SYNC, ours("syntax", "types", "error", "bind", "plan", "engine", "tds"));
    }

    private static void forbid(String[] packages, String... targets) {
        noClasses()
                .that()
                .resideInAnyPackage(packages)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(targets)
                .check(CLASSES);
    }

    private static String[] ours(String... names) {
        return Arrays.stream(names).map(name -> "io.lakeport." + name + "..").toArray(String[]::new);
    }
}
