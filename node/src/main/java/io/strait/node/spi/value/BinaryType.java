package io.strait.node.spi.value;

import static java.util.stream.Collectors.joining;

import io.strait.persistence.change.Column;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The types that travel in PostgreSQL's binary form, which both servers handle fastest. A type is
 * here only if its exact text can be made from that form, so the form never shows in a result. A
 * stream with any other type is read as text.
 */
public enum BinaryType {
  BOOL(16, 1000),
  BYTEA(17, 1001),
  INT8(20, 1016),
  INT2(21, 1005),
  INT4(23, 1007),
  TEXT(25, 1009),
  JSON(114, 199),
  FLOAT4(700, 1021),
  FLOAT8(701, 1022),
  BPCHAR(1042, 1014),
  VARCHAR(1043, 1015),
  DATE(1082, 1182),
  TIME(1083, 1183),
  TIMESTAMP(1114, 1115),
  TIMESTAMPTZ(1184, 1185),
  NUMERIC(1700, 1231),
  UUID(2950, 2951),
  JSONB(3802, 3807),
  /** Stands for every enum: their own numbers differ between databases. */
  ANYENUM(3500, 1009);

  private static final Map<Integer, BinaryType> BY_ID =
      Stream.of(values()).collect(Collectors.toMap(BinaryType::id, type -> type));

  private final int id;
  private final int arrayId;

  BinaryType(int id, int arrayId) {
    this.id = id;
    this.arrayId = arrayId;
  }

  public static Optional<BinaryType> of(int typeId) {
    return Optional.ofNullable(BY_ID.get(typeId));
  }

  public static boolean coversAll(List<Column> columns) {
    return columns.stream().allMatch(column -> BY_ID.containsKey(column.typeId()));
  }

  public int id() {
    return id;
  }

  /** The type as which its values are sent in an array. An enum's binary form is its label. */
  public BinaryType sentAs() {
    return this == ANYENUM ? TEXT : this;
  }

  public String arrayTypeName() {
    return "_" + name().toLowerCase(Locale.ROOT);
  }

  public static String arrayTypeIds() {
    return Stream.of(values()).map(type -> String.valueOf(type.arrayId)).collect(joining(","));
  }
}
