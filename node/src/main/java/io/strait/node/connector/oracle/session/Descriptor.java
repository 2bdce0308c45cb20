package io.strait.node.connector.oracle.session;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.text.ParsePosition;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A connect descriptor, or a part of one. It is written anew for the driver from the parameters
 * that are known to be harmless: others read files, or fetch settings and code from elsewhere.
 *
 * @param value empty for one that has parts
 */
record Descriptor(String name, String value, List<Descriptor> parts) {
  static final Set<String> WALLET = Set.of("MY_WALLET_DIRECTORY", "WALLET_LOCATION");

  private static final int DEEPEST = 6;
  private static final Pattern OPENING = Pattern.compile("\\s*\\(\\s*([A-Za-z_]{1,40})\\s*=\\s*");
  private static final Pattern CLOSING =
      Pattern.compile("\\s*+(?:\"([^\"]*+)\"\\s*+|([^\"()]*+))\\)");

  private static final Set<String> GROUPS =
      Set.of(
          "DESCRIPTION_LIST", "DESCRIPTION", "ADDRESS_LIST", "ADDRESS", "CONNECT_DATA", "SECURITY");

  /**
   * A session that moved to another server unseen would have lost its settings and its transaction.
   */
  private static final Set<String> IGNORED = Set.of("FAILOVER_MODE");

  private static final Set<String> PLAIN =
      Set.of(
          "HOST",
          "PORT",
          "SERVICE_NAME",
          "SID",
          "INSTANCE_NAME",
          "UR",
          "FAILOVER",
          "LOAD_BALANCE",
          "SOURCE_ROUTE",
          "CONNECT_TIMEOUT",
          "TRANSPORT_CONNECT_TIMEOUT",
          "RETRY_COUNT",
          "RETRY_DELAY",
          "SDU",
          "SEND_BUF_SIZE",
          "RECV_BUF_SIZE",
          "ENABLE",
          "EXPIRE_TIME",
          "SSL_SERVER_DN_MATCH",
          "SSL_VERSION");

  private static final String DISTINGUISHED_NAME = "SSL_SERVER_CERT_DN";

  /** Empty if it is malformed. */
  static Optional<Descriptor> parse(String text) {
    ParsePosition at = new ParsePosition(0);
    return parse(text, at, 1)
        .filter(
            whole ->
                whole.name().startsWith("DESCRIPTION") && text.substring(at.getIndex()).isBlank());
  }

  private static Optional<Descriptor> parse(String text, ParsePosition at, int depth) {
    Matcher opening = OPENING.matcher(text).region(at.getIndex(), text.length());
    if (depth > DEEPEST || !opening.lookingAt()) {
      return Optional.empty();
    }
    at.setIndex(opening.end());
    List<Descriptor> parts = new ArrayList<>();
    Matcher closing = CLOSING.matcher(text);
    while (!closing.region(at.getIndex(), text.length()).lookingAt()) {
      Optional<Descriptor> part = parse(text, at, depth + 1);
      if (part.isEmpty()) {
        return part;
      }
      parts.add(part.get());
    }
    at.setIndex(closing.end());
    String value = requireNonNullElse(closing.group(1), closing.group(2)).strip();
    return Optional.of(new Descriptor(opening.group(1).toUpperCase(Locale.ROOT), value, parts))
        .filter(any -> parts.isEmpty() || value.isEmpty());
  }

  /** The first value of any of these names, at any depth. */
  Optional<String> find(Set<String> names) {
    return names.contains(name)
        ? Optional.of(value)
        : parts.stream().flatMap(part -> part.find(names).stream()).findFirst();
  }

  /** Without its wallet, which the driver is given apart. Fails for what is not allowed. */
  String forDriver() {
    if (WALLET.contains(name) || IGNORED.contains(name)) {
      return "";
    } else if (GROUPS.contains(name) && value.isEmpty()) {
      String inner = parts.stream().map(Descriptor::forDriver).collect(joining());
      return inner.isEmpty() ? "" : "(" + name + "=" + inner + ")";
    } else if (!parts.isEmpty() || !isAllowed()) {
      throw new Fault(
          Code.CONNECTION_REFUSED,
          "The URL leads to a descriptor with a " + name + " that Strait does not allow.",
          "Leave it out. Allowed are PROTOCOL as TCP or TCPS, SERVER as DEDICATED or SHARED, "
              + Stream.of(PLAIN, WALLET, Set.of(DISTINGUISHED_NAME))
                  .flatMap(Set::stream)
                  .sorted()
                  .collect(joining(", "))
              + ".");
    }
    return "(" + name + "=" + (name.equals(DISTINGUISHED_NAME) ? '"' + value + '"' : value) + ")";
  }

  private boolean isAllowed() {
    return switch (name) {
      case "PROTOCOL" -> value.matches("(?i)tcps?");
      case "SERVER" -> value.matches("(?i)dedicated|shared");
      case DISTINGUISHED_NAME -> value.matches("[^()\\\\$?]+");
      default -> PLAIN.contains(name) && value.matches("[\\w.$#:\\[\\] -]+");
    };
  }
}
