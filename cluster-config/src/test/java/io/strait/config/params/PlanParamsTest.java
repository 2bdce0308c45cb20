package io.strait.config.params;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.rules.Retention;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlanParamsTest {
  private static PlanParams plan(String body) {
    return (PlanParams) ParamsParser.parse("p.prm", "PLAN p\nUSERIDALIAS dw\n" + body);
  }

  private static String example(String page, String first) throws IOException {
    String text = Files.readString(Path.of("../docs", page));
    int start = text.indexOf("```\n" + first) + 4;
    return text.substring(start, text.indexOf("```", start));
  }

  @Test
  void theManualsExampleReadsTheSameHoweverItIsTyped() throws IOException {
    String text = example("plans.md", "-- nightly.prm");
    ParamsParser.Checked checked = ParamsParser.check("nightly.prm", text);
    assertThat(checked.notes()).isEmpty();
    assertThat(((PlanParams) checked.params()).root().steps().map(PlanParams.Step::name))
        .containsExactly("find_day", "customers", "products", "prices", "clear", "facts", "alert");
    String retyped =
        text.replace("STEP ", "step\t")
            .replace(", SQL", "\n\n  sql")
            .replace("PARALLEL", "Parallel")
            .replace("Europe/Paris", "'europe/paris'")
            .replace("\n", "\r\n");
    assertThat(ParamsParser.parse("nightly.prm", retyped)).isEqualTo(checked.params());
  }

  @Test
  void theManualsOtherExamplesAreValid() throws IOException {
    for (String text :
        List.of(
            example("plans.md", "-- sync.prm"),
            example("mapping-sources.md", "-- prices.prm"),
            example("mapping-sources.md", "-- parts.prm"),
            example("warehouse.md", "MAPPING customer_history"))) {
      String name = text.replaceFirst("(?s).*?(?:PLAN|MAPPING) (\\w+).*", "$1.prm");
      assertThat(ParamsParser.check(name, text).notes()).isEmpty();
    }
  }

  @Test
  void sqlStaysAsItIsWritten() {
    String sql =
        "update t set password = ';', b = $$it's #x;$$ -- no end;\n where\ninclude & 1 = 1";
    assertThat(plan("STEP a, SQL " + sql + ";\nSTEP b, MAPPING m").root().parts().get(0))
        .isEqualTo(new PlanParams.Step("a", null, new PlanParams.RunSql(null, null, sql)));
  }

  @Test
  void aWaitIsForASubscriberOrAProcess() {
    assertThat(
            plan("STEP a, WAIT dw.j.Mart\nstep b wait rep timeout 90\nSTEP c, WAIT SUBSCRIBER dw.j.s, TIMEOUT 2 MINUTES")
                .root()
                .steps()
                .map(step -> step.action().toString()))
        .containsExactly(
            "AwaitChanges[subscriber=dw.j.Mart, timeout=null]",
            "AwaitProcess[process=rep, timeout=PT1M30S]",
            "AwaitChanges[subscriber=dw.j.s, timeout=PT2M]");
    assertThatThrownBy(() -> plan("STEP a, WAIT dw.j"))
        .hasMessageContaining("write connection.journal.subscriber");
    assertThatThrownBy(() -> ParamsParser.parse("p.prm", "PLAN p\nSTEP a, IF (1 = 1), PLAN q"))
        .hasMessageContaining("has no database");
  }

  @Test
  void aMistakeIsNamedWithItsPlace() {
    Map.of(
            "",
            "the plan has no step",
            "STEP a, MAPPING m\nSTEP A, MAPPING m",
            "4:6: a step above has this name",
            "PARALLEL\nSTEP a, MAPPING m",
            "3:1: a PARALLEL block never ends",
            "PARALLEL\nSTEP a, MAPPING m\nENDSERIAL",
            "write ENDPARALLEL",
            "ONFAILURE",
            "below the steps that may fail",
            "STEP a, SQL select 1",
            "no semicolon",
            "STEP a, SET x, MAPPING m",
            "only before SQL",
            "SERIAL\n".repeat(17),
            "nest more than 16",
            "SCHEDULE AT 24:00",
            "no time of day",
            "SCHEDULE AT 1:00, TIMEZONE Mars",
            "no such time zone")
        .forEach((body, error) -> assertThatThrownBy(() -> plan(body)).hasMessageContaining(error));
  }

  private static Instant latest(String schedule, String now) {
    return plan("STEP a, MAPPING m\nSCHEDULE " + schedule)
        .schedules()
        .get(0)
        .latest(Instant.parse(now));
  }

  @Test
  void aScheduleGivesEachDayOneTimeWhateverTheClocksDo() {
    String paris = "AT 2:30, TIMEZONE Europe/Paris";
    assertThat(latest(paris, "2026-03-29T12:00:00Z")).isEqualTo("2026-03-29T01:30:00Z");
    assertThat(latest(paris, "2026-10-25T00:45:00Z"))
        .isEqualTo(latest(paris, "2026-10-25T01:45:00Z"))
        .isEqualTo("2026-10-25T00:30:00Z");
    assertThat(latest("AT 23:00, ON 31", "2026-03-05T00:00:00Z")).isEqualTo("2026-02-28T23:00:00Z");
    assertThat(latest("AT 09:00 ON mon, Friday", "2026-03-09T08:59:59Z"))
        .isEqualTo("2026-03-06T09:00:00Z");
    assertThat(latest("EVERY 15 MINUTES", "2026-03-09T08:59:59Z"))
        .isEqualTo("2026-03-09T08:45:00Z");
  }

  @Test
  void retentionIsOnlyForTablesThatAreOnlyAddedTo() throws IOException {
    String history = example("change-journals.md", "REPLICAT hist");
    assertThat(
            ((ReplicatParams) ParamsParser.parse("hist.prm", history))
                .retentions().stream().map(Retention::age))
        .containsExactly(Duration.ofDays(3650), Duration.ofDays(90));
    assertThatThrownBy(
            () ->
                ParamsParser.parse(
                    "hist.prm", history + "MAP other.payments, TARGET history.payments;"))
        .hasMessageContaining(
            "hist.prm:5:1: RETAIN is for tables to which this replicat only adds rows");
  }
}
