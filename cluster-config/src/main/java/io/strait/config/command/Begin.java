package io.strait.config.command;

import static java.util.Objects.requireNonNullElseGet;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** Where a process begins. */
public sealed interface Begin {
  record Now() implements Begin {}

  /** With the transaction that has this record of the event; 0 for its first. */
  record AtEvent(long event, int record) implements Begin {}

  /** With no zone, the time is the node's. */
  record AtTime(LocalDateTime time, @Nullable ZoneId zone) implements Begin {
    public Instant instant() {
      return time.atZone(requireNonNullElseGet(zone, ZoneId::systemDefault)).toInstant();
    }
  }

  record AtCsn(long csn) implements Begin {}

  /** After these transactions of MySQL or MariaDB, in the server's own notation. */
  record AfterGtids(String gtids) implements Begin {}

  /** At a byte of a binary log. The file is a name, or only its number. */
  record AtLogPlace(String file, long offset) implements Begin {}
}
