package io.strait.node.support.run;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/**
 * The sockets of one piece of work, so that another thread can end it. Interrupting a thread does
 * not free it from a blocked JDBC call; closing its socket does.
 */
public final class Scope {
  private final Set<java.io.Closeable> open = ConcurrentHashMap.newKeySet();
  private volatile boolean aborted;

  public void add(java.io.Closeable resource) {
    open.add(resource);
    if (aborted) {
      abort();
    }
  }

  public void remove(java.io.Closeable resource) {
    open.remove(resource);
  }

  /** Closes all that is in the scope, and all that is added later. */
  public void abort() {
    aborted = true;
    for (java.io.Closeable resource : open) {
      try {
        resource.close();
      } catch (IOException e) {
        LoggerFactory.getLogger(Scope.class).debug("Could not close a socket", e);
      }
    }
  }
}
