package io.strait.node.warehouse.mapping;

import io.strait.config.InputException;
import io.strait.config.params.MappingParams;
import io.strait.config.syntax.SqlLexer;
import io.strait.node.spi.table.Table;
import io.strait.node.spi.warehouse.PreparedQuery;
import io.strait.node.spi.warehouse.Warehouse.Output;
import io.strait.node.warehouse.mapping.query.UserSql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A query through a supplied driver. Its engine's escapes are unknown, so each variable is a
 * parameter.
 */
final class DriverInput implements Input {
  private final PreparedQuery query;
  private final boolean marksDeletes;

  DriverInput(
      MappingParams params,
      Map<String, ? extends @Nullable String> variables,
      Origin.Driver driver) {
    if (params.follows() != null) {
      throw new InputException(
          "FOLLOW needs triggers, which Strait cannot make through a supplied driver; remove it, and run the mapping from a plan with a SCHEDULE");
    }
    marksDeletes = params.deletesWhere() != null;
    String sql =
        marksDeletes
            ? "select q.*, case when (\n%s\n) then 1 end as strait_deletes from (\n%s\n) q"
                .formatted(params.deletesWhere(), params.query())
            : params.query();
    List<@Nullable String> parameters = new ArrayList<>();
    String marked =
        UserSql.replaceVariables(
            sql,
            SqlLexer.standard(sql),
            variables.keySet(),
            name -> {
              parameters.add(variables.get(name));
              return "?";
            });
    query = driver.queries().apply(marked, parameters);
  }

  @Override
  public List<Output> outputs(Table target) {
    return query.outputs().subList(0, query.outputs().size() - (marksDeletes ? 1 : 0));
  }

  @Override
  public void readInto(WorkTable flow, Binding binding) {
    List<Output> all = query.outputs();
    Intake.fill(
        flow,
        binding,
        query,
        binding.outputs().values().stream().map(all::indexOf).toList(),
        marksDeletes ? all.size() - 1 : -1);
  }

  @Override
  public void close() {
    query.close();
  }
}
