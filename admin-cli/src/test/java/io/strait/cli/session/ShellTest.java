package io.strait.cli.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.cli.CliFixture;
import io.strait.cli.http.Client;
import io.strait.cli.io.Console;
import io.strait.cli.view.Printer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.util.List;
import org.jline.terminal.Terminal;
import org.jline.terminal.impl.DumbTerminal;
import org.junit.jupiter.api.Test;

class ShellTest extends CliFixture {
  @Test
  void goesOnAfterAnErrorAndKeepsNoSecretInItsHistory() throws IOException {
    String typed =
        """
        strat a
        add connection c, url 'jdbc:x?password=hunter2'
        alter connection c, &
          password &
          hunter2
        dblogin useridalias c
        stop a !
        exit
        start never
        """;
    var output = new ByteArrayOutputStream();
    var stream = new PrintStream(output, true, UTF_8);
    var console = new Console(env, InputStream.nullInputStream(), stream, stream, true);
    var printer = new Printer(console, false);
    var session = new Session(console, new Client(env, patience), printer);

    try (Terminal terminal =
        new DumbTerminal(new ByteArrayInputStream(typed.getBytes(UTF_8)), output)) {
      Shell.run(session, printer, terminal, folder.resolve("home"));
    }

    assertThat(output.toString(UTF_8)).contains("did you mean START?", "strait (c)> ");
    assertThat(node.commands()).hasSize(4).endsWith("stop a !");
    assertThat(Files.readAllLines(folder.resolve("home/history")))
        .map(line -> line.substring(line.indexOf(':') + 1))
        .containsExactly("strat a", "dblogin useridalias c", "stop a !", "exit");
  }

  @Test
  void completesFromTheTableOfCommands() {
    assertThat(Completion.after(List.of(), "st")).contains("start", "stats", "stop");
    assertThat(Completion.after(List.of("status"), "")).contains("ALL", "CLUSTER", "EXTRACT");
    assertThat(Completion.after(List.of("add", "rep", "r,"), "E"))
        .contains("EXTTRAIL", "EXTSEQNO")
        .doesNotContain("TRANLOG");
    assertThat(Completion.after(List.of("help"), "MAP")).contains("MAPEXCLUDE");
  }
}
