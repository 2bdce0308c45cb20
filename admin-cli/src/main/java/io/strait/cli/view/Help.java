package io.strait.cli.view;

import static java.util.stream.Collectors.joining;

import io.strait.cli.io.CliException;
import io.strait.config.command.Commands;
import io.strait.config.expression.Builtin;
import io.strait.config.params.Parameter;
import io.strait.config.params.Parameters;
import io.strait.config.syntax.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** HELP, from the tables of commands and of parameters. */
public final class Help {
  private static final String PARAMETERS = "PARAMETERS";

  private static final String FUNCTIONS = "FUNCTIONS";

  /** The main options of TABLE and MAP, which people look up as if they were parameters. */
  private static final Map<String, String> OPTIONS =
      Map.of(
          "COLMAP", "([USEDEFAULTS,] column = value, ...)\n    The target's columns",
          "FILTER", "([ON|IGNORE operation,] condition [, RAISEERROR n])\n    The rows to take",
          "WHERE", "(condition)\n    The rows to take",
          "KEYCOLS", "(columns)\n    What identifies a row",
          "COLS", "(columns)\n    In a TABLE, the columns that reach the trail",
          "COLSEXCEPT", "(columns)\n    In a TABLE, the columns that do not reach the trail",
          "TOKENS", "(name = value, ...)\n    In a TABLE, values for @TOKEN");

  private Help() {}

  /** The topic is in upper case. */
  public static String on(@Nullable String topic) {
    if (topic == null) {
      var table = new Table("", "");
      Commands.all().forEach(form -> table.row(form.name(), form.summary()));
      return table
          + "\nHELP command shows its options. HELP PARAMETERS and HELP FUNCTIONS list those.";
    }
    if (topic.equals(PARAMETERS)) {
      var table = new Table("", "");
      Parameters.all().stream()
          .filter(parameter -> parameter.support() == Parameter.Support.BUILT)
          .forEach(parameter -> table.row(parameter.name(), parameter.summary()));
      return table + "\nHELP parameter describes one of these, or what becomes of another.";
    }
    if (topic.equals(FUNCTIONS)) {
      var table = new Table("", "");
      Stream.of(Builtin.values())
          .forEach(function -> table.row(function.keyword(), function.summary()));
      return table + "\nHELP @function shows its arguments.";
    }
    String text =
        commands(topic)
            + parameter(topic)
            + Builtin.named(topic.startsWith("@") ? topic : "@" + topic)
                .map(function -> function.syntax() + "\n    " + function.summary() + "\n")
                .orElse("");
    if (text.isEmpty()) {
      throw CliException.failed(
          "there is no such topic; " + Spelling.suggest(topic, topics(), "HELP lists them"));
    }
    return text;
  }

  /** The words that may follow HELP. */
  public static List<String> topics() {
    var topics = new ArrayList<>(Commands.verbs());
    topics.addAll(List.of(PARAMETERS, FUNCTIONS));
    Stream.of(Builtin.values()).forEach(function -> topics.add(function.keyword()));
    Parameters.all().forEach(parameter -> topics.add(parameter.name()));
    return topics;
  }

  /** HELP START EXTRACT is about START, since the type word is no part of that command's name. */
  private static String commands(String topic) {
    String[] words = topic.split(" ", -1);
    String verb = Commands.verb(words[0]);
    String name = words.length == 1 ? verb : verb + " " + Commands.subject(words[1]);
    String remedy = Commands.refused().get(name);
    if (remedy != null) {
      return name + " is not supported; " + remedy + "\n";
    }
    boolean exact = words.length > 1 && Commands.find(name) != null;
    return Commands.all().stream()
        .filter(
            form -> exact ? form.name().equals(name) : (form.name() + " ").startsWith(verb + " "))
        .map(form -> form.syntax() + "\n    " + form.summary() + "\n")
        .collect(joining());
  }

  private static String parameter(String topic) {
    String option =
        OPTIONS.containsKey(topic)
            ? "Before the ; of a TABLE or MAP: " + topic + " " + OPTIONS.get(topic) + "\n"
            : "";
    Parameter parameter = Parameters.find(topic);
    if (parameter == null
        || (!option.isEmpty() && parameter.support() == Parameter.Support.REFUSED)) {
      return option;
    }
    String verdict =
        switch (parameter.support()) {
          case BUILT -> "\n    ";
          case NO_EFFECT -> " has no effect: ";
          case REFUSED -> " is not supported: ";
        };
    return option
        + "In a parameter file: "
        + parameter.syntax()
        + verdict
        + parameter.summary()
        + "\n";
  }
}
