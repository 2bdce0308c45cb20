package io.strait.config.rules;

import java.time.Duration;
import java.util.Map;

/**
 * The REPERROR rules in force for a MAP statement.
 *
 * @param byCode by the error's number without its sign, or its SQLSTATE, in upper case
 * @param otherwise DEFAULT
 * @param withoutExceptionsMap DEFAULT2
 */
public record ErrorRules(
    Map<String, Response> byCode, Response otherwise, Response withoutExceptionsMap) {
  public static final ErrorRules NONE = new ErrorRules(Map.of(), Response.ABEND, Response.ABEND);

  public enum Action {
    ABEND,
    DISCARD,
    IGNORE,
    EXCEPTION,
    RETRYOP,
    TRANSABORT,
    TRANSDISCARD,
    TRANSEXCEPTION
  }

  /** The retries and their delay are those of RETRYOP and TRANSABORT. */
  public record Response(Action action, int retries, Duration delay) {
    public static final Response ABEND = new Response(Action.ABEND, 0, Duration.ZERO);
  }
}
