package io.strait.node.replication.load;

import static java.util.Objects.requireNonNull;

import io.strait.node.replication.tables.Loading;
import io.strait.node.replication.tables.OtherWriters;
import io.strait.node.replication.tables.Ownership;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.apply.LoadTarget;
import io.strait.node.spi.apply.TableState;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Brings a replicat the rows that its trail lacks. Capture is already running, so each table is
 * copied from a snapshot and its snapshot position recorded; the replicat then drops its changes
 * before the snapshot position.
 */
public final class Loader implements Loading {
  /**
   * The source behind a replicat's trail.
   *
   * @param loadsAll whether the replicat was made to load, and to create what the target lacks
   * @param loadedFor changes when the capture or the parameters do
   */
  public record Origin(
      String capture,
      boolean loadsAll,
      String loadedFor,
      Supplier<SourceView> source,
      Supplier<TargetDatabase> targetDatabase,
      Supplier<SourceView> targetReader,
      Supplier<Upstream> upstream,
      TableOrigins tableOrigins) {}

  private final Supplier<Optional<Origin>> origins;
  private volatile @Nullable Origin origin;
  private final TableMap map;
  private final LoadTarget target;
  private final OtherWriters others;
  private final int sessions;
  private final Run run;
  private List<SequenceValue> sequences = List.of();

  /** The origin is asked for again while it is missing or another, since a pump can come later. */
  public Loader(
      Supplier<Optional<Origin>> origins,
      TableMap map,
      LoadTarget target,
      OtherWriters others,
      int sessions,
      Run run) {
    this.others = others;
    this.origins = origins;
    origin = origins.get().orElse(null);
    this.map = map;
    this.target = target;
    this.sessions = sessions;
    this.run = run;
  }

  @Override
  public Optional<String> reachable() {
    origin = origins.get().orElse(null);
    return Optional.ofNullable(origin).map(Origin::capture);
  }

  @Override
  public boolean reaches(String capture) {
    return (origin != null && origin.capture().equals(capture))
        || reachable().filter(capture::equals).isPresent();
  }

  @Override
  public Optional<Supply> supply(String capture) {
    return reaches(capture) ? Optional.of(supply(requireNonNull(origin))) : Optional.empty();
  }

  private Supply supply(Origin from) {
    Upstream upstream = from.upstream().get();
    LongStream rates = LongStream.of(map.params().maxLoadRate(), upstream.maxLoadRate());
    return new Supply(
        from.source(),
        target,
        from.targetDatabase(),
        from.targetReader(),
        upstream,
        rates.filter(rate -> rate > 0).min().orElse(0));
  }

  @Override
  public Ownership ownership(String capture, Function<TableName, List<TableState>> statesOf) {
    return new Ownership(
        target, others, loadsAll(capture), statesOf, () -> supply(capture).map(Supply::upstream));
  }

  @Override
  public Optional<String> loadsAllOf() {
    return Optional.ofNullable(origin).filter(Origin::loadsAll).map(Origin::capture);
  }

  @Override
  public void loadMissing(String loadedFor) throws InterruptedException {
    Origin origin = this.origin;
    if (origin != null && origin.loadsAll() && !origin.loadedFor().equals(loadedFor)) {
      run.gauge().enter(Phase.LOADING);
      run.onStop(run::abort);
      try (SourceView source = origin.source().get()) {
        new InitialLoad(origin, source, supply(origin), map, this, run)
            .run(sessions, loadedFor.startsWith(origin.capture() + " "));
        sequences =
            origin.upstream().get().sequencesOf(() -> source.sequenceValues(origin.capture()));
      }
      target.markLoaded(origin.loadedFor());
      target.commitLoad(List.of());
      origin.tableOrigins().forget();
    }
  }

  @Override
  public List<SequenceValue> takeSequences() {
    List<SequenceValue> taken = sequences;
    sequences = List.of();
    return taken;
  }
}
