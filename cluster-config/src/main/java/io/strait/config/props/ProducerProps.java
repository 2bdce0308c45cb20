package io.strait.config.props;

import io.strait.config.syntax.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A Kafka producer's properties. Only those listed here pass: others could break exactly-once, or
 * make a node load a class or run a command for whoever may store a file.
 */
public final class ProducerProps {
  private static final String SERVERS = "bootstrap.servers";
  private static final String JAAS = "sasl.jaas.config";
  private static final String ONCE = "each change is delivered once, and those of a key in order";

  private static final List<String> NUMBERS =
      words(
          """
          batch.size buffer.memory connections.max.idle.ms delivery.timeout.ms linger.ms
          max.block.ms max.request.size metadata.max.age.ms metadata.max.idle.ms
          metadata.recovery.rebootstrap.trigger.ms receive.buffer.bytes send.buffer.bytes
          reconnect.backoff.ms reconnect.backoff.max.ms request.timeout.ms retry.backoff.ms
          retry.backoff.max.ms socket.connection.setup.timeout.ms
          socket.connection.setup.timeout.max.ms transaction.timeout.ms compression.gzip.level
          compression.lz4.level compression.zstd.level sasl.kerberos.min.time.before.relogin
          """);

  private static final List<String> TEXTS =
      words(
          """
          bootstrap.servers client.id client.dns.lookup metadata.recovery.strategy ssl.protocol
          ssl.enabled.protocols ssl.cipher.suites ssl.endpoint.identification.algorithm
          ssl.key.password ssl.keymanager.algorithm ssl.trustmanager.algorithm ssl.keystore.type
          ssl.keystore.location ssl.keystore.password ssl.truststore.type ssl.truststore.location
          ssl.truststore.password ssl.truststore.certificates sasl.kerberos.service.name
          """);

  private static final Map<String, List<String>> CHOICES =
      Map.of(
          "compression.type", words("none gzip snappy lz4 zstd"),
          "security.protocol", words("PLAINTEXT SSL SASL_PLAINTEXT SASL_SSL"),
          "sasl.mechanism", words("PLAIN SCRAM-SHA-256 SCRAM-SHA-512 GSSAPI"));

  /** What these must be, if they are given at all. */
  private static final Map<String, List<String>> FIXED =
      Map.of(
          "acks", words("all -1"),
          "enable.idempotence", words("true"),
          "partitioner.ignore.keys", words("false"),
          "transaction.two.phase.commit.enable", words("false"));

  private static final List<String> LOGIN_MODULES =
      List.of(
          "org.apache.kafka.common.security.plain.PlainLoginModule",
          "org.apache.kafka.common.security.scram.ScramLoginModule",
          "com.sun.security.auth.module.Krb5LoginModule");

  /** With a ticket cache, Kafka would run kinit. */
  private static final String LOGIN_OPTION =
      "(?:(?:username|password|tokenauth|useKeyTab|keyTab|storeKey|principal|serviceName|doNotPrompt"
          + "|refreshKrb5Config)\\s*+=\\s*+"
          + "(?:\"(?:[^\"\\\\\\r\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\r\\n]++|\\\\.)*+'|[\\w$-]++)"
          + "|useTicketCache\\s*+=\\s*+(?:false|\"false\"))";

  private static final Pattern LOGIN =
      Pattern.compile("([\\w.]++)\\s++required(?:\\s++" + LOGIN_OPTION + ")*+\\s*+;");

  private ProducerProps() {}

  public static boolean namesBrokers(String name, String text) {
    return Line.read(new Source(name, 1, text)).stream().anyMatch(line -> line.is(SERVERS));
  }

  /** What is to be handed to Kafka's clients. Errors are thrown as {@link InputException}. */
  public static Map<String, String> parse(String name, String text) {
    var source = new Source(name, 1, text);
    Map<String, String> settings = new TreeMap<>();
    for (Line line : Line.read(source)) {
      String key = line.key().toLowerCase(Locale.ROOT);
      if (!line.value().isEmpty() || key.equals("ssl.endpoint.identification.algorithm")) {
        passed(key, line).ifPresent(value -> settings.put(key, value));
      }
    }
    if (!settings.containsKey(SERVERS)) {
      throw source.error(0, "no broker is named; add a line " + SERVERS + "=host:9092");
    }
    return settings;
  }

  private static Optional<String> passed(String key, Line line) {
    String value = line.value();
    if (key.equals(SERVERS)
        && !value.matches("(?:[\\w.:/\\[\\]%-]+:\\d{1,5}\\s*+,?\\s*+){1,100}+")) {
      throw line.expected("a list of host:port");
    } else if (NUMBERS.contains(key) && !value.matches("-?\\d{1,10}")) {
      throw line.expected("a whole number");
    } else if (NUMBERS.contains(key) || TEXTS.contains(key)) {
      return Optional.of(value);
    } else if (CHOICES.containsKey(key)) {
      return Optional.of(Section.choice(line, CHOICES.get(key)));
    } else if (key.equals(JAAS)) {
      return Optional.of(login(line));
    } else if (key.equals("max.in.flight.requests.per.connection")) {
      require(value.matches("[1-5]"), line, "1 to 5");
      return Optional.of(value);
    } else if (key.equals("retries")) {
      require(value.matches("[1-9]\\d{0,9}"), line, "more than 0");
      return Optional.of(value);
    } else if (FIXED.containsKey(key)) {
      List<String> values = FIXED.get(key);
      require(values.contains(value.toLowerCase(Locale.ROOT)), line, values.get(0));
      return Optional.empty();
    } else if (key.matches("(key|value)\\.serializer")
        && value.matches(
            "org\\.apache\\.kafka\\.common\\.serialization\\.(ByteArray|String)Serializer")) {
      return Optional.empty();
    }
    throw line.error(refusal(key));
  }

  private static void require(boolean holds, Line line, String what) {
    if (!holds) {
      throw line.error(line.key() + " must be " + what + ", or left out: " + ONCE);
    }
  }

  private static String login(Line line) {
    Matcher login = LOGIN.matcher(line.value());
    if (!login.matches() || !LOGIN_MODULES.contains(login.group(1))) {
      throw line.error(
          JAAS
              + " takes one PlainLoginModule, ScramLoginModule, or Krb5LoginModule with a keytab, as in "
              + LOGIN_MODULES.get(1)
              + " required username=\"…\" password=\"…\";");
    }
    return line.value();
  }

  private static String refusal(String key) {
    if (key.equals("transactional.id")) {
      return key + " is not supported: each replicat has its own, which fences its earlier runs";
    } else if (key.matches(
        ".*\\.(class|classes|serializer|reporters|providers?|cmd|implementation)|config\\.providers.*"
            + "|sasl\\.oauthbearer.*")) {
      return key
          + " is not supported: a stored file may not name code for a node to run; remove the line";
    }
    List<String> known = new ArrayList<>(NUMBERS);
    Stream.of(TEXTS, CHOICES.keySet(), FIXED.keySet(), List.of(JAAS)).forEach(known::addAll);
    return "unknown property "
        + key
        + "; "
        + Section.suggest(key, known, "correct its name, or remove the line");
  }

  private static List<String> words(String text) {
    return List.of(text.strip().split("\\s+"));
  }
}
