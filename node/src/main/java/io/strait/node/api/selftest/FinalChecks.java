package io.strait.node.api.selftest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.strait.config.api.ProcessInfo;
import io.strait.config.api.Reply;
import io.strait.config.api.SchemaComparison;
import io.strait.config.api.Verification;
import io.strait.node.spi.selftest.ValueKind;
import io.strait.node.support.fault.Words;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Tries VERIFY and CUTOVER, and looks with its own queries whether they have done what they say.
 */
record FinalChecks(RunName run, Pairing ends, TestPipeline pipeline) {
  /** A VERIFY that always said "equal" would pass without the row that is changed for it here. */
  String verify(WorkloadRun workload) throws InterruptedException {
    workload.run();
    Verification first = equal("VERIFY %s");
    int tables = ends.source().tables().size();
    if (first.tables().size() != tables) {
      throw new CheckFailure(
          "VERIFY has compared " + first.tables().size() + " of the " + tables + " tables.");
    }
    ends.target().execute(onTarget("verify", "update {table} set {n} = -1 where {id} = 1"));
    Verification second = pipeline.follow("VERIFY %s");
    long found = second.tables().stream().mapToLong(Verification.Table::differences).sum();
    if (second.equal() || found != 1) {
      throw new CheckFailure(
          "One row was changed on the target, and VERIFY has found "
              + Words.count(found, "difference")
              + ".");
    }
    equal("VERIFY %s, REPAIR");
    workload.compare();
    return Words.count(tables, "table") + " equal; a changed row was found and repaired";
  }

  /** Between servers of one engine a cutover also carries what belongs to no schema. */
  List<String> objectsBeyondScratch() {
    return ((SchemaComparison) pipeline.command("COMPARE SCHEMA %s"))
        .gaps().stream()
            .map(SchemaComparison.Gap::object)
            .filter(object -> !object.toLowerCase(Locale.ROOT).contains(run.tablePrefix()))
            .toList();
  }

  String cutOver(WorkloadRun workload) throws InterruptedException {
    boolean hasCounter = ends.source().tables().containsKey("cutover_ticket");
    if (hasCounter) {
      ends.source().execute(ends.source().dialect().texts("counter.steps"));
    }
    workload.run();
    equal("CUTOVER %s, QUIET 1");
    if (((Reply.Processes) pipeline.command("INFO %s"))
        .processes().stream().anyMatch(process -> process.status() != ProcessInfo.Status.STOPPED)) {
      throw new CheckFailure("CUTOVER has not stopped both processes.");
    }
    new RowComparison(ends)
        .differences("cutover", ValueKind.TEXT)
        .ifPresent(
            why -> {
              throw new CheckFailure(why);
            });
    if (!ends.target()
        .refusesRow(onTarget("cutover_child", "insert into {table} ({id}, {n}) values (99, 99)"))) {
      throw new CheckFailure("After CUTOVER the target takes a row that has no parent.");
    }
    if (!hasCounter) {
      return "the foreign key holds; no counter was tried, as the target cannot take this source's";
    }
    ends.target().execute(onTarget("cutover_ticket", "insert into {table} ({n}) values (-1)"));
    long drawn =
        ends.target().number(onTarget("cutover_ticket", "select {id} from {table} where {n} = -1"));
    long used = ends.source().number("select max(id) + 1 from {t}cutover_ticket");
    if (drawn <= used) {
      throw new CheckFailure(
          "After CUTOVER the target's counter gives "
              + drawn
              + ", though the source has used "
              + used
              + ".");
    }
    return "the foreign key holds, and the counter goes on";
  }

  private Verification equal(String command) throws InterruptedException {
    Verification found = pipeline.follow(command);
    if (!found.equal()) {
      throw new CheckFailure(
          found.asText().lines().filter(line -> !line.endsWith(", equal")).collect(joining("\n")));
    }
    return found;
  }

  /** The target may spell the names in either case. */
  private String onTarget(String table, String statement) {
    Scratch.Listed found = requireNonNull(ends.target().tables().get(table));
    String filled = statement.replace("{table}", found.quoted());
    for (Map.Entry<String, Scratch.Field> column : found.columns().entrySet()) {
      filled = filled.replace("{" + column.getKey() + "}", column.getValue().quoted());
    }
    return filled;
  }
}
