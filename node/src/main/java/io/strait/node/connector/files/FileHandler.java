package io.strait.node.connector.files;

import static java.util.Objects.requireNonNull;

import io.strait.config.props.FileProps;
import io.strait.node.connector.handler.Bytes;
import io.strait.node.connector.handler.Change;
import io.strait.node.connector.handler.DeliveryState;
import io.strait.node.connector.handler.Handler;
import io.strait.node.spi.apply.HandlerSetup;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import io.strait.node.support.libraries.OnDemand;
import io.strait.node.support.run.Scope;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@code filewriter} and {@code hdfs} handlers. One checkpoint covers all tables, so when any
 * file is due, all are published.
 */
public final class FileHandler implements Handler {
  private static final int KEPT_RECORD_BYTES = 1 << 20;
  private static final Logger LOG = LoggerFactory.getLogger(FileHandler.class);

  private final FileProps props;
  private final HandlerSetup setup;
  private final FileFormat format;
  private final Bytes record = new Bytes();
  private @Nullable Store store;
  private @Nullable Publisher publisher;
  private @Nullable Streams streams;
  private boolean hasUncommitted;
  private boolean hasCommitted;
  private int committedFiles;
  private long firstCommitAt;
  private long quietSince;

  public FileHandler(FileProps props, HandlerSetup setup) {
    this.props = props;
    this.setup = setup;
    format = FileFormat.of(props);
  }

  static Store store(FileProps props, Scope scope) throws IOException {
    return props.hdfs().isEmpty()
        ? new LocalStore(Path.of(props.root()))
        : OnDemand.create("io.strait.node.connector.files.hdfs.HdfsStores", Store.Factory.class)
            .open(props, scope);
  }

  @Override
  public DeliveryState claim() {
    try {
      store = store(props, setup.scope());
      publisher = new Publisher(store, setup.owner());
      Manifest last = publisher.claim();
      streams = new Streams(props, format, setup.owner().process(), last.stamp());
      setup.notes().accept("Files are written below " + store.location() + ".");
      return last.state();
    } catch (IOException failure) {
      throw fault(failure);
    }
  }

  @Override
  public void check(Change change) {
    record.clear(KEPT_RECORD_BYTES);
    format.write(change, record);
  }

  @Override
  public void write(Change change) {
    check(change);
    try {
      if (streams().areFull()) {
        boolean firstOfTransaction = committedFiles == publisher().staged();
        int committed = streams().stage(publisher());
        committedFiles = firstOfTransaction ? committed : committedFiles;
      }
      streams().add(change, record);
      record.clear(KEPT_RECORD_BYTES);
      hasUncommitted = true;
    } catch (IOException failure) {
      throw fault(failure);
    }
  }

  @Override
  public void commit() {
    long now = System.nanoTime();
    streams().commit(now);
    committedFiles = publisher().staged();
    if (hasUncommitted && !hasCommitted) {
      hasCommitted = true;
      firstCommitAt = now;
      quietSince = now;
    }
    hasUncommitted = false;
  }

  @Override
  public void rollback() {
    streams().rollback();
    hasUncommitted = false;
    try {
      publisher().keepStaged(committedFiles);
    } catch (IOException failure) {
      throw fault(failure);
    }
  }

  @Override
  public boolean isDue() {
    long now = System.nanoTime();
    return hasCommitted
        && (committedFiles > 0
            || streams().fillAFile()
            || now - firstCommitAt >= props.rollInterval().toNanos()
            || isAnyInactive(now));
  }

  private boolean isAnyInactive(long now) {
    long limit = props.inactivity().toNanos();
    if (limit > 0 && now - quietSince >= limit) {
      quietSince = streams().quietSince(now);
    }
    return limit > 0 && now - quietSince >= limit;
  }

  @Override
  public void publish(DeliveryState state) {
    try {
      streams().stage(publisher());
      publisher().commit(state, streams().stamp());
      committedFiles = 0;
      hasCommitted = false;
    } catch (IOException failure) {
      throw fault(failure);
    }
  }

  @Override
  public void close() {
    try (Store closedLast = store;
        Streams spooled = streams) {
      if (publisher != null) {
        publisher.abandon();
      }
    } catch (IOException failure) {
      LOG.debug("The next owner will clear up", failure);
    }
  }

  private Streams streams() {
    return requireNonNull(streams);
  }

  private Publisher publisher() {
    return requireNonNull(publisher);
  }

  private Fault fault(IOException failure) {
    try {
      if (publisher != null && publisher.isFenced()) {
        return setup.owner().fenced();
      }
    } catch (IOException unreachable) {
      failure.addSuppressed(unreachable);
    }
    LOG.debug("The files cannot be written", failure);
    return fault("written", store == null ? props.root() : store.location(), failure);
  }

  static Fault fault(String verb, String location, IOException failure) {
    String cannot = "The files below " + location + " cannot be " + verb + ": ";
    String reason = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    if (failure instanceof AccessDeniedException) {
      return new Fault(
          Code.TARGET_REFUSED,
          Fault.sentence(cannot + "no permission for " + reason),
          "Give the node's user the right to, then START the replicat.");
    }
    if (failure instanceof AtomicMoveNotSupportedException
        || failure instanceof FileAlreadyExistsException
        || reason.endsWith("Not a directory")) {
      return new Fault(
          Code.TARGET_REFUSED,
          Fault.sentence(cannot + "a file or a mount point is in the way of " + reason),
          "Move it, or change the path in the properties, then START the replicat.");
    }
    String gone = failure instanceof java.nio.file.NoSuchFileException ? " is gone" : "";
    return new Fault(Code.TARGET_UNAVAILABLE, Fault.sentence(cannot + reason + gone), "");
  }
}
