package io.strait.node.connector.jdbc.rules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.node.connector.mysql.capture.MySqlIdiom;
import io.strait.node.spi.table.SqlIdiom;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.jooq.SQLDialect;
import org.junit.jupiter.api.Test;

class SqlTranslatorTest {
  private static final SqlTranslator.Names LOWER_CASE =
      new SqlTranslator.Names() {
        @Override
        public Optional<TableName> table(String schema, String name) {
          return Optional.of(new TableName("app", other(name)))
              .filter(any -> schema.equals("shop"));
        }

        @Override
        public String other(String name) {
          return name.toLowerCase(Locale.ROOT);
        }
      };

  private final SqlTranslator fromMySql = new SqlTranslator(new MySqlIdiom(), SQLDialect.POSTGRES);

  @Test
  void whatMeansSomethingElseOnTheTargetIsRewritten() {
    assertThat(fromMySql.expression("`A` / 2", LOWER_CASE)).isEqualTo("((\"a\" * 1.0) / 2)");
    assertThat(fromMySql.expression("length(`a`)", LOWER_CASE)).isEqualTo("octet_length(\"a\")");
    assertThat(fromMySql.expression("cast(`a` as char charset utf8mb4)", LOWER_CASE))
        .isEqualTo("cast(\"a\" as varchar)");
    assertThat(fromMySql.query("select `shop`.`T`.`a` from `shop`.`T`", LOWER_CASE))
        .isEqualTo("select \"app\".\"t\".\"a\" from \"app\".\"t\"");
  }

  @Test
  void whatWouldGiveOtherResultsIsRefused() {
    for (String sql :
        List.of(
            "greatest(`a`, 1) > 0",
            "`a` like 'x%'",
            "`a` regexp 'x'",
            "`a` div 2 = 1",
            "`a` in (select `b` from `t` order by `b` limit 1)",
            "@a = 1",
            "`a` ^ 2 = 1",
            "0x41 = `a`")) {
      assertThatThrownBy(() -> fromMySql.condition(sql, LOWER_CASE), "%s", sql)
          .isInstanceOf(SqlTranslator.Untranslatable.class);
    }
    assertThatThrownBy(
            () ->
                new SqlTranslator(
                        SqlIdiom.of(Flavor.POSTGRESQL, Map.of(), Set.of()), SQLDialect.MARIADB)
                    .expression("concat(a, b)", LOWER_CASE))
        .hasMessageContaining("CONCAT");
  }

  @Test
  void anyTextStaysText() {
    Random random = new Random(17);
    for (int i = 0; i < 300; i++) {
      String text =
          random
              .ints(random.nextInt(8), 0, 14)
              .mapToObj(at -> "'\\\"`;-/*?{}:é$".substring(at, at + 1))
              .collect(joining());
      String literal =
          "_utf8mb4'"
              + text.replace("\\", "\\\\").replace("'", random.nextBoolean() ? "\\'" : "''")
              + "'";

      assertThat(fromMySql.expression(literal, LOWER_CASE))
          .isEqualTo("'" + text.replace("'", "''") + "'");
    }
  }
}
