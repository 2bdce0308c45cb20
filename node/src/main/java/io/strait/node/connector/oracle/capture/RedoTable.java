package io.strait.node.connector.oracle.capture;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.debezium.CapturedTable;
import io.strait.node.connector.debezium.ConnectorRecord.Kind;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the redo statements of one table. It throws {@link IllegalArgumentException} for one that
 * does not give the whole row, and never takes a column that is not named for NULL.
 */
final class RedoTable {
  private static final Pattern NUMBERED = Pattern.compile("COL (\\d{1,4})");
  private static final Pattern SERVERS_OWN = Pattern.compile("SYS_.*\\$|ORA_ARCHIVE_STATE");
  private static final Pattern WHOLE_BLOB = Pattern.compile("HEXTORAW\\(|EMPTY_BLOB\\(");

  /** Not its stored bytes, which need not be in the database's character set. */
  private static final Pattern WHOLE_CLOB = Pattern.compile("'|UNISTR\\(|EMPTY_CLOB\\(");

  final CapturedTable table;

  /** No statement has their old values, and some lack their new ones. */
  final Set<String> large = new HashSet<>();

  private final RedoObjects objects;
  private final Map<String, CapturedTable.Field> fields = new HashMap<>();
  private final List<String> stored = new ArrayList<>();
  private final List<String> small = new ArrayList<>();

  /** The large columns of which a statement's value is never taken. */
  private final Set<String> opaque = new HashSet<>();

  private final Set<String> longStrings = new HashSet<>();

  RedoTable(CapturedTable table, RedoObjects objects) {
    this.table = table;
    this.objects = objects;
    for (CapturedTable.Field field : table.fields()) {
      fields.put(field.name(), field);
      if (!field.column().generated()) {
        stored.add(field.name());
      }
    }
    for (Column column : table.columns()) {
      (column.identifying() ? small : large).add(column.name());
      if (!column.identifying() && !column.typeName().endsWith("lob")) {
        opaque.add(column.name());
        if (column.typeName().contains("char")) {
          longStrings.add(column.name());
        }
      }
    }
  }

  /** Of an insert, an update, a delete or a locator. */
  Change change(RedoRow row) {
    RedoStatement statement = RedoStatement.parse(row.sql(), longStrings);
    Kind kind =
        switch (row.operation()) {
          case INSERT -> Kind.INSERT;
          case DELETE -> Kind.DELETE;
          default -> Kind.UPDATE;
        };
    Change change = read(row, statement, kind);
    Map<String, @Nullable String> image = kind == Kind.INSERT ? change.assigned() : change.before();
    if (kind == Kind.INSERT
        || (kind == Kind.DELETE
            && row.undecoded()
            && !image.isEmpty()
            && image.keySet().containsAll(table.key()))) {
      // Oracle does not store the NULLs at the end of a row.
      for (int i = small.size() - 1; i >= 0 && !image.containsKey(small.get(i)); i--) {
        image.put(small.get(i), null);
      }
    }
    for (String column : small) {
      if (!image.containsKey(column)) {
        throw new IllegalArgumentException(
            "the redo lacks its column "
                + TableName.readable(column)
                + ", as it does without SUPPLEMENTAL LOG DATA (ALL) COLUMNS");
      }
    }
    if (kind == Kind.INSERT) {
      large.stream()
          .filter(column -> !image.containsKey(column))
          .forEach(column -> image.put(column, Change.UNLOGGED));
    }
    if (statement.guessed() || (kind == Kind.UPDATE && followsLongString(statement))) {
      distrust(change);
    }
    return change;
  }

  /** As much as an undo's statement says, which may be nothing. */
  Optional<Change> undo(RedoRow row) {
    try {
      return Optional.of(read(row, RedoStatement.parse(row.sql(), longStrings), Kind.UPDATE));
    } catch (IllegalArgumentException unreadable) {
      return Optional.empty();
    }
  }

  /** Whether it only brings large values, as the later parts of a statement do. */
  boolean isOnlyLarge(Change change) {
    return change.kind() == Kind.UPDATE
        && change.assigned().entrySet().stream()
            .allMatch(
                each -> large.contains(each.getKey()) || Change.UNLOGGED.equals(each.getValue()));
  }

  /** Whether NULL in the redo may stand for a default that only the dictionary has. */
  boolean mayHideDefault(String column) {
    return requireNonNull(fields.get(column)).notNull()
        || table.fields().stream()
            .takeWhile(field -> !field.name().equals(column))
            .anyMatch(RedoDdl::marksDefaults);
  }

  boolean haveSameKey(Map<String, @Nullable String> one, Map<String, @Nullable String> other) {
    return table.key().stream().allMatch(part -> Objects.equals(one.get(part), other.get(part)));
  }

  private Change read(RedoRow row, RedoStatement statement, Kind kind) {
    Change change = new Change(kind, table.id(), row.rowId(), new HashMap<>(), new HashMap<>());
    statement
        .where()
        .forEach(
            (name, value) -> {
              String column = column(name, row);
              if (column != null && !large.contains(column)) {
                change.before().put(column, shown(column, value));
              }
            });
    statement
        .assigned()
        .forEach(
            (name, value) -> {
              String column = column(name, row);
              if (column == null) {
                // An XML document lies in a hidden column.
                opaque.forEach(each -> change.assigned().put(each, Change.UNLOGGED));
              } else if (!large.contains(column)) {
                change.assigned().put(column, shown(column, value));
              } else {
                boolean whole =
                    !row.undecoded()
                        && !opaque.contains(column)
                        && (value == null || isWhole(column, value));
                change.assigned().put(column, whole ? value : Change.UNLOGGED);
              }
            });
    return change;
  }

  private boolean isWhole(String lob, String value) {
    boolean blob = requireNonNull(fields.get(lob)).column().typeName().equals("blob");
    return (blob ? WHOLE_BLOB : WHOLE_CLOB).matcher(value).lookingAt();
  }

  private static @Nullable String shown(String column, @Nullable String value) {
    if (value != null && (value.startsWith("Unsupported") || value.startsWith(":"))) {
      throw new IllegalArgumentException(
          "LogMiner cannot show one of its values, that of " + TableName.readable(column));
    }
    return value;
  }

  /** Null for one that is not captured. */
  private @Nullable String column(String name, RedoRow row) {
    CapturedTable.Field field = fields.get(name);
    if (field == null || row.undecoded()) {
      Matcher numbered = NUMBERED.matcher(name);
      if (numbered.matches()) {
        int place = Integer.parseInt(numbered.group(1));
        requireNumbering();
        field = place >= 1 && place <= stored.size() ? fields.get(stored.get(place - 1)) : null;
      }
    }
    if (field == null && !SERVERS_OWN.matcher(name).matches()) {
      throw new IllegalArgumentException(
          "the redo has a column " + name + " that the extract does not know");
    }
    return field != null && field.isLogged() ? field.name() : null;
  }

  /** A LONG is stored last, an index-organized table's key first, and XMLTYPE in another column. */
  private void requireNumbering() {
    boolean moved =
        opaque.stream()
            .anyMatch(
                column -> {
                  String type = requireNonNull(fields.get(column)).column().typeName();
                  return type.equals("xmltype")
                      || (type.startsWith("long") && stored.indexOf(column) < stored.size() - 1);
                });
    if (moved
        || (!stored.subList(0, table.key().size()).equals(table.key())
            && objects.isIndexOrganized(table))) {
      throw new IllegalArgumentException(
          "the table has been altered since, so LogMiner only numbers its columns, and they are not stored in their order");
    }
  }

  /** What follows a literal whose quotes were not doubled may be a part of its text. */
  private boolean followsLongString(RedoStatement statement) {
    return statement.assigned().keySet().stream()
        .dropWhile(name -> !longStrings.contains(name))
        .skip(1)
        .findAny()
        .isPresent();
  }

  private void distrust(Change change) {
    if (table.key().stream().anyMatch(change::alters)) {
      throw new IllegalArgumentException(
          "it changes the key together with a long string, whose quotes LogMiner does not double");
    } else if (change.kind() != Kind.DELETE) {
      table.columns().stream()
          .map(Column::name)
          .filter(column -> !table.key().contains(column))
          .forEach(column -> change.assigned().put(column, Change.UNLOGGED));
    }
  }
}
