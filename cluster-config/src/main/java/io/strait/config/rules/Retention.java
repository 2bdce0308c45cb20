package io.strait.config.rules;

import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import java.time.Duration;
import java.util.List;

/** A RETAIN: rows of these target tables go once the time in their column is older than the age. */
public record Retention(TablePattern tables, Duration age, NamePattern column) {
  /** Whether the statement could write this table, as far as names tell. */
  private static boolean feeds(MapRule map, String schema, String table) {
    return feeds(map.source().schema(), map.target().schema(), schema)
        && feeds(map.source().table(), map.target().table(), table);
  }

  private static boolean feeds(NamePattern from, NamePattern to, String name) {
    return to.matches(name) && (!to.equals(NamePattern.ANY) || from.matches(name));
  }

  /**
   * Whether these statements write the table, and only by adding rows. From any other table, a
   * later update or delete would miss the rows that age has taken.
   */
  public static boolean isHistory(List<MapRule> maps, String schema, String table) {
    List<MapRule> feeding = maps.stream().filter(map -> feeds(map, schema, table)).toList();
    boolean takesExceptions =
        maps.stream()
            .anyMatch(map -> map.exceptions() != null && feeds(map.exceptions(), schema, table));
    return (takesExceptions || !feeding.isEmpty())
        && feeding.stream().allMatch(Retention::onlyAdds);
  }

  /** Whether it can concern any table at all. */
  public boolean canApply(List<MapRule> maps) {
    return tables.isWildcard()
        ? maps.stream().anyMatch(map -> onlyAdds(map) || map.exceptions() != null)
        : isHistory(maps, tables.schema().text(), tables.table().text());
  }

  private static boolean onlyAdds(MapRule map) {
    return map.has(ApplyMode.INSERTALLRECORDS)
        || map.has(ApplyMode.EXCEPTIONSONLY)
        || (map.has(ApplyMode.INSERTUPDATES)
            && map.has(ApplyMode.INSERTDELETES)
            && !map.has(ApplyMode.UPDATEINSERTS));
  }
}
