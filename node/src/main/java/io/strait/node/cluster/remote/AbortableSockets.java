package io.strait.node.cluster.remote;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.ssl.SSLSocketFactory;

/**
 * TLS sockets that another thread can close. Unless it is told not to linger, closing one waits for
 * a write that is blocked on a frozen peer.
 */
final class AbortableSockets extends SSLSocketFactory {
  private final SSLSocketFactory sockets;

  AbortableSockets(SSLSocketFactory sockets) {
    this.sockets = sockets;
  }

  private static Socket abortable(Socket socket) throws IOException {
    socket.setSoLinger(true, 0);
    return socket;
  }

  @Override
  public Socket createSocket() throws IOException {
    return abortable(sockets.createSocket());
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    return abortable(sockets.createSocket(plain, host, port, autoClose));
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return abortable(sockets.createSocket(host, port));
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return abortable(sockets.createSocket(host, port, local, localPort));
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return abortable(sockets.createSocket(host, port));
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    return abortable(sockets.createSocket(host, port, local, localPort));
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return sockets.getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return sockets.getSupportedCipherSuites();
  }
}
