package io.strait.node.support.threads;

import java.util.concurrent.ThreadFactory;

/** Threads that never keep the JVM from ending. */
public final class Threads {
  public static ThreadFactory daemons(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  public static Thread start(String name, Runnable work) {
    Thread thread = daemons(name).newThread(work);
    thread.start();
    return thread;
  }

  private Threads() {}
}
