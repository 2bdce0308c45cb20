package io.strait.node.capture;

import io.strait.config.names.TablePattern;
import io.strait.config.rules.TableRule;
import io.strait.config.rules.Truncates;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one trail takes of a stream: the tables of its TABLE statements, and their truncates. */
public final class TableFilter {
  private static final int MOST_KEPT_DEFINITIONS = 10_000;

  private enum Verdict {
    NOTHING,
    ROWS,
    ROWS_AND_TRUNCATES
  }

  private final List<TableRule> rules;
  private final List<TablePattern> excluded;
  private final Predicate<TableDefinition> takesUnmatched;
  private final IdentityHashMap<TableDefinition, Verdict> verdicts = new IdentityHashMap<>();
  private final Set<TableDefinition> noticed = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The last argument is asked about tables that are neither named nor excluded. */
  public TableFilter(
      List<TableRule> rules,
      List<TablePattern> excluded,
      Predicate<TableDefinition> takesUnmatched) {
    this.rules = rules;
    this.excluded = excluded;
    this.takesUnmatched = takesUnmatched;
  }

  /** The part of the entry that the trail takes, if any. */
  public @Nullable Entry apply(Entry entry) {
    if (entry instanceof Entry.RowChange change) {
      return verdict(change.table()) == Verdict.NOTHING ? null : entry;
    }
    if (entry instanceof Entry.SchemaChange change && !Withheld.is(change)) {
      return verdict(change.table()) == Verdict.NOTHING ? null : entry;
    }
    if (entry instanceof Entry.Truncate truncate) {
      List<TableDefinition> taken =
          truncate.tables().stream().filter(t -> verdict(t) == Verdict.ROWS_AND_TRUNCATES).toList();
      if (taken.size() == truncate.tables().size()) {
        return entry;
      }
      // A partition whose rows are to stay keeps its ancestors from being emptied whole.
      List<TableName> whole = new ArrayList<>(truncate.wholeAncestors());
      truncate.tables().stream()
          .filter(t -> verdict(t) == Verdict.ROWS)
          .forEach(t -> whole.removeAll(t.ancestors()));
      return taken.isEmpty() ? null : new Entry.Truncate(taken, whole);
    }
    return entry;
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

  private boolean needsNotice(TableDefinition table) {
    return verdict(table) == Verdict.NOTHING
        && noticed.add(table)
        && !Selection.matchesAny(excluded, table.lineage());
  }

  private Verdict verdict(TableDefinition table) {
    Verdict known = verdicts.get(table);
    if (known == null) {
      if (verdicts.size() > MOST_KEPT_DEFINITIONS) {
        verdicts.clear();
        noticed.clear();
      }
      known = decide(table);
      verdicts.put(table, known);
    }
    return known;
  }

  private Verdict decide(TableDefinition table) {
    if (Selection.matchesAny(excluded, table.lineage())) {
      return Verdict.NOTHING;
    }
    for (TableRule rule : rules) {
      if (Selection.matches(rule.source(), table.lineage())) {
        return rule.truncates() == Truncates.IGNORE ? Verdict.ROWS : Verdict.ROWS_AND_TRUNCATES;
      }
    }
    return takesUnmatched.test(table) ? Verdict.ROWS_AND_TRUNCATES : Verdict.NOTHING;
  }
}
