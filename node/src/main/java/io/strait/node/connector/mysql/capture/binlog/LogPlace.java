package io.strait.node.connector.mysql.capture.binlog;

/** A byte of the log of one server. */
public record LogPlace(String file, long offset) {
  public boolean isBefore(LogPlace other) {
    return file.equals(other.file)
        ? offset < other.offset
        : new LogServer.LogFile(file, 0).number() < new LogServer.LogFile(other.file, 0).number();
  }
}
