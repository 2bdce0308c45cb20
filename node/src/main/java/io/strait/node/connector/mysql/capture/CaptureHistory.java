package io.strait.node.connector.mysql.capture;

import static java.util.Objects.requireNonNull;

import io.strait.config.api.Json;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.node.connector.mysql.capture.ddl.TemporaryTables;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Position;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.store.CaptureStore;
import io.strait.persistence.store.CaptureStore.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What the journal keeps of a capture, since the server keeps nothing: its tables through time, its
 * selections, and the latest barrier that was asked for.
 *
 * <p>Invariant: a table's new version is stored before the transaction that made it is passed on.
 * So the tables can be told for any position that a trail holds, and for the one last reached.
 */
final class CaptureHistory {
  /** What the extract has learnt from the log, and learns again if it goes back. */
  private static final String LEARNT = "log ";

  private static final String TABLE = LEARNT + "table ";
  private static final String TEMPORARY = LEARNT + "temporary tables";
  private static final String REACHED = LEARNT + "reached";
  private static final String SELECTION = "selection";
  private static final String BARRIER = "barrier";

  /**
   * A selection that holds from a mark on, which counts as a transaction of its own.
   *
   * @param joining the tables that it adds, as they were when it was made
   */
  record Alignment(long csn, Selection selection, List<SourceTable> joining) {}

  /** All of it at one moment. */
  record Stored(List<Version> versions) {
    Position reached() {
      return Json.read(last(REACHED).body(), Position.class);
    }

    List<Alignment> alignments() {
      return versions.stream()
          .filter(version -> version.subject().equals(SELECTION))
          .map(CaptureHistory::alignment)
          .toList();
    }

    /** Those that a selection has let go since they last changed are among the second. */
    Map<Boolean, List<SourceTable>> tablesByWhetherKept(long before) {
      Alignment latest = alignment(last(SELECTION));
      Map<String, Version> current = new HashMap<>();
      versions.stream()
          .filter(version -> version.subject().startsWith(TABLE) && version.csn() < before)
          .forEach(version -> current.put(version.subject(), version));
      Map<Boolean, List<SourceTable>> tables =
          Map.of(true, new ArrayList<>(), false, new ArrayList<>());
      for (Version version : current.values()) {
        if (!version.body().isEmpty()) {
          SourceTable table = Json.read(version.body(), SourceTable.class);
          requireNonNull(
                  tables.get(
                      version.csn() > latest.csn()
                          || MySqlCatalog.selects(latest.selection(), table.name())))
              .add(table);
        }
      }
      return tables;
    }

    TemporaryTables.All temporaryTables(long before) {
      return versions.stream()
          .filter(version -> version.subject().equals(TEMPORARY) && version.csn() < before)
          .reduce((earlier, later) -> later)
          .map(version -> Json.read(version.body(), TemporaryTables.All.class))
          .orElse(new TemporaryTables.All(List.of()));
    }

    private Version last(String subject) {
      return versions.stream()
          .filter(version -> version.subject().equals(subject))
          .reduce((earlier, later) -> later)
          .orElseThrow(CaptureHistory::lost);
    }
  }

  private final CaptureStore store;

  CaptureHistory(Journal journal, String capture) {
    store = new CaptureStore(journal, capture);
  }

  Stored load() {
    return new Stored(store.all());
  }

  void begin(Position start, Selection selection, List<SourceTable> tables) {
    store.replaceAll(beginning(start, selection, tables).versions());
  }

  /** The history of a capture that begins here. */
  static Stored beginning(Position start, Selection selection, List<SourceTable> tables) {
    long csn = start.csn() - 1;
    List<Version> versions =
        new ArrayList<>(List.of(reached(start), version(new Alignment(csn, selection, List.of()))));
    tables.forEach(table -> versions.add(version(table.id(), Optional.of(table), csn)));
    return new Stored(versions);
  }

  void forget() {
    store.replaceAll(List.of());
  }

  void goBackTo(Position resume) {
    store.replaceFrom(LEARNT, resume.csn(), List.of(reached(resume)));
  }

  /** The changes are those of the transaction just before the position. */
  void record(Map<Long, Optional<SourceTable>> changes, Position after) {
    List<Version> versions = new ArrayList<>(List.of(reached(after)));
    changes.forEach((id, table) -> versions.add(version(id, table, after.csn() - 1)));
    store.put(versions);
  }

  /** As the transaction just before the position left them. */
  void record(TemporaryTables.All tables, Position after) {
    store.put(List.of(new Version(TEMPORARY, after.csn() - 1, Json.write(tables))));
  }

  void prune(Position durable) {
    store.prune(durable.csn());
  }

  Alignment latestAlignment() {
    return alignment(new Stored(store.of(SELECTION)).last(SELECTION));
  }

  void add(Alignment alignment) {
    store.put(List.of(version(alignment)));
  }

  void askForBarrier(long csn) {
    store.put(List.of(new Version(BARRIER, csn, BARRIER)));
  }

  List<Long> barriers() {
    return store.of(BARRIER).stream().map(Version::csn).toList();
  }

  private static Version reached(Position position) {
    return new Version(REACHED, position.csn() - 1, Json.write(position));
  }

  private static Version version(long id, Optional<SourceTable> table, long csn) {
    return new Version(TABLE + id, csn, table.map(Json::write).orElse(""));
  }

  private static Version version(Alignment alignment) {
    return new Version(SELECTION, alignment.csn(), Json.write(alignment));
  }

  private static Alignment alignment(Version version) {
    return Json.read(version.body(), Alignment.class);
  }

  private static Fault lost() {
    return new Fault(
        Code.SLOT_LOST,
        "The journal database has nothing on the tables of this capture.",
        "DELETE the extract and add it again.");
  }
}
