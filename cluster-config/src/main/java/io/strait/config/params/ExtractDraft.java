package io.strait.config.params;

import io.strait.config.names.NameReader;
import io.strait.config.names.TablePatterns;
import io.strait.config.params.ExtractParams.RemoteHost;
import io.strait.config.params.ExtractParams.TrailOutput;
import io.strait.config.rules.TableRule;
import io.strait.config.rules.Truncates;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Options;
import io.strait.config.syntax.Source;
import io.strait.config.syntax.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The trails of an extract's file, and the TABLE statements that feed each. */
final class ExtractDraft {
  static final int MAX_TRAILS = 64;

  private static final Options TRAIL_OPTIONS = Options.of("FORMAT", "MEGABYTES");
  private static final Options HOST_OPTIONS =
      Options.of(
              "MGRPORT",
              "PORT",
              "COMPRESS",
              "COMPRESSTHRESHOLD",
              "TCPBUFSIZE",
              "TCPFLUSHBYTES",
              "TIMEOUT",
              "STREAMING",
              "NOSTREAMING")
          .refusing("ENCRYPT", "KEYNAME", "USER", "PASSWORD", "SOCKSPROXY", "PARAMS");
  private static final String HOST = "[a-z0-9][a-z0-9._-]{0,252}|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*";

  private record Trail(int start, @Nullable RemoteHost remote, List<TableRule> tables) {}

  private final Notes notes;
  private final Map<String, Trail> trails = new LinkedHashMap<>();

  /** The trails that the next TABLE feeds: those named since the TABLE before it, if any were. */
  private final Map<String, Trail> open = new LinkedHashMap<>();

  private final List<TableRule> aboveTrails = new ArrayList<>();
  private int firstTableAt;
  private boolean afterTable;
  private @Nullable RemoteHost host;

  ExtractDraft(Notes notes) {
    this.notes = notes;
  }

  void remoteHost(Cursor in) {
    int hostAt = in.nextOffset();
    String name =
        Values.word(in, "a host").toLowerCase(Locale.ROOT).replaceFirst("^\\[(.*)]$", "$1");
    if (!name.matches(HOST)) {
      throw in.error(
          hostAt, "this is not a host name or address; write RMTHOST host, MGRPORT port");
    }
    int port = 0;
    while (in.hasMore()) {
      int start = in.offset();
      String option = HOST_OPTIONS.next(in);
      if (option.endsWith("PORT")) {
        port = (int) Values.number(in, "a port", 1, 65_535);
        continue;
      }
      if (!option.equals("COMPRESS") && !option.endsWith("STREAMING")) {
        Values.number(in, "a number", 0, Integer.MAX_VALUE);
      }
      notes.noEffect(start, option, "the link tunes itself");
    }
    if (port == 0) {
      throw in.expected("MGRPORT", "add the HTTP port of a node on this line, as in MGRPORT 7809");
    }
    host = new RemoteHost(name, port, false);
  }

  void trail(Cursor in, int start, boolean isRemote) {
    if (isRemote && host == null) {
      throw in.error(start, "RMTTRAIL has no host; add RMTHOST host, MGRPORT port above it");
    }
    RemoteHost remote = isRemote ? host : null;
    String name = NameReader.trail(in);
    Trail trail = trails.computeIfAbsent(name, key -> new Trail(start, remote, new ArrayList<>()));
    if (!Objects.equals(trail.remote(), remote)) {
      throw in.error(start, "a trail of this name is already written elsewhere; rename one");
    }
    if (trails.size() > MAX_TRAILS) {
      throw in.error(start, "an extract writes at most " + MAX_TRAILS + " trails; add a pump");
    }
    if (afterTable) {
      open.clear();
      afterTable = false;
    }
    open.put(name, trail);
    trailOptions(in);
  }

  void table(Cursor in, int start, Truncates truncates) {
    in.spanLines();
    var rule = TableRule.plain(TablePatterns.read(in), truncates);
    TableClauses.read(in);
    if (open.isEmpty()) {
      firstTableAt = aboveTrails.isEmpty() ? start : firstTableAt;
      aboveTrails.add(rule);
    }
    open.values().forEach(trail -> trail.tables().add(rule));
    afterTable = true;
  }

  List<TrailOutput> outputs(Source source, int headerAt) {
    if (trails.isEmpty()) {
      throw source.error(headerAt, "the extract writes no trail; add EXTTRAIL ./dirdat/aa");
    }
    if (trails.size() > 1 && !aboveTrails.isEmpty()) {
      throw source.error(
          firstTableAt, "this TABLE is above every trail; move it below the one that it feeds");
    }
    var outputs = new ArrayList<TrailOutput>();
    trails.forEach(
        (name, trail) -> {
          var tables = Stream.concat(aboveTrails.stream(), trail.tables().stream()).toList();
          if (tables.isEmpty()) {
            throw source.error(
                trail.start(), "nothing feeds this trail; add TABLE schema.table; below it");
          }
          outputs.add(
              new TrailOutput(name, trail.remote(), tables, ExtractParams.OutputKind.TRAIL, false));
        });
    return List.copyOf(outputs);
  }

  private void trailOptions(Cursor in) {
    while (in.hasMore()) {
      int start = in.offset();
      String option = TRAIL_OPTIONS.next(in);
      if (option.equals("FORMAT")) {
        in.keyword(List.of("RELEASE", "LEVEL"));
        Values.word(in, "a release");
      } else {
        Values.number(in, "a size", 1, Integer.MAX_VALUE);
      }
      notes.noEffect(start, option, "a trail is kept in the journal, not in files");
    }
  }
}
