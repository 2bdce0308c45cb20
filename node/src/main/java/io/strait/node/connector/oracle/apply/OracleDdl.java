package io.strait.node.connector.oracle.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.jdbc.apply.DdlDialect;
import io.strait.node.connector.jdbc.apply.NewTable.NewColumn;
import io.strait.node.connector.jdbc.apply.NewTable.NewIndex;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.apply.TargetTable;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.NewType;
import io.strait.node.connector.jdbc.types.TypeTable;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.table.Table.Index;
import io.strait.node.support.fault.Code;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Oracle's DDL. */
final class OracleDdl extends DdlDialect {
  private static final Pattern UNQUOTED = Pattern.compile("[a-z][a-z0-9_$#]*");
  private static final int LONGEST_NAME = 128;

  /** The name is taken, or the columns have an index. */
  private static final Set<Integer> INDEX_EXISTS = Set.of(955, 1408);

  OracleDdl(Vendor vendor, TypeTable types) {
    super(vendor, types);
  }

  /** A name that needs no quotes on the source needs none here. */
  @Override
  public String stored(String name) {
    return UNQUOTED.matcher(name).matches() ? name.toUpperCase(Locale.ROOT) : name;
  }

  /** A schema is a user, whom only a DBA should create. */
  @Override
  public void createSchema(TargetSession writing, String schema) {}

  @Override
  protected List<String> define(NewIndex primaryKey) {
    return List.of("primary key " + listNew(primaryKey.names()));
  }

  /** Oracle takes two keys with NULLs in the same places, and the rest alike, for duplicates. */
  @Override
  protected List<String> addIndex(TableName table, NewIndex index) {
    if (index.tooLong()) {
      return List.of();
    } else if (index.role() == Index.Role.PRIMARY) {
      return List.of("alter table " + vendor.quote(table) + " add " + define(index).get(0));
    }
    boolean unique =
        index.role() == Index.Role.UNIQUE && !(index.hasNulls() && index.columns().size() > 1);
    return List.of(
        "create %sindex %s on %s %s"
            .formatted(
                unique ? "unique " : "",
                vendor.quote(new TableName(table.schema(), indexName(table, index))),
                vendor.quote(table),
                listNew(index.names())));
  }

  /** Unique within the schema, though the source's need be so only within its table. */
  private String indexName(TableName table, NewIndex index) {
    String own = stored(index.index().name());
    String name = own.startsWith(table.name() + "_") ? own : table.name() + "_" + own;
    return name.getBytes(UTF_8).length <= LONGEST_NAME
        ? name
        : "STRAIT_"
            + UUID.nameUUIDFromBytes(name.getBytes(UTF_8))
                .toString()
                .replace("-", "")
                .toUpperCase(Locale.ROOT);
  }

  @Override
  public List<String> dropIndex(TargetTable table, TargetTable.Index index) {
    return index.constraint()
        ? alter(table, "drop constraint " + vendor.quote(index.name()) + " drop index")
        : List.of("drop index " + vendor.quote(new TableName(table.name().schema(), index.name())));
  }

  @Override
  public boolean saysIndexExists(int errorNumber) {
    return INDEX_EXISTS.contains(errorNumber);
  }

  @Override
  public List<String> addColumn(
      TargetTable table, NewColumn column, @Nullable String oldRows, @Nullable String after) {
    String name = quoteNew(column.name());
    String add = "add (" + name + " " + column.type().sql();
    return oldRows == null
        ? alter(table, add + ")")
        : alter(table, add + " default " + oldRows + ")", "modify (" + name + " default null)");
  }

  @Override
  public List<String> dropColumn(TargetTable table, NativeColumn column, boolean sameEngine) {
    return alter(table, "drop column " + vendor.quote(column.name()) + " cascade constraints");
  }

  @Override
  public List<String> retype(TargetTable table, NativeColumn column, NewType type) {
    return modify(table, column, type.sql());
  }

  @Override
  public List<String> setNotNull(TargetTable table, NativeColumn column, boolean notNull) {
    return modify(table, column, notNull ? "not null" : "null");
  }

  @Override
  public List<String> setDefault(
      TargetTable table, NativeColumn column, @Nullable String expression) {
    return expression == null && !column.defaulted()
        ? List.of()
        : modify(table, column, "default " + requireNonNullElse(expression, "null"));
  }

  @Override
  public List<String> acceptValues(TargetTable table, NativeColumn column) {
    return column.identity()
        ? modify(table, column, "generated by default as identity")
        : List.of();
  }

  private List<String> modify(TargetTable table, NativeColumn column, String what) {
    return alter(table, "modify (" + vendor.quote(column.name()) + " " + what + ")");
  }

  @Override
  public List<String> renameTable(TableName from, TableName to) {
    if (!from.schema().equals(to.schema())) {
      throw new Rejection(
          Code.TARGET_TABLE_REFUSED, "Oracle cannot move a table to another schema");
    }
    return List.of("alter table " + vendor.quote(from) + " rename to " + vendor.quote(to.name()));
  }

  @Override
  public String now(NativeColumn column) {
    return column.type().endsWith("time zone") ? "systimestamp" : "sys_extract_utc(systimestamp)";
  }

  /** Typed, since a default is read under the formats of whichever session inserts. */
  @Override
  public String literal(DataType.Kind kind, String text, String type) {
    String lower = type.toLowerCase(Locale.ROOT);
    if (text.equals(kind == DataType.Kind.BYTES ? "\\x" : "")) {
      if (!lower.endsWith("lob")) {
        throw new Rejection(Code.VALUE_DOES_NOT_FIT, "Oracle would turn the empty value into NULL");
      }
      return lower.equals("blob") ? "empty_blob()" : "empty_clob()";
    } else if (lower.startsWith("interval")) {
      return text.matches("-?\\d+:.*")
          ? "interval " + textLiteral(text) + " hour(9) to second(9)"
          : super.literal(kind, text, type);
    } else if (lower.startsWith("timestamp") || lower.equals("date")) {
      return kind == DataType.Kind.DATE
          ? "date " + textLiteral(text)
          : "timestamp "
              + textLiteral(text.replaceFirst("\\+00$", lower.endsWith("zone") ? " +00:00" : ""));
    }
    return (lower.matches("n(var)?c.*") ? "n" : "") + super.literal(kind, text, type);
  }

  @Override
  protected String bytesLiteral(String hex) {
    return "hextoraw('" + hex + "')";
  }

  @Override
  protected String plain(String type) {
    return super.plain(type).replace(" byte)", ")").replaceFirst("^(number\\(\\d+),0\\)", "$1)");
  }

  @Override
  public String anyRow(String table) {
    return "select 1 from " + table + " where rownum = 1";
  }
}
