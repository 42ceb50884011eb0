package dev.numerator;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    private static final String ROOT = "dev.numerator";

    /** What each package may use, besides itself and the root's exceptions and value types. */
    private static final Map<String, List<String>> MAY_USE = Map.of(
            "serial", List.of(),
            "store", List.of(),
            "background", List.of(),
            "segment", List.of("store", "background"),
            "snowflake", List.of("store", "background"),
            "table", List.of("store"),
            "jdbc", List.of("store"));

    @Test
    void callsFlowOneWay() {
        JavaClasses product = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages(ROOT);
        DescribedPredicate<JavaClass> ours = resideInAPackage(ROOT + "..");
        DescribedPredicate<JavaClass> values = resideInAPackage(ROOT)
                .and(assignableTo(SequenceException.class)
                        .or(assignableTo(Enum.class))
                        .or(belongToAnyOf(Serial.class, SnowflakeId.class, WorkerStatus.class)));

        MAY_USE.forEach((name, allowed) -> noClasses()
                .that(in(name))
                .should()
                .dependOnClassesThat(
                        ours.and(DescribedPredicate.not(values.or(in(name)).or(in(allowed.toArray(String[]::new))))))
                .check(product));
        noClasses()
                .that()
                .resideInAPackage(ROOT)
                .should()
                .dependOnClassesThat(ours.and(DescribedPredicate.not(
                        resideInAPackage(ROOT).or(in("serial", "segment", "snowflake", "store", "background")))))
                .check(product);
        for (String edge : List.of("entity", "server", "actuate")) {
            noClasses()
                    .that(DescribedPredicate.not(in(edge, "autoconfigure")))
                    .should()
                    .dependOnClassesThat(in(edge))
                    .check(product);
        }
        noClasses()
                .that(DescribedPredicate.describe(
                        "are in id-core",
                        (JavaClass type) -> type.getSource()
                                .orElseThrow()
                                .getUri()
                                .toString()
                                .contains("/id-core")))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.springframework..")
                .check(product);
    }

    private static DescribedPredicate<JavaClass> in(String... packages) {
        return packages.length == 0
                ? DescribedPredicate.alwaysFalse()
                : resideInAnyPackage(Arrays.stream(packages)
                        .map(name -> ROOT + "." + name + "..")
                        .toArray(String[]::new));
    }
}
