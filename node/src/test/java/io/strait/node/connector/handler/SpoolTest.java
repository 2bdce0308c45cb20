package io.strait.node.connector.handler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class SpoolTest {
  /** The records are large enough that lanes go to disk, alone and all together. */
  @Property(tries = 8, seed = "8")
  void eachLaneGivesBackWhatWasNotRolledBack(@ForAll long seed) throws IOException {
    var random = new Random(seed);
    int count = 1 + random.nextInt(60);
    List<Spool.Lane> lanes = Stream.generate(Spool.Lane::new).limit(count).toList();
    List<String> committed = new ArrayList<>();
    List<String> open = new ArrayList<>();
    try (var spool = new Spool()) {
      for (int n = 0; n < 1500; n++) {
        int lane = random.nextInt(count);
        var record = new Bytes();
        record.text(lane + " " + n + " ".repeat(random.nextInt(n % 100 == 0 ? 600_000 : 20_000)));
        spool.append(lanes.get(lane), record);
        open.add(lane + " " + n);
        int choice = random.nextInt(200);
        if (choice == 0) {
          spool.rollback();
          open.clear();
        } else if (choice < 4) {
          spool.commit();
          committed.addAll(open);
          open.clear();
        }
      }

      for (int lane = 0; lane < count; lane++) {
        String own = lane + " ";
        List<String> read = new ArrayList<>();
        Spool.Reader reader =
            (data, from, length) -> read.add(new String(data, from, length, UTF_8).strip());
        spool.readCommitted(lanes.get(lane), reader);
        assertThat(read)
            .isEqualTo(committed.stream().filter(each -> each.startsWith(own)).toList());
        read.clear();
        spool.readUncommitted(lanes.get(lane), reader);
        assertThat(read).isEqualTo(open.stream().filter(each -> each.startsWith(own)).toList());
      }
    }
  }
}
