package io.strait.node.connector.postgres.capture;

import io.strait.persistence.change.Alteration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a statement did to the enums, composite types and domains of a table's columns. */
final class TypeDifferences {
  private final TableFacts was;
  private final TableFacts now;
  private final List<Alteration> found = new ArrayList<>();

  private TypeDifferences(TableFacts was, TableFacts now) {
    this.was = was;
    this.now = now;
  }

  static List<Alteration> of(TableFacts was, TableFacts now) {
    TypeDifferences differences = new TypeDifferences(was, now);
    differences.labels();
    for (TableFacts.Attribute column : now.columns()) {
      was.column(column.number())
          .filter(old -> old.declared() == column.declared())
          .ifPresent(
              old -> {
                differences.attributes(old.composed(), column.composed(), column.name());
                differences.checks(old, column);
              });
    }
    return differences.found;
  }

  /** A composite value gains or loses a field with its type, and the log has none of that. */
  static boolean changeValues(List<Alteration> alterations) {
    return alterations.stream()
        .anyMatch(
            each ->
                each instanceof Alteration.OfAttribute of
                    && !(of.attribute() instanceof Alteration.RenameColumn));
  }

  private void labels() {
    Map<Long, TableFacts.Labelled> earlier = new HashMap<>();
    was.columns().stream()
        .flatMap(column -> Stream.ofNullable(column.labelled()))
        .forEach(type -> earlier.put(type.id(), type));
    Map<TableFacts.Labelled, List<String>> users = new LinkedHashMap<>();
    for (TableFacts.Attribute column : now.columns()) {
      if (column.labelled() != null) {
        users.computeIfAbsent(column.labelled(), type -> new ArrayList<>()).add(column.name());
      }
    }
    users.forEach(
        (type, columns) -> {
          TableFacts.Labelled before = earlier.get(type.id());
          Map<Long, String> texts = new LinkedHashMap<>();
          type.labels().forEach(label -> texts.put(label.id(), label.text()));
          for (TableFacts.Label label :
              before == null ? List.<TableFacts.Label>of() : before.labels()) {
            String text = texts.getOrDefault(label.id(), label.text());
            if (!text.equals(label.text())) {
              found.add(new Alteration.RenameLabel(type.type(), label.text(), text, columns));
            }
          }
          if (before == null || before.labels().size() != texts.size()) {
            found.add(new Alteration.SetLabels(type.type(), List.copyOf(texts.values()), columns));
          }
        });
  }

  private void attributes(
      TableFacts.@Nullable Composed before, TableFacts.@Nullable Composed after, String column) {
    if (before == null || after == null) {
      return;
    }
    Map<Integer, TableFacts.Attribute> added = new LinkedHashMap<>();
    after.attributes().forEach(attribute -> added.put(attribute.number(), attribute));
    List<Alteration.OfColumn> changes = new ArrayList<>();
    for (TableFacts.Attribute old : before.attributes()) {
      TableFacts.Attribute kept = added.remove(old.number());
      if (kept == null) {
        changes.add(new Alteration.DropColumn(old.name()));
      } else if (!kept.name().equals(old.name())) {
        changes.add(new Alteration.RenameColumn(old.name(), kept.name()));
      }
    }
    added.values().forEach(each -> changes.add(new Alteration.AddColumn(each.column(), null)));
    changes.forEach(
        each -> found.add(new Alteration.OfAttribute(after.type(), each, List.of(column))));
  }

  private void checks(TableFacts.Attribute before, TableFacts.Attribute after) {
    before.checks().stream()
        .filter(check -> !after.checks().contains(check))
        .forEach(check -> found.add(new Alteration.DropCheck(check.text())));
  }
}
