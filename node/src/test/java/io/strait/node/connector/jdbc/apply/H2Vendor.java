package io.strait.node.connector.jdbc.apply;

import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.connector.jdbc.session.Vendor;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/**
 * H2 in one of its compatibility modes, in the place of a server that cannot be had. It shows that
 * a dialect's statements hang together, and nothing of how the real server behaves.
 */
public final class H2Vendor implements Vendor {
  private final Vendor real;
  private final String url;
  private final UnaryOperator<String> rewrite;
  private final Map<String, Owner> labels = new ConcurrentHashMap<>();

  /** {@code rewrite} replaces what H2's mode lacks. */
  public H2Vendor(Vendor real, String mode, UnaryOperator<String> rewrite) {
    this.real = real;
    this.rewrite = rewrite;
    url = "jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1;TIME ZONE=UTC;" + mode;
  }

  /**
   * The catalog, with H2's names for types turned into the engine's by a CASE on {@code data_type}.
   */
  public static Dialect.Queries queries(String types, String charset) {
    return new Dialect.Queries(
        "select table_schema, table_name, null from information_schema.tables where table_schema = ? and table_name = ?",
        "select table_schema, table_name from information_schema.tables where table_schema ilike ? and table_name ilike ?",
        """
        select column_name, kind,
          kind || case when kind like '%%char%%' and size is not null then '(' || size || '%s)'
          when kind = 'numeric' then '(' || numeric_precision || ',' || numeric_scale || ')' else '' end,
          coalesce(size, numeric_precision), coalesce(numeric_scale, datetime_precision),
          case when kind = 'raw' then size end, '%s', null, case is_nullable when 'NO' then 1 else 0 end,
          case when 'ALWAYS' in (is_generated, identity_generation) then 1 else 0 end,
  case identity_generation when 'ALWAYS' then 1 else 0 end, case when column_default <> 'NULL' then 1 else 0 end
        from (select *, case upper(data_type) %s else lower(data_type) end kind,
                case when character_maximum_length < 1000000 then character_maximum_length end size
              from information_schema.columns)
        where table_schema = ? and table_name = ? order by ordinal_position"""
            .formatted(charset.isEmpty() ? "" : " char", charset, types),
        """
        select coalesce(k.constraint_name, i.index_name), case i.index_type_name when 'PRIMARY KEY' then 1 else 0 end,
          case i.index_type_name when 'INDEX' then 0 else 1 end, case when k.constraint_name is null then 0 else 1 end,
          c.column_name
        from information_schema.indexes i
        join information_schema.index_columns c on c.index_schema = i.index_schema and c.index_name = i.index_name
        left join information_schema.table_constraints k on k.index_schema = i.index_schema and k.index_name = i.index_name
        where i.table_schema = ? and i.table_name = ? order by i.index_name, c.ordinal_position""",
        """
        select c.table_schema, c.table_name, r.constraint_name, c.column_name, p.table_schema, p.table_name,
          p.column_name, r.delete_rule, r.update_rule
        from information_schema.referential_constraints r
        join information_schema.key_column_usage c on c.constraint_name = r.constraint_name
          and c.constraint_schema = r.constraint_schema
        join information_schema.key_column_usage p on p.constraint_name = r.unique_constraint_name
          and p.constraint_schema = r.unique_constraint_schema and p.ordinal_position = c.position_in_unique_constraint""",
        "select trigger_name, null from information_schema.triggers where event_object_schema = ? and event_object_table = ?");
  }

  /** H2's catalog in place of the engines' in a mapping's queries, and no triggers. */
  public static String forMappings(String sql) {
    String named = " where table_schema = ? and table_name = ?";
    return sql.replaceAll(
            "^select (owner, table_name from all_tables where owner in|.* from sys.tables where is_ms_shipped).*",
            "select table_schema, table_name from information_schema.tables where table_schema not ilike 'information_schema'")
        .replaceAll(
            "^select .* from (all_views|sys.views) where \\S+ = \\?.*",
            "select view_definition from information_schema.views" + named)
        .replaceAll(
            "(?s)^select (constraint_name, search_condition_vc|name, definition) .*",
            "select c.constraint_name, check_clause from information_schema.check_constraints c"
                + " join information_schema.table_constraints t on t.constraint_name = c.constraint_name"
                + named)
        .replaceAll(
            "^select table_name from all_tables .* like \\?",
            "select table_name from information_schema.tables where table_schema = ? and table_name like ?")
        .replaceAll(
            "^select owner, trigger_name from all_triggers .*", "select 1, 2 where ? = 'none'")
        .replaceAll(
            "(?s)^(create trigger(?! if not exists)|set transaction isolation) .*",
            "set @nothing = 1")
        .replaceAll(
            "(?s)^update (\\S+) set (.*?) from (\\S+) \\1 where", "update $3 $1 set $2 where");
  }

  public void execute(String statements) {
    try (Connection open = DriverManager.getConnection(url)) {
      Sql.execute(open, statements);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public String engine() {
    return real.engine();
  }

  @Override
  public JdbcUrl parse(Endpoint endpoint) {
    return new JdbcUrl("", 0, "", Map.of());
  }

  @Override
  public Connection connect(JdbcUrl any, Owner owner) throws SQLException {
    return Proxies.rewriting(DriverManager.getConnection(url), rewrite);
  }

  @Override
  public String setUp(Connection connection, Owner owner) throws SQLException {
    String id = Sql.text(connection, "select session_id() from dual");
    labels.put(id, owner);
    return id;
  }

  @Override
  public List<Labelled> sessionsOf(Connection connection, Owner owner) throws SQLException {
    return Sql.list(
            connection,
            "select session_id from information_schema.sessions where session_id <> session_id()",
            row -> row.getString(1))
        .stream()
        .filter(id -> labels.get(id).labelPrefix().equals(owner.labelPrefix()))
        .map(id -> new Labelled(id, labels.get(id).epoch()))
        .toList();
  }

  @Override
  public void end(Connection connection, String id) throws SQLException {
    Sql.text(connection, "select abort_session(?) from dual", id);
  }

  @Override
  public String instance(Connection connection) {
    return url;
  }

  @Override
  public boolean isTransient(SQLException failure) {
    return failure instanceof java.sql.SQLNonTransientConnectionException;
  }

  @Override
  public String quote(String identifier) {
    return real.quote(identifier);
  }

  /** H2 has numbers of its own for errors. */
  public static Code classify(SQLException failure) {
    return failure.getSQLState().equals("23505")
        ? Code.TARGET_ROW_EXISTS
        : failure.getSQLState().startsWith("22")
            ? Code.VALUE_DOES_NOT_FIT
            : Code.TARGET_REJECTED_ROW;
  }
}
