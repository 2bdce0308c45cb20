package io.strait.node.connector.mysql.capture.ddl;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.persistence.change.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** How a column is generated, read from the start of its {@link SourceColumn#attributes}. */
final class Formula {
  /** MariaDB allows these in a virtual column. */
  private static final Set<String> VOLATILE_CALLS =
      Set.of(
          "now curdate curtime sysdate unix_timestamp rand uuid uuid_short sys_guid random_bytes user session_user system_user database schema version connection_id"
              .split(" ", -1));

  private static final String VOLATILE_WORDS =
      "(current|utc)_(date|time|timestamp|user|role)|localtime(stamp)?";
  private static final Set<String> LONG_SIGNS =
      Set.of("<=", ">=", "<>", "!=", "<=>", "<<", ">>", "->", "->>", "&&", "||", ":=");

  private final String attributes;

  /** With its outer brackets; empty for a column that is not generated. */
  private final List<Token> tokens = new ArrayList<>();

  private final boolean virtual;

  Formula(SourceColumn column) {
    attributes = column.attributes();
    SqlLexer lexer = new SqlLexer(attributes.getBytes(UTF_8), false, true);
    int depth = 0;
    while (column.generated() && (tokens.isEmpty() || depth > 0)) {
      Token token = lexer.next();
      if (token.kind() == Token.Kind.END) {
        break;
      }
      depth += token.word().equals("(") ? 1 : 0;
      if (depth > 0) {
        tokens.add(token);
      }
      depth -= token.word().equals(")") ? 1 : 0;
    }
    virtual = column.generated() && !Set.of("stored", "persistent").contains(lexer.next().word());
  }

  boolean isVirtual() {
    return virtual;
  }

  boolean isVolatile() {
    return IntStream.range(0, tokens.size())
        .anyMatch(
            i ->
                tokens.get(i).word().matches(VOLATILE_WORDS)
                    || (isCall(i)
                        && VOLATILE_CALLS.contains(tokens.get(i).word())
                        && (tokens.get(i + 2).word().equals(")")
                            || !tokens.get(i).word().equals("unix_timestamp"))));
  }

  /** The columns that it reads. */
  List<SourceColumn> inputs(SourceTable table) {
    return table.columns().stream()
        .filter(
            column ->
                IntStream.range(0, tokens.size())
                    .anyMatch(i -> isName(i) && column.isNamed(tokens.get(i).text())))
        .toList();
  }

  /** Its stored values then come from each writer's time zone, which a target does not know. */
  boolean dependsOnTimeZone(SourceTable table) {
    return !virtual
        && (inputs(table).stream().anyMatch(input -> input.type().base() == BaseType.TIMESTAMP)
            || tokens.stream()
                .anyMatch(token -> token.word().matches("from_unixtime|unix_timestamp")));
  }

  /** The column's attributes, once columns have these new names in place of their old ones. */
  String renamed(Map<String, String> names) {
    byte[] text = attributes.getBytes(UTF_8);
    StringBuilder result = new StringBuilder();
    int copied = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      Optional<String> to =
          names.entrySet().stream()
              .filter(name -> name.getKey().equalsIgnoreCase(token.text()))
              .filter(name -> !name.getKey().equals(name.getValue()))
              .map(Map.Entry::getValue)
              .findFirst();
      if (isName(i) && to.isPresent()) {
        result.append(new String(text, copied, token.start() - copied, UTF_8));
        result.append(Token.quotedName(to.get()));
        copied = token.end();
      }
    }
    return result + new String(text, copied, text.length - copied, UTF_8);
  }

  /** Empty if it has something that terms cannot say, such as a hexadecimal literal. */
  List<Term> terms() {
    List<Term> terms = new ArrayList<>();
    for (int i = 1; i < tokens.size() - 1; i++) {
      Token token = tokens.get(i);
      Token last = tokens.get(i - 1);
      String text = token.text();
      if (last.end() == token.start() && !terms.isEmpty()) {
        String joined = terms.get(terms.size() - 1).text() + text;
        if (isSymbol(last) && isSymbol(token) && LONG_SIGNS.contains(joined)) {
          terms.remove(terms.size() - 1);
          text = joined;
        } else if (!isSymbol(last) && !isSymbol(token) && !last.word().startsWith("_utf8")) {
          return List.of();
        }
      }
      Term.Kind kind = kindOf(token);
      if (!kind.form().matcher(text).matches()) {
        return List.of();
      }
      terms.add(new Term(kind, text));
    }
    return terms;
  }

  private static Term.Kind kindOf(Token token) {
    return switch (token.kind()) {
      case QUOTED_NAME -> Term.Kind.NAME;
      case STRING -> Term.Kind.TEXT;
      case NUMBER -> Term.Kind.NUMBER;
      case SYMBOL, END -> Term.Kind.SIGN;
      case WORD ->
          Character.isDigit(token.text().charAt(0))
              ? Term.Kind.NUMBER
              : Term.Kind.WORD.form().matcher(token.text()).matches()
                  ? Term.Kind.WORD
                  : Term.Kind.NAME;
    };
  }

  private static boolean isSymbol(Token token) {
    return token.kind() == Token.Kind.SYMBOL;
  }

  private boolean isCall(int place) {
    return place + 2 < tokens.size() && tokens.get(place + 1).word().equals("(");
  }

  private boolean isName(int place) {
    Token.Kind kind = tokens.get(place).kind();
    return (kind == Token.Kind.WORD || kind == Token.Kind.QUOTED_NAME) && !isCall(place);
  }
}
