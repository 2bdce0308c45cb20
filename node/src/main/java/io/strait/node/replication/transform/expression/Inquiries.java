package io.strait.node.replication.transform.expression;

import io.strait.config.expression.EnvironmentKey;
import io.strait.config.names.NamePattern;
import io.strait.persistence.change.DataType.Kind;
import io.strait.persistence.change.TableName;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** {@code @GETENV} and {@code @TOKEN}. */
final class Inquiries {
  private static final long MICROS_PER_SECOND = 1_000_000;

  private Inquiries() {}

  static Evaluator of(EnvironmentKey key, Scope scope) {
    TableName table = scope.table().name();
    return switch (key) {
      case OPERATION -> operation(scope);
      case IMAGE -> Evaluator.of(Kind.TEXT, context -> Value.of(context.image().name()));
      case TABLE -> text(table.schema() + "." + table.name());
      case RECORD_LENGTH -> number(context -> context.change().size());
      case COMMIT_TIME ->
          Evaluator.of(
              Kind.TIMESTAMP,
              context -> Moments.clock(context.place().transaction().commitMicros()));
      case CSN -> number(context -> context.place().csn());
      case TRANSACTION_ID -> number(context -> context.place().transaction().transactionId());
      case SEQUENCE -> number(context -> context.place().sequence());
      case EVENT -> number(context -> context.place().event());
      case PLACE_IN_EVENT -> number(context -> context.place().record());
      case ERROR_NUMBER -> error(Kind.INT64, error -> Value.of(error.number()));
      case ERROR_MESSAGE -> error(Kind.TEXT, error -> Value.of(error.message()));
      case ERROR_TYPE -> error(Kind.TEXT, error -> Value.of("DB"));
      case LAG_MILLISECONDS -> lag(MICROS_PER_SECOND / 1000);
      case LAG_SECONDS -> lag(MICROS_PER_SECOND);
      case LAG_MINUTES -> lag(MICROS_PER_SECOND * 60);
      case JULIAN_NOW -> number(context -> DateCounts.JULIAN_MICROS_AT_EPOCH + Moments.nowMicros());
      case PROCESS -> text(scope.environment().process().toUpperCase(Locale.ROOT));
      case PROCESS_TYPE -> text(scope.environment().processType().toUpperCase(Locale.ROOT));
      case HOST -> host(scope);
      case OS_USER -> text(System.getProperty("user.name"));
      case OS_PROCESS -> Evaluator.constant(Value.of(ProcessHandle.current().pid()));
    };
  }

  static Evaluator token(String name, Scope scope) {
    scope.beyondTheRow();
    return Evaluator.of(
        Kind.TEXT,
        context -> {
          String text = context.change().tokens().get(name);
          return text == null ? Value.MISSING : Value.of(text, Kind.OTHER);
        });
  }

  private static Evaluator operation(Scope scope) {
    // With a usage of its own: the key tells the operation, but is no part of the result.
    var aside = new Scope(scope.table(), scope.environment(), null, null, new Scope.Usage());
    List<Evaluator> before = key(aside.in(Context.Image.BEFORE));
    List<Evaluator> after = key(aside.in(Context.Image.AFTER));
    return Evaluator.of(
        Kind.TEXT,
        context ->
            Value.of(
                switch (context.change().operation()) {
                  case INSERT -> "INSERT";
                  case DELETE -> "DELETE";
                  case UPDATE -> differ(before, after, context) ? "PK UPDATE" : "SQL COMPUPDATE";
                }));
  }

  private static List<Evaluator> key(Scope scope) {
    return scope.table().columns().stream()
        .filter(column -> scope.table().key().contains(column.name()))
        .map(column -> Columns.bare(NamePattern.exactly(column.name()), scope))
        .toList();
  }

  private static boolean differ(List<Evaluator> before, List<Evaluator> after, Context context) {
    for (int i = 0; i < before.size(); i++) {
      Value old = before.get(i).evaluate(context);
      if (old.state() != Value.State.MISSING && !old.equals(after.get(i).evaluate(context))) {
        return true;
      }
    }
    return false;
  }

  private static Evaluator lag(long unitMicros) {
    return number(
        context ->
            Math.max(0, Moments.nowMicros() - context.place().transaction().commitMicros())
                / unitMicros);
  }

  private static Evaluator error(Kind kind, Function<LastError, Value> part) {
    return Evaluator.of(
        kind,
        context -> {
          LastError error = context.error();
          return error == null ? Value.MISSING : part.apply(error);
        });
  }

  private static Evaluator host(Scope scope) {
    try {
      return text(InetAddress.getLocalHost().getHostName());
    } catch (UnknownHostException unresolved) {
      throw scope.fault(
          "asks for HOSTNAME, but this node's name does not resolve",
          "Add the name to /etc/hosts.");
    }
  }

  private static Evaluator text(String text) {
    return Evaluator.constant(Value.of(text));
  }

  private static Evaluator number(ToLongFunction<Context> fact) {
    return Evaluator.of(Kind.INT64, context -> Value.of(fact.applyAsLong(context)));
  }
}
