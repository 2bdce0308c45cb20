package io.strait.node.spi.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.spi.table.Table.Field;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SchemaDiffTest {
  private static final List<String> NAMES = List.of("a", "b", "c", "d", "e", "f");
  private static final List<String> TYPES = List.of("int", "text", "date");

  @Test
  void aTargetThatFollowsTheAlterationsEndsAsTheLaterVersion() {
    for (int seed = 0; seed < 3000; seed++) {
      Random random = new Random(seed);
      Table before = randomTable(random);
      Table after = randomTable(random);
      Map<String, String> survivors = randomSurvivors(before, after, random);
      List<Alteration> alterations =
          SchemaDiff.between(before, after, survivors).alterations(name -> "old " + name);

      Target target = new Target(before, "Seed " + seed + ": " + alterations);
      alterations.forEach(target::apply);

      Map<String, String> values = new HashMap<>();
      Field.names(after.fields()).forEach(name -> values.put(name, "old " + name));
      survivors.forEach((was, now) -> values.put(now, "value of " + was));
      Target wanted = new Target(after, "");
      assertThat(target.columns).as(target.story).isEqualTo(wanted.columns);
      assertThat(target.notNull).as(target.story).isEqualTo(wanted.notNull);
      assertThat(target.key).as(target.story).isEqualTo(wanted.key);
      assertThat(target.values).as(target.story).isEqualTo(values);
    }
  }

  @Test
  void aTableDoesNotDifferFromItself() {
    for (int seed = 0; seed < 100; seed++) {
      Table table = randomTable(new Random(seed));
      assertThat(SchemaDiff.byName(table, table, SchemaDiff.SAME_COLUMN).alterations(name -> null))
          .isEmpty();
    }
  }

  /** A table with one row, which refuses what a database would. */
  private static final class Target {
    private final Map<String, Column> columns = new HashMap<>();
    private final Map<String, Boolean> notNull = new HashMap<>();
    private final Map<String, String> values = new HashMap<>();
    private final String story;
    private List<String> key;

    Target(Table table, String story) {
      this.story = story;
      table.fields().forEach(f -> add(f.column(), f.notNull(), "value of " + f.name()));
      key = table.indexes().get(0).columns();
    }

    void apply(Alteration alteration) {
      if (alteration instanceof Alteration.AddColumn add) {
        add(add.column(), false, add.oldRows());
        return;
      } else if (alteration instanceof Alteration.SetKey set) {
        key = set.columns();
        return;
      }
      String name = ((Alteration.OfColumn) alteration).name();
      assertThat(columns).as(story).containsKey(name);
      if (alteration instanceof Alteration.RenameColumn rename) {
        add(columns.remove(name).named(rename.to()), notNull.remove(name), values.remove(name));
        key = key.stream().map(each -> each.equals(name) ? rename.to() : each).toList();
      } else if (alteration instanceof Alteration.RetypeColumn retype) {
        assertThat(columns.put(name, retype.column())).as(story).isEqualTo(retype.was());
      } else if (alteration instanceof Alteration.SetNotNull set) {
        notNull.put(name, set.notNull());
      } else {
        assertThat(alteration).isInstanceOf(Alteration.DropColumn.class);
        List.of(columns, notNull, values).forEach(each -> each.remove(name));
        key = key.contains(name) ? List.of() : key;
      }
    }

    private void add(Column column, boolean required, String value) {
      assertThat(columns.put(column.name(), column)).as(story).isNull();
      notNull.put(column.name(), required);
      values.put(column.name(), value);
    }
  }

  private static Table randomTable(Random random) {
    List<String> names = shuffled(NAMES, random).subList(0, 1 + random.nextInt(NAMES.size()));
    List<Field> fields =
        names.stream()
            .map(name -> Field.of(name, TYPES.get(random.nextInt(TYPES.size()))).column())
            .map(column -> new Field(column, random.nextBoolean(), ""))
            .toList();
    List<String> key = names.subList(0, Math.min(names.size(), random.nextInt(3)));
    Table.Index primary = Table.Index.on("primary", Table.Index.Role.PRIMARY, key);
    return new Table(new TableName("s", "t"), "", fields, List.of(primary), List.of(), true);
  }

  /** With so few names, swaps and longer rings of renames are common. */
  private static Map<String, String> randomSurvivors(Table before, Table after, Random random) {
    List<String> from = shuffled(Field.names(before.fields()), random);
    List<String> to = shuffled(Field.names(after.fields()), random);
    Map<String, String> survivors = new LinkedHashMap<>();
    for (int i = random.nextInt(2); i < Math.min(from.size(), to.size()); i++) {
      survivors.put(from.get(i), to.get(i));
    }
    return survivors;
  }

  private static List<String> shuffled(List<String> names, Random random) {
    List<String> copy = new ArrayList<>(names);
    Collections.shuffle(copy, random);
    return copy;
  }
}
