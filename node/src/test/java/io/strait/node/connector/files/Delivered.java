package io.strait.node.connector.files;

import io.strait.node.connector.handler.Records;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;

/** Reads files back, with readers that are not ours. */
public final class Delivered {
  private Delivered() {}

  /** All files that a reader would see, in the order of their paths. */
  static List<Path> files(Path root) throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(file -> !root.relativize(file).startsWith(".strait"))
          .filter(Files::isRegularFile)
          .sorted()
          .toList();
    }
  }

  static List<String> lines(Path root) throws IOException {
    List<String> lines = new ArrayList<>();
    for (Path file : files(root)) {
      lines.addAll(Files.readAllLines(file));
    }
    return lines;
  }

  static List<GenericRecord> avro(Path root) throws IOException {
    List<GenericRecord> records = new ArrayList<>();
    for (Path file : files(root)) {
      try (var reader =
          new DataFileReader<GenericRecord>(file.toFile(), new GenericDatumReader<>())) {
        reader.forEach(records::add);
      }
    }
    return records;
  }

  public static List<List<String>> duck(String query) throws SQLException {
    var offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    offline.setProperty("threads", "1");
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:", offline);
        Statement statement = duck.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  /** A line of delimited text, by the rules of docs/files.md. */
  static List<String> fields(String line, char delimiter) {
    List<String> fields = new ArrayList<>();
    var value = new StringBuilder();
    int start = 0;
    for (int at = 0; at <= line.length(); at++) {
      char c = at == line.length() ? delimiter : line.charAt(at);
      if (c == delimiter) {
        String raw = line.substring(start, at);
        fields.add(
            raw.equals("NULL") ? null : raw.equals("MISSING") ? Records.ABSENT : value.toString());
        value.setLength(0);
        start = at + 1;
      } else if (c == '\\') {
        char escaped = line.charAt(++at);
        value.append(escaped == 'n' ? '\n' : escaped == 'r' ? '\r' : escaped);
      } else {
        value.append(c);
      }
    }
    return fields;
  }
}
