package io.strait.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.cli.CliFixture;
import io.strait.cli.MockNode;
import io.strait.cli.MockNode.Response;
import io.strait.config.api.Api;
import io.strait.config.api.ImportRequest;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import io.strait.config.api.Reply.ParamFile;
import io.strait.config.params.ParamsParser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ParamFilesTest extends CliFixture {
  private static final String EXTRACT = "EXTRACT cap\r\nEXTTRAIL aa\r\nTABLE s.tablé;\r\n";

  @Test
  void importsAFoldersFilesInAnyLetterCase() throws IOException {
    file("dirprm/CAP.PRM", EXTRACT);
    file("dirprm/mgr.prm", "PORT 7809");
    file("dirprm/notes.txt", "no");
    file("dirprm/._mgr.prm", "no");
    env.put("HOME", folder.toString());

    assertThat(strait("import", "params", "~/dirprm").out())
        .contains("notes.txt: no parameter file names it");
    assertThat(stored())
        .containsExactly(
            new ParamFile(folder + "/dirprm/CAP.PRM", EXTRACT),
            new ParamFile(folder + "/dirprm/mgr.prm", "PORT 7809"));
  }

  @Test
  void aFileBringsThoseThatItNamesAndNoOthers() throws IOException {
    String replicat =
        file(
            "dirprm/r.prm",
            "REPLICAT r\nINCLUDE stored.inc\nINCLUDE ./dirmac/maps.txt\nTARGETDB LIBFILE libggjava.so SET property=dirprm/k.props");
    file("dirmac/maps.txt", "MAP s.*, TARGET s.*;");
    file("dirprm/k.props", "gg.handler.k.KafkaProducerConfigFile=producer.properties");
    file("dirprm/producer.properties", "acks=all");
    file("dirprm/other.properties", "acks=0");
    strait("import", "params", replicat);
    assertThat(stored())
        .map(file -> Path.of(file.name()).getFileName().toString())
        .containsExactlyInAnyOrder("r.prm", "maps.txt", "k.props", "producer.properties");
  }

  @Test
  void exportKeepsAFileThatDiffers() throws IOException {
    file("out/cap.prm", "mine");
    node.answersInTurn(files(new ParamFile("cap.prm", EXTRACT)));

    strait("export", "params", folder.resolve("out").toString());
    strait("export", "params", folder.resolve("out").toString());

    assertThat(folder.resolve("out/cap.prm")).hasBinaryContent(EXTRACT.getBytes(UTF_8));
    assertThat(folder.resolve("out/cap.prm.1")).hasContent("mine");
    assertThat(folder.resolve("out/cap.prm.2")).doesNotExist();
  }

  @Test
  void exportWritesOnlyInsideItsFolder() {
    node.answersInTurn(files(new ParamFile("../cap.prm", EXTRACT), new ParamFile("..", "")));

    assertThat(strait("export", "params", folder.resolve("out").toString()).status()).isEqualTo(1);
    assertThat(folder.resolve("cap.prm")).doesNotExist();
  }

  @Test
  void editStoresWhatTheEditorLeft() {
    node.answersInTurn(files(new ParamFile("cap.prm", EXTRACT)), Response.done());
    env.put("EDITOR", "false");
    env.put("VISUAL", "echo 'TABLE s.more;' >>");

    assertThat(strait("edit", "param", "CAP").status()).isZero();

    assertThat(node.requests.get(0).path()).isEqualTo(Api.PARAMS + "/cap");
    assertThat(stored()).containsExactly(new ParamFile("cap.prm", EXTRACT + "TABLE s.more;\n"));
  }

  @Test
  void anUnchangedFileIsNotStored() {
    node.answersInTurn(files(new ParamFile("cap.prm", EXTRACT)));
    env.put("EDITOR", "true");

    assertThat(strait("edit", "params", "cap").out()).contains("Nothing was changed");
    assertThat(node.requests).hasSize(1);
  }

  @Test
  void aRefusedEditIsKeptAndTheNextEditTakesItUp() throws IOException {
    node.answersInTurn(files(), Response.failure(400, "no"), files(), Response.done());
    env.put("EDITOR", "echo 'PORT 1' >>");

    Result result = strait("obey", file("a.oby", "edit params mgr\nedit params mgr"));

    assertThat(stored()).containsExactly(new ParamFile("mgr.prm", "PORT 1\nPORT 1\n"));
    Matcher kept = Pattern.compile("Your text is kept in (\\S+);").matcher(result.err());
    assertThat(kept.find()).isTrue();
    assertThat(Path.of(kept.group(1)).getParent()).doesNotExist();
  }

  @Test
  void checkListsNotesAndErrorsWithNoNode() throws IOException {
    String good = file("mgr.prm", "PORT 7809");
    String script = file("a.OBY", "strat a\ninfo all\nadd extract e");

    assertThat(strait("check", good).out())
        .contains(good + ":1:1: PORT has no effect", good + ": OK");
    assertThat(strait("check", file("b.oby", "-- later")).out()).contains("holds no command");
    Result result = strait("check", script, good, folder.resolve("gone.prm").toString());
    assertThat(result.status()).isEqualTo(1);
    assertThat(result.out()).contains(good + ": OK").doesNotContain(script);
    assertThat(result.err()).contains(script + ":1:1: ", script + ":3:14: ", "no such file");
    assertThat(node.requests).isEmpty();
  }

  @Test
  void aFileThatIsNotUtf8OrTooLargeIsNamed() throws IOException {
    Path latin = Files.write(folder.resolve("a.prm"), new byte[] {'M', (byte) 0xE9});
    String large = file("b.prm", " ".repeat(ParamsParser.MAX_BYTES + 1));

    assertThat(strait("check", latin.toString(), large).err())
        .contains("a.prm:1:2: the text is not UTF-8", "b.prm: the file is larger than 4 MiB");
  }

  private static Response files(ParamFile... files) {
    return Response.ok(new Reply.ParamFiles(List.of(files)));
  }

  private List<ParamFile> stored() {
    MockNode.Request last = node.requests.get(node.requests.size() - 1);
    assertThat(last.method() + " " + last.path()).isEqualTo("POST " + Api.PARAMS);
    return Json.read(last.body(), ImportRequest.class).files();
  }
}
