package io.strait.node.connector.debezium;

import static java.util.stream.Collectors.toSet;

import io.strait.persistence.change.Alteration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What tells two versions of a table apart. */
public final class Alterations {
  /**
   * Columns are matched by name. Old rows have NULL in a new one, unless {@code oldRows} has it.
   */
  public static List<Alteration> between(
      CapturedTable was, CapturedTable now, Map<String, String> oldRows) {
    if (now.isDropped()) {
      return List.of(new Alteration.DropTable());
    }
    List<Alteration> found = new ArrayList<>();
    if (!was.name().equals(now.name())) {
      found.add(new Alteration.RenameTable(was.name(), now.name()));
    }
    Map<String, CapturedTable.Field> earlier = new LinkedHashMap<>();
    was.logged().forEach(field -> earlier.put(field.name(), field));
    Set<String> kept = now.logged().stream().map(CapturedTable.Field::name).collect(toSet());
    earlier.keySet().stream()
        .filter(name -> !kept.contains(name))
        .forEach(name -> found.add(new Alteration.DropColumn(name)));
    for (CapturedTable.Field field : now.logged()) {
      CapturedTable.Field old = earlier.get(field.name());
      if (old == null) {
        found.add(new Alteration.AddColumn(field.column(), oldRows.get(field.name())));
      } else if (!old.column().equals(field.column())) {
        found.add(new Alteration.RetypeColumn(old.column(), field.column()));
      }
      if (field.notNull() != (old != null && old.notNull())) {
        found.add(new Alteration.SetNotNull(field.name(), field.notNull()));
      }
    }
    if (!was.key().equals(now.key())) {
      found.add(new Alteration.SetKey(now.key(), false));
    }
    return found;
  }

  /** Of a change that was only noticed afterwards, so that the log lacks any new values. */
  static List<Alteration> unlogged(CapturedTable was, CapturedTable now) {
    List<Alteration> found = new ArrayList<>(between(was, now, Map.of()));
    if (!now.isDropped()
        && !(was.via().equals(now.via()) && was.columns().containsAll(now.columns()))) {
      // A target cannot require a value in a new column before the rows are read afresh.
      found.removeIf(each -> each instanceof Alteration.SetNotNull set && set.notNull());
      found.add(new Alteration.Rewritten());
    }
    return found;
  }

  private Alterations() {}
}
