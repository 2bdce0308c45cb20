package io.strait.node.connector.mysql.capture.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.mysql.capture.binlog.ByteCursor;
import io.strait.node.connector.mysql.capture.binlog.GroupReader;
import io.strait.node.connector.mysql.capture.binlog.LogEvent;
import io.strait.node.connector.mysql.capture.binlog.LogFaults;
import io.strait.node.connector.mysql.capture.ddl.BaseType;
import io.strait.node.connector.mysql.capture.ddl.BaseType.Family;
import io.strait.node.connector.mysql.capture.ddl.ColumnType;
import io.strait.node.connector.mysql.capture.ddl.Dialect;
import io.strait.node.connector.mysql.capture.ddl.SourceColumn;
import io.strait.node.connector.mysql.capture.ddl.SourceTable;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The description of a table that precedes its rows in the log. */
public final class TableMapEvent {
  private static final int SIGNEDNESS = 1;
  private static final int USUAL_COLLATION = 2;
  private static final int COLLATIONS = 3;
  private static final int NAMES = 4;
  private static final int SET_LABELS = 5;
  private static final int ENUM_LABELS = 6;
  private static final int KEY = 8;
  private static final int KEY_WITH_PREFIXES = 9;
  private static final int USUAL_LABEL_COLLATION = 10;
  private static final int LABEL_COLLATIONS = 11;

  /** The columns behind MariaDB's long unique keys and MySQL's indexes on expressions. */
  private static final Pattern HIDDEN = Pattern.compile("DB_ROW_HASH_\\d+|!hidden!.*");

  /**
   * A column as the rows hold it.
   *
   * @param prefixBytes those of its length, or all of an ENUM's or a SET's
   */
  record Stored(SourceColumn column, int prefixBytes, boolean compressed, boolean hidden) {}

  private final Dialect dialect;
  private final Encodings encodings;
  private final TableName name;
  private final Map<Integer, ByteCursor> extras = new HashMap<>();
  private final List<Stored> columns = new ArrayList<>();
  private final List<String> key = new ArrayList<>();
  private final Supplier<String> textCollations;
  private final Supplier<String> labelCollations;
  private int signs;
  private int numbers;

  public static TableName nameIn(LogEvent event, Dialect dialect) {
    TableName logged = GroupReader.tableOf(event.body());
    return dialect.table(logged.schema(), logged.name());
  }

  public TableMapEvent(LogEvent event, Dialect dialect, Encodings encodings) {
    this.dialect = dialect;
    this.encodings = encodings;
    name = nameIn(event, dialect);
    ByteCursor in = event.body();
    GroupReader.tableOf(in);
    byte[] types = in.copy(in.packed());
    ByteCursor sizes = in.slice(in.packed());
    BitSet nullable = BitSet.valueOf(in.copy((types.length + 7) / 8));
    while (in.left() > 0) {
      extras.put(in.octet(), in.slice(in.packed()));
    }
    if (!extras.containsKey(NAMES)) {
      throw LogFaults.unreadable(
          "rows of " + name + " without the names of their columns",
          "Set binlog_row_metadata to FULL.");
    }
    textCollations = collations(USUAL_COLLATION, COLLATIONS);
    labelCollations = collations(USUAL_LABEL_COLLATION, LABEL_COLLATIONS);
    for (int i = 0; i < types.length; i++) {
      String column = extra(NAMES).text(extra(NAMES).packed());
      columns.add(stored(column, types[i] & 0xFF, sizes, !nullable.get(i)));
    }
    boolean prefixed = extras.containsKey(KEY_WITH_PREFIXES);
    for (ByteCursor parts = extra(prefixed ? KEY_WITH_PREFIXES : KEY); parts.left() > 0; ) {
      key.add(columns.get(parts.packed()).column().name());
      if (prefixed) {
        parts.packed();
      }
    }
  }

  /** What can be said of the table from this alone. */
  public SourceTable table() {
    return SourceTable.logged(0, name, visible(), key);
  }

  boolean isOfMariaDb() {
    return dialect.mariaDb();
  }

  /** MariaDB keeps a sequence as a table of one row. */
  public boolean isOfSequence() {
    return columns.get(0).column().name().equals("next_not_cached_value");
  }

  public boolean fits(SourceTable table) {
    List<SourceColumn> logged =
        visible().stream().filter(column -> !table.hidesPeriodColumn(column.name())).toList();
    return logged.size() == table.columns().size()
        && IntStream.range(0, logged.size())
            .allMatch(
                i ->
                    logged.get(i).name().equals(table.columns().get(i).name())
                        && table.columns().get(i).type().isLoggedAs(logged.get(i).type()));
  }

  List<Stored> columns() {
    return columns;
  }

  private List<SourceColumn> visible() {
    return columns.stream().filter(stored -> !stored.hidden()).map(Stored::column).toList();
  }

  private Stored stored(String column, int code, ByteCursor sizes, boolean notNull) {
    int prefixBytes = 0;
    ColumnType type =
        switch (code) {
          case 1 -> number(BaseType.TINYINT, 0, 0);
          case 2 -> number(BaseType.SMALLINT, 0, 0);
          case 9 -> number(BaseType.MEDIUMINT, 0, 0);
          case 3 -> number(BaseType.INT, 0, 0);
          case 8 -> number(BaseType.BIGINT, 0, 0);
          case 4, 5 -> number(sizes.octet() == 4 ? BaseType.FLOAT : BaseType.DOUBLE, 0, 0);
          case 246 -> number(BaseType.DECIMAL, sizes.octet(), sizes.octet());
          case 13 -> number(BaseType.YEAR, 0, 0);
          case 16 -> ColumnType.of(BaseType.BIT, sizes.octet() + 8 * sizes.octet(), 0, false);
          case 10 -> ColumnType.of(BaseType.DATE, 0, 0, false);
          case 17 -> ColumnType.of(BaseType.TIMESTAMP, 0, sizes.octet(), false);
          case 18 -> ColumnType.of(BaseType.DATETIME, 0, sizes.octet(), false);
          case 19 -> ColumnType.of(BaseType.TIME, 0, sizes.octet(), false);
          case 15, 141 -> {
            int bytes = (int) sizes.number(2);
            prefixBytes = bytes < 256 ? 1 : 2;
            yield text(BaseType.VARCHAR, code == 15 ? bytes : bytes - 1);
          }
          case 254 -> {
            // The real type, with two more bits of the length inverted in it.
            int real = sizes.octet();
            int bytes = sizes.octet() | (~real & 0x30) << 4;
            boolean labelled = real == 247 || real == 248;
            prefixBytes = labelled ? bytes : bytes < 256 ? 1 : 2;
            yield labelled
                ? labelled(real == 247 ? BaseType.ENUM : BaseType.SET)
                : text(BaseType.CHAR, bytes);
          }
          case 252, 140 -> {
            prefixBytes = sizes.octet();
            yield text(BaseType.of(Family.TEXT, prefixBytes), 0);
          }
          case 245, 255, 242 -> {
            prefixBytes = sizes.octet();
            if (code == 242 || (code == 255 && dialect.mariaDb())) {
              String unusedCollation = textCollations.get();
            }
            yield ColumnType.of(
                code == 245 ? BaseType.JSON : code == 255 ? BaseType.GEOMETRY : BaseType.VECTOR,
                0,
                0,
                false);
          }
          default ->
              throw LogFaults.unreadable(
                  "rows of "
                      + name
                      + " whose column "
                      + TableName.readable(column)
                      + " has the obsolete or unknown type "
                      + code,
                  "For a time in an old format, set mysql56_temporal_format to ON and run ALTER TABLE with FORCE.");
        };
    return new Stored(
        SourceColumn.logged(column, type, notNull),
        prefixBytes,
        code == 140 || code == 141,
        HIDDEN.matcher(column).matches());
  }

  private ColumnType number(BaseType base, int precision, int scale) {
    signs = numbers++ % 8 == 0 ? extra(SIGNEDNESS).octet() : signs << 1;
    return ColumnType.of(base, precision, scale, (signs & 0x80) != 0 && base != BaseType.YEAR);
  }

  private ColumnType text(BaseType base, int bytes) {
    String collation = textCollations.get();
    return ColumnType.text(
        base,
        bytes / dialect.characterSet(Dialect.charsetOf(collation)).widestCharacter(),
        collation);
  }

  private ColumnType labelled(BaseType base) {
    String collation = labelCollations.get();
    ByteCursor in = extra(base == BaseType.ENUM ? ENUM_LABELS : SET_LABELS);
    List<String> labels = new ArrayList<>();
    for (int left = in.packed(); left > 0; left--) {
      labels.add(
          new String(
              encodings.statement(in.copy(in.packed()), Dialect.charsetOf(collation)), UTF_8));
    }
    return ColumnType.labelled(base, labels, collation);
  }

  /** The log has either one for each column, or a usual one and the exceptions to it. */
  private Supplier<String> collations(int usualField, int listField) {
    if (!extras.containsKey(usualField)) {
      return () -> dialect.collation(extra(listField).packed());
    }
    ByteCursor in = extra(usualField);
    int usual = in.packed();
    Map<Integer, Integer> exceptions = new HashMap<>();
    while (in.left() > 0) {
      exceptions.put(in.packed(), in.packed());
    }
    AtomicInteger next = new AtomicInteger();
    return () -> dialect.collation(exceptions.getOrDefault(next.getAndIncrement(), usual));
  }

  private ByteCursor extra(int field) {
    return extras.getOrDefault(field, new ByteCursor(new byte[0], 0, 0));
  }
}
