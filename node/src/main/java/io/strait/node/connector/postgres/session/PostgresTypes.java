package io.strait.node.connector.postgres.session;

import io.strait.node.connector.postgres.session.TypeCatalog.BaseType;
import io.strait.node.spi.value.BinaryType;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.util.UUID;

/** PostgreSQL's types, to and from those that all engines share. */
public final class PostgresTypes {
  public static final String ENGINE = "postgresql";

  /** Lengths and precisions are stored with the size of a value's header added. */
  private static final int HEADER = 4;

  private static final int INTERVAL = 1186;

  public static DataType shared(BaseType type) {
    int modifier = type.modifier();
    Kind kind =
        BinaryType.of(type.id())
            .map(PostgresTypes::kindOf)
            .orElse(type.id() == INTERVAL ? Kind.INTERVAL : Kind.OTHER);
    return switch (kind) {
      case TIME, TIMESTAMP, INSTANT ->
          new DataType(kind, DataType.UNSIZED, modifier < 0 ? 6 : modifier);
      case CHAR, TEXT ->
          modifier < 0
              ? DataType.of(Kind.TEXT)
              : new DataType(kind, modifier - HEADER, DataType.UNSIZED);
      // The scale is eleven bits with a sign.
      case DECIMAL ->
          modifier < 0
              ? DataType.of(kind)
              : new DataType(kind, (modifier - HEADER) >>> 16, (modifier - HEADER) << 21 >> 21);
      default -> DataType.of(kind);
    };
  }

  /** The type, with no length or precision, that reads every value of a kind from its text. */
  public static BaseType holding(Kind kind) {
    return switch (kind) {
      case BOOLEAN -> unsized(BinaryType.BOOL, "boolean");
      case INT16 -> unsized(BinaryType.INT2, "smallint");
      case INT32 -> unsized(BinaryType.INT4, "integer");
      case INT64 -> unsized(BinaryType.INT8, "bigint");
      case DECIMAL -> unsized(BinaryType.NUMERIC, "numeric");
      case FLOAT32 -> unsized(BinaryType.FLOAT4, "real");
      case FLOAT64 -> unsized(BinaryType.FLOAT8, "double precision");
      case CHAR -> unsized(BinaryType.BPCHAR, "bpchar");
      case TEXT, OTHER -> unsized(BinaryType.TEXT, "text");
      case BYTES -> unsized(BinaryType.BYTEA, "bytea");
      case DATE -> unsized(BinaryType.DATE, "date");
      case TIME -> unsized(BinaryType.TIME, "time without time zone");
      case TIMESTAMP -> unsized(BinaryType.TIMESTAMP, "timestamp without time zone");
      case INSTANT -> unsized(BinaryType.TIMESTAMPTZ, "timestamp with time zone");
      case INTERVAL -> new BaseType(INTERVAL, -1, "interval");
      case UUID -> unsized(BinaryType.UUID, "uuid");
      case JSON -> unsized(BinaryType.JSON, "json");
    };
  }

  private static Kind kindOf(BinaryType type) {
    return switch (type) {
      case BOOL -> Kind.BOOLEAN;
      case BYTEA -> Kind.BYTES;
      case INT2 -> Kind.INT16;
      case INT4 -> Kind.INT32;
      case INT8 -> Kind.INT64;
      case NUMERIC -> Kind.DECIMAL;
      case FLOAT4 -> Kind.FLOAT32;
      case FLOAT8 -> Kind.FLOAT64;
      case BPCHAR -> Kind.CHAR;
      case TEXT, VARCHAR -> Kind.TEXT;
      case DATE -> Kind.DATE;
      case TIME -> Kind.TIME;
      case TIMESTAMP -> Kind.TIMESTAMP;
      case TIMESTAMPTZ -> Kind.INSTANT;
      case UUID -> Kind.UUID;
      case JSON, JSONB -> Kind.JSON;
      case ANYENUM -> Kind.OTHER;
    };
  }

  private static BaseType unsized(BinaryType type, String name) {
    return new BaseType(type.id(), -1, name);
  }

  private PostgresTypes() {}
}
