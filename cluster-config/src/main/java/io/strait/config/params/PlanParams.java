package io.strait.config.params;

import io.strait.config.names.ChangeJournalName.Subscriber;
import io.strait.config.names.Login;
import io.strait.config.params.MappingParams.Variable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A load plan's file.
 *
 * @param login the database of the SQL steps that name none
 */
public record PlanParams(
    String name, Login login, List<Schedule> schedules, List<Variable> variables, Block root)
    implements Params {

  /** A step, or a block of them. */
  public sealed interface Part {
    Stream<Step> steps();
  }

  /** It fails if one of its parts does, and then takes its path on failure, if it has one. */
  public record Block(boolean parallel, List<Part> parts, @Nullable OnFailure onFailure)
      implements Part {
    @Override
    public Stream<Step> steps() {
      Stream<Step> own = parts.stream().flatMap(Part::steps);
      return onFailure == null ? own : Stream.concat(own, onFailure.path().steps());
    }
  }

  /** With {@code continues}, the block counts as done once the path is. */
  public record OnFailure(Block path, boolean continues) {}

  /** Its name is in lower case, and no other step of the plan has it. */
  public record Step(String name, Action action) implements Part {
    @Override
    public Stream<Step> steps() {
      return Stream.of(this);
    }
  }

  /** What a step does. */
  public sealed interface Action {}

  /** The values given here beat the plan's own. */
  public record RunMapping(String mapping, Map<String, String> variables) implements Action {}

  /** With {@code sets}, it is a query whose one value that variable gets. */
  public record RunSql(@Nullable String connection, @Nullable String sets, String sql)
      implements Action {}

  public record Lock(Subscriber subscriber) implements Action {}

  public record Unlock(Subscriber subscriber) implements Action {}

  /** Those that are declared, and those that a step sets. */
  public Set<String> variableNames() {
    return Stream.concat(
            variables.stream().map(Variable::name),
            root.steps()
                .flatMap(
                    step ->
                        Stream.ofNullable(step.action() instanceof RunSql sql ? sql.sets() : null)))
        .collect(Collectors.toSet());
  }
}
