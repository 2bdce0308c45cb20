package io.strait.persistence.format;

import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.persistence.change.Position;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.EventId;
import io.strait.persistence.event.TrailEvent;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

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

  /** Then encrypted, with all that stands before it as associated data. */
  private static final byte ENCRYPTED_LZ4 = 1;

  /** On its way to another cluster, which is to encrypt it with its own key. Never stored. */
  private static final byte LZ4_TO_ENCRYPT = 2;

  /** For a link between clusters. */
  public static byte[] encode(TrailEvent event) {
    return encode(
        event, event.encrypted() ? LZ4_TO_ENCRYPT : PLAIN_LZ4, (head, payload) -> payload);
  }

  public static byte[] encode(TrailEvent event, TrailCipher cipher) {
    return event.encrypted() ? encode(event, ENCRYPTED_LZ4, cipher::encrypt) : encode(event);
  }

  private static byte[] encode(TrailEvent event, byte codec, BinaryOperator<byte[]> coding) {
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
    head.writeByte(codec);
    head.writeVarInt(batch.rawLength(), true);
    byte[] payload = coding.apply(head.toBytes(), batch.payload());
    head.writeVarInt(payload.length, true);
    byte[] bytes = Arrays.copyOf(head.getBuffer(), head.position() + payload.length);
    System.arraycopy(payload, 0, bytes, head.position(), payload.length);
    return bytes;
  }

  public static TrailEvent decode(String version, byte[] bytes) {
    return decode(version, bytes, null);
  }

  public static TrailEvent decode(String version, byte[] bytes, @Nullable TrailCipher cipher) {

    requireKnown(version);
    try {
      return read(new Input(bytes), cipher);

    } catch (KryoException | IllegalArgumentException | IndexOutOfBoundsException e) {
      throw new FormatException("a trail event is damaged: " + e.getMessage(), e);
    }
  }

  public static long bytesThrough(byte[] prefix) {
    return new Input(prefix).readLong();
  }

  /**
   * What the first bytes of an event tell.
   *
   * @param rawLength {@link Integer#MAX_VALUE} if those bytes do not reach it
   * @param encrypted also true if they do not tell
   */
  public record Start(EventId id, int rawLength, boolean encrypted) {}

  public static Start start(String version, byte[] prefix) {
    requireKnown(version);
    Input in = new Input(prefix);
    in.readLong();
    EventId id = readId(in);
    try {
      TrailEvent head = readHead(new Input(prefix)).event();
      return new Start(id, head.batch().rawLength(), head.encrypted());
    } catch (KryoException longPosition) {
      return new Start(id, Integer.MAX_VALUE, true);
    }
  }

  private static void requireKnown(String version) {
    if (!version.equals(VERSION)) {
      throw FormatException.newerThanThisRelease("a trail event of format " + version);
    }
  }

  /** An event with no payload yet. */
  private record Head(TrailEvent event, byte codec) {}

  private static Head readHead(Input in) {
    long bytesThrough = in.readLong();
    EventId id = readId(in);
    long previousStamp = in.readLong();
    TrailEvent.Upstream upstream = new TrailEvent.Upstream(in.readVarLong(true), readId(in));
    Batch.Kind kind = Batch.Kind.valueOf(in.readString());
    String capture = in.readString();
    Position position = new Position(in.readLong(), in.readString());
    long commitMicros = in.readLong();
    byte codec = in.readByte();
    if (codec < PLAIN_LZ4 || codec > LZ4_TO_ENCRYPT) {
      throw FormatException.newerThanThisRelease("the payload of a trail event");
    }
    int rawLength = in.readVarInt(true);
    Batch batch = new Batch(kind, capture, position, commitMicros, rawLength, new byte[0]);
    return new Head(
        new TrailEvent(id, previousStamp, bytesThrough, upstream, batch, codec != PLAIN_LZ4),
        codec);
  }

  private static TrailEvent read(Input in, @Nullable TrailCipher cipher) {
    Head head = readHead(in);
    int headLength = in.position();
    int length = in.readVarInt(true);
    Objects.checkFromIndexSize(in.position(), length, in.limit());
    byte[] payload = in.readBytes(length);
    if (head.codec() == ENCRYPTED_LZ4) {
      if (cipher == null) {
        throw new FormatException("a trail event is encrypted, and no key came with it");
      }
      payload = cipher.decrypt(Arrays.copyOf(in.getBuffer(), headLength), payload);
    }
    return head.event().with(head.event().batch().with(payload));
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
