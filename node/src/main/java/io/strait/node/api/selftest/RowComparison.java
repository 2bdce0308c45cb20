package io.strait.node.api.selftest;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.config.rules.Conversion;
import io.strait.node.spi.selftest.ValueKind;
import io.strait.node.support.fault.Fault;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares tables by plain queries, one row at a time, with none of Strait's readers. Each table
 * begins with two whole numbers, which order its rows alike on every engine.
 */
final class RowComparison {
  /** The column of a type's table that has that type. */
  private static final String SAMPLE = "v";

  private static final int ROWS_PER_FETCH = 1000;
  private static final int SHOWN_BEFORE = 20;
  private static final int SHOWN = 80;

  private final Pairing ends;
  private final Set<Conversion> conversions;
  private final boolean oneEngine;
  private final Map<String, Scratch.Listed> onSource;
  private final Map<String, Scratch.Listed> onTarget;
  private long rows;

  /** Reads both catalogs. */
  RowComparison(Pairing ends) {
    this.ends = ends;
    conversions = ends.conversions();
    oneEngine = ends.isOneEngine();
    onSource = ends.source().tables();
    onTarget = ends.target().tables();
  }

  /** How many have been found equal. */
  long rows() {
    return rows;
  }

  /** The first difference in each table of the group; empty if there is none. */
  Optional<String> differences(String group, ValueKind kind) {
    List<String> tables =
        onSource.keySet().stream().filter(table -> Scratch.groupOf(table).equals(group)).toList();
    if (tables.isEmpty()) {
      return Optional.of("The source has no table to compare.");
    }
    return tables.stream()
        .flatMap(
            table -> difference(table, kind).map(what -> "Table " + table + ": " + what).stream())
        .reduce((one, next) -> one + "\n" + next);
  }

  private Optional<String> difference(String table, ValueKind kind) {
    Scratch.Listed source = requireNonNull(onSource.get(table));
    Scratch.Listed target = onTarget.get(table);
    if (target == null) {
      return Optional.of("the target lacks it.");
    } else if (!source.columns().keySet().equals(target.columns().keySet())) {
      return Optional.of(
          "the source has the columns "
              + source.columns().keySet()
              + ", and the target "
              + target.columns().keySet()
              + ".");
    }
    List<String> columns = List.copyOf(source.columns().keySet());
    try {
      // In a transaction, so that the drivers fetch a few rows at a time.
      return ends.source()
          .session()
          .transact(
              from ->
                  ends.target()
                      .session()
                      .transact(
                          to -> {
                            try (Statement left = from.createStatement();
                                Statement right = to.createStatement()) {
                              return firstDifference(
                                  query(left, source, columns),
                                  query(right, target, columns),
                                  columns,
                                  kind);
                            }
                          }));
    } catch (Fault refused) {
      return Optional.of("selftest's own query has failed. " + refused.what());
    }
  }

  private static ResultSet query(Statement statement, Scratch.Listed table, List<String> columns)
      throws SQLException {
    statement.setFetchSize(ROWS_PER_FETCH);
    return statement.executeQuery(
        columns.stream()
            .map(name -> requireNonNull(table.columns().get(name)).reading())
            .collect(joining(", ", "select ", " from " + table.quoted() + " order by 1, 2")));
  }

  private Optional<String> firstDifference(
      ResultSet source, ResultSet target, List<String> columns, ValueKind sampled)
      throws SQLException {
    for (; source.next(); rows++) {
      List<@Nullable String> wanted = values(source);
      if (!target.next()) {
        return Optional.of("the target lacks row " + wanted.get(0) + ".");
      }
      List<@Nullable String> found = values(target);
      long id = Long.parseLong(requireNonNull(wanted.get(0)));
      long foundId = Long.parseLong(requireNonNullElse(found.get(0), "0"));
      if (id != foundId) {
        return Optional.of(
            id < foundId
                ? "the target lacks row " + id + "."
                : "the target has a row " + foundId + " too many.");
      }
      for (int i = 1; i < columns.size(); i++) {
        ValueKind kind = columns.get(i).equals(SAMPLE) ? sampled : ValueKind.TEXT;
        String expected = kind.converted(wanted.get(i), conversions);
        if (!kind.isSame(expected, found.get(i), oneEngine)) {
          return Optional.of(
              "in row %s, %s is %s on the target, and not %s."
                  .formatted(
                      id,
                      columns.get(i),
                      shown(found.get(i), expected),
                      shown(expected, found.get(i))));
        }
      }
    }
    return target.next()
        ? Optional.of("the target has a row " + target.getString(1) + " too many.")
        : Optional.empty();
  }

  private static List<@Nullable String> values(ResultSet row) throws SQLException {
    List<@Nullable String> values = new ArrayList<>();
    ResultSetMetaData types = row.getMetaData();
    for (int i = 1; i <= types.getColumnCount(); i++) {
      values.add(
          switch (types.getColumnType(i)) {
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> inHex(row.getBytes(i));
            case Types.BLOB -> inHex(bytesOf(row.getBlob(i)));
            case Types.CLOB, Types.NCLOB -> textOf(row.getClob(i));
            default -> row.getString(i);
          });
    }
    return values;
  }

  /** Only its length surely tells an empty LOB from NULL. */
  private static byte @Nullable [] bytesOf(@Nullable Blob lob) throws SQLException {
    return lob == null
        ? null
        : lob.length() == 0 ? new byte[0] : lob.getBytes(1, (int) lob.length());
  }

  private static @Nullable String textOf(@Nullable Clob lob) throws SQLException {
    return lob == null ? null : lob.length() == 0 ? "" : lob.getSubString(1, (int) lob.length());
  }

  private static @Nullable String inHex(byte @Nullable [] bytes) {
    return bytes == null ? null : "0x" + HexFormat.of().formatHex(bytes);
  }

  /** Of a long value, the place where it parts from the other. */
  private static String shown(@Nullable String value, @Nullable String other) {
    if (value == null) {
      return "NULL";
    }
    boolean isLong = value.length() > SHOWN;
    int from =
        isLong && other != null
            ? Math.max(0, Arrays.mismatch(value.toCharArray(), other.toCharArray()) - SHOWN_BEFORE)
            : 0;
    String part =
        value
            .substring(from, Math.min(value.length(), from + SHOWN))
            .chars()
            .mapToObj(
                unit ->
                    unit >= ' ' && unit <= '~'
                        ? Character.toString(unit)
                        : "\\u" + HexFormat.of().toHexDigits((char) unit))
            .collect(joining());
    return "'"
        + part
        + "'"
        + (isLong ? " (from character " + (from + 1) + " of " + value.length() + ")" : "");
  }
}
