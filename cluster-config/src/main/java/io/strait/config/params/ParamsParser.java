package io.strait.config.params;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import io.strait.config.syntax.Spelling;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a parameter file. Any text gives a result, or an {@link InputException} with its place. */
public final class ParamsParser {
  public static final int MAX_BYTES = 4 << 20;

  private static final Pattern OLD_QUOTES =
      Pattern.compile("(?im)^[\\h\\uFEFF]*+NOUSEANSISQLQUOTES\\b");

  /**
   * A valid file.
   *
   * @param notes its warnings and what in it has no effect, each as {@code file:line:column: text}
   */
  public record Checked(Params params, List<String> notes) {}

  private ParamsParser() {}

  public static Params parse(String fileName, String text) {
    return parse(fileName, text, Library.EMPTY);
  }

  /** The file's name may have a folder and {@code .prm}. */
  public static Params parse(String fileName, String text, Library library) {
    return read(new Source(fileName, 1, text), library).finish();
  }

  public static Checked check(String fileName, String text) {
    return check(fileName, text, Library.EMPTY);
  }

  public static Checked check(String fileName, String text, Library library) {
    Draft draft = read(new Source(fileName, 1, text), library);
    return new Checked(draft.finish(), draft.notes.located());
  }

  /** All that GLOBALS can say: whether it has NOUSEANSISQLQUOTES. */
  public static boolean hasOldQuotes(String globals) {
    return OLD_QUOTES.matcher(globals).find();
  }

  private static Draft read(Source file, Library library) {
    if (file.text().length() > MAX_BYTES || file.text().getBytes(UTF_8).length > MAX_BYTES) {
      throw file.error(0, "the file is larger than 4 MiB; name its tables with wildcards");
    }
    var expander = new Expander(library);
    Source source = expander.expand(file);
    var draft = new Draft(source, library, expander.mark(), file.text().isBlank());
    Source globals = library.find("GLOBALS");
    draft.toggles.doubleQuotesMakeText = globals != null && hasOldQuotes(globals.text());
    var in = new Cursor(source);
    while (in.nextStatement()) {
      int start = in.offset();
      Parameter parameter = Parameters.find(in.peekKeyword());
      if (parameter == null) {
        throw in.expected("a parameter", advice(in.peekKeyword(), expander.mark()));
      }
      in.accept(parameter.name());
      draft.identity.use(parameter, start);
      parameter.reader.read(draft, in, start);
      in.endStatement();
    }
    return draft;
  }

  private static String advice(String keyword, char macroMark) {
    if (keyword.length() > 1 && keyword.charAt(0) == macroMark) {
      return "no macro of this name is defined above, and a comment begins with --";
    }
    if (keyword.startsWith("#") || keyword.startsWith("/")) {
      return "a comment begins with --";
    }
    return Spelling.suggest(keyword, Parameters.names(), "strait help parameters lists them");
  }
}
