package io.strait.node.connector.debezium.connect;

import io.debezium.relational.Column;
import io.debezium.relational.Table;
import io.debezium.relational.Tables;
import io.debezium.relational.ddl.DdlParser;
import io.debezium.relational.ddl.DdlParserListener;
import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.debezium.DdlParsing;
import io.strait.persistence.change.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Applies one statement to a model that has only the table which it is about. */
public final class TableParser implements DdlParsing {
  private static final String CATALOG = "SOURCE";

  @Override
  public Optional<ConnectorRecord.Statement> parse(
      String parserClass, CapturedTable table, String sql) {
    // Debezium folds names in the default locale, which must not make a dotted capital of an i.
    Locale.setDefault(Locale.ROOT);
    DdlParser parser;
    try {
      parser =
          Class.forName(parserClass).asSubclass(DdlParser.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Debezium is missing from lib/on-demand", e);
    }
    Tables tables = new Tables();
    tables.overwriteTable(GivenTables.model(CATALOG, table));
    parser.setCurrentDatabase(CATALOG);
    parser.setCurrentSchema(table.name().schema());
    List<DdlParserListener.Event> events = new ArrayList<>();
    try {
      parser
          .parse(sql, tables)
          .getEventsByDatabase(
              (String database, List<DdlParserListener.Event> some) -> events.addAll(some));
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          String.valueOf(e.getMessage()).lines().findFirst().orElse(""), e);
    }
    for (DdlParserListener.Event event : events) {
      if (event instanceof DdlParserListener.TableDroppedEvent) {
        return Optional.of(
            new ConnectorRecord.Statement(sql, table.name().name(), List.of(), List.of()));
      } else if (event instanceof DdlParserListener.TableAlteredEvent altered) {
        Table now = tables.forTable(altered.tableId());
        return Optional.of(
            new ConnectorRecord.Statement(
                sql,
                now.id().table(),
                now.columns().stream().map(TableParser::parsed).toList(),
                now.primaryKeyColumnNames()));
      }
    }
    return Optional.empty();
  }

  private static ConnectorRecord.Parsed parsed(Column column) {
    return new ConnectorRecord.Parsed(
        column.name(),
        column.typeName(),
        column.length() == Column.UNSET_INT_VALUE ? DataType.UNSIZED : column.length(),
        column.scale().orElse(DataType.UNSIZED),
        !column.isOptional(),
        column.defaultValueExpression().orElse(null));
  }
}
