package io.strait.node.cluster.process;

import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.config.names.TablePattern;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.replication.extract.KnownTables;
import io.strait.node.replication.extract.TableIndex;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.trail.TrailReader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Makes sure that each TABLE or MAP which names a table in full matches one. The table counts if it
 * reaches the process now, if it once did, or if the unread part of the trail has it: so one that
 * the source has dropped or renamed stops nothing.
 */
public final class NamedTables {
  private static final String UNFINISHED = "unfinished";

  /** Of a process that ran under release 0.1.0, which remembered no tables. */
  private static final String UPGRADED = "upgraded";

  private static final int MOST_LISTED = 20;

  private final Services services;
  private final Catalog catalog;
  private final Group process;
  private final Statements statements;
  private final List<TablePattern> named;
  private final KnownTables known;

  /** The processes that feed it, the one nearest to the source first. */
  private final List<Group> upstream;

  NamedTables(Services services, Catalog catalog, Group process) {
    this.services = services;
    this.catalog = catalog;
    this.process = process;
    statements = Statements.inForce(services, process);
    named = statements.selection().namedInFull();
    known = new KnownTables(services.memoryOf(process));
    upstream = new ArrayList<>(catalog.upstreamOf(process));
    Collections.reverse(upstream);
  }

  /**
   * Checks a process and all that feed it, with the parameters in force. Throws a {@link Fault}.
   */
  public static void require(Services services, Catalog catalog, Group last, SourceView source) {
    List<Group> chain = new ArrayList<>(catalog.chainOf(last));
    Collections.reverse(chain);
    for (Group process : chain) {
      if (process.order().paramsVersion() > 0) {
        NamedTables tables = new NamedTables(services, catalog, process);
        tables.check(source, List.of(tables.stages(false)), missing -> List.of());
      }
    }
  }

  /** To be called before a START, so that a new process is not taken for an upgraded one. */
  public static void beforeStart(Services services, Group process) {
    if (process.order().paramsVersion() == 0) {
      new KnownTables(services.memoryOf(process)).markChecked(UNFINISHED);
    }
  }

  /** For an extract, before it changes anything on its source. */
  void requireAtSource(SourceView source) {
    checkOnce(() -> check(source, List.of(List.of()), missing -> List.of()));
  }

  /** For a pump or a replicat. What its source cannot tell is left to what the reader meets. */
  void requireInTrail(Worker.Attempt attempt, TrailReader reader, boolean readsOnce) {
    TrailTables trail = new TrailTables(services.trails(), statements, attempt.known());
    Optional<SourcePath> path = SourcePath.of(services, catalog, process);
    if (path.isEmpty()) {
      reader.inspectWith(trail.inspector(known, readsOnce));
      return;
    }
    // An operator who has edited both files may start the readers first.
    checkOnce(
        () -> {
          if (!named.isEmpty()) {
            try (SourceView source = path.get().open(attempt.scope())) {
              check(source, List.of(stages(false), stages(true)), trail::unread);
            } catch (Fault fault) {
              if (fault.code() == Code.BAD_PARAMETERS || fault.code() == Code.JOURNAL_UNAVAILABLE) {
                throw fault;
              }
              // A reader must be able to drain its trail when the source is lost.
              attempt
                  .run()
                  .note(
                      "The source could not be asked which tables it has, so WAIT and VERIFY will check their names. "
                          + fault.what());
              reader.inspectWith(trail.inspector(known, false));
            }
          }
        });
  }

  /** Once for each version of the parameters, so that a failover needs no source. */
  private void checkOnce(Runnable check) {
    String version = Integer.toString(process.order().paramsVersion());
    Optional<String> checked = known.checkedFor();
    if (!checked.equals(Optional.of(version))) {
      if (checked.isEmpty()) {
        known.markChecked(UPGRADED);
      }
      check.run();
      known.markChecked(version);
    }
  }

  /**
   * @param routes the TABLE statements on the way from the source; a table need pass only one list
   * @param unread finds more tables, at a cost
   */
  private void check(
      SourceView source,
      List<List<Upstream.Stage>> routes,
      Function<List<TablePattern>, Collection<TableName>> unread) {
    if (named.isEmpty()) {
      return;
    }
    Optional<String> checked = known.checkedFor();
    // With nothing remembered, a name with none near it is taken for that of a dropped table.
    boolean presumesDropped = checked.isEmpty() || checked.get().equals(UPGRADED);
    TableIndex arriving = new TableIndex();
    routes.stream().distinct().forEach(stages -> arriving.addAll(arriving(source, stages)));
    List<TablePattern> missing = named.stream().filter(name -> !arriving.has(name)).toList();
    List<String> errors = new ArrayList<>();
    if (!missing.isEmpty() && process.kind() == Group.Kind.REPLICAT) {
      TableIndex sequences =
          TableIndex.of(
              source.sequences(SourcePath.required(services, catalog, process).capture()).stream()
                  .map(SequenceReader.Listed::name)
                  .toList());
      missing = missing.stream().filter(name -> !sequences.has(name)).toList();
    }
    if (!missing.isEmpty()) {
      List<TablePattern> everything =
          Stream.concat(Selection.ALL.included().stream(), missing.stream()).toList();
      TableIndex present = TableIndex.of(source, new Selection(everything, List.of()));
      TableIndex earlier = knownToChain();
      missing = missing.stream().filter(name -> present.has(name) || !earlier.has(name)).toList();
      arriving.addAll(unread.apply(missing));
      for (TablePattern name : missing.stream().filter(each -> !arriving.has(each)).toList()) {
        Optional<TableName> near = statements.nearest(name, present);
        if (present.has(name)) {
          errors.add(notSent(name));
        } else if (near.isEmpty() && presumesDropped) {
          arriving.addAll(List.of(Selection.nameOf(name)));
        } else {
          errors.add(
              statements.matchesNothing(
                  name,
                  catalog.extractBehind(process).isPresent()
                      ? "of the source"
                      : "that the other site sends",
                  near));
        }
      }
    }
    if (checked.isPresent()) {
      Set<TableName> stored = Set.copyOf(known.all());
      known.add(
          named.stream()
              .flatMap(name -> arriving.find(name).stream())
              .filter(table -> !stored.contains(table))
              .toList());
    }
    if (!errors.isEmpty()) {
      throw statements.fault(errors.stream().limit(MOST_LISTED).toList());
    }
  }

  private String notSent(TablePattern name) {
    return statements.matchesNothing(name, "in the trail", Optional.empty())
        + " The source has that table, but "
        + upstream.stream().map(Group::toString).collect(joining(" or "))
        + " does not send it under that name. If it is wanted, add its TABLE statement there, restart that, and RELOAD the table.";
  }

  private List<TableName> arriving(SourceView source, List<Upstream.Stage> stages) {
    Selection taken =
        stages.isEmpty() ? new Selection(named, List.of()) : Selection.of(stages.get(0).params());
    return source.lineages(taken).stream()
        .flatMap(table -> new Upstream(stages).lineageOf(table).stream())
        .flatMap(List::stream)
        .toList();
  }

  private TableIndex knownToChain() {
    TableIndex tables = TableIndex.of(known.all());
    upstream.forEach(each -> tables.addAll(new KnownTables(services.memoryOf(each)).all()));
    return tables;
  }

  /** With {@code edited}, as they will be at their next START, where their files are valid. */
  private List<Upstream.Stage> stages(boolean edited) {
    try {
      return (edited
              ? services.upstreamOnceStarted(catalog, process)
              : services.upstreamOf(catalog, process))
          .stages();
    } catch (InputException noValidFile) {
      return edited ? stages(false) : List.of();
    }
  }
}
