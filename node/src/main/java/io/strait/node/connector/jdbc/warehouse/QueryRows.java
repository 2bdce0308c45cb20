package io.strait.node.connector.jdbc.warehouse;

import static java.util.stream.Collectors.joining;

import io.strait.node.spi.warehouse.TextRows;
import io.strait.node.spi.warehouse.Warehouse;
import io.strait.persistence.change.Column;
import java.sql.ResultSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Streams the rows of a query on one of the engines that mappings run on. */
public final class QueryRows implements TextRows {
  private final Warehouse source;
  private final String query;
  private final List<Warehouse.Output> outputs;
  private final ResultTexts texts;

  public QueryRows(Warehouse source, String query) {
    this.source = source;
    this.query = query;
    outputs = source.outputs(query);
    texts = new ResultTexts(outputs, source::kindOf);
  }

  @Override
  public String engine() {
    return source.engine();
  }

  @Override
  public Column column(int index) {
    return texts.column(index);
  }

  @Override
  public void forEach(Consumer<List<@Nullable String>> taker) {
    String selected =
        outputs.stream()
            .map(output -> source.selected("q." + source.sqlDialect().quote(output.name()), output))
            .collect(joining(", "));
    source.withStatement(
        statement -> {
          statement.setFetchSize(ResultTexts.FIRST_FETCH);
          texts.forEach(
              statement.executeQuery("select " + selected + " from (" + query + ") q"),
              source.givesSharedText() ? ResultSet::getString : texts::text,
              taker);
          return true;
        });
  }
}
