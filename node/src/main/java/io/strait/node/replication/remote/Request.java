package io.strait.node.replication.remote;

import io.strait.config.rules.Shaping;
import io.strait.node.replication.verify.ComparingReader;
import io.strait.node.replication.verify.Comparison;
import io.strait.node.replication.verify.Ranges;
import io.strait.node.spi.capture.Inquiry;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.cutover.Counter;
import io.strait.node.spi.cutover.TableForeignKey;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import io.strait.persistence.event.Batch;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * All that a site can ask of the one that sends it a trail. No request holds SQL, and each is
 * answered from what the TABLE statements send.
 */
sealed interface Request<A> {
  A answer(Answerer.Turn at) throws InterruptedException;

  default Type answerType() {
    return argumentOf(this);
  }

  private static Type argumentOf(Object asked) {
    return ((ParameterizedType) asked.getClass().getGenericInterfaces()[0])
        .getActualTypeArguments()[0];
  }

  record Engine() implements Request<String> {
    @Override
    public String answer(Answerer.Turn at) {
      return at.source().engine();
    }
  }

  record Tables(Selection selection) implements Request<List<SourceView.Candidate>> {
    @Override
    public List<SourceView.Candidate> answer(Answerer.Turn at) {
      return at.source().tables(selection);
    }
  }

  record Lineages(Selection selection) implements Request<List<List<TableName>>> {
    @Override
    public List<List<TableName>> answer(Answerer.Turn at) {
      return at.source().lineages(selection);
    }
  }

  record Define(Selection selection) implements Request<List<TableDefinition>> {
    @Override
    public List<TableDefinition> answer(Answerer.Turn at) {
      return at.source().define(selection);
    }
  }

  record Describe(Selection selection) implements Request<List<Entry.Ddl>> {
    @Override
    public List<Entry.Ddl> answer(Answerer.Turn at) {
      return at.source().describe(selection);
    }
  }

  record Captured(String capture) implements Request<List<TableDefinition>> {
    @Override
    public List<TableDefinition> answer(Answerer.Turn at) {
      return at.source().captured(capture);
    }
  }

  record Departures() implements Request<SourceView.Departures> {
    @Override
    public SourceView.Departures answer(Answerer.Turn at) {
      return at.source().departures();
    }
  }

  record Shapes(List<TableName> tables) implements Request<List<Table>> {
    @Override
    public List<Table> answer(Answerer.Turn at) {
      return at.source().shapes(tables);
    }
  }

  record Rules(Set<TableName> tables) implements Request<List<Rule>> {
    @Override
    public List<Rule> answer(Answerer.Turn at) {
      return at.source().rules(tables);
    }
  }

  record UnloggedCascades(Selection selection) implements Request<List<TableName>> {
    @Override
    public List<TableName> answer(Answerer.Turn at) {
      return at.source().withUnloggedCascades(selection);
    }
  }

  record Sequences(String capture) implements Request<List<SequenceReader.Listed>> {
    @Override
    public List<SequenceReader.Listed> answer(Answerer.Turn at) {
      return at.source().sequences(capture);
    }
  }

  record SequenceValues(String capture) implements Request<List<SequenceValue>> {
    @Override
    public List<SequenceValue> answer(Answerer.Turn at) {
      return at.source().sequenceValues(capture);
    }
  }

  record Barrier(String capture) implements Request<Long> {
    @Override
    public Long answer(Answerer.Turn at) {
      return at.source().barrier(capture);
    }
  }

  record Ask<A>(Inquiry<A> inquiry) implements Request<A> {
    @Override
    public A answer(Answerer.Turn at) {
      return at.source().ask(inquiry);
    }

    @Override
    public Type answerType() {
      return argumentOf(inquiry);
    }
  }

  record OpenWrites(Set<TableName> tables) implements Request<List<String>> {
    @Override
    public List<String> answer(Answerer.Turn at) {
      return at.cutover().openWrites(tables);
    }
  }

  record Counters(Set<TableName> tables) implements Request<List<Counter>> {
    @Override
    public List<Counter> answer(Answerer.Turn at) {
      return at.cutover().counters(tables);
    }
  }

  record Links(Set<TableName> tables) implements Request<List<TableForeignKey>> {
    @Override
    public List<TableForeignKey> answer(Answerer.Turn at) {
      return at.cutover().links(tables);
    }
  }

  record Mark() implements Request<Site.Mark> {
    @Override
    public Site.Mark answer(Answerer.Turn at) {
      return at.site().mark(at.scope());
    }
  }

  record Standing() implements Request<Site.Standing> {
    @Override
    public Site.Standing answer(Answerer.Turn at) {
      return at.site().standing(at.scope());
    }
  }

  record Filters(TableDefinition table) implements Request<Optional<List<List<Shaping>>>> {
    @Override
    public Optional<List<List<Shaping>>> answer(Answerer.Turn at) {
      return at.upstream().filtersToTell(table);
    }
  }

  record Hides(List<TableName> lineage, String column) implements Request<Boolean> {
    @Override
    public Boolean answer(Answerer.Turn at) {
      return at.upstream().hides(lineage, column);
    }
  }

  record TakeSnapshot(String handle, String capture, Set<Long> sourceIds)
      implements Request<RemoteSnapshot.Contents> {
    @Override
    public RemoteSnapshot.Contents answer(Answerer.Turn at) {
      return at.keep(handle, source -> source.snapshot(capture, sourceIds));
    }
  }

  record TakeView(String handle, Selection selection) implements Request<RemoteSnapshot.Contents> {
    @Override
    public RemoteSnapshot.Contents answer(Answerer.Turn at) {
      return at.keep(handle, source -> source.view(selection));
    }
  }

  record DescribeInSnapshot(String snapshot, Set<Long> sourceIds)
      implements Request<List<Entry.Ddl>> {
    @Override
    public List<Entry.Ddl> answer(Answerer.Turn at) {
      return at.snapshot(snapshot).describe(sourceIds);
    }
  }

  /** The handles of a snapshot, and of one of its readers. */
  record ReaderId(String snapshot, String reader) {}

  /** Answered with the first rows of a table. An empty batch is the end. */
  record Read(ReaderId reader, long sourceId) implements Request<Batch> {
    @Override
    public Batch answer(Answerer.Turn at) throws InterruptedException {
      return at.reader(reader).read(sourceId);
    }
  }

  record ReadWithin(ReaderId reader, long sourceId, Comparison comparison, Ranges.Scope scope)
      implements Request<Batch> {
    @Override
    public Batch answer(Answerer.Turn at) throws InterruptedException {
      return at.reader(reader).readWithin(sourceId, comparison, scope);
    }
  }

  record ReadOn(ReaderId reader, long batchesSoFar) implements Request<Batch> {
    @Override
    public Batch answer(Answerer.Turn at) throws InterruptedException {
      return at.reader(reader).readOn(batchesSoFar);
    }
  }

  record Sum(ReaderId reader, Comparison comparison, Ranges.Scope scope)
      implements Request<ComparingReader.Total> {
    @Override
    public ComparingReader.Total answer(Answerer.Turn at) {
      return at.reader(reader).rows().sum(comparison, scope);
    }
  }

  record LastRanges(ReaderId reader) implements Request<Ranges> {
    @Override
    public Ranges answer(Answerer.Turn at) {
      return at.reader(reader).rows().lastRanges();
    }
  }
}
