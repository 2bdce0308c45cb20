package io.strait.node.connector.postgres.preflight;

import static io.strait.node.connector.postgres.preflight.TableAccess.describe;
import static io.strait.node.connector.postgres.preflight.TableAccess.where;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.support.fault.Finding;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What capture and the initial load need of a PostgreSQL source. */
public final class SourceChecks {
  private static final int FIRST_VERSION_WITH_INHERIT_OPTION = 16;

  /** Managed services have roles in place of the REPLICATION and SUPERUSER attributes. */
  private static final String IN_ROLE =
      "SELECT pg_has_role(oid, 'USAGE') FROM pg_catalog.pg_roles WHERE rolname = ?";

  private final Connection source;
  private final ConnectedRole session;
  private final @Nullable ManagedService service;
  private final List<Finding> findings = new ArrayList<>();

  private SourceChecks(Connection source) throws SQLException {
    this.source = source;
    this.session = ConnectedRole.of(source);
    this.service = ManagedService.of(source).orElse(null);
  }

  /**
   * Lists all that is missing.
   *
   * @param slotsNeeded how many more replication slots will be in use at once, each with a sender
   */
  public static List<Finding> run(Connection source, List<TableName> leafTables, int slotsNeeded)
      throws SQLException {
    SourceChecks checks = new SourceChecks(source);
    checks.checkServer(slotsNeeded);
    checks.checkUser();
    checks.checkTables(TableAccess.read(source, leafTables));
    checks.advise();
    return List.copyOf(checks.findings);
  }

  private void checkServer(int slotsNeeded) throws SQLException {
    findings.addAll(session.checkServer("source"));
    String walLevel = setting("wal_level");
    if (!walLevel.equals("logical")) {
      block(
          "wal_level is " + walLevel + ", and capture needs logical.",
          withRestart("wal_level", "logical"));
    }
    checkRoom("max_replication_slots", "pg_catalog.pg_replication_slots", slotsNeeded);
    checkRoom("max_wal_senders", "pg_catalog.pg_stat_replication", slotsNeeded);
  }

  private void checkRoom(String limitName, String viewOfUsers, int needed) throws SQLException {
    long limit = Long.parseLong(setting(limitName));
    long used = Sql.number(source, "SELECT count(*) FROM " + viewOfUsers);
    if (used + needed > limit) {
      block(
          limitName + " is " + limit + ", with " + used + " in use and " + needed + " more needed.",
          withRestart(limitName, Long.toString(used + needed)));
    }
  }

  private void checkUser() throws SQLException {
    String user = session.user();
    if (!hasAttribute("rolsuper OR rolreplication")
        && !Sql.holds(source, IN_ROLE, "rds_replication")) {
      block(
          user + " lacks the REPLICATION attribute, to read the log.",
          service != null
              ? service.howToLetReplicate(user)
              : "ALTER ROLE " + user + " REPLICATION;");
    }
    if (!session.mayCreateInDatabase()) {
      findings.add(session.lacksCreateInDatabase("a publication"));
    }
  }

  private void checkTables(List<TableAccess> named) throws SQLException {
    List<TableAccess> absent = where(named, table -> !table.isTable());
    if (!absent.isEmpty()) {
      block(
          "The source has no table " + describe(absent) + ".",
          "Correct the name, or leave it out with --exclude.");
    }
    List<TableAccess> tables = where(named, TableAccess::isTable);
    byOwner(where(tables, table -> !table.owned() && table.ownerCanBeJoined()))
        .forEach((owner, theirs) -> lacksOwnership(theirs, membership(owner)));
    for (SchemaAccess schema : SchemaAccess.read(source, tables).values()) {
      checkSchema(schema);
    }
    // Unless it is forced, row security ends with the ownership that is asked for anyway.
    List<TableAccess> guarded = where(tables, t -> t.rowSecurityApplies() && t.rowSecurityForced());
    if (!guarded.isEmpty()) {
      findings.add(session.boundByRowSecurity(guarded, "hide rows from the initial load"));
    }
  }

  private void checkSchema(SchemaAccess schema) {
    if (!schema.mayUse()) {
      findings.add(session.lacksOnSchema(List.of("USAGE"), schema));
    }
    byOwner(where(schema.tables(), table -> !table.owned() && !table.ownerCanBeJoined()))
        .forEach(
            (owner, theirs) -> {
              String ownedByThem = "relowner = " + Quote.literal(owner) + "::regrole";
              lacksOwnership(
                  theirs, schema.alterEach(theirs, ownedByThem, "OWNER TO " + session.user()));
            });
    schema.checkPrivileges(List.of("SELECT"), session.user()).ifPresent(findings::add);
    List<TableAccess> unlogged = where(schema.tables(), TableAccess::unlogged);
    if (!unlogged.isEmpty()) {
      block(
          "Changes to unlogged tables are not in the log: " + describe(unlogged) + ".",
          schema.alterEach(unlogged, "relpersistence = 'u'", "SET LOGGED")
              + " -- or leave them out with --exclude");
    }
  }

  private void lacksOwnership(List<TableAccess> tables, String fix) {
    block(
        "%s does not own %s, and only an owner can publish a table and set its replica identity."
            .formatted(session.user(), describe(tables)),
        fix);
  }

  /** Sharing the owner's role takes nothing from the application, as a change of owner would. */
  private String membership(String owner) {
    String grant = "GRANT " + owner + " TO " + session.user();
    if (session.version() >= FIRST_VERSION_WITH_INHERIT_OPTION) {
      return grant + " WITH INHERIT TRUE;" + (service == null ? "" : " -- or connect as " + owner);
    }
    return session.inherits()
        ? grant + ";"
        : grant + "; ALTER ROLE " + session.user() + " INHERIT;";
  }

  private void advise() throws SQLException {
    if (setting("server_encoding").equals("SQL_ASCII")
        && !setting("client_encoding").equals("SQL_ASCII")) {
      findings.add(
          new Finding(
              "The database's encoding is SQL_ASCII, so it can hold text that is not UTF-8. Such a"
                  + " value stops replication.",
              "Correct any such values. Or, to copy them byte for byte, give strait replicate a target with ENCODING 'SQL_ASCII'.",
              false));
    }
    if (!hasAttribute("rolsuper")
        && !(service != null && Sql.holds(source, IN_ROLE, service.administrator()))) {
      findings.add(
          new Finding(
              session.user()
                  + " is not a superuser, so schema changes are read from the catalog, and no event trigger guards the published tables: if"
                  + " one loses its key, or has none and gains a virtual column, the application's UPDATE and DELETE on it fail until the extract notices.",
              (service != null
                      ? service.howToPromote(session.user())
                      : "ALTER ROLE " + session.user() + " SUPERUSER;")
                  + " -- or set REPLICA IDENTITY FULL on a table before dropping its key",
              false));
    }
  }

  private static Map<String, List<TableAccess>> byOwner(List<TableAccess> tables) {
    return tables.stream().collect(groupingBy(TableAccess::owner, TreeMap::new, toList()));
  }

  private String withRestart(String setting, String value) {
    return service != null
        ? service.howToSet(setting, value)
        : "ALTER SYSTEM SET " + setting + " = " + value + "; -- then restart the server";
  }

  private boolean hasAttribute(String test) throws SQLException {
    return Sql.holds(
        source, "SELECT " + test + " FROM pg_catalog.pg_roles WHERE rolname = current_user");
  }

  private String setting(String name) throws SQLException {
    return Sql.text(source, "SELECT current_setting(?)", name);
  }

  private void block(String what, String fix) {
    findings.add(new Finding(what, fix, true));
  }
}
