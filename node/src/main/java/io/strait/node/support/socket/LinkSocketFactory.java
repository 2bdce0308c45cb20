package io.strait.node.support.socket;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.function.Consumer;
import javax.net.SocketFactory;

/**
 * Hands a driver {@link LinkSocket}s. The driver makes its factory from a class name, so the thread
 * that connects learns of its socket through a thread-local listener.
 */
public final class LinkSocketFactory extends SocketFactory {
  public static final ThreadLocal<Consumer<LinkSocket>> LISTENER = new ThreadLocal<>();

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
  public Socket createSocket(String host, int port) throws IOException {
    return createSocket(InetAddress.getByName(host), port);
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    Socket socket = createSocket();
    socket.connect(new InetSocketAddress(host, port));
    return socket;
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return createSocket(InetAddress.getByName(host), port, local, localPort);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    Socket socket = createSocket();
    socket.bind(new InetSocketAddress(local, localPort));
    socket.connect(new InetSocketAddress(host, port));
    return socket;
  }
}
