package io.strait.config.syntax;

import static io.strait.config.syntax.Characters.endsLine;
import static io.strait.config.syntax.Characters.isBlank;
import static io.strait.config.syntax.Characters.isCurlyQuote;
import static io.strait.config.syntax.Characters.isQuote;
import static io.strait.config.syntax.Characters.isSpace;

import io.strait.config.InputException;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;

/**
 * Reads statements, a piece at a time. The language has no reserved words and no one kind of token
 * (a path, a password and a table's name each end differently), so the grammar asks for the piece
 * that it expects. Blanks, comments, commas and {@code &} continuations between pieces are skipped.
 *
 * <p>Invariant: an error repeats the user's text only through {@link #found}, which keeps quiet in
 * any statement that may hold a secret.
 */
public final class Cursor {
  public static final int MAX_NESTING = 64;

  /** What {@link #peek} gives at the end of the text. */
  private static final char END = '\n';

  /** One character's part in a piece of text. */
  @FunctionalInterface
  public interface CharClass {
    boolean has(char c);
  }

  private final Source source;
  private final String text;
  private int at;
  private int statementStart;
  private boolean spansLines;
  private int depth;

  public Cursor(Source source) {
    this.source = source;
    this.text = source.text();
  }

  /** Moves to the next statement, past blank and comment lines. False at the end of the text. */
  public boolean nextStatement() {
    spansLines = false;
    while (true) {
      skipLines();
      statementStart = at;
      if (peekKeyword().equals("COMMENT")) {
        at = lineEnd(at);
      } else if (!accept(';') && !accept(',')) {
        return at < text.length();
      }
    }
  }

  /** From here the statement runs to a semicolon, not to the end of the line. */
  public void spanLines() {
    spansLines = true;
  }

  public void stopSpanningLines() {
    spansLines = false;
  }

  /** For a reader that found the statement by itself. */
  public void beginStatementAt(int offset) {
    at = offset;
    statementStart = offset;
  }

  /** Moves to the next piece. False if the statement has no more. */
  public boolean hasMore() {
    do {
      skipBlanks();
    } while (accept(','));
    char next = peek();
    boolean loneBang = next == '!' && (isSpace(charAt(at + 1)) || charAt(at + 1) == ';');
    return !endsLine(next) && next != ';' && !loneBang;
  }

  public void endStatement() {
    if (hasMore() || peek() == '!') {
      throw expected("the end of the line", "remove it, or begin a new line");
    }
  }

  /** Skips what lies between pieces, but for commas. */
  public void skipBlanks() {
    while (at < text.length()) {
      if (isBlank(peek()) || (spansLines && endsLine(peek()))) {
        at++;
      } else if (startsComment(at)) {
        at = lineEnd(at);
      } else if (continues(at)) {
        int ampersand = at++;
        skipLines();
        if (at == text.length()) {
          throw error(ampersand, "no line follows this &; remove it, or quote the value it ends");
        }
      } else {
        return;
      }
    }
  }

  /** Where the cursor stands, for {@link #error} and {@link #moveTo}. */
  public int offset() {
    return at;
  }

  /** The offset of the next piece. */
  public int nextOffset() {
    hasMore();
    return at;
  }

  public void moveTo(int offset) {
    at = offset;
  }

  public Source source() {
    return source;
  }

  /** The very next character; a line end at the end of the text. */
  public char peek() {
    return charAt(at);
  }

  /** Takes the very next character if it is this one. */
  public boolean accept(char c) {
    boolean found = at < text.length() && peek() == c;
    at += found ? 1 : 0;
    return found;
  }

  /** Takes the next piece if it is this keyword, in any letter case. */
  public boolean accept(String keyword) {
    boolean found = hasMore() && peekKeyword().equals(keyword);
    if (found) {
      take(Characters::inWord);
    }
    return found;
  }

  /** The word at the cursor in upper case, without taking it; empty if there is none. */
  public String peekKeyword() {
    int start = at;
    String word = take(Characters::inWord);
    at = start;
    return word.toUpperCase(Locale.ROOT);
  }

  /** Takes one of these keywords. */
  public String keyword(List<String> choices) {
    for (String choice : choices) {
      if (accept(choice)) {
        return choice;
      }
    }
    String remedy = hasMore() ? "correct or remove it" : "add it";
    throw expected(
        Spelling.alternatives(choices), Spelling.suggest(peekKeyword(), choices, remedy));
  }

  /** Takes characters of one class, up to a comment. */
  public String take(CharClass wanted) {
    int start = at;
    while (at < text.length() && wanted.has(peek()) && !startsComment(at)) {
      at++;
    }
    return text.substring(start, at);
  }

  /** Takes quoted text, in which a doubled quote stands for one. Only " " can span lines. */
  public String quoted() {
    return quoted(peek() == '"');
  }

  /** As {@link #quoted}, for SQL: either quote can span lines. */
  public String quotedLines() {
    return quoted(true);
  }

  private String quoted(boolean maySpanLines) {
    int opening = at;
    char quote = text.charAt(at++);
    var content = new StringBuilder();
    while (at < text.length() && (maySpanLines || !endsLine(peek()))) {
      char c = text.charAt(at++);
      if (c == quote && !accept(quote)) {
        return content.toString();
      }
      content.append(c);
    }
    throw error(opening, "this quote is never closed; add the closing " + quote);
  }

  /** Takes an opening parenthesis if one is next. Bounds the depth, and so any recursion. */
  public boolean open() {
    if (!hasMore() || !accept('(')) {
      return false;
    }
    if (++depth > MAX_NESTING) {
      throw error(at - 1, "parentheses nest more than " + MAX_NESTING + " deep; use fewer");
    }
    return true;
  }

  public void close() {
    if (!hasMore() || !accept(')')) {
      throw expected("a closing parenthesis", "add )");
    }
    depth--;
  }

  public InputException error(int offset, String causeAndRemedy) {
    return source.error(offset, causeAndRemedy);
  }

  /** An error at the cursor: what should be there, and what is. */
  public InputException expected(String what, String remedy) {
    String advice = isCurlyQuote(peek()) ? "use straight quotes" : remedy;
    return error(at, "expected " + what + ", found " + found() + "; " + advice);
  }

  /** Describes what is at the cursor, for a message. */
  public String found() {
    char next = peek();
    if (endsLine(next)) {
      return "the end of the line";
    }
    if (isQuote(next)) {
      return "quoted text";
    }
    if (Secrets.mayHold(text.subSequence(statementStart, lineEnd(at)))) {
      return "other text (not shown: the statement may hold a password)";
    }
    int start = at;
    String word = take(Characters::inWord);
    at = start;
    if (Secrets.isPlain(word)) {
      return "'" + word + "'";
    }
    if (next == ' ') {
      return "a blank";
    }
    String shown = word.isEmpty() ? String.valueOf(next) : word;
    OptionalInt odd = shown.codePoints().filter(c -> c < ' ' || c > '~').findFirst();
    if (odd.isPresent()) {
      return String.format(Locale.ROOT, "text with the character U+%04X", odd.getAsInt());
    }
    return Character.isLetterOrDigit(next) ? "other text" : "'" + next + "'";
  }

  char charAt(int offset) {
    return offset < text.length() ? text.charAt(offset) : END;
  }

  boolean startsComment(int offset) {
    return text.startsWith("--", offset);
  }

  /** Whether an {@code &} stands here with only blanks and a comment after it on its line. */
  boolean continues(int offset) {
    if (charAt(offset) != '&') {
      return false;
    }
    int next = offset + 1;
    while (isBlank(charAt(next))) {
      next++;
    }
    return endsLine(charAt(next)) || startsComment(next);
  }

  private void skipLines() {
    while (at < text.length() && (isSpace(peek()) || startsComment(at))) {
      at = startsComment(at) ? lineEnd(at) : at + 1;
    }
  }

  private int lineEnd(int from) {
    int end = from;
    while (!endsLine(charAt(end))) {
      end++;
    }
    return end;
  }
}
