package io.strait.node.replication.transform.expression;

import io.strait.config.expression.Expression;
import io.strait.config.expression.ExpressionParser;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table with a column of each sort, and changes to it. */
final class Sample {
  static final String NULL = "NULL";
  static final String MISSING = "MISSING";

  private static final Map<String, String> ROW =
      Map.ofEntries(
          Map.entry("id", "104"),
          Map.entry("name", "Jo"),
          Map.entry("price", "10.50"),
          Map.entry("code", "ab  "),
          Map.entry("active", "t"),
          Map.entry("born", "1981-03-04"),
          Map.entry("seen", "2021-03-14 02:30:00.5+00"),
          Map.entry("photo", "\\x00ff41"),
          Map.entry("never", "0000-00-00"),
          Map.entry("nothing", NULL),
          Map.entry("gone", MISSING));

  static final TableDefinition TABLE =
      table(
          List.of(
              Column.computed("id", DataType.of(Kind.INT32), true),
              column("name", Kind.TEXT),
              column("price", Kind.DECIMAL),
              column("code", Kind.CHAR),
              column("active", Kind.BOOLEAN),
              column("born", Kind.DATE),
              column("seen", Kind.INSTANT),
              column("photo", Kind.BYTES),
              column("never", Kind.DATE),
              column("nothing", Kind.TEXT),
              column("gone", Kind.TEXT)),
          List.of("id"));
  static final Compiler COMPILER = compiler(TABLE, List.of());
  static final Context INSERT =
      context(Entry.Operation.INSERT, null, row(Map.of()), Context.Image.AFTER);

  private Sample() {}

  static TableDefinition table(List<Column> columns, List<String> key) {
    return new TableDefinition(
        new TableName("shop", "customer"),
        "postgresql",
        "one",
        1,
        TableDefinition.Encoding.TEXT,
        columns,
        List.of(),
        List.of("total"),
        key);
  }

  static Column column(String name, Kind kind) {
    return Column.computed(name, DataType.of(kind), false);
  }

  static Compiler compiler(TableDefinition table, List<String> keyColumns) {
    return new Compiler(table, new Environment("del1", "replicat", keyColumns, Set.of("zip")));
  }

  /** The usual row, but for these values. */
  static Row row(Map<String, String> others) {
    var row = new RowBuilder(64);
    for (Column column : TABLE.columns()) {
      String text = others.getOrDefault(column.name(), ROW.getOrDefault(column.name(), NULL));
      switch (text) {
        case NULL -> row.mark(Row.NULL);
        case MISSING -> row.mark(Row.ABSENT);
        default -> row.text(text);
      }
    }
    return row.build();
  }

  static Context context(
      Entry.Operation operation, @Nullable Row before, @Nullable Row after, Context.Image image) {
    return new Context(
        new Entry.RowChange(
            TABLE, operation, before, after, Map.of("tk-origin", "orders", "bytes", "\\x00ff")),
        image,
        new Place(new Entry.Begin(9001, 1_615_689_000_250_000L, 77, ""), 12, 3, 2),
        new LastError(1403, "no row"),
        Map.of("zip", Map.of("city", Value.of("Lund"))));
  }

  static Expression parse(String text) {
    var in = new Cursor(new Source("a.prm", 1, text));
    Expression expression = ExpressionParser.value(in, false);
    in.endStatement();
    return expression;
  }

  static String result(String expression, Context context) {
    return shown(COMPILER.compile(parse(expression), null).evaluate(context));
  }

  static String shown(Value value) {
    return value.isPresent() ? value.text() : value.state().name();
  }
}
