package io.strait.persistence.format;

import io.strait.persistence.event.TrailEvent;
import org.apache.pekko.actor.ExtendedActorSystem;
import org.apache.pekko.serialization.SerializerWithStringManifest;

/** Gives {@link TrailEventFormat} to Pekko, with the format's version as the manifest. */
public final class TrailEventSerializer extends SerializerWithStringManifest {
  private final TrailCipher cipher;

  public TrailEventSerializer(ExtendedActorSystem system) {
    cipher = system.settings().setup().get(TrailCipher.class).orElseThrow();
  }

  @Override
  public int identifier() {
    return 7801;
  }

  @Override
  public String manifest(Object event) {
    return TrailEventFormat.VERSION;
  }

  @Override
  public byte[] toBinary(Object event) {
    return TrailEventFormat.encode((TrailEvent) event, cipher);
  }

  @Override
  public Object fromBinary(byte[] bytes, String manifest) {
    return TrailEventFormat.decode(manifest, bytes, cipher);
  }
}
