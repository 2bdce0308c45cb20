package io.strait.config.params;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import io.strait.config.syntax.Spelling;
import java.util.List;

/** Reads a parameter file. Any text gives a result, or an {@link InputException} with its place. */
public final class ParamsParser {
  public static final int MAX_BYTES = 4 << 20;

  /**
   * A valid file.
   *
   * @param notes what in it has no effect, each as {@code file:line:column: text}
   */
  public record Checked(Params params, List<String> notes) {}

  private ParamsParser() {}

  /** The file's name may have a folder and {@code .prm}; the rest is its process's name, or mgr. */
  public static Params parse(String fileName, String text) {
    return read(new Source(fileName, 1, text)).finish();
  }

  public static Params parse(String fileName, String text, Library library) {
    return check(fileName, text, library).params();
  }

  public static Checked check(String fileName, String text) {
    return check(fileName, text, Library.EMPTY);
  }

  public static Checked check(String fileName, String text, Library library) {
    Draft draft = read(new Source(fileName, 1, text));
    return new Checked(draft.finish(), draft.notes.located());
  }

  private static Draft read(Source source) {
    if (source.text().length() > MAX_BYTES || source.text().getBytes(UTF_8).length > MAX_BYTES) {
      throw source.error(0, "the file is larger than 4 MiB; name its tables with wildcards");
    }
    var draft = new Draft(source);
    var in = new Cursor(source);
    while (in.nextStatement()) {
      int start = in.offset();
      Parameter parameter = Parameters.find(in.peekKeyword());
      if (parameter == null) {
        throw in.expected("a parameter", advice(in.peekKeyword()));
      }
      in.accept(parameter.name());
      draft.use(parameter, start);
      parameter.reader.read(draft, in, start);
      in.endStatement();
    }
    return draft;
  }

  private static String advice(String keyword) {
    if (keyword.startsWith("#") || keyword.startsWith("/")) {
      return "a comment begins with --";
    }
    return Spelling.suggest(keyword, Parameters.names(), "strait help parameters lists them");
  }
}
