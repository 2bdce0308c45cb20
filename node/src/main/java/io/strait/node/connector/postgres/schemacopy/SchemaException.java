package io.strait.node.connector.postgres.schemacopy;

/** Something that the rows need cannot be made. The message names object, cause and remedy. */
public final class SchemaException extends RuntimeException {
  SchemaException(String message) {
    super(message);
  }
}
