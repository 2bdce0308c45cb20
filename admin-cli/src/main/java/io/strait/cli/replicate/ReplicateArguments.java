package io.strait.cli.replicate;

import io.strait.cli.io.CliException;
import io.strait.config.InputException;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.names.ColumnName;
import io.strait.config.names.Names;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Spelling;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The options of {@code strait replicate}. Built without annotations, which are slow to read. */
final class ReplicateArguments {
  private static final String SEE_HELP = "see strait replicate --help";

  private static final String EXCLUDE_COLUMN = "--exclude-column";

  private ReplicateArguments() {}

  static String usage() {
    return commandLine().getUsageMessage(CommandLine.Help.Ansi.OFF);
  }

  static ReplicateRequest parse(List<String> args) {
    ParseResult given;
    try {
      given = commandLine().parseArgs(args.toArray(String[]::new));
    } catch (ParameterException wrong) {
      throw CliException.usage(describe(wrong));
    }
    try {
      return new ReplicateRequest(
          name(given.matchedPositionalValue(0, "")),
          url(given, "--from"),
          url(given, "--to"),
          patterns(given, "--tables"),
          given.hasMatchedOption("--exclude") ? patterns(given, "--exclude") : null,
          given.matchedOptionValue("--overwrite", false),
          given.hasMatchedOption(EXCLUDE_COLUMN) ? columns(given) : null);
    } catch (InputException wrong) {
      throw CliException.usage(wrong);
    }
  }

  private static String name(String name) {
    int longest = Names.MAX_PROCESS - "_ext".length();
    if (name.length() > longest) {
      throw CliException.usage("NAME has at most " + longest + " characters; shorten it");
    }
    return Names.process(name + "_ext").substring(0, name.length());
  }

  private static String url(ParseResult given, String option) {
    String url = given.matchedOptionValue(option, "");
    if (!url.startsWith("jdbc:")) {
      throw CliException.usage(
          option + " is not a JDBC URL; write it as 'jdbc:postgresql://host:5432/db?user=name'");
    }
    return url;
  }

  private static String patterns(ParseResult given, String option) {
    String patterns = String.join(",", given.matchedOptionValue(option, new String[0]));
    TablePatterns.parseList(option, patterns);
    return patterns;
  }

  private static String columns(ParseResult given) {
    String columns = String.join(",", given.matchedOptionValue(EXCLUDE_COLUMN, new String[0]));
    ColumnName.parseList(EXCLUDE_COLUMN, columns);
    return columns;
  }

  /** picocli repeats the arguments that it cannot place, and a URL holds a password. */
  private static String describe(ParameterException wrong) {
    if (wrong instanceof UnmatchedArgumentException unmatched) {
      String option = unmatched.getUnmatched().get(0).split("=", -1)[0];
      if (!option.matches("--[a-z-]{1,32}")) {
        return "there is an argument too many; quote each URL and pattern, and " + SEE_HELP;
      }
      List<String> known =
          List.of("--FROM", "--TO", "--TABLES", "--EXCLUDE", "--EXCLUDE-COLUMN", "--OVERWRITE");
      String advice = Spelling.suggest(option, known, SEE_HELP).toLowerCase(Locale.ROOT);
      return "unknown option " + option + "; " + advice;
    }
    String message = String.valueOf(wrong.getMessage());
    boolean repeatsValue = message.contains("jdbc:") || message.contains("://");
    return (repeatsValue ? "an option has no value" : message) + "; " + SEE_HELP;
  }

  private static CommandLine commandLine() {
    CommandSpec spec = CommandSpec.create().name("strait replicate");
    spec.usageMessage()
        .sortOptions(false)
        .sortSynopsis(false)
        .description(
            "Checks both databases, creates what the target lacks, loads the tables, and returns"
                + " once changes flow. Running it again resumes.");
    spec.addPositional(
        PositionalParamSpec.builder()
            .index("0")
            .required(true)
            .paramLabel("NAME")
            .description("Names the processes: NAME_ext and NAME_rep.")
            .build());
    spec.addOption(option("--from", "JDBC_URL", "The source.").required(true).build());
    spec.addOption(option("--to", "JDBC_URL", "The target.").required(true).build());
    spec.addOption(
        option("--tables", "PATTERNS", "Tables to replicate, as in 'a.*,b.t'.")
            .type(String[].class)
            .required(true)
            .build());
    spec.addOption(
        option("--exclude", "PATTERNS", "Tables to leave out.").type(String[].class).build());
    spec.addOption(
        option(
                EXCLUDE_COLUMN,
                "COLUMNS",
                "Columns to keep out of the trail and the target, as in 'a.t.c'.")
            .type(String[].class)
            .build());
    spec.addOption(
        OptionSpec.builder("--overwrite")
            .description("Empty target tables that hold rows.")
            .build());
    return new CommandLine(spec).setExpandAtFiles(false);
  }

  private static OptionSpec.Builder option(String name, String label, String description) {
    return OptionSpec.builder(name).type(String.class).paramLabel(label).description(description);
  }
}
