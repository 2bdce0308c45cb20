package io.strait.node.connector.postgres.schemacopy;

import io.strait.node.connector.postgres.schemacopy.Definition.Routine;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that some tables need on the source, directly or not, and what needs what. It is read a level
 * at a time, so the number of queries follows the depth of the graph and not its size.
 */
final class SourceObjects {
  private record Edge(ObjectId from, ObjectId to) {}

  /**
   * Schemas go by name, and a table's parents and access method are not what it needs. Version 14
   * records what a generated column calls as an automatic dependency of that column.
   */
  private static final String EDGES =
      """
      SELECT CASE WHEN d.objsubid > 0 THEN 'pg_attribute' ELSE wanted.catalog END, d.objid,
        referenced.relname, d.refobjid
      FROM unnest(?::text[], ?::oid[]) wanted (catalog, oid)
      JOIN pg_depend d ON d.classid = wanted.catalog::regclass AND d.objid = wanted.oid
      JOIN pg_class referenced ON referenced.oid = d.refclassid
      WHERE (d.deptype = 'n' OR d.deptype = 'a' AND d.objsubid > 0) AND d.refobjid >= 16384
        AND referenced.relname NOT IN ('pg_namespace', 'pg_am', 'pg_language')
        AND NOT (wanted.catalog = 'pg_class' AND referenced.relname = 'pg_class')
      ORDER BY d.objid, d.objsubid, d.refobjid
      """;

  private static final String OBJECTS =
      """
      SELECT wanted.catalog, wanted.oid, o.type, o.identity, n.nspname,
        whole.catalog AS whole_catalog, whole.oid AS whole_oid
      FROM unnest(?::text[], ?::oid[]) wanted (catalog, oid)
      CROSS JOIN pg_identify_object(wanted.catalog::regclass, wanted.oid, 0) o
      LEFT JOIN pg_namespace n ON n.oid = to_regnamespace(o.schema)
      LEFT JOIN LATERAL (
        SELECT CASE deptype WHEN 'e' THEN 'pg_extension' ELSE 'pg_type' END, refobjid FROM pg_depend
        WHERE classid = wanted.catalog::regclass AND objid = wanted.oid
          AND (deptype = 'e' OR deptype = 'i' AND refclassid = 'pg_type'::regclass)
        ORDER BY deptype LIMIT 1) whole (catalog, oid) ON true
      WHERE o.identity IS NOT NULL
      """;

  private final transient Connection source; // only while it is read

  private final Map<ObjectId, SourceObject> objects = new LinkedHashMap<>();
  private final Map<ObjectId, Set<ObjectId>> needs = new HashMap<>();
  private final Map<ObjectId, BodyReferences> references = new HashMap<>();

  private SourceObjects(Connection source) {
    this.source = source;
  }

  /**
   * Reads the graph.
   *
   * @param parts what the caller defines itself, so that only their needs are read
   * @param wanted objects to read even if nothing needs them
   */
  static SourceObjects neededBy(Connection source, Set<ObjectId> parts, List<ObjectId> wanted)
      throws SQLException {
    SourceObjects graph = new SourceObjects(source);
    Set<ObjectId> seen = new HashSet<>(parts);
    Set<ObjectId> level = new LinkedHashSet<>(wanted);
    level.addAll(graph.readNeeds(parts));
    level.removeAll(seen);
    while (!level.isEmpty()) {
      seen.addAll(level);
      level = graph.readLevel(level);
      level.removeAll(seen);
    }
    return graph;
  }

  Collection<SourceObject> all() {
    return objects.values();
  }

  @Nullable SourceObject get(ObjectId id) {
    return objects.get(id);
  }

  Set<ObjectId> needs(ObjectId id) {
    return needs.getOrDefault(id, Set.of());
  }

  /** The schemas without which a function's body would not find what it names, or its operators. */
  Set<String> searchPath(ObjectId function) {
    BodyReferences body = references.get(function);
    Set<String> schemas = new LinkedHashSet<>(body == null ? Set.of() : body.searchPath());
    for (ObjectId need : needs(function)) {
      SourceObject object = objects.get(need);
      if (object != null && object.schema() != null && comesFromExtension(object)) {
        schemas.add(object.schema());
      }
    }
    return schemas;
  }

  /** A function that an expression calls, at any depth, and that reads a table or the session. */
  Optional<SourceObject> unsteadyFunctionOf(ObjectId expression) {
    return reach(needs(expression), ObjectId.FUNCTION).stream()
        .filter(
            function -> {
              BodyReferences body = references.get(function.id());
              return (body != null && body.unsteady())
                  || needs(function.id()).stream().anyMatch(id -> id.isIn(ObjectId.RELATION));
            })
        .findFirst();
  }

  /** The types that a type is built from, at any depth, itself included. */
  List<SourceObject> typesWithin(ObjectId type) {
    return reach(Set.of(type), ObjectId.TYPE);
  }

  private List<SourceObject> reach(Set<ObjectId> start, String catalog) {
    List<SourceObject> reached = new ArrayList<>();
    Set<ObjectId> seen = new HashSet<>();
    Deque<ObjectId> open = new ArrayDeque<>(start);
    while (!open.isEmpty()) {
      ObjectId id = open.pop();
      SourceObject object = objects.get(id);
      if (object != null && id.isIn(catalog) && seen.add(id)) {
        reached.add(object);
        open.addAll(needs(id));
        open.addAll(needs(columnsOf(object)));
      }
    }
    return reached;
  }

  private static ObjectId columnsOf(SourceObject object) {
    return object.definition() instanceof Definition.Composite composite
        ? composite.relation().columns()
        : object.id();
  }

  private boolean comesFromExtension(@Nullable SourceObject object) {
    return object != null
        && object.partOf() != null
        && (object.partOf().isIn(ObjectId.EXTENSION)
            || comesFromExtension(objects.get(object.partOf())));
  }

  /** Returns what these objects need in their turn. */
  private Set<ObjectId> readLevel(Set<ObjectId> ids) throws SQLException {
    Map<ObjectId, Definition> definitions = Definitions.read(source, ids);
    Set<ObjectId> next = new LinkedHashSet<>();
    Set<ObjectId> toMake = new LinkedHashSet<>();
    List<SourceObject> routines = new ArrayList<>();
    for (SourceObject object :
        Sql.list(
            source, OBJECTS, row -> object(row, definitions), catalogs(ids), Catalog.oids(ids))) {
      objects.put(object.id(), object);
      if (object.partOf() != null) {
        next.add(addNeed(object.id(), object.partOf()));
      } else if (object.definition() != null) {
        toMake.add(object.id());
        toMake.addAll(object.definition().parts());
        if (object.definition() instanceof Routine) {
          routines.add(object);
        }
      }
    }
    next.addAll(readNeeds(toMake));
    BodyReferences.read(source, routines)
        .forEach(
            (function, body) -> {
              references.put(function, body);
              body.needs().forEach(need -> next.add(addNeed(function, need)));
            });
    return next;
  }

  private List<ObjectId> readNeeds(Set<ObjectId> ids) throws SQLException {
    return Sql.list(source, EDGES, SourceObjects::edge, catalogs(ids), Catalog.oids(ids)).stream()
        .map(edge -> addNeed(edge.from(), edge.to()))
        .toList();
  }

  private ObjectId addNeed(ObjectId from, ObjectId to) {
    needs.computeIfAbsent(from, id -> new LinkedHashSet<>()).add(to);
    return to;
  }

  /** pg_depend files a column under its relation. */
  private static String[] catalogs(Set<ObjectId> ids) {
    return ids.stream()
        .map(id -> id.isIn(ObjectId.COLUMNS) ? ObjectId.RELATION : id.catalog())
        .toArray(String[]::new);
  }

  private static Edge edge(ResultSet row) throws SQLException {
    return new Edge(
        new ObjectId(row.getString(1), row.getLong(2)),
        new ObjectId(row.getString(3), row.getLong(4)));
  }

  private static SourceObject object(ResultSet row, Map<ObjectId, Definition> definitions)
      throws SQLException {
    ObjectId id = new ObjectId(row.getString("catalog"), row.getLong("oid"));
    String whole = row.getString("whole_catalog");
    return new SourceObject(
        id,
        row.getString("type"),
        row.getString("identity"),
        row.getString("nspname"),
        whole == null ? null : new ObjectId(whole, row.getLong("whole_oid")),
        definitions.get(id));
  }
}
