package io.strait.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs a copy of the launcher in a skeleton checkout, where scripts stand in for Java and Maven.
 */
class LauncherTest {
  private static final List<String> JARS =
      List.of("admin-cli/target/strait-admin-cli.jar", "node/target/strait-node.jar");

  private record Result(int status, List<String> out, String err) {}

  @TempDir Path temp;
  private Path root;
  private final Map<String, String> env = new HashMap<>();

  @BeforeEach
  void layOutACheckout() throws IOException {
    root = Files.createDirectory(temp.toRealPath().resolve("my checkout"));
    script(root.resolve("strait"), Files.readString(Path.of("../strait")));
    write(root.resolve("scripts/launch.sh"), Files.readString(Path.of("../scripts/launch.sh")));
    write(root.resolve("pom.xml"), "");
    for (String module : List.of("cluster-config", "persistence", "admin-cli", "node")) {
      write(root.resolve(module + "/pom.xml"), "");
      write(root.resolve(module + "/src/main/java/A.java"), "");
    }
    backdate();
    write(temp.resolve("jdk/release"), "JAVA_VERSION=\"17.0.2\"\n");
    script(
        temp.resolve("jdk/bin/java"), "#!/bin/sh\nprintf '%s\\n' \"$@\" \"LC_ALL=$LC_ALL\"; cat");
    script(
        temp.resolve("bin/mvn"),
        """
        #!/bin/sh
        cat; echo built | tee -a ../builds
        [ -z "$BROKEN" ] && mkdir -p admin-cli/target/lib node/target/lib && touch %s
        """
            .formatted(String.join(" ", JARS)));
    env.put("JAVA_HOME", temp.resolve("jdk").toString());
    env.put("PATH", temp.resolve("bin") + ":" + System.getenv("PATH"));
  }

  @Test
  void passesArgumentsAndInputThroughASymlinkAndBuildsOnStandardError() throws Exception {
    Path link = Files.createSymbolicLink(temp.resolve("link"), Path.of("my checkout/strait"));

    Result result = finish(start(link, "stop", "*", "a  b"));

    assertThat(result.out())
        .doesNotContain("built")
        .containsSequence("-jar", root.resolve(JARS.get(0)).toString(), "stop", "*", "a  b")
        .endsWith("LC_ALL=C.UTF-8", "input");
    assertThat(result.err()).contains("building", "built");
  }

  @Test
  void aNodeGetsTheParallelCollectorUnlessAnotherIsChosen() throws Exception {
    String jar = root.resolve(JARS.get(1)).toString();

    assertThat(run("node", "--port", "1").out())
        .startsWith("-XX:+UseParallelGC")
        .containsSequence("-jar", jar, "--port", "1");
    env.put("JAVA_OPTS", "-Xmx1g -XX:+UseG1GC -Dx=*");
    assertThat(run("node").out())
        .doesNotContain("-XX:+UseParallelGC")
        .containsSequence("-Xmx1g", "-XX:+UseG1GC", "-Dx=*", "-jar", jar);
  }

  @Test
  void launchersStartedTogetherBuildOnce() throws Exception {
    Path launcher = root.resolve("strait");

    for (Process each : List.of(start(launcher), start(launcher), start(launcher))) {
      assertThat(finish(each).status()).isZero();
    }

    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void buildsAgainAfterAnEditOrADeletion() throws Exception {
    run();
    run();
    assertThat(builds()).isEqualTo(1);

    backdate();
    write(root.resolve("pom.xml"), "edited");
    run();
    assertThat(builds()).isEqualTo(2);

    backdate();
    Files.delete(root.resolve("persistence/src/main/java/A.java"));
    run();
    assertThat(builds()).isEqualTo(3);
  }

  @Test
  void aFailedBuildRunsNothingAndOneByMavenAloneIsFresh() throws Exception {
    env.put("BROKEN", "yes");
    Result failed = run();
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.out()).isEmpty();
    assertThat(failed.err()).contains("the build failed");

    for (String jar : JARS) {
      Files.createDirectories(root.resolve(jar).resolveSibling("lib"));
      write(root.resolve(jar), "");
    }
    assertThat(run().status()).isZero();
    assertThat(builds()).isEqualTo(1);
  }

  @Test
  void aJarThatMavenSawNoNeedToRewriteIsFreshUntilAClassChanges() throws Exception {
    run();
    backdate();
    write(root.resolve("pom.xml"), "edited");
    for (String jar : JARS) {
      String inputs = "maven-status/maven-compiler-plugin/compile/default-compile/inputFiles.lst";
      write(root.resolve(jar).resolveSibling(inputs), "");
    }
    run();
    assertThat(builds()).isEqualTo(1);

    write(root.resolve("persistence/target/classes/A.class"), "");
    run();
    assertThat(builds()).isEqualTo(2);
  }

  @Test
  void saysWhatIsWrongWithJava() throws Exception {
    write(temp.resolve("jdk/release"), "JAVA_VERSION=\"1.8.0_392\"\n");
    assertThat(run().err()).contains("is Java 1.8.0_392", "17 or later");

    env.put("JAVA_HOME", temp.toString());
    assertThat(run().err()).contains("has no bin/java");
  }

  private Result run(String... args) throws Exception {
    return finish(start(root.resolve("strait"), args));
  }

  private Process start(Path launcher, String... args) throws IOException {
    var builder = new ProcessBuilder(launcher.toString()).directory(temp.toFile());
    builder.command().addAll(List.of(args));
    builder.environment().clear();
    builder.environment().putAll(env);
    return builder.redirectInput(write(temp.resolve("input"), "input\n").toFile()).start();
  }

  private static Result finish(Process process) throws Exception {
    List<String> out = process.inputReader(UTF_8).lines().toList();
    String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
    return new Result(process.waitFor(), out, err);
  }

  private int builds() throws IOException {
    return Files.readAllLines(temp.resolve("builds")).size();
  }

  /** So that what happens next is later, however coarse the file system's clock. */
  private void backdate() throws IOException {
    FileTime past = FileTime.from(Instant.now().minusSeconds(60));
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(file, past);
      }
    }
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private static void script(Path file, String text) throws IOException {
    Files.setPosixFilePermissions(write(file, text), PosixFilePermissions.fromString("rwx------"));
  }
}
