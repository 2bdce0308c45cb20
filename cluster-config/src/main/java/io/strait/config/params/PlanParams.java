package io.strait.config.params;

import io.strait.config.names.ChangeJournalName.Subscriber;
import io.strait.config.names.Login;
import io.strait.config.params.MappingParams.Variable;
import java.time.Duration;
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
  public record Step(String name, @Nullable Condition condition, Action action) implements Part {
    @Override
    public Stream<Step> steps() {
      return Stream.of(this);
    }
  }

  /** SQL that must be true for its step to run, in the plan's database unless one is named. */
  public record Condition(@Nullable String connection, String sql) {}

  /** What a step does. */
  public sealed interface Action {}

  /** The values given here beat the plan's own. */
  public record RunMapping(String mapping, Map<String, String> variables) implements Action {}

  /** With {@code sets}, it is a query whose one value that variable gets. */
  public record RunSql(@Nullable String connection, @Nullable String sets, String sql)
      implements Action {}

  /** An action on a change journal. */
  public sealed interface OnSubscriber extends Action {
    Subscriber subscriber();
  }

  public record Lock(Subscriber subscriber) implements OnSubscriber {}

  public record Unlock(Subscriber subscriber) implements OnSubscriber {}

  /** Runs another plan. The values given here beat the plan's own. */
  public record RunPlan(String plan, Map<String, String> variables) implements Action {}

  /** Waits until the subscriber has a change to consume. */
  public record AwaitChanges(Subscriber subscriber, @Nullable Duration timeout)
      implements OnSubscriber {}

  /** Waits as the command WAIT does. */
  public record AwaitProcess(String process, @Nullable Duration timeout) implements Action {}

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
