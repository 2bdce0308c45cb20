package io.strait.node.connector.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Where the rows of each key lie, in a scratch database that has no name, so a crash leaves nothing
 * behind. A key is kept as 128 bits of its digest, however long it is.
 */
final class KeyIndex implements AutoCloseable {
  /** Sorted rows reach each page once. */
  private static final int SORTED_AT_ONCE = 100_000;

  interface Finder {
    void found(List<@Nullable Object> key, int file, int position);
  }

  private record Entry(long high, long low, int file, int position) {}

  private final java.security.MessageDigest digest;
  private final java.sql.Connection database;
  private final List<Entry> added = new ArrayList<>();

  KeyIndex() {
    try {
      digest = java.security.MessageDigest.getInstance("SHA-256");
      Path path = Files.createTempFile("strait-keys", "");
      try {
        database = java.sql.DriverManager.getConnection("jdbc:sqlite:" + path);
        try (java.sql.Statement statement = database.createStatement()) {
          statement.executeUpdate(
              """
              pragma journal_mode = off; pragma synchronous = off; pragma cache_size = -32768;
              create table place (high, low, file, position, primary key (high, low, file, position)) without rowid;
              begin""");
        }
      } finally {
        Files.delete(path);
      }
    } catch (IOException | SQLException | java.security.NoSuchAlgorithmException failure) {
      throw failed(failure);
    }
  }

  void add(List<@Nullable Object> key, int file, int position) {
    ByteBuffer bits = digestOf(key);
    added.add(new Entry(bits.getLong(), bits.getLong(), file, position));
    if (added.size() == SORTED_AT_ONCE) {
      store();
    }
  }

  /** The rows of one key come by file, then by position. */
  void find(List<List<@Nullable Object>> keys, Finder finder) {
    store();
    try (PreparedStatement query =
        database.prepareStatement(
            "select file, position from place where high = ? and low = ? order by 1, 2")) {
      for (List<@Nullable Object> key : keys) {
        ByteBuffer bits = digestOf(key);
        query.setLong(1, bits.getLong());
        query.setLong(2, bits.getLong());
        try (ResultSet places = query.executeQuery()) {
          while (places.next()) {
            finder.found(key, places.getInt(1), places.getInt(2));
          }
        }
      }
    } catch (SQLException failure) {
      throw failed(failure);
    }
  }

  @Override
  public void close() {
    try {
      database.close();
    } catch (SQLException failure) {
      LoggerFactory.getLogger(KeyIndex.class).debug("Nothing in it is needed", failure);
    }
  }

  private void store() {
    added.sort(Comparator.comparingLong(Entry::high));
    try (PreparedStatement insert =
        database.prepareStatement("insert into place values (?, ?, ?, ?)")) {
      for (Entry entry : added) {
        insert.setLong(1, entry.high());
        insert.setLong(2, entry.low());
        insert.setInt(3, entry.file());
        insert.setInt(4, entry.position());
        insert.addBatch();
      }
      insert.executeBatch();
    } catch (SQLException failure) {
      throw failed(failure);
    }
    added.clear();
  }

  /** Two of Iceberg's values of one type have the same text if and only if they are equal. */
  private ByteBuffer digestOf(List<@Nullable Object> key) {
    for (Object value : key) {
      ByteBuffer bytes =
          value instanceof ByteBuffer raw
              ? raw.duplicate()
              : ByteBuffer.wrap(String.valueOf(value).getBytes(UTF_8));
      digest.update(
          ByteBuffer.allocate(Integer.BYTES)
              .putInt(value == null ? -1 : bytes.remaining())
              .array());
      digest.update(bytes);
    }
    return ByteBuffer.wrap(digest.digest());
  }

  private static UncheckedIOException failed(Exception cause) {
    return new UncheckedIOException(
        new IOException(
            "the scratch file in " + System.getProperty("java.io.tmpdir") + " failed: " + cause));
  }
}
