package io.strait.node.connector.kafka;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.node.connector.handler.Change;
import io.strait.persistence.change.Place;
import io.strait.persistence.change.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A record that waits in the spool, with what decides whether a Kafka transaction may end before
 * it.
 *
 * @param loaded the table that it is loaded into; null for a change from the trail
 */
@SuppressWarnings("ArrayRecordComponent") // it is never compared
record Outgoing(
    String topic,
    byte @Nullable [] key,
    byte[] value,
    long csn,
    long event,
    int record,
    @Nullable TableName loaded,
    boolean truncates) {

  static Outgoing of(Change change, String topic, byte @Nullable [] key, byte[] value) {
    Place place = change.place();

    return new Outgoing(
        topic,
        key,
        value,
        place.csn(),
        place.event(),
        place.record(),
        change.isLoaded() ? change.shape().table() : null,
        change.kind() == Change.Kind.TRUNCATE);
  }

  static Outgoing read(byte[] data, int from, int length) {
    var in = new Input(data, from, length);
    return new Outgoing(
        in.readString(),
        in.readBoolean() ? in.readBytes(in.readInt()) : null,
        in.readBytes(in.readInt()),
        in.readLong(),
        in.readLong(),
        in.readInt(),
        in.readBoolean() ? new TableName(in.readString(), in.readString()) : null,
        in.readBoolean());
  }

  long size() {
    return (long) value.length + (key == null ? 0 : key.length);
  }

  void write(Output out) {
    out.writeString(topic);
    out.writeBoolean(key != null);
    if (key != null) {
      out.writeInt(key.length);
      out.writeBytes(key);
    }
    out.writeInt(value.length);
    out.writeBytes(value);
    out.writeLong(csn);
    out.writeLong(event);
    out.writeInt(record);
    out.writeBoolean(loaded != null);
    if (loaded != null) {
      out.writeString(loaded.schema());
      out.writeString(loaded.name());
    }
    out.writeBoolean(truncates);
    out.flush();
  }
}
