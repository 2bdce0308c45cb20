package io.strait.node.connector.jdbc.apply;

import io.strait.node.connector.jdbc.types.Binder;
import io.strait.node.connector.jdbc.types.Storage;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement, or a part of one, with the values of its binder. */
public final class BoundSql {
  private final StringBuilder sql = new StringBuilder();
  private final List<Storage> types = new ArrayList<>();
  private final List<@Nullable Object> values = new ArrayList<>();
  private long size;

  public BoundSql(String start) {
    add(start);
  }

  public BoundSql add(String text) {
    sql.append(text);
    return this;
  }

  public BoundSql add(BoundSql part) {
    sql.append(part.sql);
    types.addAll(part.types);
    values.addAll(part.values);
    size += part.size;
    return this;
  }

  /** The text has one parameter. */
  public BoundSql add(String text, Storage type, @Nullable Object value) {
    sql.append(text);
    types.add(type);
    values.add(value);
    size += sizeOf(value);
    return this;
  }

  /** {@code ?,?,?} for the first values of a row. */
  public BoundSql addValues(List<BoundColumn> slots, @Nullable Object[] row) {
    for (int i = 0; i < slots.size(); i++) {
      add((i == 0 ? "" : ",") + parameter(slots.get(i), row[i]), slots.get(i).storage(), row[i]);
    }
    return this;
  }

  /** {@code a = ?, b = ?} for the first values of a row. */
  public BoundSql addAssignments(List<BoundColumn> slots, @Nullable Object[] row) {
    for (int i = 0; i < slots.size(); i++) {
      add(
          (i == 0 ? "" : ", ") + slots.get(i).quoted() + " = " + parameter(slots.get(i), row[i]),
          slots.get(i).storage(),
          row[i]);
    }
    return this;
  }

  private static String parameter(BoundColumn slot, @Nullable Object value) {
    return value instanceof Storage.Constructed constructed
        ? constructed.expression()
        : slot.storage().written();
  }

  public String text() {
    return sql.toString();
  }

  public List<Storage> types() {
    return types;
  }

  public List<@Nullable Object> values() {
    return values;
  }

  /** About how many characters and bytes it has. */
  public long size() {
    return sql.length() + size;
  }

  public static int sizeOf(@Nullable Object value) {
    if (value instanceof ByteBuffer bytes) {
      return bytes.remaining();
    }
    return value == null || value instanceof Number ? 20 : value.toString().length();
  }

  Binder prepare(Connection open) throws SQLException {
    return new Binder(open, sql.toString());
  }

  /** To a statement that has this one's text. */
  java.sql.PreparedStatement bind(Binder binder) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      binder.bind(i + 1, types.get(i), values.get(i));
    }
    return binder.statement();
  }
}
