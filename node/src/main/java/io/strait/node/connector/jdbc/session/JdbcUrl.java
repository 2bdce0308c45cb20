package io.strait.node.connector.jdbc.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.node.spi.connection.Endpoint;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A URL that has been checked. The driver never sees the user's own text, only its parts. {@link
 * Rules} lets through the options that are known to be harmless: others can read files, load
 * classes or deserialize.
 *
 * @param database the database or service; empty if the URL names none
 * @param options under the driver's own names, with {@code user} and {@code password}
 */
public record JdbcUrl(String host, int port, String database, Map<String, String> options) {
  /** Has the groups {@code host} and {@code port}. */
  public static final String ADDRESS =
      "(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+\\])(?::(?<port>[1-9]\\d{0,4}))?";

  private static final Pattern OPTION_NAME = Pattern.compile("[A-Za-z][\\w.]{0,50}");

  /**
   * What one engine's URLs may hold.
   *
   * @param ignored options that people often paste, and that Strait sets by itself
   */
  public record Rules(String example, int port, List<String> allowed, List<String> ignored) {
    public Fault malformed() {
      return new Fault(
          Code.CONNECTION_REFUSED, "The URL is malformed.", "Write it as " + example + ".");
    }

    /** Options as {@code a=1&b=2}, percent-encoded. */
    public Map<String, String> query(@Nullable String query) {
      Map<String, String> given = new LinkedHashMap<>();
      for (String option : Objects.requireNonNullElse(query, "").split("&", -1)) {
        String[] pair = option.split("=", 2);
        if (pair.length == 2) {
          given.put(pair[0], decode(pair[1]));
        } else if (!option.isEmpty()) {
          throw malformed(); // and not named: it may be the rest of a password
        }
      }

      return given;
    }

    public String decode(String text) {
      try {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
      } catch (IllegalArgumentException e) {
        throw new Fault(
            Code.CONNECTION_REFUSED,
            "The URL has a % that begins no percent-encoded character.",
            "Write a % as %25.");
      }
    }

    public JdbcUrl url(
        Matcher address, String database, Map<String, String> given, Endpoint endpoint) {
      Map<String, String> options = new LinkedHashMap<>();
      given.forEach(
          (name, value) -> {
            if (ignored.stream().noneMatch(name::equalsIgnoreCase)) {
              options.put(known(name), value);
            }
          });
      if (endpoint.user() != null) {
        options.put("user", endpoint.user());
      }
      if (endpoint.password() != null) {
        options.put("password", endpoint.password());
      }
      int number = address.group("port") == null ? port : Integer.parseInt(address.group("port"));
      if (number > 0xFFFF) {
        throw malformed();
      }
      return new JdbcUrl(address.group("host"), number, database, Map.copyOf(options));
    }

    private String known(String name) {
      return allowed.stream()
          .filter(name::equalsIgnoreCase)
          .findFirst()
          .orElseThrow(
              () ->
                  OPTION_NAME.matcher(name).matches()
                      ? new Fault(
                          Code.CONNECTION_REFUSED,
                          "The URL has the option " + name + ", which Strait does not allow.",
                          "Leave it out. Allowed are " + String.join(", ", allowed) + ".")
                      : malformed());
    }
  }

  public String option(String name, String otherwise) {
    return options.getOrDefault(name, otherwise);
  }

  /** The driver's properties: the defaults, then the URL's, then those that Strait depends on. */
  public Properties properties(Map<String, String> defaults, Map<String, String> pinned) {
    Properties properties = new Properties();
    properties.putAll(defaults);
    properties.putAll(options);
    properties.putAll(pinned);
    return properties;
  }

  /** A driver's words, without any password that they quote. */
  public String withoutSecrets(String text) {
    String cleaned = text;
    for (Map.Entry<String, String> option : options.entrySet()) {
      if (option.getKey().toLowerCase(Locale.ROOT).endsWith("password")
          && !option.getValue().isEmpty()) {
        cleaned =
            cleaned.replaceAll("(?<!\\w)" + Pattern.quote(option.getValue()) + "(?!\\w)", "***");
      }
    }
    return cleaned;
  }

  @Override
  public String toString() {
    return host + ":" + port + "/" + database;
  }
}
