package io.strait.node.cluster.membership;

import static org.assertj.core.api.Assertions.assertThat;

import io.strait.persistence.membership.Member;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.pekko.cluster.MemberStatus;
import org.junit.jupiter.api.Test;

class ArbiterTest {
  private final Arbiter arbiter = new Arbiter(Duration.ofSeconds(3));

  /**
   * This node is "a". Each other one is given as its name and how long the journal has missed it.
   */
  private List<String> evictedAt(int second, String unreachable, Map<String, Integer> silentFor) {
    List<Member> members =
        silentFor.entrySet().stream()
            .map(
                each ->
                    new Member(
                        each.getKey(),
                        "",
                        "",
                        "",
                        Member.State.MEMBER,
                        false,
                        Duration.ofSeconds(each.getValue())))
            .toList();
    List<Peers.Peer> peers =
        Stream.concat(Stream.of("a"), silentFor.keySet().stream())
            .map(
                name ->
                    new Peers.Peer(
                        name, name, MemberStatus.up(), !unreachable.contains(name), false))
            .toList();
    return arbiter.toEvict(members, peers, Duration.ofSeconds(second).toNanos()).stream()
        .map(Member::incarnation)
        .sorted()
        .toList();
  }

  @Test
  void aNodeThatNobodyHearsGoesAtOnce() {
    assertThat(evictedAt(0, "b", Map.of("b", 3, "c", 0))).containsExactly("b");
  }

  @Test
  void oneMissedSignAloneIsNotEnough() {
    assertThat(evictedAt(0, "b", Map.of("b", 1, "c", 5))).isEmpty();
    assertThat(evictedAt(2, "", Map.of("b", 0, "c", 0))).isEmpty();
    assertThat(evictedAt(4, "b", Map.of("b", 0, "c", 0))).isEmpty();
  }

  @Test
  void inASplitTheLargerSideActsFirst() {
    evictedAt(0, "b", Map.of("b", 0, "c", 0));
    assertThat(evictedAt(3, "b", Map.of("b", 0, "c", 0))).containsExactly("b");
  }

  @Test
  void inASplitTheSmallerSideActsOnlyIfTheLargerHasNot() {
    evictedAt(0, "bc", Map.of("b", 0, "c", 0));
    assertThat(evictedAt(5, "bc", Map.of("b", 0, "c", 0))).isEmpty();
    assertThat(evictedAt(6, "bc", Map.of("b", 0, "c", 0))).containsExactly("b", "c");
  }

  @Test
  void aNodeThatLostTheJournalGoesOnlyIfThisOneHasHadItAllAlong() {
    evictedAt(0, "", Map.of("b", 0));
    arbiter.journalWasAway();
    assertThat(evictedAt(20, "", Map.of("b", 20))).isEmpty();
    assertThat(evictedAt(29, "", Map.of("b", 29))).containsExactly("b");
  }
}
