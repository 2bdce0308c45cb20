package io.strait.node.connector.postgres.schemacopy;

import org.jspecify.annotations.Nullable;

/**
 * Something on the source that a table needs.
 *
 * @param identity its qualified name, with a function's argument types, as both ends print it
 * @param partOf the extension or the type that it comes into being with
 * @param definition null if objects of its kind cannot be copied
 */
record SourceObject(
    ObjectId id,
    String kind,
    String identity,
    @Nullable String schema,
    @Nullable ObjectId partOf,
    @Nullable Definition definition) {

  String subject() {
    return kind + " " + identity;
  }
}
