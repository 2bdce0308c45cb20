package io.strait.node.connector.postgres.schemacopy;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.strait.node.connector.postgres.schemacopy.Definition.Collation;
import io.strait.node.connector.postgres.schemacopy.Definition.Composite;
import io.strait.node.connector.postgres.schemacopy.Definition.Domain;
import io.strait.node.connector.postgres.schemacopy.Definition.Enumeration;
import io.strait.node.connector.postgres.schemacopy.Definition.Extension;
import io.strait.node.connector.postgres.schemacopy.Definition.Range;
import io.strait.node.connector.postgres.schemacopy.Definition.Routine;
import io.strait.node.connector.postgres.schemacopy.Definition.Sequence;
import io.strait.node.connector.postgres.schemacopy.TargetCatalog.Counterpart;
import io.strait.node.connector.postgres.session.Quote;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Offers a step for each extension, collation, type and function that the target lacks. */
final class ObjectSteps {
  private final Blueprint blueprint;
  private final SourceObjects objects;
  private final Plan plan;
  private final Set<ObjectId> tablesKeepingTheirName;

  ObjectSteps(Blueprint blueprint, Plan plan) {
    this.blueprint = blueprint;
    this.objects = blueprint.objects();
    this.plan = plan;
    this.tablesKeepingTheirName =
        blueprint.tables().stream()
            .filter(table -> table.name().equals(table.source().name()))
            .map(NewTable::id)
            .collect(toSet());
  }

  void add() {
    for (SourceObject object : objects.all()) {
      if (!(object.definition() instanceof Sequence)) {
        plan.offer(object.id(), step(object));
      }
    }
  }

  private Step step(SourceObject object) {
    Definition definition = object.definition();
    if (blueprint.target().counterpart(object) != null) {
      return existing(object);
    } else if (object.partOf() != null) {
      return Step.support(object.subject()).needing(object.partOf());
    } else if (definition instanceof Extension extension) {
      return extension(object, extension);
    } else if (definition instanceof Collation collation) {
      return creation(object, collation.statement());
    } else if (definition instanceof Enumeration enumeration) {
      return creation(object, enumeration.statement());
    } else if (definition instanceof Range range) {
      return creation(object, range.statement()).inSchema(range.multirangeSchema());
    } else if (definition instanceof Composite composite) {
      return composite(object, composite);
    } else if (definition instanceof Domain domain) {
      return domain(object, domain);
    } else if (definition instanceof Routine routine) {
      return routine(object, routine);
    }
    String cause =
        object.id().isIn(ObjectId.FUNCTION)
            ? "only functions in SQL or PL/pgSQL are copied"
            : "it is not on the target, and is not of a kind that is copied";
    return Step.support(object.subject()).blockedBy(new Obstacle(cause, Obstacle.MAKE_IT_YOURSELF));
  }

  private Step creation(SourceObject object, String... statements) {
    return Step.support(object.subject(), statements)
        .inSchema(object.schema())
        .needing(objects.needs(object.id()));
  }

  /** There is nothing to make, but the target's type must take every value of the source's. */
  private Step existing(SourceObject object) {
    for (SourceObject type : objects.typesWithin(object.id())) {
      Obstacle mismatch = mismatch(type, blueprint.target().counterpart(type));
      if (mismatch != null) {
        return Step.support(type.subject()).blockedBy(mismatch);
      }
    }
    return Step.support(object.subject());
  }

  private static @Nullable Obstacle mismatch(SourceObject type, @Nullable Counterpart theirs) {
    if (theirs == null) {
      return null;
    }
    if (type.definition() instanceof Enumeration ours && theirs.labels() != null) {
      return missingLabels(type, ours.labels(), theirs.labels());
    }
    // A composite value is sent without its fields' names.
    if (type.definition() instanceof Composite ours
        && theirs.fields() != null
        && !ours.fields().equals(theirs.fields())) {
      return new Obstacle(
          "its fields are %s on the source but %s on the target"
              .formatted(ours.fields(), theirs.fields()),
          "Give the target's type the source's fields, in their order. " + Obstacle.RUN_AGAIN);
    }
    return null;
  }

  private static @Nullable Obstacle missingLabels(
      SourceObject type, List<String> ours, List<String> theirs) {
    Deque<String> missing = new ArrayDeque<>();
    StringJoiner remedy = new StringJoiner(" ", "Run on the target: ", " " + Obstacle.RUN_AGAIN);
    // From the last to the first, so that each label's successor is there when it is added.
    for (int i = ours.size() - 1; i >= 0; i--) {
      if (!theirs.contains(ours.get(i))) {
        String label = Quote.literal(ours.get(i));
        String place = i + 1 < ours.size() ? " BEFORE " + Quote.literal(ours.get(i + 1)) : "";
        missing.addFirst(label);
        remedy.add("ALTER TYPE %s ADD VALUE %s%s;".formatted(type.identity(), label, place));
      }
    }
    return missing.isEmpty()
        ? null
        : new Obstacle("the target's enum lacks " + String.join(", ", missing), remedy.toString());
  }

  private Step extension(SourceObject object, Extension extension) {
    String name = Quote.name(extension.name());
    String schema = Quote.name(extension.schema());
    String installedIn = blueprint.target().schemaOfExtension(extension.name());
    if (installedIn == null) {
      return creation(object, "CREATE EXTENSION IF NOT EXISTS " + name + " SCHEMA " + schema)
          .inSchema(extension.schema());
    }
    Step installed = Step.support(object.subject());
    if (!installedIn.equals(extension.schema())) {
      installed.blockedBy(
          new Obstacle(
              "it is in schema %s on the source but in %s on the target"
                  .formatted(schema, Quote.name(installedIn)),
              "Create the table on the target yourself, or run there: ALTER EXTENSION %s SET SCHEMA %s; %s"
                  .formatted(name, schema, Obstacle.RUN_AGAIN)));
    }
    return installed;
  }

  private Step composite(SourceObject object, Composite composite) {
    if (tablesKeepingTheirName.contains(composite.relation())) {
      return Step.support(object.subject()).needing(composite.relation());
    }
    Step step =
        creation(object, composite.statement())
            .needing(objects.needs(composite.relation().columns()));
    if (composite.rowType()) {
      step.remark(
          "%s is not replicated under that name, so its row type was created as a composite type."
              .formatted(composite.name()));
    }
    return step;
  }

  /** Its checks must follow at once: none can be added once an array of it is in a table. */
  private Step domain(SourceObject object, Domain domain) {
    String subject = "domain " + object.identity();
    String alter = "ALTER DOMAIN " + object.identity();
    boolean withExpressions = blueprint.options().withExpressions();
    Step step =
        Step.support(subject, domain.statement()).inSchema(object.schema()).needing(domain.base());
    if (!withExpressions && !domain.checks().isEmpty()) {
      return step.blockedBy(Obstacle.unwatched("its check is an expression"));
    }
    if (domain.defaultValue() != null) {
      Step setDefault =
          Step.optional(
                  "the default of " + subject, alter + " SET DEFAULT " + domain.defaultValue())
              .needing(object.id())
              .needing(objects.needs(object.id()));
      if (!withExpressions) {
        setDefault.blockedBy(Obstacle.unwatched("it is an expression"));
      }
      step.followedBy(setDefault);
    }
    for (Check check : domain.checks()) {
      Step add =
          Step.optional(check.subject(subject), alter + check.addition())
              .needing(object.id())
              .needing(objects.needs(check.id()));
      if (!check.valid()) {
        add.blockedBy(
            new Obstacle("it is NOT VALID and would reject old rows", Obstacle.MAKE_IT_YOURSELF));
      }
      Obstacle.to(check, blueprint).ifPresent(add::blockedBy);
      step.followedBy(add);
    }
    return step;
  }

  private Step routine(SourceObject object, Routine routine) {
    List<String> statements = new ArrayList<>(List.of(routine.statement()));
    List<String> remarks = new ArrayList<>();
    String alter = "ALTER FUNCTION " + object.identity();
    Set<String> path = objects.searchPath(object.id());
    // Rows are written under a bare search path, on which the body would not find its names.
    if (!routine.setsSearchPath() && !routine.body().isEmpty() && !path.isEmpty()) {
      String schemas = path.stream().map(Quote::name).collect(joining(", "));
      statements.add(alter + " SET search_path = " + schemas + ", pg_temp");
      remarks.add("The target's %s has the search path %s.".formatted(object.subject(), schemas));
    }
    if (routine.securityDefiner()) {
      statements.add(alter + " SECURITY INVOKER");
      remarks.add(
          "The target's %s is SECURITY INVOKER, or it would lend everyone its new owner's rights."
              .formatted(object.subject()));
    }
    Step step = creation(object, statements.toArray(String[]::new));
    remarks.forEach(step::remark);
    if (!blueprint.options().withExpressions()) {
      step.blockedBy(Obstacle.unwatched("it is code"));
    }
    return step;
  }
}
