package io.strait.config.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.config.InputException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A trail on its way to or from a file, a few megabytes to a request. Files, requests and answers
 * are made of frames: a length, that many bytes, and their CRC-32C.
 *
 * <p>A file is {@link #MAGIC}, a frame with its {@link Header}, one for each event, and an empty
 * one.
 */
public final class TrailTransfer {
  /** POST an {@link Export}. The answer is the frames of a {@link Page}, the header, and events. */
  public static final String EXPORT = "/api/v1/trails/export";

  /**
   * POST the frames of an {@link Import}, the header, and events. Answers {@link TrailImported}.
   */
  public static final String IMPORT = "/api/v1/trails/import";

  public static final String MAGIC = "STRAIT TRAIL 1\n";

  /** The purpose for which a file's key is derived from a secret or a password. */
  public static final String KEY = "trail file";

  public static final int PAGE_BYTES = 8 << 20;

  /**
   * Where an export stands.
   *
   * @param next 0 for the first event that is still needed
   * @param last 0 until the first answer has fixed it
   * @param opened the first event of the transaction that {@code next} continues; 0 for none
   */
  public record Page(long next, long last, long opened) {}

  public record Export(String trail, Page from, String salt, @Nullable String password) {}

  public record Import(@Nullable String trail, @Nullable String password) {}

  /**
   * What a file holds. Its events have the numbers of the trail that was read.
   *
   * @param writer the pump that would have sent them, if any, with its placement
   * @param beginning an empty trail takes no later event as its first
   */
  public record Header(
      String eventFormat,
      String trail,
      @Nullable String writer,
      long placement,
      long beginning,
      String salt) {}

  private TrailTransfer() {}

  public static void write(OutputStream to, byte[] frame) throws IOException {
    var out = new DataOutputStream(to);
    out.writeInt(frame.length);
    out.write(frame);
    out.writeInt(checksum(frame));
  }

  public static void writeJson(OutputStream to, Record value) throws IOException {
    write(to, Json.write(value).getBytes(UTF_8));
  }

  /** Throws {@link InputException} for a frame that is damaged, cut short or above the limit. */
  public static byte[] read(InputStream from, long mostBytes) throws IOException {
    var in = new DataInputStream(from);
    try {
      int length = in.readInt();
      if (length < 0 || length > mostBytes) {
        throw new InputException(
            "it is damaged, or has a row too large for this node; export it again, or raise -Xmx");
      }
      byte[] frame = in.readNBytes(length);
      if (in.readInt() != checksum(frame)) {
        throw new InputException("it is damaged; copy or export it again");
      }
      return frame;
    } catch (EOFException cutShort) {
      throw new InputException("it is cut short; copy or export it again");
    }
  }

  public static <T> T readJson(InputStream from, Class<T> type) throws IOException {
    return Json.read(new String(read(from, PAGE_BYTES), UTF_8), type);
  }

  private static int checksum(byte[] frame) {
    var crc = new CRC32C();
    crc.update(frame);
    return (int) crc.getValue();
  }
}
