package io.strait.node.cluster.serialization;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.catalog.StoredConnection;
import io.strait.node.cluster.catalog.Trail;
import io.strait.node.cluster.process.ProcessEvent;
import io.strait.node.cluster.process.ProcessState;
import io.strait.node.cluster.process.TableCounts;
import io.strait.node.replication.trail.Placement;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.Position;
import io.strait.persistence.format.Wire;
import io.strait.persistence.format.WireFormat;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WireTypesTest {
  private static final WireFormat FORMAT = WireTypes.format(String::valueOf, path -> path);

  private static final StoredConnection CONNECTION =
      new StoredConnection("src", "sealed url", "app", null);
  private static final Group.Order ORDER =
      new Group.Order(1_900_000_000_001L, true, 3, "src", new Steering(5, 6, true), 7, false, "id");
  private static final Placement PLACE = new Placement("aa", 17, 1_900_000_000_002L);
  private static final Position START = new Position(88, "7 1 0 0");
  private static final Group GROUP =
      new Group(
          "cap",
          Group.Kind.EXTRACT,
          1_900_000_000_000L,
          ORDER,
          "strait_cap_1",
          START,
          PLACE,
          true,
          8);
  private static final Progress PROGRESS = new Progress("strait_cap_1", 99, 18, 4, 250);
  private static final TableCounts COUNTS = new TableCounts("s.t", Map.of("INSERTS", 2L));

  /** One of every event and snapshot. New ones go at the end, and in the file too. */
  private static final List<Object> STORED =
      List.of(
          new Catalog(
              Map.of("src", CONNECTION),
              Map.of("cap", GROUP),
              Map.of("aa", new Trail("aa", "cap", 16)),
              Map.of("dr:1", List.of("dr:2"))),
          new CatalogEvent.ConnectionSaved(CONNECTION, true),
          new CatalogEvent.ConnectionDeleted("src"),
          new CatalogEvent.GroupAdded(GROUP),
          new CatalogEvent.CaptureRegistered("cap", "strait_cap_1", START),
          new CatalogEvent.ReaderMoved("rep", PLACE, "strait_cap_1"),
          new CatalogEvent.Ordered("cap", ORDER),
          new CatalogEvent.GroupDeleted("cap", 5),
          new CatalogEvent.TrailClaimed("aa", "cap"),
          new CatalogEvent.TrailsLeft("cap", List.of("aa")),
          new CatalogEvent.TrailPurged("aa", 16),
          new CatalogEvent.TrailDeleted("aa"),
          new CatalogEvent.RemoteNodesSeen("dr:1", List.of("dr:2")),
          new ProcessState(
              6, true, "why", PROGRESS, 7, 8, Map.of("s.t", COUNTS), 9, 0, 0, Map.of(), Map.of()),
          new ProcessEvent.Started(6),
          new ProcessEvent.Stopped(7),
          new ProcessEvent.Abended("why"),
          new ProcessEvent.Advanced(PROGRESS, 9, List.of(COUNTS), Map.of(), Map.of()),
          new CatalogEvent.TaskOrdered("rep", ORDER, PLACE),
          new CatalogEvent.CaptureDeferred("cap", 9),
          new CatalogEvent.ReloadAsked("rep", new Steering.Reload(3, "s.*"), 2),
          new ProcessEvent.TookReload(3));

  private static List<String> lines(String resource) throws IOException {
    try (InputStream text = WireTypesTest.class.getResourceAsStream(resource)) {
      return new String(text.readAllBytes(), UTF_8).lines().toList();
    }
  }

  @Test
  void whatTheFirstFormatStoredStillOpens() throws IOException {
    assertThat(
            lines("stored-1.hex").stream()
                .map(hex -> FORMAT.decode("1", HexFormat.of().parseHex(hex))))
        .containsExactlyElementsOf(STORED);
  }

  @Test
  void typesKeepTheirNumbersAndOnlyGrowAtTheEnd() throws IOException {
    assertThat(lines("layouts.txt")).hasSameSizeAs(WireTypes.NUMBERS.keySet());
    for (String released : lines("layouts.txt")) {
      assertThat(layout(Integer.parseInt(released.split(" ", 2)[0])) + " ")
          .startsWith(released + " ");
    }
  }

  @Test
  void everyWireRecordHasANumber() {
    assertThat(
            new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .importPackages("io.strait")
                    .stream()
                    .filter(type -> type.isRecord() && type.isAssignableTo(Wire.class))
                    .<Class<?>>map(JavaClass::reflect))
        .isNotEmpty()
        .isSubsetOf(WireTypes.NUMBERS.values());
  }

  private static String layout(int number) {
    Class<?> type = WireTypes.NUMBERS.get(number);
    Stream<String> parts =
        type.isEnum()
            ? Stream.of(type.getEnumConstants()).map(String::valueOf)
            : Stream.of(type.getRecordComponents()).map(WireTypesTest::describe);
    return Stream.concat(Stream.of(String.valueOf(number)), parts).collect(joining(" "));
  }

  private static String describe(RecordComponent component) {
    return component.getName() + ":" + component.getType().getSimpleName();
  }
}
