package io.strait.node.connector.mysql.capture;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.mysql.session.Grants;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.table.Rule;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Reads the rules of tables, and the views and stored programs of their databases. */
record MySqlRules(MySqlServer server) {
  /**
   * Kind, name, and the table of a trigger or the query of a view. Triggers of one event run in the
   * order in which they were made.
   */
  private static final String OBJECTS =
      """
      select lower(routine_type), routine_name, '', 0 from information_schema.routines where routine_schema = ?
      union all select 'view', table_name, view_definition, 0 from information_schema.views where table_schema = ?
      union all select 'trigger', trigger_name, event_object_table, action_order from information_schema.triggers where trigger_schema = ?
      union all select 'event', event_name, '', 0 from information_schema.events where event_schema = ?
      order by 4, 2""";

  /** The server hides what a login has no right to, and gives no error. */
  private static final List<Map.Entry<String, String>> RIGHTS =
      List.of(
          Map.entry("TRIGGER", "triggers"),
          Map.entry("EVENT", "events"),
          Map.entry("EXECUTE", "routines"),
          Map.entry("SHOW VIEW", "view definitions"));

  private static final Set<Integer> DENIED = Set.of(1044, 1142, 1227, 1305);

  private record Listed(String kind, TableName name, String detail) {}

  List<Rule> of(Set<TableName> tables) {
    List<Rule> rules = new ArrayList<>();
    for (TableName name : new TreeSet<>(tables)) {
      String shown = server.catalog().shown(name);
      server.catalog().table(name).ifPresent(table -> rules.addAll(TableRules.of(table, shown)));
    }
    JdbcSession session = server.session();
    Grants grants = Grants.of(session);
    for (String schema : new TreeSet<>(CutoverDatabase.schemasOf(tables))) {
      for (Listed each :
          session.call(
              open ->
                  Sql.list(
                      open,
                      OBJECTS,
                      row ->
                          new Listed(
                              row.getString(1),
                              new TableName(schema, row.getString(2)),
                              Sql.orEmpty(row, 3)),
                      schema,
                      schema,
                      schema,
                      schema))) {
        TableName table =
            each.kind().equals("trigger") ? new TableName(schema, each.detail()) : each.name();
        if (!MySqlCatalog.isReserved(each.name())
            && (!each.kind().equals("trigger") || tables.contains(table))) {
          rules.add(rule(each, table));
        }
      }
      List<Map.Entry<String, String>> lacking =
          RIGHTS.stream()
              .filter(right -> !grants.allow(right.getKey(), new TableName(schema, "*")))
              .toList();
      if (!lacking.isEmpty()) {
        rules.add(
            new Rule.Unseen(
                new TableName(schema, ""),
                lacking.stream().map(Map.Entry::getValue).collect(joining(", ")),
                "GRANT "
                    + lacking.stream().map(Map.Entry::getKey).collect(joining(", "))
                    + " ON "
                    + session.vendor().quote(schema)
                    + ".* to it."));
      }
    }
    return rules;
  }

  private Rule rule(Listed listed, TableName table) {
    List<String> creation = server.session().call(open -> creation(open, listed));
    String kind = listed.kind();
    String name = listed.name().name();
    return kind.equals("view")
        ? new Rule.View(table, listed.detail(), creation)
        : new Rule.Program(
            table,
            kind,
            name,
            creation,
            List.of("drop " + kind + " if exists " + server.session().vendor().quote(name)),
            kind.equals("trigger") || kind.equals("event"));
  }

  /** Empty if the login may not see its text. */
  private List<String> creation(Connection open, Listed listed) throws SQLException {
    boolean isView = listed.kind().equals("view");
    int column = isView ? 2 : listed.kind().equals("event") ? 4 : 3;
    try {
      return Sql.first(
              open,
              "show create " + listed.kind() + " " + server.session().vendor().quote(listed.name()),
              row -> {
                String statement = row.getString(column);
                return statement == null
                    ? List.<String>of()
                    : isView
                        ? List.of(statement)
                        : List.of("set session sql_mode = '" + row.getString(2) + "'", statement);
              })
          .orElse(List.of());
    } catch (SQLException e) {
      if (DENIED.contains(e.getErrorCode())) {
        return List.of();
      }
      throw e;
    }
  }
}
