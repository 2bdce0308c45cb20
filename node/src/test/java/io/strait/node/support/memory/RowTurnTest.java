package io.strait.node.support.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import io.strait.node.support.threads.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class RowTurnTest {
  private static final long MIB = 1 << 20;
  private static final Duration NEVER = Duration.ofDays(1);

  private final List<String> toldToGiveWay = new ArrayList<>();

  private RowMemory.Claim claim(RowMemory memory, long bytes, String name) {
    return memory.claim(bytes, () -> toldToGiveWay.add(name));
  }

  @Test
  void claimsAreGrantedInTheirOrderWhileTheirSumFits() throws InterruptedException {
    RowMemory memory = new RowMemory(10, NEVER, NEVER);
    var first = claim(memory, 4, "first");
    var second = claim(memory, 4, "second");
    var aboveTheLimit = claim(memory, 11, "large");
    var last = claim(memory, 1, "last");

    assertThat(memory.await(second, 0)).isTrue();
    assertThat(memory.await(last, 0)).isFalse();
    memory.end(first);
    assertThat(memory.await(aboveTheLimit, 0)).isFalse();
    memory.end(second);
    assertThat(memory.await(aboveTheLimit, 0)).isTrue();
    assertThat(memory.await(last, 0)).isFalse();
    assertThat(toldToGiveWay).isEmpty();
  }

  @Test
  void oneBlockedHolderStopsNobodyAndOfTwoOnlyTheYoungerGivesWay() throws InterruptedException {
    RowMemory memory = new RowMemory(10, Duration.ZERO, Duration.ZERO);
    claim(memory, 10, "oldest");
    var younger = claim(memory, 10, "younger");
    assertThat(memory.await(younger, 0)).isTrue();

    var next = claim(memory, 10, "next");
    assertThat(memory.await(next, 0)).isFalse();
    assertThat(memory.await(next, 0)).isFalse();
    assertThat(toldToGiveWay).containsExactly("younger");
    memory.end(younger);
    assertThat(memory.await(next, 0)).isTrue();
  }

  @Test
  void smallRowsNeverWaitAndAThreadNeverWaitsForItself() {
    RowMemory memory = new RowMemory(10 * MIB, NEVER, NEVER);
    try (RowTurn outer = new RowTurn(memory)) {
      outer.take(10 * MIB);
      assertThat(new RowTurn(memory).take(10 * MIB, Duration.ZERO)).isTrue();
      assertThat(takesElsewhere(new RowTurn(memory), MIB)).isTrue();
      assertThat(takesElsewhere(new RowTurn(memory), 3 * MIB)).isFalse();
    }
  }

  @Test
  void theEndOfItsWorkEndsAWaitAndFreesATurn() {
    RowMemory memory = new RowMemory(10 * MIB, NEVER, NEVER);
    Scope holders = new Scope();
    Scope waiters = new Scope();
    takeFor(holders, memory).join();
    CompletableFuture<Void> waiting = takeFor(waiters, memory);

    waiters.abort();
    assertThatThrownBy(waiting::join).hasCauseInstanceOf(Fault.class);
    holders.abort();
    assertThat(takesElsewhere(new RowTurn(memory), 10 * MIB)).isTrue();
  }

  private static CompletableFuture<Void> takeFor(Scope scope, RowMemory memory) {
    return CompletableFuture.runAsync(
        () -> {
          RowTurn.workFor(null, scope);
          new RowTurn(memory).take(10 * MIB);
        },
        work -> Threads.start("work", work));
  }

  private static boolean takesElsewhere(RowTurn turn, long bytes) {
    return CompletableFuture.supplyAsync(
            () -> turn.take(bytes, Duration.ZERO), work -> Threads.start("other", work))
        .join();
  }
}
