package io.strait.node.connector.jdbc.apply;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.jdbc.apply.RowAddresses.Hit;
import io.strait.node.connector.jdbc.apply.RowAddresses.Scan;
import io.strait.node.connector.jdbc.types.Storage;
import io.strait.node.spi.value.Misfit;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds rows by their values, many in one scan. The server only narrows the search: it would take
 * 'a' for 'A ', and cannot compare LOBs. The rows that it gives are compared here, exactly.
 */
final class ImageSearch {
  private static final int MOST_NARROWING_COLUMNS = 4;
  private static final int LONGEST_NARROWING_VALUE = 3000;
  private static final int MOST_CHARACTERS = 1 << 20;

  /** Equals no value that is searched for. */
  private static final Object UNREADABLE = new Object();

  private final TargetSession writing;
  private final TargetTable table;
  private final RowAddresses addresses;
  private final List<BoundColumn> match;
  private final List<Storage.Reader> readers;
  private final List<Function<String, Object>> conversions;

  ImageSearch(
      TargetSession writing, TargetTable table, RowAddresses addresses, List<BoundColumn> match) {
    this.writing = writing;
    this.table = table;
    this.addresses = addresses;
    this.match = match;
    readers = match.stream().map(slot -> slot.storage().reader()).toList();
    conversions =
        match.stream().map(slot -> slot.storage().from(slot.storage().asSource(""))).toList();
  }

  /** Each row serves one image. An image that no row has is in no hit. */
  List<Scan> find(List<@Nullable Object[]> images) {
    List<Scan> scans = new ArrayList<>();
    Map<List<@Nullable Object>, List<Integer>> places = new LinkedHashMap<>();
    for (int place = 0; place < images.size(); place++) {
      places
          .computeIfAbsent(Arrays.asList(images.get(place)), image -> new ArrayList<>(1))
          .add(place);
    }
    Map<List<@Nullable Object>, List<Integer>> some = new HashMap<>();
    for (Map.Entry<List<@Nullable Object>, List<Integer>> image : places.entrySet()) {
      if (some.size() == addresses.mostValues()) {
        scans.add(scan(some));
        some = new HashMap<>();
      }
      some.put(image.getKey(), image.getValue());
    }
    scans.add(scan(some));
    return scans;
  }

  private Scan scan(Map<List<@Nullable Object>, List<Integer>> unserved) {
    String address = addresses.of(match);
    BoundSql narrowing = narrowing(unserved.keySet());
    Map<String, List<Integer>> served = new LinkedHashMap<>();
    Map<String, Integer> present = new HashMap<>();
    BoundSql query = new BoundSql("select " + address);
    match.forEach(slot -> query.add(", " + slot.selected()));
    writing.query(
        query.add(" from " + writing.vendor().quote(table.name()) + " where ").add(narrowing),
        row -> {
          String at = row.getString(1);
          List<Integer> waiting = unserved.getOrDefault(imageOf(row), List.of());
          if (!waiting.isEmpty()) {
            served
                .computeIfAbsent(at, any -> new ArrayList<>(1))
                .add(waiting.remove(waiting.size() - 1));
          }
          if (served.containsKey(at)) {
            present.merge(at, 1, Integer::sum);
          }
        });
    List<Hit> hits = new ArrayList<>();
    served.forEach((at, wanted) -> hits.add(new Hit(at, wanted, requireNonNull(present.get(at)))));
    return new Scan(address, narrowing, hits);
  }

  private List<@Nullable Object> imageOf(ResultSet row) throws SQLException {
    List<@Nullable Object> image = new ArrayList<>(match.size());
    for (int i = 0; i < match.size(); i++) {
      try {
        String text = readers.get(i).read(row, i + 2);
        image.add(text == null ? null : conversions.get(i).apply(text));
      } catch (Misfit e) {
        image.add(UNREADABLE);
      }
    }
    return image;
  }

  /** Lists the values of a few columns: those that an index begins with, then the most varied. */
  private BoundSql narrowing(Set<List<@Nullable Object>> images) {
    record Candidate(BoundColumn slot, Set<@Nullable Object> values, boolean indexed) {}
    List<Candidate> candidates = new ArrayList<>();
    for (int i = 0; i < match.size(); i++) {
      BoundColumn slot = match.get(i);
      Set<@Nullable Object> values = new HashSet<>();
      for (List<@Nullable Object> image : images) {
        values.add(image.get(i));
      }
      if (!slot.storage().comparand().isEmpty()
          && values.stream().allMatch(value -> BoundSql.sizeOf(value) <= LONGEST_NARROWING_VALUE)) {
        String name = slot.column().name();
        candidates.add(
            new Candidate(
                slot,
                values,
                table.indexes().stream().anyMatch(index -> index.columns().indexOf(name) == 0)));
      }
    }
    candidates.sort(
        Comparator.comparing(Candidate::indexed)
            .thenComparing(each -> each.values().size())
            .reversed());
    BoundSql narrowing = new BoundSql("1 = 1");
    int columns = 0;
    for (Candidate candidate : candidates) {
      BoundSql among = among(candidate.slot(), candidate.values());
      if (columns < MOST_NARROWING_COLUMNS
          && narrowing.values().size() + among.values().size() <= addresses.mostValues()
          && narrowing.size() + among.size() <= MOST_CHARACTERS) {
        narrowing.add(among);
        columns++;
      }
    }
    return narrowing;
  }

  private static BoundSql among(BoundColumn slot, Set<@Nullable Object> values) {
    BoundSql list = new BoundSql("");
    for (Object value : values) {
      if (value != null) {
        list.add(
            (list.values().isEmpty() ? "" : ",") + slot.storage().comparand(),
            slot.storage(),
            value);
      }
    }
    String isNull = slot.quoted() + " is null";
    return list.values().isEmpty()
        ? new BoundSql(" and " + isNull)
        : new BoundSql(" and (" + slot.quoted() + " in (")
            .add(list)
            .add(values.contains(null) ? ") or " + isNull + ")" : "))");
  }
}
