package io.strait.node.connector.debezium;

import io.strait.config.InputException;
import io.strait.config.command.Begin;
import io.strait.config.rules.Origins;
import io.strait.node.spi.capture.Rewindable;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.Source;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.journal.Journal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A source whose log a Debezium connector reads. All that a capture knows is in the journal. */
public final class DebeziumSourceDatabase implements SourceDatabase, Rewindable {
  /** An idle capture must move now and then, or the source's clean-up would overtake it. */
  private static final Duration MARK_EVERY = Duration.ofHours(1);

  private final Access access;
  private final Journal journal;
  private final Function<Access, SourceDialect> dialects;
  private final SourceDialect dialect;
  private final TableRegistration enrolment;
  private SourceDialect.Authors authors = SourceDialect.Authors.ALL;
  private long markedAt = System.nanoTime() - MARK_EVERY.minusMinutes(1).toNanos();

  public DebeziumSourceDatabase(
      Access access, Journal journal, Function<Access, SourceDialect> dialects) {
    this.access = access;
    this.journal = journal;
    this.dialects = dialects;
    dialect = dialects.apply(access);
    enrolment = new TableRegistration(dialect);
  }

  @Override
  public String describe() {
    return dialect
        .session()
        .call(
            open ->
                "%s %s.%s"
                    .formatted(
                        open.getMetaData().getDatabaseProductName(),
                        open.getMetaData().getDatabaseMajorVersion(),
                        open.getMetaData().getDatabaseMinorVersion()));
  }

  @Override
  public String instance() {
    return dialect.session().instance();
  }

  @Override
  public String engine() {
    return dialect.session().vendor().engine();
  }

  @Override
  public List<SourceView.Candidate> tables(Selection selection) {
    return enrolment.list(selection).stream()
        .map(table -> new SourceView.Candidate(List.of(table.name())))
        .toList();
  }

  @Override
  public List<TableDefinition> define(Selection selection) {
    return definitions(enrolment.list(selection));
  }

  @Override
  public List<Table> shapes(List<TableName> tables) {
    return dialect.withAttributes(dialect.catalog().shapes(named(tables)));
  }

  @Override
  public List<Rule> rules(Set<TableName> tables) {
    return new CatalogRules(dialect, shapes(List.copyOf(tables))).read();
  }

  @Override
  public List<Finding> check(List<TableName> names, boolean needsNewCapture) {
    List<CapturedTable> tables = enrolment.describe(named(names));
    List<Finding> findings = new ArrayList<>(dialect.check(tables));
    for (CapturedTable table : tables) {
      for (String reason : dialect.obstacles(table)) {
        findings.add(
            new Finding(
                "Table " + table.name() + " cannot be captured: " + reason + ".",
                "Change the table, or leave it out.",
                true));
      }
    }
    return findings;
  }

  @Override
  public List<TableName> logWholeRows(Selection selection) {
    List<TableCatalog.Listed> tables = enrolment.list(selection);
    requireFit(enrolment.describe(tables));
    return TableRegistration.namesOf(enrolment.log(tables, note -> {}));
  }

  @Override
  public List<TableName> withWholeRows(Selection selection) {
    return TableRegistration.namesOf(
        enrolment.describe(enrolment.list(selection)).stream()
            .filter(table -> !table.via().isEmpty())
            .toList());
  }

  @Override
  public Position register(String capture, @Nullable Selection selection, Consumer<String> notes) {
    return register(capture, selection, new Begin.Now(), 0, notes);
  }

  @Override
  public Position register(
      String capture,
      @Nullable Selection selection,
      Begin begin,
      long earliest,
      Consumer<String> notes) {
    boolean now = begin instanceof Begin.Now;
    List<TableCatalog.Listed> listed =
        selection == null ? enrolment.list(any -> true) : enrolment.list(selection);
    List<CapturedTable> tables = enrolment.describe(listed);
    if (selection == null) {
      tables =
          tables.stream()
              .filter(table -> !table.via().isEmpty() && dialect.obstacles(table).isEmpty())
              .toList();
    }
    tables.forEach(enrolment::refuseIfUnfit);
    requireFit(tables);
    dialect.createMarker();
    CapturedTable marker = enrolment.log(enrolment.marker(), note -> {}).get(0);
    if (now && selection != null) {
      tables = enrolment.log(listed, notes);
    }
    Position present = dialect.now();
    Position start = now ? present : dialect.locate(begin, tables, notes);
    if (start.csn() < earliest || start.csn() > present.csn()) {
      throw new InputException(
          start.csn() < earliest
              ? "its trails already hold what came before %s; give that or a later position, or DELETE it and add it again"
                  .formatted(dialect.format(earliest))
              : "the source has only come to %s; give that or an earlier position"
                  .formatted(dialect.format(present.csn())));
    }
    List<CapturedTable> all = new ArrayList<>(List.of(marker.from(present.csn())));
    tables.forEach(table -> all.add(table.from(start.csn())));
    new TableHistory(journal, capture).begin(dialect.history(), all, dialect.needed(start));
    notes.accept(
        earliest == 0 || earliest == start.csn()
            ? "Capture begins at " + dialect.format(start.csn()) + "."
            : "What was committed from %s until before %s is lost to the targets; RELOAD their tables."
                .formatted(dialect.format(earliest), dialect.format(start.csn())));
    return start;
  }

  /** The logging and the marker table stay, since other captures may need them. */
  @Override
  public void unregister(String capture) {
    new TableHistory(journal, capture).forget();
  }

  @Override
  public boolean align(String capture, Selection selection, Consumer<String> notes) {
    if (System.nanoTime() - markedAt > MARK_EVERY.toNanos()) {
      markedAt = System.nanoTime();
      dialect.mark();
    }
    return enrolment.align(roster(capture), selection, notes);
  }

  @Override
  public void fence() {
    dialect.session().endSessionsThrough(access.owner().epoch() - 1);
  }

  @Override
  public boolean takeOnly(Origins origins, List<String> excludedUsers) {
    authors = new SourceDialect.Authors(origins, excludedUsers);
    return true;
  }

  @Override
  public Optional<Rewindable> rewindable() {
    return Optional.of(this);
  }

  @Override
  public Source read(String capture, Position resume) {
    TableHistory roster = roster(capture);
    requireFit(List.of());
    SourceDialect own = dialects.apply(access);
    try {
      return new DebeziumSource(own, roster, resume, authors);
    } catch (RuntimeException e) {
      own.close();
      throw e;
    }
  }

  @Override
  public Optional<SequenceReader> openSequences(String capture) {
    return dialect.openSequences();
  }

  @Override
  public List<TableDefinition> captured(String capture) {
    Set<Long> wanted = roster(capture).wanted().keySet();
    return definitions(enrolment.list(table -> wanted.contains(table.id())));
  }

  @Override
  public Snapshot snapshot(Selection selection) {
    boolean tied =
        !enrolment.marker().isEmpty()
            && dialect.check(List.of()).stream().noneMatch(Finding::blocking);
    return snapshot(enrolment.list(selection), tied);
  }

  @Override
  public Snapshot snapshot(String capture, Set<Long> sourceIds) {
    return snapshot(enrolment.list(table -> sourceIds.contains(table.id())), true);
  }

  @Override
  public Snapshot view(Selection selection) {
    return snapshot(enrolment.list(selection), false);
  }

  @Override
  public long barrier(String capture) {
    return dialect.mark();
  }

  /** The source keeps its log by its own rules, whatever a capture needs. */
  @Override
  public long retainedBytes(String capture) {
    return 0;
  }

  @Override
  public void close() {
    dialect.close();
  }

  private Snapshot snapshot(List<TableCatalog.Listed> tables, boolean tied) {
    return new QuerySnapshot(dialect, tables, tied);
  }

  private TableHistory roster(String capture) {
    TableHistory roster = new TableHistory(journal, capture);
    if (!roster.history().equals(dialect.history())) {
      throw new Fault(
          Code.SOURCE_HISTORY_CHANGED,
          "The source's log is not the one that the extract has read: the database was restored,"
              + " failed over with a loss, or is another one.",
          "ALTER the extract to BEGIN NOW, then RELOAD its tables.");
    }
    return roster;
  }

  private void requireFit(List<CapturedTable> tables) {
    for (Finding finding : dialect.check(tables)) {
      if (finding.blocking()) {
        throw new Fault(Code.DATABASE_ERROR, finding.what(), Fault.sentence(finding.fix()));
      }
    }
  }

  private List<TableCatalog.Listed> named(List<TableName> tables) {
    Set<TableName> names = Set.copyOf(tables);
    return enrolment.list(table -> names.contains(table.name()));
  }

  private List<TableDefinition> definitions(List<TableCatalog.Listed> tables) {
    String instance = instance();
    return dialect.catalog().describe(tables).stream()
        .map(table -> table.definition(engine(), instance))
        .toList();
  }
}
