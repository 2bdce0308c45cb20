package io.strait.node.connector.postgres.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.connector.postgres.apply.SetStatements.Variant;
import io.strait.node.spi.apply.Rejection;
import io.strait.node.spi.apply.TableWriter;
import io.strait.node.spi.value.ByteText;
import io.strait.node.support.fault.Code;
import io.strait.persistence.change.Row;
import io.strait.persistence.change.RowBuilder;
import io.strait.persistence.change.TableName;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** COPY for inserts, and one array statement for a set of updates or deletes. */
final class PostgresTableWriter implements TableWriter {
  private static final int LONGEST_SHOWN_VALUE = 80;
  private static final int MOST_SHOWN_COLUMNS = 12;

  /** Planning slows with each, and no index has more. */
  private static final int MOST_NARROWING_COLUMNS = 32;

  private final PostgresWriteSession session;
  private final TablePlan plan;
  private final boolean needsOrder;
  private final SetStatements statements;
  private final int[] matchColumns;
  private final int[] writtenColumns;

  private final SentRows sending;

  /** For each column that could change a value in silence, a query that finds such a value. */
  private final Map<Binding, String> fitChecks = new LinkedHashMap<>();

  private final Map<Variant, String> updates = new HashMap<>();

  PostgresTableWriter(PostgresWriteSession session, TablePlan plan, boolean needsOrder) {
    this.session = session;
    this.plan = plan;
    this.needsOrder = needsOrder;
    statements = new SetStatements(plan);
    matchColumns = plan.match().stream().mapToInt(Binding::index).toArray();
    writtenColumns = plan.columns().stream().mapToInt(Binding::index).toArray();
    sending = new SentRows(plan);
    for (Binding column : plan.columns()) {
      column.wouldChange("v").ifPresent(changes -> fitChecks.put(column, anyValueWhere(changes)));
    }
  }

  @Override
  public TableName table() {
    return plan.table().name();
  }

  @Override
  public int[] matchColumns() {
    return matchColumns;
  }

  @Override
  public boolean isKeyed() {
    return plan.key() != null;
  }

  @Override
  public boolean needsOrder() {
    return needsOrder;
  }

  @Override
  public void insert(List<Row> rows) {
    List<Row> sent = sending.of(rows);
    checkFit(sent, plan.columns());
    List<Row> written =
        writtenColumns.length == plan.source().columns().size()
            ? sent
            : sent.stream().map(row -> row.select(writtenColumns)).toList();
    if (session.write(plan.table(), true, open -> session.copy().insert(plan, written))
        != rows.size()) {
      throw new Rejection(Code.TARGET_REJECTED_ROW, "a trigger on the target dropped the row");
    }
  }

  @Override
  public int update(List<Update> set) {
    List<Row> identities = new ArrayList<>(set.size());
    List<Row> values = new ArrayList<>(set.size());
    for (Update update : set) {
      identities.add(update.identity());
      values.add(update.values());
    }
    BitSet kept = values.get(0).columnsThatAre(Row.ABSENT);
    if (isKeyed() && !set.get(0).moved()) {
      IntStream.of(matchColumns).forEach(kept::set);
    }
    List<Binding> changed = plan.columns().stream().filter(c -> !kept.get(c.index())).toList();
    List<Row> sentIdentities = sending.of(identities);
    List<Row> sentValues = sending.of(values);
    checkFit(sentValues, changed);
    Variant variant = variant(identities, changed);
    if (updates.size() > 64) {
      updates.clear();
    }
    int found =
        run(
            updates.computeIfAbsent(variant, statements::update),
            sentIdentities,
            sentValues,
            changed);
    if (found == 0
        && set.size() == 1
        && changed.stream().anyMatch(c -> c.target().alwaysIdentity())) {
      return run(statements.replace(variant), sentIdentities, sentValues, changed);
    }
    return found;
  }

  @Override
  public int delete(List<Row> identities) {
    return run(
        statements.delete(variant(identities, List.of())),
        sending.of(identities),
        List.of(),
        List.of());
  }

  @Override
  public Optional<Row> current(Row identity) {
    List<Row> rows = List.of(identity);
    String query = statements.select(variant(rows, List.of()));
    return session.write(
        plan.table(),
        isKeyed(),
        open -> {
          try (PreparedStatement statement = open.prepareStatement(query)) {
            ColumnArrays.bind(statement, 1, sending.of(rows), plan.match());
            ResultSet found = statement.executeQuery();
            return found.next() ? Optional.of(inSourceLayout(found)) : Optional.empty();
          }
        });
  }

  private Row inSourceLayout(ResultSet found) throws SQLException {
    RowBuilder row = new RowBuilder(64);
    for (int column = 0; column < plan.source().columns().size(); column++) {
      int place = Arrays.binarySearch(writtenColumns, column);
      String value = place < 0 ? null : found.getString(place + 1);
      if (value != null) {
        Binding read = plan.columns().get(place);
        row.text(ByteText.carriedIfPossible(value, read.targetKind(), read.source().type().kind()));
      } else {
        row.mark(place < 0 ? Row.ABSENT : Row.NULL);
      }
    }
    return row.build();
  }

  private Variant variant(List<Row> identities, List<Binding> set) {
    if (isKeyed()) {
      return new Variant(0, set, List.of());
    }
    BitSet withNulls = new BitSet();
    identities.forEach(row -> withNulls.or(row.columnsThatAre(Row.NULL)));
    return new Variant(
        plan.match().isEmpty() ? identities.size() : 0,
        set,
        plan.match().stream()
            .filter(c -> c.hasPlainEquality() && !withNulls.get(c.index()))
            .limit(MOST_NARROWING_COLUMNS)
            .toList());
  }

  private int run(String sql, List<Row> identities, List<Row> values, List<Binding> set) {
    return session.write(
        plan.table(),
        isKeyed(),
        open -> {
          try (PreparedStatement statement = open.prepareStatement(sql)) {
            ColumnArrays.bind(
                statement, ColumnArrays.bind(statement, 1, identities, plan.match()), values, set);
            if (!statement.execute()) {
              return statement.getUpdateCount();
            }
            ResultSet count = statement.getResultSet();
            return count.next() ? count.getInt(1) : 0;
          }
        });
  }

  private void checkFit(List<Row> rows, List<Binding> columns) {
    fitChecks.forEach(
        (column, query) -> {
          if (columns.contains(column)
              && session.write(plan.table(), true, open -> findsValue(open, query, rows, column))) {
            throw new Rejection(
                Code.VALUE_DOES_NOT_FIT,
                0,
                column.misfitState(),
                "it would be rounded, cut or changed as " + column.target().sizedType());
          }
        });
  }

  @Override
  public Optional<String> blame(Row values) {
    Optional<Binding> unsendable = sending.unsendable(values);
    if (unsendable.isPresent()) {
      return unsendable.map(column -> TableName.readable(column.target().name()));
    }
    List<Row> row = sending.of(List.of(values));
    for (Binding column : plan.columns()) {
      String query =
          fitChecks.getOrDefault(
              column,
              anyValueWhere(
                  Binding.cast("v", column.target().declaredType())
                      + "::text is null and v is not null"));
      if (values.lengthAt(values.field(column.index())) >= 0 && rejects(query, row, column)) {
        return Optional.of(TableName.readable(column.target().name()));
      }
    }
    return Optional.empty();
  }

  private boolean rejects(String query, List<Row> row, Binding column) {
    try {
      return session.write(plan.table(), true, open -> findsValue(open, query, row, column));
    } catch (Rejection rejection) {
      return true;
    } finally {
      session.rollback();
    }
  }

  private static String anyValueWhere(String condition) {
    return "select from (select unnest(?) as v) sent where " + condition + " limit 1";
  }

  private static boolean findsValue(Connection open, String query, List<Row> rows, Binding column)
      throws SQLException {
    try (PreparedStatement statement = open.prepareStatement(query)) {
      ColumnArrays.bind(statement, 1, rows, List.of(column));
      return statement.executeQuery().next();
    }
  }

  @Override
  public String describeKey(Row identity) {
    Row text = sending.text(identity);
    List<Binding> shown =
        (plan.match().isEmpty() ? plan.columns() : plan.match())
            .stream().limit(MOST_SHOWN_COLUMNS).toList();
    return "("
        + SetStatements.list(shown, column -> TableName.readable(column.target().name()))
        + ")=("
        + SetStatements.list(shown, column -> shown(text, text.field(column.index())))
        + ")";
  }

  private static String shown(Row text, int field) {
    int length = text.lengthAt(field);
    if (length < 0) {
      return "NULL";
    }
    String value =
        new String(
            text.data(), field + Integer.BYTES, Math.min(length, LONGEST_SHOWN_VALUE), UTF_8);
    return length > LONGEST_SHOWN_VALUE ? value + "..." : value;
  }
}
