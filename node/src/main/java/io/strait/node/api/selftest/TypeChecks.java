package io.strait.node.api.selftest;

import io.strait.node.spi.selftest.TypeSample;
import io.strait.node.support.fault.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sends the edge values of each type of the source through a load, and then through changes. */
final class TypeChecks {
  /** Rows with ids from here on get another value, and those from twice as much on are deleted. */
  private static final int SET = 100;

  private static final int ROUND = 1000;

  /** A type's table, which is a group by itself. */
  private record Sampled(String group, TypeSample sample, List<String> values) {
    String title() {
      return sample.type().replace("{t}", "");
    }

    Stream<String> inserts(int firstId) {
      return IntStream.range(0, values.size())
          .mapToObj(
              i ->
                  "insert into {t}"
                      + group
                      + " values ("
                      + (firstId + i)
                      + ", 0, "
                      + values.get(i)
                      + ")");
    }

    /** Each value is inserted, replaces another, stays while its row changes, and is deleted. */
    List<String> changes(int round) {
      return Stream.of(
              inserts(round * ROUND),
              IntStream.range(0, values.size())
                  .mapToObj(
                      i ->
                          "update {t}"
                              + group
                              + " set v = "
                              + values.get((i + round) % values.size())
                              + " where id = "
                              + (SET + i)),
              Stream.of(
                  "update {t}" + group + " set n = n + 1 where id < " + SET,
                  "delete from {t}"
                      + group
                      + " where id >= "
                      + 2 * SET
                      + " and id < "
                      + round * ROUND))
          .flatMap(statements -> statements)
          .toList();
    }
  }

  private final Pairing ends;
  private final TestPipeline pipeline;
  private final Report report;
  private final List<Sampled> types = new ArrayList<>();

  TypeChecks(Pairing ends, TestPipeline pipeline, Report report) {
    this.ends = ends;
    this.pipeline = pipeline;
    this.report = report;
    List<String> absent = new ArrayList<>();
    Set<String> leftOut = new TreeSet<>();
    for (TypeSample sample : ends.source().dialect().types()) {
      if (sample.when().isEmpty() || ends.source().number(sample.when()) > 0) {
        types.add(new Sampled("t" + (types.size() + 1), sample, sample.valuesFor(ends::targetHas)));
        sample.special().keySet().stream()
            .filter(trait -> !trait.equals(Pairing.OWN) && !ends.targetHas(trait))
            .forEach(leftOut::add);
      } else {
        absent.add(sample.type());
      }
    }
    report.list("Types", types.stream().map(Sampled::title).toList());
    report.list("Types that this source lacks", absent);
    report.list("Values left out, as the target cannot hold them", leftOut);
  }

  /** Before the pipeline exists. */
  void prepare() {
    for (Sampled type : types) {
      try {
        ends.source().execute(type.sample().prepare());
        ends.source()
            .execute(
                "create table {t}"
                    + type.group()
                    + " (id int primary key, n int not null, v "
                    + type.sample().type()
                    + " null)");
        ends.source().transact(Stream.of(0, SET, 2 * SET).flatMap(type::inserts).toList());
      } catch (CheckFailure refused) {
        pipeline.spoil(type.group(), String.valueOf(refused.getMessage()));
      }
    }
  }

  void load() throws InterruptedException {
    pipeline.ensureRunning();
    compare("load");
  }

  /** A type that stops the pipeline fails, and the others get another round. */
  void changes() throws InterruptedException {
    for (int round = 1; !types.isEmpty() && !report.isInterrupted(); round++) {
      pipeline.ensureRunning();
      failLost("changes");
      try {
        for (Sampled type : types) {
          ends.source().transact(type.changes(round));
        }
        pipeline.catchUp();
      } catch (CheckFailure stopped) {
        pipeline.giveUp(stopped, types.stream().map(Sampled::group).toList());
        continue;
      }
      compare("changes");
      return;
    }
  }

  private void compare(String stage) {
    failLost(stage);
    RowComparison comparison = new RowComparison(ends);
    List<Sampled> equal = new ArrayList<>();
    for (Sampled type : types) {
      comparison
          .differences(type.group(), type.sample().kind())
          .ifPresentOrElse(
              why -> {
                report.fail(stage + " of " + type.title(), why);
                pipeline.spoil(type.group(), why);
              },
              () -> equal.add(type));
    }
    if (!equal.isEmpty()) {
      report.pass(
          stage,
          Words.count(equal.size(), "type")
              + ", "
              + Words.count(equal.stream().mapToInt(type -> type.values().size()).sum(), "value"));
    }
  }

  /** Types that were lost for one reason share a line. */
  private void failLost(String stage) {
    Map<String, List<String>> lost = new LinkedHashMap<>();
    types.forEach(
        type ->
            pipeline
                .lossOf(type.group())
                .ifPresent(
                    why -> lost.computeIfAbsent(why, any -> new ArrayList<>()).add(type.title())));
    lost.forEach((why, titles) -> report.fail(stage + " of " + String.join("; ", titles), why));
    types.removeIf(type -> pipeline.lossOf(type.group()).isPresent());
  }
}
