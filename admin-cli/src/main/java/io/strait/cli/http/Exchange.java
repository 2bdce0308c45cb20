package io.strait.cli.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.cli.io.CliException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/** One request on a connection of its own: no proxy, no redirect, and never sent twice. */
final class Exchange {
  private static final int CONNECT_MILLIS = 2000;
  private static final int MAX_REPLY_BYTES = 256 << 20;

  record Response(int status, String body, @Nullable Bytes bytes) {}

  /** It took the connection, and did not complete the TLS handshake. */
  static final class SilentServer extends IOException {}

  private final HttpURLConnection connection;
  private final byte @Nullable [] body;

  /**
   * Prepares a request.
   *
   * @param body posted; null for a GET
   * @param timeoutMillis 0 to wait for the answer without limit
   */
  Exchange(URI url, @Nullable String authorization, byte @Nullable [] body, int timeoutMillis)
      throws IOException {
    this.body = body;
    connection = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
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
  }

  /** Sends nothing yet: if this fails, the node has not seen the request. */
  void connect() throws IOException {
    connection.connect();
  }

  /** The handshake needs a limit of its own, since the answer may have none. */
  void connect(SSLSocketFactory sockets, Duration limit) throws IOException {
    ((HttpsURLConnection) connection).setSSLSocketFactory(sockets);
    var handshake =
        new FutureTask<>(
            () -> {
              connect();
              return true;
            });
    inBackground(handshake);
    try {
      handshake.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException failed) {
      throw failed.getCause() instanceof IOException cause ? cause : new IOException(failed);
    } catch (TimeoutException silent) {
      abandon();
      throw new SilentServer();
    } catch (InterruptedException interrupted) {
      abandon();
      throw CliException.interrupted();
    }
  }

  Response complete() throws IOException {
    if (body != null) {
      try (OutputStream out = connection.getOutputStream()) {
        out.write(body);
      }
    }
    int status = connection.getResponseCode();
    boolean binary =
        status == 200 && "application/octet-stream".equals(connection.getContentType());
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
      return binary
          ? new Response(status, "", new Bytes(reply))
          : new Response(status, new String(reply, UTF_8), null);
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
