package io.strait.node.connector.mysql;

import io.strait.node.connector.mysql.session.Grants;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.selftest.SelfTestDialect;
import io.strait.node.spi.sql.SqlDatabase;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.util.List;

/** Here a scratch schema is a database, which takes Strait's own tables too. */
final class MySqlSelfTest extends SelfTestDialect {
  private static final List<String> RIGHTS =
      List.of(
          "CREATE",
          "ALTER",
          "DROP",
          "INDEX",
          "REFERENCES",
          "SELECT",
          "INSERT",
          "UPDATE",
          "DELETE",
          "LOCK TABLES",
          "TRIGGER",
          "EVENT",
          "EXECUTE",
          "SHOW VIEW");

  MySqlSelfTest(boolean mariaDb) {
    super(MySqlSelfTest.class, mariaDb ? "selftest-mariadb.conf" : "selftest-mysql.conf");
  }

  @Override
  public Endpoint keepingOwnTablesIn(String schema, Endpoint given) {
    return new Endpoint(
        given.url().replaceFirst("(//[^/?]*)[^?]*", "$1/" + schema),
        given.user(),
        given.password());
  }

  @Override
  public List<Finding> missingRights(SqlDatabase database, String scratch) {
    Grants grants =
        new Grants(database.call(open -> Sql.list(open, "show grants", row -> row.getString(1))));
    List<String> lacking =
        RIGHTS.stream()
            .filter(right -> !grants.allow(right, new TableName(scratch, "any")))
            .toList();
    String login = database.call(open -> Sql.text(open, "select current_user()"));
    int at = login.lastIndexOf('@');
    return lacking.isEmpty()
        ? List.of()
        : List.of(
            new Finding(
                "The login lacks " + String.join(", ", lacking) + " in a scratch database.",
                "GRANT ALL ON `strait\\_selftest\\_%`.* TO "
                    + database.quote(login.substring(0, at))
                    + "@"
                    + database.quote(login.substring(at + 1))
                    + ";",
                true));
  }
}
