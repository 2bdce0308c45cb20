package io.strait.node.replication.pump;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.InputException;
import io.strait.config.access.SecretKeys;
import io.strait.config.api.TrailTransfer;
import io.strait.persistence.change.Position;
import io.strait.persistence.event.Batch;
import io.strait.persistence.event.EventId;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.TrailCipher;
import io.strait.persistence.format.TrailEventFormat;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** What the first release exports must stay readable, and be refused once it is altered. */
class TrailFileTest {
  private static final TrailTransfer.Header HEADER =
      new TrailTransfer.Header("1", "bb", "ship@0a0b0c0d", 7, 1, "5a17");
  private static final TrailCipher CIPHER =
      new TrailCipher(new SecretKeys("by hand").derive(HEADER.salt(), TrailTransfer.KEY));
  private static final TrailEvent EVENT =
      new TrailEvent(
          new EventId(2, 22),
          11,
          300,
          TrailEvent.Upstream.NONE,
          new Batch(Batch.Kind.WHOLE, "c", new Position(9, "d"), 5, 4, "rows".getBytes(US_ASCII)));

  /** The header, the event, and the event encrypted. */
  private static final byte[] GOLDEN =
      HexFormat.of()
          .parseHex(
"""
53545241495420545241494c20310a000000637b226576656e74466f726d6174223a2231222c2274
7261696c223a226262222c22777269746572223a2273686970403061306230633064222c22706c61
63656d656e74223a372c22626567696e6e696e67223a312c2273616c74223a2235613137227dfda1
5044000000432c010000000000000216000000000000000b00000000000000000000000000000000
0057484f4cc58263090000000000000082640500000000000000000404726f7773ed4d9162000000
6b2c010000000000000216000000000000000b000000000000000000000000000000000057484f4c
c5826309000000000000008264050000000000000001042c8707f666f4d391f29c4bbccf377c36ab
152b9c282557058696a89dad52c9d67089eb35dc8dfde2ec801ff2f9ca4e2e720000000000000000
"""
                  .replace("\n", ""));

  @Test
  void theFormatStaysAsItWas() throws IOException {
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    written.write(TrailTransfer.MAGIC.getBytes(US_ASCII));
    TrailTransfer.writeJson(written, HEADER);
    TrailTransfer.write(written, TrailEventFormat.encode(EVENT, CIPHER));
    assertThat(GOLDEN).startsWith(written.toByteArray());
    assertThat(read(GOLDEN))
        .usingRecursiveFieldByFieldElementComparator()
        .containsExactly(EVENT, EVENT.encrypted(true));
  }

  @Test
  void anyChangedByteIsNoticed() {
    for (int at = TrailTransfer.MAGIC.length(); at < GOLDEN.length; at++) {
      byte[] changed = GOLDEN.clone();
      changed[at] ^= 0x10;
      assertThatThrownBy(() -> read(changed)).isInstanceOf(InputException.class);
    }
  }

  @Test
  void anEncryptedEventOpensWithItsOwnKeyAtItsOwnPlace() {
    byte[] sealed = TrailEventFormat.encode(EVENT.encrypted(true), CIPHER);
    assertThatThrownBy(() -> TrailEventFormat.decode("1", sealed, new TrailCipher(new byte[32])))
        .hasMessageContaining("another key");
    sealed[TrailEventFormat.SIZE_PREFIX]++;
    assertThatThrownBy(() -> TrailEventFormat.decode("1", sealed, CIPHER))
        .hasMessageContaining("altered");
  }

  @Test
  void payloadsOfEveryLengthAroundASegmentComeBack() {
    for (int length : new int[] {0, 1, 4095, 4096, 4097, 8192, 100_000}) {
      byte[] payload = new byte[length];
      new Random(length).nextBytes(payload);
      TrailEvent event =
          EVENT
              .with(new Batch(Batch.Kind.WHOLE, "c", Position.NONE, 0, length, payload))
              .encrypted(true);
      assertThat(
              TrailEventFormat.decode("1", TrailEventFormat.encode(event, CIPHER), CIPHER)
                  .batch()
                  .payload())
          .isEqualTo(payload);
    }
  }

  private static List<TrailEvent> read(byte[] file) throws IOException {
    InputStream in = new ByteArrayInputStream(file);
    in.skipNBytes(TrailTransfer.MAGIC.length());
    assertThat(TrailTransfer.readJson(in, TrailTransfer.Header.class)).isEqualTo(HEADER);
    List<TrailEvent> events = new ArrayList<>();
    for (byte[] frame = TrailTransfer.read(in, 1000);
        frame.length > 0;
        frame = TrailTransfer.read(in, 1000)) {
      events.add(TrailEventFormat.decode(HEADER.eventFormat(), frame, CIPHER));
    }
    return events;
  }
}
