package io.strait.node.connector.files;

import com.esotericsoftware.kryo.KryoException;
import io.strait.node.connector.handler.DeliveryState;
import io.strait.node.spi.connection.Owner;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * Brings files and their checkpoint into a store exactly once. A replicat's own folder holds:
 *
 * <pre>
 * owner-EPOCH-RANDOM/batch/   numbered files and a manifest, while they are written
 * commit-NUMBER/              that folder after one rename, which is the commit
 * </pre>
 *
 * <p>After the commit each file is renamed to its place. Whoever finds one still there does that.
 *
 * <p>Invariant: a new owner reads the commits only when every earlier owner's folder is gone.
 * Nobody can make a batch without that folder, so a writer that wakes from a freeze commits
 * nothing.
 */
final class Publisher {
  /** Hive, Spark and the shell skip a name that begins with a dot. */
  static final String HOME = ".strait";

  private static final String OWNER = "owner-";
  private static final String COMMIT = "commit-";
  private static final Pattern NUMBERED = Pattern.compile("[a-z]+-([0-9]{1,18})(-.*)?");
  private static final int MOST_SWEEPS = 100;

  private final Store store;
  private final Owner owner;
  private final String home;
  private final String own;
  private final String batch;
  private final List<String> destinations = new ArrayList<>();
  private boolean hasBatch;
  private long lastCommit;

  Publisher(Store store, Owner owner) {
    this.store = store;
    this.owner = owner;
    home = home(owner.process());
    own = home + "/" + OWNER + owner.epoch() + "-" + UUID.randomUUID();
    batch = own + "/batch";
  }

  /** What was last committed, for one who only looks. */
  static Manifest peek(Store store, String process) throws IOException {
    List<String> commits = numbered(store, home(process), COMMIT);
    return commits.isEmpty() ? Manifest.NONE : manifest(store, commits.get(commits.size() - 1));
  }

  Manifest claim() throws IOException {
    store.makeFolders(own);
    List<String> owners = numbered(store, home, OWNER);
    if (owners.stream().anyMatch(this::isLater)) {
      store.delete(own);
      throw owner.fenced();
    }
    for (String earlier : owners) {
      if (!earlier.equals(own)) {
        remove(earlier);
      }
    }
    for (String folder : List.of(home, HOME, "")) {
      store.sync(folder);
    }
    List<String> commits = numbered(store, home, COMMIT);
    if (commits.isEmpty()) {
      return Manifest.NONE;
    }
    // A commit is made only when the one before it has been delivered.
    String last = commits.get(commits.size() - 1);
    Manifest manifest = manifest(store, last);
    deliver(last, manifest);
    for (String earlier : commits.subList(0, commits.size() - 1)) {
      store.deleteAll(earlier);
    }
    lastCommit = number(last);
    return manifest;
  }

  /** Says why an operation failed, if it was for this. */
  boolean isFenced() throws IOException {
    return numbered(store, home, OWNER).stream().anyMatch(this::isLater);
  }

  /** A file of the next commit. */
  OutputStream stage(String destination) throws IOException {
    makeBatch();
    destinations.add(destination);
    return store.create(batch + "/" + (destinations.size() - 1));
  }

  int staged() {
    return destinations.size();
  }

  /** Drops all staged files but the first so many. */
  void keepStaged(int count) throws IOException {
    while (destinations.size() > count) {
      store.delete(batch + "/" + (destinations.size() - 1));
      destinations.remove(destinations.size() - 1);
    }
  }

  void commit(DeliveryState state, long stamp) throws IOException {
    var manifest = new Manifest(state, stamp, List.copyOf(destinations));
    makeBatch();
    try (OutputStream out = store.create(batch + "/" + Manifest.FILE)) {
      out.write(manifest.encode());
    }
    store.sync(batch);
    String commit = home + "/" + COMMIT + (lastCommit + 1);
    if (!store.rename(batch, commit)) {
      throw new IOException(commit + " was made by another writer");
    }
    hasBatch = false;
    destinations.clear();
    store.sync(home);
    deliver(commit, manifest);
    store.deleteAll(home + "/" + COMMIT + lastCommit++);
  }

  /** Frees the room of what will never be committed. The next owner would do it too. */
  void abandon() throws IOException {
    if (hasBatch) {
      store.deleteAll(batch);
    }
  }

  private void makeBatch() throws IOException {
    if (!hasBatch) {
      store.makeFolder(batch);
      hasBatch = true;
    }
  }

  /** What is in it is moved away first, or its owner could commit a batch that is half deleted. */
  private void remove(String earlier) throws IOException {
    for (int sweeps = 0; !store.delete(earlier); sweeps++) {
      if (sweeps == MOST_SWEEPS) {
        throw new IOException(earlier + " is still being written");
      }
      for (String name : store.list(earlier)) {
        String away = own + "/" + UUID.randomUUID();
        try {
          store.rename(earlier + "/" + name, away);
        } catch (IOException failure) {
          if (store.exists(earlier + "/" + name)) {
            throw failure;
          }
        }
        store.deleteAll(away);
      }
    }
  }

  private void deliver(String commit, Manifest manifest) throws IOException {
    Set<String> waiting = new HashSet<>(store.list(commit));
    Set<String> folders = new HashSet<>();
    for (int file = 0; file < manifest.destinations().size(); file++) {
      if (waiting.contains(Integer.toString(file))) {
        String destination = manifest.destinations().get(file);
        String folder = destination.substring(0, Math.max(0, destination.lastIndexOf('/')));
        if (folders.add(folder)) {
          store.makeFolders(folder);
        }
        move(commit + "/" + file, destination);
      }
    }
    for (String folder : folders) {
      store.sync(folder);
    }
  }

  /** An earlier owner that is still awake may move the same files. Each rename works only once. */
  private void move(String file, String destination) throws IOException {
    try {
      String name = destination;
      for (int taken = 1; !store.rename(file, name) && store.exists(file); taken++) {
        name = PathNames.numbered(destination, taken);
      }
    } catch (IOException failure) {
      if (store.exists(file) || !store.exists(own)) {
        throw failure;
      }
    }
  }

  private boolean isLater(String folder) {
    return number(folder) > owner.epoch();
  }

  private static String home(String process) {
    return HOME + "/" + PathNames.escape(process);
  }

  private static Manifest manifest(Store store, String commit) throws IOException {
    String file = commit + "/" + Manifest.FILE;
    try {
      return Manifest.decode(store.read(file));
    } catch (KryoException damaged) {
      throw new Fault(
          Code.CHECKPOINT_LOST,
          "The checkpoint " + store.location() + "/" + file + " is damaged.",
          "Restore the folder, or deliver afresh to another.");
    }
  }

  /** Their paths, from the lowest number. */
  private static List<String> numbered(Store store, String home, String prefix) throws IOException {
    return store.list(home).stream()
        .filter(name -> name.startsWith(prefix) && NUMBERED.matcher(name).matches())
        .map(name -> home + "/" + name)
        .sorted(Comparator.comparingLong(Publisher::number))
        .toList();
  }

  private static long number(String path) {
    return Long.parseLong(
        NUMBERED.matcher(path.substring(path.lastIndexOf('/') + 1)).replaceFirst("$1"));
  }
}
