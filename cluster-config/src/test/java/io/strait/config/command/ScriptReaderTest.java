package io.strait.config.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.strait.config.names.Groups;
import io.strait.config.syntax.Source;
import java.io.IOException;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScriptReaderTest {
  @Test
  void joinsContinuedLinesAndSkipsComments() throws IOException {
    var script =
        reader(
            "\uFEFF-- set up &\r\n\r\nCOMMENT it's\r\nadd extract e, & -- it's\r\n\r\n"
                + "-- why\r\n tranlog\rstart e -- &\nobey 'a &'\ninfo all");
    var commands = new LinkedHashMap<Integer, Command>();

    for (Source next = script.next(); next != null; next = script.next()) {
      commands.put(next.firstLine(), CommandParser.parse(next));
    }

    assertThat(commands)
        .containsExactly(
            Map.entry(4, new SetupCommands.AddExtract("e", null)),
            Map.entry(8, CommandParser.parse("start e")),
            Map.entry(9, new ClientCommands.Obey("a &")),
            Map.entry(10, new WatchCommands.Info(Groups.ALL, false)));
  }

  @Test
  void anErrorNamesTheLineOfTheScript() throws IOException {
    Source command = reader("\nadd extract e, &\n  tranlgo").next();

    assertThatThrownBy(() -> CommandParser.parse(command)).hasMessageStartingWith("a.oby:3:3: ");
  }

  @Test
  void refusesALineThatIsTooLong() {
    assertThatThrownBy(reader("x".repeat(70_000))::next)
        .hasMessageStartingWith("a.oby:1:1: a line has at most 65536");
  }

  private static ScriptReader reader(String text) {
    return new ScriptReader("a.oby", new StringReader(text));
  }
}
