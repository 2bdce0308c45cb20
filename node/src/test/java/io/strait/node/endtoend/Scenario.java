package io.strait.node.endtoend;

import java.util.Map;
import java.util.TreeMap;

/**
 * Tables in a schema of their own, and what happens to them once they have been loaded.
 *
 * @param onBoth makes tables that the target is to have beforehand
 */
record Scenario(String schema, String onBoth, String onSource, String changes) {
  static Scenario of(String schema, String onSource, String changes) {
    return new Scenario(schema, "", onSource, changes);
  }

  String in(String sql) {
    return "create schema if not exists "
        + schema
        + "; set search_path = "
        + schema
        + ", public; "
        + sql;
  }

  Map<String, String> among(Map<String, String> digests) {
    Map<String, String> own = new TreeMap<>(digests);
    own.keySet().removeIf(table -> !table.startsWith(schema + "."));
    return own;
  }
}
