package io.strait.node.connector.sqlserver.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.EnforcedKeysContract;
import io.strait.node.connector.jdbc.session.JdbcSession;
import io.strait.node.connector.sqlserver.session.SqlServerVendor;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.apply.Target;
import io.strait.node.spi.connection.Owner;
import io.strait.node.testing.Rows;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.sql.Sql;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/**
 * On a real server. The login must be a sysadmin, and the database only for tests: the tables of
 * the schemas contract and strait are dropped.
 */
@EnabledIfEnvironmentVariable(
    named = "STRAIT_TEST_SQLSERVER_URL",
    matches = ".+",
    disabledReason = "STRAIT_TEST_SQLSERVER_URL is not set")
class SqlServerTargetIT extends EnforcedKeysContract {
  @Override
  protected Dialect.Kind kind() {
    return SqlServerDialect.KIND;
  }

  @Override
  protected String url() {
    return System.getenv("STRAIT_TEST_SQLSERVER_URL");
  }

  /** The contract reads beside an open transaction, which takes row versions. */
  @Override
  protected void startAfresh() {
    try (JdbcSession session =
        new JdbcSession(access(Owner.admin("cluster")), new SqlServerVendor())) {
      session.execute(
          "alter database current set read_committed_snapshot on with rollback immediate");
      String tables =
          """
          select concat('drop table ', schema_name(schema_id), '.', quotename(name)) from sys.tables t
          where schema_name(schema_id) in ('contract', 'strait')
          order by (select count(*) from sys.foreign_keys where referenced_object_id = t.object_id)""";
      session
          .call(open -> Sql.list(open, tables, row -> row.getString(1)))
          .forEach(session::execute);
    }
  }

  @Test
  void anIdentityColumnTakesTheSourcesNumbers() {
    execute("create table contract.numbered (id int identity primary key, other int)");
    TableDefinition table = table("numbered", true, ID, ID.named("other"));
    Target target = claimed(1).applying();
    TableWriter writer = target.open(table, table.name(), null);
    writer.insert(List.of(Rows.text("70", "1"), Rows.text("50", "1")));
    writer.update(
        List.of(new TableWriter.Update(Rows.text("70", "1"), Rows.text("70", "2"), false)));
    target.commit(checkpoint(1), List.of());

    assertThat(rows("select * from contract.numbered")).containsExactlyInAnyOrder("70|2", "50|1");
  }
}
