package io.strait.node.api.selftest;

import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.run.Scope;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Removes what runs have put on one server. It needs no node and no file of theirs, so it is the
 * same after a run that ended, one that was interrupted and one that was killed. A scratch schema
 * goes last, so whatever breaks off here is found again.
 */
record Leftovers(Server server, Journal journal, Scope scope) {
  /** Those that have anything here, and that the login may remove. */
  Set<RunName> runs() {
    return Stream.concat(names("scratches").stream(), names("captures").stream())
        .flatMap(name -> RunName.thatMade(name).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** Returns false, and removes nothing, if that run is alive. */
  boolean removeUnlessAlive(RunName run) {
    for (boolean onSource : List.of(true, false)) {
      try (Scratch scratch = new Scratch(server, run, run.scratch(onSource), 0, scope)) {
        if (!scratch.lock()) {
          return false;
        }
      }
    }
    remove(run);
    return true;
  }

  void remove(RunName run) {
    removeCaptures(run);
    for (String name : namesOf(run, "scratches")) {
      try (Scratch scratch = new Scratch(server, run, name, 0, scope)) {
        scratch.dropTables(group -> true);
        if (name.equals(run.scratch(false))) {
          removeCheckpoints(run, scratch);
        }
        scratch.execute(server.dialect().texts("drop"));
      }
    }
  }

  /** What makes a source keep its log. */
  void removeCaptures(RunName run) {
    for (String capture : namesOf(run, "captures")) {
      try (SourceDatabase source = server.asSource(journal, scope)) {
        source.unregister(capture);
      }
    }
  }

  void removeCheckpoints(RunName run, Scratch scratch) {
    scratch.execute(server.dialect().texts("forget-load"));
    Server within = server.within(scratch.schema());
    try (TargetDatabase target = within.asTarget(scope)) {
      for (Owner claimant : target.claimants()) {
        // REPAIR has a claim of its own, whose name begins alike.
        if (claimant.process().startsWith(run.pipeline() + Catalog.PIPELINE_REPLICAT)) {
          try (TargetDatabase claimed =
              within.asTargetOf(new Owner(claimant.cluster(), claimant.process(), 0), scope)) {
            claimed.forgetReplicat();
          }
        }
      }
      // Strait's own tables are made before a replicat claims anything, and may now be unused.
      target.forgetReplicat();
    }
  }

  static void removeFolder(Path folder) {
    if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      } catch (IOException | UncheckedIOException e) {
        throw new CheckFailure(
            "The folder " + folder + " cannot be removed: " + e + ". Remove it yourself.");
      }
    }
  }

  private List<String> namesOf(RunName run, String query) {
    return names(query).stream()
        .filter(name -> RunName.thatMade(name).filter(run::equals).isPresent())
        .toList();
  }

  private List<String> names(String key) {
    String query = server.dialect().text(key);
    if (query.isEmpty()) {
      return List.of();
    }
    try (SqlDatabase session = server.open(scope)) {
      return session.call(
          open -> Sql.list(open, query, row -> row.getString(1).toLowerCase(Locale.ROOT)));
    }
  }
}
