package io.strait.node.connector.iceberg;

import io.strait.config.props.IcebergProps;
import io.strait.node.connector.handler.Change;
import io.strait.node.connector.handler.DeliveryState;
import io.strait.node.connector.handler.Handler;
import io.strait.node.connector.handler.Shape;
import io.strait.node.spi.apply.HandlerSetup;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.TableName;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.slf4j.LoggerFactory;

/**
 * The {@code iceberg} handler. Iceberg commits one table at a time, so the changes of all tables
 * are first stored as a {@link Publication}, which one commit to {@link Checkpoints} decides.
 *
 * <p>Invariant: each table takes each decided publication once, and says so in the same commit. So
 * any run may finish one, even a run that has been fenced since.
 */
final class IcebergHandler implements Handler {
  private final IcebergProps props;
  private final HandlerSetup setup;
  private final Warehouse warehouse;
  private final Catalogs catalog;
  private final Checkpoints checkpoints;
  private final Backlog backlog;
  private final Map<Shape, ChangeEncoder> intakes = new java.util.WeakHashMap<>();
  private final Set<TableName> inspected = new HashSet<>();
  private Set<TableName> published = Set.of();
  private boolean hasUncommitted;
  private OptionalLong waitingSince = OptionalLong.empty();

  IcebergHandler(IcebergProps props, HandlerSetup setup) {
    this.props = props;
    this.setup = setup;
    warehouse = new Warehouse(props.hadoop(), setup.scope());
    catalog = new Catalogs(props, setup, warehouse);
    checkpoints = new Checkpoints(catalog, warehouse, setup.owner());
    backlog = new Backlog(checkpoints::newFile);
  }

  @Override
  public DeliveryState claim() {
    try {
      Publication last = checkpoints.claim();
      if (checkpoints.hasFilesOf(last)) {
        finish(last, true);
      }
      checkpoints.sweep();
      published = last.state().written().keySet();
      setup
          .notes()
          .accept(
              "Tables are written to " + catalog + ", and the checkpoint to " + checkpoints + ".");
      return last.state();
    } catch (IOException | RuntimeException failure) {
      throw fault(failure);
    }
  }

  @Override
  public void check(Change change) {
    var unused = intake(change.shape()).take(change);
  }

  @Override
  public void write(Change change) {
    ChangeEncoder intake = intake(change.shape());
    add(change.shape().table(), intake.columns(), intake.take(change));
  }

  @Override
  public void shape(Shape shape, List<Alteration> alterations) {
    if (!props.appendOnly()) {
      alterations.forEach(alteration -> ChangeEncoder.checkDefault(shape, alteration));
    }
    PendingChange.Columns columns = intake(shape).columns();
    add(shape.table(), columns, new PendingChange.Columns(columns.definition(), alterations));
  }

  @Override
  public void commit() {
    backlog.commit();
    if (hasUncommitted && waitingSince.isEmpty()) {
      waitingSince = OptionalLong.of(System.nanoTime());
    }
    hasUncommitted = false;
  }

  @Override
  public void rollback() {
    hasUncommitted = false;
    try {
      backlog.rollback().forEach(warehouse::deleteFile);
    } catch (RuntimeException failure) {
      throw fault(failure);
    }
  }

  @Override
  public boolean isDue() {
    return waitingSince.isPresent()
        && (backlog.hasOverflowed()
            || System.nanoTime() - waitingSince.getAsLong() >= props.commitInterval().toNanos());
  }

  @Override
  public void publish(DeliveryState state) {
    try {
      finish(checkpoints.decide(state, backlog.drain()), false);
      published = state.written().keySet();
      waitingSince = OptionalLong.empty();
    } catch (IOException | RuntimeException failure) {
      throw fault(failure);
    }
  }

  @Override
  public void close() {
    try (warehouse;
        catalog;
        backlog) {
      intakes.clear();
    } catch (IOException failure) {
      LoggerFactory.getLogger(IcebergHandler.class).debug("The next owner will clear up", failure);
    }
  }

  private void finish(Publication publication, boolean resumed) throws IOException {
    var committer = new TableCommitter(catalog, checkpoints.writer(), publication, setup.notes());
    for (TableName table : publication.tables().keySet()) {
      if (committer.commit(table, resumed) && published.contains(table)) {
        setup
            .notes()
            .accept(
                "Table "
                    + table
                    + " was gone from the catalog, and has been made anew. RELOAD it for its earlier rows.");
      }
    }
    publication.files().forEach(warehouse::deleteFile);
  }

  private void add(TableName table, PendingChange.Columns columns, PendingChange entry) {
    try {
      // What has been decided cannot be taken back, so a table in the way is looked for now.
      if (inspected.add(table)) {
        catalog.find(table);
      }
      backlog.add(table, columns, entry);
      hasUncommitted = true;
    } catch (IOException | RuntimeException failure) {
      throw fault(failure);
    }
  }

  private ChangeEncoder intake(Shape shape) {
    return intakes.computeIfAbsent(shape, each -> new ChangeEncoder(each, props.appendOnly()));
  }

  private RuntimeException fault(Exception failure) {
    return IcebergFaults.of(failure, catalog.toString());
  }
}
