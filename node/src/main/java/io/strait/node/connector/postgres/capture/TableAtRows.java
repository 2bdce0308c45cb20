package io.strait.node.connector.postgres.capture;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.strait.node.connector.postgres.capture.TableFacts.Attribute;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out how a table stood when some of its rows were logged, from how it stood before them and
 * how it stands now, which can be days later.
 *
 * <p>Its columns are those that the log lists. Of all else it takes what lets more rows in, such as
 * a dropped unique index or a new label, since that is safe too early. What lets fewer in waits for
 * the place of a {@link CatalogReading}.
 */
final class TableAtRows {
  /**
   * The outcome.
   *
   * @param sure false if the table's rows must be read afresh, whatever else has happened
   */
  record Found(KnownTable table, boolean sure) {}

  /** How many columns a table that is gone may have gained and lost unseen. */
  private static final int UNSEEN_COLUMNS = 64;

  private final KnownTable known;
  private final TableFacts was;
  private final CatalogReading.@Nullable Seen now;
  private final boolean logsGenerated;
  private boolean sure;

  /** {@code now} is null for a table that has been dropped since. */
  TableAtRows(KnownTable known, CatalogReading.@Nullable Seen now, boolean logsGenerated) {
    this.known = known;
    this.now = now;
    this.logsGenerated = logsGenerated;
    was = known.facts();
  }

  static List<Attribute> logged(TableFacts table, boolean logsGenerated) {
    return table.columns().stream().filter(column -> isLogged(column, logsGenerated)).toList();
  }

  /** Of a listed column only the name, the type and whether it identifies count. */
  Found find(List<Attribute> listed, long transaction) {
    Optional<ColumnNumbers> found =
        ColumnNumbers.of(candidates(listed.size()), listed.stream().map(Attribute::name).toList());
    List<Integer> numbers =
        found
            .map(ColumnNumbers::numbers)
            .orElseGet(
                () ->
                    IntStream.range(0, listed.size())
                        .mapToObj(i -> numberByName(listed.get(i).name(), -1 - i))
                        .toList());
    boolean guessed = known.guessed() || found.filter(ColumnNumbers::proven).isEmpty();
    sure = !guessed || (now == null && hasSameColumns(listed, logged(was, logsGenerated)));
    List<Attribute> columns = new ArrayList<>();
    for (int i = 0; i < listed.size(); i++) {
      columns.add(column(numbers.get(i), listed.get(i)));
    }
    was.columns().stream()
        .filter(column -> !isLogged(column, logsGenerated) && !numbers.contains(column.number()))
        .filter(column -> now == null || later(column.number()).isPresent())
        .filter(column -> listed.stream().noneMatch(other -> other.name().equals(column.name())))
        .forEach(columns::add);
    if (found.isPresent()) {
      columns.sort(Comparator.comparingInt(Attribute::number));
    }
    Set<Integer> present = columns.stream().map(Attribute::number).collect(toSet());
    TableFacts facts =
        new TableFacts(
            was.id(),
            was.lineage(),
            was.wanted(),
            was.parent(),
            was.bound(),
            was.partitioning(),
            was.inherited(),
            columns,
            indexes(present, columns),
            was.checks().stream()
                .filter(check -> now != null && check.isAmong(now.facts().checks()))
                .toList(),
            was.rowSecurity());
    int highest =
        Math.max(
            known.stamp().highest(), numbers.stream().mapToInt(number -> number).max().orElse(0));
    TableStamp stamp =
        (now == null ? known.stamp() : now.stamp())
            .limitedTo(present, highest)
            .linked(known.stamp().link(), known.stamp().partitions());
    return new Found(
        known.with(facts, stamp).doubting(false, guessed && now != null, transaction), sure);
  }

  static boolean hasSameColumns(List<Attribute> some, List<Attribute> others) {
    return some.size() == others.size()
        && IntStream.range(0, some.size())
            .allMatch(
                i ->
                    some.get(i).name().equals(others.get(i).name())
                        && hasType(others.get(i), some.get(i)));
  }

  private List<ColumnNumbers.Candidate> candidates(int listed) {
    int highest =
        now == null ? known.stamp().highest() + listed + UNSEEN_COLUMNS : now.stamp().highest();
    List<ColumnNumbers.Candidate> candidates = new ArrayList<>();
    for (int number = 1; number <= highest; number++) {
      Optional<Attribute> earlier = was.column(number);
      Optional<Attribute> later = later(number);
      boolean isNew = number > known.stamp().highest();
      boolean unlogged = earlier.filter(column -> !isLogged(column, logsGenerated)).isPresent();
      if (later
          .map(column -> isLogged(column, logsGenerated))
          .orElse(!unlogged && (earlier.isPresent() || isNew || known.guessed()))) {
        Set<String> names =
            Stream.concat(earlier.stream(), later.stream()).map(Attribute::name).collect(toSet());
        // A column that has lost its formula is listed from some unknown moment on.
        candidates.add(
            new ColumnNumbers.Candidate(
                number,
                names,
                earlier.isPresent() && !known.guessed(),
                later.isPresent() && !unlogged));
      }
    }
    return candidates;
  }

  private int numberByName(String name, int otherwise) {
    return was.columns().stream()
        .filter(column -> column.name().equals(name))
        .mapToInt(Attribute::number)
        .findFirst()
        .orElse(otherwise);
  }

  private Attribute column(int number, Attribute listed) {
    Optional<Attribute> earlier = was.column(number);
    Optional<Attribute> later = later(number);
    Attribute typed =
        later
            .filter(column -> hasType(column, listed))
            .or(() -> earlier.filter(column -> hasType(column, listed)))
            .orElse(listed);
    Optional<Attribute> unchanged = earlier.filter(column -> hasType(column, listed));
    // Only the catalog knows the value that a new column has in the old rows, and only while it
    // lasts.
    sure &= earlier.isPresent() || later.filter(column -> hasType(column, listed)).isPresent();
    // A type that has changed twice, or in a table that is gone, may have changed the values too.
    sure &= unchanged.isPresent() || later.isPresent();
    sure &= unchanged.filter(column -> hasRenamedLabels(column, typed)).isEmpty();
    // The target would leave out the values of a column that it still computes.
    sure &=
        earlier.filter(Attribute::generated).isEmpty()
            || later.filter(column -> !column.generated()).isEmpty();
    boolean generated =
        logsGenerated && earlier.or(() -> later).filter(Attribute::generated).isPresent();
    return new Attribute(
        number,
        listed.name(),
        typed.declared(),
        typed.typeId(),
        typed.modifier(),
        typed.typeName(),
        typed.isEnum(),
        generated,
        false,
        earlier.filter(Attribute::notNull).isPresent()
            && later
                .filter(
                    column -> column.notNull() && !mayHaveTakenNull(earlier.orElseThrow(), column))
                .map(any -> true)
                .orElse(listed.identifying() && isInKey(number)),
        listed.identifying(),
        unchanged.map(Attribute::expression).orElse(null),
        generated ? earlier.or(() -> later).map(Attribute::formula).orElse(null) : null,
        typed.collated(),
        later.map(Attribute::missing).orElse(null),
        typed.labelled(),
        typed.composed(),
        unchanged
            .map(
                column ->
                    column.checks().stream()
                        .filter(check -> check.isAmong(typed.checks()))
                        .toList())
            .orElse(List.of()),
        unchanged.filter(Attribute::required).isPresent() && typed.required(),
        typed.collation(),
        typed.supplied());
  }

  /** A column that was written to no visible end may have lost its NOT NULL and got it back. */
  private boolean mayHaveTakenNull(Attribute earlier, Attribute later) {
    TableStamp stamp = requireNonNull(now).stamp();
    return stamp.hasWritten(earlier.number(), known.stamp())
        && stamp.file() == known.stamp().file()
        && !stamp.hasOtherDefault(earlier.number(), known.stamp())
        && earlier.name().equals(later.name())
        && earlier.hasTypeOf(later)
        && !isInKey(earlier.number());
  }

  private boolean isInKey(int number) {
    return was.key().filter(key -> key.columns().contains(number)).isPresent();
  }

  /** A unique index that was built again may have been gone for these rows. */
  private List<TableFacts.Index> indexes(Set<Integer> present, List<Attribute> columns) {
    Set<Integer> identifying =
        columns.stream().filter(Attribute::identifying).map(Attribute::number).collect(toSet());
    List<TableFacts.Index> later = now == null ? List.of() : now.facts().indexes();
    return was.indexes().stream()
        .filter(
            index ->
                index.columns().stream()
                    .allMatch(number -> number == 0 || present.contains(number)))
        .filter(
            index ->
                !index.unique()
                    || later.stream().anyMatch(other -> other.id() == index.id())
                    || (index.primary()
                        && (identifying.size() < present.size()
                            ? identifying.equals(Set.copyOf(index.columns()))
                            : later.stream()
                                .anyMatch(
                                    other ->
                                        other.primary()
                                            && other.columns().equals(index.columns())))))
        .toList();
  }

  /**
   * Rows before the rename have the old label and rows after it the new, and nothing tells which
   * these are.
   */
  private static boolean hasRenamedLabels(Attribute earlier, Attribute later) {
    return earlier.labelled() != null
        && later.labelled() != null
        && !later.labelled().labels().containsAll(earlier.labelled().labels());
  }

  private Optional<Attribute> later(int number) {
    return now == null ? Optional.empty() : now.facts().column(number);
  }

  /** The log has a domain's own modifier, and the facts that of its base type. */
  private static boolean hasType(Attribute column, Attribute listed) {
    return column.declared() == listed.declared()
        && (column.modifier() == listed.modifier()
            || column.declared() != Integer.toUnsignedLong(column.typeId()));
  }

  private static boolean isLogged(Attribute column, boolean logsGenerated) {
    return !column.generated() || (logsGenerated && !column.virtual());
  }
}
