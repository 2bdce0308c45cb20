package io.strait.node.replication.transform.expression;

import static io.strait.node.replication.transform.expression.Evaluator.strict;

import io.strait.config.expression.Builtin;
import io.strait.config.expression.Expression;
import io.strait.persistence.change.DataType.Kind;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import javax.crypto.Mac;
import org.apache.commons.lang3.StringUtils;

/**
 * Gives each @function its implementation. The parser has checked the arguments' number and form.
 */
final class Functions {
  private Functions() {}

  static Evaluator of(Expression.Call call, Scope scope) {
    List<Expression> given = call.arguments();
    List<Evaluator> all = ofArguments(call.function(), scope).compile(given);

    return switch (call.function()) {
      case IF, EVAL -> Choices.firstThatHolds(all);
      case CASE -> Choices.firstEqual(all);
      case VALONEOF -> Choices.oneOf(all);
      case COMPUTE, GETVAL, BEFORE, AFTER -> all.get(0);
      case COLTEST ->
          Choices.inState(all.get(0), given.stream().skip(1).map(Functions::state).toList());
      case COLSTAT -> Choices.withState(state(given.get(0)));
      case BEFOREAFTER ->
          Choices.unlessMissing(all.get(0), scope.in(Context.Image.AFTER).compile(given.get(0)));

      case TOKEN -> Inquiries.token(constant(given.get(0)).toLowerCase(Locale.ROOT), scope);
      case GETENV -> throw new IllegalArgumentException("@GETENV is parsed as an Inquiry");
      case RANGE -> Ranges.of(all, scope);
      case STRCAT -> Texts.cutting(all, i -> true, Texts::joined);
      case STRNCAT -> Texts.cutting(all, i -> i % 2 == 0, Texts::joinedCut);
      case STREXT -> Texts.cutting(all, i -> i == 0, Texts::extract);
      case STRSUB -> Texts.cutting(all, i -> true, Texts::substituted);
      case STRFIND -> strict(Kind.INT64, all, Texts::position);
      case STRLEN -> strict(Kind.INT64, all, v -> Texts.length(v[0]));
      case STRUP -> text(all, text -> text.toUpperCase(Locale.ROOT));
      case STRTRIM -> text(all, text -> StringUtils.strip(text, " "));
      case STRLTRIM -> text(all, text -> StringUtils.stripStart(text, " "));
      case STRRTRIM -> text(all, text -> StringUtils.stripEnd(text, " "));
      case STREQ -> strict(Kind.INT32, all, v -> Value.of(Ordering.texts(v[0], v[1]) == 0));
      case STREQNULL -> Texts.nullFirst(all, Ordering::texts, order -> Value.of(order == 0));
      case STRCMP -> strict(Kind.INT64, all, v -> Texts.sign(Texts.order(v[0], v[1])));
      case STRCMPNULL -> Texts.nullFirst(all, Texts::order, Texts::sign);
      case STRNCMP -> strict(Kind.INT64, all, Texts::orderOfStarts);
      case STRNUM -> strict(Kind.TEXT, all, v -> Texts.padded(v, scope.target()));
      case NUMSTR -> strict(Kind.DECIMAL, all, v -> Value.of(v[0].number()));
      case DATE -> Dates.reformatted(given, all);
      case DATEDIFF -> Dates.difference(constant(given.get(0)), all.subList(1, 3));
      case DATENOW -> Dates.now(scope);
      case BINARY -> strict(Kind.BYTES, all, v -> Value.of(Binaries.bounded(v[0])));
      case BINTOHEX -> strict(Kind.TEXT, all, v -> Binaries.toHex(v[0]));
      case HEXTOBIN -> strict(Kind.BYTES, all, v -> Binaries.fromHex(v[0]));
      case BINTOBASE64 -> strict(Kind.TEXT, all, v -> Binaries.toBase64(v[0]));
      case BASE64TOBIN -> strict(Kind.BYTES, all, v -> Binaries.fromBase64(v[0]));
      case NUMBIN -> strict(Kind.DECIMAL, all, v -> Binaries.toNumber(v[0]));
      case KEYEDHASH -> {
        Mac mac = Binaries.hmac(scope.environment().hashKey());
        yield strict(
            Kind.TEXT, all, v -> Value.of(HexFormat.of().formatHex(mac.doFinal(v[0].bytes()))));
      }
      case WITHHOLD -> Choices.withState(Value.State.NULL);
      case OGG_SHA1 -> strict(Kind.BYTES, all, v -> Value.of(Binaries.sha1().digest(v[0].bytes())));
    };
  }

  private static Scope ofArguments(Builtin function, Scope scope) {
    return switch (function) {
      case BEFORE, BEFOREAFTER -> scope.in(Context.Image.BEFORE);
      case AFTER -> scope.in(Context.Image.AFTER);
      default -> scope;
    };
  }

  static String constant(Expression argument) {
    return ((Expression.Literal) argument).text();
  }

  private static Value.State state(Expression argument) {
    return Value.State.valueOf(constant(argument));
  }

  private static Evaluator text(List<Evaluator> arguments, Function<String, String> change) {
    return strict(Kind.TEXT, arguments, v -> Value.of(change.apply(v[0].characters())));
  }
}
