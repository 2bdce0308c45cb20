package io.strait.config.props;

import io.strait.config.props.Template.Keyword;
import io.strait.config.syntax.Spelling;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Reads a {@link Template}, and checks its keywords and their arguments. */
final class TemplateReader {
  private static final int DEEPEST = 16;

  private final Line line;
  private final String text;
  private int at;

  private TemplateReader(Line line) {
    this.line = line;
    text = line.value();
  }

  static Template read(Line line) {
    if (line.value().matches("(?s)[\"'\\u2018-\\u201F].*|.*\\s[#!].*")) {
      throw line.expected("a template, with no quotes round it");
    }
    return new TemplateReader(line).template(0);
  }

  private Template template(int depth) {
    if (depth > DEEPEST) {
      throw line.expected("keywords nested at most " + DEEPEST + " deep");
    }
    List<Template.Part> parts = new ArrayList<>();
    while (!ends(depth)) {
      int start = at;
      while (!ends(depth) && !text.startsWith("${", at)) {
        at++;
      }
      parts.add(at > start ? new Template.Text(text.substring(start, at)) : call(depth));
    }
    return new Template(List.copyOf(parts));
  }

  private boolean ends(int depth) {
    return at == text.length() || (depth > 0 && text.charAt(at) == ']');
  }

  private Template.Call call(int depth) {
    int start = at + 2;
    at = start;
    while (at < text.length() && "[}".indexOf(text.charAt(at)) < 0) {
      at++;
    }
    Keyword keyword = keyword(text.substring(start, at).strip());
    List<Template> arguments = new ArrayList<>();
    while (text.startsWith("[", at)) {
      at++;
      arguments.add(template(depth + 1));
      pass("]", keyword);
    }
    pass("}", keyword);
    var call = new Template.Call(keyword, List.copyOf(arguments));
    check(call);
    return call;
  }

  private void pass(String closing, Keyword keyword) {
    if (!text.startsWith(closing, at++)) {
      throw line.expected("a template, and ${" + keyword.spelling + " lacks its " + closing);
    }
  }

  private Keyword keyword(String typed) {
    List<String> known = Stream.of(Keyword.values()).map(keyword -> keyword.spelling).toList();
    return Stream.of(Keyword.values())
        .filter(keyword -> keyword.spelling.equalsIgnoreCase(typed))
        .findFirst()
        .orElseThrow(
            () ->
                line.expected(
                    "no keyword ${"
                        + typed
                        + "}; "
                        + Section.suggest(typed, known, "use " + Spelling.alternatives(known))));
  }

  private void check(Template.Call call) {
    Keyword keyword = call.keyword();
    int count = call.arguments().size();
    if (count < keyword.fewestArguments || count > keyword.mostArguments) {
      String wanted =
          "[…]"
              .repeat(
                  count < keyword.fewestArguments
                      ? keyword.fewestArguments
                      : keyword.mostArguments);
      throw line.expected("this keyword as ${" + keyword.spelling + wanted + "}");
    }
    switch (keyword) {
      case CURRENT_TIMESTAMP, OPERATION_TIMESTAMP -> {
        try {
          var unused = DateTimeFormatter.ofPattern(call.argument(0, ""), Locale.ROOT);
        } catch (IllegalArgumentException unknown) {
          throw line.expected("a date pattern such as [yyyy-MM-dd]: " + unknown.getMessage());
        }
      }
      case SUBSTRING -> {
        if (!(call.argument(1, "") + " " + call.argument(2, "0"))
            .matches("[0-9]{1,6} [0-9]{1,6}")) {
          throw line.expected("this keyword as ${substring[text][from][to]}, counting from 0");
        }
      }
      case STATIC_MAP -> {
        if (!Stream.of(call.argument(0, "").split(",", -1)).allMatch(pair -> pair.contains("="))) {
          throw line.expected("this keyword as ${staticMap[schema.table=text,schema.other=text]}");
        }
      }
      default -> {}
    }
  }
}
