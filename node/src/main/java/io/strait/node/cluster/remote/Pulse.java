package io.strait.node.cluster.remote;

import io.strait.config.api.Api;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.threads.Threads;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Tells a remote node that is frozen from one that is slow, by pings. A request's own time-out must
 * allow for a slow journal, and is too long to wait while other nodes could take the trail.
 */
final class Pulse {
  private static final Duration SUSPICIOUS = Duration.ofSeconds(1);
  private static final Duration PING_TIMEOUT = Duration.ofSeconds(3);
  private static final Executor PINGS = Executors.newCachedThreadPool(Threads.daemons("pulse"));
  private static final Executor LATER =
      CompletableFuture.delayedExecutor(SUSPICIOUS.toMillis(), TimeUnit.MILLISECONDS, PINGS);

  private final RemoteCluster cluster;

  Pulse(RemoteCluster cluster) {
    this.cluster = cluster;
  }

  CompletableFuture<Boolean> isSilent(String node) {
    return CompletableFuture.supplyAsync(() -> missesPing(node), PINGS);
  }

  /** Fails the answer if the node misses two pings in a row before it has come. */
  void watch(String node, CompletableFuture<Void> answer) {
    LATER.execute(
        () -> {
          if (answer.isDone()) {
            return;
          }
          if (missesPing(node) && !answer.isDone() && missesPing(node)) {
            answer.completeExceptionally(new SocketTimeoutException());
          } else {
            watch(node, answer);
          }
        });
  }

  private boolean missesPing(String node) {
    try {
      HttpURLConnection ping = cluster.request(node, Api.PING);
      ping.setDoOutput(false);
      ping.setRequestMethod("GET");
      ping.setConnectTimeout((int) PING_TIMEOUT.toMillis());
      ping.setReadTimeout((int) PING_TIMEOUT.toMillis());
      ping.getResponseCode();
      ping.disconnect();
      return false;
    } catch (SocketTimeoutException silence) {
      return true;
    } catch (IOException | Fault refusal) {
      // A request fails as quickly, and says why.
      return false;
    }
  }
}
