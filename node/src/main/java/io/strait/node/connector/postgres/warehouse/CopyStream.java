package io.strait.node.connector.postgres.warehouse;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.session.CopyData;
import io.strait.node.connector.postgres.session.CopyText;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.value.ByteText;
import io.strait.node.spi.value.Images;
import io.strait.node.spi.value.Misfit;
import io.strait.node.spi.warehouse.TextRows;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Row;
import io.strait.persistence.sql.Sql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;

/**
 * One COPY into a table, of rows from another database. It holds one buffer, whatever their number.
 */
final class CopyStream {
  /** Of the types whose binary form means the same in every database. */
  private static final String PORTABLE_TYPES =
      """
      select case when atttypid < 10000 and y.typsend <> 0 and y.typname !~ '^_?(reg|aclitem)'
        then format_type(atttypid, -1) end
      from unnest(?::text[]) with ordinality f (name, place)
      join pg_attribute on attrelid = ?::regclass and attname = name join pg_type y on y.oid = atttypid
      order by place""";

  private final byte[] buffer = new byte[64 << 10];
  private final Warehouse target;
  private final String table;
  private final List<Field> fields;
  private final List<String> columns;
  private int used;

  CopyStream(Warehouse target, String table, List<Field> fields) {
    this.target = target;
    this.table = table;
    this.fields = fields;
    columns = Field.names(fields);
  }

  /**
   * From another PostgreSQL, with no look at the rows. The source casts to the target's types
   * without their lengths, since a cast would cut a text that the target refuses.
   */
  long pipe(Warehouse source, String query) {
    List<Optional<String>> types =
        target.call(
            open ->
                Sql.list(
                    open,
                    PORTABLE_TYPES,
                    row -> Optional.ofNullable(row.getString(1)),
                    open.createArrayOf("text", columns.toArray()),
                    table));
    String format = types.stream().allMatch(Optional::isPresent) ? " (format binary)" : "";
    String cast =
        IntStream.range(0, columns.size())
            .mapToObj(i -> "c" + i + types.get(i).map(type -> "::" + type).orElse(""))
            .collect(joining(", "));
    String names = IntStream.range(0, columns.size()).mapToObj(i -> "c" + i).collect(joining(", "));
    String statement =
        "copy (select %s from (%s) q (%s)) to stdout%s".formatted(cast, query, names, format);
    CopyOut out = source.call(open -> copying(open).copyOut(statement));
    CopyIn in = begin(format);
    source.call(
        open -> {
          try {
            pass(out, new CopyData(open), in);
            return true;
          } catch (IOException e) {
            throw new SQLException(e.getMessage(), "08006", e);
          }
        });
    return end(in);
  }

  private void pass(CopyOut out, CopyData data, CopyIn in) throws IOException, SQLException {
    while (true) {
      int left = data.nextLength();
      if (left < 0) {
        // After a notice the driver reads on, and returns the next row itself.
        byte[] row = out.readFromCopy();
        if (row == null) {
          return;
        }
        flush(in);
        send(in, row, row.length);
      }
      while (left > 0) {
        int piece = Math.min(left, buffer.length - used);
        data.read(buffer, used, piece);
        used += piece;
        left -= piece;
        if (used == buffer.length) {
          flush(in);
        }
      }
    }
  }

  long write(TextRows rows) {
    Map<Integer, UnaryOperator<String>> conversions = new HashMap<>();
    for (int i = 0; i < fields.size(); i++) {
      int column = i;
      ByteText.between(rows.column(i), kindOf(fields.get(i)))
          .ifPresent(conversion -> conversions.put(column, conversion));
    }
    CopyIn in = begin("");
    try {
      rows.forEach(
          values -> {
            conversions.forEach(
                (i, conversion) -> values.set(i, convert(i, conversion, values.get(i))));
            write(in, Images.row(values));
          });
    } catch (Fault fault) {
      if (fault.code() == Code.VALUE_DOES_NOT_FIT) {
        // The session may go on, and takes no statement during a COPY.
        end(in);
      }
      throw fault;
    }
    return end(in);
  }

  private void write(CopyIn in, Row row) {
    int longest = CopyText.longest(row);
    if (longest > buffer.length - used) {
      flush(in);
    }
    if (longest > buffer.length) {
      byte[] line = new byte[longest];
      send(in, line, CopyText.write(row, line, 0));
    } else {
      used = CopyText.write(row, buffer, used);
    }
  }

  /** As far as it matters to bytes. */
  private static DataType.Kind kindOf(Field field) {
    return switch (field.declared()) {
      case "bytea" -> DataType.Kind.BYTES;
      case "uuid" -> DataType.Kind.UUID;
      default -> DataType.Kind.TEXT;
    };
  }

  private @Nullable String convert(
      int column, UnaryOperator<String> conversion, @Nullable String text) {
    try {
      return text == null ? null : conversion.apply(text);
    } catch (Misfit misfit) {
      throw target.refusal(fields.get(column), misfit);
    }
  }

  private CopyIn begin(String format) {
    String statement =
        "copy %s (%s) from stdin%s".formatted(table, target.sqlDialect().list("", columns), format);
    return target.call(open -> copying(open).copyIn(statement));
  }

  private long end(CopyIn in) {
    flush(in);
    return target.call(open -> in.endCopy());
  }

  private void flush(CopyIn in) {
    send(in, buffer, used);
    used = 0;
  }

  private void send(CopyIn in, byte[] bytes, int length) {
    target.call(
        open -> {
          in.writeToCopy(bytes, 0, length);
          return true;
        });
  }

  private static CopyManager copying(Connection open) throws SQLException {
    return open.unwrap(PGConnection.class).getCopyAPI();
  }
}
