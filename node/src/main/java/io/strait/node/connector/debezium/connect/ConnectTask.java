package io.strait.node.connector.debezium.connect;

import static java.util.Objects.requireNonNull;

import io.debezium.connector.common.BaseSourceTask;
import io.debezium.pipeline.ErrorHandler;
import io.strait.node.connector.debezium.ConnectorRecord;
import io.strait.node.connector.debezium.DebeziumTask;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/** Drives a connector's task with no Kafka Connect around it. */
public final class ConnectTask implements DebeziumTask {
  private final String id = UUID.randomUUID().toString();
  private final Records records = new Records();
  private @Nullable SourceTask task;

  @Override
  public void start(Work work) {
    // Debezium folds names in the default locale, which must not make a dotted capital of an i.
    Locale.setDefault(Locale.ROOT);
    RUNNING.put(id, work);
    Map<String, String> settings = Settings.of(id, work);
    SourceTask made;
    try {
      made =
          Class.forName(settings.get(TASK_CLASS))
              .asSubclass(SourceTask.class)
              .getConstructor()
              .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Debezium is missing from lib/on-demand", e);
    }
    made.initialize(new Context(settings, work.reading().offset()));
    task = made;
    made.start(settings);
  }

  @Override
  public List<ConnectorRecord> poll() throws InterruptedException {
    List<SourceRecord> polled = requireNonNull(task).poll();
    throwIfFailed(task);
    return records.of(polled);
  }

  /**
   * A task that has failed reads on past the failure, and the poll under way can return what it
   * finds there. Only the next poll would throw.
   */
  private static void throwIfFailed(SourceTask task) {
    Optional<?> handler;
    try {
      Method getter = BaseSourceTask.class.getDeclaredMethod("getErrorHandler");
      getter.setAccessible(true);
      handler = (Optional<?>) getter.invoke(task);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    Throwable failure =
        handler.map(errors -> ((ErrorHandler) errors).getProducerThrowable()).orElse(null);
    if (failure != null) {
      throw new IllegalStateException(failure);
    }
  }

  @Override
  public void close() {
    try {
      if (task != null) {
        task.stop();
      }
    } finally {
      RUNNING.remove(id);
    }
  }

  private record Context(Map<String, String> configs, Map<String, Object> start)
      implements SourceTaskContext, OffsetStorageReader {
    @Override
    public OffsetStorageReader offsetStorageReader() {
      return this;
    }

    @Override
    public @Nullable PluginMetrics pluginMetrics() {
      return null;
    }

    @Override
    public <T> Map<String, Object> offset(Map<String, T> partition) {
      return start;
    }

    @Override
    public <T> Map<Map<String, T>, Map<String, Object>> offsets(
        Collection<Map<String, T>> partitions) {
      return partitions.stream().collect(Collectors.toMap(each -> each, each -> start));
    }
  }
}
