package io.strait.persistence.format;

import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.persistence.change.Position;
import io.strait.persistence.trail.Batch;
import io.strait.persistence.trail.EventId;
import io.strait.persistence.trail.TrailEvent;
import java.util.Arrays;
import java.util.Objects;

/**
 * The stored form of a trail event. A later release may add fields at the end without a new
 * version; any other change needs one, and must go on reading this one.
 */
public final class TrailEventFormat {
  public static final String VERSION = "1";

  /**
   * An event begins with its {@code bytesThrough}, so that this much of it gives a trail's size.
   */
  public static final int SIZE_PREFIX = Long.BYTES;

  /** The payload is compressed with LZ4 and not encrypted. */
  private static final byte PLAIN_LZ4 = 0;

  public static byte[] encode(TrailEvent event) {
    Batch batch = event.batch();
    Output head = new Output(256, -1);
    head.writeLong(event.bytesThrough());
    writeId(head, event.id());
    head.writeLong(event.previousStamp());
    head.writeVarLong(event.upstream().placement(), true);
    writeId(head, event.upstream().event());
    head.writeString(batch.kind().name());
    head.writeString(batch.capture());
    head.writeLong(batch.position().csn());
    head.writeString(batch.position().detail());
    head.writeLong(batch.commitMicros());
    head.writeByte(PLAIN_LZ4);
    head.writeVarInt(batch.rawLength(), true);
    head.writeVarInt(batch.payload().length, true);
    byte[] bytes = Arrays.copyOf(head.getBuffer(), head.position() + batch.payload().length);
    System.arraycopy(batch.payload(), 0, bytes, head.position(), batch.payload().length);
    return bytes;
  }

  public static TrailEvent decode(String version, byte[] bytes) {
    if (!version.equals(VERSION)) {
      throw FormatException.newerThanThisRelease("a trail event of format " + version);
    }
    try {
      Input in = new Input(bytes);
      long bytesThrough = in.readLong();
      return new TrailEvent(
          readId(in),
          in.readLong(),
          bytesThrough,
          new TrailEvent.Upstream(in.readVarLong(true), readId(in)),
          readBatch(in));
    } catch (KryoException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new FormatException("a trail event is damaged: " + e.getMessage(), e);
    }
  }

  public static long bytesThrough(byte[] prefix) {
    return new Input(prefix).readLong();
  }

  private static Batch readBatch(Input in) {
    Batch.Kind kind = Batch.Kind.valueOf(in.readString());
    String capture = in.readString();
    Position position = new Position(in.readLong(), in.readString());
    long commitMicros = in.readLong();
    if (in.readByte() != PLAIN_LZ4) {
      throw FormatException.newerThanThisRelease("the payload of a trail event");
    }
    int rawLength = in.readVarInt(true);
    int length = in.readVarInt(true);
    Objects.checkFromIndexSize(in.position(), length, in.limit());
    return new Batch(kind, capture, position, commitMicros, rawLength, in.readBytes(length));
  }

  private static void writeId(Output out, EventId id) {
    out.writeVarLong(id.number(), true);
    out.writeLong(id.stamp());
  }

  private static EventId readId(Input in) {
    return new EventId(in.readVarLong(true), in.readLong());
  }

  private TrailEventFormat() {}
}
