package io.strait.node.cluster.remote;

import io.strait.node.support.memory.RowLimit;
import io.strait.persistence.event.TrailEvent;
import io.strait.persistence.format.TrailEventFormat;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * What a pump and the cluster that it writes to say to each other. Events travel as they are
 * stored, compressed. All paths take the trail and the writer as query parameters, and answer 200,
 * or else a status with a failure: 503 and 409 are worth trying again. OPEN and APPEND also take
 * {@code source}, the capture for which the writer answers requests.
 */
public final class PumpProtocol {
  /**
   * POST: claims the trail. Answers its last event, then the cluster's nodes. With no parameters it
   * only checks the credential, and answers a text.
   */
  public static final String OPEN = "/api/v1/trails/open";

  /** POST events: answers once they are all stored. */
  public static final String APPEND = "/api/v1/trails/append";

  /**
   * POST a {@link DirectLoad.Request}, for the replicat of an RMTTASK: answers a {@link
   * DirectLoad}.
   */
  public static final String ATTEND = "/api/v1/trails/attend";

  /**
   * POST {@link Listening}: answers {@link Requests}, as soon as there is news or after a second.
   */
  public static final String LISTEN = "/api/v1/trails/listen";

  /** POST the answer to the request that the parameter {@code request} names. */
  public static final String ANSWER = "/api/v1/trails/answer";

  /**
   * The heartbeat, which also fetches what the receiving node wants to know.
   *
   * @param listener names one thread of one run of the writer
   * @param held the requests that it works on, and the handles that it keeps
   * @param lagMillis how far the trail is behind the source; negative if that is not known yet
   */
  public record Listening(String listener, long epoch, List<String> held, long lagMillis) {}

  /**
   * The answer to {@link #LISTEN}.
   *
   * @param released those of the held that are wanted no more
   * @param nodes the cluster's, as they are now
   */
  public record Requests(List<Asked> asked, List<String> released, List<String> nodes) {}

  /** The body is in Base64. */
  public record Asked(String id, String body) {}

  /** One batch can hold a row of the largest size, beside an ordinary batch's worth of others. */
  public static final long LONGEST_REQUEST = RowLimit.BYTES + RowLimit.BYTES / 100 + (4 << 20);

  /** The answer to {@link #OPEN}. */
  public record Opened(TrailEvent head, List<String> nodes) {}

  public static void writeEvents(List<TrailEvent> events, OutputStream to) throws IOException {
    DataOutputStream out = new DataOutputStream(to);
    out.writeUTF(TrailEventFormat.VERSION);
    out.writeShort(events.size());
    for (TrailEvent event : events) {
      byte[] bytes = TrailEventFormat.encode(event);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
  }

  public static List<TrailEvent> readEvents(InputStream from) throws IOException {
    DataInputStream in = new DataInputStream(from);
    String version = in.readUTF();
    List<TrailEvent> events = new ArrayList<>();
    long total = 0;
    for (int left = in.readUnsignedShort(); left > 0; left--) {
      int length = in.readInt();
      total += length;
      if (length < 0 || total > LONGEST_REQUEST) {
        throw RowLimit.exceededBy("the remote trail");
      }
      TrailEvent event = TrailEventFormat.decode(version, in.readNBytes(length));
      if (event.batch().rawLength() > LONGEST_REQUEST) {
        throw RowLimit.exceededBy("the remote trail");
      }
      events.add(event);
    }
    return events;
  }

  public static void writeOpened(Opened opened, OutputStream to) throws IOException {
    writeEvents(List.of(opened.head()), to);
    new DataOutputStream(to).writeUTF(String.join(" ", opened.nodes()));
  }

  static Opened readOpened(InputStream from) throws IOException {
    return new Opened(
        readEvents(from).get(0), List.of(new DataInputStream(from).readUTF().split(" ", -1)));
  }

  private PumpProtocol() {}
}
