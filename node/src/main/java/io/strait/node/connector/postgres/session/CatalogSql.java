package io.strait.node.connector.postgres.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Conditions on the catalog that several queries share, valid on every supported version. */
public final class CatalogSql {
  /** The definition of index {@code i}, which is relation {@code c}, from USING on. */
  public static final String INDEX_FROM_METHOD =
      """
 substr(pg_get_indexdef(i.indexrelid), 1 + length(format('CREATE %sINDEX %I ON %s%s ',
   CASE WHEN i.indisunique THEN 'UNIQUE ' END, c.relname, CASE c.relkind WHEN 'I' THEN 'ONLY ' END, i.indrelid::regclass)))""";

  /** Whether table {@code c} has a virtual generated column. */
  public static final String HAS_VIRTUAL_COLUMN =
      "exists (select from pg_attribute v where v.attrelid = c.oid and v.attgenerated = 'v')";

  /**
   * Whether the log says which row an update or delete of table {@code c} was for. If not, the
   * server fails those statements while the table is published. A deferrable key does not count,
   * nor one with a generated column, nor a whole row with a virtual one.
   */
  public static final String HAS_IDENTITY =
      """
      ((c.relreplident = 'f' and not %s) or exists (
        select from pg_index i
        where i.indrelid = c.oid and i.indisvalid and i.indimmediate
          and case c.relreplident when 'd' then i.indisprimary when 'i' then i.indisreplident end
          and not exists (select from pg_attribute a where a.attrelid = c.oid
                          and a.attnum = any (i.indkey) and a.attgenerated <> '')))"""
          .formatted(HAS_VIRTUAL_COLUMN);

  /**
   * Whether publication {@code p} leaves out stored generated columns on version 18 or later, which
   * fails the updates of a table whose identity has one.
   */
  public static final String LACKS_GENERATED_COLUMNS = "to_jsonb(p) ->> 'pubgencols' = 'n'";

  /** Whether no row has NULL in column {@code a}. Old rows may, under NOT NULL ... NOT VALID. */
  public static final String IS_NOT_NULL =
      """
      (a.attnotnull and not exists (
        select from pg_constraint nn where nn.conrelid = a.attrelid and nn.contype = 'n'
          and nn.conkey[1] = a.attnum and not nn.convalidated))""";

  /** A query for {@link Session#instance}. */
  public static final String INSTANCE =
      "select concat_ws('/', extract(epoch from pg_postmaster_start_time()), oid)"
          + " from pg_database where datname = current_database()";

  /** A SQL file that lies beside a class. */
  public static String script(Class<?> neighbour, String file) {
    try (InputStream in = requireNonNull(neighbour.getResourceAsStream(file))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private CatalogSql() {}
}
