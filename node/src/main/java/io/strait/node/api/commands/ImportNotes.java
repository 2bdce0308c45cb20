package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.names.Login;
import io.strait.config.names.TablePattern;
import io.strait.config.params.ExtractParams;
import io.strait.config.params.Params;
import io.strait.config.params.ReplicatParams;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.TableRule;
import io.strait.config.rules.Truncates;
import io.strait.node.cluster.process.Logins;
import io.strait.node.support.fault.Words;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the operator should know of a valid file before it is started. */
final class ImportNotes {
  private ImportNotes() {}

  static List<String> on(IncomingFile file, Params params, Logins logins) {
    if ((params instanceof ExtractParams || params instanceof ReplicatParams)
        && !params.name().equals(file.key())) {
      return List.of(
          file.source().name()
              + ": START "
              + params.name()
              + " reads "
              + params.name()
              + ".prm, and not this file.");
    }
    return Stream.of(
            login(Logins.of(params), file.connection(), logins), truncates(params), filters(params))
        .flatMap(Optional::stream)
        .map(note -> file.source().name() + ": " + note)
        .toList();
  }

  private static Optional<String> login(Login login, @Nullable String imported, Logins logins) {
    if (login.user() == null && login.alias() == null && login.database() == null) {
      return Optional.empty();
    }
    try {
      String connection = logins.required(login, imported);
      logins.endpoint(connection, login);
      return Optional.of("it logs in to connection " + connection + ".")
          .filter(any -> !connection.equals(login.connection()));
    } catch (InputException unknown) {
      return Optional.of("before it logs in: " + unknown.getMessage() + ".");
    }
  }

  /** GoldenGate passes a truncate on only where both ends say GETTRUNCATES. */
  private static Optional<String> truncates(Params params) {
    List<TablePattern> tables = List.of();
    if (params instanceof ExtractParams extract) {
      tables =
          logRules(extract)
              .filter(rule -> rule.truncates() == Truncates.DEFAULT)
              .map(TableRule::source)
              .toList();
    } else if (params instanceof ReplicatParams replicat && !replicat.run().special()) {
      tables =
          replicat.maps().stream()
              .filter(
                  rule ->
                      rule.truncates() == Truncates.DEFAULT
                          && !rule.keepsHistory()
                          && !rule.shaping().keepsRows())
              .map(MapRule::source)
              .toList();
    }
    return tables.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "a truncate of "
                + Words.some(new LinkedHashSet<>(tables), "source")
                + fate(params)
                + ", where GoldenGate ignored it; IGNORETRUNCATES keeps that.");
  }

  private static Optional<String> filters(Params params) {
    Stream<TablePattern> sources = Stream.empty();
    if (params instanceof ExtractParams extract) {
      sources = logRules(extract).filter(rule -> rule.shaping().movesRows()).map(TableRule::source);
    } else if (params instanceof ReplicatParams replicat && !replicat.run().special()) {
      sources =
          replicat.maps().stream().filter(rule -> rule.shaping().movesRows()).map(MapRule::source);
    }
    return Optional.of(sources.distinct().toList())
        .filter(tables -> !tables.isEmpty())
        .map(
            tables ->
                "an update that takes a row out of the filter of "
                    + Words.some(tables, "source")
                    + " deletes it, and one that brings a row in inserts it, where GoldenGate did neither; KEEPFILTEREDROWS keeps that.");
  }

  /** The TABLE statements that take changes from a log or a trail. */
  private static Stream<TableRule> logRules(ExtractParams extract) {
    return extract.outputs().stream()
        .filter(output -> !extract.readsTables() && output.kind() != ExtractParams.OutputKind.TASK)
        .flatMap(output -> output.tables().stream());
  }

  private static String fate(Params params) {
    if (params instanceof ReplicatParams replicat) {
      return replicat.handler() == null
          ? " deletes that source's rows on the target (or stops the replicat, if another writer's rows may lie there)"
          : " reaches the handler";
    }
    return " is captured";
  }
}
