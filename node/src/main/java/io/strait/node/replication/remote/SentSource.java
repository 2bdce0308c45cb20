package io.strait.node.replication.remote;

import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.Disclosure;
import io.strait.node.spi.capture.Inquiry;
import io.strait.node.spi.capture.SequenceReader;
import io.strait.node.spi.capture.Snapshot;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.Selection;
import io.strait.node.spi.table.Table;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A source as a trail has it.
 *
 * <p>Invariant: no result has a table, a column or a row that the TABLE statements keep back. What
 * is read is filtered only once those have followed the source's renames up to that moment.
 */
final class SentSource implements SourceView {
  private final String capture;
  private final Selection captured;
  private final Upstream upstream;
  private final SourceView source;

  /** Takes over the source. */
  SentSource(String capture, Selection captured, Upstream upstream, SourceView source) {
    this.capture = capture;
    this.captured = captured;
    this.upstream = upstream;
    this.source = source;
  }

  @Override
  public String engine() {
    return source.engine();
  }

  @Override
  public List<Candidate> tables(Selection selection) {
    return source.tables(captured).stream()
        .flatMap(
            table ->
                upstream
                    .lineageOf(table.lineage())
                    .filter(selection::selects)
                    .map(sent -> new Candidate(sent, table.logged()))
                    .stream())
        .toList();
  }

  @Override
  public List<List<TableName>> lineages(Selection selection) {
    return source.lineages(captured).stream()
        .flatMap(table -> upstream.lineageOf(table).stream())
        .filter(selection::selects)
        .toList();
  }

  @Override
  public List<TableDefinition> define(Selection selection) {
    return sent(source.define(atSource(selection)));
  }

  @Override
  public List<Entry.Ddl> describe(Selection selection) {
    List<Entry.Ddl> described = source.describe(atSource(selection));
    return passage().pass(described);
  }

  @Override
  public List<TableDefinition> captured(String asked) {
    return sent(source.captured(require(asked)));
  }

  @Override
  public SentSnapshot snapshot(String asked, Set<Long> sourceIds) {
    return sent(source.snapshot(require(asked), sourceIds));
  }

  @Override
  public SentSnapshot view(Selection selection) {
    return sent(source.view(atSource(selection)));
  }

  @Override
  public long barrier(String asked) {
    return source.barrier(require(asked));
  }

  @Override
  public List<SequenceReader.Listed> sequences(String asked) {
    return caughtUp(source.sequences(require(asked))).stream()
        .flatMap(
            listed ->
                upstream
                    .pass(listed.at(0, false))
                    .map(
                        sent ->
                            new SequenceReader.Listed(sent.name(), sent.uses(), listed.readable()))
                    .stream())
        .toList();
  }

  @Override
  public List<SequenceValue> sequenceValues(String asked) {
    require(asked);
    return upstream.sequencesOf(() -> caughtUp(source.sequenceValues(capture)));
  }

  @Override
  public Departures departures() {
    Departures earlier = source.departures();
    List<TableDefinition> tables = source.define(atSource(Selection.ALL));
    Upstream.Passage passage = passage();
    Departures all = new Departures(new HashSet<>(), new HashSet<>(), new HashSet<>());
    for (TableDefinition table : tables) {
      passage
          .outputOf(table)
          .ifPresent(
              sent -> {
                if (!sent.name().equals(table.name()) || earlier.renamed().contains(table.name())) {
                  all.renamed().add(sent.name());
                }
                if (!sent.name().equals(table.name())
                    || !sent.columns().equals(table.columns())
                    || earlier.reshaped().contains(table.name())) {
                  all.reshaped().add(sent.name());
                }
                if (!passage.selectsByRowAlone(table)
                    || earlier.unpredictable().contains(table.name())) {
                  all.unpredictable().add(sent.name());
                }
              });
    }
    return all;
  }

  @Override
  public List<Table> shapes(List<TableName> tables) {
    List<Table> shapes = source.shapes(tables);
    Disclosure disclosure = disclosure();
    if (!tables.stream().allMatch(disclosure::sendsAllColumns)) {
      throw Disclosure.refusal("the definition of a table");
    }
    return shapes.stream().map(shape -> shape.referringOnlyTo(disclosure::shows)).toList();
  }

  @Override
  public List<Rule> rules(Set<TableName> tables) {
    List<Rule> rules = source.rules(tables);
    Disclosure disclosure = disclosure();
    return rules.stream().flatMap(rule -> told(rule, disclosure).stream()).toList();
  }

  /** The rules of a table that is kept back are not missed at the other site. */
  private static Optional<Rule> told(Rule rule, Disclosure disclosure) {
    TableName table = rule.table();
    boolean ofTable = disclosure.tables().contains(table);
    boolean isProgram = rule instanceof Rule.Program;
    boolean standsAlone =
        isProgram
            || rule instanceof Rule.View
            || rule instanceof Rule.Unseen
            || rule instanceof Rule.Withheld;
    if (!disclosure.sendsAnyOf(table.schema())
        || !(ofTable || standsAlone)
        || columnOf(rule).filter(column -> !disclosure.shows(table, List.of(column))).isPresent()) {
      return Optional.empty();
    }
    return Optional.of(
        disclosure.isRevealedBy(rule.wording().toList().toString(), ofTable ? table : null)
            ? new Rule.Withheld(table.schema(), ofTable && isProgram)
            : rule);
  }

  private static Optional<String> columnOf(Rule rule) {
    return Optional.ofNullable(
        rule instanceof Rule.Default of
            ? of.column()
            : rule instanceof Rule.OnUpdate of
                ? of.column()
                : rule instanceof Rule.CaseBlind of
                    ? of.column()
                    : rule instanceof Rule.Comment of ? of.column() : null);
  }

  @Override
  public List<TableName> withUnloggedCascades(Selection selection) {
    return source.withUnloggedCascades(atSource(selection)).stream()
        .flatMap(table -> upstream.lineageOf(List.of(table)).stream())
        .map(sent -> sent.get(0))
        .toList();
  }

  @Override
  public <A> A ask(Inquiry<A> inquiry) {
    A answer = source.ask(inquiry);
    return inquiry.narrow(answer, disclosure());
  }

  Disclosure disclosure() {
    Set<TableName> keptBack =
        source.lineages(Selection.ALL).stream()
            .flatMap(List::stream)
            .collect(Collectors.toCollection(HashSet::new));
    Map<TableName, Set<String>> hidden = new HashMap<>();
    Set<String> shown = new HashSet<>();
    boolean allRows = true;
    source.lineages(captured).stream()
        .filter(table -> upstream.lineageOf(table).equals(Optional.of(table)))
        .flatMap(List::stream)
        .forEach(name -> hidden.put(name, new HashSet<>()));
    List<TableDefinition> tables = source.define(atSource(Selection.ALL));
    Upstream.Passage passage = passage();
    for (TableDefinition table : tables) {
      TableDefinition sent = passage.outputOf(table).orElseThrow();
      List<String> unchanged =
          sent.columns().stream().filter(column -> !column.isComputed()).map(Column::name).toList();
      List<String> others =
          Stream.concat(
                  table.columns().stream()
                      .map(Column::name)
                      .filter(column -> !unchanged.contains(column)),
                  table.unlogged().stream()
                      .filter(column -> upstream.hides(table.lineage(), column)))
              .toList();
      table.lineage().forEach(name -> hidden.getOrDefault(name, new HashSet<>()).addAll(others));
      shown.addAll(unchanged);
      allRows &= !sent.partial();
    }
    keptBack.removeAll(hidden.keySet());
    return new Disclosure(hidden, keptBack, shown, allRows);
  }

  /** The source's own names for the sent tables that the other site has selected. */
  private Selection atSource(Selection asked) {
    return new Selection(
        source.lineages(captured).stream()
            .filter(table -> upstream.lineageOf(table).filter(asked::selects).isPresent())
            .map(table -> Selection.exactly(table.get(0)))
            .toList(),
        List.of());
  }

  private List<TableDefinition> sent(List<TableDefinition> tables) {
    Upstream.Passage passage = passage();
    return tables.stream().flatMap(table -> passage.outputOf(table).stream()).toList();
  }

  private SentSnapshot sent(Snapshot snapshot) {
    try {
      return new SentSnapshot(snapshot, passage(), upstream);
    } catch (RuntimeException failure) {
      snapshot.close();
      throw failure;
    }
  }

  /** To be called after the reading that it is to filter. */
  private Upstream.Passage passage() {
    return upstream.openAfter(() -> source.barrier(capture), () -> false);
  }

  /** Returns the sequences once the names of their columns can be judged. */
  private <T> List<T> caughtUp(List<T> sequences) {
    if (!sequences.isEmpty()) {
      passage();
    }
    return sequences;
  }

  private String require(String asked) {
    if (!asked.equals(capture)) {
      throw new Fault(
          Code.REMOTE_REFUSED,
          "The extract at the source's site has been added anew.",
          "Move the replicat past the gap with ALTER, and RELOAD its tables.");
    }
    return capture;
  }

  @Override
  public void close() {
    source.close();
  }
}
