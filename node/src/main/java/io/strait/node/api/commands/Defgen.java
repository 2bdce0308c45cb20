package io.strait.node.api.commands;

import static java.util.stream.Collectors.joining;

import io.strait.config.Version;
import io.strait.config.api.Reply;
import io.strait.config.params.DefgenParams;
import io.strait.config.rules.TableRule;
import io.strait.node.cluster.process.Logins;
import io.strait.node.cluster.process.Services;
import io.strait.node.replication.load.RequiredTables;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.table.Selection;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.store.ParamStore;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * Describes source tables, for people and scripts. No process needs it: trails describe themselves.
 */
final class Defgen {
  private Defgen() {}

  static Reply run(Services services, String name) {
    ParamStore.Stored file = services.files().forStart(name);
    DefgenParams params = services.files().parse(file, DefgenParams.class);
    Logins logins = services.logins(services.catalog().read());
    String connection = logins.required(params.login(), file.content().connection());
    Selection selection =
        new Selection(params.tables().stream().map(TableRule::source).toList(), params.excluded());
    try (SourceDatabase source = services.openSource(logins.endpoint(connection, params.login()))) {
      List<TableDefinition> tables = source.define(selection);
      RequiredTables.requireTables(
          selection, tables.stream().map(TableDefinition::lineage).toList());
      List<String> lines = new ArrayList<>();
      lines.add("*+- Defgen of Strait " + Version.current() + ", Encoding UTF-8");
      lines.add("* Definitions created " + Instant.now().truncatedTo(ChronoUnit.SECONDS));
      lines.add("* Each column has its name, its kind, KEY or -, and its type on the source.");
      lines.add("Database type: " + source.describe());
      tables.stream()
          .sorted(Comparator.comparing(TableDefinition::name))
          .forEach(table -> describe(table, lines));
      return new Reply.Text(lines.stream().map(line -> onOneLine(line) + "\n").collect(joining()));
    }
  }

  private static void describe(TableDefinition table, List<String> lines) {
    lines.add("*");
    lines.add("Definition for table " + table.name());
    lines.add("Columns: " + table.columns().size());
    for (Column column : table.columns()) {
      lines.add(
          String.format(
              Locale.ROOT,
              "%-30s %-9s %-3s %s",
              TableName.readable(column.name()),
              column.type().kind(),
              table.key().contains(column.name()) ? "KEY" : "-",
              column.typeName()));
    }
    lines.add("End of definition");
  }

  /** A name or a value must not pass for a line of its own. */
  static String onOneLine(String text) {
    return text.replace("\n", "\\n").replace("\r", "\\r");
  }
}
