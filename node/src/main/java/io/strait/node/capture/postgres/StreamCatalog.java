package io.strait.node.capture.postgres;

import static java.util.stream.Collectors.toSet;

import io.strait.node.capture.Source;
import io.strait.node.capture.postgres.SourceCatalog.LoggedColumn;
import io.strait.node.capture.postgres.SourceCatalog.Table;
import io.strait.node.postgres.BinaryType;
import io.strait.node.problem.Code;
import io.strait.node.problem.Fault;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableDefinition.Encoding;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Answers the decoder's questions, and decides whether a stream can be binary. */
final class StreamCatalog implements PgOutput.Catalog {
  /** Captures whose backlog had a type that their tables no longer show. */
  private static final Set<String> NEED_TEXT = ConcurrentHashMap.newKeySet();

  private final SourceCatalog catalog;
  private final String capture;
  private final Encoding encoding;

  StreamCatalog(SourceCatalog catalog, String capture) {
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
  public TableDefinition define(long id, TableName name, List<LoggedColumn> columns) {
    TableDefinition table = catalog.define(id, name, columns, encoding);
    if (encoding == Encoding.BINARY && !BinaryType.coversAll(table.columns())) {
      NEED_TEXT.add(capture);
      throw new Fault(
          Code.PLAN_OUTDATED, "Table " + name + " has a type that is read as text.", "");
    }
    return table;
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
    return catalog
        .table(table.sourceId(), capture)
        .map(now -> now.published() ? Source.Stray.CAPTURED : Source.Stray.RELEASED)
        .orElse(Source.Stray.DROPPED);
  }
}
