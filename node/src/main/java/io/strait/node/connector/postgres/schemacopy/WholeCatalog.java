package io.strait.node.connector.postgres.schemacopy;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import io.strait.node.connector.postgres.session.CatalogSql;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** All that users have made in a database, and what needs what. */
final class WholeCatalog {
  private static final Map<String, String> PIECES =
      Map.of(
          "$options",
          "(select string_agg(format('%I=%L', option_name, option_value), ', ') from pg_options_to_table(reloptions))",
          "$column_type",
          "format_type(atttypid, atttypmod) || coalesce((select ' COLLATE ' || attcollation::regcollation from pg_type where oid = atttypid and typcollation <> attcollation), '')",
          "$index_method",
          CatalogSql.INDEX_FROM_METHOD,
          "$unsteady",
          Check.IS_UNSTEADY,
          "$not_null",
          CatalogSql.IS_NOT_NULL,
          "$privileges",
          """
          (select json_agg(coalesce((
             select case when count(*) = (select count(*) from aclexplode(usual) where grantee = holder) then 'ALL'
                         else string_agg(privilege_type, ', ' order by privilege_type) end
             from (select distinct privilege_type from aclexplode(granted) its
                   where its.grantee = every_role.grantee and is_grantable = may_grant) one), '') order by may_grant)
           from (values (false), (true)) either (may_grant))""");

  private static final String FIRING =
      "(case $1 when 'D' then ' DISABLE' when 'R' then ' ENABLE REPLICA' when 'A' then ' ENABLE ALWAYS' end)";

  /** An object with the flag is a part of the other, and is made with it. */
  private static final String DEPENDENCIES =
      """
      SELECT DISTINCT (SELECT relname FROM pg_class WHERE oid = classid), objid, (SELECT relname FROM pg_class WHERE oid = refclassid), refobjid, deptype IN ('i', 'e')
      FROM pg_depend WHERE objid >= 16384 AND refobjid >= 16384 AND deptype IN ('n', 'a', 'i', 'e', 'P')""";

  /** A row of database.sql. */
  record General(
      String kind, String name, @Nullable String schema, String statement, String removal) {}

  private record Dependency(ObjectId from, ObjectId to, boolean isPart) {}

  private final Map<ObjectId, CatalogObject> objects = new LinkedHashMap<>();
  private final Map<ObjectId, Set<ObjectId>> needs = new HashMap<>();
  private final List<General> general;

  /** To be called within {@link Catalog#read}. */
  WholeCatalog(Connection open) throws SQLException {
    Map<ObjectId, List<CatalogObject.Setting>> settings =
        Sql.list(
                open,
                script("settings.sql"),
                row ->
                    Map.entry(
                        idOf(row),
                        new CatalogObject.Setting(
                            row.getString("attname"),
                            row.getString("setting"),
                            row.getString("statement"),
                            row.getString("removal"))))
            .stream()
            .collect(
                Collectors.groupingBy(
                    Map.Entry::getKey,
                    Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    List<CatalogObject> listed =
        Sql.list(
                open,
                script("objects.sql"),
                row -> object(row, settings.getOrDefault(idOf(row), List.of())))
            .stream()
            .filter(
                each ->
                    !isReserved(
                        each.holder() == null ? each.schema() : each.holder().name().schema()))
            .toList();
    Map<ObjectId, Definition> definitions =
        Definitions.read(
            open,
            listed.stream()
                .filter(each -> each.is("type", "collation", "sequence"))
                .map(CatalogObject::id)
                .toList());
    listed.forEach(each -> objects.put(each.id(), defined(each, definitions.get(each.id()))));
    link(
        Sql.list(
            open,
            DEPENDENCIES,
            row ->
                new Dependency(
                    new ObjectId(row.getString(1), row.getLong(2)),
                    new ObjectId(row.getString(3), row.getLong(4)),
                    row.getBoolean(5))));
    general =
        Sql.list(
            open,
            script("database.sql"),
            row ->
                new General(
                    row.getString(1),
                    row.getString(2),
                    row.getString(3),
                    row.getString(4),
                    row.getString(5)));
  }

  private WholeCatalog(List<General> general) {
    this.general = general;
  }

  WholeCatalog limitedTo(List<CatalogObject> kept, List<General> keptGeneral) {
    WholeCatalog part = new WholeCatalog(keptGeneral);
    kept.forEach(object -> part.objects.put(object.id(), object));
    kept.forEach(
        object ->
            part.needs.put(
                object.id(),
                needs.getOrDefault(object.id(), Set.of()).stream()
                    .filter(part.objects::containsKey)
                    .collect(Collectors.toCollection(LinkedHashSet::new))));
    return part;
  }

  Collection<CatalogObject> objects() {
    return objects.values();
  }

  @Nullable CatalogObject get(ObjectId id) {
    return objects.get(id);
  }

  List<General> general() {
    return general;
  }

  List<CatalogObject> needsOf(CatalogObject object) {
    return needs.getOrDefault(object.id(), Set.of()).stream()
        .map(id -> requireNonNull(objects.get(id)))
        .toList();
  }

  boolean isNeeded(CatalogObject object) {
    return needs.values().stream().anyMatch(needed -> needed.contains(object.id()));
  }

  private static boolean isReserved(@Nullable String schema) {
    return schema != null
        && (schema.equals("strait")
            || schema.startsWith("pg_temp")
            || schema.startsWith("pg_toast"));
  }

  private void link(List<Dependency> dependencies) {
    Map<ObjectId, ObjectId> wholes = new HashMap<>();
    dependencies.stream()
        .filter(each -> each.isPart() && !each.from().equals(each.to()))
        .forEach(each -> wholes.put(each.from(), each.to()));
    for (Dependency dependency : dependencies) {
      CatalogObject from = listed(dependency.from(), wholes);
      CatalogObject to = listed(dependency.to(), wholes);
      // A sequence is made before the column that it belongs to, and a partition's index before its
      // parent's.
      if (from == null
          || to == null
          || from.id().equals(to.id())
          || (from.is("sequence") && to.isTable())) {
        continue;
      }
      boolean adopted = from.is("index", "constraint") && to.is("index", "constraint");
      needs
          .computeIfAbsent((adopted ? to : from).id(), any -> new LinkedHashSet<>())
          .add((adopted ? from : to).id());
    }
  }

  private @Nullable CatalogObject listed(ObjectId id, Map<ObjectId, ObjectId> wholes) {
    ObjectId whole = wholes.get(id);
    return objects.containsKey(id) || whole == null ? objects.get(id) : listed(whole, wholes);
  }

  private static CatalogObject object(ResultSet row, List<CatalogObject.Setting> settings)
      throws SQLException {
    String creation = row.getString("creation");
    String type = row.getString("type");
    String kind =
        switch (type) {
          case "table constraint" ->
              row.getString("shape").contains(" FOREIGN KEY (") ? "foreign key" : "constraint";
          case "default value" -> "default";
          default -> type;
        };
    Map<String, List<String>> privileges = new TreeMap<>();
    JsonParser.parseString(requireNonNullElse(row.getString("privileges"), "{}"))
        .getAsJsonObject()
        .asMap()
        .forEach(
            (role, lists) ->
                privileges.put(
                    role,
                    lists.getAsJsonArray().asList().stream()
                        .map(JsonElement::getAsString)
                        .toList()));
    return new CatalogObject(
        idOf(row),
        kind,
        row.getString("identity").substring(kind.equals("default") ? "for ".length() : 0),
        row.getString("schema"),
        row.getLong("part_of") == 0
            ? null
            : new CatalogObject.Holder(
                ObjectId.relation(row.getLong("part_of")), Catalog.name(row)),
        creation,
        row.getString("shape"),
        row.getBoolean("acts"),
        row.getString("owner"),
        privileges,
        settings);
  }

  private static CatalogObject defined(CatalogObject object, @Nullable Definition definition) {
    String creation = object.creation();
    if (definition instanceof Definition.Sequence sequence) {
      creation =
          creation == null
              ? "CREATE SEQUENCE %s AS %s %s"
                  .formatted(object.name(), sequence.type(), sequence.options())
              : "%s (SEQUENCE NAME %s %s)".formatted(creation, object.name(), sequence.options());
    } else if (definition instanceof Definition.Made made) {
      creation = made.statement();
    }
    return new CatalogObject(
        object.id(),
        object.kind(),
        object.name(),
        object.schema(),
        object.holder(),
        creation,
        object.shape(),
        object.acts(),
        object.owner(),
        object.privileges(),
        object.settings());
  }

  private static ObjectId idOf(ResultSet row) throws SQLException {
    return new ObjectId(row.getString("catalog").replace("\"", ""), row.getLong("oid"));
  }

  private static String script(String file) {
    String sql =
        CatalogSql.script(WholeCatalog.class, file).replaceAll("\\$firing\\((\\w+)\\)", FIRING);
    for (Map.Entry<String, String> piece : PIECES.entrySet()) {
      sql = sql.replace(piece.getKey(), piece.getValue());
    }
    return sql;
  }
}
