package io.strait.node.connector.mysql.capture.ddl;

import io.strait.node.connector.mysql.capture.ddl.BaseType.Family;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads one column's type, some of whose words may stand among the column's other attributes. */
final class TypeParser {
  private static final Map<BaseType, Integer> SIGNED_WIDTHS =
      Map.of(
          BaseType.TINYINT,
          4,
          BaseType.SMALLINT,
          6,
          BaseType.MEDIUMINT,
          9,
          BaseType.INT,
          11,
          BaseType.BIGINT,
          20);
  private static final int FLOAT_BITS = 24;

  private final SqlText sql;
  private BaseType base;
  private List<Integer> sizes = List.of();
  private List<String> labels = List.of();
  private boolean unsigned;
  private boolean zerofill;
  private boolean binaryCollation;
  private boolean checkedAsJson;
  private String charset = "";
  private String collation = "";

  TypeParser(SqlText sql) {
    this.sql = sql;
    if (sql.hasOracleTypes()) {
      throw new NotUnderstood("sql_mode ORACLE");
    }
    base = base();
    if (base.family() == Family.LABELS) {
      labels = sql.list(this::label);
    } else if (sql.isAt("(")) {
      sizes = sql.list(sql::number);
    }
  }

  private BaseType base() {
    if (sql.take("national") || sql.isAtAny("nchar", "nvarchar")) {
      charset = "utf8mb3";
    }
    if (sql.takeAny("bool", "boolean")) {
      sizes = List.of(1);
      return BaseType.TINYINT;
    } else if (sql.take("serial")) {
      unsigned = true;
      return BaseType.BIGINT;
    } else if (sql.take("real")) {
      return sql.takesRealAsFloat() ? BaseType.FLOAT : BaseType.DOUBLE;
    } else if (sql.take("long", "varbinary")) {
      return BaseType.MEDIUMBLOB;
    } else if (sql.take("long")) {
      if (!sql.take("varchar")) {
        sql.take("char", "varying");
      }
      return BaseType.MEDIUMTEXT;
    }
    BaseType named = BaseType.named(sql.name().toLowerCase(Locale.ROOT));
    sql.take("precision");
    return named == BaseType.CHAR && sql.takeAny("varying", "varchar") ? BaseType.VARCHAR : named;
  }

  private String label() {
    if (sql.peek(0).kind() != Token.Kind.STRING) {
      throw sql.unexpected();
    }
    return sql.next().text().replaceFirst(" +\\z", "");
  }

  /** Returns false if what comes next is no part of a type. */
  boolean takeAttribute() {
    if (sql.isAtAny("unsigned", "zerofill")) {
      unsigned = true;
      zerofill |= sql.next().word().equals("zerofill");
    } else if (sql.take("character", "set") || sql.take("char", "set") || sql.take("charset")) {
      charset = Dialect.canonical(sql.name());
    } else if (sql.take("collate")) {
      collation = Dialect.canonical(sql.name());
    } else if (sql.take("binary")) {
      binaryCollation = true;
    } else if (sql.take("byte")) {
      charset = Dialect.BINARY;
    } else if (sql.take("ascii")) {
      charset = "latin1";
    } else if (sql.take("unicode")) {
      charset = "ucs2";
    } else {
      return sql.take("signed");
    }
    return true;
  }

  /** MariaDB's JSON is LONGTEXT with a check. */
  void noteJsonCheck() {
    checkedAsJson = true;
  }

  ColumnType type(String tableCollation) {
    if (checkedAsJson
        && base == BaseType.LONGTEXT
        && collation(tableCollation).equals("utf8mb4_bin")) {
      return ColumnType.of(BaseType.JSON, 0, 0, false);
    }
    int length = sizes.isEmpty() ? 0 : sizes.get(0);
    int scale = sizes.size() < 2 ? 0 : sizes.get(1);
    return switch (base.family()) {
      case INTEGER -> number(base, length == usualWidth() ? 0 : length, 0);
      case CLOCK -> ColumnType.of(base, 0, length, false);
      case TEXT -> string(length, collation(tableCollation));
      case BYTES -> string(length, Dialect.BINARY);
      case LABELS -> ColumnType.labelled(base, labels, collation(tableCollation));
      case GEOMETRY, OTHER ->
          switch (base) {
            case DECIMAL -> number(base, length == 0 ? 10 : length, scale);
            case FLOAT, DOUBLE ->
                sizes.size() == 1
                    ? number(length > FLOAT_BITS ? BaseType.DOUBLE : base, 0, 0)
                    : number(base, length, scale);
            case BIT, VECTOR -> ColumnType.of(base, Math.max(1, length), 0, false);
            case YEAR -> {
              if (length == 2) {
                throw new NotUnderstood("the type year(2)");
              }
              yield ColumnType.of(base, 0, 0, false);
            }
            default -> ColumnType.of(base, 0, 0, false);
          };
    };
  }

  private int usualWidth() {
    return SIGNED_WIDTHS.getOrDefault(base, 0) - (unsigned && base != BaseType.BIGINT ? 1 : 0);
  }

  private ColumnType number(BaseType type, int length, int scale) {
    return new ColumnType(type, length, scale, unsigned, zerofill, List.of(), "");
  }

  private ColumnType string(int length, String resolved) {
    if (!base.isLarge()) {
      boolean fixed = base == BaseType.CHAR || base == BaseType.BINARY;
      return ColumnType.text(
          fixed ? BaseType.CHAR : BaseType.VARCHAR, sizes.isEmpty() ? 1 : length, resolved);
    }
    long widest = sql.dialect().characterSet(Dialect.charsetOf(resolved)).widestCharacter();
    return ColumnType.text(
        length == 0
            ? BaseType.of(Family.TEXT, base.bytes())
            : BaseType.holding(Family.TEXT, length * widest),
        0,
        resolved);
  }

  private String collation(String inherited) {
    String resolved = sql.dialect().collation(charset, collation, inherited);
    return binaryCollation && !resolved.equals(Dialect.BINARY)
        ? Dialect.charsetOf(resolved) + "_bin"
        : resolved;
  }
}
