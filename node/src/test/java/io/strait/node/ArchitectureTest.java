package io.strait.node;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.strait.node.support.libraries.OnDemand;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.strait");

  private static final String[] DATA_PATH =
      inNode(
          "capture",
          "transform",
          "expression",
          "verify",
          "mapping",
          "cutover",
          "types",
          "jdbc",
          "deliver",
          "libraries",
          "apply",
          "load",
          "schema",
          "preflight",
          "postgres",
          "engine",
          "database",
          "sql",
          "retention",
          "changes",
          "plan",
          "run",
          "problem");
  private static final String[] CONTROL =
      inNode("process", "coordinator", "catalog", "cluster", "admin", "http");

  private static String[] inNode(String... packages) {
    return Stream.of(packages).map(name -> "io.strait.node." + name + "..").toArray(String[]::new);
  }

  private static void keepApart(String[] these, String... from) {
    noClasses()
        .that()
        .resideInAnyPackage(these)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(from)
        .check(CODE);
  }

  @Test
  void configAndPersistenceDependOnNothingOfOurs() {
    keepApart(
        new String[] {"io.strait.config.."},
        "io.strait.persistence..",
        "io.strait.node..",
        "io.strait.cli..");
    keepApart(
        new String[] {"io.strait.persistence.."},
        "io.strait.config..",
        "io.strait.node..",
        "io.strait.cli..");
  }

  @Test
  void theClientHasNoPekkoAndNoJdbcAndTheNodeNoClient() {
    keepApart(
        new String[] {"io.strait.cli..", "io.strait.config.."},
        "org.apache.pekko..",
        "java.sql..",
        "io.strait.persistence..",
        "io.strait.node..");
    keepApart(new String[] {"io.strait.node.."}, "io.strait.cli..");
  }

  @Test
  void sourcesAndTargetsKnowNothingOfActors() {
    keepApart(DATA_PATH, "org.apache.pekko..");
    keepApart(DATA_PATH, CONTROL);
  }

  @Test
  void targetsKnowNothingOfWhatConsumesTheirTables() {
    keepApart(inNode("apply"), inNode("sql", "changes", "mapping", "plan", "retention"));
  }

  @Test
  void actorsKnowNothingOfAnyOneDatabase() {
    keepApart(CONTROL, "..postgres..", "org.postgresql..", "org.sqlite..");
  }

  @Test
  void theLoopsThatAllEnginesShareKnowNoneOfThem() {
    keepApart(
        new String[] {
          "io.strait.node.capture",
          "io.strait.node.transform",
          "io.strait.node.apply",
          "io.strait.node.apply.steps",
          "io.strait.node.apply.tables",
          "io.strait.node.load",
          "io.strait.node.pump"
        },
        "..postgres..",
        "org.postgresql..",
        "java.sql..");
  }

  @Test
  void onlyWhatIsLoadedOnDemandUsesTheLargeLibraries() {
    String[] onDemand = OnDemand.PACKAGES.stream().map(name -> name + "..").toArray(String[]::new);
    Stream<String> libraries =
        Stream.of("hadoop", "avro", "parquet", "kafka", "iceberg")
            .map(name -> "org.apache." + name + "..");
    noClasses()
        .that()
        .resideOutsideOfPackages(onDemand)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(Stream.concat(Stream.of(onDemand), libraries).toArray(String[]::new))
        .orShould()
        .dependOnClassesThat()
        .resideInAPackage("io.micrometer..")
        .check(CODE);
  }

  @Test
  void thePackagesThatRunTheClusterFormNoCycle() {
    slices()
        .matching("io.strait.node.(process|coordinator|catalog|cluster|admin|http|pump|security)..")
        .should()
        .beFreeOfCycles()
        .check(CODE);
  }
}
