package io.strait.node.connector.jdbc.rules;

import io.strait.config.syntax.Spelling;
import io.strait.node.connector.jdbc.apply.DdlDialect;
import io.strait.node.connector.jdbc.apply.TargetTable;
import io.strait.node.connector.jdbc.types.NativeColumn;
import io.strait.node.spi.table.Rule;
import io.strait.node.spi.table.SubstituteNames;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/** Spells rules with the DDL by which a plain JDBC target follows its source. */
public class JdbcRuleDialect extends RuleDialect {
  protected final DdlDialect ddl;
  private final Function<TableName, TargetTable> catalog;

  public JdbcRuleDialect(DdlDialect ddl, Function<TableName, TargetTable> catalog) {
    super(ddl.vendor());
    this.ddl = ddl;
    this.catalog = catalog;
  }

  @Override
  public SQLDialect rendering() {
    return SQLDialect.DEFAULT;
  }

  @Override
  public String newName(String name, boolean folds) {
    return ddl.stored(SubstituteNames.of(name));
  }

  @Override
  public String literal(TableName table, Column column, DataType.Kind kind, String text) {
    return ddl.literal(kind, text, stored(table, column).type());
  }

  @Override
  public String now(TableName table, Column column) {
    return ddl.now(stored(table, column));
  }

  @Override
  public Spelling setDefault(TableName table, Column column, String expression) {
    NativeColumn stored = stored(table, column);
    return new Spelling(
        ddl.setDefault(catalog.apply(table), stored, expression),
        stored.defaulted() ? ddl.setDefault(catalog.apply(table), stored, null) : List.of());
  }

  @Override
  public boolean hasUsualType(Column column, Column source, String sourceEngine) {
    return column.type().kind() == source.type().kind()
        || source.type().kind() == DataType.Kind.OTHER;
  }

  /** A column that is there cannot be given a formula. */
  @Override
  public Optional<Spelling> formula(
      TableName table,
      @Nullable Column column,
      Rule.Formula source,
      int turn,
      String sourceEngine,
      String expression) {
    String name = vendor.quote(newName(source.column().name(), false));
    String alter = "alter table " + vendor.quote(table);
    return column != null
        ? Optional.empty()
        : Optional.of(
            new Spelling(
                alter
                    + " add "
                    + name
                    + typeOfFormula(source.column(), sourceEngine)
                    + " as ("
                    + expression
                    + ")",
                alter + " drop column " + name));
  }

  protected String typeOfFormula(Column source, String sourceEngine) {
    return "";
  }

  private NativeColumn stored(TableName table, Column column) {
    return catalog.apply(table).column(column.name()).orElseThrow();
  }
}
