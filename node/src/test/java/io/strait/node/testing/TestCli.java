package io.strait.node.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.strait.cli.Main;
import io.strait.cli.io.Console;
import io.strait.config.api.Json;
import io.strait.config.api.Reply;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The admin CLI, run in this JVM with the given environment. */
public record TestCli(Map<String, String> environment) {
  public record Outcome(int status, String out, String err) {
    /** Asserts success, and returns standard output. */
    public String succeeded() {
      assertThat(status).as("exit status, after:%n%s%s", out, err).isZero();
      return out;
    }

    /** Asserts that the command failed, with status 1, and returns standard error. */
    public String failed() {
      assertThat(status).as("exit status, after:%n%s%s", out, err).isEqualTo(1);
      return err;
    }
  }

  public TestCli with(String variable, String value) {
    Map<String, String> changed = new HashMap<>(environment);
    changed.put(variable, value);
    return new TestCli(changed);
  }

  public Outcome run(String... words) {
    return run(List.of(words), "");
  }

  /** Gives it the commands on standard input. */
  public Outcome script(String commands) {
    return run(List.of(), commands);
  }

  /** The reply to a command that must succeed. */
  public <T extends Reply> T reply(Class<T> kind, String command) {
    return kind.cast(Json.read(run("--json", command).succeeded(), Reply.class));
  }

  private Outcome run(List<String> words, String input) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    var console =
        new Console(
            environment,
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            false);
    int status = Main.run(words, console);
    return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
