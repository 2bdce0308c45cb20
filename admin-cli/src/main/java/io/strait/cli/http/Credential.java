package io.strait.cli.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.cli.io.CliException;
import io.strait.cli.io.TextFiles;
import io.strait.config.Home;
import io.strait.config.InputException;
import io.strait.config.access.Authorities;
import io.strait.config.access.NodeTrust;
import io.strait.config.access.SecretKeys;
import io.strait.config.access.Token;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * What lets the client in, and lets it verify a node: STRAIT_TOKEN, or else STRAIT_SECRET, or else
 * the secret that a single node made in its home.
 */
final class Credential {
  private final Map<String, String> env;
  private final @Nullable Token token;
  private final String given;
  private final Path home;
  private @Nullable SSLSocketFactory sockets;

  Credential(Map<String, String> env) {
    this.env = env;
    String text = env.getOrDefault("STRAIT_TOKEN", "");
    token = text.isBlank() ? null : Token.parse(text).orElseThrow(Credential::notAToken);
    given = env.getOrDefault("STRAIT_SECRET", "").strip();
    home = Home.directory(env);
  }

  @Nullable String authorization() {
    if (token != null) {
      return "Bearer " + token.text();
    }
    String secret = secret();
    return secret.isEmpty()
        ? null
        : "Bearer " + Base64.getEncoder().encodeToString(secret.getBytes(UTF_8));
  }

  /** Sockets whose handshake fails unless the node may be given this credential. */
  SSLSocketFactory socketsFor(URI node) {
    try {
      if (sockets == null && token != null) {
        sockets = NodeTrust.byToken(token, new Authorities(env));
      } else if (sockets == null) {
        String secret = secret();
        if (secret.isEmpty()) {
          throw refusedBy(node);
        }
        sockets = NodeTrust.bySecret(new SecretKeys(secret), new Authorities(env));
      }
      return sockets;
    } catch (InputException wrongFile) {
      throw CliException.usage(wrongFile);
    }
  }

  /** Reads the file each time, since a node that is starting may not have written it yet. */
  private String secret() {
    try {
      return given.isEmpty() ? Home.readSecret(home).orElse("") : given;
    } catch (IOException unreadable) {
      throw TextFiles.failed(Home.secretFile(home).toString(), unreadable);
    }
  }

  CliException refusedBy(URI node) {
    if (token != null) {
      return CliException.failed(
          node
              + " refused the token in STRAIT_TOKEN, which is revoked or another cluster's; get a"
              + " new one with ADD TOKEN");
    }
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
        node
            + cause
            + "; set STRAIT_SECRET to the node's secret, STRAIT_HOME to its home, or STRAIT_TOKEN");
  }

  private static CliException notAToken() {
    return CliException.usage(
        "STRAIT_TOKEN is not a token; give all of the line that ADD TOKEN printed, from strait_ on");
  }
}
