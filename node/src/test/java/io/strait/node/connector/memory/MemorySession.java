package io.strait.node.connector.memory;

import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.io.Closeable;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A connection to a {@link MemoryDatabase}. Once it has been ended, every request fails. */
abstract class MemorySession implements Closeable {
  final MemoryDatabase database;
  final Access access;
  private volatile boolean ended;

  MemorySession(MemoryDatabase database, Access access) {
    this.database = database;
    this.access = access;
    database.sessions.add(this);
    access.scope().add(this);
  }

  final void pass(String message) {
    try {
      database.link.pass(message);
    } catch (Fault broken) {
      close();
      throw broken;
    }
    checkOpen();
  }

  final boolean await(BooleanSupplier ready, Duration longest) {
    database.link.await(() -> ended || ready.getAsBoolean(), longest);
    checkOpen();
    return ready.getAsBoolean();
  }

  /** As on a real server, those of another login are out of reach. */
  final void endEarlierSessions() {
    Owner owner = access.owner();
    List<MemorySession> rivals =
        database.sessions.stream()
            .filter(other -> other != this && other.access.endpoint().equals(access.endpoint()))
            .filter(other -> other.access.owner().labelPrefix().equals(owner.labelPrefix()))
            .toList();
    if (rivals.stream().anyMatch(other -> other.access.owner().epoch() > owner.epoch())) {
      throw owner.fenced();
    }
    rivals.forEach(MemorySession::close);
  }

  private void checkOpen() {
    if (ended) {
      throw new Fault(Code.DATABASE_UNAVAILABLE, "The session has been ended.", "");
    }
  }

  @Override
  public final void close() {
    ended = true;
    database.sessions.remove(this);
    database.locks.values().removeIf(this::equals);
  }
}
