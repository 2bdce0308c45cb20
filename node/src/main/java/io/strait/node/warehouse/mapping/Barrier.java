package io.strait.node.warehouse.mapping;

import io.strait.node.spi.warehouse.Warehouse;
import java.util.UUID;

/** A request for a pass that begins after it was made. */
public final class Barrier implements AutoCloseable {
  private final Warehouse db;
  private final Waits waits;
  private final Waits.Wait wait;

  /** {@code whole} asks for all rows to be computed. */
  Barrier(Warehouse db, OwnNames names, boolean whole) {
    this.db = db;
    wait = new Waits.Wait(UUID.randomUUID().toString(), whole);
    try {
      waits = new Waits(db, names);
      waits.add(wait);

      db.commit();
    } catch (RuntimeException e) {
      db.close();
      throw e;
    }
  }

  public boolean hasPassed() {
    boolean passed = !waits.all().contains(wait);
    db.rollback();
    return passed;
  }

  @Override
  public void close() {
    db.close();
  }
}
