package io.strait.node.replication.transform;

import io.strait.config.rules.ApplyMode;
import io.strait.config.rules.Conversion;
import io.strait.config.rules.MapRule;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.value.Conversions;
import io.strait.node.spi.value.Images;
import io.strait.node.spi.value.Offsets;
import io.strait.node.spi.value.TextForm;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableDefinition;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * CONVERT, the trimming of blanks and the turning of offsets into UTC, compiled for rows of one
 * layout. What it gives is in text form.
 */
final class RowConversion {
  private static final Pattern BYTE = Pattern.compile("\\p{XDigit}{2}");

  private final Set<Conversion> conversions;
  private final TextForm text;

  /** By its place, what each column that is concerned counts as. */
  private final Map<Integer, Kind> kinds = new HashMap<>();

  /**
   * The places of the columns that lose trailing blanks, and of those where only blanks are NULL.
   */
  private final BitSet trimmed = new BitSet();

  private final BitSet nulled = new BitSet();

  /** The places of instants that have offsets, unless the target's engine is the source's. */
  private final BitSet inUtc = new BitSet();

  private boolean hasConverted;

  private RowConversion(MapRule rule, TableDefinition layout, @Nullable Table shape) {
    conversions = rule.conversions();
    text = new TextForm(layout);
    for (int place = 0; place < layout.columns().size(); place++) {
      Column column = layout.columns().get(place);
      Kind kind = column.type().kind();
      if ((kind == Kind.CHAR || kind == Kind.TEXT) && !column.isComputed()) {
        trimmed.set(
            place, rule.has(kind == Kind.CHAR ? ApplyMode.TRIMSPACES : ApplyMode.TRIMVARSPACES));
        nulled.set(
            place,
            rule.has(ApplyMode.SPACESTONULL)
                && !layout.key().contains(column.name())
                && (shape == null
                    || shape.field(column.name()).filter(Table.Field::notNull).isEmpty()));
      }
      inUtc.set(
          place,
          Offsets.areKeptBy(column) && (shape == null || !shape.engine().equals(layout.engine())));
      if (inUtc.get(place)
          || trimmed.get(place)
          || nulled.get(place)
          || conversions.stream().anyMatch(each -> Conversions.concerns(each, kind))
          || (conversions.contains(Conversion.NUL_CHARACTERS_REMOVE)
              && becomesText(column, shape))) {
        kinds.put(place, kind);
      }
    }
  }

  /** Null if no column is concerned. The shape is null for a target that takes any columns. */
  static @Nullable RowConversion of(MapRule rule, TableDefinition layout, @Nullable Table shape) {
    RowConversion conversion = new RowConversion(rule, layout, shape);
    return conversion.kinds.isEmpty() ? null : conversion;
  }

  private static boolean becomesText(Column column, @Nullable Table shape) {
    return column.type().kind() == Kind.BYTES
        && shape != null
        && shape
            .field(column.name())
            .filter(
                there ->
                    Conversions.concerns(
                        Conversion.NUL_CHARACTERS_REMOVE, there.column().type().kind()))
            .isPresent();
  }

  TableDefinition output() {
    return text.definition();
  }

  Entry.RowChange of(Entry.RowChange change) {
    Row before = change.before();
    Row after = change.after();
    return new Entry.RowChange(
        output(),
        change.operation(),
        before == null ? null : converted(before, false),
        after == null ? null : converted(after, true),
        change.tokens());
  }

  /** Whether a value that is to be written has been replaced since this was last asked. */
  boolean takeConverted() {
    boolean any = hasConverted;
    hasConverted = false;
    return any;
  }

  private Row converted(Row image, boolean written) {
    Row row = text.convert(image);
    RowBuilder result = new RowBuilder(row.size());
    int place = 0;
    for (int field = row.start(); field < row.end(); field = row.next(field), place++) {
      Kind kind = kinds.get(place);
      String value = kind == null ? null : Images.text(row, field);
      String same = value != null && inUtc.get(place) ? Offsets.inUtc(value) : value;
      String now = same == null || kind == null ? null : converted(same, kind, place);
      if (value == null || value.equals(now)) {
        result.copy(row, field);
        continue;
      } else if (now == null) {
        result.mark(Row.NULL);
      } else {
        result.text(now);
      }
      hasConverted |= written && !Objects.equals(same, now);
    }
    return result.build();
  }

  private @Nullable String converted(String given, Kind kind, int place) {
    if (nulled.get(place) && !given.isEmpty() && StringUtils.containsOnly(given, ' ')) {
      return null;
    }
    String value = trimmed.get(place) ? StringUtils.stripEnd(given, " ") : given;
    return kind == Kind.BYTES
        ? BYTE.matcher(value).replaceAll(digits -> digits.group().equals("00") ? "" : "$0")
        : Conversions.apply(conversions, kind, value);
  }
}
