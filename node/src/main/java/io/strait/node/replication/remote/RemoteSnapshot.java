package io.strait.node.replication.remote;

import io.strait.node.replication.verify.ComparingReader;
import io.strait.node.replication.verify.Comparison;
import io.strait.node.replication.verify.Ranges;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.support.memory.RowTurn;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.event.Batch;
import io.strait.persistence.format.EntryReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that another site holds. Its rows come a batch at a time, each when it is asked for,
 * so neither site has more than two of them in memory.
 */
final class RemoteSnapshot implements Snapshot {
  record Contents(long position, List<Snapshot.Table> tables) {}

  private final Link link;
  private final String handle;
  private final Contents contents;
  private final Map<Long, Table> byId = new HashMap<>();

  RemoteSnapshot(Link link, String handle, Contents contents) {
    this.link = link;
    this.handle = handle;
    this.contents = contents;
    contents.tables().forEach(table -> byId.put(table.definition().sourceId(), table));
  }

  @Override
  public long position() {
    return contents.position();
  }

  @Override
  public Optional<Table> table(long sourceId) {
    return Optional.ofNullable(byId.get(sourceId));
  }

  @Override
  public List<Table> tables() {
    return contents.tables();
  }

  @Override
  public List<Entry.Ddl> describe(Set<Long> sourceIds) {
    return ask(new Request.DescribeInSnapshot(handle, sourceIds));
  }

  @Override
  public Reader openReader() {
    return new RemoteReader();
  }

  @Override
  public void close() {
    link.release(handle);
  }

  private <A> A ask(Request<A> request) {
    return RemoteSource.send(link, request).get();
  }

  private final class RemoteReader implements ComparingReader {
    private final Request.ReaderId id = new Request.ReaderId(handle, link.hold());
    private final EntryReader decoder = new EntryReader();

    /** A table has one slice here, and no load through a pump has a predicate. */
    @Override
    public void read(
        Table table, String slice, @Nullable String predicate, Consumer<List<Row>> chunks) {
      receive(new Request.Read(id, table.definition().sourceId()), chunks);
    }

    @Override
    public void readWithin(
        Table table, Comparison comparison, Ranges.Scope scope, Consumer<List<Row>> chunks) {
      receive(new Request.ReadWithin(id, table.definition().sourceId(), comparison, scope), chunks);
    }

    @Override
    public Total sum(Comparison comparison, Ranges.Scope scope) {
      return ask(new Request.Sum(id, comparison, scope));
    }

    @Override
    public Ranges lastRanges() {
      return ask(new Request.LastRanges(id));
    }

    /** The next batch travels while this one is written, unless this one has a large row. */
    private void receive(Request<Batch> first, Consumer<List<Row>> chunks) {
      Batch batch = ask(first);
      for (long count = 1; batch.rawLength() > 0; count++) {
        Request<Batch> next = new Request.ReadOn(id, count);
        Supplier<Batch> coming =
            ServedReader.isLarge(batch) ? () -> ask(next) : RemoteSource.send(link, next);
        try (RowTurn turn = new RowTurn()) {
          turn.take(ServedReader.isLarge(batch) ? batch.rawLength() : 0);
          chunks.accept(
              decoder.read(batch).stream()
                  .map(entry -> ((Entry.RowChange) entry).result())
                  .toList());
        }
        batch = coming.get();
      }
    }

    @Override
    public void close() {
      link.release(id.reader());
    }
  }
}
