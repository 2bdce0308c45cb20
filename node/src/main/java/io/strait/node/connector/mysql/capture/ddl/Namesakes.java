package io.strait.node.connector.mysql.capture.ddl;

import io.strait.node.spi.capture.JoinReason;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells whether a name in one statement meant a real table or a temporary one. Where the log leaves
 * that open, the statement is not followed, and the real table is read afresh.
 */
final class Namesakes {
  private final TemporaryTables.Session session;
  private final TemporaryTables temporary;
  private final CapturedTables tables;
  private final long csn;
  private final List<Entry> entries;

  /** What a trail has to be told is added to {@code entries}. */
  Namesakes(TemporaryTables.Session session, CapturedTables tables, long csn, List<Entry> entries) {
    this.session = session;
    this.tables = tables;
    this.csn = csn;
    this.entries = entries;
    temporary = tables.temporary();
  }

  void create(TableName name) {
    temporary.create(session, name);
  }

  /** One that is older than the capture may have had its DDL taken for the real table's. */
  void drop(TableName name) {
    if (!temporary.drop(session, name)) {
      tables.find(name).ifPresent(real -> entries.add(tables.guess(real)));
    }
  }

  /** Whether the statement is not to be followed on the real table. */
  boolean hide(TableName name) {
    return session.usedTemporary() && isTemporary(name);
  }

  /** For a name that is hidden. */
  void rename(TableName from, TableName to) {
    if (temporary.find(session, from).isPresent()) {
      temporary.rename(session, from, to);
    } else if (!to.equals(from)) {
      reread(to);
    }
  }

  /**
   * The steps of MariaDB's RENAME TABLE that moved real tables. It logs those of temporary tables
   * too, even in ROW format, in which it does not log their creation.
   */
  List<Renames.Step> real(List<Renames.Step> steps) {
    List<Renames.Step> real = new ArrayList<>();
    Set<TableName> doubtful = new HashSet<>();
    for (Renames.Step step : steps) {
      if (isTemporary(step.from())) {
        rename(step.from(), step.to());
      } else if (doubtful.contains(step.from()) || stayed(step.from(), steps)) {
        doubtful.addAll(List.of(step.from(), step.to()));
      } else {
        real.add(step);
      }
    }
    doubtful.stream().sorted().forEach(this::reread);
    return real;
  }

  private boolean stayed(TableName name, List<Renames.Step> steps) {
    return tables.find(name).isPresent()
        && steps.stream().noneMatch(step -> step.to().equals(name))
        && tables.present().hasStayed(name);
  }

  /** A crash ends sessions with no word in the log, and their numbers are given out again. */
  private boolean isTemporary(TableName name) {
    Optional<TemporaryTables.Table> known = temporary.find(session, name);
    if (known.isPresent()) {
      long started = tables.present().startedAt();
      if (known.get().createdAt() < started - 1 && started - 1 <= session.seconds()) {
        temporary.drop(session, name);
        reread(name);
      }
    }
    return known.isPresent();
  }

  private void reread(TableName name) {
    Optional<SourceTable> real = tables.find(name);
    if (real.isPresent()) {
      entries.add(tables.guess(real.get()));
    } else if (tables.wants(name)) {
      entries.addAll(tables.adopt(name, csn, JoinReason.WITH_ROWS));
    }
  }
}
