package io.strait.config.command;

import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import java.util.HashSet;
import java.util.Set;

/** Options that take no value. */
final class Flags {
  private Flags() {}

  /** Those that the rest of the command gives. */
  static Set<String> read(Cursor in, Options options) {
    var given = new HashSet<String>();
    while (in.hasMore()) {
      given.add(options.next(in));
    }
    return given;
  }
}
