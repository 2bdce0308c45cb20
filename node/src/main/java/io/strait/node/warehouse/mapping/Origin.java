package io.strait.node.warehouse.mapping;

import io.strait.node.spi.warehouse.PreparedQuery;
import io.strait.node.spi.warehouse.Warehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a mapping's rows come from. */
public sealed interface Origin {
  /** Its query runs in the target's database. */
  record Target() implements Origin {}

  /** Its query runs in another database of an engine that mappings run on. */
  record Database(Supplier<Warehouse> sessions) implements Origin {}

  /** Its query goes through a supplied driver, with these values for its question marks. */
  record Driver(BiFunction<String, List<@Nullable String>, PreparedQuery> queries)
      implements Origin {}

  /** Its SOURCEFILE lies below this folder. */
  record Folder(Path path) implements Origin {}
}
