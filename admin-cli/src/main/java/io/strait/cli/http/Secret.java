package io.strait.cli.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.cli.io.CliException;
import io.strait.cli.io.TextFiles;
import io.strait.config.Home;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The cluster's secret: STRAIT_SECRET, or the file that a single node made in its home. */
final class Secret {
  private final String given;
  private final Path home;

  Secret(Map<String, String> env) {
    given = env.getOrDefault("STRAIT_SECRET", "");
    home = Home.directory(env);
  }

  /** Reads the file each time, since a node that is starting may not have written it yet. */
  @Nullable String authorization() {
    try {
      String secret = given.isEmpty() ? Home.readSecret(home).orElse("") : given;
      return secret.isEmpty()
          ? null
          : "Bearer " + Base64.getEncoder().encodeToString(secret.getBytes(UTF_8));
    } catch (IOException unreadable) {
      throw TextFiles.failed(Home.secretFile(home).toString(), unreadable);
    }
  }

  CliException refusedBy(URI node) {
    Path file = Home.secretFile(home);
    String cause;
    if (!given.isEmpty()) {
      cause = " refused the secret in STRAIT_SECRET";
    } else if (Files.exists(file)) {
      cause = " refused the secret in " + file;
    } else {
      cause = " needs the cluster's secret, and there is no " + file;
    }
    return CliException.failed(
        node + cause + "; set STRAIT_SECRET to the node's secret, or STRAIT_HOME to its home");
  }
}
