package io.strait.node.warehouse.mapping.query;

import io.strait.config.syntax.SqlLexer;
import io.strait.config.syntax.SqlLexer.Token;
import io.strait.node.spi.warehouse.SqlDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** A run of a query's tokens. Its top level is what no parenthesis, bracket or CASE encloses. */
record Phrase(String sql, List<Token> tokens) {
  static Phrase of(String sql, SqlDialect sqlDialect) {
    return new Phrase(sql, UserSql.tokens(sql, sqlDialect));
  }

  /** Words in lower case, with blanks between them. */
  static Set<String> words(String list) {
    return Set.of(list.strip().split("\\s+"));
  }

  int size() {
    return tokens.size();
  }

  Token get(int index) {
    return tokens.get(index);
  }

  Phrase part(int from, int to) {
    return new Phrase(sql, tokens.subList(from, to));
  }

  Phrase from(int index) {
    return part(index, size());
  }

  /** As it was written. */
  String text() {
    return sql.substring(get(0).start(), end());
  }

  int end() {
    return get(size() - 1).end();
  }

  /** Whether that keyword or symbol is there. After a dot, a keyword is a name. */
  boolean is(int index, String sqlDialect) {
    return index >= 0
        && index < size()
        && get(index).is(sqlDialect)
        && !(index > 0 && get(index - 1).is("."));
  }

  boolean is(int index, Set<String> words) {
    return index >= 0
        && index < size()
        && words.contains(lower(index))
        && is(index, get(index).text());
  }

  String lower(int index) {
    return get(index).text().toLowerCase(Locale.ROOT);
  }

  /** A FROM that is not the end of IS DISTINCT FROM. */
  boolean isFrom(int index) {
    return is(index, "from") && !is(index - 1, "distinct");
  }

  /** The places of the tokens at the top level; of a nested part, only the first. */
  List<Integer> top() {
    List<Integer> places = new ArrayList<>();
    for (int i = 0; i < size(); i = after(i)) {
      places.add(i);
    }
    return places;
  }

  /** The place after the token, or after all that it opens. */
  int after(int index) {
    int depth = 0;
    int cases = 0;
    int at = index;
    do {
      depth += is(at, "(") || is(at, "[") ? 1 : is(at, ")") || is(at, "]") ? -1 : 0;
      cases += depth > 0 ? 0 : is(at, "case") ? 1 : is(at, "end") && cases > 0 ? -1 : 0;
      at++;
    } while (at < size() && (depth > 0 || cases > 0));
    return at;
  }

  /** The place after the dotted name that begins here. */
  int afterName(int index) {
    int at = index + 1;
    while (at + 1 < size() && get(at).is(".") && get(at + 1).isName()) {
      at += 2;
    }
    return at;
  }

  boolean isName() {
    return size() > 0 && get(0).isName() && afterName(0) == size();
  }

  List<Phrase> commaSeparated() {
    return splitAt(top().stream().filter(i -> is(i, ",")).toList());
  }

  /** The conditions that all hold when this one does. */
  List<Phrase> conjuncts() {
    if (size() == 0) {
      return List.of();
    } else if (is(0, "(") && after(0) == size() && !is(1, "select")) {
      return part(1, size() - 1).conjuncts();
    }
    List<Integer> ands = new ArrayList<>();
    boolean between = false;
    for (int i : top()) {
      // To MySQL, || is OR.
      if (is(i, "or") || is(i, "xor") || (is(i, "|") && is(i + 1, "|"))) {
        return List.of(this);
      } else if (is(i, "and") && !between) {
        ands.add(i);
      }
      between = is(i, "between") || (between && !is(i, "and"));
    }
    return ands.isEmpty()
        ? List.of(this)
        : splitAt(ands).stream().flatMap(part -> part.conjuncts().stream()).toList();
  }

  /** The outermost queries in parentheses, without them. */
  List<Phrase> subqueries() {
    List<Phrase> found = new ArrayList<>();
    for (int i = 0; i < size(); i++) {
      if (is(i, "(") && (is(i + 1, "select") || is(i + 1, "with"))) {
        int end = after(i) - 1;
        found.add(part(i + 1, end));
        i = end;
      }
    }
    return found;
  }

  boolean readsLike(Phrase other) {
    return size() == other.size()
        && IntStream.range(0, size())
            .allMatch(
                i ->
                    get(i).kind() == SqlLexer.Kind.WORD
                        ? get(i).is(other.get(i).text())
                        : get(i).text().equals(other.get(i).text()));
  }

  private List<Phrase> splitAt(List<Integer> separators) {
    List<Phrase> parts = new ArrayList<>();
    int start = 0;
    for (int separator : separators) {
      parts.add(part(start, separator));
      start = separator + 1;
    }
    parts.add(from(start));
    return parts;
  }
}
