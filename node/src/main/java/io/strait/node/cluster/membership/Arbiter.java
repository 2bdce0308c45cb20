package io.strait.node.cluster.membership;

import static java.util.stream.Collectors.toSet;

import io.strait.node.cluster.membership.Peers.Peer;
import io.strait.persistence.membership.Member;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides whom this node should evict. It holds no lease, so a second failure is dealt with as the
 * first was. The journal database then settles it: an evicted node's verdicts do not count.
 */
final class Arbiter {
  private final Duration silence;
  private final Map<String, Long> unreachableSince = new HashMap<>();
  private long heardSince;
  private boolean heard;

  /** The argument is how long neither the nodes nor the journal may have heard a live node. */
  Arbiter(Duration silence) {
    this.silence = silence;
  }

  /** This node could not reach the journal, so others may not have been able to either. */
  void journalWasAway() {
    heard = false;
  }

  /** The members are the others, as the journal lists them just now. */
  List<Member> toEvict(List<Member> members, List<Peer> peers, long nowNanos) {
    if (!heard) {
      heard = true;
      heardSince = nowNanos;
    }
    Set<String> unreachable =
        peers.stream().filter(peer -> !peer.reachable()).map(Peer::incarnation).collect(toSet());
    unreachableSince.keySet().retainAll(unreachable);
    unreachable.forEach(incarnation -> unreachableSince.putIfAbsent(incarnation, nowNanos));
    // In a split the larger side gets its turn first.
    Duration split = silence.multipliedBy(2 * unreachable.size() < peers.size() ? 1 : 2);
    Duration cutOff = silence.multipliedBy(3);
    return members.stream()
        .filter(
            member -> {
              Long since = unreachableSince.get(member.incarnation());
              boolean deadOrFrozen = since != null && member.silence().compareTo(silence) >= 0;
              boolean splitOff = since != null && nowNanos - since >= split.toNanos();
              boolean lostTheJournal =
                  member.silence().compareTo(cutOff) >= 0
                      && nowNanos - heardSince >= cutOff.toNanos();
              return deadOrFrozen || splitOff || lostTheJournal;
            })
        .toList();
  }
}
