package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.connector.postgres.session.Quote;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A name in the text of a function's body. The server records nothing of what such a body uses, so
 * this is read from its words; a variable or a column may be taken for a type.
 */
record Mention(@Nullable String schema, String name, Use use) {
  enum Use {
    CALL,
    TABLE,
    SEQUENCE,
    OTHER
  }

  private static final String WORD =
      "(?:\"(?:[^\"]++|\"\")*+\"|[A-Za-z_\\P{ASCII}][\\w$\\P{ASCII}]*+)";
  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n]*+|/\\*.*?\\*/|[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'(?<text>(?:[^']++|'')*+)'"
              + "|(?<first>%1$s)(?:\\s*+\\.\\s*+(?<second>%1$s))?(?<call>\\s*+\\()?"
                  .formatted(WORD),
          Pattern.DOTALL);

  private static final Set<String> BEFORE_TABLE = Set.of("from", "join", "update", "only");
  private static final Set<String> BEFORE_SEQUENCE = Set.of("nextval", "currval", "setval");

  static Set<Mention> in(String body) {
    Set<Mention> mentions = new LinkedHashSet<>();
    String previous = "";
    String beforePrevious = "";
    Matcher token = TOKEN.matcher(body);
    while (token.find()) {
      if (token.group("first") != null) {
        Mention mention = of(token, use(beforePrevious, previous, token.group("call") != null));
        mentions.add(mention);
        beforePrevious = previous;
        previous = mention.name();
      } else if (token.group("text") != null && BEFORE_SEQUENCE.contains(previous)) {
        Matcher inner = TOKEN.matcher(token.group("text").replace("''", "'"));
        if (inner.matches() && inner.group("first") != null) {
          mentions.add(of(inner, Use.SEQUENCE));
        }
      }
    }
    return mentions;
  }

  private static Use use(String beforePrevious, String previous, boolean parenthesis) {
    if (previous.equals("into") && !beforePrevious.equals("insert")) {
      return Use.OTHER;
    }
    if (previous.equals("into")) {
      return Use.TABLE;
    }
    if (parenthesis) {
      return Use.CALL;
    }
    return BEFORE_TABLE.contains(previous) ? Use.TABLE : Use.OTHER;
  }

  private static Mention of(Matcher token, Use use) {
    String first = identifier(token.group("first"));
    String second = token.group("second");
    return second == null
        ? new Mention(null, first, use)
        : new Mention(first, identifier(second), use);
  }

  private static String identifier(String word) {
    return word.startsWith("\"")
        ? word.substring(1, word.length() - 1).replace("\"\"", "\"")
        : Quote.folded(word);
  }
}
