package io.strait.node.simulation;

import io.strait.config.params.ExtractParams;
import io.strait.config.params.Params;
import io.strait.config.params.ParamsParser;
import io.strait.config.params.ReplicatParams;
import io.strait.node.connector.memory.MemoryDatabase;
import io.strait.node.connector.memory.MemorySource;
import io.strait.node.connector.memory.MemoryTarget;
import io.strait.node.connector.memory.MemoryTargetDatabase;
import io.strait.node.replication.extract.CaptureLoop;
import io.strait.node.replication.load.Loader;
import io.strait.node.replication.load.TableOrigins;
import io.strait.node.replication.pump.PumpLoop;
import io.strait.node.replication.replicat.ApplyLoop;
import io.strait.node.replication.replicat.Halts;
import io.strait.node.replication.trail.Placement;
import io.strait.node.replication.transform.HiddenColumns;
import io.strait.node.replication.transform.TableMap;
import io.strait.node.replication.transform.Upstream;
import io.strait.node.spi.capture.SourceDatabase;
import io.strait.node.spi.connection.Access;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.spi.connection.Owner;
import io.strait.node.spi.table.Selection;
import io.strait.node.support.run.Progress;
import io.strait.node.support.run.Run;
import io.strait.node.support.run.Scope;
import io.strait.persistence.change.Position;
import io.strait.persistence.trail.TrailAppender;
import io.strait.persistence.trail.TrailReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** One source with its extract, perhaps a pump, and its replicat, wired as the node wires them. */
final class SimulatedPipeline {
  private static final Map<String, Params> PARSED = new ConcurrentHashMap<>();
  private static final String TABLES = "GETTRUNCATES\nDDL INCLUDE MAPPED\nTABLE shop.*;\n";

  final String site;
  final MemoryDatabase source;
  final Workload workload;
  final SimulatedProcess replicat;
  final List<SimulatedProcess> processes = new ArrayList<>();

  /** The trail that each process but the first reads. */
  final List<String> trails = new ArrayList<>();

  private final Simulation world;
  private final List<Upstream.Stage> stages = new ArrayList<>();
  private final TableOrigins origins = new MemoryOrigins();
  private final boolean loads;
  private final int loadSessions;
  private Position registeredAt;

  /** One that does not load needs its source tables empty, and its target tables there. */
  SimulatedPipeline(Simulation world, String site, boolean pumped, boolean loads) {
    this.world = world;
    this.site = site;
    this.loads = loads;
    loadSessions = 1 + world.random.nextInt(3);
    source = new MemoryDatabase(site, world.faults);
    workload = new Workload(site, source, world.random);
    addStage("an extract", site + "_ext", "USERIDALIAS source", this::extract);
    if (pumped) {
      addStage("a pump", site + "_pmp", "", this::pump);
    }
    replicat = add("a replicat", site + "_rep", this::apply);
  }

  /** Begins the capture, and starts all but the replicat. */
  void register() {
    Access admin =
        new Access(new Endpoint("memory:", null, null), Owner.admin("simulated"), new Scope());
    try (SourceDatabase database = new MemorySource(source, admin)) {
      registeredAt = database.register(site, Selection.of(stages.get(0).params()), note -> {});
    }
    processes.subList(0, stages.size()).forEach(SimulatedProcess::start);
  }

  private void extract(Access access, Progress known, Run run) throws InterruptedException {
    CaptureLoop.Task task =
        new CaptureLoop.Task(stages.get(0).params(), site, registeredAt, known, 0, world.memory);
    try (SourceDatabase database = new MemorySource(source, access)) {
      database.fence();
      try (TrailAppender trail = world.trails.appender(trails.get(0))) {
        CaptureLoop.run(task, database, List.of(trail), run);
      }
    }
  }

  private void pump(Access access, Progress known, Run run) throws InterruptedException {
    Placement placement = new Placement(trails.get(0), 1, 0);
    try (TrailReader reader = world.trails.reader(placement.trail());
        TrailAppender trail = world.trails.appender(trails.get(1))) {
      new PumpLoop(
              stages.get(1).params(),
              placement,
              world.trails,
              reader,
              List.of(trail),
              new HiddenColumns(),
              run)
          .run();
    }
  }

  private void apply(Access access, Progress known, Run run) throws InterruptedException {
    Placement placement = new Placement(trails.get(trails.size() - 1), 1, 0);
    String text =
        "REPLICAT %s\nUSERIDALIAS target\nGETTRUNCATES\nDDL INCLUDE MAPPED\nMAP shop.*, TARGET *.*;\n";
    TableMap map =
        new TableMap((ReplicatParams) parse(replicat.name, text.formatted(replicat.name)));
    Loader.Origin origin =
        new Loader.Origin(
            site,
            loads,
            site + " 1",
            () -> new MemorySource(source, access),
            () -> new MemoryTargetDatabase(world.target, access),
            () -> new MemorySource(world.target, access),
            () -> new Upstream(stages),
            origins);
    try (MemoryTarget target = new MemoryTarget(world.target, access);
        TrailReader reader = world.trails.reader(placement.trail())) {
      Loader loader =
          new Loader(
              () -> Optional.of(origin), map, target, world.otherWriters(), loadSessions, run);
      new ApplyLoop(placement, map, target, reader, loader, Halts.NONE, run).run(known);
    }
  }

  private void addStage(String kind, String name, String login, SimulatedProcess.Work work) {
    String trail = site + trails.size();
    String text = "EXTRACT " + name + "\n" + login + "\nEXTTRAIL " + trail + "\n" + TABLES;
    ExtractParams params = (ExtractParams) parse(name, text);
    trails.add(trail);
    stages.add(new Upstream.Stage(params, params.outputs().get(0)));
    add(kind, name, work);
  }

  private SimulatedProcess add(String kind, String name, SimulatedProcess.Work work) {
    SimulatedProcess process = new SimulatedProcess(kind, name, world, work);
    processes.add(process);
    return process;
  }

  private static Params parse(String name, String text) {
    return PARSED.computeIfAbsent(text, any -> ParamsParser.parse(name, text));
  }
}
