package io.strait.node.connector.mysql.capture.ddl;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The server's types, each under the name that SHOW CREATE TABLE gives it. */
public enum BaseType {
  TINYINT(Family.INTEGER, 1, "int1"),
  SMALLINT(Family.INTEGER, 2, "int2"),
  MEDIUMINT(Family.INTEGER, 3, "int3", "middleint"),
  INT(Family.INTEGER, 4, "int4", "integer"),
  BIGINT(Family.INTEGER, 8, "int8"),
  DECIMAL(Family.OTHER, 0, "dec", "numeric", "fixed"),
  FLOAT(Family.OTHER, 0, "float4"),
  DOUBLE(Family.OTHER, 0, "float8"),
  BIT(Family.OTHER, 0),
  YEAR(Family.OTHER, 0),
  DATE(Family.OTHER, 0),
  TIME(Family.CLOCK, 0),
  DATETIME(Family.CLOCK, 0),
  TIMESTAMP(Family.CLOCK, 0),
  CHAR(Family.TEXT, 0, "character", "nchar"),
  VARCHAR(Family.TEXT, 0, "varcharacter", "nvarchar"),
  TINYTEXT(Family.TEXT, 1),
  TEXT(Family.TEXT, 2),
  MEDIUMTEXT(Family.TEXT, 3),
  LONGTEXT(Family.TEXT, 4),
  BINARY(Family.BYTES, 0),
  VARBINARY(Family.BYTES, 0),
  TINYBLOB(Family.BYTES, 1),
  BLOB(Family.BYTES, 2),
  MEDIUMBLOB(Family.BYTES, 3),
  LONGBLOB(Family.BYTES, 4),
  ENUM(Family.LABELS, 0),
  SET(Family.LABELS, 0),
  JSON(Family.OTHER, 0),
  UUID(Family.OTHER, 0),
  INET4(Family.OTHER, 0),
  INET6(Family.OTHER, 0),
  VECTOR(Family.OTHER, 0),
  GEOMETRY(Family.GEOMETRY, 0),
  POINT(Family.GEOMETRY, 0),
  LINESTRING(Family.GEOMETRY, 0),
  POLYGON(Family.GEOMETRY, 0),
  MULTIPOINT(Family.GEOMETRY, 0),
  MULTILINESTRING(Family.GEOMETRY, 0),
  MULTIPOLYGON(Family.GEOMETRY, 0),
  GEOMETRYCOLLECTION(Family.GEOMETRY, 0, "geomcollection");

  public enum Family {
    INTEGER,
    /** With a fraction of seconds. */
    CLOCK,
    TEXT,
    BYTES,
    LABELS,
    GEOMETRY,
    OTHER
  }

  private final Family family;
  private final int bytes;

  @SuppressWarnings("ImmutableEnumChecker") // it is List.of
  private final List<String> aliases;

  BaseType(Family family, int bytes, String... aliases) {
    this.family = family;
    this.bytes = bytes;
    this.aliases = List.of(aliases);
  }

  static BaseType named(String word) {
    return Stream.of(values())
        .filter(type -> type.sql().equals(word) || type.aliases.contains(word))
        .findFirst()
        .orElseThrow(() -> new NotUnderstood("the type " + word));
  }

  /** The integer of so many bytes, or the TEXT or BLOB whose length takes so many. */
  public static BaseType of(Family family, int bytes) {
    return Stream.of(values())
        .filter(type -> type.family == family && type.bytes == bytes)
        .findFirst()
        .orElseThrow(() -> new NotUnderstood("a length of " + bytes + " bytes"));
  }

  /** The smallest TEXT or BLOB for values of so many bytes. */
  static BaseType holding(Family family, long bytes) {
    return of(family, bytes < 1 << 8 ? 1 : bytes < 1 << 16 ? 2 : bytes < 1 << 24 ? 3 : 4);
  }

  public Family family() {
    return family;
  }

  /** Of an integer, or of the length of a TEXT or BLOB; 0 for all others. */
  public int bytes() {
    return bytes;
  }

  String sql() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean isLarge() {
    return family != Family.INTEGER && bytes > 0;
  }

  long mostBytes() {
    return (1L << (8 * bytes)) - 1;
  }
}
