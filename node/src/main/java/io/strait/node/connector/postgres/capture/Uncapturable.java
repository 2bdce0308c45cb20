package io.strait.node.connector.postgres.capture;

import io.strait.node.connector.postgres.capture.SourceCatalog.Table;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.util.Optional;

/** Why a table cannot be captured as it is, and what its owner can do about that. */
record Uncapturable(String reason, String remedy) {
  private static final String LEAVE_OUT = "leave it out with TABLEEXCLUDE or --exclude";

  /** For what the table is, whoever the login. */
  static Optional<Uncapturable> byKind(Table table) {
    if (table.hasVirtualColumn() && !table.hasIdentity()) {
      return because(
          table,
          "it has a virtual generated column and no key as its replica identity, so PostgreSQL"
              + " would fail its updates and deletes",
          "Give it a primary key if it has none and run ALTER TABLE "
              + Quote.table(table.name())
              + " REPLICA IDENTITY DEFAULT, or replace the column with a STORED one, or "
              + LEAVE_OUT);
    }
    return hypertable(table);
  }

  static Optional<Uncapturable> hypertable(Table table) {
    return table.hypertable()
        ? because(
            table,
            "it is a TimescaleDB hypertable, whose rows are in other tables",
            "Copy it by other means, and " + LEAVE_OUT)
        : Optional.empty();
  }

  static Optional<Uncapturable> of(Table table) {
    return table.owned() || table.published()
        ? byKind(table)
        : because(
            table,
            "the login does not own it",
            "Grant the login its owner's role, or " + LEAVE_OUT);
  }

  static Fault withWholeRows(Table table) {
    return new Fault(
        Code.SOURCE_TABLE_REFUSED,
        "Whole rows of "
            + table.name()
            + " cannot be logged: it has a virtual generated column, so PostgreSQL would fail its"
            + " updates and deletes. No table was changed.",
        "Replace the column with a STORED one, or capture the table by its key alone, with no ADD"
            + " TRANDATA and nothing that needs its before images.");
  }

  Fault fault() {
    return new Fault(Code.SOURCE_TABLE_REFUSED, reason, remedy + "; then START the extract.");
  }

  private static Optional<Uncapturable> because(Table table, String cause, String remedy) {
    return Optional.of(
        new Uncapturable(
            "Table " + table.name() + " cannot be captured, since " + cause + ".", remedy));
  }
}
