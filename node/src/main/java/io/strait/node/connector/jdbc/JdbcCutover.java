package io.strait.node.connector.jdbc;

import io.strait.node.connector.jdbc.apply.DdlDialect;
import io.strait.node.connector.jdbc.apply.Dialect;
import io.strait.node.connector.jdbc.apply.TargetCatalog;
import io.strait.node.connector.jdbc.apply.TargetSession;
import io.strait.node.connector.jdbc.apply.TargetTable;
import io.strait.node.connector.jdbc.rules.JdbcRuleDialect;
import io.strait.node.connector.jdbc.rules.RuleDialect;
import io.strait.node.connector.jdbc.rules.TranslatedSchema;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.cutover.CutoverDatabase;
import io.strait.node.spi.cutover.Move;
import io.strait.node.spi.cutover.SchemaObject;
import io.strait.node.spi.cutover.TableForeignKey;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.change.TableName;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What MySQL, MariaDB, Oracle and SQL Server share. */
public abstract class JdbcCutover extends CutoverDatabase {
  private static final Pattern ONLY_ON_POSTGRES =
      Pattern.compile("MATCH FULL|DEFERRABLE|SET (?:NULL|DEFAULT) \\(.*\\)");

  private final TargetSession writing;
  private final TargetCatalog catalog;

  protected JdbcCutover(Access access, Dialect.Kind kind) {
    writing = new TargetSession(access, kind);
    catalog = new TargetCatalog(writing);
  }

  /** The statement takes a shared lock on a whole table, or fails at once with the error busy. */
  public record Probe(String statement, int busy) {}

  public abstract Probe probe(TableName table);

  @Override
  public String engine() {
    return writing.vendor().engine();
  }

  @Override
  public <T> T call(Sql.Work<T> work) {
    return writing
        .session()
        .call(
            open -> {
              try {
                T result = work.run(open);
                open.commit();
                return result;
              } catch (SQLException refused) {
                open.rollback();
                throw refused;
              }
            });
  }

  @Override
  public String quote(String name) {
    return writing.vendor().quote(name);
  }

  @Override
  public TableName stored(TableName name) {
    return catalog.storedName(name);
  }

  /** The lists of transactions need more rights, and do not say which tables each has written. */
  @Override
  public List<String> openWrites(Set<TableName> tables) {
    return tables.stream()
        .sorted()
        .filter(table -> call(open -> isBusy(open, probe(table))))
        .map(table -> table + " by an open transaction")
        .toList();
  }

  private static boolean isBusy(Connection open, Probe probe) throws SQLException {
    try {
      Sql.execute(open, probe.statement());
      return false;
    } catch (SQLException e) {
      if (e.getErrorCode() != probe.busy()) {
        throw e;
      }
      return true;
    }
  }

  @Override
  public List<TableForeignKey> links(Set<TableName> children) {
    catalog.forget();
    return children.stream()
        .sorted()
        .flatMap(
            child -> table(child).references().stream().filter(each -> each.child().equals(child)))
        .map(each -> new TableForeignKey(each.child(), each.key(), Optional.empty()))
        .toList();
  }

  @Override
  public List<String> columns(TableName table) {
    return table(table).columns().stream().map(NativeColumn::name).toList();
  }

  @Override
  public List<SchemaObject> objectsOf(Move move) {
    catalog.forget();
    return new TranslatedSchema(move, ruleDialect(writing.dialect().ddl())).objects();
  }

  protected RuleDialect ruleDialect(DdlDialect ddl) {
    return new JdbcRuleDialect(ddl, this::table);
  }

  protected final TargetTable table(TableName name) {
    return catalog
        .find(name)
        .orElseThrow(
            () -> new Fault(Code.PLAN_OUTDATED, "Table " + name + " has gone.", "Try again."));
  }

  @Override
  public String optionsOf(TableForeignKey link) {
    Matcher special = ONLY_ON_POSTGRES.matcher(link.options().orElse(""));
    if (special.find()) {
      throw lacking(special.group());
    }
    return link.actions();
  }

  protected static Fault lacking(String feature) {
    return new Fault(Code.TARGET_TABLE_REFUSED, "It needs " + feature + ".", "");
  }

  @Override
  public void close() {
    writing.close();
  }
}
