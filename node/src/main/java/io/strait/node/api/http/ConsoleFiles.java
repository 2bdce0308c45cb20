package io.strait.node.api.http;

import io.strait.config.api.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console's page, modules and styles, as they lie in the jar. */
final class ConsoleFiles {
  static final String PATH = "/console/";

  private static final Pattern NAME =
      Pattern.compile("(?:[a-z]{1,20}/)?[a-z-]{1,40}\\.(html|js|css|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

  /** Nothing inline or from elsewhere, no text that becomes markup, and no frame around it. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private ConsoleFiles() {}

  static void send(Exchange exchange, String name) throws IOException {
    if (name.isEmpty()) {
      exchange.header("Location", "../");
      exchange.reply(302, new Reply.Messages(List.of()));
      return;
    }
    Matcher form = NAME.matcher(name);
    try (InputStream file =
        form.matches() ? ConsoleFiles.class.getResourceAsStream("console/" + name) : null) {
      if (file == null) {
        throw new Refusal(404, "the console has no such file; load its page again");
      }
      exchange.header("Content-Security-Policy", POLICY);
      exchange.header("Cross-Origin-Opener-Policy", "same-origin");
      exchange.header("Referrer-Policy", "no-referrer");
      exchange.send(200, TYPES.get(form.group(1)) + "; charset=utf-8", file.readAllBytes());
    }
  }
}
