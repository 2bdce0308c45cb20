package io.strait.node.connector.iceberg;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.strait.node.connector.files.Delivered;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;

/**
 * Reads a table as Iceberg's specification says, with Avro's reader and DuckDB, and none of
 * Iceberg's code.
 */
public final class LakeTable {
  private final JsonNode metadata;
  private final UnaryOperator<String> local;
  private final List<String> data = new ArrayList<>();
  private final List<String> deletes = new ArrayList<>();

  /** {@code local} gives the path of a location. */
  public LakeTable(String json, UnaryOperator<String> local) throws IOException {
    this.local = local;
    metadata = new ObjectMapper().readTree(json);
    for (GenericRecord manifest :
        avro(current("snapshots", "snapshot-id").get("manifest-list").asText())) {
      for (GenericRecord entry : avro(manifest.get("manifest_path").toString())) {
        var file = (GenericRecord) entry.get("data_file");
        if (!entry.get("status").equals(2)) {
          assertThat(file.get("content")).as("no equality deletes").isIn(0, 1);
          (file.get("content").equals(0) ? data : deletes).add(file.get("file_path").toString());
        }
      }
    }
  }

  public static LakeTable of(String json) throws IOException {
    return new LakeTable(json, location -> location.replace("file://", ""));
  }

  /** Of a Hadoop catalog. */
  public static LakeTable in(Path folder) throws IOException {
    return of(metadataIn(folder));
  }

  public static String metadataIn(Path folder) throws IOException {
    String version = Files.readString(folder.resolve("metadata/version-hint.text"));
    return Files.readString(folder.resolve("metadata/v" + version + ".metadata.json"));
  }

  /** Each as its name and its type. */
  public List<String> columns() {
    return current("schemas", "schema-id")
        .get("fields")
        .valueStream()
        .map(field -> field.get("name").asText() + " " + field.get("type").asText())
        .toList();
  }

  /** As {@link TestDatabase#rows} gives them. The query calls the table {@code t}. */
  public List<String> rows(String query) throws SQLException {
    return select(query).stream()
        .map(
            row ->
                row.stream().map(value -> requireNonNullElse(value, "NULL")).collect(joining("|")))
        .toList();
  }

  public List<List<String>> select(String query) throws SQLException {
    if (data.isEmpty()) {
      return List.of();
    }
    String fields =
        current("schemas", "schema-id")
            .get("fields")
            .valueStream()
            .map(
                field ->
                    "%s: {name: '%s', type: '%s', default_value: null}"
                        .formatted(
                            field.get("id"),
                            field.get("name").asText(),
                            field.get("type").asText()))
            .collect(joining(", "));
    String live =
        deletes.isEmpty()
            ? ""
            : " anti join read_parquet("
                + list(deletes)
                + ") d on parse_filename(d.file_path) = parse_filename(r.filename) and d.pos = r.file_row_number";
    return Delivered.duck(
        "with t as (select r.* exclude (filename, file_row_number) from read_parquet(%s, schema = map {%s}, filename = true, file_row_number = true) r%s) %s"
            .formatted(list(data), fields, live, query));
  }

  int dataFiles() {
    return data.size();
  }

  int deleteFiles() {
    return deletes.size();
  }

  JsonNode snapshots() {
    return metadata.get("snapshots");
  }

  private JsonNode current(String list, String id) {
    return metadata
        .get(list)
        .valueStream()
        .filter(each -> each.get(id).equals(metadata.get("current-" + id)))
        .findFirst()
        .orElseThrow();
  }

  private String list(List<String> files) {
    return files.stream().map(local).collect(joining("', '", "['", "']"));
  }

  private List<GenericRecord> avro(String location) throws IOException {
    List<GenericRecord> records = new ArrayList<>();
    try (var reader =
        new DataFileReader<GenericRecord>(
            Path.of(local.apply(location)).toFile(), new GenericDatumReader<>())) {
      reader.forEach(records::add);
    }
    return records;
  }
}
