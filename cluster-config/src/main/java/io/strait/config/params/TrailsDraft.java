package io.strait.config.params;

import io.strait.config.names.NameReader;
import io.strait.config.names.TablePattern;
import io.strait.config.params.ExtractParams.OutputKind;
import io.strait.config.params.ExtractParams.RemoteHost;
import io.strait.config.params.ExtractParams.TrailOutput;
import io.strait.config.rules.TableRule;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The trails that a file names, and the TABLE statements that feed each. */
final class TrailsDraft {
  static final int MAX_TRAILS = 64;

  private static final OptionTable OPTIONS =
      OptionTable.of("APPEND FORMAT")
          .unused(
              "a trail is kept in the journal database, not in files",
              "MEGABYTES+ MAXFILES+ RELEASE+ LEVEL+ TRAILBYTEORDER+ OBJECTDEFS NO_OBJECTDEFS")
          .unused("a record that is still unread is never dropped", "PURGE")
          .refusing("TEXT SQL XML PARAMS");

  private static final class Trail {
    final int start;
    final @Nullable RemoteHost remote;
    final OutputKind kind;
    final List<TableRule> tables = new ArrayList<>();
    final List<TablePattern> sequences = new ArrayList<>();
    boolean encrypted;
    boolean decrypted;
    boolean appends;

    Trail(int start, @Nullable RemoteHost remote, OutputKind kind) {
      this.start = start;
      this.remote = remote;
      this.kind = kind;
    }
  }

  private final Source source;
  private final Notes notes;
  private final Map<String, Trail> trails = new LinkedHashMap<>();

  /** The trails that the next TABLE feeds: those named since the TABLE before it, if any were. */
  private final Set<Trail> open = new HashSet<>();

  private final List<TableRule> aboveTrails = new ArrayList<>();
  private final List<TablePattern> sequencesAboveTrails = new ArrayList<>();
  private int firstTableAt;
  private boolean afterTable;
  private @Nullable RemoteHost host;
  private boolean encrypts;
  private boolean decrypts;

  /** An ENCRYPTTRAIL that no trail follows is for them all, and is never lost. */
  private boolean encryptsAll;

  TrailsDraft(Source source, Notes notes) {
    this.source = source;
    this.notes = notes;
  }

  void remoteHost(Cursor in) {
    host = RemoteHosts.read(in, notes);
  }

  void remoteHostOptions(Cursor in, int start) {
    RemoteHost named = host(start);
    if (trails.values().stream().anyMatch(trail -> named.equals(trail.remote))) {
      throw in.error(start, "RMTHOSTOPTIONS is below its host's trail; move it above");
    }
    host = RemoteHosts.withOptions(named, in, notes);
  }

  void encrypt(boolean on) {
    encrypts = on;
    encryptsAll = on;
    decrypts |= !on;
  }

  void decrypt() {
    decrypts = true;
  }

  void trail(Cursor in, int start, OutputKind kind, boolean isRemote) {
    RemoteHost remote = isRemote ? host(start) : null;
    String name = kind == OutputKind.TASK ? taskGroup(in) : NameReader.trail(in);
    Trail trail = trails.computeIfAbsent(name, key -> new Trail(start, remote, kind));
    if (!Objects.equals(trail.remote, remote)) {
      throw in.error(start, "a trail of this name is already written elsewhere; rename one");
    }
    if (trails.size() > MAX_TRAILS) {
      throw in.error(start, "an extract writes at most " + MAX_TRAILS + " trails; add a pump");
    }
    if (afterTable) {
      open.clear();
      afterTable = false;
    }
    open.add(trail);
    trail.encrypted |= encrypts;
    trail.decrypted = decrypts;
    encryptsAll = false;
    while (in.hasMore()) {
      trail.appends |= OPTIONS.next(in, notes).equals("APPEND");
    }
  }

  void table(TableRule rule, int start) {
    if (open.isEmpty()) {
      firstTableAt = aboveTrails.isEmpty() ? start : firstTableAt;
      aboveTrails.add(rule);
    }
    open.forEach(trail -> trail.tables.add(rule));
    afterTable = true;
  }

  void sequence(TablePattern pattern) {
    if (open.isEmpty()) {
      sequencesAboveTrails.add(pattern);
    }
    open.forEach(trail -> trail.sequences.add(pattern));
  }

  List<String> names() {
    return List.copyOf(trails.keySet());
  }

  /** Of a file that names no trail. */
  List<TableRule> allTables() {
    return List.copyOf(aboveTrails);
  }

  List<TrailOutput> outputs(boolean wholeRows) {
    if (trails.size() > 1 && !aboveTrails.isEmpty()) {
      throw source.error(
          firstTableAt, "this TABLE is above every trail; move it below the one that it feeds");
    }
    return trails.entrySet().stream()
        .map(entry -> output(entry.getKey(), entry.getValue(), wholeRows))
        .toList();
  }

  private TrailOutput output(String name, Trail trail, boolean wholeRows) {
    List<TableRule> tables =
        Stream.concat(aboveTrails.stream(), trail.tables.stream())
            .map(rule -> wholeRows ? rule.withWholeRows() : rule)
            .toList();
    if (tables.isEmpty()) {
      throw source.error(trail.start, "nothing feeds this trail; add TABLE schema.table; below it");
    }
    if (trail.kind == OutputKind.TASK && trails.size() > 1) {
      throw source.error(trail.start, "RMTTASK must be its extract's only output; add an extract");
    }
    boolean encrypted = trail.encrypted || encryptsAll;
    return new TrailOutput(
        name,
        trail.remote,
        tables,
        trail.kind,
        encrypted,
        trail.decrypted && !encrypted,
        trail.appends,
        Stream.concat(sequencesAboveTrails.stream(), trail.sequences.stream()).toList());
  }

  private RemoteHost host(int start) {
    if (host == null) {
      throw source.error(start, "this has no host; add RMTHOST host, MGRPORT port above it");
    }
    return host;
  }

  private static String taskGroup(Cursor in) {
    in.accept("REPLICAT");
    in.keyword(List.of("GROUP"));
    return NameReader.process(in);
  }
}
