package io.strait.node.connector.handler;

import static java.util.Objects.requireNonNull;

import io.strait.config.props.FileProps;
import io.strait.config.props.FormatProps;
import io.strait.config.props.FormatProps.KeyUpdates;
import io.strait.config.props.HandlerProps;
import io.strait.config.props.IcebergProps;
import io.strait.config.props.KafkaProps;
import io.strait.config.props.MetaColumn;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.value.TextForm;
import io.strait.node.support.fault.Code;
import io.strait.node.support.memory.RowLimit;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes a handler's records from a replicat's changes: in text, whole, and in their shapes. */
final class Changes {
  private record Origin(TableName target, long sourceId) {}

  private record Compiled(TableDefinition table, TextForm text, Shape shape) {}

  private final Handler handler;
  private final KeyUpdates keyUpdates;
  private final boolean keepsRows;
  private final boolean marksParts;
  private final boolean writesText;
  private final boolean writesParquet;
  private final Consumer<String> notes;
  private final Map<Origin, Compiled> compiled = new HashMap<>();
  private final Map<TableName, Shape> latest = new HashMap<>();
  private final Set<Shape> reported = Collections.newSetFromMap(new java.util.WeakHashMap<>());

  /** Where parts are marked, a record waits until the next one shows whether it was the last. */
  private @Nullable Change held;

  Changes(Handler handler, HandlerProps props, Consumer<String> notes) {
    this.handler = handler;
    this.notes = notes;
    FormatProps format =
        props instanceof FileProps files
            ? files.format()
            : props instanceof KafkaProps kafka ? kafka.format() : null;
    boolean appends = props instanceof IcebergProps iceberg && iceberg.appendOnly();
    keyUpdates =
        format != null
            ? format.keyUpdates()
            : appends ? KeyUpdates.DELETE_INSERT : KeyUpdates.UPDATE;
    keepsRows = format == null && !appends;
    writesText = format != null && format.kind().isText();
    writesParquet = format == null || format.kind() == FormatProps.Kind.PARQUET;
    marksParts =
        format != null
            && format.meta().stream().anyMatch(meta -> meta.kind() == MetaColumn.Kind.TXIND);
  }

  Shape change(TableName target, Entry.RowChange change, Place place, long position) {
    Compiled table = compile(target, change.table());
    Row before = change.before() == null ? null : table.text().convert(change.before());
    Row after = change.after() == null ? null : table.text().convert(change.after());
    requireRoom(target, change.before(), before);
    requireRoom(target, change.after(), after);
    Change.Kind kind =
        switch (change.operation()) {
          case INSERT -> Change.Kind.INSERT;
          case UPDATE -> Change.Kind.UPDATE;
          case DELETE -> Change.Kind.DELETE;
        };
    if (before != null && after != null) {
      after = after.filledFrom(before);
    }
    var made =
        new Change(
            table.shape(),
            kind,
            before,
            after,
            change.tokens(),
            place,
            position,
            Change.Part.WHOLE);
    if (kind == Change.Kind.UPDATE) {
      update(made);
    } else {
      write(made);
    }
    return table.shape();
  }

  /** These writers copy a row so often that a larger one would take the whole node's heap. */
  private void requireRoom(TableName target, @Nullable Row row, @Nullable Row asText) {
    if (writesText || row == null || asText == null) {
      return;
    }
    long size = writesParquet ? Math.max(2L * row.size(), asText.size()) : asText.size();
    if (size > RowLimit.BYTES) {
      throw RowLimit.exceededBy(target.toString())
          .at(
              "Binary values count twice for this target, and in Parquet and Iceberg every value does.");
    }
  }

  Shape truncate(TableName target, TableDefinition table, Place place, long position) {
    Shape shape = compile(target, table).shape();
    write(
        new Change(
            shape, Change.Kind.TRUNCATE, null, null, Map.of(), place, position, Change.Part.WHOLE));
    return shape;
  }

  Shape shape(TableName target, TableDefinition table, List<Alteration> alterations) {
    Shape shape = compile(target, table).shape();
    handler.shape(shape, alterations);
    return shape;
  }

  /** No more records follow in the transaction of the last one. */
  void endTransaction() {
    if (held != null) {
      handler.write(
          held.at(held.part() == Change.Part.FIRST ? Change.Part.WHOLE : Change.Part.LAST));
      held = null;
    }
  }

  void rollback() {
    held = null;
  }

  private void update(Change change) {
    Shape shape = change.shape();
    Row after = requireNonNull(change.after());
    if (keyUpdates == KeyUpdates.UPDATE || !change.movesRow()) {
      write(change);
    } else if (keyUpdates == KeyUpdates.ABEND && shape.key().length > 0) {
      throw new Rejection(
          Code.TARGET_REJECTED_ROW,
          "An update of "
              + shape.table()
              + " changes the key to "
              + shape.describeKey(after)
              + ", and format.pkUpdateHandling is abend. Set it to delete-insert or update.");
    } else if (after.has(Row.ABSENT)) {
      // The delete would take away the only copy of the value.
      throw change.lacking(after.columnsThatAre(Row.ABSENT).nextSetBit(0));
    } else {
      handler.check(change.as(Change.Kind.INSERT));
      write(change.as(Change.Kind.DELETE));
      write(change.as(Change.Kind.INSERT));
    }
    if (!keepsRows && after.has(Row.ABSENT) && reported.add(shape)) {
      notes.accept(
          "Updates of "
              + shape.table()
              + " lack values that the source did not log. ADD TRANDATA "
              + shape.definition().name()
              + " makes it log whole rows.");
    }
  }

  private void write(Change change) {
    if (!marksParts || change.place().transaction().transactionId() == 0) {
      endTransaction();
      handler.write(change);
      return;
    }
    handler.check(change);
    if (held != null && held.place().csn() == change.place().csn()) {
      handler.write(held);
      held = change.at(Change.Part.MIDDLE);
    } else {
      endTransaction();
      held = change.at(Change.Part.FIRST);
    }
  }

  /**
   * Source tables with the same columns share a shape. One that returns to earlier columns does
   * not.
   */
  @SuppressWarnings("ReferenceEquality") // the same object is the common case, and quick to tell
  private Compiled compile(TableName target, TableDefinition table) {
    var origin = new Origin(target, table.sourceId());
    Compiled known = compiled.get(origin);
    if (known != null && known.table() == table) {
      return known;
    }
    Shape shape = known != null && known.shape().fits(table) ? known.shape() : latest.get(target);
    var text = new TextForm(table);
    if (shape == null || !shape.fits(table)) {
      shape = new Shape(target, text.definition());
      latest.put(target, shape);
    }
    known = new Compiled(table, text, shape);
    compiled.put(origin, known);
    return known;
  }
}
