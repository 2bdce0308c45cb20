package io.strait.node.spi.capture;

import io.strait.config.rules.Origins;
import java.util.List;

/** A source that decides for itself what it can tell of who made a transaction. */
public interface Attributing {
  /**
   * To be called before reading. Fails if the log cannot tell these apart.
   *
   * @param excludedUsers by name or number, as written
   */
  void takeOnly(Origins origins, List<String> excludedUsers);
}
