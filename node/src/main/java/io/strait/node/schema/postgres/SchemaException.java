package io.strait.node.schema.postgres;

/** Something that the rows need cannot be made. The message names object, cause and remedy. */
public final class SchemaException extends RuntimeException {
  SchemaException(String message) {
    super(message);
  }
}
