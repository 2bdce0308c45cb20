package io.strait.node.connector.postgres.schemacopy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.capture.PostgresInquiry;
import io.strait.node.spi.capture.Disclosure;
import io.strait.node.spi.table.Rule;
import io.strait.persistence.change.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the source's whole catalog. Another site gets the objects that would move with its tables.
 */
public record SourceSchema(Options options) implements PostgresInquiry<SourceSchema.Found> {
  record Found(WholeCatalog catalog, String login, List<Rule.Withheld> withheld) {}

  @Override
  public Found read(Connection source) throws SQLException {
    return Catalog.read(
        source, options, open -> new Found(new WholeCatalog(open), Roles.loginOf(open), List.of()));
  }

  @Override
  public Found narrow(Found found, Disclosure disclosure) {
    WholeCatalog whole = found.catalog();
    MovedObjects moved = new MovedObjects(whole, disclosure.tables());
    List<CatalogObject> objects = moved.inOrder();
    Set<ObjectId> secret = secretAmong(objects, whole, moved, disclosure);
    List<Rule.Withheld> withheld = new ArrayList<>(found.withheld());
    List<CatalogObject> told = new ArrayList<>();
    for (CatalogObject object : objects) {
      TableName table = tableOf(object, disclosure);
      if (!secret.contains(object.id())) {
        told.add(
            object.told(
                !object.isTable() || !reveals(object, disclosure),
                setting ->
                    !disclosure.isRevealedBy(
                        requireNonNullElse(setting.column(), "") + " " + setting.statement(),
                        table)));
      } else if (table == null
          || !object.is("default", "sequence")
          || disclosure.shows(table, List.of(object.column()))) {
        withheld.add(
            new Rule.Withheld(
                table != null ? table.schema() : disclosure.tables().iterator().next().schema(),
                table != null && object.is("trigger", "policy", "rule")));
      }
    }
    // An application keeps its keys in settings of its own, whose names have a dot.
    Map<Boolean, List<WholeCatalog.General>> general =
        whole.general().stream()
            .filter(each -> moved.takes(each.schema()))
            .collect(
                Collectors.partitioningBy(
                    each -> each.kind().equals("database setting") && each.name().contains(".")));
    requireNonNull(general.get(true))
        .forEach(each -> withheld.add(new Rule.Withheld("the database", true)));
    return new Found(
        whole.limitedTo(told, requireNonNull(general.get(false))), found.login(), withheld);
  }

  /**
   * With all that needs them. A table's policies go together, since some alone could show more
   * rows.
   */
  private static Set<ObjectId> secretAmong(
      List<CatalogObject> objects, WholeCatalog whole, MovedObjects moved, Disclosure disclosure) {
    Set<ObjectId> secret = secretTriggerFunctions(whole, disclosure);
    Set<CatalogObject.@Nullable Holder> guarded = new HashSet<>();
    for (CatalogObject object : objects) {
      if (!object.isTable()
          && (moved.stayingTableOf(object).isPresent()
              || reveals(object, disclosure)
              || whole.needsOf(object).stream().anyMatch(need -> secret.contains(need.id())))) {
        secret.add(object.id());
        if (object.is("policy")) {
          guarded.add(object.holder());
        }
      }
    }
    objects.stream()
        .filter(object -> object.is("policy") && guarded.contains(object.holder()))
        .forEach(policy -> secret.add(policy.id()));
    return secret;
  }

  /** Such a function names its table's columns without naming the table. */
  private static Set<ObjectId> secretTriggerFunctions(WholeCatalog whole, Disclosure disclosure) {
    Set<ObjectId> revealing = new HashSet<>();
    Set<ObjectId> ofSentTables = new HashSet<>();
    Set<ObjectId> ofOtherTables = new HashSet<>();
    for (CatalogObject trigger :
        whole.objects().stream().filter(each -> each.is("trigger")).toList()) {
      CatalogObject.Holder holder = requireNonNull(trigger.holder());
      TableName table = tableOf(trigger, disclosure);
      boolean isOfOtherTable =
          table == null
              && Optional.ofNullable(whole.get(holder.id()))
                  .filter(CatalogObject::isTable)
                  .isPresent();
      for (CatalogObject function :
          whole.needsOf(trigger).stream().filter(need -> need.is("function")).toList()) {
        (isOfOtherTable ? ofOtherTables : ofSentTables).add(function.id());
        if (disclosure.isRevealedBy(textOf(function), table)) {
          revealing.add(function.id());
        }
      }
    }
    ofOtherTables.removeAll(ofSentTables);
    revealing.addAll(ofOtherTables);
    return revealing;
  }

  private static boolean reveals(CatalogObject object, Disclosure disclosure) {
    return disclosure.isRevealedBy(textOf(object), tableOf(object, disclosure));
  }

  private static String textOf(CatalogObject object) {
    return Stream.of(object.name(), object.creation(), object.shape())
        .filter(Objects::nonNull)
        .collect(joining(" "));
  }

  private static @Nullable TableName tableOf(CatalogObject object, Disclosure disclosure) {
    CatalogObject.Holder holder = object.holder();
    return holder != null && disclosure.tables().contains(holder.name()) ? holder.name() : null;
  }
}
