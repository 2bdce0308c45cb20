package io.strait.node.connector.mysql.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.apply.DdlDialect;
import io.strait.node.connector.jdbc.apply.DdlStatements;
import io.strait.node.connector.jdbc.apply.NewTable;
import io.strait.node.connector.jdbc.apply.NewTable.NewColumn;
import io.strait.node.connector.jdbc.apply.NewTable.NewIndex;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.apply.TargetTable;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.NewType;
import io.strait.node.spi.table.Table.ForeignKey;
import io.strait.node.spi.table.Table.Index;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The DDL of MySQL and MariaDB. */
final class MySqlDdl extends DdlDialect {
  /** Stands for a primary key that is too long to be one. */
  private static final String LONG_KEY = "strait_key";

  private static final int DUPLICATE_INDEX_NAME = 1061;

  /** The key that MySQL gives a table without one, where it is set to. */
  private static final String ROW_ID = "my_row_id";

  private static final String ROW_ID_KEY =
      ROW_ID + " bigint unsigned not null auto_increment invisible primary key";

  private final JdbcSession session;
  private final boolean mariaDb;

  MySqlDdl(JdbcSession session, MySqlTypes types) {
    super(session.vendor(), types);
    this.session = session;
    mariaDb = types.isMariaDb();
  }

  @Override
  public void createSchema(TargetSession writing, String schema) {
    String query = "select 1 from information_schema.schemata where schema_name = ?";
    if (!writing.read(open -> Sql.holds(open, query, schema))) {
      writing.execute("create database if not exists " + vendor.quote(schema));
    }
  }

  /** A foreign key and an auto-increment need their indexes from the start. */
  @Override
  public Creation create(NewTable table, List<ForeignKey> keys, boolean referenced) {
    String name = vendor.quote(table.name());
    List<String> parts = new ArrayList<>(table.columns().stream().map(this::define).toList());
    List<String> later = new ArrayList<>();
    for (NewIndex index : table.indexes()) {
      boolean now =
          index.role() != Index.Role.PLAIN
              || referenced
              || !keys.isEmpty()
              || index
                  .columns()
                  .get(0)
                  .attributes()
                  .toLowerCase(Locale.ROOT)
                  .contains("auto_increment");
      if (now) {
        parts.addAll(define(index));
      } else {
        later.addAll(addIndex(table.name(), index));
      }
    }
    if (table.indexes().stream().noneMatch(MySqlDdl::isPrimaryKey) && requiresKeys()) {
      parts.add(0, ROW_ID_KEY);
    }
    keys.forEach(key -> parts.add(define(key)));
    return new Creation(
        "create table "
            + name
            + " ("
            + String.join(", ", parts)
            + ") engine = InnoDB row_format = dynamic",
        later,
        List.of());
  }

  /** MariaDB takes neither NULL nor NOT NULL for a generated column. */
  @Override
  protected String define(NewColumn column) {
    boolean generated =
        column.attributes().toLowerCase(Locale.ROOT).matches("(?s)(generated always )?as .*");
    return (vendor.quote(column.name())
            + " "
            + column.type().sql()
            + (generated ? " " : column.notNull() ? " not null " : " null ")
            + column.attributes())
        .strip();
  }

  private String define(ForeignKey key) {
    return "%sforeign key (%s) references %s (%s) on delete %s on update %s"
        .formatted(
            key.name().isEmpty() ? "" : "constraint " + vendor.quote(key.name()) + " ",
            vendor.quote(key.columns()),
            vendor.quote(key.parent()),
            vendor.quote(key.parentColumns()),
            key.onDelete().sql(),
            key.onUpdate().sql());
  }

  /** A key that is too long is kept unique by its digest, and is found by its first characters. */
  @Override
  protected List<String> define(NewIndex index) {
    boolean primary = index.role() == Index.Role.PRIMARY;
    String name = vendor.quote(primary ? LONG_KEY : index.index().name());
    if (!index.tooLong()) {
      String kind =
          primary
              ? "primary key"
              : (index.role() == Index.Role.UNIQUE ? "unique key " : "key ") + name;
      return List.of(
          index.index().parts().stream()
              .map(
                  part ->
                      vendor.quote(part.column())
                          + (part.prefix() == 0 ? "" : "(" + part.prefix() + ")"))
              .collect(joining(", ", kind + " (", ")")));
    }
    int share = types().keyBytes() / index.columns().size();
    Function<String, String> parts =
        ofLong ->
            index.columns().stream()
                .map(
                    c ->
                        (c.type().bytes() > share ? ofLong : "%s")
                            .replace("%s", vendor.quote(c.name())))
                .collect(joining(", ", " (", ")"));
    String beginnings = parts.apply("%s(" + Math.min(share / 4, 255) + ")");
    if (index.role() == Index.Role.PLAIN) {
      return List.of("key " + name + beginnings);
    }
    return List.of(
        "unique key "
            + name
            + (mariaDb ? parts.apply("%s") + " using hash" : parts.apply("(unhex(sha2(%s, 256)))")),
        "key" + beginnings);
  }

  @Override
  protected List<String> addIndex(TableName table, NewIndex index) {
    return List.of(
        "alter table " + vendor.quote(table) + " add " + String.join(", add ", define(index)));
  }

  /** An auto-increment must never be without an index, so its last one only stops being unique. */
  @Override
  public List<String> dropIndex(TargetTable table, TargetTable.Index index) {
    String query =
        """
        select true from information_schema.columns
        where table_schema = ? and table_name = ? and column_name = ? and extra like '%auto_increment%'""";
    List<String> first = index.columns().stream().limit(1).toList();
    boolean isNeeded =
        !first.isEmpty()
            && table.indexes().stream()
                .noneMatch(
                    other -> !other.equals(index) && other.columns().indexOf(first.get(0)) == 0)
            && session.call(
                open ->
                    Sql.holds(
                        open, query, table.name().schema(), table.name().name(), first.get(0)));
    return alter(
        table,
        "drop index "
            + vendor.quote(index.name())
            + (isNeeded ? ", add index (" + vendor.quote(first.get(0)) + ")" : ""));
  }

  @Override
  public List<String> addForeignKey(TargetTable table, ForeignKey key) {
    return alter(table, "add " + define(key));
  }

  @Override
  public List<String> dropForeignKey(TargetTable table, ForeignKey key) {
    return alter(table, "drop foreign key " + vendor.quote(key.name()));
  }

  /** In one statement, since an auto-increment must never be without an index. */
  @Override
  public DdlStatements replaceKey(
      TargetTable table, TargetTable.@Nullable Index old, @Nullable NewIndex key) {
    if (old == null) {
      return super.replaceKey(table, null, key);
    }
    boolean numbered =
        !mariaDb
            && old.columns().equals(List.of(ROW_ID))
            && (key == null || !key.names().contains(ROW_ID));
    boolean keyed = key != null && isPrimaryKey(key);
    List<String> actions = new ArrayList<>();
    if (keyed || !numbered) {
      actions.add("drop index " + vendor.quote(old.name()));
    }
    if (keyed && numbered) {
      actions.add("drop column " + ROW_ID);
    } else if (!keyed && !numbered && old.name().equals("PRIMARY") && requiresKeys()) {
      actions.add("add column " + ROW_ID_KEY + " first");
    }
    if (key != null) {
      define(key).forEach(index -> actions.add("add " + index));
    }
    return actions.isEmpty()
        ? DdlStatements.NONE
        : DdlStatements.needed(alter(table, String.join(", ", actions)));
  }

  private static boolean isPrimaryKey(NewIndex index) {
    return index.role() == Index.Role.PRIMARY && !index.tooLong();
  }

  /** No ordinary login may switch these off for its session. */
  private boolean requiresKeys() {
    return !mariaDb
        && session.call(
            open ->
                Sql.holds(
                    open,
                    "select @@sql_require_primary_key /*!80030 or @@sql_generate_invisible_primary_key */"));
  }

  @Override
  public boolean saysIndexExists(int errorNumber) {
    return errorNumber == DUPLICATE_INDEX_NAME;
  }

  @Override
  public List<String> addColumn(
      TargetTable table, NewColumn column, @Nullable String oldRows, @Nullable String after) {
    String place =
        after == null ? "" : after.isEmpty() ? " first" : " after " + vendor.quote(after);
    String add = "add column " + define(column);
    return oldRows == null
        ? alter(table, add + place)
        : alter(
            table,
            add + " default " + asDefault(oldRows, column.type().sql()) + place,
            "alter column " + vendor.quote(column.name()) + " set default null");
  }

  @Override
  public List<String> retype(TargetTable table, NativeColumn column, NewType type) {
    return new ColumnChanges(this, session, table, column).retype(type);
  }

  @Override
  public List<String> setNotNull(TargetTable table, NativeColumn column, boolean notNull) {
    return new ColumnChanges(this, session, table, column).setNotNull(notNull);
  }

  @Override
  public DdlStatements generate(
      TargetTable table, NativeColumn column, Alteration.Generate generate, boolean refilled) {
    return new ColumnChanges(this, session, table, column).generate(generate, refilled);
  }

  @Override
  public List<String> setDefault(
      TargetTable table, NativeColumn column, @Nullable String expression) {
    String alter = "alter column " + vendor.quote(column.name());
    if (expression == null) {
      return column.defaulted()
          ? alter(table, alter + (column.notNull() ? " drop default" : " set default null"))
          : List.of();
    }
    return alter(table, alter + " set default " + asDefault(expression, column.type()));
  }

  /** MySQL wants the default of a LOB written as an expression. */
  private static String asDefault(String literal, String type) {
    return type.matches("(?s)(\\w*text|\\w*blob|json)\\b.*") ? "(" + literal + ")" : literal;
  }

  @Override
  public List<String> renameTable(TableName from, TableName to) {
    return List.of("rename table " + vendor.quote(from) + " to " + vendor.quote(to));
  }

  @Override
  public String now(NativeColumn column) {
    return column.type().equals("date")
        ? "(current_date)"
        : "(current_timestamp(" + Math.max(column.scale(), 0) + "))";
  }

  @Override
  protected String bytesLiteral(String hex) {
    return "x'" + hex + "'";
  }

  @Override
  protected String textLiteral(String text) {
    return super.textLiteral(text.replace("\\", "\\\\"));
  }

  @Override
  public boolean hasExactly(NativeColumn column, NewType type) {
    return hasType(column, type)
        && (!type.sql().matches("(?s).* collate \\w+")
            || type.sql().endsWith(" " + column.collation()));
  }

  /** Only some servers show the width of an integer. */
  @Override
  protected String plain(String type) {
    String bare = type.replaceFirst("( character set \\w+)?( collate \\w+)?$", "");
    return bare.replaceFirst("^(\\w*int|year)\\(\\d+\\)", "$1")
        .replaceFirst("^(\\w*time\\w*)\\(0\\)", "$1")
        .replaceFirst("^json$", mariaDb ? "longtext" : "json");
  }

  @Override
  public String anyRow(String table) {
    return "select 1 from " + table + " limit 1";
  }
}
