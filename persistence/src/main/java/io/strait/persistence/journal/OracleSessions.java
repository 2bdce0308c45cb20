package io.strait.persistence.journal;

import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Ends sessions of an Oracle server. Amazon RDS grants nobody ALTER SYSTEM, and has a procedure.
 */
public final class OracleSessions {
  /** As a query of {@code gv$session} names one. */
  public static final String ID = "sid || ',' || serial# || ',@' || inst_id";

  /** The session has gone, or is going. */
  private static final Set<Integer> ENDED_ALREADY = Set.of(30, 31);

  private static final String MAY_ALTER =
      "select count(*) from session_privs where privilege = 'ALTER SYSTEM'";
  private static final String MAY_CALL =
      "select count(*) from all_objects where owner = 'RDSADMIN' and object_name = 'RDSADMIN_UTIL'";

  public static boolean isOnRds(Connection open) throws SQLException {
    return Sql.holds(open, "select count(*) from all_users where username = 'RDSADMIN'");
  }

  /** Whether the login may end sessions, and read these views of SYS. */
  public static boolean mayEnd(Connection open, List<String> views) throws SQLException {
    for (String view : views) {
      if (!Sql.holds(
          open, "select count(*) from all_views where owner = 'SYS' and view_name = ?", view)) {
        return false;
      }
    }
    return Sql.holds(open, MAY_ALTER) || Sql.holds(open, MAY_CALL);
  }

  /** The statements after which it {@link #mayEnd} them. */
  public static String grants(Connection open, List<String> views) throws SQLException {
    String login = Sql.text(open, "select user from dual");
    boolean rds = isOnRds(open);
    String select =
        rds
            ? "; BEGIN rdsadmin.rdsadmin_util.grant_sys_object('%s', '%s', 'SELECT'); END"
            : "; GRANT SELECT ON SYS.%s TO \"%s\"";
    return "GRANT %s TO \"%s\""
            .formatted(rds ? "EXECUTE ON rdsadmin.rdsadmin_util" : "ALTER SYSTEM", login)
        + views.stream()
            .map(view -> select.formatted(view, rds ? login.replace("'", "''") : login))
            .collect(Collectors.joining());
  }

  /** Does nothing if the session has gone. */
  public static void end(Connection open, String id) throws SQLException {
    try {
      if (Sql.holds(open, MAY_ALTER) || !Sql.holds(open, MAY_CALL)) {
        Sql.execute(open, "alter system kill session '" + id + "' immediate");
      } else {
        String[] parts = id.split(",", -1);
        Sql.update(
            open,
            "begin rdsadmin.rdsadmin_util.kill(sid => ?, serial => ?, method => 'IMMEDIATE'); end;",
            Long.valueOf(parts[0]),
            Long.valueOf(parts[1]));
      }
    } catch (SQLException e) {
      if (!ENDED_ALREADY.contains(e.getErrorCode())) {
        throw e;
      }
    }
  }

  private OracleSessions() {}
}
