package io.strait.node.connector.jdbc.apply;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.connector.jdbc.types.Storage;
import java.util.List;
import java.util.function.Function;

/** A target column, as statements name it and bind its values. */
public record BoundColumn(NativeColumn column, String quoted, Storage storage) {
  public static String list(List<BoundColumn> slots, Function<BoundColumn, String> each) {
    return slots.stream().map(each).collect(joining(", "));
  }

  public String selected() {
    return storage.selected().replace("%s", quoted);
  }
}
