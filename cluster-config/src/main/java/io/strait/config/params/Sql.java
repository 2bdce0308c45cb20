package io.strait.config.params;

import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQL that a parameter file holds in quotes. */
final class Sql {
  /** Where a marker is not a parameter, then the markers. No part can backtrack. */
  private static final Pattern PIECE =
      Pattern.compile(
          "'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--[^\\r\\n]*+|/\\*(?s:.*?)(?:\\*/|\\z)|::++"
              + "|:(?<name>[\\p{L}_][\\p{L}\\p{N}_$#]*+)|(?<mark>\\?)");

  private static final Pattern CONTROL =
      Pattern.compile(
          "(?i)[\\s(]*+(COMMIT|END|ROLLBACK|ABORT|BEGIN|START|SAVEPOINT|RELEASE|SET|RESET|PREPARE"
              + "|DISCARD|LOCK|USE|XA|CREATE|ALTER|DROP|RENAME|TRUNCATE|GRANT|REVOKE)\\b");

  private static final Pattern CONTINUATION = Pattern.compile("&\\h*+(?=[\\r\\n])");

  /** A query with {@code ?} for each parameter, and their names in lower case. */
  record Prepared(String query, List<String> names) {}

  private Sql() {}

  /** It may span lines: inside one pair of quotes, or with a pair on each line. */
  static String text(Cursor in) {
    int start = in.nextOffset();
    if (!Characters.isQuote(in.peek())) {
      throw in.expected("SQL in quotes", "put ' before and after it");
    }
    var parts = new StringJoiner(" ");
    int end;
    do {
      parts.add(CONTINUATION.matcher(in.quotedLines()).replaceAll(""));
      end = in.offset();
      in.skipBlanks();
    } while (Characters.isQuote(in.peek()));
    in.moveTo(end);
    String sql = parts.toString().replaceAll("\\r\\n?", "\n").strip().replaceFirst(";$", "");
    if (sql.isEmpty()) {
      throw in.error(start, "the quotes hold no SQL; write it between them");
    }
    return sql;
  }

  /** A {@code :name} goes by its name, and the n-th {@code ?} by {@code pn}. */
  static Prepared prepare(String sql) {
    var names = new ArrayList<String>();
    var query = new StringBuilder();
    Matcher piece = PIECE.matcher(sql);
    while (piece.find()) {
      String name = piece.group("mark") != null ? "p" + (names.size() + 1) : piece.group("name");
      if (name != null) {
        names.add(name.toLowerCase(Locale.ROOT));
        piece.appendReplacement(query, "?");
      }
    }
    return new Prepared(piece.appendTail(query).toString(), names);
  }

  /** Whether it could end the transaction that holds the replicat's rows and its checkpoint. */
  static boolean mayEndTransaction(String sql) {
    String bare = PIECE.matcher(sql).replaceAll(" ");
    return bare.contains(";") || CONTROL.matcher(bare).lookingAt();
  }

  /** SQLEXEC as a parameter of its own, which every failover would run again. */
  static void statement(Draft draft, Cursor in, int start) {
    String sql = text(in).replaceAll("\\s+", " ").toUpperCase(Locale.ROOT);
    if (sql.matches("(ALTER SESSION )?SET CONSTRAINTS?( ALL)? ?=? ?DEFERRED")) {
      return; // deferrable constraints always are
    }
    if (sql.matches("ALTER SESSION SET (COMMIT_(WRITE|WAIT|LOGGING)|NLS_\\w+) ?=[^=;]*")) {
      draft.notes.noEffect(start, "SQLEXEC", "a process sets up its own session");
    } else {
      throw in.error(
          start,
          "SQLEXEC is not supported outside a MAP: every failover would run it again; run the"
              + " statement yourself before START");
    }
  }
}
