package io.strait.persistence.store;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The history of runs. Of each subject only the latest are kept, each with its steps. */
public final class RunStore {
  public static final int RUNS_KEPT = 1000;

  public enum Status {
    RUNNING,
    DONE,
    FAILED,
    STOPPED
  }

  /** What a run has done to rows. */
  public record Counts(long inserted, long updated, long deleted, long rejected) {
    public static final Counts NONE = new Counts(0, 0, 0, 0);

    public Counts plus(Counts more) {
      return new Counts(
          inserted + more.inserted,
          updated + more.updated,
          deleted + more.deleted,
          rejected + more.rejected);
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "%,d inserted, %,d updated, %,d deleted, %,d rejected",
          inserted,
          updated,
          deleted,
          rejected);
    }
  }

  /**
   * One run, or one step of a run.
   *
   * @param subject the mapping or load plan
   * @param parent the id of the run of which it is a step
   * @param request what it was asked to do, in its subject's own form
   * @param millis how long it took, or has taken so far
   */
  public record Run(
      String id,
      String subject,
      @Nullable String parent,
      @Nullable String step,
      String request,
      Status status,
      Instant startedAt,
      long millis,
      Counts counts,
      @Nullable String error) {}

  private final Journal journal;

  public RunStore(Journal journal) {
    this.journal = journal;
  }

  /** Does nothing if the subject has had a run of this id. */
  public void begin(String subject, String id, String request) {
    begin(subject, id, null, null, request);
  }

  /** The same for a step, which is kept as long as its parent. */
  public void begin(
      String subject, String id, @Nullable String parent, @Nullable String step, String request) {
    journal.transact(open -> insert(open, subject, id, parent, step, request));
  }

  /**
   * Begins a run unless the subject has had another since {@code latest}, which is null for none.
   * Returns whether it did.
   */
  public boolean beginAfter(@Nullable String latest, String subject, String id, String request) {
    return journal.transact(
        open -> {
          // A subject has no row to lock before its first run, and this row is always there.
          Sql.update(open, "update params_revision set revision = revision");
          Optional<String> now =
              Sql.first(
                  open,
                  "select id from run where subject = ? and parent is null order by line desc"
                      + journal.syntax().limit("1"),
                  row -> row.getString(1),
                  subject);
          boolean next = now.equals(Optional.ofNullable(latest));
          if (next) {
            insert(open, subject, id, null, null, request);
          }
          return next;
        });
  }

  /** Returns how many old rows it has removed. */
  private int insert(
      Connection open,
      String subject,
      String id,
      @Nullable String parent,
      @Nullable String step,
      String request)
      throws SQLException {
    journal
        .syntax()
        .insertIfAbsent(
            open,
            "insert into run (subject, id, parent, step, request, status, started_at) values (?, ?, ?, ?, ?, 'RUNNING', "
                + journal.dialect().now()
                + ")",
            subject,
            id,
            parent,
            step,
            request);
    String old =
        "select id from run where subject = ? and parent is null and line <= (select line from run"
            + " where subject = ? and parent is null order by line desc"
            + journal.syntax().rowAfter("?")
            + ")";
    return Sql.update(
        open,
        "delete from run where subject = ? and coalesce(parent, id) in (" + old + ")",
        subject,
        subject,
        subject,
        RUNS_KEPT);
  }

  /** Replaces what a run was asked to do. */
  public void describe(String subject, String id, String request) {
    journal.call(
        open ->
            Sql.update(
                open,
                "update run set request = ? where subject = ? and id = ?",
                request,
                subject,
                id));
  }

  public void advance(String subject, String id, Counts soFar) {
    journal.call(
        open ->
            Sql.update(
                open,
                "update run set inserted = ?, updated = ?, deleted = ?, rejected = ? where subject = ? and id = ?",
                soFar.inserted(),
                soFar.updated(),
                soFar.deleted(),
                soFar.rejected(),
                subject,
                id));
  }

  /** The first end stands, unless the run turns out to have been done after all. */
  public void end(String subject, String id, Status status, @Nullable String error) {
    journal.call(
        open ->
            Sql.update(
                open,
                "update run set status = ?, error = ?, ended_at = coalesce(ended_at, "
                    + journal.dialect().now()
                    + ") where subject = ? and id = ?"
                    + (status == Status.DONE ? "" : " and status = 'RUNNING'"),
                status.name(),
                error == null ? null : journal.texts().seal(error.replace('\0', '\uFFFD')),
                subject,
                id));
  }

  public Optional<Run> find(String subject, String id) {
    return list("subject = ? and id = ?", subject, id).stream().findFirst();
  }

  /** In the order in which they began. */
  public List<Run> stepsOf(Run parent) {
    return list("subject = ? and parent = ? order by line", parent.subject(), parent.id());
  }

  /** The newest first, and without steps. */
  public List<Run> latest(String subject, int most) {
    return list(
        "subject = ? and parent is null order by line desc" + journal.syntax().limit("?"),
        subject,
        most);
  }

  /** The latest steps, of any subject, that were asked just this. The newest first. */
  public List<Run> latestSteps(String request, int most) {
    // Oracle compares a CLOB only with LIKE.
    return list(
        "parent is not null and request like ? escape '!' order by line desc"
            + journal.syntax().limit("?"),
        request.replaceAll("[!_%]", "!$0"),
        most);
  }

  /** Also those that have been deleted. */
  public List<String> subjects() {
    return journal.call(
        open -> Sql.list(open, "select distinct subject from run", row -> row.getString(1)));
  }

  private @Nullable String opened(@Nullable String error) {
    return error == null ? null : journal.texts().open(error);
  }

  private List<Run> list(String condition, Object... parameters) {
    return journal.call(
        open ->
            Sql.list(
                open,
                "select id, subject, parent, step, request, status, started_at, coalesce(ended_at, "
                    + journal.dialect().now()
                    + ") - started_at, inserted, updated, deleted, rejected, error from run where "
                    + condition,
                row ->
                    new Run(
                        row.getString(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        Sql.orEmpty(row, 5),
                        Status.valueOf(row.getString(6)),
                        Instant.ofEpochMilli(row.getLong(7)),
                        row.getLong(8),
                        new Counts(
                            row.getLong(9), row.getLong(10), row.getLong(11), row.getLong(12)),
                        opened(row.getString(13))),
                parameters));
  }
}
