package io.strait.config.props;

import static java.util.stream.Collectors.joining;

import io.strait.config.props.FormatProps.Kind;
import io.strait.config.props.Template.Keyword;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the {@code filewriter} and {@code hdfs} handlers. GoldenGate moves, renames, converts and
 * uploads a finished file step by step; here only the outcome of the last step is written.
 */
final class FilePropsReader {
  private static final Duration USUAL_ROLL = Duration.ofSeconds(30);
  private static final String PARTITIONER = "partitioner.";
  private static final String TABLE = "${toLowerCase[${fullyQualifiedTableName}]}";

  private final Settings settings;
  private final Section handler;
  private Optional<HadoopProps> hdfs = Optional.empty();
  private Optional<Line> path;
  private Optional<Line> name;
  private Kind kind;
  private FileProps.Compression compression;

  FilePropsReader(Settings settings) {
    this.settings = settings;
    handler = settings.handler();
    path = handler.line("pathMappingTemplate");
    name = handler.line("fileNameMappingTemplate");
    kind = handler.choice("format", Kind.DELIMITEDTEXT);
    compression = handler.choice("compressionCodec", FileProps.Compression.SNAPPY);
  }

  FileProps read() {
    if (settings.type() == HandlerType.HDFS) {
      hdfs = Optional.of(HadoopProps.read(settings, handler));
    } else if (handler.line("eventHandler").isPresent()) {
      followEventHandlers();
    } else {
      followFinalizeAction();
    }
    if (kind.isText() && compression != FileProps.Compression.UNCOMPRESSED) {
      handler
          .line("compressionCodec")
          .ifPresent(line -> settings.noEffect(line, "text is not compressed"));
    }
    boolean byTable = handler.flag("partitionByTable", true) || !kind.isText();
    Template whole = wholePath(byTable);
    String start = whole.start();
    int rootEnd = whole.uses(Keyword.values()) ? start.lastIndexOf('/') + 1 : start.length();
    List<Template.Part> rest =
        new ArrayList<>(List.of(new Template.Text(start.substring(rootEnd))));
    whole.parts().stream().dropWhile(Template.Text.class::isInstance).forEach(rest::add);
    Duration roll = handler.duration("fileRollInterval");
    Duration inactivity = handler.duration("inactivityRollInterval");
    return new FileProps(
        hdfs,
        start.substring(0, rootEnd),
        new Template(List.copyOf(rest)),
        partitions(),
        fileName(byTable),
        byTable,
        handler.size("maxFileSize", 1L << 30),
        roll.isZero() ? Collections.max(List.of(USUAL_ROLL, inactivity)) : roll,
        inactivity,
        FormatProps.read(handler, kind),
        compression);
  }

  private void followFinalizeAction() {
    List<String> actions = List.of("none", "rename", "move", "move-rename");
    String action =
        handler.line("finalizeAction").map(line -> Section.choice(line, actions)).orElse("none");
    if (action.contains("move")) {
      path = Optional.of(handler.required("movePathMappingTemplate", "/data/done"));
    }
    if (action.contains("rename")) {
      name = Optional.of(handler.required("fileRenameMappingTemplate", "${currentTimestamp}.txt"));
    }
  }

  private void followEventHandlers() {
    handler
        .line("finalizeAction")
        .ifPresent(line -> settings.noEffect(line, "only the last step's files are written"));
    Optional<Line> next = handler.line("eventHandler");
    while (next.isPresent()) {
      Section step = settings.eventHandler(next.get());
      boolean parquet = step.text("type", "").equalsIgnoreCase("parquet");
      path = Optional.of(step.required("pathMappingTemplate", "/data/${fullyQualifiedTableName}"));
      if (parquet || step.line("fileNameMappingTemplate").isPresent()) {
        name = step.line("fileNameMappingTemplate");
      }
      if (parquet) {
        kind = Kind.PARQUET;
        compression = step.choice("compressionCodec", compression);
      }
      if (!parquet || step.flag("writeToHDFS", false)) {
        hdfs = Optional.of(HadoopProps.read(settings, step));
      }
      next = step.line("eventHandler");
    }
  }

  private Template wholePath(boolean byTable) {
    if (path.isEmpty() && hdfs.isPresent()) {
      Template root = handler.line("rootFilePath").map(this::path).orElse(Template.literal("/ogg"));
      return byTable ? root.then(Template.of("/" + TABLE)) : root;
    }
    return path(
        path.orElseGet(
            () -> handler.required("pathMappingTemplate", "/data/${fullyQualifiedTableName}")));
  }

  private Template path(Line line) {
    Template template = below(line);
    Matcher scheme =
        Pattern.compile("(\\p{Alpha}[\\w+.-]*):(//[^/]*)?(.*)").matcher(template.start());
    if (scheme.matches() && (hdfs.isEmpty() || !scheme.group(1).equals("hdfs"))) {
      throw line.expected(
          hdfs.isEmpty()
              ? "a folder's path, such as /data/out; for HDFS use type=hdfs"
              : "a path in HDFS, such as /ogg or hdfs://host:8020/ogg");
    }
    if (scheme.matches() && scheme.group(3).isEmpty()) {
      throw line.expected("a folder after the host, such as hdfs://host:8020/ogg");
    }
    return template;
  }

  /** Nothing after the first keyword may lead out of the root. */
  private Template below(Line line) {
    Template template = TemplateReader.read(line);
    if (line.value().matches("(?s).*\\$\\{.*/\\.\\.(/.*)?|.*\\p{Cntrl}.*")) {
      throw line.expected("a path with no control character, and no .. after a keyword");
    }
    if (template.uses(Keyword.PRIMARY_KEYS)) {
      throw line.expected("no ${primaryKeys}, which would make a file for every row");
    }
    return template;
  }

  private Template fileName(boolean byTable) {
    if (name.isPresent()) {
      if (name.get().value().contains("/") || name.get().value().startsWith(".")) {
        throw name.get().expected("a name with no / and no dot first; folders go in the path");
      }
      return below(name.get());
    }
    String ending =
        switch (kind) {
          case DELIMITEDTEXT -> ".txt";
          case JSON, JSON_ROW -> ".json";
          case AVRO_ROW_OCF, AVRO_OP_OCF -> ".avro";
          case PARQUET -> ".parquet";
        };
    handler
        .line("fileSuffix")
        .filter(line -> !line.value().matches("[^/\\s\"']+"))
        .ifPresent(
            line -> {
              throw line.expected("an ending such as .txt");
            });
    return Template.of((byTable ? TABLE : "${groupName}") + "_${currentTimestamp}")
        .then(Template.literal(handler.text("fileSuffix", ending)));
  }

  /** Older files list columns, newer ones give a template. */
  private Map<String, Template> partitions() {
    Map<String, Template> partitions = new TreeMap<>();
    handler
        .lines()
        .forEach(
            (key, line) -> {
              String lower = key.toLowerCase(Locale.ROOT);
              if (lower.startsWith(PARTITIONER) && !line.value().isEmpty()) {
                List<String> table = List.of(lower.substring(PARTITIONER.length()).split("\\."));
                if (table.size() < 2) {
                  throw line.error("name the table, as in " + PARTITIONER + "sales.orders");
                }
                partitions.put(
                    String.join(".", table.subList(table.size() - 2, table.size())),
                    partition(line));
              }
            });
    return partitions;
  }

  private Template partition(Line line) {
    if (line.value().contains("${") && !line.value().contains("..")) {
      return below(line);
    }
    if (!line.value().matches("[\\p{L}\\p{N}_$#]+(\\s*,\\s*[\\p{L}\\p{N}_$#]+){0,31}")) {
      throw line.expected(
          "a list of columns, or a template such as day=${operationTimestamp[yyyy-MM-dd]}");
    }
    return Template.of(
        Stream.of(line.value().split("\\s*,\\s*"))
            .map(
                column ->
                    "par_" + column.toLowerCase(Locale.ROOT) + "=${columnValue[" + column + "]}")
            .collect(joining("/")));
  }
}
