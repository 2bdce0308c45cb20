package io.strait.node.connector.files;

import static java.util.stream.Collectors.joining;

import io.strait.config.InputException;
import io.strait.config.props.FileProps;
import io.strait.config.props.FormatProps;
import io.strait.config.props.FormatProps.Kind;
import io.strait.config.props.MetaColumn;
import io.strait.config.props.Template;
import io.strait.config.props.Template.Keyword;
import io.strait.node.connector.handler.Shape;
import io.strait.node.support.run.Scope;
import io.strait.persistence.change.TableDefinition;
import io.strait.persistence.change.TableName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Hive's {@code CREATE EXTERNAL TABLE} for a table's files, with the columns of its last record.
 */
public final class HiveTables {
  private static final Keyword[] OF_TABLE = {
    Keyword.FULLY_QUALIFIED_TABLE_NAME, Keyword.TABLE_NAME, Keyword.STATIC_MAP
  };
  private static final Keyword[] OF_FILE = {
    Keyword.COLUMN_VALUE, Keyword.TOKEN, Keyword.OP_TYPE, Keyword.OPERATION_TIMESTAMP,
    Keyword.CURRENT_TIMESTAMP, Keyword.POSITION, Keyword.XID, Keyword.UUID
  };

  private final FileProps props;
  private final FormatProps format;
  private final FileNames names;
  private final String root;

  HiveTables(FileProps props, String process, String root) {
    this.props = props;
    this.root = root;
    format = props.format();
    names = new FileNames(props, process);
  }

  public static List<String> statements(
      FileProps props, String process, Predicate<TableName> wanted) {
    try (Store store = FileHandler.store(props, new Scope())) {
      Map<TableName, TableDefinition> written = Publisher.peek(store, process).state().written();
      if (written.size() > 1 && !props.folder().uses(OF_TABLE)) {
        throw new InputException(
            "the tables share a folder, and Hive needs one for each; put ${fullyQualifiedTableName} in pathMappingTemplate");
      }
      var tables =
          new HiveTables(
              props, process, (props.hdfs().isEmpty() ? "file://" : "") + store.location());
      return written.entrySet().stream()
          .filter(table -> wanted.test(table.getKey()))
          .map(table -> tables.statement(new Shape(table.getKey(), table.getValue())))
          .toList();
    } catch (IOException failure) {
      throw FileHandler.fault("read", props.root(), failure);
    }
  }

  String statement(Shape shape) {
    List<Template> folders = names.folder(shape).split('/');
    List<String> path = new ArrayList<>(List.of(root));
    List<String> partitions = new ArrayList<>();
    for (Template folder : folders) {
      if (partitions.isEmpty() && !folder.uses(OF_FILE)) {
        path.add(names.fill(folder, shape));
      } else {
        partitions.add(name(partitionName(folder, shape)) + " STRING");
      }
    }
    path.removeIf(String::isEmpty);
    String table =
        name(Layout.plain(shape.table().schema())) + "." + name(Layout.plain(shape.table().name()));
    Optional<String> schema = FileFormat.of(props).schema(shape);
    return "CREATE EXTERNAL TABLE "
        + table
        + (schema.isPresent()
            ? ""
            : columns(shape).stream().collect(joining(",\n  ", " (\n  ", ")")))
        + (partitions.isEmpty() ? "" : "\nPARTITIONED BY (" + String.join(", ", partitions) + ")")
        + "\n"
        + storage()
        + "\nLOCATION "
        + literal(String.join("/", path))
        + schema
            .map(json -> "\nTBLPROPERTIES ('avro.schema.literal' = " + literal(json) + ")")
            .orElse("")
        + ";\n"
        + (partitions.isEmpty() ? "" : "MSCK REPAIR TABLE " + table + ";\n");
  }

  private static String partitionName(Template folder, Shape shape) {
    String name = folder.start().replaceFirst("=.*", "");
    if (!folder.start().matches("\\w+=.*")
        || shape.columnNames().stream().anyMatch(name::equalsIgnoreCase)) {
      throw new InputException(
          "Hive needs each folder below that of "
              + shape.table()
              + " to be name=value, with a name that no column has;"
              + " write it as day=${operationTimestamp[yyyy-MM-dd]}");
    }
    return name;
  }

  private List<String> columns(Shape shape) {
    Layout layout = Layout.of(shape, format);
    List<Map.Entry<String, String>> fields = new ArrayList<>();
    for (MetaColumn meta : format.meta()) {
      Layout.Field field = layout.meta().get(fields.size());
      boolean nests = format.kind() == Kind.JSON || format.kind() == Kind.JSON_ROW;
      String type =
          switch (meta.kind()) {
            case ALL_TOKENS -> nests ? "MAP<STRING, STRING>" : "STRING";
            case PRIMARY_KEY_COLUMNS -> nests ? "ARRAY<STRING>" : "STRING";
            default -> type(field);
          };
      fields.add(Map.entry(field.name(), type));
    }
    if (format.kind() == Kind.JSON) {
      String image =
          layout.columns().stream()
              .map(c -> name(c.name()) + ": " + type(c))
              .collect(joining(", ", "STRUCT<", ">"));
      fields.addAll(List.of(Map.entry("before", image), Map.entry("after", image)));
    } else {
      for (Layout.Field column : layout.columns()) {
        if (format.kind() == Kind.DELIMITEDTEXT && format.delimited().columnNames()) {
          fields.add(Map.entry(column.name() + "_name", "STRING"));
        }
        fields.add(Map.entry(column.name(), type(column)));
      }
    }
    List<String> given = fields.stream().map(Map.Entry::getKey).toList();
    List<String> spelt = format.kind() == Kind.DELIMITEDTEXT ? Layout.plainNames(given) : given;
    return IntStream.range(0, fields.size())
        .mapToObj(i -> name(spelt.get(i)) + " " + fields.get(i).getValue())
        .toList();
  }

  private String type(Layout.Field field) {
    return switch (field.type()) {
      case LONG -> "BIGINT";
      case DECIMAL -> "DECIMAL(" + field.source().size() + ", " + field.source().scale() + ")";
      case INSTANT -> format.kind().isText() ? "STRING" : "TIMESTAMP";
      case BINARY ->
          format.kind() == Kind.JSON || format.kind() == Kind.JSON_ROW ? "STRING" : "BINARY";
      default -> field.type().name();
    };
  }

  private String storage() {
    FormatProps.Delimited text = format.delimited();
    boolean oneByte = text.fieldDelimiter().matches("\\p{ASCII}");
    if ((format.kind().isText() && !format.lineDelimiter().matches("\r?\n"))
        || (format.kind() == Kind.DELIMITEDTEXT && (text.quoted() || !oneByte))) {
      throw new InputException(
          "Hive reads lines, with a field delimiter of one byte and no quotes; take the other delimiters and wrapStringsInQuotes out of the properties");
    }
    return switch (format.kind()) {
      case DELIMITEDTEXT ->
          """
          ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe'
          WITH SERDEPROPERTIES (
            'field.delim' = %s, 'escape.delim' = '\\\\', 'serialization.escape.crlf' = 'true',
            'serialization.null.format' = %s)
          STORED AS TEXTFILE"""
              .formatted(literal(text.fieldDelimiter()), literal(text.nullValue()));
      case JSON, JSON_ROW ->
          "ROW FORMAT SERDE 'org.apache.hive.hcatalog.data.JsonSerDe'\nSTORED AS TEXTFILE";
      case AVRO_ROW_OCF, AVRO_OP_OCF -> "STORED AS AVRO";
      case PARQUET -> "STORED AS PARQUET";
    };
  }

  private static String name(String name) {
    if (Pattern.compile("[\\p{Cntrl};]|\\$\\{").matcher(name).find()) {
      throw new InputException(
          "Hive cannot name the column " + TableName.readable(name) + "; rename it with COLMAP");
    }
    return "`" + name.replace("`", "``") + "`";
  }

  /** Hive's shells split at semicolons and expand {@code ${…}} even within quotes. */
  private static String literal(String text) {
    var quoted = new StringBuilder("'");
    for (int at = 0; at < text.length(); at++) {
      char c = text.charAt(at);
      if (c < ' ' || c == ';' || c == '$') {
        quoted.append(String.format(Locale.ROOT, "\\%03o", (int) c));
      } else {
        quoted.append(c == '\\' || c == '\'' ? "\\" : "").append(c);
      }
    }
    return quoted.append('\'').toString();
  }
}
