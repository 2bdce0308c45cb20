package io.strait.cli.http;

import io.strait.cli.http.Exchange.Response;
import io.strait.cli.io.CliException;
import io.strait.config.InputException;
import io.strait.config.access.NodeTrust;
import io.strait.config.api.Api;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One node's API. */
final class Node {
  /** Why a node gave no answer. */
  static final class Miss extends Exception {
    enum Kind {
      /** Nothing listens there. */
      ABSENT,
      /** What listens there could not show that it may be given the credential. */
      UNVERIFIED,
      /** It is there, and has done nothing. */
      BUSY,
      /** It was sent the request, and may have acted on it. */
      BROKEN
    }

    final Kind kind;

    Miss(Kind kind, String reason) {
      super(reason);
      this.kind = kind;
    }
  }

  private final URI url;
  private final Credential credential;
  private final Patience patience;

  Node(URI url, Credential credential, Patience patience) {
    this.url = url;
    this.credential = credential;
    this.patience = patience;
  }

  URI url() {
    return url;
  }

  void checkReady() throws Miss {
    Response response;
    try {
      response = open(Api.PING, null, null, patience.ping()).complete();
    } catch (IOException silent) {
      throw miss(Miss.Kind.BUSY, "it does not answer");
    }
    rejectBusy(response);
    if (response.status() != 200) {
      throw miss(Miss.Kind.ABSENT, "it is not a Strait node (HTTP " + response.status() + ")");
    }
  }

  Answer send(String path, byte @Nullable [] body) throws Miss {
    Response response =
        awaitWhileAlive(open(path, credential.authorization(), body, Duration.ZERO));
    rejectBusy(response);
    if (response.status() == 401) {
      throw credential.refusedBy(url);
    }
    if (response.bytes() != null) {
      return new Answer(response.bytes(), "");
    }
    Reply reply;
    try {
      reply = Json.read(response.body(), Reply.class);
    } catch (InputException foreign) {
      throw CliException.failed(
          "%s did not answer as a Strait node of this release does (HTTP %s); check STRAIT_URL"
              .formatted(url, response.status()));
    }
    if (reply instanceof Reply.Failure failure) {
      throw CliException.failed(failure.error());
    }
    return new Answer(reply, response.body());
  }

  private Exchange open(
      String path, @Nullable String authorization, byte @Nullable [] body, Duration timeout)
      throws Miss {
    try {
      var exchange = new Exchange(url.resolve(path), authorization, body, (int) timeout.toMillis());
      if (isPlain()) {
        exchange.connect();
      } else {
        exchange.connect(credential.socketsFor(url), patience.frozen());
      }
      return exchange;
    } catch (IOException unreachable) {
      if (unreachable.getCause() instanceof NodeTrust.Unverified unverified) {
        throw miss(
            unverified.isStarting() ? Miss.Kind.BUSY : Miss.Kind.UNVERIFIED,
            String.valueOf(unverified.getMessage()));
      } else if (unreachable instanceof Exchange.SilentServer) {
        throw miss(Miss.Kind.BUSY, "it does not answer over https");
      }
      throw miss(Miss.Kind.ABSENT, "cannot connect (" + unreachable.getMessage() + ")");
    }
  }

  private boolean isPlain() {
    return url.getScheme().equals("http");
  }

  /** WAIT or STOP can take any time, so a frozen node is told by its pings, not by a timeout. */
  private Response awaitWhileAlive(Exchange exchange) throws Miss {
    var response = new FutureTask<>(exchange::complete);
    Exchange.inBackground(response);
    long lastSign = System.nanoTime();
    try {
      while (System.nanoTime() - lastSign < patience.frozen().toNanos() || response.isDone()) {
        try {
          return response.get(patience.ping().toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException stillWorking) {
          lastSign = answersPing() ? System.nanoTime() : lastSign;
        }
      }
      exchange.abandon();
      throw miss(Miss.Kind.BROKEN, "it stopped answering");
    } catch (ExecutionException broken) {
      throw miss(
          Miss.Kind.BROKEN,
          "the connection broke" + (isPlain() ? " (a node with --tls takes only https)" : ""));
    } catch (InterruptedException interrupted) {
      exchange.abandon();
      throw CliException.interrupted();
    }
  }

  private boolean answersPing() {
    try {
      open(Api.PING, null, null, patience.ping()).complete();
      return true;
    } catch (Miss | IOException silent) {
      return false;
    }
  }

  private void rejectBusy(Response response) throws Miss {
    if (response.status() != 503) {
      return;
    }
    String reason;
    try {
      reason = Json.read(response.body(), Reply.Failure.class).error();
    } catch (InputException noReason) {
      reason = "it is not ready";
    }
    throw miss(Miss.Kind.BUSY, reason);
  }

  private Miss miss(Miss.Kind kind, String reason) {
    return new Miss(kind, url + ": " + reason);
  }
}
