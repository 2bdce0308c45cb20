package io.strait.node.catalog;

import static java.util.Objects.requireNonNull;

import io.strait.config.names.Groups;
import io.strait.node.run.Placement;
import io.strait.node.run.Progress;
import io.strait.persistence.change.Position;
import io.strait.persistence.format.Wire;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A process as the operator has set it up.
 *
 * @param addedAt milliseconds since 1970; tells it from an earlier process of the same name
 * @param order what it was last told to do
 * @param capture an extract's own; for a replicat, the capture whose tables it is to load, if any
 * @param registeredAt where an extract's capture begins; null until the source has it
 * @param placement where a pump or a replicat reads
 */
public record Group(
    String name,
    Kind kind,
    long addedAt,
    Order order,
    @Nullable String capture,
    @Nullable Position registeredAt,
    @Nullable Placement placement)
    implements Wire {

  public enum Kind {
    EXTRACT,
    PUMP,
    REPLICAT
  }

  /**
   * A START or a STOP.
   *
   * @param number grows with each order, so that a process can tell a new one from a repeat
   * @param paramsVersion fixed at START, so that a failover never picks up an edit; 0 for none yet
   * @param connection the database that those parameters name
   */
  public record Order(long number, boolean run, int paramsVersion, @Nullable String connection)
      implements Wire {
    /** The clock keeps numbers growing when the journal has been restored from a backup. */
    public Order next(boolean run, int paramsVersion, @Nullable String connection) {
      return new Order(
          Math.max(number + 1, System.currentTimeMillis()), run, paramsVersion, connection);
    }

    /** By only one, so that it gives way to any order that an operator has given meanwhile. */
    public Order restart() {
      return new Order(number + 1, true, paramsVersion, connection);
    }

    public Order stop() {
      return next(false, paramsVersion, connection);
    }
  }

  public static Group extract(String name, String connection) {
    String capture =
        "strait_"
            + name.replaceAll("[^a-z0-9]", "_")
            + "_"
            + HexFormat.of().toHexDigits(new SecureRandom().nextInt());
    return new Group(
        name,
        Kind.EXTRACT,
        System.currentTimeMillis(),
        new Order(0, false, 0, connection),
        capture,
        null,
        null);
  }

  public static Group reader(String name, Kind kind, Placement placement, @Nullable String loads) {
    return new Group(
        name,
        kind,
        System.currentTimeMillis(),
        new Order(0, false, 0, null),
        loads,
        null,
        placement);
  }

  /** The name of its actor, and of that actor's events in the journal. */
  public String entityId() {
    return kind.name().toLowerCase(Locale.ROOT) + "." + name + "." + addedAt;
  }

  public boolean isIn(Groups groups) {
    return groups.matches(kind == Kind.REPLICAT ? Groups.Type.REPLICAT : Groups.Type.EXTRACT, name);
  }

  public boolean reads(String trail) {
    return placement != null && placement.trail().equals(trail);
  }

  /** The first event that a reader may still need, given what it last reported. */
  public long needsFrom(@Nullable Progress progress) {
    Placement place = requireNonNull(placement);
    return progress != null && progress.placement() == place.id() && progress.event() > 0
        ? progress.event()
        : place.startEvent();
  }

  Group with(Order next) {
    return new Group(name, kind, addedAt, next, capture, registeredAt, placement);
  }

  Group registeredAt(Position start) {
    return new Group(name, kind, addedAt, order, capture, start, placement);
  }

  Group movedTo(Placement next, @Nullable String loads) {
    return new Group(name, kind, addedAt, order, loads, registeredAt, next);
  }

  @Override
  public String toString() {
    return (kind == Kind.REPLICAT ? "REPLICAT " : "EXTRACT ") + name;
  }
}
