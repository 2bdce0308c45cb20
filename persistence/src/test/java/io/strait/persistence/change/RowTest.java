package io.strait.persistence.change;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RowTest {
  private static final String NULL = "<null>";
  private static final String ABSENT = "<absent>";

  @Property(seed = "3", tries = 300)
  void selectingAndFillingWorkFieldByField(@ForAll long seed) {
    Random random = new Random(seed);
    int width = random.nextInt(7);
    List<String> now = fields(random, width);
    List<String> earlier = fields(random, width);
    int[] columns = IntStream.range(0, width).filter(any -> random.nextBoolean()).toArray();

    assertThat(row(now).select(columns))
        .isEqualTo(row(IntStream.of(columns).mapToObj(now::get).toList()));
    assertThat(row(now).filledFrom(row(earlier)))
        .isEqualTo(
            row(
                IntStream.range(0, width)
                    .mapToObj(i -> (now.get(i).equals(ABSENT) ? earlier : now).get(i))
                    .toList()));
    assertThat(row(now).columnsThatAre(Row.NULL).stream().toArray())
        .isEqualTo(IntStream.range(0, width).filter(i -> now.get(i).equals(NULL)).toArray());
    assertThat(row(now).equals(row(earlier))).isEqualTo(now.equals(earlier));
  }

  private static List<String> fields(Random random, int width) {
    List<String> choices = List.of(NULL, ABSENT, "", "a", "longer than the rest");
    return random.ints(width, 0, choices.size()).mapToObj(choices::get).toList();
  }

  private static Row row(List<String> fields) {
    RowBuilder row = new RowBuilder(0);
    for (String field : fields) {
      switch (field) {
        case NULL -> row.mark(Row.NULL);
        case ABSENT -> row.mark(Row.ABSENT);
        default -> row.text(field);
      }
    }
    return row.build();
  }
}
