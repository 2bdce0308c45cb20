package io.strait.node.warehouse.mapping;

import io.strait.config.InputException;
import io.strait.config.names.NamePattern;
import io.strait.config.params.History;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.table.Table.Field;
import io.strait.node.spi.warehouse.SqlDialect;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns in which STRATEGY HISTORY says when a version was valid: from the one moment up to,
 * but not including, the other.
 *
 * @param flag says whether a version is the current one
 * @param openEnd the end of a current version; null for NULL
 */
record Period(Field from, Field to, @Nullable Field flag, @Nullable LocalDate openEnd) {
  private static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);

  static Period of(History history, Table target) {
    Field from = time("VALIDFROM", history.validFrom(), target);
    Field to = time("VALIDTO", history.validTo(), target);
    if (from.equals(to)) {
      throw new InputException("VALIDFROM and VALIDTO name the same column; change one");
    }
    Field flag =
        history.current() == null
            ? find(new NamePattern("is_current", false), target)
                .filter(field -> !field.generated())
                .orElse(null)
            : named("CURRENT", history.current(), target);
    return new Period(
        from, to, flag, history.openEnd() == null && to.notNull() ? LAST_DAY : history.openEnd());
  }

  private static Optional<Field> find(NamePattern name, Table target) {
    return target.fields().stream().filter(field -> name.matches(field.name())).findFirst();
  }

  private static Field named(String option, NamePattern name, Table target) {
    return find(name, target)
        .orElseThrow(
            () ->
                new InputException(
                    "%s has no column %s; add it, or name another with STRATEGY HISTORY, %s column"
                        .formatted(target.name(), name, option)));
  }

  private static Field time(String option, NamePattern name, Table target) {
    Field field = named(option, name, target);
    if (!Set.of(Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT).contains(field.column().type().kind())) {
      throw new InputException(
          "column %s is %s, and %s needs a timestamp or a date; change it, or name another"
              .formatted(field.name(), field.declared(), option));
    }
    return field;
  }

  List<String> columns() {
    return Stream.concat(Stream.of(from, to), Stream.ofNullable(flag)).map(Field::name).toList();
  }

  /** The smallest step that both columns keep. */
  Duration unit() {
    return Collections.max(List.of(unitOf(from), unitOf(to)));
  }

  /** Some types with three digits count in 300ths of a second. */
  private static Duration unitOf(Field field) {
    DataType type = field.column().type();
    if (type.kind() == Kind.DATE) {
      return Duration.ofDays(1);
    }
    return type.scale() >= 6
        ? Duration.ofNanos(1000)
        : type.scale() >= 2 ? Duration.ofMillis(10) : Duration.ofSeconds(1);
  }

  /**
   * The condition that the version {@code t} is the current one. Other tools have open ends of
   * their own, such as 2099 or 2400. No clock is so far ahead that a closed version would end after
   * tomorrow.
   */
  String isCurrent(SqlDialect sql) {
    LocalDate afterTomorrow = LocalDate.now(ZoneOffset.UTC).plusDays(2);
    LocalDate far = openEnd == null || openEnd.isAfter(afterTomorrow) ? afterTomorrow : openEnd;
    return "(t.%s is null or t.%1$s >= %s)"
        .formatted(sql.quote(to.name()), sql.moment(far.atStartOfDay()));
  }

  /** The values of a current version. */
  Map<String, String> open(SqlDialect sql) {
    return ending(openEnd == null ? "null" : sql.moment(openEnd.atStartOfDay()), "'Y'", "'1'");
  }

  Map<String, String> closed(String moment) {
    return ending(moment, "'N'", "'0'");
  }

  private Map<String, String> ending(String end, String letter, String digit) {
    Map<String, String> values = new LinkedHashMap<>(Map.of(to.name(), end));
    if (flag != null) {
      Kind kind = flag.column().type().kind();
      values.put(
          flag.name(),
          kind == Kind.CHAR || kind == Kind.TEXT
              ? letter
              : flag.declared().startsWith("bit(") && kind.isNumber()
                  ? digit.replace("'", "")
                  : digit);
    }
    return values;
  }
}
