package io.strait.node.replication.remote;

import static java.util.stream.Collectors.toSet;

import io.strait.node.spi.capture.Disclosure;
import io.strait.node.spi.cutover.Counter;
import io.strait.node.spi.cutover.CutoverSource;
import io.strait.node.spi.cutover.TableForeignKey;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What another site's cutover may know of the source. */
record SentCutover(Disclosure disclosure, CutoverSource source) implements CutoverSource {
  @Override
  public List<String> openWrites(Set<TableName> tables) {
    return source.openWrites(sent(tables));
  }

  @Override
  public List<Counter> counters(Set<TableName> tables) {
    List<Counter> counters = new ArrayList<>();
    for (Counter counter : source.counters(sent(tables))) {
      List<Counter.Use> uses =
          counter.uses().stream()
              .filter(use -> disclosure.shows(use.table(), List.of(use.column())))
              .toList();
      if (!uses.isEmpty() || counter.uses().isEmpty()) {
        counters.add(
            new Counter(
                counter.sequence(), counter.next(), counter.drawn(), counter.range(), uses));
      }
    }
    return counters;
  }

  @Override
  public List<TableForeignKey> links(Set<TableName> children) {
    return source.links(sent(children)).stream()
        .filter(
            link ->
                disclosure.shows(link.child(), link.key().columns())
                    && disclosure.shows(link.key().parent(), link.key().parentColumns()))
        .toList();
  }

  private Set<TableName> sent(Set<TableName> tables) {
    return tables.stream().filter(disclosure.tables()::contains).collect(toSet());
  }

  @Override
  public void close() {
    source.close();
  }
}
