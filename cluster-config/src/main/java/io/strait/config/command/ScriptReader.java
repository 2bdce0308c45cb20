package io.strait.config.command;

import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Source;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a script into commands as its lines arrive: one to a line, unless the line ends in &amp;.
 */
public final class ScriptReader {
  /** Its line is the system shell's, which must never be handed the next command too. */
  private static final Pattern SHELL = Pattern.compile("(?i)\\W*+(sh|shell)\\s");

  private final String name;
  private final BufferedReader input;
  private int linesRead;
  private boolean afterCarriageReturn;

  public ScriptReader(String name, Reader input) {
    this.name = name;
    this.input = new BufferedReader(input);
  }

  /** The next command, not yet parsed; null at the end of the script. */
  public @Nullable Source next() throws IOException {
    var command = new StringBuilder();
    int firstLine = 0;
    for (String line = readLine(); line != null; line = readLine()) {
      boolean isCode = CommandParser.holdsCommand(line);
      if (firstLine == 0 && !isCode) {
        continue;
      }
      firstLine = firstLine == 0 ? linesRead : firstLine;
      if (isCode) {
        refuseForeignBytes(line);
      }
      command.append(line);
      if ((isCode && !continues(line)) || command.length() > CommandParser.MAX_CHARS) {
        break;
      }
      command.append('\n');
    }
    return firstLine == 0 ? null : new Source(name, firstLine, command.toString());
  }

  /** U+FFFD stands for bytes that were not UTF-8, which only a comment can do without. */
  private void refuseForeignBytes(String line) {
    int at = line.indexOf('\uFFFD');
    if (at >= 0 && !Pattern.compile("^[^'\"]*\\s--").matcher(line.substring(0, at)).find()) {
      throw new Source(name, linesRead, line).error(at, "the text is not UTF-8; save it as UTF-8");
    }
  }

  /** Whether the last thing on the line, outside quotes and before any comment, is an &amp;. */
  public static boolean continues(String line) {
    if (SHELL.matcher(line).lookingAt()) {
      return false;
    }
    char quote = 0;
    char last = ' ';
    for (int at = 0; at < line.length() && (quote != 0 || !line.startsWith("--", at)); at++) {
      char c = line.charAt(at);
      if (c == quote) {
        quote = 0;
      } else if (quote == 0 && Characters.isQuote(c)) {
        quote = c;
      }
      last = Characters.isSpace(c) ? last : c;
    }
    return quote == 0 && last == '&';
  }

  /** As {@link BufferedReader#readLine}, which would fill the heap with a line that has no end. */
  private @Nullable String readLine() throws IOException {
    var line = new StringBuilder();
    int c = input.read();
    if (c == '\n' && afterCarriageReturn) {
      c = input.read();
    }
    if (c < 0) {
      return null;
    }
    linesRead++;
    for (; c >= 0 && !Characters.endsLine((char) c); c = input.read()) {
      if (line.append((char) c).length() > CommandParser.MAX_CHARS) {
        throw new Source(name, linesRead, "")
            .error(0, "a line has at most " + CommandParser.MAX_CHARS + " characters; shorten it");
      }
    }
    afterCarriageReturn = c == '\r';
    return line.toString();
  }
}
