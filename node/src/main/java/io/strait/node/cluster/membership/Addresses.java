package io.strait.node.cluster.membership;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;

/** Compares and tries the addresses of nodes. */
public final class Addresses {
  /** Whether {@code host:port}, as the journal lists it, is another spelling of an address. */
  public static boolean isSame(String listed, InetSocketAddress other) {
    int colon = listed.lastIndexOf(':');
    return listed.substring(colon + 1).equals(String.valueOf(other.getPort()))
        && new InetSocketAddress(listed.substring(0, colon), other.getPort()).equals(other);
  }

  static boolean listens(InetSocketAddress address) {
    try (Socket socket = new Socket()) {
      socket.connect(address, 500);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  private Addresses() {}
}
