package io.strait.node.connector.oracle.capture;

import static java.util.stream.Collectors.toSet;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.debezium.DdlParsing;
import io.strait.node.connector.debezium.SourceLog;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Applies the redo's DDL to a captured table, with Debezium's parser. */
final class RedoDdl {
  private static final String PARSER = "io.debezium.connector.oracle.antlr.OracleDdlParser";
  private static final Pattern DEFAULTS_COLUMN = Pattern.compile("SYS_NC\\d+\\$");

  static Optional<SourceLog.Altered> apply(CapturedTable table, String sql, RedoObjects objects) {
    Optional<ConnectorRecord.Statement> parsed;
    try {
      parsed =
          new DdlText(sql)
              .forParser(table.name())
              .flatMap(text -> DdlParsing.load().parse(PARSER, table, text));
    } catch (IllegalArgumentException e) {
      throw new Fault(
          Code.SCHEMA_CHANGED,
          Fault.sentence(
              "Table " + table.name() + " had DDL that cannot be parsed: " + e.getMessage()),
          table.howToReload());
    }
    return parsed.flatMap(
        statement ->
            Statements.apply(table, statement, column -> objects.isLongToday(table, column))
                .map(altered -> withHiddenColumn(table, statement, altered, objects)));
  }

  /**
   * Whether it is the hidden column that says which rows have their own value of a column with a
   * default.
   */
  static boolean marksDefaults(CapturedTable.Field field) {
    return field.hidden()
        && !field.column().generated()
        && field.column().typeName().startsWith("raw")
        && DEFAULTS_COLUMN.matcher(field.name()).matches();
  }

  /** Oracle adds that column before a nullable one with a default, and the redo counts it. */
  private static SourceLog.Altered withHiddenColumn(
      CapturedTable was,
      ConnectorRecord.Statement statement,
      SourceLog.Altered altered,
      RedoObjects objects) {
    CapturedTable now = altered.table();
    Set<String> known = was.fields().stream().map(CapturedTable.Field::name).collect(toSet());
    Optional<String> defaulted =
        statement.columns().stream()
            .filter(
                column ->
                    !known.contains(column.name())
                        && !column.notNull()
                        && column.byDefault() != null)
            .map(ConnectorRecord.Parsed::name)
            .findFirst();
    if (now.fields().size() <= was.fields().size() || defaulted.isEmpty()) {
      return altered;
    }
    List<String> today = objects.columnsToday(now).stream().map(RedoObjects.Stored::name).toList();
    Optional<String> hidden =
        today.stream()
            .filter(name -> DEFAULTS_COLUMN.matcher(name).matches() && !known.contains(name))
            .findFirst();
    if (hidden.isEmpty()) {
      return altered;
    }
    // It comes before the first new column that it precedes today. With none, it is a later
    // statement's.
    List<CapturedTable.Field> fields = new ArrayList<>(now.fields());
    for (int i = was.fields().size(); i < fields.size(); i++) {
      int place = today.indexOf(fields.get(i).name());
      if (place > today.indexOf(hidden.get())
          || (place < 0 && fields.get(i).name().equals(defaulted.get()))) {
        fields.add(
            i,
            CapturedTable.Field.of(
                    hidden.get(), "raw(126)", DataType.of(DataType.Kind.BYTES), false, false)
                .unlogged(false, true));
        break;
      }
    }
    return new SourceLog.Altered(
        new CapturedTable(now.id(), now.name(), fields, now.key(), now.via(), now.since()),
        altered.alterations());
  }

  private RedoDdl() {}
}
