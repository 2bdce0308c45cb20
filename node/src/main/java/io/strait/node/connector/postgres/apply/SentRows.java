package io.strait.node.connector.postgres.apply;

import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.value.Images;
import io.strait.node.spi.value.Misfit;
import io.strait.node.spi.value.TextForm;
import io.strait.node.support.fault.Code;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Gives a source's rows the form in which a plan sends them. They keep the source's layout. */
final class SentRows {
  private final TablePlan plan;
  private final TextForm form;
  private final Map<Integer, UnaryOperator<String>> recodings = new HashMap<>();

  SentRows(TablePlan plan) {
    this.plan = plan;
    form = new TextForm(plan.source());
    for (Binding column : plan.columns()) {
      column.recoding().ifPresent(recoding -> recodings.put(column.index(), recoding));
    }
  }

  /** Throws a {@link Rejection} for bytes that their column cannot take. */
  List<Row> of(List<Row> rows) {
    if (plan.binary() || (recodings.isEmpty() && form.definition().equals(plan.source()))) {
      return rows;
    }
    try {
      return rows.stream().map(row -> recoded(text(row), recodings)).toList();
    } catch (Misfit misfit) {
      throw new Rejection(Code.VALUE_DOES_NOT_FIT, 0, "22021", String.valueOf(misfit.getMessage()));
    }
  }

  /** In the source's own text. */
  Row text(Row row) {
    return form.convert(row);
  }

  /** The column for which {@link #of} would reject the row. */
  Optional<Binding> unsendable(Row row) {
    for (Binding column : plan.columns()) {
      try {
        column.recoding().ifPresent(one -> recoded(text(row), Map.of(column.index(), one)));
      } catch (Misfit misfit) {
        return Optional.of(column);
      }
    }
    return Optional.empty();
  }

  private static Row recoded(Row text, Map<Integer, UnaryOperator<String>> recodings) {
    if (recodings.isEmpty()) {
      return text;
    }
    RowBuilder sent = new RowBuilder(text.size());
    int index = 0;
    for (int field = text.start(); field < text.end(); field = text.next(field)) {
      UnaryOperator<String> recoding = recodings.get(index++);
      String value = recoding == null ? null : Images.text(text, field);
      if (recoding == null || value == null) {
        sent.copy(text, field);
      } else {
        sent.text(recoding.apply(value));
      }
    }
    return sent.build();
  }
}
