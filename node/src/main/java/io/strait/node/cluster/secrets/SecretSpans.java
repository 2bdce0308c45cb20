package io.strait.node.cluster.secrets;

import io.strait.config.api.FileKeys;
import io.strait.config.syntax.PasswordSpans;
import io.strait.config.syntax.PasswordSpans.Span;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where the passwords and keys are in a parameter file or a file of properties, comments too. */
final class SecretSpans {
  /** A property whose whole value is secret, with the lines that continue it. */
  private static final Pattern PROPERTY =
      Pattern.compile(
          "(?im)^[\\h#!\\uFEFF]*+[\\w.\\-]{0,200}(?:passw(?:or)?d|pwd|passphrase|secret|jaas\\.config|user\\.?info"
              + "|connection\\.?string|(?:secret|access|account|private|keystore|api)[._]?key"
              + "|header\\.[\\w.\\-]++|token|authorization|credentials?)(?>\\h*+[=:]\\h*+|\\h++)"
              + "((?:[^\\\\\\r\\n]++|\\\\(?:\\r\\n|[\\s\\S]))++)");

  /** One within a longer value: a JVM's option, a URL, a variable. */
  private static final Pattern EMBEDDED =
      Pattern.compile(
          "(?i)(?:passw(?:or)?d|pwd|secret)\\h*+=\\h*+(\"[^\"\\r\\n]*+\"|'[^'\\r\\n]*+'|[^\\s;&)]++)"
              + "|://[^\\s/:@]++:([^\\s/@]++)@");

  private static final Pattern PASSES_ON =
      Pattern.compile("(?im)^[\\h-]*+(?:SETENV|COMMAND|JVMOPTIONS)\\b.*");

  private SecretSpans() {}

  /** In the order of the text; no two overlap. */
  static List<Span> in(String key, String text) {
    List<Span> found = new ArrayList<>();
    if (FileKeys.isProperties(key)) {
      addMatches(PROPERTY.matcher(text), found);
      addMatches(EMBEDDED.matcher(text), found);
    } else {
      found.addAll(PasswordSpans.in(text));
      PASSES_ON
          .matcher(text)
          .results()
          .forEach(
              line -> addMatches(EMBEDDED.matcher(text).region(line.start(), line.end()), found));
    }
    found.sort(Comparator.comparingInt(Span::start));
    List<Span> merged = new ArrayList<>();
    for (Span span : found) {
      int last = merged.size() - 1;
      if (last >= 0 && span.start() < merged.get(last).end()) {
        merged.set(
            last, new Span(merged.get(last).start(), Math.max(merged.get(last).end(), span.end())));
      } else {
        merged.add(span);
      }
    }
    return merged;
  }

  private static void addMatches(Matcher matcher, List<Span> found) {
    while (matcher.find()) {
      int group = matcher.start(1) >= 0 ? 1 : 2;
      found.add(new Span(matcher.start(group), matcher.end(group)));
    }
  }
}
