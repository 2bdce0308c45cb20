package io.strait.node.connector.files.avro;

import io.strait.config.props.FormatProps;
import io.strait.config.props.MetaColumn;
import io.strait.node.connector.files.Layout;
import io.strait.persistence.change.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;

/** The schemas of {@code avro_row_ocf} and {@code avro_op_ocf}. */
final class AvroSchemas {
  private AvroSchemas() {}

  static Schema of(TableName table, Layout layout, FormatProps format) {
    String name = Layout.plain(table.name());
    name =
        Stream.of(Schema.Type.values()).map(Schema.Type::getName).toList().contains(name)
            ? name + "_"
            : name;
    String namespace = Layout.plain(table.schema());
    List<Map.Entry<String, Schema>> fields = new ArrayList<>();
    for (MetaColumn meta : format.meta()) {
      Layout.Field field = layout.meta().get(fields.size());
      Schema schema =
          switch (meta.kind()) {
            case ALL_TOKENS -> Schema.createMap(Schema.create(Schema.Type.STRING));
            case PRIMARY_KEY_COLUMNS -> Schema.createArray(Schema.create(Schema.Type.STRING));
            default -> nullable(type(field));
          };
      fields.add(Map.entry(field.name(), schema));
    }
    List<Map.Entry<String, Schema>> columns = new ArrayList<>();
    for (Layout.Field column : layout.columns()) {
      columns.add(Map.entry(column.name(), nullable(type(column))));
      if (format.kind().hasBothImages()) {
        columns.add(Map.entry(column.name() + "_isMissing", Schema.create(Schema.Type.BOOLEAN)));
      }
    }
    if (format.kind().hasBothImages()) {
      Schema image = nullable(record("columns", namespace + "." + name, columns));
      fields.add(Map.entry("before", image));
      fields.add(Map.entry("after", image));
    } else {
      fields.addAll(columns);
    }
    return record(name, namespace, fields);
  }

  /** The defaults let a reader with a later schema read files from before a column was added. */
  private static Schema record(
      String name, String namespace, List<Map.Entry<String, Schema>> types) {
    List<String> names = Layout.plainNames(types.stream().map(Map.Entry::getKey).toList());
    List<Schema.Field> fields = new ArrayList<>();
    for (var typed : types) {
      String plain = names.get(fields.size());
      Object otherwise =
          switch (typed.getValue().getType()) {
            case MAP -> Map.of();
            case ARRAY -> List.of();
            case BOOLEAN -> true;
            default -> JsonProperties.NULL_VALUE;
          };
      fields.add(
          new Schema.Field(
              plain,
              typed.getValue(),
              plain.equals(typed.getKey()) ? null : typed.getKey(),
              otherwise));
    }
    return Schema.createRecord(name, null, namespace, false, fields);
  }

  private static Schema nullable(Schema type) {
    return Schema.createUnion(Schema.create(Schema.Type.NULL), type);
  }

  private static Schema type(Layout.Field field) {
    return switch (field.type()) {
      case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
      case INT -> Schema.create(Schema.Type.INT);
      case LONG -> Schema.create(Schema.Type.LONG);
      case FLOAT -> Schema.create(Schema.Type.FLOAT);
      case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
      case STRING -> Schema.create(Schema.Type.STRING);
      case BINARY -> Schema.create(Schema.Type.BYTES);
      case DECIMAL ->
          LogicalTypes.decimal(field.source().size(), field.source().scale())
              .addToSchema(Schema.create(Schema.Type.BYTES));
      case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
      case TIMESTAMP ->
          LogicalTypes.localTimestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
      case INSTANT -> LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
    };
  }
}
