package io.strait.node.connector.oracle.session;

import static java.util.Objects.requireNonNullElse;

import io.strait.node.connector.jdbc.session.JdbcUrl;
import io.strait.node.spi.connection.Endpoint;
import io.strait.node.support.fault.Code;
import io.strait.node.support.fault.Fault;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Oracle's URLs. Each form becomes a {@link Descriptor}; the parsed URL has its first address. */
final class OracleUrl {
  /** The option under which a parsed URL has its descriptor. */
  static final String DESCRIPTOR = "descriptor";

  private static final String WALLET = "oracle.net.wallet_location";
  private static final String FOLDER = "oracle.net.tns_admin";

  /** The names that the driver takes in a URL, for its properties. */
  private static final Map<String, String> SHORT_NAMES =
      Map.of(
          "tns_admin",
          FOLDER,
          "wallet_location",
          WALLET,
          "wallet_password",
          "oracle.net.wallet_password");

  private static final Pattern URL =
      Pattern.compile(
          "jdbc:oracle:thin:(?:(?<user>[^/@]+)/(?:\"(?<quoted>[^\"]*)\"|(?<password>[^@]*)))?@(?<place>[^?]+)(?:\\?(?<options>.*))?");
  private static final Pattern EASY =
      Pattern.compile(
          "(?:(?<protocol>tcps?):)?(?://)?(?<addresses>[^/]+)(?<by>[/:])(?<database>[\\w.$#-]+)");
  private static final Pattern ADDRESS = Pattern.compile(JdbcUrl.ADDRESS);
  private static final Pattern ALIAS = Pattern.compile("[\\w.$-]+");

  private static final JdbcUrl.Rules RULES =
      new JdbcUrl.Rules(
          "jdbc:oracle:thin:@//host:1521/service?user=name&password=secret, with special characters percent-encoded; a (DESCRIPTION=...) or an alias may follow the @",
          1521,
          List.of(
              """
          user password oracle.net.CONNECT_TIMEOUT oracle.net.ssl_server_dn_match \
          oracle.net.ssl_server_cert_dn oracle.net.encryption_client \
          oracle.net.encryption_types_client oracle.net.crypto_checksum_client \
          oracle.net.crypto_checksum_types_client javax.net.ssl.trustStore \
          javax.net.ssl.trustStoreType javax.net.ssl.trustStorePassword \
          javax.net.ssl.keyStore javax.net.ssl.keyStoreType javax.net.ssl.keyStorePassword \
          oracle.net.tns_admin oracle.net.wallet_location oracle.net.wallet_password"""
                  .split(" ")),
          List.of());

  static JdbcUrl parse(Endpoint endpoint, TnsAdmin admin) {
    if (endpoint.url().startsWith("jdbc:oracle:thin:/@")) {
      throw new Fault(
          Code.CONNECTION_REFUSED,
          "The URL takes its login from a wallet, which Strait does not do.",
          "Leave out the / before the @, and give the connection a user and a password; Strait stores them encrypted.");
    }
    Matcher url = URL.matcher(endpoint.url());
    if (!url.matches()) {
      throw RULES.malformed();
    }
    Map<String, String> given = new LinkedHashMap<>();
    RULES
        .query(url.group("options"))
        .forEach(
            (name, value) -> {
              String lower = name.toLowerCase(Locale.ROOT);
              given.put(
                  SHORT_NAMES.getOrDefault(lower, SHORT_NAMES.containsValue(lower) ? lower : name),
                  value);
            });
    if (url.group("user") != null) {
      given.put("user", url.group("user"));
      given.put("password", requireNonNullElse(url.group("quoted"), url.group("password")));
    }
    String place = url.group("place").strip();
    boolean aliased = ALIAS.matcher(place).matches();
    if (aliased || given.containsKey(FOLDER)) {
      Path folder = admin.folder(given.getOrDefault(FOLDER, ""));
      given.put(FOLDER, folder.toString());
      place = aliased ? TnsAdmin.lookUp(folder, place) : place;
    }
    Descriptor descriptor =
        (place.startsWith("(") ? Optional.of(place) : described(place))
            .flatMap(Descriptor::parse)
            .orElseThrow(
                () ->
                    aliased
                        ? new Fault(
                            Code.CONNECTION_REFUSED,
                            "The URL names an alias whose entry in tnsnames.ora is malformed.",
                            "Correct the entry; its parentheses must match.")
                        : RULES.malformed());
    given.computeIfPresent(WALLET, (name, folder) -> admin.folder(folder).toString());
    // The node's own file may name a wallet anywhere.
    descriptor
        .find(Descriptor.WALLET)
        .ifPresent(
            folder ->
                given.putIfAbsent(WALLET, aliased ? folder : admin.folder(folder).toString()));
    return located(descriptor, given, endpoint);
  }

  private static JdbcUrl located(
      Descriptor descriptor, Map<String, String> given, Endpoint endpoint) {
    String forDriver = descriptor.forDriver();
    String host = descriptor.find(Set.of("HOST")).orElse("");
    Matcher first =
        ADDRESS.matcher(
            (host.matches("[^\\[]*:.*") ? "[" + host + "]" : host)
                + descriptor.find(Set.of("PORT")).map(port -> ":" + port).orElse(""));
    if (!first.matches()) {
      throw RULES.malformed();
    }
    JdbcUrl parsed =
        RULES.url(
            first, descriptor.find(Set.of("SERVICE_NAME", "SID")).orElse(""), given, endpoint);
    Map<String, String> options = new HashMap<>(parsed.options());
    options.put(DESCRIPTOR, forDriver);
    return new JdbcUrl(parsed.host(), parsed.port(), parsed.database(), Map.copyOf(options));
  }

  /**
   * Of {@code host:port/service} or {@code host:port:SID}. In a list, a port holds for the hosts
   * before it that have none.
   */
  private static Optional<String> described(String place) {
    Matcher easy = EASY.matcher(place);
    if (!easy.matches()) {
      return Optional.empty();
    }
    String[] hosts = easy.group("addresses").split(",", -1);
    String port = String.valueOf(RULES.port());
    StringBuilder addresses = new StringBuilder();
    for (int i = hosts.length - 1; i >= 0; i--) {
      Matcher address = ADDRESS.matcher(hosts[i].strip());
      if (!address.matches()) {
        return Optional.empty();
      }
      port = requireNonNullElse(address.group("port"), port);
      addresses.insert(
          0,
          "(ADDRESS=(PROTOCOL=%s)(HOST=%s)(PORT=%s))"
              .formatted(
                  requireNonNullElse(easy.group("protocol"), "tcp"),
                  address.group("host").replaceAll("[\\[\\]]", ""),
                  port));
    }
    return Optional.of(
        "(DESCRIPTION=%s(CONNECT_DATA=(%s=%s)))"
            .formatted(
                addresses,
                easy.group("by").equals(":") ? "SID" : "SERVICE_NAME",
                easy.group("database")));
  }

  private OracleUrl() {}
}
