package io.strait.config.params;

import io.strait.config.InputException;
import io.strait.config.names.Login;
import io.strait.config.names.NamePattern;
import io.strait.config.names.TablePattern;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A mapping's file. Its SQL is as it was written, but for the line ends.
 *
 * @param login the target's database
 * @param source where the query runs, if not there
 * @param follows the replicat or mapping whose changes keep it going
 * @param key KEYCOLS; empty to take one of the target's keys
 * @param deletesMissing whether the file says DELETES MISSING
 * @param ownsAllRows whether DELETES MISSING also takes the rows that others wrote
 * @param deletesWhere the condition of DELETES WHERE
 * @param maxRejects null for no limit
 * @param query empty if the rows come from a file
 */
public record MappingParams(
    String name,
    Login login,
    @Nullable Login source,
    @Nullable DelimitedFile file,
    @Nullable String follows,
    TablePattern target,
    List<NamePattern> key,
    List<NamePattern> insertOnly,
    Strategy strategy,
    @Nullable History history,
    boolean deletesMissing,
    boolean ownsAllRows,
    @Nullable String deletesWhere,
    List<Check> checks,
    @Nullable Long maxRejects,
    List<Variable> variables,
    String query)
    implements Params {

  public enum Strategy {
    INCREMENTAL,
    APPEND,
    REPLACE,
    HISTORY;

    public boolean findsRowsByKey() {
      return this == INCREMENTAL || this == HISTORY;
    }
  }

  /** A row for which the condition is false is rejected. */
  public record Check(String name, String condition) {}

  /** The SQL has it as {@code :name}, in any letter case. Here the name is in lower case. */
  public record Variable(String name, @Nullable String byDefault) {}

  /** Whether a run with these values gives the rows that FOLLOW keeps current. */
  public boolean followsWith(Map<String, ? extends @Nullable String> values) {
    return follows != null
        && variables.stream()
            .allMatch(each -> Objects.equals(each.byDefault(), values.get(each.name())));
  }

  public Map<String, String> values(Map<String, String> given) {
    return values(name, variables, given);
  }

  /** The value of every variable. Fails if one has none, or if one is given that the file lacks. */
  public static Map<String, String> values(
      String name, List<Variable> variables, Map<String, String> given) {
    Map<String, String> values = new TreeMap<>();
    for (Variable variable : variables) {
      String value = given.getOrDefault(variable.name(), variable.byDefault());
      if (value == null) {
        throw new InputException(
            "variable %s has no value; give it a DEFAULT, or write RUN %s, %s = 'value'"
                .formatted(variable.name(), name, variable.name()));
      }
      values.put(variable.name(), value);
    }
    for (String other : given.keySet()) {
      if (!values.containsKey(other)) {
        throw new InputException(
            name + " has no variable " + other + "; declare it with VARIABLE, or leave it out");
      }
    }
    return values;
  }
}
