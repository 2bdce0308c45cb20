package io.strait.node.support.memory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ScratchFileTest {
  @Property(tries = 20, seed = "14")
  void anyRangeReadsAsItWasAppended(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    byte[] all = new byte[1 + random.nextInt(700_000)];
    random.nextBytes(all);
    try (ScratchFile file = new ScratchFile()) {
      file.append(new byte[random.nextInt(50)]);
      file.clear();
      for (int at = 0; at < all.length; at = (int) file.size()) {
        file.append(all, at, at + 1 + random.nextInt(all.length - at));
      }
      int from = random.nextInt(all.length);
      int to = from + random.nextInt(all.length - from + 1);
      assertThat(file.read(from, to - from)).isEqualTo(Arrays.copyOfRange(all, from, to));
    }
  }

  @Test
  void theDiskHoldsNothingInClear() throws IOException {
    Path descriptors = Path.of("/proc/self/fd");
    assumeTrue(Files.isDirectory(descriptors));
    List<String> onDisk = new ArrayList<>();
    try (ScratchFile file = new ScratchFile()) {
      file.append("a marker".repeat(100).getBytes(ISO_8859_1));
      try (Stream<Path> open = Files.list(descriptors)) {
        for (Path each : open.toList()) {
          if (isScratch(each)) {
            onDisk.add(Files.readString(each, ISO_8859_1));
          }
        }
      }
    }
    assertThat(onDisk)
        .anyMatch(bytes -> bytes.length() == 800)
        .noneMatch(bytes -> bytes.contains("marker"));
  }

  private static boolean isScratch(Path descriptor) throws IOException {
    try {
      return Files.readSymbolicLink(descriptor).toString().contains("strait-scratch");
    } catch (NoSuchFileException closedMeanwhile) {
      return false;
    }
  }
}
