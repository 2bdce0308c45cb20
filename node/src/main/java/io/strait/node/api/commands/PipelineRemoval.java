package io.strait.node.api.commands;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.names.NamePattern;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.catalog.StoredConnection;
import io.strait.node.cluster.catalog.Trail;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Services;
import io.strait.node.cluster.process.TargetWriters;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.run.Scope;
import java.util.List;
import java.util.stream.Stream;

/**
 * DELETE PIPELINE. Each step is skipped if it has been done, so the command given again does what
 * is left.
 */
final class PipelineRemoval {
  private final Incarnation.Joined node;
  private final Services services;
  private final String name;
  private final boolean force;
  private final Results results = new Results();

  PipelineRemoval(Incarnation.Joined node, String name, boolean force) {
    this.node = node;
    this.name = name;
    this.force = force;
    services = node.services();
  }

  Reply run() throws InterruptedException {
    Catalog catalog = services.catalog().read();
    List<Group> processes = catalog.pipeline(name);
    List<String> connections =
        Stream.of(name + Catalog.PIPELINE_SOURCE, Pipeline.targetConnectionOf(name))
            .filter(catalog.connections()::containsKey)
            .toList();
    if (processes.isEmpty() && connections.isEmpty()) {
      throw new InputException("there is no pipeline " + name + "; INFO ALL lists the processes");
    }
    refuseOtherReaders(catalog, processes);
    new Control(node).stop(processes, new Results());
    Setup setup = new Setup(node);
    processes.forEach(
        process ->
            setup.delete(
                services.catalog().read(),
                services.catalog().read().group(process.name()),
                force,
                results));
    if (catalog.trails().containsKey(name) && services.catalog().read().writerOf(name).isEmpty()) {
      setup.deleteTrails(NamePattern.exactly(name));
    }
    forgetOnTarget(catalog);
    Pipeline.processesOf(name).stream()
        .filter(each -> !services.catalog().read().groups().containsKey(each))
        .forEach(services.params()::delete);
    connections.forEach(this::deleteUnlessUsed);
    results.say("Pipeline " + name + " deleted. The tables and their rows stay.");
    return results.reply();
  }

  private void refuseOtherReaders(Catalog catalog, List<Group> processes) {
    Stream.concat(
            Stream.of(name),
            catalog.trailsWrittenBy(name + Catalog.PIPELINE_EXTRACT).stream().map(Trail::name))
        .flatMap(trail -> catalog.readersOf(trail).stream())
        .filter(reader -> !processes.contains(reader))
        .findFirst()
        .ifPresent(
            reader -> {
              throw new InputException(
                  reader
                      + " reads the pipeline's changes too; DELETE it first, or keep the extract and DELETE only "
                      + name
                      + Catalog.PIPELINE_REPLICAT);
            });
  }

  private void forgetOnTarget(Catalog catalog) {
    StoredConnection connection = catalog.connections().get(Pipeline.targetConnectionOf(name));
    String replicat = name + Catalog.PIPELINE_REPLICAT;
    if (connection == null || services.catalog().read().groups().containsKey(replicat)) {
      return;
    }
    Endpoint endpoint = connection.open(services.vault());
    try {
      for (String claimant : List.of(replicat + TargetWriters.REPAIRING, replicat)) {
        Access access =
            new Access(endpoint, new Owner(services.clusterId(), claimant, 0), new Scope());
        try (TargetDatabase target = Connectors.of(endpoint).openTargetDatabase(access)) {
          target.forgetReplicat();
        }
      }
    } catch (Fault fault) {
      if (!force) {
        throw new InputException(
            fault.getMessage()
                + " The pipeline's checkpoint would stay on the target; try again, or add FORCE.");
      }
      results.say("The pipeline's checkpoint stays on the target: " + fault.getMessage());
    }
  }

  private void deleteUnlessUsed(String connection) {
    try {
      services.catalog().propose(new CatalogEvent.ConnectionDeleted(connection));
    } catch (InputException inUse) {
      results.say("Connection " + connection + " stays: " + inUse.getMessage() + ".");
    }
  }
}
