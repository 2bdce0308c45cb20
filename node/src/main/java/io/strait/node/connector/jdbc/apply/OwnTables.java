package io.strait.node.connector.jdbc.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.sql.OwnTableDialect;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** Strait's own tables on a target. They outlive the replicats whose rows they hold. */
final class OwnTables implements CheckpointTables {
  enum Table {
    /** An extract of this database takes {@code strait_origin} for the tag of the transaction. */
    CHECKPOINT(
        """
        cluster_id TEXT(100) not null, process_name TEXT(100) not null, epoch NUMBER not null,
        claim NUMBER not null, commits NUMBER not null, strait_origin TEXT(4000), trail TEXT(255),
        placement NUMBER, event_number NUMBER, stamp NUMBER, transactions NUMBER, capture TEXT(255),
        csn NUMBER, skipped NUMBER, loaded_for TEXT(255), primary key (cluster_id, process_name)"""),
    TABLE_STATE(
        """
        cluster_id TEXT(100) not null, process_name TEXT(100) not null, source_key TEXT(36) not null,
        target_key TEXT(36) not null, capture TEXT(255), target_schema TEXT(255), target_table TEXT(255),
        since NUMBER not null, cut NUMBER not null, loading NUMBER not null, described BYTES not null,
        primary key (cluster_id, process_name, source_key, target_key)"""),
    AFTER_LOAD(
        """
        target_key TEXT(36) not null, step NUMBER not null, index_statement BYTES not null,
        primary key (target_key, step)"""),
    ALTERED(
        "alteration_key TEXT(36) not null, outcome TEXT(20) not null, primary key (alteration_key)");

    private final String columns;

    Table(String columns) {
      this.columns = columns;
    }
  }

  private final TargetSession writing;
  private final TargetCatalog catalog;
  private final OwnTableDialect layout;

  OwnTables(TargetSession writing) {
    this.writing = writing;
    catalog = new TargetCatalog(writing);
    layout = writing.dialect().ownTables();
  }

  /** Its quoted name. */
  String of(Table table) {
    return writing.vendor().quote(name(table));
  }

  private boolean has(Table table) {
    return catalog.exists(name(table));
  }

  @Override
  public Names names() {
    return new Names(
        of(Table.CHECKPOINT),
        of(Table.TABLE_STATE),
        "cluster_id",
        "process_name",
        "event_number",
        "described");
  }

  @Override
  public ColumnValues newCheckpoint() {
    return ColumnValues.of("commits", 0);
  }

  @Override
  public ColumnValues sourceKey(TableState state) {
    return ColumnValues.of("source_key", key(state.capture(), state.sourceId()));
  }

  @Override
  public ColumnValues targetKey(TableName table) {
    return ColumnValues.of("target_key", keyOf(table));
  }

  @Override
  public Object flag(boolean value) {
    return value ? 1 : 0;
  }

  @Override
  public String upsertClause() {
    return "";
  }

  @Override
  public boolean exist() {
    return has(Table.TABLE_STATE);
  }

  @Override
  public void create() {
    DdlDialect ddl = writing.dialect().ddl();
    for (Table table : Table.values()) {
      if (has(table)) {
        continue;
      }
      String columns = layout.withTypes(table.columns);
      try {
        ddl.createSchema(writing, layout.schema());
        writing.execute("create table " + of(table) + " (" + columns + ")" + layout.options());
        writing.commit();
      } catch (Rejection rejection) {
        writing.rollback();
        if (!has(table)) {
          throw new Fault(
              Code.DATABASE_ERROR,
              Fault.sentence(
                  "Strait's own table "
                      + name(table)
                      + " could not be created: "
                      + rejection.getMessage()),
              "Let the login create tables there, then try again.");
        }
      }
    }
  }

  /** A short key that no collation, length limit or empty string can trouble. */
  static String key(Object... parts) {
    StringBuilder whole = new StringBuilder();
    for (Object part : parts) {
      whole.append(part.toString().length()).append(':').append(part);
    }
    return UUID.nameUUIDFromBytes(whole.toString().getBytes(UTF_8)).toString();
  }

  private String keyOf(TableName target) {
    return key(writing.dialect().ddl().stored(target));
  }

  /**
   * Keeps statements until a table's rows are in, in place of any for an earlier table of its name.
   */
  void defer(TableName table, List<String> statements) {
    writing.keep(
        open ->
            Sql.update(
                open,
                "delete from " + of(Table.AFTER_LOAD) + " where target_key = ?",
                keyOf(table)));
    for (int step = 0; step < statements.size(); step++) {
      Object[] row = {keyOf(table), step, statements.get(step).getBytes(UTF_8)};
      writing.keep(
          open ->
              Sql.update(open, "insert into " + of(Table.AFTER_LOAD) + " values (?, ?, ?)", row));
    }
  }

  /** Whether any replicat writes the table. */
  boolean isFed(TableName table) {
    String query = "select count(*) from " + of(Table.TABLE_STATE) + " where target_key = ?";
    return writing.read(open -> Sql.number(open, query, keyOf(table))) > 0;
  }

  List<String> deferred(TableName table) {
    return writing.read(
        open ->
            Sql.list(
                open,
                "select index_statement from "
                    + of(Table.AFTER_LOAD)
                    + " where target_key = ? order by step",
                row -> new String(row.getBytes(1), UTF_8),
                keyOf(table)));
  }

  private TableName name(Table table) {
    String name = layout.prefix() + table.name().toLowerCase(Locale.ROOT);
    return new TableName(layout.schema(), writing.dialect().ddl().stored(name));
  }
}
