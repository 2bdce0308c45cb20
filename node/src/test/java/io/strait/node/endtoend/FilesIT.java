package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.handler.Records;
import io.strait.node.testing.TestCluster;
import io.strait.node.testing.TestMariaDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** What loads and schema changes look like in a handler's files. */
class FilesIT {
  @RegisterExtension final Ends ends = new Ends();
  @TempDir Path folder;

  @Test
  void loadsAndSchemaChangesAreRecordsInTheirOrder() throws IOException {
    ends.source.execute(
        "create table note (id int primary key, body text); insert into note values (1, 'old'), (2, 'sieved')");
    Path props = delimitedFiles();
    ends.deliver(
        props,
        """
            MAP public.*, TARGET lake.*, FILTER (id <> 2);
            """);
    ends.catchUp();
    assertThat(lines("note")).containsExactly("I|1|old");

    ends.source.execute("alter table note add n int; insert into note values (3, 'wider', 7)");
    ends.source.execute("create table fresh (id int primary key); insert into fresh values (4)");
    ends.catchUp();
    ends.run("reload @_rep, table public.note");
    ends.catchUp();
    ends.source.execute(
        "alter table note rename to memo; delete from memo where id = 1; truncate fresh");
    ends.catchUp();

    assertThat(lines("note"))
        .containsExactly(
            "I|1|old", "I|3|wider|7", "T|MISSING|MISSING|MISSING", "I|1|old|NULL", "I|3|wider|7");
    assertThat(lines("fresh")).containsExactly("I|4", "T|MISSING");
    assertThat(lines("memo")).containsExactly("D|1|MISSING|MISSING");

    ends.run("dblogin useridalias @_src\nadd schematrandata public");
    ends.source.execute(
        "create table later (id int primary key, body text); insert into later values (5, 'whole'); delete from later");
    ends.catchUp();
    assertThat(lines("later")).containsExactly("I|5|whole", "D|5|whole");
  }

  @Test
  void aTableThatTakesAnothersNameIsWrittenAnew() throws IOException {
    ends.source.execute(
        """
        create table live (id int primary key); insert into live values (1);
        create table staged (id int primary key); insert into staged values (2)""");
    Path props = delimitedFiles();
    ends.deliver(props, "MAP public.*, TARGET lake.*;");
    ends.catchUp();

    ends.source.execute(
        """
        alter table live rename to spare;
        alter table staged rename to live;
        alter table spare rename to staged""");
    ends.catchUp();

    assertThat(lines("live")).startsWith("I|1").endsWith("T|MISSING", "I|2");
    assertThat(lines("staged")).startsWith("I|2").endsWith("T|MISSING", "I|1");
  }

  /** MariaDB's log takes no barrier, and its extract may have passed the place of one already. */
  @Test
  void waitPublishesWhatIsOpenThoughTheSourceIsQuiet() throws IOException {
    TestMariaDb.Database source = TestMariaDb.shared().newDatabase();
    source.execute("create table note (id int primary key)");
    Path props = folder.resolve(ends.name + ".props");
    Files.writeString(
        props,
        Records.props(
            "type=filewriter\nfileRollInterval=1h\nformat.metaColumnsTemplate=\npathMappingTemplate="
                + folder
                + "/out/${tableName}"));
    ends.run("import params '" + props + "'\nadd connection @_src, url '" + source.url() + "'");
    ends.extractParams("TABLE " + source.name() + ".*;");
    Ends.NODE.importParams(
        ends.replicat,
        ends.named(
            "REPLICAT @_rep\nTARGETDB LIBFILE libggjava.so SET property=dirprm/@.props\nMAP *.*, TARGET lake.*;"));
    ends.run(
        """
        add extract @_ext, tranlog, begin now
        add exttrail ./dirdat/@, extract @_ext
        add replicat @_rep, exttrail ./dirdat/@
        start @_*""");
    source.execute("insert into note values (1)");
    TestCluster.await("the row is captured").until(() -> ends.run("stats @_ext").contains("note"));
    ends.run("wait @_rep, timeout 25");
    assertThat(lines("note")).containsExactly("1");
  }

  private List<String> lines(String table) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve("out").resolve(table))) {
      for (Path file : files.sorted().toList()) {
        lines.addAll(Files.readAllLines(file));
      }
    }
    return lines;
  }

  private Path delimitedFiles() throws IOException {
    Path props = folder.resolve(ends.name + ".props");
    Files.writeString(
        props,
        Records.props(
            """
            type=filewriter
            maxFileSize=0
            format.fieldDelimiter=|
            format.metaColumnsTemplate=${optype}
            pathMappingTemplate=%s/out/${tableName}
            """
                .formatted(folder)));
    return props;
  }
}
