package io.strait.config.syntax;

import io.strait.config.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the passwords in a parameter file's text. It reads no grammar, so it also finds those in
 * comments, in macros and in a file that does not parse.
 */
public final class PasswordSpans {
  /**
   * From {@code start} up to {@code end}, quotes included.
   *
   * @param value the password itself, without quotes
   */
  public record Span(int start, int end, String value) {
    @Override
    public String toString() {
      return start + ".." + end;
    }
  }

  private static final Pattern KEYWORD =
      Pattern.compile(
          "(?<![\\p{L}\\p{N}_#$.@/])(?:(?<password>(?:ASM|MINING|DB|PROXY)?PASSWORD|DECRYPTPASSWORD)"
              + "|USERID|ASMUSER|MININGUSER)(?=[\\h,&\"'])",
          Pattern.CASE_INSENSITIVE);

  private PasswordSpans() {}

  /** In the order of the text; no two overlap. */
  public static List<Span> in(String text) {
    var spans = new ArrayList<Span>();
    var in = new Cursor(new Source("", 1, text));
    Matcher keyword = KEYWORD.matcher(text);
    for (int from = 0; keyword.find(from); ) {
      from = keyword.end();
      in.moveTo(from);
      try {
        Span span = keyword.group("password") != null ? password(in) : afterUser(in);
        if (span != null) {
          spans.add(span);
          from = span.end();
        }
      } catch (InputException noValue) {
        // The word stands in prose, with nothing after it.
      }
    }
    return spans;
  }

  private static Span password(Cursor in) {
    int start = in.nextOffset();
    String value = Values.raw(in, "a password");
    return new Span(start, in.offset(), value);
  }

  private static @Nullable Span afterUser(Cursor in) {
    int start = in.nextOffset();
    int first = Characters.isQuote(in.peek()) ? start + 1 : start;
    String login = Values.user(in);
    int slash = login.indexOf('/');
    int end = login.contains("@") ? login.lastIndexOf('@') : login.length();
    return slash < 0 || end <= slash + 1
        ? null
        : new Span(first + slash + 1, first + end, login.substring(slash + 1, end));
  }
}
