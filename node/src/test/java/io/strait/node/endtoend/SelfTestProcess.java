package io.strait.node.endtoend;

import io.strait.node.testing.Programs;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestMariaDb;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * {@code strait selftest}, run by the launcher in a foreign locale, with its files in a given
 * folder.
 */
final class SelfTestProcess implements AutoCloseable {
  static final String PASSWORD = "not-for-the-report";

  private final Path output;
  private final Process process;

  SelfTestProcess(Path folder, String... options) {
    try {
      output = Files.createTempFile(folder, "report", ".txt");
      ProcessBuilder builder =
          new ProcessBuilder(Programs.inCheckout("strait").toString(), "selftest")
              .redirectErrorStream(true)
              .redirectOutput(output.toFile());
      builder.command().addAll(List.of(options));
      builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
      builder
          .environment()
          .put(
              "JAVA_OPTS",
              "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Duser.language=tr -Duser.timezone=Pacific/Chatham -Djava.io.tmpdir="
                  + folder);
      builder.environment().put("STRAIT_JOURNAL", "the user's own, which must not be used");
      builder.environment().put("PASSWORD", PASSWORD);
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Of a new login with the documented rights for either end. */
  static String urlOfOwner(TestDatabase database) {
    String login = "selftest_" + database.name();
    database.execute(
        "CREATE ROLE %1$s LOGIN REPLICATION PASSWORD '%2$s'; GRANT CREATE ON DATABASE %3$s TO %1$s"
            .formatted(login, PASSWORD, database.name()));
    return database.url(login, PASSWORD);
  }

  /** Likewise. */
  static String urlOfLogin(TestMariaDb server) {
    return server
        .database("")
        .urlWith(
            "REPLICATION SLAVE, REPLICATION CLIENT ON *.*", "ALL ON `strait\\_selftest\\_%`.*");
  }

  Process process() {
    return process;
  }

  int awaitExit() {
    return process.onExit().orTimeout(10, TimeUnit.MINUTES).join().exitValue();
  }

  String report() {
    try {
      return Files.readString(output);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
