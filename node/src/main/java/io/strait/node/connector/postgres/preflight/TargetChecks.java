package io.strait.node.connector.postgres.preflight;

import static io.strait.node.connector.postgres.preflight.TableAccess.where;

import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.support.fault.Finding;
import io.strait.node.support.fault.Words;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What creating tables, loading them and applying changes need of a PostgreSQL target. */
public final class TargetChecks {
  private static final String BOOKKEEPING_SCHEMA = "strait";
  private static final String NOT_PERMITTED = "42501";
  private static final int FIRST_VERSION_WITH_PARAMETER_GRANTS = 15;

  public interface Reactions {
    /** Names a trigger, rule or cascade that a change to the table would set off; null for none. */
    @Nullable String of(TableName table) throws SQLException;
  }

  /**
   * Lists all that is missing.
   *
   * @param targetTables every table that will be written, whether or not it exists yet
   */
  public static List<Finding> run(
      Connection target, List<TableName> targetTables, Reactions reactions) throws SQLException {
    ConnectedRole session = ConnectedRole.of(target);
    List<TableAccess> tables = TableAccess.read(target, targetTables);
    Map<String, SchemaAccess> schemas = SchemaAccess.read(target, tables, BOOKKEEPING_SCHEMA);

    List<Finding> findings = new ArrayList<>(session.checkServer("target"));
    List<String> absent =
        schemas.values().stream().filter(s -> !s.exists()).map(SchemaAccess::quoted).toList();
    if (!absent.isEmpty() && !session.mayCreateInDatabase()) {
      String noun = absent.size() == 1 ? "schema " : "schemas ";
      findings.add(session.lacksCreateInDatabase(noun + String.join(", ", absent)));
    }
    schemas.forEach(
        (name, schema) -> {
          checkSchema(session, schema, name.equals(BOOKKEEPING_SCHEMA)).ifPresent(findings::add);
          schema.checkPrivileges(TableAccess.PRIVILEGES, session.user()).ifPresent(findings::add);
        });
    List<TableAccess> guarded = where(tables, TableAccess::rowSecurityApplies);
    if (!guarded.isEmpty()) {
      findings.add(session.boundByRowSecurity(guarded, "refuse or hide replicated rows"));
    }
    tables.forEach(table -> checkName(table).ifPresent(findings::add));
    if (!maySilenceTriggers(target)) {
      Finding advice = cannotSilenceTriggers(session, ManagedService.of(target));
      List<String> acting = new ArrayList<>();
      for (TableAccess table : where(tables, TableAccess::isTable)) {
        Optional.ofNullable(reactions.of(table.name()))
            .ifPresent(what -> acting.add(what + " of " + table.name()));
      }
      findings.add(
          acting.isEmpty()
              ? advice
              : new Finding(
                  session.user()
                      + " may not set session_replication_role, so "
                      + Words.some(acting, "reaction")
                      + " would do again what the source has done.",
                  advice.fix(),
                  true));
    }
    return List.copyOf(findings);
  }

  private static Optional<Finding> checkSchema(
      ConnectedRole session, SchemaAccess schema, boolean bookkeeping) {
    List<String> lacking = new ArrayList<>();
    if (!schema.mayUse()) {
      lacking.add("USAGE");
    }
    boolean getsTables = bookkeeping || !schema.tables().stream().allMatch(TableAccess::isTable);
    if (getsTables && !schema.mayCreate()) {
      lacking.add("CREATE");
    }
    return schema.exists() && !lacking.isEmpty()
        ? Optional.of(session.lacksOnSchema(lacking, schema))
        : Optional.empty();
  }

  private static Optional<Finding> checkName(TableAccess table) {
    String kind = table.kind();
    if (kind == null || table.isTable()) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            "The target's %s %s has the name that a table needs."
                .formatted(kind.toLowerCase(Locale.ROOT), table.name()),
            "ALTER %s %s RENAME TO %s; -- or leave the table out with --exclude"
                .formatted(kind, table.quoted(), Quote.name("old_" + table.name().name())),
            true));
  }

  /** Hosted servers allow this in ways that no catalog shows, so it is tried, and undone. */
  public static boolean maySilenceTriggers(Connection target) throws SQLException {
    if (target.getAutoCommit()) {
      return Sql.inTransaction(target, TargetChecks::maySilenceTriggers);
    }
    Savepoint before = target.setSavepoint();
    boolean allowed = true;
    try {
      // As the replicat does it: Supabase allows the statement, but not set_config().
      Sql.execute(target, "SET LOCAL session_replication_role = replica");
    } catch (SQLException e) {
      if (!NOT_PERMITTED.equals(e.getSQLState())) {
        throw e;
      }
      allowed = false;
    }
    target.rollback(before);
    target.releaseSavepoint(before);
    return allowed;
  }

  private static Finding cannotSilenceTriggers(
      ConnectedRole session, Optional<ManagedService> service) {
    return new Finding(
        session.user()
            + " may not set session_replication_role, so changes to tables with foreign keys are"
            + " applied one by one, and tables with triggers or cascades are refused.",
        service.isPresent()
            ? service.get().howToLetSilenceTriggers(session.user())
            : session.version() >= FIRST_VERSION_WITH_PARAMETER_GRANTS
                ? "GRANT SET ON PARAMETER session_replication_role TO " + session.user() + ";"
                : "ALTER ROLE " + session.user() + " SUPERUSER;",
        false);
  }

  private TargetChecks() {}
}
