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
  /** From {@code start} up to {@code end}, quotes included. */
  public record Span(int start, int end) {}

  private static final Pattern KEYWORD =
      Pattern.compile(
          "(?<comment>--)|(?m:^)\\h*+(?<sql>QUERY|CHECK|STEP)\\b|(?<![\\p{L}\\p{N}_#$.@/])(?:"
              + "(?<list>COLS|COLSEXCEPT|KEYCOLS|COLMAP|FILTER|WHERE|TOKENS|SQLEXEC|FETCH\\w++"
              + "|KEYINCLUDING|ALLEXCLUDING|USEM(?:AX|IN)(?:EQ)?|@\\w++)\\s*+\\("
              + "|MACRO\\s++\\S\\w{0,64}?(?<macro>PASS|PW)\\w*+\\s++BEGIN\\s++(?=\\S++\\s++END\\b)"
              + "|SETENV[\\h(]++\\w*?(?<variable>PASSWORD|PASSWD|PWD)\\h*+="
              + "|(?:(?<password>(?:ASM|MINING|DECRYPT|DEFAULTUSER)?PASSWORD)"
              + "|(?:FETCH)?USERID|ASMUSER|MININGUSER)(?=[\\h,&\"']))",
          Pattern.CASE_INSENSITIVE);

  private final String text;
  private final Cursor in;

  /** No list that begins before here is closed. */
  private int unclosedUpTo;

  private int commentEnd;

  private PasswordSpans(String text) {
    this.text = text;
    in = new Cursor(new Source("", 1, text, offset -> ""));
  }

  /** In the order of the text; no two overlap. A column called password is not one. */
  public static List<Span> in(String text) {
    var finder = new PasswordSpans(text);
    var spans = new ArrayList<Span>();
    Matcher keyword = KEYWORD.matcher(text);
    boolean holdsSql = SqlSpans.holdsSql(text);
    for (int from = 0; keyword.find(from); ) {
      from = keyword.end();
      if (keyword.group("comment") != null) {
        finder.enterComment(from);
        continue;
      }
      if (keyword.group("sql") != null) {
        int end = holdsSql ? SqlSpans.passStatement(text, keyword.start("sql")) : from;
        // SQL that never ends must not hide a password below it.
        holdsSql &= end < text.length() || text.endsWith(";");
        from = holdsSql ? Math.max(from, end) : from;
        continue;
      }
      if (keyword.group("list") != null) {
        from = finder.afterList(from);
        continue;
      }
      Span span = finder.after(keyword);
      if (span != null) {
        spans.add(span);
        from = span.end();
      }
    }
    return spans;
  }

  private void enterComment(int start) {
    commentEnd = Math.max(commentEnd, start);
    while (!Characters.endsLine(in.charAt(commentEnd))) {
      commentEnd++;
    }
  }

  /** A parenthesis that a comment leaves open hides nothing below it. */
  private int afterList(int start) {
    int limit = start <= commentEnd ? commentEnd : text.length();
    int depth = 1;
    int at = start;
    for (; at >= unclosedUpTo && at < limit && text.charAt(at) != ';'; at++) {
      depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
      if (depth == 0) {
        return at;
      }
    }
    unclosedUpTo = Math.max(unclosedUpTo, at);
    return start;
  }

  private @Nullable Span after(Matcher keyword) {
    in.beginStatementAt(keyword.end());
    try {
      int start = in.nextOffset();
      if (keyword.group("variable") != null) {
        String value =
            Characters.isQuote(in.peek()) ? in.quoted() : in.take(PasswordSpans::inValue);
        return value.isEmpty() ? null : new Span(start, in.offset());
      }
      if (!in.hasMore() || isColumn(keyword.start(), start)) {
        return null;
      }
      if (keyword.group("password") == null && keyword.group("macro") == null) {
        return inLogin(start);
      }
      Values.raw(in, "a password");
      return new Span(start, in.offset());
    } catch (InputException noValue) {
      return null;
    }
  }

  /** Either side of an item of a COLMAP, which a macro may hold without its parentheses. */
  private boolean isColumn(int keywordAt, int valueAt) {
    int before = keywordAt - 1;
    while (before >= 0 && Characters.isBlank(text.charAt(before))) {
      before--;
    }
    boolean assigned =
        in.peek() == '='
            && (Characters.isSpace(in.charAt(valueAt + 1)) || in.charAt(valueAt + 1) == '@');
    return assigned || (before > 0 && text.startsWith(" =", before - 1));
  }

  /** {@code user/password@database}. */
  private @Nullable Span inLogin(int start) {
    int first = Characters.isQuote(in.peek()) ? start + 1 : start;
    String login = Values.user(in);
    int slash = login.indexOf('/');
    int end = login.contains("@") ? login.lastIndexOf('@') : login.length();
    return slash < 0 || end <= slash + 1 ? null : new Span(first + slash + 1, first + end);
  }

  private static boolean inValue(char c) {
    return !Characters.isSpace(c) && c != ')';
  }
}
