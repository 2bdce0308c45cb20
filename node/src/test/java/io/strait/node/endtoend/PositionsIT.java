package io.strait.node.endtoend;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.node.connector.files.Delivered;
import io.strait.node.connector.handler.Records;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The latest position of each key gives the source's row, whatever has written to the folder. */
class PositionsIT {
  @RegisterExtension final Ends ends = new Ends();
  @TempDir Path folder;

  @Test
  void loadsAndChangesOfSeveralReplicatsSortAsTheSourceMadeThem() throws Exception {
    ends.source.execute(
        "create table item (id int primary key, v text); insert into item select n, 'first' from generate_series(1, 2000) n");
    Path props = folder.resolve(ends.name + ".props");
    Files.writeString(
        props,
        Records.props("type=filewriter\nformat=json_row\npathMappingTemplate=" + folder + "/out"));
    String maps = "MAP public.*, TARGET lake.*;";
    ends.deliver(props, maps);
    ends.catchUp();
    String handler = "\nTARGETDB LIBFILE libggjava.so SET property=dirprm/@.props\n" + maps;
    String reading = "\nUSERIDALIAS @_src\n%s\nTABLE public.*;";
    store(
        "@_dx",
        "EXTRACT @_dx"
            + reading.formatted(
                "RMTHOST 127.0.0.1, MGRPORT "
                    + Ends.NODE.node(0).port()
                    + "\nRMTTASK REPLICAT, GROUP @_dr"));
    store("@_dr", "REPLICAT @_dr" + handler);
    store("@_fx", "EXTRACT @_fx" + reading.formatted("EXTFILE ./dirdat/@_f"));
    store("@_fr", "REPLICAT @_fr\nEXTFILE ./dirdat/@_f" + handler);
    ends.run(
        "add extract @_dx, sourceistable\nadd replicat @_dr, specialrun\nadd extract @_fx, sourceistable\nadd replicat @_fr, specialrun");

    for (String load :
        new String[] {
          "start @_dx\nwait @_dx\nwait @_dr", "start @_fx\nwait @_fx\nstart @_fr\nwait @_fr"
        }) {
      ends.run("stop @_rep");
      ends.source.execute("update item set v = v || ', before' where id = 1");
      ends.run(load);
      assertLatestWins();
      ends.source.execute("update item set v = v || ', after' where id = 2000");
      ends.run("start @_rep");
      ends.catchUp();
      assertLatestWins();
    }
    for (int id : new int[] {3, 4}) {
      ends.source.execute("delete from item where id = " + id);
      ends.run("reload @_rep, table public.item");
      ends.source.execute("update item set v = 'reloaded' where id = 10 + " + id);
      ends.catchUp();
      assertLatestWins();
    }
  }

  private void store(String name, String text) {
    Ends.NODE.importParams(ends.named(name), ends.named(text));
  }

  private void assertLatestWins() throws Exception {
    String latest =
        """
        with records as (from read_ndjson('%s/out/*', columns = {pos: 'text', op_type: 'text', id: 'int', v: 'text'}))
        select id || '|' || v from (from records qualify pos = max(pos) over (partition by id))
        where op_type in ('I', 'U') and pos > (select coalesce(max(pos), '') from records where op_type = 'T')
        order by id""";
    assertThat(Delivered.duck(latest.formatted(folder)))
        .map(row -> row.get(0))
        .isEqualTo(ends.source.rows("select * from item order by id"));
  }
}
