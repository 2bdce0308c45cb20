package io.strait.node.cluster.process;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.cluster.catalog.Catalog;
import io.strait.node.cluster.catalog.Group;
import io.strait.node.replication.remote.Site;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.SourceView;
import io.strait.node.spi.cutover.CutoverSource;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.run.Gauge;
import io.strait.node.support.run.Phase;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Scope;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What an extract or a pump tells the site to which it sends one of its trails. */
record SendingSite(
    Services services,
    Processes processes,
    Catalog catalog,
    Group sender,
    SourcePath path,
    Upstream.Stage stage,
    Gauge gauge)
    implements Site {
  @Override
  public String capture() {
    return path.capture();
  }

  @Override
  public Selection selection() {
    return path.selection();
  }

  @Override
  public Upstream upstream(Scope scope) {
    return path.upstream(scope)
        .followedBy(stage, () -> requireNonNullElse(gauge.read().progress(), Progress.NONE).csn());
  }

  @Override
  public SourceView openSource(Scope scope) {
    return path.open(scope);
  }

  @Override
  public CutoverSource openCutover(Scope scope) {
    return path.openCutover(scope);
  }

  @Override
  public Mark mark(Scope scope) {
    return path.mark(scope);
  }

  @Override
  public Standing standing(Scope scope) {
    Standing further = path.standingElsewhere(scope);
    List<Group> chain = catalog.chainOf(sender);
    Map<String, ProcessReport> reports = processes.inspect(chain);
    Optional<String> halted =
        chain.stream()
            .flatMap(
                group ->
                    Stream.ofNullable(reports.get(group.name()))
                        .filter(ProcessReport::isIdle)
                        .map(
                            report ->
                                group
                                    + " of cluster "
                                    + services.clusterId()
                                    + (report.phase() == Phase.ABENDED
                                        ? " has abended; INFO there says why"
                                        : " is stopped; START it there first")))
            .findFirst();
    return new Standing(halted.orElse(further.halted()), Group.ordersOf(chain) + further.history());
  }
}
