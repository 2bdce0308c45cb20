package io.strait.node.replication.transform.expression;

import io.strait.config.expression.Builtin;
import io.strait.config.expression.DatePattern;
import io.strait.config.expression.DatePattern.Descriptor;
import io.strait.config.expression.DatePattern.Piece;
import io.strait.config.expression.Expression;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.DataType.Kind;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code @DATE}, {@code @DATEDIFF} and {@code @DATENOW}. */
final class Dates {
  private static final Expression WHOLE = new Expression.Literal("YYYY-MM-DD HH:MI:SS.FFFFFFFFF");

  private Dates() {}

  /** A date column takes one layout only, so a {@code @DATE} that fills one is read back. */
  static Expression fitted(Expression expression, @Nullable DataType target) {
    if (target != null
        && Moments.hasDate(target.kind())
        && expression instanceof Expression.Call call
        && call.function() == Builtin.DATE) {
      Expression format = call.arguments().get(0);
      DatePattern output = DatePattern.forOutput(Functions.constant(format));
      if (output.givesYear() && !output.hasWeekday()) {
        // Two digits of a year would be read back into the wrong century.
        Expression wide = new Expression.Literal(output.withWholeYear().toString());
        var arguments = new ArrayList<>(call.arguments());
        arguments.set(0, wide);
        return new Expression.Call(
            Builtin.DATE, List.of(WHOLE, wide, new Expression.Call(Builtin.DATE, arguments)));
      }
    }
    return expression;
  }

  /** The output's format, then pairs of a format and a value. */
  static Evaluator reformatted(List<Expression> given, List<Evaluator> arguments) {
    DatePattern output = DatePattern.forOutput(Functions.constant(given.get(0)));
    var patterns = new ArrayList<DatePattern>();
    var inputs = new ArrayList<Evaluator>();
    for (int i = 1; i < given.size(); i += 2) {
      patterns.add(DatePattern.forInput(Functions.constant(given.get(i))));
      inputs.add(arguments.get(i + 1));
    }
    Descriptor first = output.pieces().get(0).descriptor();
    return Evaluator.strict(
        first.isCount() ? Kind.INT64 : Kind.TEXT,
        inputs,
        values -> {
          var fields = new DateFields();
          for (int i = 0; i < values.length; i++) {
            fields.add(patterns.get(i), values[i]);
          }
          LocalDateTime moment = fields.moment();
          return first.isCount()
              ? Value.of(DateCounts.of(first).write(moment))
              : write(output, moment);
        });
  }

  static Evaluator difference(String unitName, List<Evaluator> ends) {
    ChronoUnit unit =
        switch (unitName) {
          case "DD" -> ChronoUnit.DAYS;
          case "HH" -> ChronoUnit.HOURS;
          case "MI" -> ChronoUnit.MINUTES;
          default -> ChronoUnit.SECONDS;
        };
    return Evaluator.strict(
        Kind.INT64, ends, v -> Value.of(unit.between(Moments.read(v[0]), Moments.read(v[1]))));
  }

  static Evaluator now(Scope scope) {
    scope.beyondTheRow();
    return Evaluator.of(
        Kind.TIMESTAMP,
        context ->
            Moments.write(LocalDateTime.now(ZoneOffset.UTC).withNano(0), Kind.TIMESTAMP)
                .approximately());
  }

  private static Value write(DatePattern pattern, LocalDateTime moment) {
    var text = new StringBuilder();
    for (Piece piece : pattern.pieces()) {
      Descriptor descriptor = piece.descriptor();
      int width = piece.text().length();
      text.append(
          switch (descriptor) {
            case LITERAL -> piece.text();
            case MMM -> moment.getMonth().name().substring(0, 3);
            case DOWA -> moment.getDayOfWeek().name().substring(0, 3);
            case DOW0, DOW1 -> Integer.toString(DateFields.part(descriptor, moment));
            case F ->
                Moments.padded(DateFields.part(descriptor, moment), Moments.NANO_DIGITS)
                    .substring(0, width);
            default -> Moments.padded(DateFields.part(descriptor, moment), width);
          });
    }
    return Value.of(text.toString());
  }
}
