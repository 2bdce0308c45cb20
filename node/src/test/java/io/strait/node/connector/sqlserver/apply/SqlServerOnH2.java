package io.strait.node.connector.sqlserver.apply;

import io.strait.node.connector.jdbc.apply.DdlDialect;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.H2Vendor;
import io.strait.node.connector.jdbc.apply.RowAddresses;
import io.strait.node.connector.jdbc.apply.RowIds;
import io.strait.node.connector.jdbc.apply.RowStatements;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.apply.TargetTable;
import io.strait.node.connector.sqlserver.session.SqlServerVendor;
import io.strait.node.support.fault.Code;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A new database in H2's mode for this engine, and the dialect with what that mode lacks replaced.
 */
public final class SqlServerOnH2 {
  private static final Dialect.Queries CATALOG =
      H2Vendor.queries(
          """
          when 'BOOLEAN' then 'bit' when 'INTEGER' then 'int' when 'CHARACTER VARYING' then 'nvarchar'
          when 'BINARY VARYING' then 'varbinary' when 'DOUBLE PRECISION' then 'float' when 'UUID' then 'uniqueidentifier'
          when 'TIMESTAMP' then 'datetime2' when 'TIMESTAMP WITH TIME ZONE' then 'datetimeoffset'""",
          "");

  private final Set<String> sent = ConcurrentHashMap.newKeySet();
  private final H2Vendor h2 =
      new H2Vendor(new SqlServerVendor(), "MODE=MSSQLServer;DATABASE_TO_LOWER=TRUE", this::forH2);

  private String forH2(String sql) {
    sent.add(sql);
    return H2Vendor.forMappings(sql)
        .replaceAll("^set deadlock_priority.*", "select 1")
        .replaceAll(
            "(?s)^select .*(__EFMigrationsHistory).*",
            "select count(*) from information_schema.tables where table_name = '$1' and ? <> ''")
        .replaceAll("^if schema_id.*create schema (.*)'\\)", "create schema if not exists $1")
        .replaceAll(
            " collate \\w+| with \\(updlock, rowlock\\)| with values$|(?<= on \\S{1,99} \\(\\S{1,99}\\)) where .*",
            "")
        .replace(" persisted", " not null")
        .replace("rollback transaction", "rollback to savepoint")
        .replace("(max)", "")
        .replace(" as isnull(", " int as isnull(")
        .replace("datalength(", "octet_length(")
        .replace("sysutcdatetime()", "current_timestamp")
        .replaceAll("datetimeoffset(\\(\\d\\))", "timestamp$1 with time zone")
        .replaceAll("convert\\(varchar\\(40\\), (\\[.*?\\]), 121\\)", "cast($1 as varchar)")
        .replaceAll(
            "declare @drop.*object_id\\(N'(.*?)'\\).* = N'(.*?)'\\).*",
            "alter table $1 alter column $2 drop default")
        .replaceAll("add default (.*) for (.*)", "alter column $2 set default $1")
        .replaceAll(
            "exec sp_rename N'(.*)\\.(.*?)', N'(.*)', 'COLUMN'",
            "alter table $1 rename column $2 to $3")
        .replaceAll("exec sp_rename N'(.*)', N'(.*)'", "alter table $1 rename to $2")
        .replaceAll("drop index (\\S+) on (\\S+?)\\..*", "drop index $2.$1");
  }

  public Dialect.Kind kind() {
    DdlDialect committing =
        new SqlServerDdl(h2, new SqlServerTypes()) {
          @Override
          public boolean commitsByItself() {
            return true;
          }
        };
    return new Dialect.Kind(
        h2,
        session ->
            new SqlServerDialect(h2, "public") {
              @Override
              public Queries queries() {
                return CATALOG;
              }

              @Override
              public DdlDialect ddl() {
                return committing;
              }

              @Override
              public Code classify(SQLException failure) {
                return H2Vendor.classify(failure);
              }

              @Override
              public RowStatements statements(TargetSession writing, TargetTable table) {
                return new SqlServerStatements(writing, table) {
                  @Override
                  public RowAddresses addresses() {
                    return new RowIds(this, "_rowid_");
                  }
                };
              }
            });
  }

  public void execute(String statements) {
    h2.execute(statements);
  }

  public Set<String> sent() {
    return sent;
  }
}
