package io.strait.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The folder where a node keeps its own files, and where the CLI finds a single node's secret. */
public final class Home {
  private Home() {}

  /** {@code STRAIT_HOME}, or {@code ~/.strait}. */
  public static Path directory(Map<String, String> env) {
    String chosen = env.getOrDefault("STRAIT_HOME", "");
    if (!chosen.isBlank()) {
      return Path.of(chosen);
    }
    String user = env.getOrDefault("HOME", "");
    return Path.of(user.isBlank() ? System.getProperty("user.home") : user, ".strait");
  }

  /** It holds UTF-8; white space around the secret is no part of it. */
  public static Path secretFile(Path home) {
    return home.resolve("secret");
  }

  /** The secret in a home; empty if there is no such file. */
  public static Optional<String> readSecret(Path home) throws IOException {
    Path file = secretFile(home);
    return Files.exists(file) ? Optional.of(Files.readString(file).strip()) : Optional.empty();
  }
}
