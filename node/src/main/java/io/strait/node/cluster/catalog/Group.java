package io.strait.node.cluster.catalog;

import static java.util.Objects.requireNonNull;

import io.strait.config.names.Groups;
import io.strait.node.replication.trail.Placement;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.Position;
import io.strait.persistence.format.Wire;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A process as the operator has set it up.
 *
 * @param addedAt milliseconds since 1970; tells it from an earlier process of the same name
 * @param order what it was last told to do
 * @param capture an extract's own; for a replicat, the capture whose tables it is to load, if any
 * @param registeredAt where an extract's capture begins; null until the source has it
 * @param placement where a pump or a replicat reads; for a task, null until it is known
 * @param task SOURCEISTABLE or SPECIALRUN: it runs once for each START, and has no capture
 * @param fromMicros an extract skips what was committed before this time
 */
public record Group(
    String name,
    Kind kind,
    long addedAt,
    Order order,
    @Nullable String capture,
    @Nullable Position registeredAt,
    @Nullable Placement placement,
    boolean task,
    long fromMicros)
    implements Wire {

  public enum Kind {
    EXTRACT,
    PUMP,
    REPLICAT,
    MAPPING,
    PLAN
  }

  /**
   * A START or a STOP.
   *
   * @param number grows with each order, so that a process can tell a new one from a repeat
   * @param paramsVersion fixed at START, so that a failover never picks up an edit; 0 for none yet
   * @param connection the database that those parameters name
   * @param revision grows when the steering changes while the order stands
   * @param abrupt a STOP that does not wait for the batch in hand
   * @param request the id of the command that gave it, which a client may send twice
   */
  public record Order(
      long number,
      boolean run,
      int paramsVersion,
      @Nullable String connection,
      Steering steering,
      long revision,
      boolean abrupt,
      @Nullable String request)
      implements Wire {
    static Order none(@Nullable String connection) {
      return new Order(0, false, 0, connection, Steering.NONE, 0, false, null);
    }

    public Order start(int paramsVersion, @Nullable String connection, Steering steering) {
      return new Order(after(number), true, paramsVersion, connection, steering, 0, false, null);
    }

    /** By only one, so that it gives way to any order that an operator has given meanwhile. */
    public Order restart() {
      return new Order(number + 1, true, paramsVersion, connection, steering, 0, false, null);
    }

    public Order stop() {
      return stop(false);
    }

    public Order stop(boolean abrupt) {
      return new Order(
          after(number), false, paramsVersion, connection, Steering.NONE, 0, abrupt, null);
    }

    public Order handlingCollisions(boolean on) {
      Steering next = new Steering(steering.skip(), steering.fromCsn(), on);
      return new Order(
          number, run, paramsVersion, connection, next, after(revision), abrupt, request);
    }

    Order with(List<Steering.Reload> reloads, long laterRevision) {
      return new Order(
          number,
          run,
          paramsVersion,
          connection,
          steering.with(reloads),
          laterRevision,
          abrupt,
          request);
    }

    public Order givenBy(@Nullable String id) {
      return new Order(number, run, paramsVersion, connection, steering, revision, abrupt, id);
    }

    public boolean isLaterThan(Order other) {
      return number == other.number ? revision > other.revision : number > other.number;
    }

    /** The clock keeps numbers growing when the journal has been restored from a backup. */
    private static long after(long last) {
      return Math.max(last + 1, System.currentTimeMillis());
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
        Order.none(connection),
        capture,
        null,
        null,
        false,
        0);
  }

  public static Group reader(String name, Kind kind, Placement placement, @Nullable String loads) {
    return new Group(
        name, kind, System.currentTimeMillis(), Order.none(null), loads, null, placement, false, 0);
  }

  public static Group task(String name, Kind kind, @Nullable Placement placement) {
    return new Group(
        name, kind, System.currentTimeMillis(), Order.none(null), null, null, placement, true, 0);
  }

  /** A mapping or a load plan. */
  public static Group withoutTrail(String name, Kind kind) {
    return new Group(
        name, kind, System.currentTimeMillis(), Order.none(null), null, null, null, false, 0);
  }

  /** Changes whenever one of them is started or stopped. */
  public static String ordersOf(List<Group> groups) {
    return groups.stream()
        .map(group -> group.name() + " " + group.order().number())
        .toList()
        .toString();
  }

  /** Whether it reads a source's log. */
  public boolean captures() {
    return kind == Kind.EXTRACT && !task;
  }

  /** The name of its actor, and of that actor's events in the journal. */
  public String entityId() {
    return kind.name().toLowerCase(Locale.ROOT) + "." + name + "." + addedAt;
  }

  public boolean isIn(Groups groups) {
    return groups.matches(type(), name);
  }

  /** As commands have it, to which a pump is an extract. */
  public Groups.Type type() {
    return kind == Kind.PUMP ? Groups.Type.EXTRACT : Groups.Type.valueOf(kind.name());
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

  /** RELOAD requests outlast orders. */
  Group with(Order next) {
    return withOrder(next.with(order.steering().reloads(), next.revision()));
  }

  public Group withOrder(Order next) {
    return new Group(name, kind, addedAt, next, capture, registeredAt, placement, task, fromMicros);
  }

  Group registeredAt(Position start) {
    return new Group(name, kind, addedAt, order, capture, start, placement, task, fromMicros);
  }

  Group deferredTo(long micros) {
    return new Group(name, kind, addedAt, order, capture, registeredAt, placement, task, micros);
  }

  Group movedTo(Placement next, @Nullable String loads) {
    return new Group(name, kind, addedAt, order, loads, registeredAt, next, task, fromMicros);
  }

  @Override
  public String toString() {
    return type() + " " + name;
  }
}
