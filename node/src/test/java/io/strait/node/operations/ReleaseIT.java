package io.strait.node.operations;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.strait.node.testing.Ports;
import io.strait.node.testing.Programs;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The tarball that {@code mvn package} makes, unpacked where it cannot write. */
@EnabledIfSystemProperty(named = "strait.release", matches = ".+")
class ReleaseIT {
  @TempDir Path temp;
  private Path root;
  private final Map<String, String> environment = new HashMap<>();

  @Test
  void runsFromAReadOnlyFolderThroughASymlinkAndListsItsLibraries() throws Exception {
    root = Files.createDirectory(temp.resolve("my programs"));
    Programs.run(
        "tar",
        "xzf",
        System.getProperty("strait.release"),
        "-C",
        root.toString(),
        "--strip-components=1");
    listsLibrariesOf("admin-cli");
    listsLibrariesOf("node");
    Files.createSymbolicLink(temp.resolve("strait"), Path.of("my programs/bin/strait"));
    int port = Ports.free();
    environment.putAll(
        Map.of(
            "PATH",
            temp + ":/usr/bin:/bin",
            "JAVA_HOME",
            System.getProperty("java.home"),
            "JAVA_OPTS",
            "-Xmx512m -XX:TieredStopAtLevel=1",
            "STRAIT_HOME",
            temp.resolve("home").toString(),
            "STRAIT_URL",
            "http://127.0.0.1:" + port));
    Programs.run("chmod", "-R", "a-w", root.toString());
    Path log = temp.resolve("node.log");
    Process node =
        shell("exec strait node --port " + port + " --cluster-port " + Ports.free())
            .redirectOutput(log.toFile())
            .start();
    try (TestDatabase source = TestPostgres.shared().newDatabase();
        TestDatabase target = TestPostgres.shared().newDatabase()) {
      assertThat(
              run(
                  """
                  source "my programs/completion/strait.bash"
                  try() { COMP_WORDS=(strait "$@") COMP_CWORD=$#; _strait; echo "${COMPREPLY[*]}"; }
                  try cuto; try cutover a rev; try replicate --fr"""))
          .isEqualTo("cutover\nreverse\n--from --from-password\n");
      await()
          .atMost(TestCluster.PATIENCE)
          .untilAsserted(() -> assertThat(log).content().contains(" is up"));
      source.execute("create table t (id int primary key); insert into t values (1)");
      run(
          "strait replicate a --from '%s' --to '%s' --tables 'public.*'"
              .formatted(source.url(), target.url()));
      assertThat(target.rows("table t")).containsExactly("1");
      writesParquet(source);
      assertThat(root.resolve("work")).doesNotExist();
    } finally {
      node.destroyForcibly().waitFor();
      Programs.run("chmod", "-R", "u+w", root.toString());
    }
  }

  private void writesParquet(TestDatabase source) throws Exception {
    Path lake = temp.resolve("lake");
    Path params = Files.createDirectory(temp.resolve("dirprm"));
    Files.writeString(
        params.resolve("lake.prm"),
        "REPLICAT lake\nTARGETDB LIBFILE libggjava.so SET property=lake.props\nMAP public.*, TARGET lake.*;");
    Files.writeString(
        params.resolve("lake.props"),
        "gg.handlerlist=out\ngg.handler.out.type=filewriter\ngg.handler.out.format=parquet\ngg.handler.out.pathMappingTemplate="
            + lake);
    source.execute("insert into t values (2)");
    run(
        "printf '%s\\n' 'import params dirprm' 'add replicat lake, exttrail a' 'start lake' 'wait lake, timeout 60' 'stop *' | strait");
    assertThat(lake).isDirectoryRecursivelyContaining("glob:**.parquet");
  }

  private void listsLibrariesOf(String program) throws IOException {
    String notices = Files.readString(root.resolve(program + "/THIRD-PARTY.txt"));
    try (Stream<Path> files = Files.walk(root.resolve(program + "/lib"))) {
      assertThat(files.map(file -> file.getFileName().toString()))
          .filteredOn(name -> name.endsWith(".jar") && !name.startsWith("strait-"))
          .isNotEmpty()
          .allMatch(
              name -> notices.contains("\n" + name.replaceFirst("(-native)?\\.jar$", "") + " ("));
    }
    assertThat(notices.lines().filter(line -> line.startsWith("  ")))
        .noneMatch(licence -> licence.matches("(?i)  (the )?(A?GPL|GNU (Affero )?General).*"));
  }

  private String run(String script) throws Exception {
    Process process = shell(script).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  /** Root has to give up its right to write anywhere. */
  private ProcessBuilder shell(String script) {
    List<String> command = new ArrayList<>(List.of("bash", "-c", script));
    if (Files.isWritable(root)) {
      command.addAll(0, List.of("setpriv", "--bounding-set=-dac_override"));
    }
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(temp.toFile()).redirectErrorStream(true);
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder;
  }
}
