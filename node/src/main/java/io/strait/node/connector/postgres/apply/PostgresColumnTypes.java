package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.jdbc.types.NewType;
import io.strait.node.connector.jdbc.types.Sizes;
import io.strait.node.connector.jdbc.types.TypeTable;
import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import java.util.UUID;

/** The types that PostgreSQL gives to the columns of another engine. */
public final class PostgresColumnTypes implements TypeTable {
  private static final int LONGEST_VARCHAR = 10 << 20;
  private static final int BEYOND_ANY_INDEX = 8192;

  /** The type's name in SQL. */
  public static String of(Column column) {
    return new PostgresColumnTypes().create(column, "", Room.AMPLE).sql();
  }

  /** An index compresses its values, so only a value shows that it is too long for one. */
  @Override
  public NewType create(Column column, String sourceEngine, Room room) {
    DataType type = column.type();
    int fraction = Sizes.fraction(type);
    String unsized = PostgresTypes.holding(type.kind()).name();
    return switch (type.kind()) {
      case BOOLEAN, INT16, INT32, INT64, FLOAT32, FLOAT64, DATE, UUID, OTHER ->
          NewType.of(unsized, 0);
      case BYTES -> NewType.of(unsized, units(type));
      case DECIMAL ->
          NewType.of(Sizes.decimal(type, 1000, 1000).map(d -> d.in(unsized)).orElse(unsized), 0);
      case CHAR, TEXT ->
          NewType.of(
              Sizes.isAtMost(type, LONGEST_VARCHAR)
                  ? (type.kind() == DataType.Kind.CHAR ? "character(" : "character varying(")
                      + type.size()
                      + ")"
                  : "text",
              4 * units(type));
      case TIME, TIMESTAMP, INSTANT, INTERVAL ->
          fraction > 6
              ? NewType.of("text", 0).inPlaceOfTime()
              : NewType.of(unsized.replaceFirst("^\\w+", "$0(" + fraction + ")"), 0);
      case JSON -> NewType.of(unsized, NewType.UNBOUNDED);
    };
  }

  /** Characters or bytes, counted only to beyond what any index holds. */
  private static int units(DataType type) {
    return Sizes.isAtMost(type, BEYOND_ANY_INDEX) ? type.size() : BEYOND_ANY_INDEX;
  }

  @Override
  public int keyBytes() {
    return NewType.UNBOUNDED - 1;
  }
}
