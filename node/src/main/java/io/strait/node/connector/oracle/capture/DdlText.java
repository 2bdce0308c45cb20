package io.strait.node.connector.oracle.capture;

import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Sorts DDL by its words. Debezium's parser fails on much routine DDL, so it is given only the
 * statements that may change a table's columns, key or name.
 */
final class DdlText {
  /** Texts and comments, in which a word is no keyword. */
  private static final String PROSE =
      "(?<![\\w$#])[nN]?[qQ]'(?s:\\[.*?\\]|\\{.*?\\}|\\(.*?\\)|<.*?>|(\\S).*?\\1)'|'[^']*'|--.*|(?s:/\\*.*?\\*/)";

  private static final Pattern QUOTED = Pattern.compile(PROSE + "|\"[^\"]*\"");
  private static final Pattern MISREAD =
      Pattern.compile(
          "(?i:(?<=\\s)IF\\s+EXISTS\\b|\\b(?:NUMBER|NUMERIC|DECIMAL|DEC)\\s*\\(\\s*\\*\\s*[,)]|\\bLONG\\s+RAW\\b"
              + "|(?<=[\\w\"$#]\\s{1,99})(?<!\\b(?:IS|NOT|ADD|MODIFY|COLUMN|TO|TABLE|UNUSED)\\s{1,99})JSON(?=\\s*(?:[,);]|$)|\\s+(?:NOT|NULL|DEFAULT)\\b)"
              + "|\"SYS\"\\.\"XMLTYPE\"|\\bSYS\\.XMLTYPE\\b)|"
              + QUOTED);
  private static final String NAME = "(\"[^\"]+\"|[\\p{L}\\w$#]+)";
  private static final Pattern EXCHANGED_WITH =
      Pattern.compile("(?i)\\bWITH\\s+TABLE\\b\\s*(?:" + NAME + "\\s*\\.\\s*)?" + NAME);

  /** These add or remove rows with no redo for them. */
  private static final Pattern MOVES_ROWS =
      Pattern.compile("\\b(TRUNCATE|DROP|EXCHANGE) (SUB)?PARTITIONS?\\b|\\bINCLUDING ROWS\\b");

  /** After these, a word that is not reserved is a column's name. */
  private static final String NO_TYPE =
      "(?! (N?(VAR)?CHAR(ACTER|2)?|NUMBER|NUMERIC|DEC(IMAL)?|(SMALL)?INT(EGER)?|FLOAT|REAL|DOUBLE|BINARY_\\w+|DATE|TIMESTAMP|INTERVAL|RAW|LONG|[BC]LOB|NCLOB|XMLTYPE|JSON|BOOLEAN|NOT|NULL|DEFAULT)\\b)";

  private static final Pattern MAY_CHANGE_COLUMNS =
      Pattern.compile(
          "(?<!\\bILM )\\bADD\\b(?! (CONSTRAINT|UNIQUE|CHECK|FOREIGN KEY|SUPPLEMENTAL LOG|VALUES|(SUB)?PARTITIONS?|OVERFLOW|CLUSTERING)\\b"
              + NO_TYPE
              + ")"
              + "|\\bMODIFY\\b(?! (CONSTRAINT|UNIQUE|DEFAULT ATTRIBUTES|LOB|(SUB)?PARTITIONS?|NONPARTITIONED|CLUSTERING)\\b"
              + NO_TYPE
              + ")"
              + "|\\bDROP( COLUMN\\b| ?\\()|\\bRENAME (COLUMN|TO)\\b|\\bSET UNUSED\\b|\\bROW ARCHIVAL\\b"
              + "|\\bDROP SUPPLEMENTAL LOG DATA\\b|^(?!.*\\bSUPPLEMENTAL LOG\\b).*\\bPRIMARY KEY\\b");

  private static final Pattern DROPS_UNUSED =
      Pattern.compile("\\bDROP (UNUSED COLUMNS|COLUMNS CONTINUE)\\b");

  /** The parser lacks these types. It is given each as a RAW of a size that no RAW can have. */
  private static final List<String> AS_RAW = List.of("long raw", "json");

  private static final int FIRST_IMPOSSIBLE_SIZE = 100_000;

  /** Ends the statement that stands in for one which drops unused columns. */
  static final String UNUSED_DROPPED = "/* unused columns dropped */ NOCACHE";

  /** A foreign key's table and parent, and whether it partitions by it or only cascades. */
  private static final String DEPENDENTS =
      """
      select f.owner, f.table_name, k.owner, k.table_name, case when p.table_name is null then 0 else 1 end
      from dba_constraints f
        join dba_constraints k on k.owner = f.r_owner and k.constraint_name = f.r_constraint_name
        left join dba_part_tables p on p.owner = f.owner and p.table_name = f.table_name
          and p.ref_ptn_constraint_name = f.constraint_name
      where f.constraint_type = 'R' and (f.delete_rule = 'CASCADE' or p.table_name is not null)""";

  private record Dependent(TableName child, TableName parent, boolean partitioned) {}

  private final String sql;
  private final String words;

  DdlText(String sql) {
    this.sql = sql;
    words =
        QUOTED
            .matcher(sql)
            .replaceAll(found -> found.group().matches("(?s)(--|/\\*).*") ? " " : " _ ")
            .toUpperCase(Locale.ROOT)
            .replaceAll("\\s+", " ")
            .strip();
  }

  /** In capitals, with one blank between them, and {@code _} for whatever was quoted. */
  String words() {
    return words;
  }

  boolean movesRows() {
    return words.startsWith("ALTER TABLE ") && MOVES_ROWS.matcher(words).find();
  }

  /** What the parser is to see of a statement about this table; empty if it means nothing here. */
  Optional<String> forParser(TableName table) {
    if (words.startsWith("TRUNCATE TABLE ")) {
      return Optional.of("TRUNCATE TABLE " + quoted(table));
    } else if (movesRows()) {
      return Optional.of(rewriting(table));
    } else if (words.startsWith("ALTER TABLE ") && DROPS_UNUSED.matcher(words).find()) {
      return Optional.of("ALTER TABLE " + quoted(table) + " " + UNUSED_DROPPED);
    }
    boolean parsed =
        words.startsWith("ALTER TABLE ")
            ? MAY_CHANGE_COLUMNS.matcher(words).find()
            : words.matches("((CREATE|DROP) TABLE|RENAME) .*");
    return parsed
        ? Optional.of(
            MISREAD
                .matcher(sql)
                .replaceAll(found -> Matcher.quoteReplacement(readable(found.group()))))
        : Optional.empty();
  }

  /** The parser lacks IF EXISTS and some names of types, and drops the scale of NUMBER(*,2). */
  private static String readable(String found) {
    String lower = found.toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
    if (QUOTED.matcher(found).matches()) {
      return found;
    } else if (lower.contains("*")) {
      return lower.endsWith(",") ? "NUMBER(38," : "NUMBER";
    } else if (AS_RAW.contains(lower)) {
      return "RAW(" + (FIRST_IMPOSSIBLE_SIZE + AS_RAW.indexOf(lower)) + ")";
    }
    return lower.startsWith("if") ? "" : "XMLTYPE";
  }

  /** In lower case, as the statement had it. The parser gives no name for an object type. */
  static String typeOf(ConnectorRecord.Parsed column) {
    return column.size() >= FIRST_IMPOSSIBLE_SIZE
        ? AS_RAW.get(column.size() - FIRST_IMPOSSIBLE_SIZE)
        : Objects.toString(column.type(), "object").toLowerCase(Locale.ROOT);
  }

  /** A statement that the parser takes, and after which the table is reloaded. */
  static String rewriting(TableName table) {
    return "ALTER TABLE " + quoted(table) + " TRUNCATE PARTITION P";
  }

  /**
   * The other captured tables whose rows a statement about this one has changed with no redo. This
   * one need not be captured. The session is asked only if the statement can have changed any.
   */
  List<TableName> othersRewritten(TableName table, Collection<TableName> captured, Connection open)
      throws SQLException {
    boolean cascades = words.matches(".*\\bCASCADE\\b.*");
    if (!movesRows() && !(cascades && words.startsWith("TRUNCATE TABLE "))) {
      return List.of();
    }
    List<Dependent> dependents =
        Sql.list(
            open,
            DEPENDENTS,
            row ->
                new Dependent(
                    new TableName(row.getString(1), row.getString(2)),
                    new TableName(row.getString(3), row.getString(4)),
                    row.getInt(5) == 1));
    Set<TableName> changed = new HashSet<>(Set.of(table));
    Stream.concat(captured.stream(), dependents.stream().map(Dependent::parent))
        .filter(exchanged())
        .forEach(changed::add);
    for (boolean grown = true; grown; ) {
      grown =
          changed.addAll(
              dependents.stream()
                  .filter(
                      each -> (cascades || each.partitioned()) && changed.contains(each.parent()))
                  .map(Dependent::child)
                  .toList());
    }
    return captured.stream().filter(each -> changed.contains(each) && !each.equals(table)).toList();
  }

  /** The log does not say which schema a bare name was looked up in, so it stands for any. */
  private Predicate<TableName> exchanged() {
    Matcher with =
        EXCHANGED_WITH.matcher(
            QUOTED.matcher(sql).replaceAll(found -> found.group().startsWith("\"") ? "$0" : " "));
    if (!with.find()) {
      return any -> false;
    }
    String schema = with.group(1);
    String name = stored(with.group(2));
    return table ->
        table.name().equals(name) && (schema == null || table.schema().equals(stored(schema)));
  }

  /** A name as the dictionary has it. */
  static String stored(String name) {
    return name.startsWith("\"")
        ? name.substring(1, name.length() - 1)
        : name.toUpperCase(Locale.ROOT);
  }

  private static String quoted(TableName table) {
    return new OracleVendor().quote(table);
  }
}
