package io.strait.node.cluster.catalog;

import io.strait.config.InputException;
import io.strait.config.names.Groups;
import io.strait.config.names.NamePattern;
import io.strait.node.replication.trail.Placement;
import io.strait.persistence.format.Wire;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that has been set up in a cluster: the coordinator's state. It never changes. */
public record Catalog(
    Map<String, StoredConnection> connections,
    Map<String, Group> groups,
    Map<String, Trail> trails,
    Map<String, List<String>> remoteNodes)
    implements Wire {

  public static final Catalog EMPTY = new Catalog(Map.of(), Map.of(), Map.of(), Map.of());

  public static final String PIPELINE_EXTRACT = "_ext";
  public static final String PIPELINE_REPLICAT = "_rep";
  public static final String PIPELINE_SOURCE = "_src";

  /** The whole catalog has to fit in one message between nodes. */
  private static final int MOST_OF_A_KIND = 1000;

  public StoredConnection connection(String name) {
    return found(
        connections.get(name), "there is no connection " + name + "; add it with ADD CONNECTION");
  }

  public Group group(String name) {
    return found(groups.get(name), "there is no process " + name + "; INFO ALL lists them");
  }

  /**
   * The extract and the replicat that {@code strait replicate} has added under a name, as far as
   * they are there.
   */
  public List<Group> pipeline(String name) {
    return Stream.of(name + PIPELINE_EXTRACT, name + PIPELINE_REPLICAT)
        .flatMap(each -> Stream.ofNullable(groups.get(each)))
        .filter(
            group ->
                group.name().endsWith(PIPELINE_EXTRACT)
                    ? group.kind() == Group.Kind.EXTRACT
                        && (name + PIPELINE_SOURCE).equals(group.order().connection())
                    : group.kind() == Group.Kind.REPLICAT && group.reads(name))
        .toList();
  }

  public boolean isOfPipeline(Group group) {
    return pipeline(group.name().replaceFirst("_[^_]*$", "")).contains(group);
  }

  /** A pipeline's name stands for its last process, unless a process has that name itself. */
  public Group groupOrPipeline(String name) {
    List<Group> processes = groups.containsKey(name) ? List.of() : pipeline(name);
    return processes.isEmpty() ? group(name) : processes.get(processes.size() - 1);
  }

  /** Refuses any other process, and a replicat that is a one-off task. */
  public Group onlineReplicat(String name) {
    Group replicat = groupOrPipeline(name);
    if (replicat.kind() != Group.Kind.REPLICAT || replicat.task()) {
      throw new InputException(replicat + " keeps no tables in step; name a replicat that does");
    }
    return replicat;
  }

  /** A name with no wildcard must be that of a process or of a pipeline. */
  public List<Group> select(Groups wanted) {
    List<Group> selected = groups.values().stream().filter(group -> group.isIn(wanted)).toList();
    if (selected.isEmpty() && !wanted.name().isWildcard()) {
      String name = wanted.name().text().toLowerCase(Locale.ROOT);
      List<Group> ofPipeline =
          pipeline(name).stream()
              .filter(group -> group.isIn(new Groups(wanted.type(), NamePattern.ANY)))
              .toList();
      if (!ofPipeline.isEmpty()) {
        return ofPipeline;
      }
      Group other = group(name);
      throw new InputException(
          "there is no %s %s, but there is %s; write that, or only the name"
              .formatted(wanted.type(), name, other));
    }
    return selected;
  }

  public List<Group> readersOf(String trail) {
    return groups.values().stream().filter(group -> group.reads(trail)).toList();
  }

  /** Empty if it has none, or one in another cluster. */
  public Optional<Group> writerOf(String trail) {
    return Optional.ofNullable(trails.get(trail)).map(Trail::writer).map(groups::get);
  }

  public List<Trail> trailsWrittenBy(String writer) {
    return trails.values().stream().filter(trail -> writer.equals(trail.writer())).toList();
  }

  /** The processes of this cluster that feed one, the nearest first. */
  public List<Group> upstreamOf(Group group) {
    List<Group> chain = new ArrayList<>();
    Optional<Group> next = sourceOf(group);
    while (next.isPresent() && !chain.contains(next.get())) {
      chain.add(next.get());
      next = sourceOf(next.get());
    }
    return chain;
  }

  /** A process, and then those that feed it. */
  public List<Group> chainOf(Group group) {
    return Stream.concat(Stream.of(group), upstreamOf(group).stream()).toList();
  }

  /** The extract at the start of a process's chain, if it is in this cluster. */
  public Optional<Group> extractBehind(Group group) {
    return chainOf(group).stream().filter(Group::captures).findFirst();
  }

  /** GoldenGate names the first file of a trail with zeros at its end, and so do its users. */
  public String trailMeant(String name) {
    String stem = name.replaceFirst("(?<=.)0{6}(000)?$", "");
    return !trails.containsKey(name) && trails.containsKey(stem) ? stem : name;
  }

  public Trail trailOrNew(String name) {
    return trails.getOrDefault(name, new Trail(name, null, 0));
  }

  private Optional<Group> sourceOf(Group group) {
    return Optional.ofNullable(group.placement()).flatMap(place -> writerOf(place.trail()));
  }

  Group stoppedGroup(String name) {
    Group group = group(name);
    if (group.order().run()) {
      throw new InputException(group + " has been started; STOP it first");
    }
    return group;
  }

  /** Lists a reader's trail, and refuses a place that purge has been granted. */
  Catalog withPlace(Group reader) {
    Placement place = reader.placement();
    if (place == null) {
      return this;
    }
    Trail trail = trailOrNew(place.trail());
    if (place.startEvent() > trail.purgedThrough()) {
      return withTrail(trail.name(), trail);
    }
    if (place.id() != 0) {
      throw new InputException(
          "trail "
              + trail.name()
              + " has been purged through event "
              + trail.purgedThrough()
              + "; choose a later one");
    }
    Placement earliest = new Placement(trail.name(), trail.purgedThrough() + 1, 0);
    return withGroup(reader.name(), reader.movedTo(earliest, reader.capture()));
  }

  Catalog withConnection(String name, @Nullable StoredConnection connection) {
    return new Catalog(changed(connections, name, connection), groups, trails, remoteNodes);
  }

  Catalog withGroup(String name, @Nullable Group group) {
    return new Catalog(connections, changed(groups, name, group), trails, remoteNodes);
  }

  Catalog withTrail(String name, @Nullable Trail trail) {
    return new Catalog(connections, groups, changed(trails, name, trail), remoteNodes);
  }

  Catalog withRemoteNodes(String remoteHost, List<String> nodes) {
    return new Catalog(connections, groups, trails, changed(remoteNodes, remoteHost, nodes));
  }

  private static <T> Map<String, T> changed(Map<String, T> map, String name, @Nullable T value) {
    Map<String, T> copy = new TreeMap<>(map);
    copy.compute(name, (same, earlier) -> value);
    if (copy.size() > MOST_OF_A_KIND) {
      throw new InputException(
          "a cluster holds at most "
              + MOST_OF_A_KIND
              + " each of connections, processes and trails; delete some");
    }
    return Collections.unmodifiableMap(copy);
  }

  private static <T> T found(@Nullable T value, String otherwise) {
    if (value == null) {
      throw new InputException(otherwise);
    }
    return value;
  }
}
