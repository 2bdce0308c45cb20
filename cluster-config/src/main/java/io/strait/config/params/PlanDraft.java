package io.strait.config.params;

import io.strait.config.names.ChangeJournalName.Subscriber;
import io.strait.config.names.Login;
import io.strait.config.names.NameReader;
import io.strait.config.params.PlanParams.Action;
import io.strait.config.params.PlanParams.Block;
import io.strait.config.params.PlanParams.OnFailure;
import io.strait.config.params.PlanParams.Part;
import io.strait.config.params.PlanParams.RunSql;
import io.strait.config.params.PlanParams.Step;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parameters of a load plan's file, and what they have said so far. */
final class PlanDraft {
  private static final int MOST_STEPS = 1000;
  private static final int MOST_SCHEDULES = 100;
  private static final int DEEPEST = 16;
  private static final String SERIAL = "SERIAL";
  private static final String PARALLEL = "PARALLEL";

  /** A block that has not ended yet. The file is one too, with no keyword. */
  private static final class Open {
    final String keyword;
    final List<Part> parts = new ArrayList<>();
    @Nullable List<Part> onFailure;
    boolean continues;

    Open(String keyword) {
      this.keyword = keyword;
    }

    void add(Part part) {
      (onFailure == null ? parts : onFailure).add(part);
    }

    Block close() {
      return new Block(
          keyword.equals(PARALLEL),
          List.copyOf(parts),
          onFailure == null
              ? null
              : new OnFailure(new Block(false, List.copyOf(onFailure), null), continues));
    }
  }

  private final Deque<Open> open = new ArrayDeque<>(List.of(new Open("")));

  private final Set<String> steps = new HashSet<>();
  private final List<Schedule> schedules = new ArrayList<>();

  static void define(Parameters table) {
    Set<FileKind> own = FileKind.PLAN.only();
    table.built(
        "PLAN name",
        own,
        "Names the load plan that the file is for",
        (draft, in, start) -> draft.identity.header(FileKind.PLAN, in, start));
    table.built(
        "STEP name, MAPPING name|PLAN name|SQL statement;|WAIT name|LOCK subscriber|UNLOCK subscriber",
        own,
        "One step of a load plan; IF (condition), USERIDALIAS connection and SET variable may follow its name",
        (draft, in, start) -> draft.plan.step(in));
    for (String block : List.of(SERIAL, PARALLEL)) {
      table.built(
          block,
          own,
          "Begins steps that run "
              + (block.equals(SERIAL) ? "one after another" : "at the same time"),
          (draft, in, start) -> draft.plan.begin(block, in, start));
      table.built(
          "END" + block,
          own,
          "Ends the steps of " + block,
          (draft, in, start) -> draft.plan.end(block, in, start));
    }
    table.built(
        "ONFAILURE [CONTINUE]",
        own,
        "The rest of this block, or plan, runs only if a step above has failed",
        (draft, in, start) -> draft.plan.onFailure(in, start));
    table.built(
        "SCHEDULE EVERY count unit|AT hh:mm [, ON day ...] [, TIMEZONE zone]",
        own,
        "When a load plan that has been started runs",
        (draft, in, start) -> draft.plan.schedule(in, start));
  }

  private void step(Cursor in) {
    int start = in.nextOffset();
    String name = NameReader.step(in);
    if (!steps.add(name)) {
      throw in.error(start, "a step above has this name; choose another");
    } else if (steps.size() > MOST_STEPS) {
      throw in.error(
          start, "a plan has at most " + MOST_STEPS + " steps; share them among several");
    }
    open.element().add(step(name, in));
  }

  private static Step step(String name, Cursor in) {
    String connection = null;
    String sets = null;
    String condition = null;
    while (true) {
      in.spanLines();
      int start = in.nextOffset();
      in.stopSpanningLines();
      String word =
          in.keyword(
              List.of(
                  "MAPPING", "PLAN", "SQL", "WAIT", "LOCK", "UNLOCK", "IF", "USERIDALIAS", "SET"));
      if (word.equals("USERIDALIAS") && connection == null) {
        connection = NameReader.connection(in);
      } else if (word.equals("SET") && sets == null) {
        sets = NameReader.variable(in);
      } else if (word.equals("IF") && condition == null) {
        condition = MappingDraft.condition(in, "IF (condition)");
      } else if (List.of("USERIDALIAS", "SET", "IF").contains(word)) {
        throw in.error(start, "a step has only one " + word + "; remove one");
      } else if (!word.equals("SQL")
          && (sets != null || (connection != null && condition == null))) {
        throw in.error(
            start, "SET comes only before SQL, and USERIDALIAS only with SQL or IF; remove it");
      } else {
        return new Step(
            name,
            condition == null ? null : new PlanParams.Condition(connection, condition),
            word.equals("SQL")
                ? new RunSql(connection, sets, MappingDraft.statement(in))
                : action(word, in));
      }
    }
  }

  private static Action action(String word, Cursor in) {
    return switch (word) {
      case "MAPPING" -> new PlanParams.RunMapping(NameReader.process(in), NameReader.variables(in));
      case "PLAN" -> new PlanParams.RunPlan(NameReader.process(in), NameReader.variables(in));
      case "LOCK" -> new PlanParams.Lock(Subscriber.read(in));
      case "UNLOCK" -> new PlanParams.Unlock(Subscriber.read(in));
      default -> awaited(in);
    };
  }

  /** A subscriber's name has dots, and a process's has none. */
  private static Action awaited(Cursor in) {
    int start = in.nextOffset();
    if (!in.accept("SUBSCRIBER") || !in.hasMore() || in.peekKeyword().equals("TIMEOUT")) {
      in.moveTo(start);
    }
    start = in.nextOffset();
    boolean dotted = Values.word(in, "a process, or connection.journal.subscriber").contains(".");
    in.moveTo(start);
    return dotted
        ? new PlanParams.AwaitChanges(Subscriber.read(in), timeout(in))
        : new PlanParams.AwaitProcess(NameReader.process(in), timeout(in));
  }

  private static @Nullable Duration timeout(Cursor in) {
    if (!in.hasMore()) {
      return null;
    }
    in.keyword(List.of("TIMEOUT"));
    int start = in.nextOffset();
    Duration seconds = Values.duration(in, ChronoUnit.SECONDS, 1);
    if (!in.hasMore()) {
      return seconds;
    }
    in.moveTo(start);
    return Values.interval(in);
  }

  private static boolean needsPlansLogin(Step step) {
    return (step.action() instanceof RunSql sql && sql.connection() == null)
        || (step.condition() != null && step.condition().connection() == null);
  }

  private void begin(String keyword, Cursor in, int start) {
    if (open.size() > DEEPEST) {
      throw in.error(start, "blocks nest more than " + DEEPEST + " deep; use fewer");
    }
    open.push(new Open(keyword));
  }

  private void end(String keyword, Cursor in, int start) {
    Open block = open.element();
    if (!block.keyword.equals(keyword)) {
      throw in.error(
          start,
          block.keyword.isEmpty()
              ? "no " + keyword + " is open here; remove this"
              : "the block that is open here is " + block.keyword + "; write END" + block.keyword);
    } else if (block.parts.isEmpty()) {
      throw in.error(start, "the block has no step; add one, or remove the block");
    }
    open.pop();
    open.element().add(block.close());
  }

  private void onFailure(Cursor in, int start) {
    Open block = open.element();
    if (block.onFailure != null || block.parts.isEmpty()) {
      throw in.error(
          start, "ONFAILURE comes once in a block, below the steps that may fail; move it");
    }
    block.onFailure = new ArrayList<>();
    block.continues = in.accept("CONTINUE");
  }

  private void schedule(Cursor in, int start) {
    if (schedules.size() == MOST_SCHEDULES) {
      throw in.error(start, "a plan has at most " + MOST_SCHEDULES + " schedules; remove some");
    }
    schedules.add(ScheduleReader.read(in));
  }

  PlanParams finish(Draft draft) {
    Identity file = draft.identity;
    Open last = open.element();
    if (open.size() > 1) {
      throw file.error(
          last.keyword, "a " + last.keyword + " block never ends; add END" + last.keyword);
    } else if (steps.isEmpty()) {
      throw file.error("the plan has no step; add STEP name, MAPPING name");
    }
    Block root = last.close();
    Login login = draft.login.finish();
    if (login.equals(Login.NONE) && root.steps().anyMatch(PlanDraft::needsPlansLogin)) {
      throw file.error(
          "a step's SQL has no database; add USERIDALIAS connection to the plan, or to the step");
    }
    return new PlanParams(
        file.name(), login, List.copyOf(schedules), draft.mapping.variables(), root);
  }
}
