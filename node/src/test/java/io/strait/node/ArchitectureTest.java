package io.strait.node;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.support.libraries.OnDemand;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md. */
class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.strait");

  /** Each may use only those before it. Connectors stand beside them, and are found at run time. */
  private static final List<String> LAYERS =
      List.of("support", "spi", "replication", "warehouse", "cluster", "api");

  private static final String[] SHARED_BASES =
      inNode("connector.jdbc", "connector.debezium", "connector.handler", "connector.hadoop");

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
  void aLayerUsesOnlyTheLayersBelowIt() {
    for (int i = 1; i < LAYERS.size(); i++) {
      keepApart(inNode(LAYERS.subList(0, i).toArray(String[]::new)), inNode(LAYERS.get(i)));
    }
  }

  @Test
  void everyClassOfTheNodeIsInALayerOrAConnector() {
    classes()
        .that()
        .resideInAPackage("io.strait.node.*..")
        .should()
        .resideInAnyPackage(inNode(LAYERS.toArray(String[]::new)))
        .orShould()
        .resideInAnyPackage(inNode("connector.*"))
        .check(CODE);
  }

  @Test
  void nothingOutsideTheConnectorsKnowsOneOrADriver() {
    noClasses()
        .that()
        .resideInAPackage("io.strait.node..")
        .and()
        .resideOutsideOfPackages(inNode("connector"))
        .and()
        .doNotBelongToAnyOf(ClassArchiveRun.class) // it lists the jars that are worth archiving
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.strait.node.connector..",
            "org.postgresql..",
            "org.mariadb..",
            "oracle..",
            "com.microsoft..",
            "io.debezium..")
        .check(CODE);
  }

  @Test
  void onlyItsOwnConnectorNamesADatabase() {
    String[] own =
        inNode("connector.postgres", "connector.mysql", "connector.oracle", "connector.sqlserver");
    noClasses()
        .that()
        .resideInAPackage("io.strait.node..")
        .and()
        .resideOutsideOfPackages(own)
        .should()
        .haveNameMatching("(?i).*(postgres|mysql|mariadb|oracle|sqlserver).*")
        .orShould()
        .accessFieldWhere(target(owner(type(Flavor.class))))
        .check(CODE);
  }

  @Test
  void aConnectorSeesOnlyTheSpiTheSupportAndTheSharedBases() {
    keepApart(inNode("connector"), inNode("replication", "warehouse", "cluster", "api"));
    slices()
        .matching("io.strait.node.connector.(*)..")
        .should()
        .notDependOnEachOther()
        .ignoreDependency(alwaysTrue(), resideInAnyPackage(SHARED_BASES))
        .check(CODE);
  }

  @Test
  void onlyTheClusterUsesPekko() {
    noClasses()
        .that()
        .resideInAPackage("io.strait.node..")
        .and()
        .resideOutsideOfPackages(inNode("cluster"))
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.pekko..")
        .check(CODE);
  }

  @Test
  void replicationRunsNoSqlOfItsOwn() {
    keepApart(inNode("replication"), "java.sql..");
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
  void noPackagesFormACycleAtAnyDepth() {
    for (String slice :
        List.of("io.strait.(**)", "io.strait.(*).(*)..", "io.strait.node.(*).(*)..")) {
      slices().matching(slice).should().beFreeOfCycles().check(CODE);
    }
  }
}
