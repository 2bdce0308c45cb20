package io.strait.node.run;

/** What a process is doing. */
public enum Phase {
  STARTING,
  LOADING,
  RUNNING,
  RETRYING,
  STOPPED,
  ABENDED
}
