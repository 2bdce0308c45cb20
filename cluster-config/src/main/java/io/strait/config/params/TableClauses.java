package io.strait.config.params;

import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Spelling;

/** What may follow the names in a TABLE or MAP statement, up to its semicolon. */
final class TableClauses {
  static final Options OPTIONS =
      Options.of()
          .refusing(
              "TARGET",
              "COLMAP",
              "FILTER",
              "WHERE",
              "KEYCOLS",
              "COLS",
              "COLSEXCEPT",
              "TOKENS",
              "SQLEXEC",
              "SQLPREDICATE",
              "FETCHCOLS",
              "FETCHCOLSEXCEPT",
              "FETCHMODCOLS",
              "FETCHBEFOREFILTER",
              "GETBEFORECOLS",
              "COMPARECOLS",
              "RESOLVECONFLICT",
              "REPERROR",
              "HANDLECOLLISIONS",
              "INSERTALLRECORDS",
              "INSERTAPPEND",
              "EXCEPTIONSONLY",
              "MAPEXCEPTION",
              "EVENTACTIONS",
              "THREAD",
              "THREADRANGE",
              "DEF",
              "TARGETDEF",
              "TRIMSPACES",
              "TRIMVARSPACES",
              "CHARSET",
              "COLCHARSET");

  private TableClauses() {}

  /** Even the last statement needs its semicolon: a file cut short may have lost a filter. */
  static void read(Cursor in) {
    int nameEnd = in.offset();
    OPTIONS.rejectRefused(in);
    if (in.peek() == ';') {
      return;
    }
    if (!in.hasMore() || Parameters.find(in.peekKeyword()) != null) {
      throw in.error(nameEnd, "the statement has no semicolon; add ; here");
    }
    throw in.expected(
        "a semicolon",
        Spelling.suggest(
            in.peekKeyword(), OPTIONS.refused(), "give each table its own statement, ended by ;"));
  }
}
