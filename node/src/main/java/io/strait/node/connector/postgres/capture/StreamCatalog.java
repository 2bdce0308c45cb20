package io.strait.node.connector.postgres.capture;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import com.google.gson.Gson;
import io.strait.node.connector.postgres.capture.SourceCatalog.LoggedColumn;
import io.strait.node.connector.postgres.capture.SourceCatalog.Table;
import io.strait.node.connector.postgres.session.Session;
import io.strait.node.connector.postgres.session.TypeCatalog;
import io.strait.node.spi.capture.Source;
import io.strait.node.spi.value.BinaryType;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableDefinition.Encoding;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Answers the decoder's questions, and decides whether a stream can be binary. */
final class StreamCatalog implements PgOutput.Catalog {
  /** Captures whose backlog had a type that their tables no longer show. */
  private static final Set<String> NEED_TEXT = ConcurrentHashMap.newKeySet();

  private final Session session;
  private final SourceCatalog catalog;
  private final DdlWatch watch;
  private final String capture;
  private final Encoding encoding;

  /** How tables stood at the stream's place, where the stream has said so. */
  private final Map<Long, TableDefinition> described = new HashMap<>();

  private final Gson json = new Gson();

  StreamCatalog(Session session, SourceCatalog catalog, String capture) {
    this.session = session;
    this.watch = new DdlWatch(session, capture);
    this.catalog = catalog;
    this.capture = capture;
    List<Table> published = catalog.published(capture);
    boolean binary =
        !NEED_TEXT.contains(capture)
            && catalog.define(published).stream().allMatch(t -> t.encoding() == Encoding.BINARY);
    encoding = binary ? Encoding.BINARY : Encoding.TEXT;
  }

  Encoding encoding() {
    return encoding;
  }

  @Override
  public TableDefinition define(
      long id, TableName name, List<LoggedColumn> columns, Entry.Begin transaction) {
    TableDefinition table =
        asDescribed(id, name, columns)
            .orElseGet(
                () ->
                    catalog.define(
                        id, name, columns, encoding, () -> watch.generatedBefore(id, transaction)));
    if (encoding == Encoding.BINARY && !BinaryType.coversAll(table.columns())) {
      NEED_TEXT.add(capture);
      throw new Fault(
          Code.PLAN_OUTDATED, "Table " + name + " has a type that is read as text.", "");
    }
    return table;
  }

  /** The catalog may have moved on since, by days. */
  private Optional<TableDefinition> asDescribed(
      long id, TableName name, List<LoggedColumn> logged) {
    TableDefinition table = described.get(id);
    if (table == null || !table.name().equals(name)) {
      return Optional.empty();
    }
    Map<String, Column> left = new TreeMap<>();
    table.columns().forEach(column -> left.put(column.name(), column));
    List<Column> columns = new ArrayList<>();
    for (LoggedColumn each : logged) {
      Column column = left.remove(each.name());
      if (column == null
          || (TypeCatalog.isBuiltIn(each.typeId())
              && (each.typeId() != column.typeId()
                  || each.typeModifier() != column.typeModifier()))) {
        return Optional.empty();
      }
      columns.add(column.identifying(each.identifying()));
    }
    List<String> flagged = columns.stream().filter(Column::identifying).map(Column::name).toList();
    List<String> key =
        flagged.size() < columns.size()
            ? flagged
            : flagged.containsAll(table.key()) ? table.key() : List.of();
    return left.values().stream().allMatch(Column::generated)
        ? Optional.of(
            new TableDefinition(
                name,
                table.engine(),
                table.instance(),
                id,
                encoding,
                columns,
                table.ancestors(),
                List.copyOf(left.keySet()),
                key))
        : Optional.empty();
  }

  @Override
  public boolean hasLedger() {
    return watch.isInstalled();
  }

  @Override
  public Optional<Entry> told(String text) {
    TableFacts.Told told = json.fromJson(text, TableFacts.Told.class);
    TableFacts last = requireNonNullElse(told.now(), told.was());
    TableDefinition table = last.definition(catalog.instance(), encoding);
    TableDefinition before =
        requireNonNullElse(told.was(), last).definition(catalog.instance(), encoding);
    if (told.now() == null) {
      described.remove(last.id());
    } else {
      described.put(last.id(), table);
    }
    List<Alteration> alterations = Differences.of(told);
    return alterations.isEmpty()
            && before.lineage().equals(table.lineage())
            && typeNames(before).equals(typeNames(table))
        ? Optional.empty()
        : Optional.of(new Entry.Ddl(before, table, alterations));
  }

  @Override
  public List<Entry> announcedAt(long place) {
    return polled().announced().getOrDefault(place, List.of()).stream()
        .flatMap(change -> change.entry(catalog).stream())
        .toList();
  }

  /** A commit is in the log before other sessions see it, so this waits for the comment's lock. */
  private PublicationComment.Polled polled() {
    synchronized (catalog) { // as in align, which shares the session
      return session.transact(open -> PublicationComment.readLocked(open, capture)).polled();
    }
  }

  private static List<String> typeNames(TableDefinition table) {
    return table.columns().stream().map(Column::typeName).toList();
  }

  @Override
  public Optional<TableDefinition> current(long id) {
    return catalog.table(id, capture).map(table -> catalog.define(List.of(table)).get(0));
  }

  @Override
  public List<TableName> wholeAncestors(List<TableDefinition> tables) {
    Set<TableName> ancestors = new TreeSet<>();
    tables.forEach(table -> ancestors.addAll(table.ancestors()));
    if (!ancestors.isEmpty()) {
      Set<Long> truncated = tables.stream().map(TableDefinition::sourceId).collect(toSet());
      catalog.published(capture).stream()
          .filter(table -> !truncated.contains(table.id()))
          .forEach(spared -> spared.lineage().forEach(ancestors::remove));
    }
    return List.copyOf(ancestors);
  }

  Source.Stray explain(TableDefinition table) {
    if (watch.isInstalled() ? watch.hasLeft(table.sourceId()) : isDetached(table)) {
      return Source.Stray.DROPPED; // as far as its former parent goes
    }
    return catalog
        .table(table.sourceId(), capture)
        .map(now -> now.published() ? Source.Stray.CAPTURED : Source.Stray.RELEASED)
        .orElse(Source.Stray.DROPPED);
  }

  /** Its rows can arrive before the poll that finds this. */
  private boolean isDetached(TableDefinition table) {
    PublicationComment.Polled polled = polled();
    TableStamp stamp = polled.stamps().get(table.sourceId());
    return polled.left().contains(table.sourceId())
        || (stamp != null && stamp.ancestors().size() > table.ancestors().size());
  }
}
