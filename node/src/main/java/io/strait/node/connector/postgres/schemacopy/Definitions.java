package io.strait.node.connector.postgres.schemacopy;

import static java.util.stream.Collectors.joining;

import io.strait.node.connector.postgres.schemacopy.Definition.Collation;
import io.strait.node.connector.postgres.schemacopy.Definition.Composite;
import io.strait.node.connector.postgres.schemacopy.Definition.Domain;
import io.strait.node.connector.postgres.schemacopy.Definition.Enumeration;
import io.strait.node.connector.postgres.schemacopy.Definition.Extension;
import io.strait.node.connector.postgres.schemacopy.Definition.Range;
import io.strait.node.connector.postgres.schemacopy.Definition.Routine;
import io.strait.node.connector.postgres.schemacopy.Definition.Sequence;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads definitions from the source, with one query for each kind that can be copied. */
final class Definitions {
  /** The columns for a locale are named differently in 14, 15 and 17, hence the JSON. */
  private static final String COLLATIONS =
      """
      SELECT c.oid, format('CREATE COLLATION %s (%s)', c.oid::regcollation, concat_ws(', ',
        'provider = ' || CASE c.collprovider WHEN 'i' THEN 'icu' WHEN 'b' THEN 'builtin' END,
        CASE c.collprovider
          WHEN 'c' THEN format('lc_collate = %L, lc_ctype = %L', c.collcollate, c.collctype)
          ELSE format('locale = %L',
            coalesce(j ->> 'colllocale', j ->> 'colliculocale', j ->> 'collcollate')) END,
        'rules = ' || quote_literal(j ->> 'collicurules'),
        'deterministic = ' || c.collisdeterministic)) AS statement
      FROM pg_collation c, to_jsonb(c) j WHERE c.oid = ANY (?::oid[])
      """;

  private static final String EXTENSIONS =
      """
      SELECT e.oid, e.extname, n.nspname
      FROM pg_extension e JOIN pg_namespace n ON n.oid = e.extnamespace WHERE e.oid = ANY (?::oid[])
      """;

  private static final String ENUMERATIONS =
      """
      SELECT t.oid, t.oid::regtype AS name,
        ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder)
          AS labels
      FROM pg_type t WHERE t.oid = ANY (?::oid[]) AND t.typtype = 'e'
      """;

  private static final String RANGES =
      """
      SELECT r.rngtypid, n.nspname,
        format('CREATE TYPE %s AS RANGE (%s)', r.rngtypid::regtype, concat_ws(', ',
          'subtype = ' || format_type(r.rngsubtype, -1),
          'multirange_type_name = ' || r.rngmultitypid::regtype,
          (SELECT format('subtype_opclass = %s.%I', opcnamespace::regnamespace, opcname)
           FROM pg_opclass WHERE oid = r.rngsubopc AND NOT opcdefault),
          'collation = ' || nullif(r.rngcollation, sub.typcollation)::regcollation,
          'canonical = ' || nullif(r.rngcanonical::oid, 0)::regproc,
          'subtype_diff = ' || nullif(r.rngsubdiff::oid, 0)::regproc)) AS statement
      FROM pg_range r
      JOIN pg_type sub ON sub.oid = r.rngsubtype
      JOIN pg_type multi ON multi.oid = r.rngmultitypid
      JOIN pg_namespace n ON n.oid = multi.typnamespace
      WHERE r.rngtypid = ANY (?::oid[])
      """;

  private static final String COMPOSITES =
      """
      SELECT t.oid, t.typrelid, n.nspname, c.relname, c.relkind <> 'c' AS row_type,
        coalesce(f.names, '{}') AS fields,
        format('CREATE TYPE %s AS (%s)', t.oid::regtype, f.definitions) AS statement
      FROM pg_type t
      JOIN pg_class c ON c.oid = t.typrelid
      JOIN pg_namespace n ON n.oid = t.typnamespace,
      LATERAL (
        SELECT array_agg(a.attname::text ORDER BY a.attnum) AS names,
          string_agg(concat_ws(' ', quote_ident(a.attname), format_type(a.atttypid, a.atttypmod),
            'COLLATE ' || nullif(a.attcollation, y.typcollation)::regcollation),
            ', ' ORDER BY a.attnum) AS definitions
        FROM pg_attribute a JOIN pg_type y ON y.oid = a.atttypid
        WHERE a.attrelid = t.typrelid AND a.attnum > 0 AND NOT a.attisdropped) f
      WHERE t.oid = ANY (?::oid[])
      """;

  private static final String DOMAINS =
      """
      SELECT t.oid, t.typbasetype, t.typcollation, pg_get_expr(t.typdefaultbin, 0) AS default_value,
        concat_ws(' ', 'CREATE DOMAIN', t.oid::regtype, 'AS', format_type(t.typbasetype, t.typtypmod),
          'COLLATE ' || nullif(t.typcollation, base.typcollation)::regcollation,
          CASE WHEN t.typnotnull THEN 'NOT NULL' END) AS statement
      FROM pg_type t JOIN pg_type base ON base.oid = t.typbasetype WHERE t.oid = ANY (?::oid[])
      """;

  private static final String ROUTINES =
      """
      SELECT p.oid, pg_get_functiondef(p.oid) AS statement, p.prosrc, p.prosecdef,
        EXISTS (SELECT FROM unnest(p.proconfig) setting WHERE starts_with(setting, 'search_path='))
          AS sets_search_path
      FROM pg_proc p JOIN pg_language l ON l.oid = p.prolang
      WHERE p.oid = ANY (?::oid[]) AND p.prokind = 'f' AND l.lanname IN ('sql', 'plpgsql')
      """;

  private static final String SEQUENCES =
      """
      SELECT s.seqrelid, n.nspname, c.relname, s.seqrelid::regclass AS reference,
        format_type(s.seqtypid, NULL) AS type,
        concat_ws(' ', 'START WITH', s.seqstart, 'INCREMENT BY', s.seqincrement, 'MINVALUE', s.seqmin,
          'MAXVALUE', s.seqmax, 'CACHE', s.seqcache, CASE WHEN s.seqcycle THEN 'CYCLE' END) AS options,
        EXISTS (SELECT FROM pg_depend
                WHERE classid = 'pg_class'::regclass AND objid = s.seqrelid AND deptype = 'i')
          AS identity
      FROM pg_sequence s
      JOIN pg_class c ON c.oid = s.seqrelid
      JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE s.seqrelid = ANY (?::oid[])
      """;

  private final Connection source;
  private final Collection<ObjectId> ids;
  private final Map<ObjectId, Definition> found = new HashMap<>();

  private Definitions(Connection source, Collection<ObjectId> ids) {
    this.source = source;
    this.ids = ids;
  }

  /** Has no entry for an object of any other kind. */
  static Map<ObjectId, Definition> read(Connection source, Collection<ObjectId> ids)
      throws SQLException {
    Definitions reader = new Definitions(source, ids);
    Map<Long, List<Check>> checks = Check.ofDomains(source, reader.in(ObjectId.TYPE));
    reader.load(ObjectId.COLLATION, COLLATIONS, row -> new Collation(row.getString("statement")));
    reader.load(ObjectId.EXTENSION, EXTENSIONS, Definitions::extension);
    reader.load(ObjectId.TYPE, ENUMERATIONS, Definitions::enumeration);
    reader.load(ObjectId.TYPE, RANGES, Definitions::range);
    reader.load(ObjectId.TYPE, COMPOSITES, Definitions::composite);
    reader.load(ObjectId.TYPE, DOMAINS, row -> domain(row, checks));
    reader.load(ObjectId.FUNCTION, ROUTINES, Definitions::routine);
    reader.load(ObjectId.RELATION, SEQUENCES, Definitions::sequence);
    return reader.found;
  }

  private List<ObjectId> in(String catalog) {
    return ids.stream().filter(id -> id.isIn(catalog)).toList();
  }

  private void load(String catalog, String query, Sql.RowMapper<Definition> mapper)
      throws SQLException {
    Catalog.byOid(source, query, in(catalog), mapper)
        .forEach((oid, rows) -> found.put(new ObjectId(catalog, oid), rows.get(0)));
  }

  private static Extension extension(ResultSet row) throws SQLException {
    return new Extension(row.getString("extname"), row.getString("nspname"));
  }

  private static Enumeration enumeration(ResultSet row) throws SQLException {
    List<String> labels = Catalog.texts(row, "labels");
    String list = labels.stream().map(Quote::literal).collect(joining(", "));
    return new Enumeration(
        "CREATE TYPE %s AS ENUM (%s)".formatted(row.getString("name"), list), labels);
  }

  private static Range range(ResultSet row) throws SQLException {
    return new Range(row.getString("statement"), row.getString("nspname"));
  }

  private static Composite composite(ResultSet row) throws SQLException {
    return new Composite(
        row.getString("statement"),
        ObjectId.relation(row.getLong("typrelid")),
        Catalog.name(row),
        row.getBoolean("row_type"),
        Catalog.texts(row, "fields"));
  }

  private static Domain domain(ResultSet row, Map<Long, List<Check>> checks) throws SQLException {
    return new Domain(
        row.getString("statement"),
        List.of(
            new ObjectId(ObjectId.TYPE, row.getLong("typbasetype")),
            new ObjectId(ObjectId.COLLATION, row.getLong("typcollation"))),
        row.getString("default_value"),
        checks.getOrDefault(row.getLong("oid"), List.of()));
  }

  private static Routine routine(ResultSet row) throws SQLException {
    return new Routine(
        row.getString("statement"),
        row.getString("prosrc"),
        row.getBoolean("sets_search_path"),
        row.getBoolean("prosecdef"));
  }

  private static Sequence sequence(ResultSet row) throws SQLException {
    return new Sequence(
        Catalog.name(row),
        Quote.literal(row.getString("reference")),
        row.getString("type"),
        row.getString("options"),
        row.getBoolean("identity"));
  }
}
