package io.strait.node.spi;

import io.strait.persistence.journal.JournalDialect;
import java.sql.SQLException;
import java.util.function.Function;
import java.util.function.Predicate;

/** A database in which a cluster can keep its trails and its catalog. */
public record JournalDatabase(
    Opener opener, Predicate<SQLException> isTransient, Function<SQLException, String> reason) {
  /** Connects, or prepares to. */
  public interface Opener {
    JournalDialect open() throws SQLException;
  }
}
