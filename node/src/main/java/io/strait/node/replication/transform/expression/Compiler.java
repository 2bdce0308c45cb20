package io.strait.node.replication.transform.expression;

import io.strait.config.expression.Expression;
import io.strait.persistence.change.DataType;
import io.strait.persistence.change.TableDefinition;
import java.util.BitSet;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Binds expressions to one table. Each method throws a BAD_PARAMETERS fault for an expression that
 * cannot work on that table, such as one that names a column which it lacks.
 */
public final class Compiler {
  private final TableDefinition table;
  private final Environment environment;

  public Compiler(TableDefinition table, Environment environment) {
    this.table = table;
    this.environment = environment;
  }

  /** Its present results are literals of the target's type, or with no target of their own. */
  public Evaluator compile(Expression expression, @Nullable DataType target) {
    Evaluator natural = scope(target).compile(Dates.fitted(expression, target));
    DataType type =
        natural.type().equals(Evaluator.UNTYPED) ? DataType.of(DataType.Kind.TEXT) : natural.type();
    DataType wanted = target != null ? target : type;
    return new Evaluator(type, context -> Conversion.to(wanted, natural.evaluate(context)));
  }

  /** The index of the source column that the expression is, if it is just that. */
  public OptionalInt plainColumn(Expression expression) {
    if (!(expression instanceof Expression.Column)) {
      return OptionalInt.empty();
    }
    Scope.Usage usage = usage(expression);
    return usage.rowOnly ? usage.columns.stream().findFirst() : OptionalInt.empty();
  }

  public BitSet columnsRead(Expression expression) {
    return usage(expression).columns;
  }

  /** Whether one image of the row decides its value, whichever change that image came with. */
  public boolean dependsOnRowOnly(Expression expression) {
    return usage(expression).rowOnly;
  }

  private Scope.Usage usage(Expression expression) {
    Scope scope = scope(null);
    scope.compile(expression);
    return scope.usage();
  }

  private Scope scope(@Nullable DataType target) {
    return new Scope(table, environment, target, null, new Scope.Usage());
  }
}
