package io.strait.node.replication.transform.expression;

import io.strait.config.expression.EnvironmentKey;
import io.strait.config.expression.Expression;
import io.strait.config.names.NamePattern;
import io.strait.config.syntax.Spelling;
import io.strait.node.spi.value.Offsets;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/** Finds what a name stands for, and reads columns from the images of a change. */
final class Columns {
  private Columns() {}

  static Evaluator named(Expression.Column reference, Scope scope) {
    NamePattern qualifier = reference.qualifier();
    NamePattern name = reference.name();
    if (qualifier == null) {
      return bare(name, scope);
    }
    String id = qualifier.text().toLowerCase(Locale.ROOT);
    if (scope.environment().lookupIds().contains(id)) {
      String column = name.text().toLowerCase(Locale.ROOT);
      scope.beyondTheRow();
      return Evaluator.of(
          Kind.TEXT,
          context ->
              context.lookups().getOrDefault(id, Map.of()).getOrDefault(column, Value.MISSING));
    }
    // As files older than @BEFORE write it.
    if (id.equals("before") || id.equals("after")) {
      return bare(name, scope.in(id.equals("before") ? Context.Image.BEFORE : Context.Image.AFTER));
    }
    if (qualifier.matches(scope.table().name().name())) {
      return bare(name, scope);
    }
    throw scope.fault(
        "reads " + qualifier + "." + name + ", but no SQLEXEC before it has that ID",
        advice(id, scope.environment().lookupIds(), "add the SQLEXEC, or correct the name."));
  }

  static Evaluator bare(NamePattern name, Scope scope) {
    OptionalInt found = find(name, scope);
    if (found.isPresent()) {
      return at(found.getAsInt(), scope);
    }
    return switch (name.quoted() ? "" : name.text().toUpperCase(Locale.ROOT)) {
      case "NULL" -> Evaluator.constant(Value.NULL);
      case "GGS_TRANS_TIMESTAMP" ->
          scope.compile(new Expression.Inquiry(EnvironmentKey.COMMIT_TIME));
      case "GGS_OP_TYPE" -> scope.compile(new Expression.Inquiry(EnvironmentKey.OPERATION));
      case "GGS_TRANS_RBA" -> scope.compile(new Expression.Inquiry(EnvironmentKey.SEQUENCE));
      case "GGS_BEFORE_AFTER_IND" -> {
        scope.beyondTheRow();
        yield Evaluator.of(
            Kind.TEXT, context -> Value.of(context.image() == Context.Image.BEFORE ? "B" : "A"));
      }
      default -> throw unknown(name, scope);
    };
  }

  /** Where several differ only in letter case, an unquoted name means the one spelt like it. */
  private static OptionalInt find(NamePattern name, Scope scope) {
    List<Column> columns = scope.table().columns();
    int[] matching =
        IntStream.range(0, columns.size())
            .filter(i -> name.matches(columns.get(i).name()))
            .toArray();
    OptionalInt found =
        IntStream.of(matching)
            .filter(i -> matching.length == 1 || columns.get(i).name().equals(name.text()))
            .findFirst();
    if (found.isEmpty() && matching.length > 1) {
      throw scope.fault(
          "reads " + name + ", which could be any of several columns",
          "Put the exact name in double quotes.");
    }
    return found;
  }

  private static Evaluator at(int index, Scope scope) {
    Column column = scope.table().columns().get(index);
    Context.Image named = scope.image();
    scope.usage().columns.set(index);
    return new Evaluator(
        column.type(),
        context -> {
          Entry.RowChange change = context.change();
          return (named != null ? named : imageOf(context)) == Context.Image.BEFORE
              ? before(change, index, column)
              : after(change, index, column);
        });
  }

  private static Context.Image imageOf(Context context) {
    return switch (context.change().operation()) {
      case INSERT -> Context.Image.AFTER;
      case DELETE -> Context.Image.BEFORE;
      case UPDATE -> context.image();
    };
  }

  private static Value before(Entry.RowChange change, int index, Column column) {
    if (change.operation() == Entry.Operation.INSERT
        || (change.before() == null && !column.identifying())) {
      return Value.MISSING;
    }
    return read(change.identity(), index, column);
  }

  private static Value after(Entry.RowChange change, int index, Column column) {
    Row after = change.after();
    if (after == null) {
      return Value.MISSING;
    }
    Value value = read(after, index, column);
    return value.state() == Value.State.MISSING ? before(change, index, column) : value;
  }

  /** Functions see every instant in UTC. */
  private static Value read(Row row, int index, Column column) {
    Value value = Value.of(row, index, column.type().kind());
    return value.isPresent() && value.kind() == Kind.INSTANT
        ? Value.of(Offsets.inUtc(value.text()), Kind.INSTANT)
        : value;
  }

  private static Fault unknown(NamePattern name, Scope scope) {
    if (scope.table().unlogged().stream().anyMatch(name::matches)) {
      return scope.fault(
          "reads " + name + ", a generated column that the source does not log",
          "Compute it from the other columns.");
    }
    List<String> names = scope.table().columns().stream().map(Column::name).toList();
    String remedy =
        name.quoted()
            ? "Double quotes make an exact name: put text in single quotes, or set NOUSEANSISQLQUOTES. "
                + advice(name.text(), names, "")
            : advice(name.text(), names, "correct the name, or put text in single quotes.");
    return scope.fault(
        "reads " + name + ", which is not a captured column of that table", remedy.strip());
  }

  private static String advice(String typed, Collection<String> names, String fallback) {
    List<String> upper = names.stream().map(name -> name.toUpperCase(Locale.ROOT)).toList();
    String suggestion = Spelling.suggest(typed, upper, "");
    return names.stream()
        .filter(name -> suggestion.endsWith(" " + name.toUpperCase(Locale.ROOT) + "?"))
        .map(name -> "Did you mean " + TableName.readable(name) + "?")
        .findFirst()
        .orElse(StringUtils.capitalize(fallback));
  }
}
