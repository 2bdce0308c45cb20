package io.strait.node.api.security;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.strait.config.access.Role;
import io.strait.config.api.ConsolePass;
import io.strait.node.cluster.secrets.ClusterKeys;
import io.strait.node.cluster.secrets.Secret;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What lets a browser in, so that it never keeps a token or the secret. A ticket is good once, for
 * a short while, on the node that made it. A session is signed, and so is good on every node.
 *
 * <p>Invariant: a pass has its owner's role but at most an operator's, and ends when that token is
 * deleted or that secret is retired, or when it is among the {@link SignOuts}.
 */
public final class ConsolePasses {
  public static final String TICKET = "ticket.";
  public static final String SESSION = "session.";

  private static final Duration TICKET_LASTS = Duration.ofMinutes(2);
  private static final Duration SESSION_LASTS = Duration.ofHours(12);
  private static final int MOST_TICKETS = 1000;
  private static final String BY_SECRET = "-";
  private static final Pattern SESSION_FORM =
      Pattern.compile("(session\\.([0-9a-f]{64}|-)\\.(\\d{1,15}))\\.([0-9a-f]{64})");

  /**
   * A session that this cluster signed, and that has not expired.
   *
   * @param tokenHash of its owner's token; null for a holder of the secret
   */
  public record Session(@Nullable String tokenHash, long expires, String signature) {}

  private record Ticket(ConsolePass session, long expires) {}

  private final Supplier<List<byte[]>> keys;
  private final LongSupplier clock;
  private final AtomicLong lastExpiry = new AtomicLong();
  private final Map<String, Ticket> tickets = new LinkedHashMap<>();

  public ConsolePasses(ClusterKeys cluster) {
    // With the cluster's random key in it, a session is no means to test guesses at the secret.
    this(
        () ->
            cluster.validSecrets().stream()
                .map(
                    secret ->
                        Secret.hmac(
                            cluster.keyPair().getPrivate().getEncoded(), secret.keyFor("console")))
                .toList(),
        System::currentTimeMillis);
  }

  /** The first key signs. */
  ConsolePasses(Supplier<List<byte[]>> keys, LongSupplier clock) {
    this.keys = keys;
    this.clock = clock;
  }

  public static Caller limited(Caller owner) {
    return owner.role() == Role.ADMINISTRATOR ? new Caller(owner.name(), Role.OPERATOR) : owner;
  }

  public synchronized ConsolePass ticketFor(ConsolePass session) {
    if (tickets.size() == MOST_TICKETS) {
      tickets.remove(tickets.keySet().iterator().next());
    }
    byte[] random = new byte[16];
    new SecureRandom().nextBytes(random);
    String text = TICKET + HexFormat.of().formatHex(random);
    tickets.put(text, new Ticket(session, clock.getAsLong() + TICKET_LASTS.toMillis()));
    return new ConsolePass(text, session.name(), session.role());
  }

  /** Uses the ticket up, and returns its session. */
  public synchronized Optional<ConsolePass> redeem(String ticket) {
    return Optional.ofNullable(tickets.remove(ticket))
        .filter(found -> clock.getAsLong() < found.expires())
        .map(Ticket::session);
  }

  /** The hash is null for a holder of the secret. */
  public ConsolePass sessionFor(Caller owner, @Nullable String tokenHash) {
    // No two are alike, or signing out of one would end the other.
    long expires =
        lastExpiry.accumulateAndGet(
            clock.getAsLong() + SESSION_LASTS.toMillis(), (last, due) -> Math.max(last + 1, due));
    String claim = SESSION + requireNonNullElse(tokenHash, BY_SECRET) + "." + expires;
    byte[] signature = Secret.hmac(keys.get().get(0), claim.getBytes(UTF_8));
    return new ConsolePass(
        claim + "." + HexFormat.of().formatHex(signature), owner.name(), limited(owner).role());
  }

  public Optional<Session> read(String session) {
    Matcher parts = SESSION_FORM.matcher(session);
    if (!parts.matches() || clock.getAsLong() >= Long.parseLong(parts.group(3))) {
      return Optional.empty();
    }
    byte[] claim = parts.group(1).getBytes(UTF_8);
    byte[] signature = HexFormat.of().parseHex(parts.group(4));
    return keys.get().stream()
            .anyMatch(key -> MessageDigest.isEqual(Secret.hmac(key, claim), signature))
        ? Optional.of(
            new Session(
                parts.group(2).equals(BY_SECRET) ? null : parts.group(2),
                Long.parseLong(parts.group(3)),
                parts.group(4)))
        : Optional.empty();
  }
}
