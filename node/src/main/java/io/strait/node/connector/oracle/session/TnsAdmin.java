package io.strait.node.connector.oracle.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The node's folder of Oracle Net files. It is a setting of the node, so a URL can choose among the
 * files that were put there, and can name no other.
 *
 * @param root null if the node has none
 */
record TnsAdmin(@Nullable String root) {
  /** As in Oracle's own clients. */
  private static final int DEEPEST_INCLUDE = 4;

  /** The names of an entry. Every other line begins with a parenthesis. */
  private static final Pattern ENTRY =
      Pattern.compile("(?m)^[ \\t]*+([\\w.$-]++(?:\\s*+,\\s*+[\\w.$-]++)*+)\\s*+=");

  /** The folder itself, or one below it. */
  Path folder(String name) {
    if (root == null || root.isBlank()) {
      throw new Fault(
          Code.CONNECTION_REFUSED,
          "The URL names an alias or a wallet, and the node has no TNS_ADMIN.",
          "Start each node with TNS_ADMIN set to the folder of tnsnames.ora and the wallets, or write the URL as jdbc:oracle:thin:@//host:1521/service.");
    }
    Path top = Path.of(root).toAbsolutePath().normalize();
    Optional<Path> named =
        Optional.of(name)
            .filter(text -> text.matches("[^\\p{Cntrl}()$?]*"))
            .map(text -> top.resolve(text).normalize());
    return named
        .filter(path -> path.startsWith(top) && Files.isDirectory(path))
        .orElseThrow(
            () ->
                new Fault(
                    Code.CONNECTION_REFUSED,
                    "The URL needs a folder that is not in the node's TNS_ADMIN.",
                    "Put it into " + top + " on each node, and name it from there."));
  }

  /** What the alias stands for. Of several entries, the last counts. */
  static String lookUp(Path folder, String alias) {
    Path file = folder.resolve("tnsnames.ora");
    return lookUp(file, alias, 1)
        .orElseThrow(
            () ->
                new Fault(
                    Code.CONNECTION_REFUSED,
                    "The URL names an alias that " + file + " does not have.",
                    "Write the alias as it is there, with any domain, or the URL as jdbc:oracle:thin:@//host:1521/service."));
  }

  private static Optional<String> lookUp(Path file, String alias, int depth) {
    String text = read(file).replaceAll("(?m)^\uFEFF|(?<![\\w$])#.*", "");
    List<MatchResult> entries = ENTRY.matcher(text).results().toList();
    for (int i = entries.size() - 1; i >= 0; i--) {
      List<String> names =
          List.of(entries.get(i).group(1).toUpperCase(Locale.ROOT).split("\\s*,\\s*", -1));
      String value =
          text.substring(
                  entries.get(i).end(),
                  i + 1 < entries.size() ? entries.get(i + 1).start() : text.length())
              .strip();
      Optional<String> found =
          names.contains("IFILE")
              ? Optional.of(value)
                  .filter(any -> depth < DEEPEST_INCLUDE)
                  .flatMap(
                      other ->
                          lookUp(
                              file.resolveSibling(other.replaceAll("[\"']", "")), alias, depth + 1))
              : Optional.of(value).filter(any -> names.contains(alias.toUpperCase(Locale.ROOT)));
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new Fault(
          Code.CONNECTION_REFUSED,
          "The URL names an alias, and " + file + " cannot be read.",
          "Put that file on each node, readable by the node's user.");
    }
  }
}
