package io.strait.node.connector.mysql;

import io.strait.config.syntax.Spelling;
import io.strait.node.connector.jdbc.apply.DdlDialect;
import io.strait.node.connector.jdbc.apply.TargetTable;
import io.strait.node.connector.jdbc.rules.JdbcRuleDialect;
import io.strait.node.connector.jdbc.types.TypeTable;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/** Spells rules for MySQL and MariaDB. */
final class MySqlRuleDialect extends JdbcRuleDialect {
  private final boolean mariaDb;

  MySqlRuleDialect(DdlDialect ddl, Function<TableName, TargetTable> catalog, boolean mariaDb) {
    super(ddl, catalog);
    this.mariaDb = mariaDb;
  }

  @Override
  public SQLDialect rendering() {
    return mariaDb ? SQLDialect.MARIADB : SQLDialect.MYSQL;
  }

  @Override
  protected String typeOfFormula(Column source, String sourceEngine) {
    return " " + ddl.types().create(source, sourceEngine, TypeTable.Room.AMPLE).sql();
  }

  /** A column's comment can only be given with all the rest of its definition. */
  @Override
  public Optional<Spelling> comment(TableName table, @Nullable Column column, String text) {
    String start = "alter table " + vendor.quote(table) + " comment ";
    return column != null
        ? Optional.empty()
        : Optional.of(
            new Spelling(start + ddl.literal(DataType.Kind.TEXT, text, "text"), start + "''"));
  }

  @Override
  public Optional<Spelling> redefine(TableName table, String definition) {
    return Optional.of(
        new Spelling(
            List.of("alter table " + vendor.quote(table) + " modify column " + definition),
            List.of()));
  }

  @Override
  public List<String> entering(String schema) {
    return List.of("use " + vendor.quote(schema));
  }
}
