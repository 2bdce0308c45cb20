package io.strait.node.support.run;

/** What a process is doing. */
public enum Phase {
  STARTING,
  LOADING,
  RUNNING,
  RETRYING,
  STOPPED,
  ABENDED
}
