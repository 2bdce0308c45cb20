package io.strait.node.connector.oracle.apply;

import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.H2Vendor;
import io.strait.node.connector.oracle.session.OracleVendor;
import io.strait.node.support.fault.Code;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A new database in H2's mode for this engine, and the dialect with what that mode lacks replaced.
 */
public final class OracleOnH2 {
  private static final Dialect.Queries CATALOG =
      H2Vendor.queries(
          """
          when 'NUMERIC' then 'number' when 'CHARACTER' then 'char' when 'CHARACTER VARYING' then 'varchar2'
          when 'CHARACTER LARGE OBJECT' then 'clob' when 'BINARY VARYING' then 'raw'
          when 'BINARY LARGE OBJECT' then 'blob' when 'REAL' then 'binary_float'
          when 'DOUBLE PRECISION' then 'binary_double' when 'INTERVAL' then 'interval day to second'""",
          "AL32UTF8");

  private final Set<String> sent = ConcurrentHashMap.newKeySet();
  private final H2Vendor h2 = new H2Vendor(new OracleVendor(), "MODE=Oracle", this::forH2);

  private String forH2(String sql) {
    if (!sql.matches("(?s).*(information_schema|session_id|abort_session|nowhere).*")) {
      sent.add(sql);
    }
    // H2 counts UTF-16 units where Oracle counts characters.
    return H2Vendor.forMappings(sql)
        .replaceAll("^alter session .*", "select 1")
        .replace("varchar2(4 char)", "varchar2(8 char)")
        .replaceAll("to_char\\((\"[^\"]+\")\\)", "regexp_substr($1, '[-0-9][^'']*')")
        .replaceAll("modify \\((\\S+) (default .*|not null|null)\\)$", "alter column $1 set $2")
        .replace(" segment creation immediate", "")
        .replace("select rowid", "select _rowid_")
        .replace("rowid = ?", "_rowid_ = ?")
        .replace("sys_extract_utc(systimestamp)", "localtimestamp")
        .replaceAll(" (cascade constraints|drop index)$", "");
  }

  public Dialect.Kind kind() {
    return new Dialect.Kind(
        h2,
        session ->
            new OracleDialect(h2, "PUBLIC", "AL32UTF8") {
              @Override
              public Queries queries() {
                return CATALOG;
              }

              @Override
              public Code classify(SQLException failure) {
                return H2Vendor.classify(failure);
              }
            });
  }

  public void execute(String statements) {
    h2.execute(statements);
  }

  /** The statements so far that Oracle's grammar does not accept. */
  public List<String> notOracles() {
    return sent.stream().filter(sql -> !OracleGrammar.accepts(sql)).toList();
  }

  Set<String> sent() {
    return sent;
  }
}
