package io.strait.node.connector.mysql.capture;

import io.strait.config.syntax.SqlLexer;
import io.strait.config.syntax.SqlLexer.Flavor;
import io.strait.config.syntax.SqlLexer.Token;
import io.strait.node.spi.table.SqlIdiom;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The SQL that MySQL and MariaDB print. */
public final class MySqlIdiom implements SqlIdiom {
  private static final Map<String, String> ESCAPES =
      Map.of(
          "0", "\0", "b", "\b", "n", "\n", "r", "\r", "t", "\t", "Z", "\032", "%", "\\%", "_",
          "\\_");
  private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)|''");
  private static final Set<String> OWN_OPERATORS =
      Set.of("binary", "div", "regexp", "rlike", "xor");

  @Override
  public Flavor flavor() {
    return Flavor.MYSQL;
  }

  @Override
  public String valueOf(Token text) {
    return ESCAPE
        .matcher(text.text().substring(1, text.text().length() - 1))
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    escape.group(1) == null
                        ? "'"
                        : ESCAPES.getOrDefault(escape.group(1), escape.group(1))));
  }

  /**
   * Elsewhere a CHAR is one character long, and LENGTH counts characters. CONCAT gives NULL for
   * NULL, as the standard's does.
   */
  @Override
  public Optional<String> standardFor(Token last, Token token, Token next) {
    if (token.is("charset")
        || last.is("charset")
        || (token.text().startsWith("_") && next.kind() == SqlLexer.Kind.TEXT)) {
      return Optional.of("");
    }
    return switch (token.text().toLowerCase(Locale.ROOT)) {
      case "/" -> Optional.of(EXACT_DIVISION);
      case "char" -> Optional.of("varchar").filter(any -> last.is("as"));
      case "length" -> Optional.of("octet_length");
      case "concat" -> Optional.of("concat");
      default -> Optional.empty();
    };
  }

  /** LIKE usually ignores letter case. */
  @Override
  public boolean takesOtherwise(Token token, Token next) {
    return OWN_OPERATORS.contains(token.text().toLowerCase(Locale.ROOT))
        || (token.is("like")
            && (next.kind() != SqlLexer.Kind.TEXT
                || next.text().codePoints().anyMatch(Character::isLetter)));
  }
}
