package io.strait.node.spi.warehouse;

import io.strait.persistence.change.Column;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows in the text forms that all engines share. */
public interface TextRows {
  /** Whose values they are; empty if no connector's. */
  String engine();

  Column column(int index);

  /** Null is NULL. The taker may change the list. */
  void forEach(Consumer<List<@Nullable String>> taker);
}
