package io.strait.node.cluster.serialization;

import io.strait.persistence.format.FormatException;
import io.strait.persistence.format.WireFormat;
import java.io.NotSerializableException;
import java.util.function.Supplier;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.ActorRefResolver;
import org.apache.pekko.actor.typed.javadsl.Adapter;
import org.apache.pekko.serialization.SerializerWithStringManifest;

/** Gives {@link WireFormat} to Pekko, with the format's version as the manifest. */
public final class WireSerializer extends SerializerWithStringManifest {
  private final WireFormat format;

  public WireSerializer(ExtendedActorSystem system) {
    // Serializers are made while the system starts, before it can resolve anything.
    Supplier<ActorRefResolver> resolver = () -> ActorRefResolver.get(Adapter.toTyped(system));
    format =
        WireTypes.format(
            ref -> resolver.get().toSerializationFormat((ActorRef<?>) ref),
            path -> resolver.get().resolveActorRef(path));
  }

  @Override
  public int identifier() {
    return 7802;
  }

  @Override
  public String manifest(Object value) {
    return WireFormat.VERSION;
  }

  @Override
  public byte[] toBinary(Object value) {
    return format.encode(value);
  }

  /** Pekko drops a message that it is told it cannot read, and keeps the link. */
  @Override
  public Object fromBinary(byte[] bytes, String manifest) throws NotSerializableException {
    try {
      return format.decode(manifest, bytes);
    } catch (FormatException e) {
      throw new NotSerializableException(e.getMessage());
    }
  }
}
