package io.strait.config.command;

import io.strait.config.names.Groups;
import io.strait.config.names.NameReader;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Values;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Set;

/** Reads the commands that run and watch processes. */
final class ProcessCommands {
  private static final Options NONE = Options.of();
  private static final Options START =
      NONE.refusing("ATCSN", "AFTERCSN", "SKIPTRANSACTION", "NOFILTERDUPTRANSACTIONS");
  private static final Options DELETE = Options.of("FORCE");
  private static final Options INFO = Options.of("DETAIL", "SHOWCH", "ALLPROCESSES");
  private static final Options STATS = Options.of("TOTAL");
  private static final Options WAIT = Options.of("TIMEOUT");

  private ProcessCommands() {}

  static Command start(Cursor in) {
    Groups groups = NameReader.groups(in, START);
    START.rejectRefused(in);
    return new Command.Start(groups);
  }

  static Command stop(Cursor in) {
    return new Command.Stop(NameReader.groups(in, NONE));
  }

  static Command delete(Cursor in) {
    Groups groups = NameReader.groups(in, DELETE);
    return new Command.Delete(groups, !flags(in, DELETE).isEmpty());
  }

  static Command info(Cursor in) {
    Groups groups = groupsOrAll(in, INFO);
    Set<String> flags = flags(in, INFO);
    return new Command.Info(groups, flags.contains("DETAIL") || flags.contains("SHOWCH"));
  }

  static Command lag(Cursor in) {
    return new Command.Lag(groupsOrAll(in, NONE));
  }

  static Command stats(Cursor in) {
    Groups groups = groupsOrAll(in, STATS);
    flags(in, STATS);
    return new Command.Stats(groups);
  }

  static Command report(Cursor in) {
    NameReader.type(in, NONE);
    return new Command.ViewReport(NameReader.paramFile(in));
  }

  static Command await(Cursor in) {
    NameReader.type(in, WAIT);
    String name = NameReader.process(in);
    if (!in.hasMore()) {
      return new Command.Wait(name, null);
    }
    WAIT.next(in);
    Duration timeout = Values.duration(in, ChronoUnit.SECONDS, 1);
    in.accept("SECONDS");
    return new Command.Wait(name, timeout);
  }

  private static Groups groupsOrAll(Cursor in, Options following) {
    return in.hasMore() ? NameReader.groups(in, following) : Groups.ALL;
  }

  private static Set<String> flags(Cursor in, Options options) {
    var given = new HashSet<String>();
    while (in.hasMore()) {
      given.add(options.next(in));
    }
    return given;
  }
}
