package io.strait.node.cluster.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Posts the requests of one writer of one trail to the nodes of another cluster. */
public final class TrailRequests {
  /** A request that cannot even be sent has no time-out of its own. */
  private static final Duration LONGEST_REQUEST = Duration.ofSeconds(20);

  private static final long SLOWEST_BYTES_PER_MILLI = 50;
  private static final int LONGEST_ANSWER = 64 << 20;

  private final RemoteCluster cluster;
  private final String writer;
  private final String query;
  private final Pulse pulse;
  private volatile boolean hasSeveralNodes;

  public TrailRequests(RemoteCluster cluster, String trail, String writer) {
    this.cluster = cluster;
    this.writer = writer;
    pulse = new Pulse(cluster);
    hasSeveralNodes = cluster.lastSeen().size() > 1;
    query =
        "?trail=" + URLEncoder.encode(trail, UTF_8) + "&writer=" + URLEncoder.encode(writer, UTF_8);
  }

  public RemoteCluster cluster() {
    return cluster;
  }

  String writer() {
    return writer;
  }

  void sawNodes(List<String> nodes) {
    hasSeveralNodes = nodes.size() > 1;
  }

  /** Never true of a cluster's only node, which there is no use in passing over. */
  CompletableFuture<Boolean> isSilent(String node) {
    return hasSeveralNodes ? pulse.isSilent(node) : CompletableFuture.completedFuture(false);
  }

  /** Aborting the scope breaks it off. */
  byte[] post(String node, String path, Map<String, String> parameters, byte[] body, Scope scope)
      throws IOException {
    HttpURLConnection request =
        cluster.request(
            node,
            path
                + query
                + parameters.entrySet().stream()
                    .map(
                        each ->
                            "&" + each.getKey() + "=" + URLEncoder.encode(each.getValue(), UTF_8))
                    .collect(joining()));
    java.io.Closeable breakOff = request::disconnect;
    scope.add(breakOff);
    CompletableFuture<Void> answered = new CompletableFuture<>();
    var unused =
        answered
            .orTimeout(
                LONGEST_REQUEST.toMillis() + body.length / SLOWEST_BYTES_PER_MILLI,
                TimeUnit.MILLISECONDS)
            .exceptionallyAsync(
                late -> {
                  request.disconnect();
                  return null;
                });
    if (hasSeveralNodes) {
      pulse.watch(node, answered);
    }
    try {
      request.setFixedLengthStreamingMode(body.length);
      try (OutputStream out = request.getOutputStream()) {
        out.write(body);
      }
      int status = request.getResponseCode();
      try (InputStream answer =
          status == 200 ? request.getInputStream() : request.getErrorStream()) {
        byte[] bytes = answer == null ? new byte[0] : answer.readNBytes(LONGEST_ANSWER);
        if (status != 200) {
          throw refusal(node, status, new String(bytes, UTF_8));
        }
        return bytes;
      }
    } catch (java.net.HttpRetryException e) {
      throw refusal(node, e.responseCode(), "");
    } finally {
      answered.complete(null);
      scope.remove(breakOff);
    }
  }

  private static Fault refusal(String node, int status, String body) {
    String reason;
    try {
      reason = Json.read(body, Reply.class) instanceof Reply.Failure failure ? failure.error() : "";
    } catch (InputException notOurs) {
      reason = status == 401 ? "the credential was not accepted" : "HTTP status " + status;
    }
    return status >= 500 || status == 409
        ? unavailable(node, reason)
        : new Fault(
            Code.REMOTE_REFUSED,
            Fault.sentence("The cluster at " + node + " refused the trail: " + reason),
            "Fix that, then START the process.");
  }

  static Fault unavailable(String node, IOException failure) {
    return unavailable(
        node,
        failure instanceof UnknownHostException
            ? "its host name is unknown"
            : requireNonNullElse(failure.getMessage(), "the connection failed"));
  }

  static Fault unavailable(String node, String reason) {
    return new Fault(
        Code.REMOTE_UNAVAILABLE,
        Fault.sentence("The cluster at " + node + " is unavailable: " + reason),
        "");
  }
}
