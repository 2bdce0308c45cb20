package io.strait.node.connector.files;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.node.connector.handler.DeliveryState;
import java.util.ArrayList;
import java.util.List;

/**
 * What one commit holds.
 *
 * @param stamp the latest time, in milliseconds, in any file's name; later names get later ones
 * @param destinations where the commit's files go, which are named by their places in this list
 */
record Manifest(DeliveryState state, long stamp, List<String> destinations) {
  static final String FILE = "manifest";
  static final Manifest NONE = new Manifest(DeliveryState.NONE, 0, List.of());

  byte[] encode() {
    byte[] encoded = state.encode();
    Output out = new Output(1024, -1);
    out.writeInt(encoded.length);
    out.writeBytes(encoded);
    out.writeLong(stamp);
    out.writeInt(destinations.size());
    destinations.forEach(out::writeString);
    return out.toBytes();
  }

  static Manifest decode(byte[] bytes) {
    Input in = new Input(bytes);
    DeliveryState state = DeliveryState.decode(in.readBytes(in.readInt()));
    long stamp = in.readLong();
    List<String> destinations = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      destinations.add(in.readString());
    }
    return new Manifest(state, stamp, destinations);
  }
}
