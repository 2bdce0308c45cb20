package io.strait.node.replication.remote;

import io.strait.node.spi.capture.Inquiry;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.cutover.Counter;
import io.strait.node.spi.cutover.CutoverSource;
import io.strait.node.spi.cutover.TableForeignKey;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A source at another site, as that site's pump sends it. */
public final class RemoteSource implements SourceView, CutoverSource {
  private final Link link;
  private @Nullable String engine;

  /** Takes over the link. */
  public RemoteSource(Link link) {
    this.link = link;
  }

  @Override
  public String engine() {
    if (engine == null) {
      engine = ask(new Request.Engine());
    }
    return engine;
  }

  @Override
  public List<Candidate> tables(Selection selection) {
    return ask(new Request.Tables(selection));
  }

  @Override
  public List<List<TableName>> lineages(Selection selection) {
    return ask(new Request.Lineages(selection));
  }

  @Override
  public List<TableDefinition> define(Selection selection) {
    return ask(new Request.Define(selection));
  }

  @Override
  public List<Entry.Ddl> describe(Selection selection) {
    return ask(new Request.Describe(selection));
  }

  @Override
  public List<TableDefinition> captured(String capture) {
    return ask(new Request.Captured(capture));
  }

  @Override
  public Departures departures() {
    return ask(new Request.Departures());
  }

  @Override
  public List<Table> shapes(List<TableName> tables) {
    return ask(new Request.Shapes(tables));
  }

  @Override
  public List<Rule> rules(Set<TableName> tables) {
    return ask(new Request.Rules(tables));
  }

  @Override
  public List<TableName> withUnloggedCascades(Selection selection) {
    return ask(new Request.UnloggedCascades(selection));
  }

  @Override
  public long barrier(String capture) {
    return ask(new Request.Barrier(capture));
  }

  @Override
  public List<SequenceReader.Listed> sequences(String capture) {
    return ask(new Request.Sequences(capture));
  }

  @Override
  public List<SequenceValue> sequenceValues(String capture) {
    return ask(new Request.SequenceValues(capture));
  }

  @Override
  public <A> A ask(Inquiry<A> inquiry) {
    return ask(new Request.Ask<>(inquiry));
  }

  @Override
  public List<String> openWrites(Set<TableName> tables) {
    return ask(new Request.OpenWrites(tables));
  }

  @Override
  public List<Counter> counters(Set<TableName> tables) {
    return ask(new Request.Counters(tables));
  }

  @Override
  public List<TableForeignKey> links(Set<TableName> children) {
    return ask(new Request.Links(children));
  }

  @Override
  public Snapshot snapshot(String capture, Set<Long> sourceIds) {
    String handle = link.hold();
    return new RemoteSnapshot(
        link, handle, ask(new Request.TakeSnapshot(handle, capture, sourceIds)));
  }

  @Override
  public Snapshot view(Selection selection) {
    String handle = link.hold();
    return new RemoteSnapshot(link, handle, ask(new Request.TakeView(handle, selection)));
  }

  public Site.Mark mark() {
    return ask(new Request.Mark());
  }

  public Site.Standing standing() {
    return ask(new Request.Standing());
  }

  <A> A ask(Request<A> request) {
    return send(link, request).get();
  }

  /** The result waits for the answer. */
  static <A> Supplier<A> send(Link link, Request<A> request) {
    Link.Call call = link.send(Messages.of(request));
    return () -> Messages.answer(request, call.answer());
  }

  @Override
  public void close() {
    link.close();
  }
}
