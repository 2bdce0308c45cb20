package io.strait.config.params;

import static java.util.Objects.requireNonNull;

import io.strait.config.names.TablePattern;
import io.strait.config.names.TablePatterns;
import io.strait.config.rules.MapRule;
import io.strait.config.rules.Retention;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import io.strait.config.syntax.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A replicat's RETAIN parameters. */
final class RetentionDraft {
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private record Given(Retention retention, int start) {}

  private final List<Given> given = new ArrayList<>();
  private @Nullable Source source;

  static void define(Parameters table) {
    table.built(
        "RETAIN schema.table, count unit, BY column",
        FileKind.REPLICAT.only(),
        "Deletes the rows of history tables once the time in the column is that old",
        (draft, in, start) -> draft.replicat.retention.read(in, start));
  }

  private void read(Cursor in, int start) {
    int tablesAt = in.nextOffset();
    TablePattern tables = TablePatterns.read(in);
    if (tables.schema().isWildcard()) {
      throw in.error(
          tablesAt, "RETAIN deletes rows, so it takes no wildcard for the schema; name one");
    }
    int ageAt = in.nextOffset();
    Duration age = Values.interval(in);
    if (age.isZero() || age.compareTo(LONGEST) > 0) {
      throw in.error(ageAt, "the age is from 1 second to 36500 days; change it");
    }
    in.keyword(List.of("BY"));
    given.add(new Given(new Retention(tables, age, Clauses.column(in)), start));
    source = in.source();
  }

  List<Retention> finish(List<MapRule> maps, boolean hasHandler) {
    for (Given each : given) {
      if (hasHandler) {
        throw requireNonNull(source)
            .error(
                each.start(),
                "RETAIN is for a database's tables, and this replicat has a handler; remove it");
      } else if (!each.retention().canApply(maps)) {
        throw requireNonNull(source)
            .error(
                each.start(),
                "RETAIN is for tables to which this replicat only adds rows; name the TARGET of a MAP with INSERTALLRECORDS");
      }
    }
    return given.stream().map(Given::retention).toList();
  }
}
