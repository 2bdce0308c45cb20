package io.strait.node.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.persistence.journal.Journal;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class JournalSchemaTest {
  private static final Pattern TABLE = Pattern.compile("(?ms)^create table (\\w+) \\((.*?)\\);$");
  private static final Pattern COLUMN =
      Pattern.compile("(?m)^ *(?!primary key|unique \\(|foreign key)(\\w+) ");

  /**
   * Of Oracle's reserved words, those that PostgreSQL and SQLite take as names. Its grammar lets
   * some through.
   */
  private static final List<String> RESERVED =
      List.of(
          """
          access audit cluster comment compress connect current date decimal exclusive file float identified immediate \
          increment initial integer level lock long maxextents minus mode modify noaudit nowait number offline online \
          option prior privileges public raw rename resource revoke row rowid rownum rows session share size start \
          successful synonym sysdate trigger uid validate view whenever"""
              .split(" "));

  static Map<String, List<String>> tablesOf(String dialect) {
    try {
      StringBuilder scripts = new StringBuilder();
      for (int n = 1; Journal.class.getResource(dialect + "/" + n + ".sql") != null; n++) {
        try (InputStream script = Journal.class.getResourceAsStream(dialect + "/" + n + ".sql")) {
          scripts.append(new String(script.readAllBytes(), UTF_8));
        }
      }
      return TABLE
          .matcher(scripts)
          .results()
          .collect(
              Collectors.toMap(
                  table -> table.group(1),
                  table ->
                      COLUMN
                          .matcher(table.group(2))
                          .results()
                          .map(column -> column.group(1))
                          .toList()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void everyDialectHasTheSameTablesAndColumns() {
    Map<String, List<String>> tables = tablesOf("postgresql");

    assertThat(tables).containsEntry("credential", List.of("alias", "sealed"));
    assertThat(tablesOf("sqlite")).containsExactlyInAnyOrderEntriesOf(tables);
    assertThat(tablesOf("oracle")).containsExactlyInAnyOrderEntriesOf(tables);
  }

  @Test
  void noNameIsReservedOnOracle() {
    Map<String, List<String>> tables = tablesOf("oracle");

    assertThat(tables.keySet()).doesNotContainAnyElementsOf(RESERVED);
    assertThat(tables.values().stream().flatMap(List::stream))
        .doesNotContainAnyElementsOf(RESERVED);
  }
}
