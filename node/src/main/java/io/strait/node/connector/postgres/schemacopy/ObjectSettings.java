package io.strait.node.connector.postgres.schemacopy;

import static java.util.Objects.requireNonNull;

import io.strait.node.connector.postgres.schemacopy.CatalogObject.Setting;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.spi.cutover.SchemaObject;
import io.strait.node.spi.cutover.SchemaObject.Presence;
import io.strait.node.spi.cutover.SchemaObject.Trait;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The owners, grants, comments and other settings of objects, each as an object of its own. */
record ObjectSettings(Roles roles) {
  private static final String COLUMN_GRANT = "column privilege for ";

  /** The planner's and the storage's settings, without which an application is still right. */
  private static final Set<String> TUNING =
      Set.of("storage", "compression", "statistics target", "estimate", "clustering index");

  /**
   * {@code there} is null if the target lacks the object. Grants wait for the owner, whose rights a
   * view or a function lends.
   *
   * @param isCopied whether a column of the object reaches the target as it is
   */
  List<SchemaObject> of(
      CatalogObject object, @Nullable CatalogObject there, Predicate<String> isCopied) {
    List<SchemaObject> settings = new ArrayList<>();
    List<String> needs = new ArrayList<>(List.of(object.subject()));
    if (object.owner() != null) {
      String owner = roles.onTarget(object.owner());
      SchemaObject setting =
          setting(
                  "owner",
                  object.subject(),
                  "ALTER " + object.inStatement() + " OWNER TO " + owner,
                  there != null && owner.equals(there.owner()))
              .needing(concat(needs, roles.needing(owner)));
      settings.add(roles.obstacleToOwner(owner).map(setting::blockedBy).orElse(setting));
      needs.add(setting.subject());
    }
    object
        .privileges()
        .forEach(
            (grantee, lists) -> {
              String role = roles.onTarget(grantee);
              if (!role.equals(object.owner() == null ? null : roles.onTarget(object.owner()))
                  || grantee.equals(object.owner())) {
                settings.add(
                    privileges(object, role, lists, there)
                        .needing(concat(needs, roles.needing(role))));
              }
            });
    Map<List<@Nullable String>, Setting> present = new HashMap<>();
    (there == null ? List.<Setting>of() : there.settings())
        .forEach(each -> present.put(Arrays.asList(each.column(), each.name()), each));
    for (Setting setting : object.settings()) {
      String column = setting.column();
      if (column == null || isCopied.test(column) || setting.name().startsWith(COLUMN_GRANT)) {
        settings.add(
            of(object, setting, present.get(Arrays.asList(column, setting.name())), there != null)
                .needing(
                    setting.name().startsWith(COLUMN_GRANT)
                        ? concat(
                            needs, roles.needing(setting.name().substring(COLUMN_GRANT.length())))
                        : setting.name().equals("content") ? needs : needs.subList(0, 1)));
      }
    }
    return settings;
  }

  /** It only adds, since the other schema may be in use already. */
  List<SchemaObject> usage(CatalogObject schema, CatalogObject other) {
    return Stream.concat(Stream.ofNullable(schema.owner()), schema.privileges().keySet().stream())
        .filter(grantee -> mayUse(schema, grantee))
        .map(roles::onTarget)
        .map(
            role -> {
              String what = "USAGE ON " + other.inGrant();
              String statement = "GRANT " + what + " TO " + role;
              return setting(
                      "grant",
                      "of usage to " + role + " on " + other.subject(),
                      statement,
                      mayUse(other, role) || mayUse(other, "PUBLIC"))
                  .madeBy(List.of(statement), List.of("REVOKE " + what + " FROM " + role))
                  .needing(concat(List.of(other.subject()), roles.needing(role)));
            })
        .toList();
  }

  /** An owner's rights are listed only if they are not the usual ones. */
  private static boolean mayUse(CatalogObject schema, String role) {
    List<String> lists = schema.privileges().get(role);
    return lists == null
        ? role.equals(schema.owner())
        : lists.stream().anyMatch(list -> list.contains("USAGE"));
  }

  private static SchemaObject privileges(
      CatalogObject object, String role, List<String> lists, @Nullable CatalogObject there) {
    String on = " ON " + object.inGrant();
    String revoking = "REVOKE ALL" + on + " FROM " + role;
    String statement =
        revoking
            + (lists.get(0).isEmpty() ? "" : "; GRANT " + lists.get(0) + on + " TO " + role)
            + (lists.get(1).isEmpty()
                ? ""
                : "; GRANT " + lists.get(1) + on + " TO " + role + " WITH GRANT OPTION");
    return setting(
            "grant",
            "to " + role + " on " + object.subject(),
            statement,
            there != null && lists.equals(there.privileges().get(role)))
        .madeBy(List.of(statement), List.of(revoking));
  }

  private static SchemaObject of(
      CatalogObject object, Setting setting, @Nullable Setting there, boolean objectIsThere) {
    String column = setting.column();
    String name =
        column == null
            ? object.subject()
            : "column " + object.name() + "." + TableName.readable(column);
    boolean same =
        there != null
            && (there.statement().equals(setting.statement())
                || setting.name().startsWith("label "));
    SchemaObject plain = setting(setting.name(), name, setting.statement(), same);
    return switch (setting.name()) {
      case "comment" -> {
        String start =
            "COMMENT ON "
                + (column == null
                    ? object.inStatement()
                    : "COLUMN " + object.name() + "." + Quote.name(column))
                + " IS ";
        yield plain
            .madeBy(List.of(start + setting.statement()), List.of(start + "NULL"))
            .with(Trait.OPTIONAL, true);
      }
      case "type" ->
          type(
              object,
              setting,
              there,
              setting("type", name, setting.statement(), same || !objectIsThere));
      case "formula" ->
          setting("formula", name, "", same || !objectIsThere)
              .blockedBy(
                  "It is a plain column on the target, which nothing would fill. Declare it there as it is at the source.");
      case "partitioning" ->
          setting("partitioning", name, "", same || !objectIsThere)
              .with(Trait.OPTIONAL, true)
              .blockedBy("The target's table has all its rows, and stays as it is.");
      default ->
          plain
              .madeBy(plain.statements(), Stream.ofNullable(setting.removal()).toList())
              .with(Trait.ACTS, setting.name().matches("forced row security|content"))
              .with(Trait.OPTIONAL, TUNING.contains(setting.name()));
    };
  }

  /**
   * A replicat gives a new column text for a type that the target lacks, and a domain's base type.
   * Any other is the user's choice.
   */
  private static SchemaObject type(
      CatalogObject table, Setting wanted, @Nullable Setting there, SchemaObject object) {
    if (there == null || !there.statement().equals(wanted.removal())) {
      return object
          .with(Trait.OPTIONAL, true)
          .blockedBy(
              there == null
                  ? "The target has no such column."
                  : "It is "
                      + wanted.statement()
                      + " at the source, and stays "
                      + there.statement()
                      + " on the target.");
    }
    String column = Quote.name(requireNonNull(wanted.column()));
    String alter = "ALTER TABLE " + table.name() + " ALTER COLUMN " + column;
    return object.madeBy(
        List.of(
            alter + " DROP DEFAULT",
            alter
                + " TYPE "
                + wanted.statement()
                + " USING "
                + column
                + "::"
                + wanted.statement().replaceFirst(" COLLATE .*", "")),
        List.of());
  }

  private static SchemaObject setting(String kind, String name, String statement, boolean isSame) {
    return SchemaObject.of(
            kind,
            (kind.equals("grant") ? "" : "of ") + name,
            statement,
            isSame ? Presence.SAME : Presence.MISSING)
        .madeBy(List.of(statement), List.of())
        .with(Trait.DETAIL, true);
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
