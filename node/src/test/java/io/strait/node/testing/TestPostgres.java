package io.strait.node.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real PostgreSQL server on loopback, in a temporary folder that goes away with it. */
public final class TestPostgres implements AutoCloseable {
  static final String USER = "strait";

  private static final Path SCRIPT = Programs.inCheckout("scripts/postgres");

  /** Of all servers, since tests name their processes after their databases. */
  private static final AtomicInteger DATABASES = new AtomicInteger();

  private static TestPostgres shared;
  private static TestPostgres newest;

  private final String password;
  private final int port = Ports.free();
  private final Path data;

  private final Map<String, String> programs;

  private TestPostgres(Path data, Map<String, String> programs, String password) {
    this.password = password;
    this.programs = programs;
    this.data = data;
  }

  /** The one server of this JVM. Do not crash, close or reconfigure it. */
  public static synchronized TestPostgres shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** The same for the newest PostgreSQL, which is fetched if it is missing. It demands TLS. */
  public static synchronized TestPostgres newest() {
    if (newest == null) {
      newest = startNewest();
    }
    return newest;
  }

  /**
   * Starts a private server. It is closed at the JVM's exit, if not before.
   *
   * @param settings lines of postgresql.conf, such as {@code wal_level = replica}
   */
  public static TestPostgres start(String... settings) {
    return start(Map.of(), false, settings);
  }

  /** Starts a private server like {@link #newest}. */
  public static TestPostgres startNewest(String... settings) {
    return start(Map.of("STRAIT_PG_BIN", Programs.newestServer("postgres")), true, settings);
  }

  /** Starts a physical standby of this server, which streams through a slot of that name. */
  public TestPostgres startStandby(String slot) throws IOException {
    TestPostgres standby =
        new TestPostgres(Files.createTempDirectory("strait-postgres-"), programs, password);
    Runtime.getRuntime().addShutdownHook(new Thread(standby::close));
    Files.setOwner(standby.data, Files.getOwner(data));
    run(
        "pg_basebackup",
        "-D",
        standby.data.toString(),
        "-d",
        "dbname=postgres",
        "-R",
        "-C",
        "-S",
        slot,
        "-c",
        "fast",
        "--no-sync");
    Files.writeString(
        standby.data.resolve("postgresql.conf"),
        "port = " + standby.port + "\n",
        StandardOpenOption.APPEND);
    standby.script("start", standby.data.toString());
    return standby;
  }

  /** A database that the server has already, as a standby has its primary's. */
  public TestDatabase database(String name) {
    return new TestDatabase(this, name);
  }

  private static TestPostgres start(Map<String, String> programs, boolean tls, String... settings) {
    try {
      TestPostgres server =
          new TestPostgres(
              Files.createTempDirectory("strait-postgres-"),
              programs,
              UUID.randomUUID().toString());
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      server.script("create", server.data.toString(), Integer.toString(server.port));
      // Tests kill processes, never the machine, so nothing needs to reach the disk.
      Files.writeString(
          server.data.resolve("postgresql.conf"),
          "fsync = off\n" + String.join("\n", settings) + "\n",
          StandardOpenOption.APPEND);
      if (tls) {
        server.demandTls();
      }
      server.script("start", server.data.toString());
      return server;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void demandTls() throws IOException {
    Path key = data.resolve("server.key");
    Programs.run(
        "openssl",
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=localhost",
        "-keyout",
        key.toString(),
        "-out",
        data.resolve("server.crt").toString());
    Files.setOwner(key, Files.getOwner(data));
    Files.setPosixFilePermissions(key, PosixFilePermissions.fromString("rw-------"));
    Files.writeString(data.resolve("postgresql.conf"), "ssl = on\n", StandardOpenOption.APPEND);
    Files.writeString(
        data.resolve("pg_hba.conf"), "hostssl all,replication all 127.0.0.1/32 scram-sha-256\n");
  }

  public int port() {
    return port;
  }

  public Path dataDirectory() {
    return data;
  }

  public TestDatabase newDatabase() {
    return newDatabase("");
  }

  /**
   * Makes a database with a name of its own.
   *
   * @param options what follows the name in CREATE DATABASE
   */
  public TestDatabase newDatabase(String options) {
    String name = "test_" + DATABASES.incrementAndGet();
    maintenance().execute("CREATE DATABASE " + name + " " + options);
    return new TestDatabase(this, name);
  }

  /** Stops the server with no checkpoint and no goodbye to its clients. */
  public void crash() {
    script("stop", data.toString());
  }

  /** Starts the server on the same port, crashing it first if it is running. */
  public void restart() {
    crash();
    script("start", data.toString());
  }

  /** Runs a client program, such as pg_dump, as this server's superuser and returns its output. */
  public String run(String program, String... arguments) {
    return script(
        Stream.concat(Stream.of("run", program), Stream.of(arguments)).toArray(String[]::new));
  }

  @Override
  public synchronized void close() {
    if (!Files.exists(data)) {
      return;
    }
    if (Files.exists(data.resolve("postmaster.pid"))) {
      crash();
    }
    try (Stream<Path> files = Files.walk(data)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String password() {
    return password;
  }

  TestDatabase maintenance() {
    return new TestDatabase(this, "postgres");
  }

  private String script(String... arguments) {
    ProcessBuilder builder = new ProcessBuilder(SCRIPT.toString()).redirectErrorStream(true);
    builder.command().addAll(List.of(arguments));
    Map<String, String> environment = builder.environment();
    environment.keySet().removeIf(name -> name.startsWith("PG"));
    environment.putAll(programs);
    environment.put("PGHOST", "127.0.0.1");
    environment.put("PGPORT", Integer.toString(port));
    environment.put("PGUSER", USER);
    environment.put("PGPASSWORD", password);
    environment.put("HOME", data.toString()); // where libpq looks for certificates
    environment.put("PGPASSFILE", data.resolve("no-password-file").toString());
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(builder.command() + " failed: " + output);
      }
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
