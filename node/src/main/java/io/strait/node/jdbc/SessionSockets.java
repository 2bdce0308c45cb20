package io.strait.node.jdbc;

import io.strait.node.database.LinkSocket;
import java.net.InetAddress;
import java.net.Socket;
import java.util.function.Consumer;
import javax.net.SocketFactory;

/** Hands a driver's sockets to the session that is connecting on this thread. */
public final class SessionSockets extends SocketFactory {
  static final ThreadLocal<Consumer<LinkSocket>> LISTENER = new ThreadLocal<>();

  @Override
  public Socket createSocket() {
    LinkSocket socket = new LinkSocket();
    Consumer<LinkSocket> listener = LISTENER.get();
    if (listener != null) {
      listener.accept(socket);
    }
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw unconnectedOnly();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
    throw unconnectedOnly();
  }

  private static UnsupportedOperationException unconnectedOnly() {
    return new UnsupportedOperationException("The drivers connect their sockets themselves");
  }
}
