package io.strait.config.command;

import io.strait.config.names.NamePattern;
import io.strait.config.names.NameReader;
import io.strait.config.names.TablePatterns;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The commands that add, run and draft mappings. */
public final class MappingCommands {
  public record Add(String name) implements Command {}

  /** It runs once for each id of a request, so the client may send it again. */
  public record Run(String name, Map<String, String> variables)
      implements Command.ForOperators, Command.Repeatable {}

  /** The latest runs of whatever matches. */
  public record ViewRuns(NamePattern names, int last) implements Command.Reads {}

  public record ViewRejects(String name) implements Command.ReadsRows {}

  /** The patterns are the text of {@link TablePattern}s. */
  public record ViewTables(String connection, String patterns) implements Command.ReadsRows {}

  /** {@code source} is the connection of the tables that it reads, if not the target's. */
  public record Draft(
      String name, String connection, @Nullable String source, String target, String from)
      implements Command.ReadsRows {}

  private static final int RUNS_SHOWN = 20;
  private static final int MOST_RUNS_SHOWN = 1000;
  private static final Options LAST = Options.of("LAST");
  private static final Options DRAFT = Options.of("USERIDALIAS", "SOURCEALIAS", "TARGET", "FROM");

  private MappingCommands() {}

  static void define(CommandTable table) {
    table.add(
        "ADD MAPPING",
        "name",
        "Registers a mapping, once its query has been checked against the tables",
        in -> new Add(NameReader.process(in)));
    table.add(
        "RUN",
        "[MAPPING|PLAN] name [, variable = value ...]",
        "Runs a mapping or a load plan once, and waits for its end",
        MappingCommands::run);
    table.add(
        "VIEW RUNS",
        "[pattern] [, LAST n]",
        "Shows the latest runs, with their rows, times and errors",
        MappingCommands::viewRuns);
    table.add(
        "VIEW REJECTS",
        "name",
        "Shows the first rows that a mapping has in its error table",
        in -> new ViewRejects(NameReader.process(in)));
    table.add(
        "VIEW TABLES",
        "connection [, pattern ...]",
        "Lists a connection's tables and their columns",
        in -> new ViewTables(NameReader.connection(in), in.hasMore() ? tables(in) : "*.*"));
    table.add(
        "DRAFT MAPPING",
        "name, USERIDALIAS connection [, SOURCEALIAS connection], TARGET table, FROM table ...",
        "Prints a mapping's file to begin with, from the tables' columns and keys",
        MappingCommands::draft);
  }

  private static Command run(Cursor in) {
    NameReader.type(in, Options.of());
    return new Run(NameReader.process(in), NameReader.variables(in));
  }

  private static Command viewRuns(Cursor in) {
    boolean named = in.hasMore() && !LAST.knows(in.peekKeyword());
    NamePattern names = named ? NameReader.groups(in, LAST).name() : NamePattern.ANY;
    if (!in.hasMore()) {
      return new ViewRuns(names, RUNS_SHOWN);
    }
    LAST.next(in);
    return new ViewRuns(names, (int) Values.number(in, "a count", 1, MOST_RUNS_SHOWN));
  }

  private static Command draft(Cursor in) {
    int start = in.nextOffset();
    String name = NameReader.process(in);
    Map<String, String> given = new HashMap<>();
    while (in.hasMore()) {
      String option = DRAFT.next(in);
      given.put(
          option,
          switch (option) {
            case "TARGET" -> TablePatterns.read(in).toString();
            case "FROM" -> tables(in);
            default -> NameReader.connection(in);
          });
    }
    String connection = given.get("USERIDALIAS");
    String target = given.get("TARGET");
    String from = given.get("FROM");
    if (connection == null || target == null || from == null) {
      throw in.error(start, "a draft needs USERIDALIAS, TARGET and FROM; add what is missing");
    }
    return new Draft(name, connection, given.get("SOURCEALIAS"), target, from);
  }

  private static String tables(Cursor in) {
    var patterns = new StringJoiner(",");
    do {
      patterns.add(TablePatterns.read(in).toString());
    } while (in.hasMore() && !DRAFT.knows(in.peekKeyword()));
    return patterns.toString();
  }
}
