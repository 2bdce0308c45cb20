package io.strait.node.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class RequestThreadsTest {
  private final List<String> cutOff = new CopyOnWriteArrayList<>();

  @Test
  void theOldestUnknownRequestMakesRoom() throws InterruptedException {
    try (RequestThreads lobby = new RequestThreads(2, Duration.ofDays(1))) {
      stall(lobby, "known", true);
      stall(lobby, "first", false);
      stall(lobby, "second", false);
      stall(lobby, "third", false);

      await().untilAsserted(() -> assertThat(cutOff).containsExactly("first"));
    }
  }

  @Test
  void onlyAnUnknownRequestRunsOutOfTime() throws InterruptedException {
    try (RequestThreads lobby = new RequestThreads(10, Duration.ofMillis(100))) {
      stall(lobby, "known", true);
      stall(lobby, "slow", false);

      await().untilAsserted(() -> assertThat(cutOff).containsExactly("slow"));
    }
  }

  private void stall(RequestThreads lobby, String name, boolean known) throws InterruptedException {
    CountDownLatch began = new CountDownLatch(1);
    lobby.execute(
        () -> {
          if (known) {
            lobby.leave();
          }
          began.countDown();
          try {
            new CountDownLatch(1).await();
          } catch (InterruptedException e) {
            cutOff.add(name);
          }
        });
    began.await();
  }
}
