package io.lakeport;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.Architectures;
import com.tngtech.archunit.library.Architectures.LayeredArchitecture;
import io.lakeport.plan.Template;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The code has the shape that docs/architecture.md gives it. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/jdbc/"))
            .importPackages("io.lakeport");

    /** From the bottom up. The first five are the module metadata-sync. */
    private static final List<String> LAYERS = List.of(
            "storage",
            "background",
            "delta",
            "sync",
            "schema",
            "tsql",
            "config",
            "plan",
            "remote",
            "catalog",
            "bind",
            "execution",
            "session",
            "wire",
            "app");

    @Test
    void eachPackageUsesOnlyThoseBelowIt() {
        LayeredArchitecture layers = Architectures.layeredArchitecture().consideringOnlyDependenciesInLayers();
        for (int i = 0; i < LAYERS.size(); i++) {
            String name = LAYERS.get(i);
            var layer =
                    layers.layer(name).definedBy("io.lakeport." + name + "..").whereLayer(name);
            layers = i == 0
                    ? layer.mayNotAccessAnyLayer()
                    : layer.mayOnlyAccessLayers(LAYERS.subList(0, i).toArray(String[]::new));
        }
        layers.ensureAllClassesAreContainedInArchitecture().check(CLASSES);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.lakeport.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void noPackageHasMoreThan25Files() {
        Map<String, Long> files = CLASSES.stream()
                .filter(JavaClass::isTopLevelClass)
                .collect(Collectors.groupingBy(JavaClass::getPackageName, Collectors.counting()));
        assertThat(files).allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(25));
    }

    @Test
    void onlyTheEmitterReadsATemplate() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.lakeport.execution.duckdb")
                .should()
                .callMethod(Template.class, "sql")
                .check(CLASSES);
    }

    @Test
    void theBinderCallsNoOptimizer() {
        noClasses()
                .that()
                .resideInAPackage("io.lakeport.bind..")
                .should()
                .dependOnClassesThat(resideInAPackage("io.lakeport.plan.rewrite"))
                .check(CLASSES);
    }

    @Test
    void duckDbAndNettyStayInTheirPackages() {
        confine("org.duckdb..", "io.lakeport.execution.duckdb..", "io.lakeport.app.demo..");
        confine("io.netty..", "io.lakeport.wire..");
    }

    private static void confine(String library, String... packages) {
        noClasses()
                .that()
                .resideOutsideOfPackages(packages)
                .should()
                .dependOnClassesThat(resideInAPackage(library))
                .check(CLASSES);
    }
}
