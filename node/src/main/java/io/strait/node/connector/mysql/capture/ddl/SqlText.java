package io.strait.node.connector.mysql.capture.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.persistence.change.TableName;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A statement with the settings under which it ran, and a place in it. */
public final class SqlText {
  private static final long REAL_AS_FLOAT = 1;
  private static final long ANSI_QUOTES = 1 << 2;
  private static final long ORACLE = 1 << 9;
  private static final long NO_BACKSLASH_ESCAPES = 1 << 20;
  private static final long STRICT = 1 << 21 | 1 << 22;

  private final byte[] utf8;
  private final String schema;
  private final long sqlMode;
  private final Dialect dialect;
  private final SqlLexer lexer;
  private final List<Token> tokens = new ArrayList<>();
  private int at;

  /** The schema is that of the tables whose names lack one. */
  public SqlText(byte[] utf8, String schema, long sqlMode, Dialect dialect) {
    this.utf8 = utf8;
    this.schema = schema;
    this.sqlMode = sqlMode;
    this.dialect = dialect;
    lexer = new SqlLexer(utf8, (sqlMode & ANSI_QUOTES) != 0, (sqlMode & NO_BACKSLASH_ESCAPES) == 0);
  }

  Dialect dialect() {
    return dialect;
  }

  boolean isStrict() {
    return (sqlMode & STRICT) != 0;
  }

  boolean takesRealAsFloat() {
    return (sqlMode & REAL_AS_FLOAT) != 0;
  }

  boolean hasOracleTypes() {
    return dialect.mariaDb() && (sqlMode & ORACLE) != 0;
  }

  int place() {
    return at;
  }

  void goTo(int place) {
    at = place;
  }

  Token peek(int ahead) {
    while (tokens.size() <= at + ahead) {
      tokens.add(lexer.next());
    }
    return tokens.get(at + ahead);
  }

  Token next() {
    Token next = peek(0);
    if (next.kind() == Token.Kind.END) {
      throw new NotUnderstood("an early end");
    }
    at++;
    return next;
  }

  /** Whether these key words or symbols, in lower case, come next. */
  boolean isAt(String... words) {
    return IntStream.range(0, words.length).allMatch(i -> peek(i).word().equals(words[i]));
  }

  boolean isAtAny(String... words) {
    return List.of(words).contains(peek(0).word());
  }

  boolean take(String... words) {
    boolean there = isAt(words);
    at += there ? words.length : 0;
    return there;
  }

  boolean takeAny(String... words) {
    boolean there = isAtAny(words);
    at += there ? 1 : 0;
    return there;
  }

  void expect(String... words) {
    if (!take(words)) {
      throw unexpected();
    }
  }

  NotUnderstood unexpected() {
    return new NotUnderstood(
        "an unexpected " + (peek(0).word().isEmpty() ? "value" : peek(0).text()));
  }

  String name() {
    if (peek(0).kind() == Token.Kind.SYMBOL) {
      throw unexpected();
    }
    return next().text();
  }

  TableName table() {
    return table(schema);
  }

  TableName table(String impliedSchema) {
    take(".");
    String first = name();
    return take(".") ? dialect.table(first, name()) : dialect.table(impliedSchema, first);
  }

  int number() {
    if (peek(0).kind() != Token.Kind.NUMBER) {
      throw unexpected();
    }
    return new BigDecimal(next().text()).min(BigDecimal.valueOf(Integer.MAX_VALUE)).intValue();
  }

  /** Items between parentheses. */
  <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    expect("(");
    do {
      items.add(item.get());
    } while (take(","));
    expect(")");
    return items;
  }

  /** Passes a token, or all between a pair of parentheses. */
  void skip() {
    int depth = 0;
    do {
      String word = next().word();
      depth += word.equals("(") ? 1 : word.equals(")") ? -1 : 0;
    } while (depth > 0);
  }

  boolean isAtEndOfClause() {
    return isAtAny(",", ")", ";") || peek(0).kind() == Token.Kind.END;
  }

  void skipRestOfClause() {
    while (!isAtEndOfClause()) {
      skip();
    }
  }

  void skipLockWait() {
    if (!take("nowait") && take("wait")) {
      skip();
    }
  }

  /** As {@link #since}, but quoted so that it means the same in the default SQL mode. */
  String requotedSince(int place) {
    StringBuilder text = new StringBuilder();
    for (int i = place; i < at; i++) {
      Token token = tokens.get(i);
      text.append(i > place && tokens.get(i - 1).end() < token.start() ? " " : "");
      text.append(
          switch (token.kind()) {
            case QUOTED_NAME -> Token.quotedName(token.text());
            case STRING -> ColumnType.literal(token.text());
            default -> token.text();
          });
    }
    return text.toString();
  }

  /** The statement's own words from a place up to here. */
  String since(int place) {
    int start = tokens.get(place).start();
    return new String(utf8, start, tokens.get(at - 1).end() - start, UTF_8);
  }
}
