package io.strait.node.replication.transform;

import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import io.strait.config.params.ExtractParams;
import io.strait.config.rules.Origins;
import io.strait.config.rules.Shaping;
import io.strait.config.rules.TableRule;
import io.strait.config.rules.Truncates;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Discard;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Position;
import io.strait.persistence.change.SequenceValue;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one trail takes of a stream: the tables of its TABLE statements, as those shape them. */
public final class TableFilter {
  private static final int MOST_KEPT_DEFINITIONS = 10_000;

  private final ExtractParams params;
  private final ExtractParams.TrailOutput output;
  private final Predicate<TableDefinition> takesUnmatched;
  private final Consumer<Discard> discards;
  private final IdentityHashMap<TableDefinition, Optional<TableShaping>> compiled =
      new IdentityHashMap<>();
  private final Set<TableDefinition> noticed = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<Entry.RowChange> mapped = new ArrayList<>(1);
  private Entry.Begin transaction = Place.ofLoad(0).transaction();
  private HiddenColumns hidden = new HiddenColumns();
  private boolean takesTransaction = true;
  private long sequence;

  /** {@code takesUnmatched} is asked about tables that are neither named nor excluded. */
  public TableFilter(
      ExtractParams params,
      ExtractParams.TrailOutput output,
      Predicate<TableDefinition> takesUnmatched,
      Consumer<Discard> discards) {
    this.params = params;
    this.output = output;
    this.takesUnmatched = takesUnmatched;
    this.discards = discards;
  }

  /** To be called before the first entry. */
  public TableFilter remembering(HiddenColumns earlier) {
    hidden = earlier;
    return this;
  }

  /** Keeps what a filter has to discard in the process's name, and says so in its report. */
  public static Consumer<Discard> discardsOf(Run run) {
    return discard -> {
      run.note(Discards.untestable());
      run.discard(List.of(discard));
    };
  }

  /** The part of the entry that the trail takes, if any. To be given every entry, in order. */
  public @Nullable Entry apply(Entry entry) {
    skip(entry);
    if (entry instanceof Entry.RowChange change) {
      TableShaping shaping = takesTransaction ? shapingOf(change.table()).orElse(null) : null;
      return shaping == null ? null : shaping.changesNothing() ? entry : shape(change, shaping);
    } else if (entry instanceof Entry.Truncate truncate) {
      return takesTransaction ? shape(truncate) : null;
    } else if (entry instanceof Entry.Sequences sequences) {
      Upstream.Stage stage = new Upstream.Stage(params, output, () -> hidden);
      List<SequenceValue> taken =
          sequences.values().stream().flatMap(value -> stage.pass(value).stream()).toList();
      return taken.isEmpty()
          ? null
          : taken.equals(sequences.values()) ? entry : new Entry.Sequences(taken);
    } else if (entry instanceof Entry.Ddl change) {
      return takesTransaction ? shape(change) : null;
    } else if (entry instanceof Entry.SchemaChange change && !Withheld.is(change)) {
      return outputOf(change.table())
          .map(
              table ->
                  table.equals(change.table())
                      ? entry
                      : new Entry.SchemaChange(table, change.action(), change.attributes()))
          .orElse(null);
    }
    return entry;
  }

  /** Whether what it makes of a row can depend on the transaction that the row is in. */
  public boolean readsTransactions() {
    return !params.origins().equals(Origins.ALL)
        || output.tables().stream()
            .anyMatch(rule -> !rule.tokens().isEmpty() || !rule.shaping().equals(Shaping.NONE));
  }

  /** In place of {@link #apply}, for an entry that the trail has had already. */
  public void skip(Entry entry) {
    sequence++;
    if (entry instanceof Entry.Begin begin) {
      transaction = begin;
      takesTransaction = params.origins().takes(begin.origin());
      sequence = 0;
    }
  }

  /** The table as the trail has it, if it does. */
  public Optional<TableDefinition> outputOf(TableDefinition table) {
    return shapingOf(table).map(TableShaping::output);
  }

  public boolean selectsByRowAlone(TableDefinition table) {
    return shapingOf(table).filter(TableShaping::selectsByRowAlone).isPresent();
  }

  public boolean changesNothingOf(TableDefinition table) {
    return shapingOf(table).filter(TableShaping::changesNothing).isPresent();
  }

  /** What stands in for an entry that was not taken whole: once a table, unless it is excluded. */
  public List<Entry> noticesFor(Entry entry) {
    if (entry instanceof Entry.RowChange change) {
      return needsNotice(change.table()) ? List.of(Withheld.notice(change.table())) : List.of();
    }
    return entry instanceof Entry.Truncate truncate
        ? truncate.tables().stream().filter(this::needsNotice).map(Withheld::notice).toList()
        : List.of();
  }

  /** The transaction that had the latest notices was voided. */
  public void forgetNotices() {
    noticed.clear();
  }

  private @Nullable Entry shape(Entry.RowChange change, TableShaping shaping) {
    Place place = new Place(transaction, 0, 0, sequence);
    mapped.clear();
    try {
      if (shaping.map(change, place, mapped) == RowTransform.Outcome.UNTESTABLE) {
        discards.accept(
            Discards.withoutValues(
                shaping.withoutHidden(change),
                place,
                "trail " + output.trail(),
                Discards.UNTESTABLE));
      }
    } catch (RowError failure) {
      throw new Fault(
          failure.code(),
          Fault.sentence(
              "The change of key "
                  + Discards.keyOf(shaping.withoutHidden(change))
                  + " in "
                  + change.table().name()
                  + " at "
                  + Position.format(place.csn())
                  + " cannot be taken: "
                  + failure.getMessage()),
          failure.code() == Code.BEFORE_IMAGE_MISSING
              ? "Give ADD TRANDATA on the source. For the changes logged so far, START the process with KEEPFILTEREDROWS above the TABLE statement; once it has caught up, take that out again and RELOAD the table."
              : "Change the TABLE statement, then START the process.");
    }
    return mapped.isEmpty() ? null : mapped.get(0);
  }

  private @Nullable Entry shape(Entry.Truncate truncate) {
    List<TableDefinition> taken = new ArrayList<>();
    List<TableName> whole = new ArrayList<>(truncate.wholeAncestors());
    for (TableDefinition table : truncate.tables()) {
      TableShaping shaping = shapingOf(table).orElse(null);
      if (shaping != null && shaping.truncates() == Truncates.IGNORE) {
        // A partition whose rows are to stay keeps its ancestors from being emptied whole.
        whole.removeAll(table.ancestors());
      } else if (shaping != null) {
        taken.add(shaping.output());
      }
    }
    return taken.isEmpty()
        ? null
        : taken.equals(truncate.tables()) ? truncate : new Entry.Truncate(taken, whole);
  }

  private @Nullable Entry shape(Entry.Ddl told) {
    Entry.Ddl change =
        params.ddl().isOn()
            ? new Entry.Ddl(
                told.before(),
                told.table(),
                DdlWords.taken(told, told.before().name(), params.ddl()))
            : told;
    boolean named = !rulesFor(change.before()).isEmpty();
    hidden.learn(told, output.tables());
    Optional<TableShaping> before = named ? shapingOf(change.before()) : Optional.empty();
    // Only a table that is renamed away from its statement goes on unnamed.
    boolean strays = before.isPresent() && told.has(Alteration.RenameTable.class);
    Optional<TableShaping> after =
        rulesFor(change.table()).isEmpty() && !strays
            ? Optional.empty()
            : shapingOf(change.table());
    if (before.isPresent() && after.isPresent()) {
      refuseLostFilter(change.before(), change.table());
    }

    if (before.isEmpty() && after.isEmpty()) {
      return null;
    } else if (Stream.concat(before.stream(), after.stream())
        .allMatch(TableShaping::changesNothing)) {
      return change;
    }
    // A rename can take a table from under its statement, which still says what may be shown of it.
    List<TableRule> rules = rulesFor(before.isPresent() ? change.before() : change.table());
    return after
        .orElseGet(() -> new TableShaping(change.table(), rules, params.name(), params.hashKey()))
        .map(
            change,
            before.orElseGet(
                () -> new TableShaping(change.before(), rules, params.name(), params.hashKey())));
  }

  /**
   * A new name must not take a table from a statement that filters it to a wildcard that does not.
   */
  private void refuseLostFilter(TableDefinition was, TableDefinition now) {
    List<Shaping> earlier = TableStatements.shapingsOf(rulesFor(was));
    List<TableRule> next = rulesFor(now);
    if (!was.name().equals(now.name())
        && !earlier.isEmpty()
        && earlier.stream().noneMatch(Shaping::takesAllRows)
        && next.stream().allMatch(rule -> rule.source().isWildcard())
        && !earlier.containsAll(TableStatements.shapingsOf(next))) {
      throw new Fault(
          Code.SCHEMA_CHANGED,
          "Table %s was renamed to %s on the source, and would lose the filter of its TABLE statement to a wildcard."
              .formatted(was.name(), now.name()),
          "Add TABLE %s with the filter that it is to have, or leave it out with TABLEEXCLUDE, then START the process."
              .formatted(now.name()));
    }
  }

  private boolean needsNotice(TableDefinition table) {
    return takesTransaction
        && shapingOf(table).isEmpty()
        && noticed.add(table)
        && !Selection.matchesAny(params.excluded(), table.lineage());
  }

  private Optional<TableShaping> shapingOf(TableDefinition table) {
    Optional<TableShaping> known = compiled.get(table);
    if (known == null) {
      if (compiled.size() > MOST_KEPT_DEFINITIONS) {
        compiled.clear();
        noticed.clear();
      }
      known = compile(table);
      compiled.put(table, known);
    }
    return known;
  }

  private Optional<TableShaping> compile(TableDefinition table) {
    if (Selection.matchesAny(params.excluded(), table.lineage())) {
      return Optional.empty();
    }
    List<TableRule> rules = rulesFor(table);
    if (rules.isEmpty() && takesUnmatched.test(table)) {
      // It may have been a partition of any named table, so what any of them hides could be in it.
      if (output.tables().stream()
          .anyMatch(
              rule ->
                  !rule.exceptColumns().isEmpty()
                      || !rule.columns().isEmpty()
                      || !rule.shaping().equals(Shaping.NONE))) {
        throw new Fault(
            Code.SCHEMA_CHANGED,
            "The log has changes to "
                + table.name()
                + ", which has been dropped, and no TABLE statement says how they are to be filtered.",
            "Add a TABLE or a TABLEEXCLUDE statement for it, then START the extract.");
      }
      rules =
          List.of(
              TableRule.plain(
                  new TablePattern(null, NamePattern.ANY, NamePattern.ANY), Truncates.DEFAULT));
    }
    return rules.isEmpty()
        ? Optional.empty()
        : Optional.of(new TableShaping(table, rules, params.name(), params.hashKey()));
  }

  private List<TableRule> rulesFor(TableDefinition table) {
    return hidden.adapt(
        table,
        output.tables().stream()
            .filter(rule -> Selection.matches(rule.source(), table.lineage()))
            .toList(),
        output.tables());
  }
}
