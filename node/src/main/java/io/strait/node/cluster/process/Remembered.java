package io.strait.node.cluster.process;

import io.strait.persistence.store.CaptureStore;
import java.util.List;

/** A number that a process keeps through failovers; 0 until it is first written. */
record Remembered(CaptureStore memory, String subject) {
  long read() {
    return memory.of(subject).stream()
        .mapToLong(version -> Long.parseLong(version.body()))
        .findFirst()
        .orElse(0);
  }

  void write(long number) {
    memory.put(List.of(new CaptureStore.Version(subject, 0, Long.toString(number))));
  }
}
