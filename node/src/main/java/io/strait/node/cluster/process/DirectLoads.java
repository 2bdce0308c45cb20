package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.strait.config.InputException;
import io.strait.config.api.DirectLoad;
import io.strait.config.params.ReplicatParams;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.replication.trail.OneOffLoads;
import io.strait.node.replication.trail.Placement;
import io.strait.node.support.fault.Code;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Steering;
import io.strait.persistence.store.ParamStore;
import java.util.List;

/** Runs the replicat of an RMTTASK for its extract, which may be in another cluster. */
public final class DirectLoads {
  private final Services services;
  private final Processes processes;

  public DirectLoads(Services services, Processes processes) {
    this.services = services;
    this.processes = processes;
  }

  public static Group replicat(Catalog catalog, String name) {
    Group group = catalog.groups().get(name);
    if (group == null || !group.task() || group.kind() != Group.Kind.REPLICAT) {
      throw new InputException(
          "RMTTASK names %s, which is no replicat task; first ADD REPLICAT %s, SPECIALRUN"
              .formatted(name, name));
    }
    return group;
  }

  /** Only the writer of the replicat's trail may ask. */
  public DirectLoad serve(DirectLoad.Request request, String trail, String writer) {
    Catalog catalog = services.catalog().read();
    if (!OneOffLoads.isDirect(trail) || !writer.equals(catalog.trailOrNew(trail).writer())) {
      throw new InputException(writer + " is not loading through " + trail + "; START it again");
    }
    String name = OneOffLoads.replicatOf(trail);
    DirectLoad.Step step = request.step();
    long ticket = request.ticket();

    if (step == DirectLoad.Step.END && !catalog.groups().containsKey(writer)) {
      services.catalog().propose(new CatalogEvent.TrailsLeft(writer, List.of()));
    }
    Group replicat = replicat(catalog, name);
    if (step == DirectLoad.Step.BEGIN) {
      return standing(begin(catalog, replicat, trail, writer));
    }
    if (!replicat.reads(trail) || requireNonNull(replicat.placement()).id() != ticket) {
      return new DirectLoad(DirectLoad.State.FAILED, ticket, 0, "It was started for another load.");
    }
    if (step == DirectLoad.Step.END && !processes.inspectPatiently(replicat).isIdle()) {
      services.catalog().propose(new CatalogEvent.Ordered(name, replicat.order().stop()));
      services.report(name, "Stopped, since " + writer + " gave up the load.");
    }
    return standing(replicat);
  }

  private Group begin(Catalog catalog, Group replicat, String trail, String writer) {
    if (!replicat.reads(trail) && !processes.inspectPatiently(replicat).isIdle()) {
      throw new InputException(replicat + " is applying a file; wait for it, then START again");
    }
    String name = replicat.name();
    ParamStore.Stored file = services.files().forStart(name);
    String connection =
        Replicat.connection(
            services, catalog, file, services.files().parse(file, ReplicatParams.class));
    Group.Order order = replicat.order().start(file.version(), connection, Steering.NONE);

    Placement place = new Placement(trail, services.trails().extent(trail).last(), order.number());
    Group started =
        services.catalog().propose(new CatalogEvent.TaskOrdered(name, order, place)).group(name);
    services.report(
        name, "Started by " + writer + ", with version " + file.version() + " of its parameters.");
    return started;
  }

  private DirectLoad standing(Group replicat) {
    ProcessReport report = processes.inspectPatiently(replicat);
    Placement place = requireNonNull(replicat.placement());
    DirectLoad.State state = stateOf(replicat, report);
    return new DirectLoad(
        state,
        place.id(),
        services.trails().extent(place.trail()).bytes(),
        state == DirectLoad.State.FAILED
            ? requireNonNullElse(report.error(), "It was stopped.")
            : report.error());
  }

  private static DirectLoad.State stateOf(Group replicat, ProcessReport report) {
    if (report.hasFinished(replicat)) {
      return DirectLoad.State.DONE;
    } else if (report.order() < replicat.order().number() || report.phase() == Phase.STARTING) {
      return DirectLoad.State.STARTING;
    } else if (report.isIdle()) {
      return DirectLoad.State.FAILED;
    } else if (report.error() == null) {
      return DirectLoad.State.APPLYING;
    }
    return report.error().startsWith(Code.LOAD_BROKEN_OFF.name())
        ? DirectLoad.State.BROKEN_OFF
        : DirectLoad.State.STARTING;
  }
}
