package io.strait.cli.replicate;

import io.strait.cli.io.CliException;
import io.strait.config.InputException;
import io.strait.config.access.PasswordPlace;
import io.strait.config.api.ReplicateRequest;
import io.strait.config.names.ColumnName;
import io.strait.config.names.Names;
import io.strait.config.names.TablePatterns;
import io.strait.config.rules.Conversion;
import io.strait.config.syntax.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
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

  private ReplicateArguments() {}

  static String usage() {
    return commandLine().getUsageMessage(CommandLine.Help.Ansi.OFF);
  }

  static ReplicateRequest parse(List<String> args, Map<String, String> env) {
    ParseResult given;
    try {
      given = commandLine().parseArgs(OptionFiles.expand(args, env).toArray(String[]::new));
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
          checked(
              given,
              "--exclude-column",
              columns -> ColumnName.parseList("--exclude-column", columns)),
          checked(given, "--mask", any -> {}),
          given.hasMatchedOption("--where")
              ? List.of(given.matchedOptionValue("--where", new String[0]))
              : null,
          checked(given, "--convert", Conversion::parseOptions),
          given.matchedOptionValue("--target-schema", null),
          given.matchedOptionValue("--names", null),
          given.hasMatchedOption("--dry-run") ? true : null,
          password(given, "--from-password", env),
          password(given, "--to-password", env));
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

  private static @Nullable String checked(
      ParseResult given, String option, Consumer<String> check) {
    if (!given.hasMatchedOption(option)) {
      return null;
    }
    String values = String.join(",", given.matchedOptionValue(option, new String[0]));
    check.accept(values);
    return values;
  }

  private static @Nullable String password(
      ParseResult given, String option, Map<String, String> env) {
    return given.hasMatchedOption(option)
        ? PasswordPlace.read(option, given.matchedOptionValue(option, ""), env)
        : null;
  }

  /** picocli repeats the arguments that it cannot place, and a URL holds a password. */
  private static String describe(ParameterException wrong) {
    if (wrong instanceof UnmatchedArgumentException unmatched) {
      String option = unmatched.getUnmatched().get(0).split("=", -1)[0];
      if (!option.matches("--[a-z-]{1,32}")) {
        return "there is an argument too many; quote each URL and pattern, and " + SEE_HELP;
      }
      List<String> known =
          wrong.getCommandLine().getCommandSpec().options().stream()
              .map(each -> each.longestName().toUpperCase(Locale.ROOT))
              .toList();
      String advice = Spelling.suggest(option, known, SEE_HELP).toLowerCase(Locale.ROOT);
      return "unknown option " + option + "; " + advice;
    }
    String message = String.valueOf(wrong.getMessage());
    boolean repeatsValue =
        message.contains("password") || message.contains("jdbc:") || message.contains("://");
    return (repeatsValue ? "an option has no value" : message) + "; " + SEE_HELP;
  }

  private static CommandLine commandLine() {
    CommandSpec spec = CommandSpec.create().name("strait replicate");
    spec.usageMessage()
        .sortOptions(false)
        .sortSynopsis(false)
        .description(
            "Checks both databases, creates what the target lacks, loads the tables, and returns"
                + " once changes flow. Running it again resumes, and changes only what differs. @FILE stands for the options in that file.");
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
                "--exclude-column",
                "COLUMNS",
                "Columns to keep out of the trail and the target, as in 'a.t.c'.")
            .type(String[].class)
            .build());
    spec.addOption(
        option(
                "--mask",
                "COLUMN=HOW",
                "Columns to replace before the trail, as in 'a.t.c=hash' or 'a.t.c=null'.")
            .type(String[].class)
            .build());
    spec.addOption(
        option("--where", "TABLE:TEST", "The rows to replicate of a table, as in 'a.t:id > 9'.")
            .type(String[].class)
            .build());
    spec.addOption(
        option(
                "--convert",
                "RULES",
                "What to make of values that the target cannot hold, as in 'zero-dates=null'.")
            .type(String[].class)
            .build());
    spec.addOption(
        option("--target-schema", "NAME", "The schema that the tables go into.").build());
    spec.addOption(
        option(
                "--names",
                "keep|native",
                "Between engines, names take the target's letter case unless this is 'keep'.")
            .build());
    spec.addOption(
        option(
                "--from-password",
                "PLACE",
                "Where the source's password is: env:NAME, file:PATH or prompt.")
            .build());
    spec.addOption(option("--to-password", "PLACE", "The same for the target.").build());
    spec.addOption(
        OptionSpec.builder("--dry-run")
            .description("Show the findings, the SQL and the size of the load, and change nothing.")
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
