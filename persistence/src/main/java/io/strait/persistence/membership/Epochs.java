package io.strait.persistence.membership;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.sql.Sql;

/** Hands out the numbers by which a process's latest owner fences all earlier ones. */
public final class Epochs {
  private final Journal journal;

  public Epochs(Journal journal) {
    this.journal = journal;
  }

  /**
   * A number above all that came before. It never falls below the database's clock, so it also
   * grows across a restore of the journal from a backup.
   */
  public long next() {
    String now = journal.dialect().now();
    String statement =
        "update cluster_identity set epoch = case when epoch < "
            + now
            + " then "
            + now
            + " else epoch + 1 end"
            + " where exists (select 1 from member where incarnation = ? and state = 'MEMBER')";
    return journal
        .call(open -> journal.syntax().returning(open, statement, "epoch", journal.incarnation()))
        .orElseThrow(Epochs::evicted);
  }

  /** Fails on a node that has been evicted, as one may find when it wakes from a freeze. */
  public void requireMembership() {
    String query = "select count(*) from member where incarnation = ? and state = 'MEMBER'";
    if (journal.call(open -> Sql.number(open, query, journal.incarnation())) == 0) {
      throw evicted();
    }
  }

  private static JournalException evicted() {
    return new JournalException("this node has been evicted from the cluster");
  }
}
