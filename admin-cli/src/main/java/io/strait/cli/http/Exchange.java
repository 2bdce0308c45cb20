package io.strait.cli.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** One request on a connection of its own: no proxy, no redirect, and never sent twice. */
final class Exchange {
  private static final int CONNECT_MILLIS = 2000;
  private static final int MAX_REPLY_BYTES = 256 << 20;

  record Response(int status, String body) {}

  private final HttpURLConnection connection;
  private final byte @Nullable [] body;

  private Exchange(HttpURLConnection connection, byte @Nullable [] body) {
    this.connection = connection;
    this.body = body;
  }

  /**
   * Connects, and sends nothing yet: if this fails, the node has not seen the request.
   *
   * @param body posted; null for a GET
   * @param timeoutMillis 0 to wait for the answer without limit
   */
  static Exchange open(
      URI url, @Nullable String authorization, byte @Nullable [] body, int timeoutMillis)
      throws IOException {
    var connection = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
    connection.setConnectTimeout(timeoutMillis == 0 ? CONNECT_MILLIS : timeoutMillis);
    connection.setReadTimeout(timeoutMillis);
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Connection", "close");
    connection.setRequestProperty("Accept", "application/json");
    if (authorization != null) {
      connection.setRequestProperty("Authorization", authorization);
    }
    if (body != null) {
      connection.setDoOutput(true);
      connection.setRequestProperty("Content-Type", "application/json");
      // Only a streamed POST is safe from the JDK's silent second attempt.
      connection.setFixedLengthStreamingMode(body.length);
    }
    connection.connect();
    return new Exchange(connection, body);
  }

  Response complete() throws IOException {
    if (body != null) {
      try (OutputStream out = connection.getOutputStream()) {
        out.write(body);
      }
    }
    int status = connection.getResponseCode();
    long length = connection.getContentLengthLong();
    try (InputStream in =
        status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
      byte[] reply = in == null ? new byte[0] : in.readNBytes(MAX_REPLY_BYTES);
      // Before the stream closes, or the JDK keeps the connection; one that then died would look
      // as if it had broken in mid-request.
      connection.disconnect();
      if (in != null && reply.length < length) {
        throw new EOFException("the reply was cut short");
      }
      return new Response(status, new String(reply, UTF_8));
    }
  }

  /** Gives up on the answer. It returns at once, though closing can block on a frozen node. */
  void abandon() {
    inBackground(connection::disconnect);
  }

  static void inBackground(Runnable work) {
    var thread = new Thread(work, "http");
    thread.setDaemon(true);
    thread.start();
  }
}
