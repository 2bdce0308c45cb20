package io.strait.node.connector.jdbc.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.apply.NewTables;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Creates what a target lacks of a source's tables. Each takes one statement, after its indexes
 * have been noted for the end of its load, so a run that breaks off leaves no table half made.
 */
final class TableCreation {
  /** Attributes that run nothing of the source's choosing: no call but of the clock. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(?i)(?:[^(']++|'(?:[^'\\\\]++|\\\\.)*+'|(?<=current_timestamp)\\(\\d?\\))*+");

  private final TargetSession writing;
  private final TargetCatalog catalog;
  private final OwnTables ownTables;
  private final DdlDialect ddl;
  private final NewTables request;
  private final List<Table> shapes;
  private final Map<TableName, TableName> names;
  private final List<String> notes = new ArrayList<>();

  TableCreation(
      TargetSession writing,
      TargetCatalog catalog,
      OwnTables ownTables,
      List<Table> shapes,
      NewTables request) {
    this.request = request;
    this.writing = writing;
    this.catalog = catalog;
    this.ownTables = ownTables;
    this.shapes = request.arriving(shapes);
    names = request.names();
    ddl = writing.dialect().ddl();
  }

  List<String> run() {
    List<Table> missing = new ArrayList<>();
    Map<TableName, List<String>> identities = new LinkedHashMap<>();
    Map<TableName, TableName> wanted = new LinkedHashMap<>();
    for (Table shape : shapes) {
      Optional<TargetTable> existing = catalog.find(targetOf(shape));
      checkCascades(shape, existing);
      existing
          .filter(any -> request.byOperator())
          .ifPresent(
              table ->
                  identities.put(
                      table.name(), GuardedTable.acceptValues(ddl, table, shape.columns())));
      if (existing.isEmpty()) {
        missing.add(shape);
        wanted.put(shape.name(), targetOf(shape));
      }
    }
    Refusals.ofSharedNames(wanted, ddl::compared);
    if (!request.isDryRun()) {
      ownTables.create();
    }
    identities.forEach(this::acceptValues);
    Set<TableName> parents =
        shapes.stream()
            .flatMap(shape -> keysOf(shape).stream())
            .map(ForeignKey::parent)
            .collect(toSet());
    for (Table shape : missing) {
      TableName name = ddl.stored(targetOf(shape));
      NewTable table = NewTable.of(shape, name, writing.vendor().engine(), ddl.types());
      notes.addAll(table.notes());
      create(
          table.keeping(
              attributes -> request.byOperator() || HARMLESS.matcher(attributes).matches()),
          keysOf(shape),
          parents.contains(name));
    }
    if (!missing.isEmpty()) {
      catalog.forget();
      notes.add(0, request.summary(wanted.values()));
    }
    if (missing.stream().anyMatch(shape -> keysOf(shape).size() < shape.foreignKeys().size())) {
      notes.add("Foreign keys of the source were not created on the target. CUTOVER adds them.");
    }
    return notes;
  }

  private void create(NewTable table, List<ForeignKey> keys, boolean referenced) {
    try {
      DdlDialect.Creation creation = ddl.create(table, keys, referenced);
      if (request.isDryRun()) {
        notes.addAll(creation.notes());
        Stream.concat(Stream.of(creation.statement()), creation.afterLoad().stream())
            .forEach(statement -> notes.add(statement + ";"));
        return;
      }
      ddl.createSchema(writing, table.name().schema());
      ownTables.defer(table.name(), creation.afterLoad());
      writing.commit();
      writing.execute(creation.statement());
      writing.commit();
      notes.addAll(creation.notes());
    } catch (Rejection rejection) {
      writing.rollback();
      NewTable plain = table.keeping(attributes -> false);
      if (plain.equals(table)) {
        throw Refusals.creation(table.name(), String.valueOf(rejection.getMessage()));
      }
      create(plain, keys, referenced);
      notes.add(
          Fault.sentence(
              "Table "
                  + table.name()
                  + " has no defaults or generated columns, which the target refused: "
                  + rejection.getMessage()));
    }
  }

  private void acceptValues(TableName table, List<String> statements) {
    for (String statement : statements) {
      if (request.isDryRun()) {
        notes.add(statement + ";");
        continue;
      }
      try {
        writing.execute(statement);
        writing.commit();
      } catch (Rejection rejection) {
        writing.rollback();
        throw Refusals.identity(table, statements);
      }
      notes.add(
          "The identity column of "
              + table
              + " is now GENERATED BY DEFAULT, so that it takes the source's values.");
    }
  }

  private void checkCascades(Table shape, Optional<TargetTable> existing) {
    if (!writing.dialect().switchesForeignKeys()) {
      return;
    }
    for (ForeignKey key : shape.unloggedCascades()) {
      if (existing
          .filter(table -> table.outgoing().stream().noneMatch(key::actsLike))
          .isPresent()) {
        throw Refusals.cascade(
            shape,
            key,
            "Add the same key to " + targetOf(shape) + " on the target, then try again.");
      }
    }
  }

  /** Only MySQL's foreign keys come along, and only to MySQL, where they must run the cascades. */
  private List<ForeignKey> keysOf(Table shape) {
    if (!writing.dialect().switchesForeignKeys()
        || !shape.engine().equals(writing.vendor().engine())) {
      return List.of();
    }
    List<ForeignKey> keys = new ArrayList<>();
    for (ForeignKey key : shape.foreignKeys()) {
      TableName beside = new TableName(targetOf(shape).schema(), key.parent().name());
      if (names.containsKey(key.parent()) || catalog.exists(beside)) {
        keys.add(
            new ForeignKey(
                isFree(key.name(), shape) ? key.name() : "",
                key.columns(),
                names.getOrDefault(key.parent(), beside),
                key.parentColumns(),
                key.onDelete(),
                key.onUpdate()));
      }
    }
    return keys;
  }

  /**
   * A key's name must be unique in its database. A renamed copy may have the original beside it,
   * and from MariaDB 12.1 on a source's names are unique only in their table.
   */
  private boolean isFree(String name, Table shape) {
    TableName target = targetOf(shape);
    return target.name().equals(shape.name().name())
        && catalog.references().stream()
            .filter(other -> other.child().schema().equals(target.schema()))
            .noneMatch(other -> other.key().name().equalsIgnoreCase(name))
        && shapes.stream()
            .filter(
                other -> !other.equals(shape) && targetOf(other).schema().equals(target.schema()))
            .flatMap(other -> other.foreignKeys().stream())
            .noneMatch(other -> other.name().equalsIgnoreCase(name));
  }

  private TableName targetOf(Table shape) {
    return requireNonNull(names.get(shape.name()));
  }
}
