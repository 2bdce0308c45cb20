package io.strait.node.connector.mysql.capture.ddl;

import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The temporary tables that the log has told of, as they stand at one place in it. In its session,
 * such a table hides the real one of its name, and a session that is not in ROW format logs DDL on
 * either alike.
 */
public final class TemporaryTables {
  /**
   * The session that ran a statement.
   *
   * @param seconds when it ran
   * @param usedTemporary false only if the statement used no temporary table. The server also sets
   *     it for a procedure that used one earlier, and never for RENAME TABLE.
   */
  public record Session(long serverId, long id, long seconds, boolean usedTemporary) {}

  /** Stored in the journal. */
  public record Table(long serverId, long session, TableName name, long createdAt) {}

  /** Stored in the journal. */
  public record All(List<Table> tables) {}

  private final List<Table> tables;
  private boolean changed;

  public TemporaryTables(All initial) {
    tables = new ArrayList<>(initial.tables());
  }

  /** All of them, if they have changed since the last call. */
  public Optional<All> takeChanged() {
    Optional<All> taken = changed ? Optional.of(new All(List.copyOf(tables))) : Optional.empty();
    changed = false;
    return taken;
  }

  Optional<Table> find(Session session, TableName name) {
    return tables.stream()
        .filter(table -> table.serverId() == session.serverId() && table.session() == session.id())
        .filter(table -> table.name().equals(name))
        .findFirst();
  }

  void create(Session session, TableName name) {
    drop(session, name);
    changed |= tables.add(new Table(session.serverId(), session.id(), name, session.seconds()));
  }

  /** Returns whether it was known. */
  boolean drop(Session session, TableName name) {
    Optional<Table> known = find(session, name);
    known.ifPresent(table -> changed |= tables.remove(table));
    return known.isPresent();
  }

  void rename(Session session, TableName from, TableName to) {
    drop(session, from);
    create(session, to);
  }
}
