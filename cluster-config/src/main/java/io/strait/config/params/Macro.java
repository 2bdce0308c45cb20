package io.strait.config.params;

import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * {@code MACRO #name [PARAMS (#a, ...)] BEGIN body END;}. Names are in lower case, with no mark.
 *
 * @param end the offset after the definition
 */
record Macro(String name, List<String> parameters, Excerpt body, int end) {
  /** The arguments by their parameters' names, and the offset after the call. */
  record Call(Map<String, Excerpt> arguments, int end) {}

  /** The cursor stands after the word MACRO, which is at {@code start}. */
  static Macro read(Excerpt text, Cursor in, int start, char mark) {
    in.spanLines();
    String name = name(text, in, mark);
    var parameters = new ArrayList<String>();
    in.accept("PARAMS");
    if (in.open()) {
      while (in.hasMore() && in.peek() != ')') {
        parameters.add(name(text, in, mark));
      }
      in.close();
    }
    in.keyword(List.of("BEGIN"));
    for (int at = in.offset(); at < text.end(); at = text.pieceEnd(at)) {
      if (text.isWord(at, "END")) {
        int after = text.afterBlanks(text.wordEnd(at));
        boolean alone = text.beginsLine(at) && Characters.endsLine(text.charAt(after));
        if (alone || text.charAt(after) == ';') {
          return new Macro(
              name, parameters, text.trimmed(in.offset(), at), alone ? after : after + 1);
        }
      }
    }
    throw in.error(start, "this macro has no end; add END; after its body");
  }

  /** The call whose name runs from {@code start} to {@code nameEnd}. */
  Call call(Excerpt text, int start, int nameEnd) {
    var given = new ArrayList<Excerpt>();
    int open = text.afterBlanks(nameEnd);
    boolean hasList =
        text.charAt(open) == '('
            && (!parameters.isEmpty() || text.charAt(text.afterBlanks(open + 1)) == ')');
    int after = hasList ? readArguments(text, open, given) : nameEnd;
    if (parameters.isEmpty()) {
      return new Call(Map.of(), after);
    }
    if (given.size() != parameters.size()) {
      throw text.source()
          .error(
              start,
              "this macro takes %s arguments and is given %s; put { } round one that holds commas"
                  .formatted(parameters.size(), given.size()));
    }
    var arguments = new HashMap<String, Excerpt>();
    for (int index = 0; index < given.size(); index++) {
      arguments.put(parameters.get(index), given.get(index));
    }
    return new Call(arguments, after);
  }

  private static int readArguments(Excerpt text, int open, List<Excerpt> given) {
    int depth = 0;
    int from = open + 1;
    for (int at = from; at < text.end(); at = text.pieceEnd(at)) {
      char c = text.charAt(at);
      if (depth == 0 && (c == ',' || c == ')')) {
        Excerpt argument = text.trimmed(from, at);
        boolean braced =
            argument.charAt(argument.start()) == '{' && argument.charAt(argument.end() - 1) == '}';
        given.add(braced ? text.trimmed(argument.start() + 1, argument.end() - 1) : argument);
        from = at + 1;
        if (c == ')') {
          return from;
        }
      } else if (c == '(' || c == '{') {
        depth++;
      } else if (c == ')' || c == '}') {
        depth--;
      }
    }
    throw text.source().error(open, "the arguments of this macro have no end; add )");
  }

  private static String name(Excerpt text, Cursor in, char mark) {
    int start = in.nextOffset();
    int end = text.wordEnd(start + 1);
    if (in.peek() != mark || end == start + 1) {
      throw in.expected("a name that begins with " + mark, "write " + mark + "name");
    }
    in.moveTo(end);
    return text.nameAfter(start);
  }
}
