package io.strait.node.connector.postgres.capture;

import io.strait.node.connector.postgres.session.CatalogSql;

/** The SQL files of this package, with the pieces that they share filled in. */
final class CaptureScripts {
  /** The name of table {@code c}, and then those of the tables that it is a partition of. */
  static final String LINEAGE =
      """
      (with recursive up (id, depth) as (
         select c.oid, 0
         union all
         select inhparent, depth + 1 from up join pg_class u on u.oid = id and u.relispartition
         join pg_inherits on inhrelid = id)
       select jsonb_agg(jsonb_build_object('schema', nspname, 'name', u.relname) order by depth)
       from up join pg_class u on u.oid = id join pg_namespace n on n.oid = u.relnamespace)""";

  /** Changes with the functions that check {@code k} calls; null if they are all built in. */
  static final String CALLS =
      """
      (select sum(hashtext(prosrc || coalesce(prosqlbody::text, ''))) from pg_depend
       join pg_proc p on p.oid = refobjid and refclassid = 'pg_proc'::regclass
       where classid = 'pg_constraint'::regclass and objid = k.oid)""";

  /** {@code wanted} says whether the capture's patterns match table {@code c}. */
  static String facts(String wanted, boolean withFormulas) {
    return read("facts.sql")
        .replace("$with_formulas", String.valueOf(withFormulas))
        .replace("$wanted", wanted);
  }

  static String read(String file) {
    return CatalogSql.script(CaptureScripts.class, file)
        .replace("$lineage", LINEAGE)
        .replace("$calls", CALLS)
        .replace("$identity", CatalogSql.HAS_IDENTITY)
        .replace("$virtual", CatalogSql.HAS_VIRTUAL_COLUMN)
        .replace("$not_null", CatalogSql.IS_NOT_NULL)
        .replace("$lacks_generated", CatalogSql.LACKS_GENERATED_COLUMNS)
        .replace("$instance_now", CatalogSql.INSTANCE);
  }

  private CaptureScripts() {}
}
