package io.strait.node.connector.jdbc.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.jdbc.types.TextMatch;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.table.Cascade;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.value.ByteText;
import io.strait.node.spi.value.Images;
import io.strait.node.spi.value.TextForm;
import io.strait.node.support.fault.Code;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Deletes and updates the rows that a source's foreign keys changed with no log.
 *
 * <p>Rows are changed before the rows that refer to them are looked for, so a cycle comes to an
 * end.
 */
public final class RepeatedCascades implements Consumer<Entry.RowChange> {
  private static final int KEYS_PER_STATEMENT = 200;
  private static final Set<DataType.Kind> HOLD_TEXT =
      Set.of(DataType.Kind.TEXT, DataType.Kind.CHAR, DataType.Kind.OTHER);

  /** A value in text form. */
  private record Value(String text, DataType.Kind kind) {}

  /** Some values of a row, by the source's names for their columns. One that is missing is NULL. */
  private record Values(Map<String, Value> byName) {
    Values() {
      this(new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
    }

    @Nullable Value of(String column) {
      return byName.get(column);
    }
  }

  /** An update gives some columns new values; a delete has none. */
  private record Effect(List<String> changed, Values now) {
    boolean isDelete() {
      return changed.isEmpty();
    }

    boolean changes(String column) {
      return changed.stream().anyMatch(column::equalsIgnoreCase);
    }
  }

  private final WriteSession writing;
  private final int textType;
  private final boolean foldsAccents;
  private final TextForm parent;
  private final List<Cascade> cascades;
  private final Map<TableName, Table> children = new HashMap<>();

  /**
   * {@code textType} is the {@link Types} constant with which a text is read as its column needs.
   */
  public RepeatedCascades(
      WriteSession writing,
      int textType,
      boolean foldsAccents,
      TableDefinition parent,
      List<Cascade> cascades,
      Function<TableName, Table> catalog) {
    this.writing = writing;
    this.textType = textType;
    this.foldsAccents = foldsAccents;
    this.parent = new TextForm(parent);
    this.cascades = cascades;
    cascades.forEach(
        each ->
            children.computeIfAbsent(
                each.child(), any -> catalog.apply(requireNonNull(each.target()))));
  }

  @Override
  public void accept(Entry.RowChange change) {
    Values before = keysOf(change.identity());
    Values after = change.after() == null ? new Values() : keysOf(Images.wholeAfter(change));
    List<String> changed =
        change.after() == null
            ? List.of()
            : before.byName().keySet().stream()
                .filter(column -> !Objects.equals(before.of(column), after.of(column)))
                .toList();
    if (change.after() == null || !changed.isEmpty()) {
      writing.write(
          open -> {
            follow(open, cascades.get(0).parent(), List.of(before), new Effect(changed, after));
            return true;
          });
    }
  }

  private Values keysOf(Row image) {
    Row row = parent.convert(image);
    Values keys = new Values();
    List<Column> columns = parent.definition().columns();
    for (int place = 0; place < columns.size(); place++) {
      Column column = columns.get(place);
      boolean referenced =
          cascades.stream()
              .flatMap(each -> each.parentColumns().stream())
              .anyMatch(column.name()::equalsIgnoreCase);
      String text = referenced ? Images.text(row, row.field(place)) : null;
      if (text != null) {
        keys.byName().put(column.name(), new Value(text, column.type().kind()));
      }
    }
    return keys;
  }

  private void follow(Connection open, TableName table, List<Values> rows, Effect effect)
      throws SQLException {
    for (Cascade cascade : setOff(table, effect)) {
      List<Values> keys =
          rows.stream()
              .filter(row -> row.byName().keySet().containsAll(cascade.parentColumns()))
              .toList();
      if (!keys.isEmpty()) {
        repeat(open, cascade, keys, onChild(cascade, effect));
      }
    }
  }

  private List<Cascade> setOff(TableName table, Effect effect) {
    return cascades.stream()
        .filter(each -> each.parent().equals(table) && each.onDelete() == effect.isDelete())
        .filter(each -> each.onDelete() || each.parentColumns().stream().anyMatch(effect::changes))
        .toList();
  }

  private static Effect onChild(Cascade cascade, Effect onParent) {
    if (cascade.setsNull()) {
      return new Effect(cascade.columns(), new Values());
    }
    Effect effect = new Effect(new ArrayList<>(), new Values());
    for (int i = 0; i < cascade.columns().size(); i++) {
      String referenced = cascade.parentColumns().get(i);
      if (onParent.changes(referenced)) {
        effect.changed().add(cascade.columns().get(i));
        effect
            .now()
            .byName()
            .compute(cascade.columns().get(i), (name, none) -> onParent.now().of(referenced));
      }
    }
    return effect;
  }

  /** The query is begun before the change, and goes on showing the rows as they were. */
  private void repeat(Connection open, Cascade cascade, List<Values> keys, Effect effect)
      throws SQLException {
    Table child = requireNonNull(children.get(cascade.child()));
    List<String> referenced =
        setOff(cascade.child(), effect).stream()
            .flatMap(next -> next.parentColumns().stream())
            .distinct()
            .toList();
    if (referenced.isEmpty()) {
      change(open, cascade, keys, effect);
      return;
    }
    String query =
        referenced.stream()
            .map(name -> quoted(child, name))
            .collect(joining(", ", "select ", " from " + quoted(child) + where(cascade, keys)));
    try (PreparedStatement select = open.prepareStatement(query)) {
      select.setFetchSize(KEYS_PER_STATEMENT);
      bindKeys(select, 1, cascade, keys);
      ResultSet found = select.executeQuery();
      List<Values> page = nextPage(found, child, referenced);
      if (!page.isEmpty()) {
        change(open, cascade, keys, effect);
      }
      for (;
          !page.isEmpty();
          page =
              page.size() < KEYS_PER_STATEMENT ? List.of() : nextPage(found, child, referenced)) {
        follow(open, cascade.child(), page, effect);
      }
    }
  }

  private void change(Connection open, Cascade cascade, List<Values> keys, Effect effect)
      throws SQLException {
    Table child = requireNonNull(children.get(cascade.child()));
    String start =
        effect.isDelete()
            ? "delete from " + quoted(child)
            : effect.changed().stream()
                .map(name -> quoted(child, name) + " = ?")
                .collect(joining(", ", "update " + quoted(child) + " set ", ""));
    try (PreparedStatement statement = open.prepareStatement(start + where(cascade, keys))) {
      int parameter = 1;
      for (String name : effect.changed()) {
        bind(statement, parameter++, effect.now().of(name), column(child, name));
      }
      bindKeys(statement, parameter, cascade, keys);
      statement.executeUpdate();
    }
  }

  private String where(Cascade cascade, List<Values> keys) {
    Table child = requireNonNull(children.get(cascade.child()));
    String one =
        cascade.columns().stream()
            .map(
                name -> {
                  TextMatch match =
                      TextMatch.of(
                          HOLD_TEXT.contains(column(child, name).type().kind())
                              ? cascade.collationOf(name)
                              : "");
                  return match.folded(quoted(child, name), foldsAccents)
                      + " = "
                      + match.folded("?", foldsAccents);
                })
            .collect(joining(" and "));
    return " where " + String.join(" or ", Collections.nCopies(keys.size(), one));
  }

  private void bindKeys(PreparedStatement statement, int first, Cascade cascade, List<Values> keys)
      throws SQLException {
    Table child = requireNonNull(children.get(cascade.child()));
    int parameter = first;
    for (Values key : keys) {
      for (int i = 0; i < cascade.columns().size(); i++) {
        bind(
            statement,
            parameter++,
            key.of(cascade.parentColumns().get(i)),
            column(child, cascade.columns().get(i)));
      }
    }
  }

  private void bind(
      PreparedStatement statement, int parameter, @Nullable Value value, Column column)
      throws SQLException {
    DataType.Kind kind = column.type().kind();
    if (kind == DataType.Kind.BYTES) {
      statement.setBytes(
          parameter, value == null ? null : ByteText.encode(value.text(), value.kind()));
    } else {
      statement.setObject(
          parameter,
          value == null ? null : ByteText.carriedIfPossible(value.text(), value.kind(), kind),
          textType);
    }
  }

  private static List<Values> nextPage(ResultSet found, Table child, List<String> names)
      throws SQLException {
    List<Values> page = new ArrayList<>();
    while (page.size() < KEYS_PER_STATEMENT && found.next()) {
      Values row = new Values();
      for (int i = 0; i < names.size(); i++) {
        DataType.Kind kind = column(child, names.get(i)).type().kind();
        String text =
            kind == DataType.Kind.BYTES
                ? Optional.ofNullable(found.getBytes(i + 1)).map(ByteText::format).orElse(null)
                : found.getString(i + 1);
        if (text != null) {
          row.byName().put(names.get(i), new Value(text, kind));
        }
      }
      page.add(row);
    }
    return page;
  }

  private static Column column(Table child, String name) {
    return child
        .field(name)
        .map(Table.Field::column)
        .orElseThrow(
            () ->
                new Rejection(
                    Code.TARGET_TABLE_REFUSED,
                    "a cascade of the source needs the column "
                        + TableName.readable(name)
                        + " in "
                        + child.name()));
  }

  private String quoted(Table child, String column) {
    return writing.vendor().quote(column(child, column).name());
  }

  private String quoted(Table child) {
    return writing.vendor().quote(child.name());
  }
}
