package io.strait.node.spi.capture;

import static java.util.stream.Collectors.toSet;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What another site may learn of a source's schema: nothing that names a table or a column which
 * the TABLE statements keep back. A masked column and a renamed table count as kept back.
 */
public final class Disclosure {
  private static final Pattern BETWEEN_WORDS = Pattern.compile("[^\\p{L}\\p{N}_]+");

  private final Map<TableName, Set<String>> hiddenColumns;
  private final boolean sendsAllRows;
  private final Set<String> sentSchemas;
  private final Set<String> schemasSentInPart;

  /** By a word of its name. A name that a sent table or column has too gives nothing away. */
  private final Map<String, List<TableName>> secretTables;

  private final Map<String, List<TableName>> tablesWithHiddenColumns;

  /**
   * @param hiddenColumns has each table that is sent under its own name
   * @param keptBack all other tables
   * @param shownColumns of all tables
   */
  public Disclosure(
      Map<TableName, Set<String>> hiddenColumns,
      Set<TableName> keptBack,
      Set<String> shownColumns,
      boolean sendsAllRows) {
    this.hiddenColumns = hiddenColumns;
    this.sendsAllRows = sendsAllRows;
    sentSchemas = hiddenColumns.keySet().stream().map(TableName::schema).collect(toSet());
    schemasSentInPart = keptBack.stream().map(TableName::schema).collect(toSet());
    Set<String> shown = new HashSet<>(shownColumns);
    hiddenColumns.keySet().forEach(table -> shown.add(table.name()));
    secretTables = byWord(keptBack.stream().filter(table -> !shown.contains(table.name())));
    tablesWithHiddenColumns =
        byWord(hiddenColumns.keySet().stream().filter(table -> !sendsAllColumns(table)));
  }

  public static Fault refusal(String what) {
    return new Fault(Code.REMOTE_REFUSED, "The source's site keeps back " + what + ".", "");
  }

  /** Those that are sent under their own names. */
  public Set<TableName> tables() {
    return hiddenColumns.keySet();
  }

  public boolean sendsAllColumns(TableName table) {
    return Set.of().equals(hiddenColumns.get(table));
  }

  public boolean shows(TableName table, Collection<String> columns) {
    Set<String> hidden = hiddenColumns.get(table);
    return hidden != null && Collections.disjoint(hidden, columns);
  }

  public boolean sendsAnyOf(String schema) {
    return sentSchemas.contains(schema);
  }

  public boolean sendsAllOf(String schema) {
    return sendsAnyOf(schema) && !schemasSentInPart.contains(schema);
  }

  /** Every value of every row of every table. */
  public boolean sendsEverything() {
    return sendsAllRows && schemasSentInPart.isEmpty() && tablesWithHiddenColumns.isEmpty();
  }

  /**
   * Whether a definition may name what is kept back. It goes by words, and so errs towards yes.
   *
   * @param holder the table whose columns it can name without naming the table
   */
  public boolean isRevealedBy(String definition, @Nullable TableName holder) {
    Set<String> words = wordsOf(definition);
    return namedBy(words, secretTables)
            .anyMatch(
                table -> sendsAnyOf(table.schema()) || words.containsAll(wordsOf(table.schema())))
        || Stream.concat(Stream.ofNullable(holder), namedBy(words, tablesWithHiddenColumns))
            .flatMap(table -> hiddenColumns.getOrDefault(table, Set.of()).stream())
            .anyMatch(column -> words.containsAll(wordsOf(column)));
  }

  private static Stream<TableName> namedBy(Set<String> words, Map<String, List<TableName>> tables) {
    return words.stream()
        .flatMap(word -> tables.getOrDefault(word, List.of()).stream())
        .filter(table -> words.containsAll(wordsOf(table.name())));
  }

  private static Map<String, List<TableName>> byWord(Stream<TableName> tables) {
    return tables.collect(
        Collectors.groupingBy(table -> wordsOf(table.name()).stream().findAny().orElse("")));
  }

  private static Set<String> wordsOf(String text) {
    return BETWEEN_WORDS
        .splitAsStream(text.toLowerCase(Locale.ROOT))
        .filter(word -> !word.isEmpty())
        .collect(toSet());
  }
}
