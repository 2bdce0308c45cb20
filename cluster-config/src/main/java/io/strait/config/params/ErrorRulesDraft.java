package io.strait.config.params;

import io.strait.config.rules.ErrorRules;
import io.strait.config.rules.ErrorRules.Action;
import io.strait.config.rules.ErrorRules.Response;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The REPERROR rules in force. */
final class ErrorRulesDraft {
  static final int DEFAULT_RETRIES = 10;
  static final Duration DEFAULT_DELAY = Duration.ofSeconds(1);

  private static final int MAX_CODES = 256;
  private static final Pattern CODE =
      Pattern.compile("(?:ORA)?-?([0-9]{1,9}|[0-9A-Z]{2}[0-9A-Z][0-9][0-9A-Z])");

  /** RETRYDELAY. */
  Duration delay = DEFAULT_DELAY;

  private ErrorRules rules = ErrorRules.NONE;

  ErrorRules rules() {
    return rules;
  }

  ErrorRulesDraft copy() {
    var copy = new ErrorRulesDraft();
    copy.rules = rules;
    copy.delay = delay;
    return copy;
  }

  /** {@code (error, action)}, with or without the parentheses; or RESET. */
  void read(Cursor in, Notes notes) {
    boolean enclosed = in.open();
    int start = in.nextOffset();
    if (in.accept("RESET")) {
      rules = ErrorRules.NONE;
    } else if (in.accept("DEFAULT")) {
      rules = new ErrorRules(rules.byCode(), response(in), rules.withoutExceptionsMap());
    } else if (in.accept("DEFAULT2")) {
      rules = new ErrorRules(rules.byCode(), rules.otherwise(), response(in));
    } else if (in.accept("PROCEDURE")) {
      response(in);
      notes.noEffect(
          start,
          "REPERROR PROCEDURE",
          "the rows that a procedure changes are replicated, and its calls are not");
    } else {
      var byCode = new HashMap<>(rules.byCode());
      byCode.put(code(in), response(in));
      if (byCode.size() > MAX_CODES) {
        throw in.error(start, "more than " + MAX_CODES + " errors have rules; use DEFAULT");
      }
      rules = new ErrorRules(Map.copyOf(byCode), rules.otherwise(), rules.withoutExceptionsMap());
    }
    if (enclosed) {
      in.close();
    }
  }

  /** A SQLSTATE, or a number without its sign and its leading zeros. */
  static String code(Cursor in) {
    in.hasMore();
    String typed = in.peekKeyword();
    Matcher code = CODE.matcher(typed);
    if (!code.matches()) {
      throw in.expected("an error's number, a SQLSTATE or DEFAULT", "write one, as in 1403");
    }
    in.accept(typed);
    // The SQLSTATE classes 00 to 02 are no errors, so 01403 is Oracle's number.
    boolean isState = typed.length() == 5 && !typed.matches("-.*|0[0-2].*");
    return isState ? typed : code.group(1).replaceFirst("^0+(?=.)", "");
  }

  private Response response(Cursor in) {
    Action action = Clauses.keyword(in, Action.class);
    if (action != Action.RETRYOP && action != Action.TRANSABORT) {
      return new Response(action, 0, Duration.ZERO);
    }
    return retried(in, action, delay);
  }

  /** With the options that say how often, and how long after. */
  static Response retried(Cursor in, Action action, Duration usualDelay) {
    int retries = DEFAULT_RETRIES;
    Duration wait = usualDelay;
    while (true) {
      if (in.accept("MAXRETRIES")) {
        retries = (int) Values.number(in, "a count", 0, Integer.MAX_VALUE);
      } else if (in.accept("DELAYSECS") || in.accept("RETRYDELAY")) {
        wait = Values.duration(in, ChronoUnit.SECONDS, 0);
      } else if (in.accept("DELAYCSECS")) {
        wait = Duration.ofMillis(10 * Values.number(in, "a delay", 0, Integer.MAX_VALUE));
      } else {
        return new Response(action, retries, wait);
      }
    }
  }
}
