package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.connector.postgres.schemacopy.Definition.Sequence;
import io.strait.node.connector.postgres.schemacopy.TableParts.Column;
import io.strait.node.connector.postgres.schemacopy.TargetCatalog.Relation;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.change.TableName;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Makes sequences, with the source's options but not its values. One that belongs to a new table
 * moves with that table; any other keeps its name, and is used as it is if the target has it.
 */
final class SequenceSteps {
  private final Blueprint blueprint;
  private final Plan plan;
  private final Map<ObjectId, Sequence> sequences = new LinkedHashMap<>();
  private final Map<ObjectId, TableName> owned = new HashMap<>();

  SequenceSteps(Blueprint blueprint, Plan plan) {
    this.blueprint = blueprint;
    this.plan = plan;
    for (SourceObject object : blueprint.objects().all()) {
      if (object.definition() instanceof Sequence sequence) {
        sequences.put(object.id(), sequence);
      }
    }
  }

  void add() {
    sequences.forEach(
        (id, sequence) -> {
          if (blueprint.target().relation(sequence.name()) == null) {
            plan.offer(id, creation(sequence, sequence.name()));
          }
        });
    for (NewTable table : blueprint.tables()) {
      for (Column column : blueprint.parts().columns(table)) {
        column.ownedSequences().forEach(id -> addOwned(table, column, id));
      }
    }
  }

  /** What follows the type of an identity column; nothing for any other. */
  String identityClause(Column column) {
    for (ObjectId id : column.ownedSequences()) {
      Sequence sequence = sequences.get(id);
      TableName name = owned.get(id);
      if (sequence != null && name != null && sequence.identity()) {
        return " GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s)"
            .formatted(column.identity(), Quote.table(name), sequence.options());
      }
    }
    return "";
  }

  /** The expression, with the target's names for the sequences that it uses. */
  String renamed(String expression, ObjectId expressionId) {
    String renamed = expression;
    for (ObjectId id : blueprint.objects().needs(expressionId)) {
      Sequence sequence = sequences.get(id);
      TableName name = owned.get(id);
      if (sequence != null && name != null) {
        renamed =
            renamed.replace(sequence.literal() + "::", Quote.literal(Quote.table(name)) + "::");
      }
    }
    return renamed;
  }

  /** Whether a default is that of a serial column, and so nobody's code. */
  boolean onlyDrawsNextValue(String expression, ObjectId expressionId) {
    return blueprint.objects().needs(expressionId).stream()
        .map(sequences::get)
        .filter(Objects::nonNull)
        .map(Sequence::literal)
        .anyMatch(
            literal ->
                expression.equals("nextval(" + literal + "::regclass)")
                    || expression.equals("\"nextval\"(" + literal + "::\"regclass\")"));
  }

  private void addOwned(NewTable table, Column column, ObjectId id) {
    Sequence sequence = sequences.get(id);
    if (sequence == null || madeEarlier(table, sequence)) {
      return;
    }
    TableName name = blueprint.names().take(table, sequence.name().name());
    owned.put(id, name);
    if (sequence.identity()) {
      plan.offer(id, Step.support("sequence " + name).needing(table.id()));
      return;
    }
    plan.offer(id, creation(sequence, name));
    plan.add(
        Step.optional(
                "the owner of sequence " + name,
                "ALTER SEQUENCE %s OWNED BY %s.%s"
                    .formatted(Quote.table(name), table.quoted(), Quote.name(column.name())))
            .needing(List.of(id, table.id())));
  }

  /** Another table that shares the sequence may have reached the target before its owner. */
  private boolean madeEarlier(NewTable table, Sequence sequence) {
    Relation existing = blueprint.target().relation(sequence.name());
    return existing != null
        && existing.freeSequence()
        && !sequence.identity()
        && table.name().equals(table.source().name());
  }

  private static Step creation(Sequence sequence, TableName name) {
    return Step.support(
            "sequence " + name,
            "CREATE SEQUENCE %s AS %s %s"
                .formatted(Quote.table(name), sequence.type(), sequence.options()))
        .inSchema(name.schema());
  }
}
