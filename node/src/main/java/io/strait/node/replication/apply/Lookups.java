package io.strait.node.replication.apply;

import io.strait.config.rules.Shaping;
import io.strait.node.replication.transform.RowError;
import io.strait.node.replication.transform.expression.Value;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.RowTarget;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Run;
import io.strait.persistence.change.Column;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Runs the SQLEXEC clauses of one MAP statement. */
public final class Lookups {
  /**
   * Syntax, names, rights and a COMMIT: it fails for every row, so no rule for a row's errors
   * applies.
   */
  private static final Pattern BROKEN_QUERY = Pattern.compile("42|3F|3D|2D");

  private final RowTarget target;
  private final Run run;
  private final IdentityHashMap<Shaping.Lookup, Map<String, Value>> once = new IdentityHashMap<>();
  private final IdentityHashMap<
          Shaping.Call, Function<List<@Nullable String>, Optional<RowTarget.Found>>>
      prepared = new IdentityHashMap<>();

  public Lookups(RowTarget target, Run run) {
    this.target = target;
    this.run = run;
  }

  /** The query sees every earlier change, also of its own transaction. */
  public Map<String, Value> run(Shaping.Lookup lookup, List<@Nullable String> values, Steps steps) {
    Map<String, Value> known = once.get(lookup);
    if (known != null) {
      return known;
    }
    steps.writeNow();
    try {
      Map<String, Value> found =
          prepared
              .computeIfAbsent(lookup.call(), this::prepare)
              .apply(values)
              .map(Lookups::byName)
              .orElse(Map.of());
      if (lookup.once()) {
        once.put(lookup, found);
      }
      return found;
    } catch (Rejection failure) {
      String reason = "SQLEXEC " + lookup.id() + " failed: " + failure.getMessage();
      if (BROKEN_QUERY.matcher(failure.sqlState()).lookingAt()) {
        throw new Fault(
            Code.BAD_PARAMETERS,
            Fault.sentence(reason),
            "Correct the query, or create or grant what it names; then START the replicat.");
      } else if (lookup.raisesErrors()) {
        throw new RowError(failure.number(), failure.sqlState(), reason);
      }
      run.note(
          "SQLEXEC "
              + lookup.id()
              + " failed with SQLSTATE "
              + failure.sqlState()
              + ", so its values are missing. Without its ERROR option, it would stop at the row, with the reason.");
      return Map.of();
    }
  }

  private Function<List<@Nullable String>, Optional<RowTarget.Found>> prepare(Shaping.Call call) {
    return call instanceof Shaping.Routine routine
        ? target.routine(routine.name(), routine.parameterNames())
        : values -> target.lookup(((Shaping.Query) call).sql(), values);
  }

  private static Map<String, Value> byName(RowTarget.Found found) {
    Map<String, Value> values = new HashMap<>();
    for (int i = 0; i < found.columns().size(); i++) {
      Column column = found.columns().get(i);
      values.putIfAbsent(
          column.name().toLowerCase(Locale.ROOT), Value.of(found.row(), i, column.type().kind()));
    }
    return values;
  }
}
