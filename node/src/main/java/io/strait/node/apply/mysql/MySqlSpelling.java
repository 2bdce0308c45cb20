package io.strait.node.apply.mysql;

import static java.util.stream.Collectors.joining;

import io.strait.node.apply.jdbc.DdlSpelling;
import io.strait.node.apply.jdbc.Edit;
import io.strait.node.apply.jdbc.TargetTable;
import io.strait.node.apply.jdbc.Writing;
import io.strait.node.jdbc.JdbcSession;
import io.strait.node.schema.NewTable;
import io.strait.node.schema.NewTable.NewColumn;
import io.strait.node.schema.NewTable.NewIndex;
import io.strait.node.schema.TableShape.ForeignKey;
import io.strait.node.schema.TableShape.Index;
import io.strait.node.types.MySqlTypes;
import io.strait.node.types.NativeColumn;
import io.strait.node.types.NewType;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The DDL of MySQL and MariaDB. */
final class MySqlSpelling extends DdlSpelling {
  /** Stands for a primary key that is too long to be one. */
  private static final String LONG_KEY = "strait_key";

  private static final int DUPLICATE_INDEX_NAME = 1061;

  /** What follows the type in a column's line of SHOW CREATE TABLE. */
  private static final Pattern AFTER_TYPE =
      Pattern.compile(
          "(?: CHARACTER SET \\w+)?(?: COLLATE \\w+)?(?: NOT NULL| NULL)?(?: DEFAULT NULL)?(?<rest>.*?),?");

  private final JdbcSession session;
  private final boolean mariaDb;

  MySqlSpelling(JdbcSession session, MySqlTypes types) {
    super(session.vendor(), types);
    this.session = session;
    mariaDb = types.isMariaDb();
  }

  @Override
  public void createSchema(Writing writing, String schema) {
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

  @Override
  public List<String> dropIndex(TargetTable table, TargetTable.Index index) {
    return alter(table, "drop index " + vendor.quote(index.name()));
  }

  /** In one statement, since an auto-increment must never be without an index. */
  @Override
  public Edit replaceKey(
      TargetTable table, TargetTable.@Nullable Index old, @Nullable NewIndex key) {
    return old == null || key == null
        ? super.replaceKey(table, old, key)
        : Edit.needed(
            alter(
                table,
                "drop index "
                    + vendor.quote(old.name())
                    + ", add "
                    + String.join(", add ", define(key))));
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
    return modify(table, column, type.sql(), false, column.notNull());
  }

  @Override
  public List<String> setNotNull(TargetTable table, NativeColumn column, boolean notNull) {
    return modify(table, column, column.declared(), true, notNull);
  }

  /** MODIFY drops whatever it does not repeat, such as a default or an auto-increment. */
  private List<String> modify(
      TargetTable table, NativeColumn column, String type, boolean sameCharset, boolean notNull) {
    String start = "  " + vendor.quote(column.name()) + " " + column.declared();
    String created =
        session
            .call(
                open ->
                    Sql.first(
                        open,
                        "show create table " + vendor.quote(table.name()),
                        row -> row.getString(2)))
            .orElseThrow();
    Matcher line =
        AFTER_TYPE.matcher(
            created
                .lines()
                .filter(each -> each.startsWith(start))
                .findFirst()
                .orElse(start)
                .substring(start.length()));
    String rest = line.matches() ? line.group("rest").strip() : "";
    String charset =
        sameCharset && !column.charset().isEmpty()
            ? " character set " + column.charset() + " collate " + column.collation()
            : "";
    return alter(
        table,
        "modify column "
            + define(
                new NewColumn(column.name(), new NewType(type + charset, 0, ""), notNull, rest)));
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
