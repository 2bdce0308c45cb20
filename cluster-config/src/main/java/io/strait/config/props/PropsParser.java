package io.strait.config.props;

import io.strait.config.syntax.Source;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads GoldenGate's handler properties. Errors are thrown as {@link InputException}. */
public final class PropsParser {
  /** A valid file, and what in it has no effect, as {@code file:line:column: note}. */
  public record Checked(HandlerProps handler, List<String> notes) {}

  private PropsParser() {}

  public static HandlerProps parse(String name, String text) {
    return check(name, text).handler();
  }

  public static Checked check(String name, String text) {
    var settings = new Settings(new Source(name, 1, text));
    HandlerProps handler =
        switch (settings.type()) {
          case FILEWRITER, HDFS -> new FilePropsReader(settings).read();
          case KAFKA -> KafkaProps.read(settings);
          case ICEBERG -> IcebergProps.read(settings);
        };
    return new Checked(handler, settings.notes());
  }

  /** Whether a file names a handler, which a Kafka producer's properties do not. */
  public static boolean namesHandler(String name, String text) {
    return Line.read(new Source(name, 1, text)).stream()
        .anyMatch(line -> line.is(Settings.HANDLER_LIST) || line.is(Settings.TARGET));
  }

  /** Any properties file, such as a Kafka producer's, with its values trimmed. */
  public static Map<String, String> plain(String name, String text) {
    Map<String, String> values = new LinkedHashMap<>();
    Line.read(new Source(name, 1, text)).forEach(line -> values.put(line.key(), line.value()));
    return values;
  }
}
