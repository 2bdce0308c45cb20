package io.strait.node.testing;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A TCP proxy from one port of loopback to another, whose link a test can break. */
public final class TestProxy implements AutoCloseable {
  private enum Mode {
    PASS,
    REFUSE,
    SILENT
  }

  private final int serverPort;
  private final ServerSocket listener;
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private final AtomicLong carried = new AtomicLong();
  private Mode mode = Mode.PASS;

  private TestProxy(int serverPort) throws IOException {
    this.serverPort = serverPort;
    listener = new ServerSocket(Ports.free(), 128, InetAddress.getLoopbackAddress());
    inBackground(this::acceptAll);
  }

  public static TestProxy to(int serverPort) {
    try {
      return new TestProxy(serverPort);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** The database's URL, by way of this proxy. */
  public String url(TestDatabase database) {
    return database.url().replace(":" + serverPort + "/", ":" + port() + "/");
  }

  /** How many connections carry data now. */
  public long connections() {
    return links.stream().filter(link -> !link.silent).count();
  }

  /** How many bytes have passed, in both directions. */
  public long bytes() {
    return carried.get();
  }

  /** Closes the connections that exist. */
  public synchronized void cut() {
    links.forEach(Link::close);
  }

  /** Closes each new connection at once, until {@link #pass}. */
  public synchronized void refuse() {
    mode = Mode.REFUSE;
  }

  /** The connections that exist never carry anything again, not even a close. New ones work. */
  public synchronized void silenceExisting() {
    links.forEach(link -> link.silent = true);
  }

  /** As {@link #silenceExisting}, and so are the connections made before the next {@link #pass}. */
  public synchronized void silenceAll() {
    mode = Mode.SILENT;
    silenceExisting();
  }

  /** New connections work again. */
  public synchronized void pass() {
    mode = Mode.PASS;
  }

  @Override
  public void close() {
    refuse();
    closeQuietly(listener);
    cut();
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        admit(listener.accept());
      } catch (IOException closed) {
        // The loop's condition decides.
      }
    }
  }

  private synchronized void admit(Socket client) {
    Link link = new Link(client);
    if (mode == Mode.REFUSE) {
      link.close();
      return;
    }
    links.add(link);
    link.silent = mode == Mode.SILENT;
    if (!link.silent) {
      inBackground(link::run);
    }
  }

  private final class Link {
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean silent;

    Link(Socket client) {
      this.client = client;
    }

    void run() {
      try {
        server.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), serverPort));
      } catch (IOException down) {
        close();
        return;
      }
      inBackground(() -> carry(server, client));
      carry(client, server);
    }

    /** A silent link stops reading too, so that a sender's buffers fill as they would. */
    private void carry(Socket from, Socket to) {
      byte[] buffer = new byte[1 << 16];
      try {
        to.setTcpNoDelay(true);
        int length;
        while ((length = from.getInputStream().read(buffer)) >= 0 && !silent) {
          to.getOutputStream().write(buffer, 0, length);
          carried.addAndGet(length);
        }
      } catch (IOException broken) {
        // The other end learns of it below, as of an orderly close.
      }
      if (!silent) {
        close();
      }
    }

    void close() {
      links.remove(this);
      closeQuietly(client);
      closeQuietly(server);
    }
  }

  private static void closeQuietly(Closeable socket) {
    try {
      socket.close();
    } catch (IOException gone) {
      // Which is what was wanted.
    }
  }

  private static void inBackground(Runnable work) {
    Thread thread = new Thread(work, "test-proxy");
    thread.setDaemon(true);
    thread.start();
  }
}
