package io.strait.node.connector.postgres.schemacopy;

import static java.util.stream.Collectors.groupingBy;

import io.strait.node.connector.postgres.schemacopy.Definition.Routine;
import io.strait.node.connector.postgres.schemacopy.Mention.Use;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the names in a function's body stand for on the source.
 *
 * @param needs the functions, types and sequences
 * @param searchPath the schemas of what it names without a schema
 * @param unsteady it reads a table, the clock or the session
 */
record BodyReferences(Set<ObjectId> needs, Set<String> searchPath, boolean unsteady) {
  private record Candidate(ObjectId id, String schema, String name, Use use) {}

  private static final Set<String> SESSION_WORDS =
      Set.of(
          "current_date",
          "current_time",
          "current_timestamp",
          "localtime",
          "localtimestamp",
          "current_user",
          "current_role",
          "session_user");
  private static final Set<String> SESSION_CALLS =
      Set.of(
          "now",
          "clock_timestamp",
          "statement_timestamp",
          "transaction_timestamp",
          "current_setting",
          "random");

  /** An extension's overload of a built-in function is no reason to install that extension. */
  private static final String CANDIDATES =
      """
      SELECT o.catalog, o.oid, n.nspname, o.name, o.use
      FROM (
        SELECT 'pg_proc', p.oid, p.pronamespace, p.proname, 'CALL' FROM pg_proc p
        WHERE NOT EXISTS (
          SELECT FROM pg_depend, pg_proc b
          WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e'
            AND b.proname = p.proname AND b.oid < 16384)
        UNION ALL
        SELECT 'pg_type', t.oid, t.typnamespace, t.typname, 'OTHER' FROM pg_type t
        WHERE NOT EXISTS (SELECT FROM pg_class WHERE oid = t.typrelid AND relkind <> 'c')
        UNION ALL
        SELECT 'pg_class', oid, relnamespace, relname,
          CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END
        FROM pg_class WHERE relkind IN ('S', 'r', 'p', 'v', 'm', 'f')
      ) o (catalog, oid, namespace, name, use)
      JOIN pg_namespace n ON n.oid = o.namespace
      WHERE o.name = ANY (?::text[]::name[]) AND o.oid >= 16384 AND n.nspname !~ '^pg_temp'
      ORDER BY o.oid
      """;

  static Map<ObjectId, BodyReferences> read(Connection source, List<SourceObject> functions)
      throws SQLException {
    Map<SourceObject, Set<Mention>> mentions = new LinkedHashMap<>();
    for (SourceObject function : functions) {
      if (function.definition() instanceof Routine routine) {
        mentions.put(function, Mention.in(routine.body()));
      }
    }
    if (mentions.isEmpty()) {
      return Map.of();
    }
    Object names =
        mentions.values().stream().flatMap(Set::stream).map(Mention::name).toArray(String[]::new);
    Map<String, List<Candidate>> candidates =
        Sql.list(source, CANDIDATES, BodyReferences::candidate, names).stream()
            .collect(groupingBy(Candidate::name));
    Map<ObjectId, BodyReferences> references = new LinkedHashMap<>();
    mentions.forEach(
        (function, found) -> references.put(function.id(), resolve(function, found, candidates)));
    return references;
  }

  private static BodyReferences resolve(
      SourceObject function, Set<Mention> mentions, Map<String, List<Candidate>> candidates) {
    Set<ObjectId> needs = new LinkedHashSet<>();
    Set<String> searchPath = new LinkedHashSet<>();
    boolean unsteady = false;
    for (Mention mention : mentions) {
      unsteady |=
          SESSION_WORDS.contains(mention.name())
              || (mention.use() == Use.CALL && SESSION_CALLS.contains(mention.name()));
      List<Candidate> named = candidates.getOrDefault(mention.name(), List.of());
      for (Candidate meant : likeliest(mention, named, function.schema())) {
        if (meant.use() == Use.TABLE) {
          unsteady |= mention.use() == Use.TABLE;
        } else {
          needs.add(meant.id());
        }
        if (mention.schema() == null) {
          searchPath.add(meant.schema());
        }
      }
    }
    return new BodyReferences(needs, searchPath, unsteady);
  }

  /** The caller's search path is unknown: try the function's own schema, then public, then any. */
  private static List<Candidate> likeliest(
      Mention mention, List<Candidate> named, @Nullable String home) {
    List<Candidate> fitting =
        named.stream()
            .filter(c -> c.use() == mention.use() || c.use() == Use.OTHER || c.use() == Use.TABLE)
            .toList();
    if (mention.schema() != null) {
      return in(mention.schema(), fitting);
    }
    return Stream.of(in(home, fitting), in("public", fitting))
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(fitting);
  }

  private static List<Candidate> in(@Nullable String schema, List<Candidate> candidates) {
    return candidates.stream().filter(candidate -> candidate.schema().equals(schema)).toList();
  }

  private static Candidate candidate(ResultSet row) throws SQLException {
    return new Candidate(
        new ObjectId(row.getString("catalog"), row.getLong("oid")),
        row.getString("nspname"),
        row.getString("name"),
        Use.valueOf(row.getString("use")));
  }
}
