package io.strait.persistence.format;

/** The first byte of each stored entry. A number is never changed and never used again. */
final class Tag {
  static final byte BEGIN = 1;
  static final byte COMMIT = 2;

  /** Gives the next table number of this batch its definition. */
  static final byte TABLE = 3;

  static final byte INSERT = 4;
  static final byte UPDATE = 5;
  static final byte DELETE = 6;
  static final byte TRUNCATE = 7;
  static final byte SCHEMA_CHANGE = 8;
  static final byte BARRIER = 9;
  static final byte DDL = 10;

  // What follows the table number of a row change.
  static final int HAS_BEFORE = 1;
  static final int HAS_AFTER = 2;
  static final int HAS_TOKENS = 4;

  private Tag() {}
}
