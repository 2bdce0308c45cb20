package io.strait.node.replication.remote;

/**
 * One user's way to the site that sends a trail. That site dials, so a request waits to be fetched.
 */
public interface Link extends AutoCloseable {
  interface Call {
    /**
     * Waits through a cut link. Throws a transient fault once the other site has been silent too
     * long.
     */
    byte[] answer();
  }

  Call send(byte[] request);

  /** A name for something that the other site is to keep until it is released. */
  String hold();

  void release(String handle);

  /** Releases all that it holds, and withdraws its requests. */
  @Override
  void close();
}
