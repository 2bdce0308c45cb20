package io.strait.node.api.commands;

import static java.util.stream.Collectors.joining;

import io.strait.config.names.NamePattern;
import io.strait.config.rules.Conversion;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The lines of a pipeline's replicat file that hold for all its tables. They are no edit, and they
 * outlast a new writing of the file.
 */
final class PipelineSettings {
  private static final String SCHEMA = "-- strait replicate sends new tables to the schema ";
  private static final Pattern SCHEMA_LINE = Pattern.compile("(?m)^" + SCHEMA + "(.*\\S)");
  private static final Pattern LINE =
      Pattern.compile("(?im)^(?:\\h*(?:CONVERT|TARGETNAMES)\\h|" + SCHEMA + ").*\\R?");

  static String of(String text) {
    return LINE.matcher(text).results().map(line -> line.group().strip() + "\n").collect(joining());
  }

  static String without(String text) {
    return LINE.matcher(text).replaceAll("");
  }

  static Optional<NamePattern> targetSchema(String text) {
    return SCHEMA_LINE
        .matcher(text)
        .results()
        .findFirst()
        .map(line -> PipelineOptions.schema(line.group(1)));
  }

  /** Puts in what is asked, in place of what it contradicts. */
  static String changed(String text, PipelineOptions asked, boolean foldsByDefault) {
    String result = text;
    for (Conversion conversion : asked.conversions()) {
      result = with(result, "CONVERT " + conversion.rule(), conversion.parameter());
    }
    if (asked.foldsNames() != null || (foldsByDefault && !of(text).contains("TARGETNAMES"))) {
      result =
          with(
              result,
              "TARGETNAMES",
              Boolean.FALSE.equals(asked.foldsNames()) ? "TARGETNAMES KEEP" : "TARGETNAMES NATIVE");
    }
    return asked.targetSchema() == null
        ? result
        : with(result, SCHEMA.strip(), SCHEMA + asked.targetSchema());
  }

  private static String with(String text, String start, String line) {
    Matcher earlier =
        Pattern.compile("(?im)^\\h*" + start.replace(" ", "\\h+") + "\\h.*").matcher(text);
    return earlier.find()
        ? earlier.replaceFirst(Matcher.quoteReplacement(line))
        : text + (text.endsWith("\n") ? "" : "\n") + line + "\n";
  }

  private PipelineSettings() {}
}
