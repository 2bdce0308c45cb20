package io.strait.node.replication.transform;

import io.strait.config.rules.Shaping;
import io.strait.config.rules.TableRule;
import io.strait.config.rules.Truncates;
import io.strait.node.replication.transform.expression.Compiler;
import io.strait.node.replication.transform.expression.Context;
import io.strait.node.replication.transform.expression.Environment;
import io.strait.node.replication.transform.expression.Evaluator;
import io.strait.node.replication.transform.expression.Value;
import io.strait.node.spi.value.Images;
import io.strait.node.spi.value.TextForm;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/** What the TABLE statements that match one table make of its changes. */
public final class TableShaping {
  private final TableDefinition table;
  private final TextForm text;
  private final RowSelection selection;
  private final Map<String, Evaluator> tokens = new LinkedHashMap<>();
  private final Truncates truncates;

  /** Null if rows keep their encoding. */
  private final @Nullable ColumnTransform mapping;

  /** The columns that COLS or COLSEXCEPT leave; null for all. */
  private final int @Nullable [] kept;

  private final TableDefinition output;
  private final boolean changesNothing;

  /**
   * A change is taken once, if it passes the filters of one deciding statement. The tokens of all
   * are set.
   */
  public TableShaping(
      TableDefinition table,
      List<TableRule> matching,
      String process,
      @Nullable SecretKey hashKey) {
    this.table = table;
    text = new TextForm(table);
    TableStatements statements = new TableStatements(table, matching);
    truncates = statements.truncates();
    Shaping shaping = statements.shaping();
    Compiler compiler =
        new Compiler(
            text.definition(),
            new Environment(process, "EXTRACT", keyOf(shaping), Set.of(), hashKey));
    selection = statements.selection(compiler);
    matching.forEach(
        rule ->
            rule.tokens()
                .forEach(
                    (name, value) ->
                        tokens.computeIfAbsent(name, any -> compiler.compile(value, null))));
    mapping =
        shaping.columns() == null && shaping.keyColumns().isEmpty()
            ? null
            : new ColumnTransform(text.definition(), shaping, table.name(), null, compiler);
    TableDefinition mapped = mapping == null ? table : mapping.output();
    int[] shown = ShownColumns.of(table, mapped, matching);
    kept = shown.length == mapped.columns().size() ? null : shown;
    TableDefinition narrowed =
        kept == null
            ? mapped
            : mapped.with(
                IntStream.of(kept).mapToObj(mapped.columns()::get).toList(), mapped.key());
    output = statements.outputOf(narrowed);
    changesNothing = mapping == null && output.equals(table) && tokens.isEmpty();
  }

  /** The table as the trail has it. */
  public TableDefinition output() {
    return output;
  }

  public Truncates truncates() {
    return truncates;
  }

  public boolean selectsByRowAlone() {
    return selection.selectsByRowAlone();
  }

  public boolean changesNothing() {
    return changesNothing;
  }

  /** Adds what the trail takes of the change, or throws a {@link RowError}. */
  public RowTransform.Outcome map(
      Entry.RowChange logged, Place place, List<Entry.RowChange> taken) {
    Context row = contextOf(logged, place);
    RowSelection.Fate fate = selection.fateOf(row);
    if (fate.outcome() == RowTransform.Outcome.MAPPED) {
      Entry.RowChange change = fate.of(logged);
      row = fate == RowSelection.Fate.TAKEN ? row : contextOf(change, place);
      Row before = change.before();
      Row after = change.after();
      if (mapping != null) {
        before =
            change.operation() == Entry.Operation.INSERT
                ? null
                : mapping.identity(
                    new Context(row.change(), Context.Image.BEFORE, place, null, Map.of()));
        after = after == null ? null : mapping.map(row, true);
        after = after != null && before == null ? Images.withNullForAbsent(after) : after;
      }
      taken.add(
          new Entry.RowChange(
              output,
              change.operation(),
              narrow(before, kept),
              narrow(after, kept),
              tokensOf(row)));
    }
    return fate.outcome();
  }

  private Context contextOf(Entry.RowChange change, Place place) {
    boolean reads = mapping != null || !tokens.isEmpty() || selection.hasTests();
    Context.Image image =
        change.operation() == Entry.Operation.DELETE ? Context.Image.BEFORE : Context.Image.AFTER;
    return new Context(reads ? text.convert(change) : change, image, place, null, Map.of());
  }

  /** The source's change as a report or a discard may show it. Even its key can be hidden. */
  public Entry.RowChange withoutHidden(Entry.RowChange change) {
    int[] shown =
        IntStream.range(0, table.columns().size())
            .filter(i -> shows(table.columns().get(i).name()))
            .toArray();
    TableDefinition narrowed =
        table.with(
            IntStream.of(shown).mapToObj(table.columns()::get).toList(),
            table.key().stream().allMatch(this::shows) ? table.key() : List.of());
    return new Entry.RowChange(
        narrowed,
        change.operation(),
        narrow(change.before(), shown),
        narrow(change.after(), shown));
  }

  /** The change as the trail may tell it: with no word of a hidden column. */
  public Entry.Ddl map(Entry.Ddl change, TableShaping earlier) {
    List<Alteration> told = new ArrayList<>();
    for (Alteration alteration : change.alterations()) {
      if (alteration instanceof Alteration.RenameColumn rename
          && earlier.shows(rename.name()) != shows(rename.to())) {
        output.columns().stream()
            .filter(column -> column.name().equals(rename.to()))
            .findFirst()
            .ifPresentOrElse(
                column ->
                    told.addAll(
                        List.of(
                            new Alteration.AddColumn(column, null), new Alteration.Rewritten())),
                () -> told.add(new Alteration.DropColumn(rename.name())));
      } else if (alteration instanceof Alteration.RenameTable) {
        if (!earlier.output.name().equals(output.name())) {
          told.add(new Alteration.RenameTable(earlier.output.name(), output.name()));
        }
      } else if (isFollowedByMask(alteration, earlier)
          || alteration.columns().stream().allMatch(name -> shows(name) || earlier.shows(name))) {
        told.add(alteration);
      }
    }
    return new Entry.Ddl(earlier.output, output, told);
  }

  /** A masked column is renamed or dropped with the one that it stands for. */
  private boolean isFollowedByMask(Alteration alteration, TableShaping earlier) {
    if (alteration instanceof Alteration.RenameColumn rename) {
      return earlier.computes(rename.name())
          && computes(rename.to())
          && !earlier.computes(rename.to());
    }
    return alteration instanceof Alteration.DropColumn drop
        && earlier.computes(drop.name())
        && !computes(drop.name());
  }

  private boolean computes(String column) {
    return output.columns().stream()
        .anyMatch(each -> each.name().equals(column) && each.isComputed());
  }

  private boolean shows(String column) {
    return output.unlogged().contains(column)
        || output.columns().stream()
            .anyMatch(each -> each.name().equals(column) && !each.isComputed());
  }

  private Map<String, String> tokensOf(Context row) {
    if (tokens.isEmpty()) {
      return row.change().tokens();
    }
    Map<String, String> all = new LinkedHashMap<>(row.change().tokens());
    tokens.forEach(
        (name, token) -> {
          Value value = token.evaluate(row);
          if (value.state() == Value.State.INVALID) {
            throw RowError.of("its token " + name + " is invalid: " + value.reason());
          } else if (value.state() == Value.State.PRESENT) {
            all.put(name, value.text());
          }
        });
    return all;
  }

  private static @Nullable Row narrow(@Nullable Row image, int @Nullable [] columns) {
    return image == null || columns == null ? image : image.select(columns);
  }

  private List<String> keyOf(Shaping shaping) {
    return ColumnNames.allOrElse(shaping.keyColumns(), table.columns(), table.key());
  }
}
