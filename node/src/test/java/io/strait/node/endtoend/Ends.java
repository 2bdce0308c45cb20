package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.api.ProcessInfo;
import io.strait.config.api.Reply;
import io.strait.node.testing.TestCli;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestPostgres;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A test's own source, target and process names, on the server and the node that all of these tests
 * share. The processes and databases go when the test ends.
 */
final class Ends implements AfterEachCallback {
  static final TestPostgres SERVER =
      TestPostgres.start("max_prepared_transactions = 4", "autovacuum = off");
  static final TestCluster NODE =
      TestCluster.builder().javaOptions("-Dstrait.load.sessions=2").start();

  private final List<TestDatabase> databases = new ArrayList<>();
  private final TestPostgres server;
  final TestDatabase source;
  final TestDatabase target;
  final String name;
  final String extract;
  final String replicat;

  Ends() {
    this(SERVER);
  }

  Ends(TestPostgres server) {
    this.server = server;
    source = database("");
    target = database("");
    name = source.name();
    extract = name + "_ext";
    replicat = name + "_rep";
  }

  /**
   * Gives both databases to a new login that has the documented rights and is no superuser. Its
   * name is also its password.
   */
  String owner() {
    String login = name + "_owner";
    source.execute("create role %1$s login replication password '%1$s'".formatted(login));
    databases.forEach(
        each -> source.execute("alter database " + each.name() + " owner to " + login));
    return login;
  }

  TestCli.Outcome replicateAs(String login, String tables) {
    return replicateTables(source.url(login, login), target.url(login, login), tables);
  }

  TestDatabase database(String options) {
    databases.add(server.newDatabase(options));
    return databases.get(databases.size() - 1);
  }

  void both(String sql) {
    source.execute(sql);
    target.execute(sql);
  }

  String replicate() {
    return replicate("*.*").succeeded();
  }

  TestCli.Outcome replicate(String tables, String... options) {
    return replicateTables(source.url(), target.url(), tables, options);
  }

  TestCli.Outcome replicateBetween(String from, String to, String... options) {
    return replicateTables(from, to, "*.*", options);
  }

  TestCli.Outcome replicateTables(String from, String to, String tables, String... options) {
    return NODE.cli()
        .run(
            Stream.concat(
                    Stream.of("replicate", name, "--from", from, "--to", to, "--tables", tables),
                    Stream.of(options))
                .toArray(String[]::new));
  }

  /** Runs commands, in which {@code @} stands for this test's name. */
  String run(String commands) {
    return NODE.script(named(commands));
  }

  /** Runs a command that must fail, and returns all that it has printed. */
  String refusal(String command) {
    return refusal(NODE, command);
  }

  String refusal(TestCluster cluster, String command) {
    TestCli.Outcome outcome = cluster.cli().run(named(command));
    return outcome.failed() + outcome.out();
  }

  /** Before a capital, {@code @} begins a function, and stays. */
  String named(String text) {
    return text.replaceAll("@(?![A-Z])", name);
  }

  /** For a process that may abend at once, which the test will see. */
  void start(String arguments) {
    NODE.cli().run("start " + named(arguments));
  }

  List<String> targetRows(String query) {
    return target.rows(query).stream().sorted().toList();
  }

  /**
   * Starts to deliver the schema public, with the rows that it has, to the handler of this file.
   */
  void deliver(Path props, String maps) {
    addConnections();
    run("import params '" + props + "'");
    extractParams("TABLE public.*;");
    NODE.importParams(
        replicat,
        named(
            "REPLICAT @_rep\nTARGETDB LIBFILE libggjava.so SET property=dirprm/@.props\n" + maps));
    run(
        """
        add extract @_ext, tranlog, begin now
        add exttrail ./dirdat/@, extract @_ext
        add replicat @_rep, exttrail ./dirdat/@
        start @_*
        reload @_rep, table public.*""");
  }

  List<Reply.TableStats> tableStats() {
    return NODE.cli().reply(Reply.Statistics.class, "stats " + replicat).stats().get(0).tables();
  }

  /** What STATS of the replicat shows for a table, by its names in capitals. */
  Map<String, Long> counts(String table) {
    Reply.TableStats stats =
        tableStats().stream().filter(each -> each.table().equals(table)).findFirst().orElseThrow();
    Map<String, Long> counts = new HashMap<>(Map.of("UPDATES", stats.updates()));
    stats
        .others()
        .forEach(
            count ->
                counts.put(count.name().toUpperCase(Locale.ROOT).replace(' ', '_'), count.count()));
    return counts;
  }

  /** Adds the connections {@code @_src} and {@code @_tgt}. */
  void addConnections() {
    run(
        "add connection @_src, url '"
            + source.url()
            + "'\nadd connection @_tgt, url '"
            + target.url()
            + "'");
  }

  void extractParams(String statements) {
    NODE.importParams(
        extract, named("EXTRACT @_ext\nUSERIDALIAS @_src\nEXTTRAIL ./dirdat/@\n" + statements));
  }

  void replicatParams(String statements) {
    NODE.importParams(replicat, named("REPLICAT @_rep\nUSERIDALIAS @_tgt\n" + statements));
  }

  /** Sets up and starts an extract and a replicat by hand, with no load. */
  void startClassic(String tables, String maps) {
    addConnections();
    extractParams(tables);
    replicatParams(maps);
    run(
        """
        add extract @_ext, tranlog, begin now
        add exttrail ./dirdat/@, extract @_ext
        add replicat @_rep, exttrail ./dirdat/@
        start @_*""");
  }

  /** Changes the source while nothing runs, so that the replicat meets it all in one batch. */
  void backlog(String... transactions) {
    run("stop @_*");
    Stream.of(transactions).forEach(source::execute);
    run("start @_ext\nwait @_ext, timeout 60");
    NODE.cli().run("start", replicat); // it may abend at once, which the test will see
  }

  void catchUp() {
    run("wait @_rep, timeout 60");
  }

  void assertSame() {
    catchUp();
    assertThat(target.digests()).isEqualTo(source.digests());
  }

  void assertResumes() {
    run("start @_*");
    assertSame();
  }

  /** Returns the error of a process that abends before it has caught up. */
  String abendOf(String process) {
    NODE.runFailing("wait " + process + ", timeout 60");
    ProcessInfo info = NODE.process(process);
    assertThat(info.status()).as("%s", info).isEqualTo(ProcessInfo.Status.ABENDED);
    return info.error();
  }

  String abendOnStartOf(String process) {
    return abendOnStartOf(process, "");
  }

  String abendOnStartOf(String process, String options) {
    NODE.cli().run("start", process + options);
    return abendOf(process);
  }

  String report(String process) {
    return NODE.run("view report " + process);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    try {
      run("stop @_*\ndelete @_*");
    } finally {
      databases.forEach(TestDatabase::close);
    }
  }
}
