package io.strait.node.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on loopback for servers that are stopped and started again. */
public final class Ports {
  private static final int FIRST_PORT = 10000;

  /** Clients get their ports from 32768 up, and could take a server's while it is down. */
  private static final int FIRST_CLIENT_PORT = 32768;

  private static final Set<Integer> GIVEN = ConcurrentHashMap.newKeySet();

  /** Two test JVMs run at once. One takes the even ports, and the other the odd. */
  private static final int PARITY = Integer.getInteger("strait.test.fork", 0) % 2;

  private Ports() {}

  /** A port that nothing listens on, and that this JVM has not given out before. */
  public static int free() {
    IOException refusal = new IOException("all were given out before");
    for (int attempt = 0; attempt < 100; attempt++) {
      int port =
          ThreadLocalRandom.current().nextInt(FIRST_PORT / 2, FIRST_CLIENT_PORT / 2) * 2 + PARITY;
      if (GIVEN.add(port)) {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
          return probe.getLocalPort();
        } catch (IOException taken) {
          refusal = taken;
        }
      }
    }
    throw new UncheckedIOException("found no free port on loopback", refusal);
  }
}
