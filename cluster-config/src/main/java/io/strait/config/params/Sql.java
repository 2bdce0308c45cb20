package io.strait.config.params;

import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.time.Duration;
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

  /** What a process's session has anyway, or what cannot matter to it. */
  private static final Pattern OWN_SETTINGS =
      Pattern.compile(
          "ALTER SESSION SET (COMMIT_(WRITE|WAIT|LOGGING)|NLS_\\w+) ?=[^=;]*"
              + "|SET (SESSION )?(FOREIGN_KEY_CHECKS ?= ?(0|OFF)|SESSION_REPLICATION_ROLE ?(=|TO) ?'?REPLICA'?)");

  private static final Pattern SETTING =
      Pattern.compile("(ALTER SESSION|USE|SET(?! (GLOBAL|PERSIST)\\b)) [^;]*");
  private static final int MOST_STATEMENTS = 1000;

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

  /** SQLEXEC as a parameter of its own. */
  static void statement(Draft draft, Cursor in, int start) {
    String sql = text(in);
    String plain =
        PIECE
            .matcher(sql)
            .replaceAll(
                piece ->
                    piece.group().startsWith("/*") || piece.group().startsWith("--") ? " " : "$0")
            .strip()
            .replaceAll("\\s+", " ")
            .toUpperCase(Locale.ROOT);
    ProcessOptions.Occasion occasion = ProcessOptions.Occasion.START;
    Duration period = Duration.ZERO;
    if (in.accept("ONEXIT")) {
      occasion = ProcessOptions.Occasion.EXIT;
    } else if (in.accept("EVERY")) {
      int periodAt = in.nextOffset();
      occasion = ProcessOptions.Occasion.EVERY;
      period = Values.interval(in);
      if (period.isZero()) {
        throw in.error(periodAt, "the period is at least 1 second; change it");
      }
    }
    if (plain.matches("(ALTER SESSION )?SET CONSTRAINTS?( ALL)? ?=? ?DEFERRED")) {
      return; // deferrable constraints always are
    } else if (OWN_SETTINGS.matcher(plain).matches()) {
      draft.notes.noEffect(start, "SQLEXEC", "a process sets up its own session");
    } else if (plain.contains("SET_TAG")) {
      throw in.error(
          start, "this would tag only the statement's own session; write DBOPTIONS SETTAG");
    } else if (SETTING.matcher(plain).matches()) {
      throw in.error(
          start,
          "this would change only the statement's own session, and not the process's; remove it, or make it a default of the login");
    } else if (draft.options.statements.size() == MOST_STATEMENTS) {
      throw in.error(
          start, "a file has at most " + MOST_STATEMENTS + " of these; call a procedure");
    } else {
      draft.options.statements.add(new ProcessOptions.Statement(sql, occasion, period));
    }
  }
}
