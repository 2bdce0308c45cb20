package io.strait.node.spi.apply;

/** A replicat's two views of one target session: for changes, and for loads. */
public record TargetSessions(Target applying, LoadTarget loading) implements AutoCloseable {
  public static <T extends Target & LoadTarget> TargetSessions of(T target) {
    return new TargetSessions(target, target);
  }

  @Override
  public void close() {
    applying.close();
  }
}
