package io.strait.node.cluster.catalog;

import io.strait.config.InputException;
import io.strait.node.replication.trail.Placement;
import io.strait.node.support.run.Steering;
import io.strait.persistence.change.Position;
import io.strait.persistence.format.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator's events. Applying one a second time changes nothing, so a proposal whose answer
 * was lost in a failover can be made again.
 */
public sealed interface CatalogEvent extends Wire {
  /** The catalog after this event. Throws {@link InputException} if the event cannot be. */
  Catalog applyTo(Catalog catalog);

  record ConnectionSaved(StoredConnection connection, boolean replaces) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      StoredConnection existing = catalog.connections().get(connection.name());
      if (existing != null && !replaces && !existing.equals(connection)) {
        throw new InputException(
            "connection " + connection.name() + " exists; change it with ALTER CONNECTION");
      }
      return catalog.withConnection(connection.name(), connection);
    }
  }

  record ConnectionDeleted(String name) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      for (Group group : catalog.groups().values()) {
        if (name.equals(group.order().connection())) {
          throw new InputException(group + " uses connection " + name + "; DELETE it first");
        }
      }
      return catalog.withConnection(name, null);
    }
  }

  record GroupAdded(Group group) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      Group existing = catalog.groups().get(group.name());
      if (existing != null && existing.addedAt() != group.addedAt()) {
        throw new InputException(existing + " exists; DELETE it first, or choose another name");
      }
      return existing != null ? catalog : catalog.withGroup(group.name(), group).withPlace(group);
    }
  }

  record CaptureRegistered(String name, String capture, Position start) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      Group group = catalog.group(name);
      return capture.equals(group.capture())
          ? catalog.withGroup(name, group.registeredAt(start))
          : catalog;
    }
  }

  record ReaderMoved(String name, Placement to, @Nullable String loads) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      Group moved = catalog.stoppedGroup(name).movedTo(to, loads);
      return catalog.withGroup(name, moved).withPlace(moved);
    }
  }

  record Ordered(String name, Group.Order order) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      Group group = catalog.group(name);
      if (order.run() && order.connection() != null) {
        catalog.connection(order.connection());
      }
      return order.isLaterThan(group.order())
          ? catalog.withGroup(name, group.with(order))
          : catalog;
    }
  }

  /** A replicat task is placed anew with each START. */
  record TaskOrdered(String name, Group.Order order, Placement at) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      if (!order.isLaterThan(catalog.group(name).order())) {
        return catalog;
      }
      Group moved = new Ordered(name, order).applyTo(catalog).group(name).movedTo(at, null);
      return catalog.withGroup(name, moved).withPlace(moved);
    }
  }

  /** The requests up to {@code taken} are forgotten. */
  record ReloadAsked(String name, Steering.Reload reload, long taken) implements CatalogEvent {
    private static final int MOST_WAITING = 100;

    @Override
    public Catalog applyTo(Catalog catalog) {
      Group group = catalog.group(name);
      Group.Order order = group.order();
      List<Steering.Reload> waiting =
          new ArrayList<>(order.steering().withoutReloadsThrough(taken).reloads());
      if (waiting.contains(reload)) {
        return catalog;
      } else if (order.steering().lastReload() >= reload.id()) {
        throw new InputException("another RELOAD of " + name + " came between; try again");
      } else if (waiting.size() == MOST_WAITING) {
        throw new InputException(
            group + " has " + MOST_WAITING + " RELOADs waiting; START it first");
      }
      waiting.add(reload);
      return catalog.withGroup(
          name, group.withOrder(order.with(List.copyOf(waiting), order.revision() + 1)));
    }
  }

  record CaptureDeferred(String name, long fromMicros) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      return catalog.withGroup(name, catalog.stoppedGroup(name).deferredTo(fromMicros));
    }
  }

  record GroupDeleted(String name, long addedAt) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      Group group = catalog.groups().get(name);
      if (group == null || group.addedAt() != addedAt) {
        return catalog;
      }
      catalog.stoppedGroup(name);
      return new TrailsLeft(name, List.of()).applyTo(catalog).withGroup(name, null);
    }
  }

  record TrailClaimed(String trail, String writer) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      Trail known = catalog.trailOrNew(trail);
      if (known.writer() != null && !known.writer().equals(writer)) {
        throw new InputException(
            "trail "
                + trail
                + " is written by "
                + known.writer()
                + "; give "
                + writer
                + " a trail of its own");
      }
      Catalog claimed = catalog.withTrail(trail, new Trail(trail, writer, known.purgedThrough()));
      Group group = claimed.groups().get(writer);
      if (group != null && claimed.upstreamOf(group).contains(group)) {
        throw new InputException(
            group + " would feed the trail that it reads; give it another trail to write");
      }
      return claimed;
    }
  }

  /** A process no longer writes any trail but these. */
  record TrailsLeft(String writer, List<String> kept) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      Catalog left = catalog;
      for (Trail trail : catalog.trailsWrittenBy(writer)) {
        if (!kept.contains(trail.name())) {
          left = left.withTrail(trail.name(), new Trail(trail.name(), null, trail.purgedThrough()));
        }
      }
      return left;
    }
  }

  record TrailPurged(String trail, long through) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      Trail known = catalog.trails().get(trail);
      return known == null || known.purgedThrough() >= through
          ? catalog
          : catalog.withTrail(trail, new Trail(trail, known.writer(), through));
    }
  }

  record TrailDeleted(String trail) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      Optional<Group> user =
          catalog.readersOf(trail).stream().findFirst().or(() -> catalog.writerOf(trail));
      if (user.isPresent()) {
        throw new InputException(user.get() + " uses trail " + trail + "; DELETE it first");
      }
      return catalog.withTrail(trail, null);
    }
  }

  /** The other nodes of the cluster that RMTHOST names one of, for when that one is down. */
  record RemoteNodesSeen(String remoteHost, List<String> nodes) implements CatalogEvent {
    @Override
    public Catalog applyTo(Catalog catalog) {
      return catalog.withRemoteNodes(remoteHost, nodes);
    }
  }
}
