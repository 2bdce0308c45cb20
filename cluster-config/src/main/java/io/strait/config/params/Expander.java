package io.strait.config.params;

import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import io.strait.config.syntax.SqlSpans;
import io.strait.config.syntax.Values;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Replaces INCLUDE, OBEY and the calls of macros by their text, which need not be whole statements.
 * Comments and quoted text are copied as they are.
 *
 * <p>Invariant: every character of the result can be traced to the place where it was written.
 */
final class Expander {
  static final int MAX_DEPTH = 32;
  static final int MAX_CHARACTERS = 16 << 20;

  /** What a call costs beside its text, so that calls of empty macros are bounded too. */
  private static final int CALL_COST = 64;

  /** After INCLUDE, these begin a clause of DDL. */
  private static final Pattern DDL_WORD =
      Pattern.compile("(UN)?MAPPED|OTHER|ALL|OPTYPE|OBJ(TYPE|NAME)|INSTR[A-Z]*|SOURCECATALOG");

  private record Place(Source source, int offset) {}

  private final Library library;
  private final StringBuilder result = new StringBuilder();
  private final TreeMap<Integer, Place> places = new TreeMap<>();
  private final Map<String, Macro> macros = new HashMap<>();
  private final Map<String, Source> included = new HashMap<>();
  private char mark = '#';
  private long spent;
  private int depth;
  private boolean holdsSql;

  Expander(Library library) {
    this.library = library;
  }

  Source expand(Source file) {
    holdsSql = SqlSpans.holdsSql(file.text());
    expand(Excerpt.of(file));
    return new Source(file.name(), 1, result.toString(), this::locate);
  }

  /** What begins the name of a macro. */
  char mark() {
    return mark;
  }

  private String locate(int offset) {
    Map.Entry<Integer, Place> run = places.floorEntry(offset);
    Place place = run.getValue();
    return place.source().locate(place.offset() + offset - run.getKey());
  }

  private void expand(Excerpt text) {
    int copied = text.start();
    for (int at = copied; at < text.end(); ) {
      int afterSql = holdsSql ? afterSql(text, at) : at;
      if (afterSql > at) {
        at = afterSql;
        continue;
      }
      boolean calls = isCall(text, at);
      if (calls || isDirective(text, at)) {
        copy(text, copied, at);
        at = calls ? call(text, at) : directive(text, at);
        copied = at;

      } else {
        at = pass(text, at);
      }
    }
    copy(text, Math.min(copied, text.end()), text.end());
  }

  /** The SQL of a mapping or a load plan stays as it is written. */
  private static int afterSql(Excerpt text, int at) {
    return (text.isWord(at, "QUERY") || text.isWord(at, "CHECK") || text.isWord(at, "STEP"))
            && text.beginsLine(at)
        ? Math.min(text.end(), SqlSpans.passStatement(text.source().text(), at))
        : at;
  }

  /** Bytes that were not UTF-8 are read as U+FFFD, which does no harm in a comment. */
  private static int pass(Excerpt text, int start) {
    int end = text.pieceEnd(start);
    for (int at = text.isComment(start) ? end : start; at < end; at++) {
      if (text.charAt(at) == '\uFFFD' || text.charAt(at) == 0) {
        throw text.source().error(at, "the text is not UTF-8; save it as UTF-8");
      }
    }
    return end;
  }

  private void copy(Excerpt text, int from, int to) {
    places.put(result.length(), new Place(text.source(), from));
    result.append(text.source().text(), from, to);
  }

  private static boolean isDirective(Excerpt text, int at) {
    boolean includes = text.isWord(at, "INCLUDE") || text.isWord(at, "OBEY");
    if (!(includes || text.isWord(at, "MACRO") || text.isWord(at, "MACROCHAR"))
        || !text.beginsLine(at)) {
      return false;
    }
    int next = text.afterBlanks(text.wordEnd(at));
    char first = text.charAt(next);
    boolean apart = next > text.wordEnd(at) || first == '&' || Characters.isQuote(first);
    if (!apart || "=,)".indexOf(first) >= 0) {
      return false;
    }
    Cursor in = cursor(text, next);
    return in.hasMore() && !(includes && DDL_WORD.matcher(in.peekKeyword()).matches());
  }

  private int directive(Excerpt text, int start) {
    Cursor in = cursor(text, text.wordEnd(start));
    if (text.isWord(start, "MACRO")) {
      Macro macro = Macro.read(text, in, start, mark);
      macros.put(macro.name(), macro);
      return macro.end();
    }
    if (text.isWord(start, "MACROCHAR")) {
      int at = in.nextOffset();
      String typed = Values.word(in, "a character");
      if (!typed.matches("[#$%^~@+|:]")) {
        throw in.error(at, "this cannot mark a macro; use one of # $ % ^ ~ @ + | :");
      }
      mark = typed.charAt(0);
    } else {
      int pathAt = in.nextOffset();
      String path = Values.path(in, "a file");
      Source file = included.computeIfAbsent(path, library::find);
      if (file == null) {
        throw in.error(
            pathAt,
            "the file to include is not at hand; put it beside this one, and import the two");
      }
      nest(text, start, Excerpt.of(file));
    }
    return in.offset();
  }

  /** The mark may also be part of a name or a password. */
  private boolean isCall(Excerpt text, int at) {
    if (text.charAt(at) != mark) {
      return false;
    }
    String name = text.nameAfter(at);
    return text.arguments().containsKey(name) || macros.containsKey(name);
  }

  /** Gives the offset after the call. */
  private int call(Excerpt text, int start) {
    int nameEnd = text.wordEnd(start + 1);
    String name = text.nameAfter(start);
    Excerpt argument = text.arguments().get(name);
    if (argument != null) {
      nest(text, start, argument);
      return nameEnd;
    }
    Macro macro = Objects.requireNonNull(macros.get(name));

    Macro.Call call = macro.call(text, start, nameEnd);
    nest(text, start, macro.body().with(call.arguments()));
    return call.end();
  }

  private void nest(Excerpt outer, int at, Excerpt inner) {
    spent += CALL_COST + inner.end() - inner.start();
    if (spent > MAX_CHARACTERS) {
      throw outer
          .source()
          .error(at, "macros and included files add more than 16 MiB; name tables with wildcards");
    }
    if (++depth > MAX_DEPTH) {
      throw outer
          .source()
          .error(
              at,
              "macros and included files nest more than %s deep; see that none brings in itself"
                  .formatted(MAX_DEPTH));
    }
    expand(inner);
    depth--;
  }

  private static Cursor cursor(Excerpt text, int offset) {
    var in = new Cursor(text.source());
    in.beginStatementAt(offset);
    return in;
  }
}
