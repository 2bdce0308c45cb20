package io.strait.node.api.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.config.access.Role;
import io.strait.config.api.ConsolePass;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ConsolePassesTest {
  private static final Caller ADMIN = new Caller("ann", Role.ADMINISTRATOR);
  private static final String HASH = "ab".repeat(32);

  private final AtomicLong now = new AtomicLong(1_900_000_000_000L);
  private final List<byte[]> keys = new ArrayList<>(List.of(new byte[] {1}));
  private final ConsolePasses passes = new ConsolePasses(() -> keys, now::get);
  private final ConsolePass session = passes.sessionFor(ADMIN, HASH);

  @Test
  void aSessionNamesItsTokenForTwelveHoursAndIsAtMostAnOperators() {
    assertThat(session.role()).isEqualTo(Role.OPERATOR);
    now.addAndGet(Duration.ofHours(12).toMillis() - 1);
    assertThat(passes.read(session.pass()).map(ConsolePasses.Session::tokenHash)).contains(HASH);
    now.incrementAndGet();
    assertThat(passes.read(session.pass())).isEmpty();
  }

  @Test
  void aChangedSessionIsRefused() {
    String pass = session.pass();
    assertThat(passes.read(pass.replace(HASH, "-"))).isEmpty();
    for (int i = 0; i < pass.length(); i++) {
      char other = pass.charAt(i) == '2' ? '3' : '2';
      assertThat(passes.read(pass.substring(0, i) + other + pass.substring(i + 1))).isEmpty();
    }
  }

  @Test
  void aSessionEndsWhenItsSecretIsRetired() {
    keys.add(0, new byte[] {2});
    assertThat(passes.read(session.pass())).isPresent();
    keys.remove(1);
    assertThat(passes.read(session.pass())).isEmpty();
  }

  @Test
  void aTicketIsGoodOnceAndForTwoMinutes() {
    String used = passes.ticketFor(session).pass();
    String late = passes.ticketFor(session).pass();
    assertThat(passes.redeem(used)).contains(session);
    assertThat(passes.redeem(used)).isEmpty();
    now.addAndGet(Duration.ofMinutes(2).toMillis());
    assertThat(passes.redeem(late)).isEmpty();
  }
}
