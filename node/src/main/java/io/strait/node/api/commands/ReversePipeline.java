package io.strait.node.api.commands;

import static java.util.Objects.requireNonNull;

import io.strait.config.InputException;
import io.strait.config.api.Reply;
import io.strait.config.names.NamePattern;
import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.CatalogEvent;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.cluster.membership.Incarnation;
import io.strait.node.cluster.process.Services;
import io.strait.node.replication.cutover.Reversal;
import io.strait.node.replication.cutover.ReverseReplication;
import io.strait.node.replication.trail.Placement;
import io.strait.node.spi.Connectors;
import io.strait.node.spi.apply.TargetDatabase;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.run.Scope;
import io.strait.persistence.change.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pipeline that CUTOVER's REVERSE makes. Its replicat loads nothing. */
final class ReversePipeline implements ReverseReplication {
  /** In the order of each of its processes, until that is started. */
  private static final String UNFINISHED = "reverse";

  private final Incarnation.Joined node;
  private final Services services;
  private final String name;
  private final Endpoint from;
  private final Endpoint to;

  ReversePipeline(Incarnation.Joined node, String name, Endpoint from, Endpoint to) {
    this.node = node;
    this.name = name;
    this.from = from;
    this.to = to;
    services = node.services();
  }

  @Override
  public void check(Reversal reversal) {
    Pipeline pipeline = pipeline(reversal);
    Catalog catalog = services.catalog().read();
    for (Group group : catalog.groups().values()) {
      String connection = group.order().connection();
      if (pipeline.sourceConnection().equals(connection)
          || pipeline.targetConnection().equals(connection)) {
        throw taken(group + " uses connection " + connection);
      }
    }
    Results results = new Results();
    Access access =
        new Access(to, new Owner(services.clusterId(), pipeline.replicat(), 0), new Scope());
    try (SourceDatabase source = services.openSource(from);
        TargetDatabase target = Connectors.of(to).openTargetDatabase(access)) {
      List<TableName> tables =
          source.tables(pipeline.selection()).stream().map(SourceView.Candidate::name).toList();
      results.weigh("target, as the way back's source", source.check(tables, true));
      results.weigh("source, as the way back's target", target.check(reversal.written()));
    }
    if (results.reply() instanceof Reply.Failure failure) {
      throw new InputException("there can be no way back yet.\n" + failure.error());
    }
  }

  /**
   * The replicat's place is one that was chosen, so no checkpoint of an earlier namesake counts.
   */
  @Override
  public void register(Reversal reversal) {
    Pipeline pipeline = pipeline(reversal);
    services.catalog().propose(pipeline.connectionsSaved(services.vault()));
    services
        .params()
        .save(
            Map.of(
                pipeline.extract(),
                pipeline.extractParams(reversal.selection()) + withoutComputed(reversal),
                pipeline.replicat(),
                pipeline.replicatParams(
                    reversal.selection(), table -> requireNonNull(reversal.maps().get(table)))));
    try (SourceDatabase source = services.openSource(from)) {
      new Setup(node)
          .addExtract(
              unfinished(Group.extract(pipeline.extract(), pipeline.sourceConnection())),
              source,
              pipeline.selection(),
              new Results());
    }
    Placement start = new Placement(name, 1, System.currentTimeMillis());
    services
        .catalog()
        .propose(
            List.of(
                new CatalogEvent.TrailClaimed(name, pipeline.extract()),
                new CatalogEvent.GroupAdded(
                    unfinished(
                        Group.reader(pipeline.replicat(), Group.Kind.REPLICAT, start, null)))));
  }

  private static String withoutComputed(Reversal reversal) {
    return reversal.computed().entrySet().stream()
        .map(
            table ->
                table.getValue().stream()
                    .map(name -> NamePattern.exactly(name).toString())
                    .collect(
                        Collectors.joining(
                            ", ",
                            "TABLE " + Selection.exactly(table.getKey()) + ", COLSEXCEPT (",
                            ");\n")))
        .collect(Collectors.joining());
  }

  private static Group unfinished(Group group) {
    return group.withOrder(group.order().givenBy(UNFINISHED));
  }

  @Override
  public void discard() {
    Catalog catalog = services.catalog().read();
    List<Group> own = groups(catalog);
    boolean hasTrail = catalog.trails().containsKey(name);
    if ((hasTrail && own.isEmpty())
        || own.stream().anyMatch(group -> !UNFINISHED.equals(group.order().request()))) {
      throw taken(own.isEmpty() ? "a trail has that name" : own.get(0) + " exists");
    }
    Setup setup = new Setup(node);
    own.forEach(group -> setup.delete(catalog, group, false, new Results()));
    if (hasTrail) {
      setup.deleteTrails(NamePattern.exactly(name));
    }
  }

  boolean hasStarted() {
    return groups(services.catalog().read()).stream()
        .anyMatch(group -> !UNFINISHED.equals(group.order().request()));
  }

  void start(Results results) {
    new Control(node)
        .order(groups(services.catalog().read()), results)
        .forEach(group -> results.say(group + " started."));
  }

  private List<Group> groups(Catalog catalog) {
    return Pipeline.processesOf(name).stream()
        .flatMap(each -> Stream.ofNullable(catalog.groups().get(each)))
        .toList();
  }

  private Pipeline pipeline(Reversal reversal) {
    return new Pipeline(name, from, to, reversal.selection(), PipelineOptions.NONE);
  }

  private InputException taken(String reason) {
    return new InputException(
        "the way back cannot be called " + name + ": " + reason + "; choose another name");
  }
}
