package io.strait.cli.session;

import io.strait.cli.io.Actions;
import io.strait.cli.io.CliException;
import io.strait.cli.io.TextFiles;
import io.strait.cli.view.Printer;
import io.strait.config.Home;
import io.strait.config.command.ClientCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** INSTALL: the single node of STRAIT_HOME as a systemd user service, which takes no root. */
record ServiceUnit(Map<String, String> env, Printer printer) {
  private static final String NAME = "strait.service";
  private static final String MARK = "# Written by strait install addservice.\n";

  private static final String UNIT =
      """
      [Unit]
      Description=Strait node

      [Service]
      Environment=%s
      ExecStart=%s node --home %s
      # On SIGTERM the node hands its work over, and then exits with this status.
      SuccessExitStatus=143
      TimeoutStopSec=60
      Restart=always
      RestartSec=2

      [Install]
      WantedBy=default.target
      """;

  void register(Actions actions) {
    actions.on(ClientCommands.Install.class, (install, line) -> run(install.adds()));
  }

  private void run(boolean adds) {
    String config = env.getOrDefault("XDG_CONFIG_HOME", "");
    Path units =
        (config.isBlank()
                ? Path.of(env.getOrDefault("HOME", System.getProperty("user.home")), ".config")
                : Path.of(config))
            .resolve("systemd/user")
            .toAbsolutePath();
    Path unit = units.resolve(NAME);
    Path wanted = units.resolve("default.target.wants");
    if (Files.exists(unit) && !TextFiles.read(unit).startsWith(MARK)) {
      throw CliException.failed(
          unit
              + ": Strait did not write this file, and leaves it alone; change or remove it yourself");
    }
    try {
      if (adds) {
        String text = text();
        Files.createDirectories(wanted);
        if (Files.exists(unit) && !TextFiles.read(unit).equals(text)) {
          throw CliException.failed(
              unit + ": it has other settings; give INSTALL DELETESERVICE first");
        }
        Files.writeString(unit, text);
        Files.deleteIfExists(wanted.resolve(NAME));
        Files.createSymbolicLink(wanted.resolve(NAME), unit);
        printer.messages(
            List.of(
                "Service added: " + unit + ". It starts when you log in.",
                "To start it now: systemctl --user daemon-reload && systemctl --user start strait",
                "To have it run from boot on, with no login: loginctl enable-linger"));
      } else {
        Files.deleteIfExists(wanted.resolve(NAME));
        printer.messages(
            List.of(
                Files.deleteIfExists(unit)
                    ? "Service deleted. If it is running: systemctl --user stop strait"
                    : "There is no service in " + units + "."));
      }
    } catch (IOException failure) {
      throw TextFiles.failed(unit.toString(), failure);
    }
  }

  private String text() {
    String launcher = env.get("STRAIT_LAUNCHER");
    if (launcher == null) {
      throw CliException.failed(
          "the launcher is not known; give this command to the script strait");
    } else if (env.containsKey("STRAIT_JOURNAL") || env.containsKey("STRAIT_SECRET")) {
      // A node without them would found an empty cluster of its own.
      throw CliException.failed(
          "a unit must not hold STRAIT_JOURNAL or STRAIT_SECRET; for such a node, install examples/strait.service, which reads them from a file");
    }
    String variables =
        quoted("JAVA_HOME=" + System.getProperty("java.home"))
            + (env.containsKey("JAVA_OPTS")
                ? " " + quoted("JAVA_OPTS=" + env.get("JAVA_OPTS"))
                : "");
    return MARK
        + UNIT.formatted(
            variables,
            quoted(launcher),
            quoted(Home.directory(env).toAbsolutePath().toString()).replace("$", "$$"));
  }

  private static String quoted(String word) {
    return '"'
        + word.replace("\\", "\\\\")
            .replace("\"", "\\\"")
            .replace("\n", "\\n")
            .replace("\r", "\\r")
            .replace("%", "%%")
        + '"';
  }
}
