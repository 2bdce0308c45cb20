package io.strait.node.connector.jdbc.types;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A prepared statement that takes the values which a {@link Storage} makes. */
public final class Binder implements AutoCloseable {
  /** Longer values go as LOBs, since Oracle limits where it takes a long string. */
  private static final int LONGEST_INLINE = 1000;

  private final Connection connection;
  private final PreparedStatement statement;
  private final List<Clob> clobs = new ArrayList<>();
  private final List<Blob> blobs = new ArrayList<>();

  public Binder(Connection connection, String sql) throws SQLException {
    this.connection = connection;
    statement = connection.prepareStatement(sql);
  }

  public PreparedStatement statement() {
    return statement;
  }

  public void bind(int index, Storage storage, @Nullable Object value) throws SQLException {
    if (value == null) {
      statement.setNull(index, storage.sqlType());
    } else if (value instanceof Long number) {
      statement.setLong(index, number);
    } else if (value instanceof BigDecimal number) {
      statement.setBigDecimal(index, number);
    } else if (value instanceof ByteBuffer bytes) {
      bindBytes(index, storage.sqlType(), Storage.array(bytes));
    } else if (value instanceof Boolean truth) {
      statement.setBoolean(index, truth);
    } else if (value instanceof Float number) {
      statement.setFloat(index, number);
    } else if (value instanceof Double number) {
      statement.setDouble(index, number);
    } else {
      bindText(index, storage.sqlType(), value.toString());
    }
  }

  /** Oracle takes an empty string for NULL, but not an empty LOB. */
  private void bindText(int index, int sqlType, String text) throws SQLException {
    boolean inline = !text.isEmpty() && text.length() <= LONGEST_INLINE;
    if (sqlType == Types.CLOB && !inline) {
      statement.setClob(index, filled(connection.createClob(), text));
    } else if (sqlType == Types.NCLOB && !inline) {
      statement.setNClob(index, filled(connection.createNClob(), text));
    } else if (sqlType == Types.NVARCHAR || sqlType == Types.NCLOB) {
      statement.setNString(index, text);
    } else {
      statement.setString(index, text);
    }
  }

  private <T extends Clob> T filled(T lob, String text) throws SQLException {
    clobs.add(lob);
    lob.setString(1, text);
    return lob;
  }

  private void bindBytes(int index, int sqlType, byte[] bytes) throws SQLException {
    if (sqlType == Types.BLOB && (bytes.length == 0 || bytes.length > LONGEST_INLINE)) {
      Blob lob = connection.createBlob();
      blobs.add(lob);
      lob.setBytes(1, bytes);
      statement.setBlob(index, lob);
    } else {
      statement.setBytes(index, bytes);
    }
  }

  /** A temporary LOB would otherwise stay on the server until the session ends. */
  @Override
  public void close() throws SQLException {
    try (statement) {
      for (Clob lob : clobs) {
        lob.free();
      }
      for (Blob lob : blobs) {
        lob.free();
      }
    }
  }
}
