package io.strait.node.cluster.membership;

import io.strait.config.InputException;
import io.strait.node.cluster.membership.Peers.Peer;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.membership.Member;
import io.strait.persistence.membership.Members;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Gets a node into the one cluster that its journal has. It joins whichever member the journal has
 * heard lately, and founds a cluster only if there is none, so no node is special and two clusters
 * cannot form.
 */
final class Admission {
  private static final Duration LOOK_AGAIN = Duration.ofMillis(100);
  private static final Duration NEXT_SEED_AFTER = Duration.ofSeconds(2);
  private static final Duration WORTH_SAYING_AFTER = Duration.ofSeconds(8);

  /**
   * Three missed heartbeats. This node holds the port, so only a twin on another host could live.
   */
  private static final Duration PREDECESSOR_DEAD_AFTER = Duration.ofMillis(1500);

  private final NodeOptions options;
  private final String self;
  private final Members members;
  private final Peers peers;

  private final Duration deadAfter;
  private final Consumer<String> waitingBecause;
  private final long began = System.nanoTime();
  private long nextJoinAt = began;
  private int joins;
  private boolean founded;

  Admission(
      NodeOptions options,
      Journal journal,
      Members members,
      Peers peers,
      Duration deadAfter,
      Consumer<String> waitingBecause) {
    this.options = options;
    this.members = members;
    this.peers = peers;
    this.waitingBecause = waitingBecause;
    self = journal.incarnation();
    this.deadAfter =
        journal.dialect().shared()
            ? deadAfter
            : Duration.ofDays(-365); // alone, whatever the clock has done
  }

  boolean founded() {
    return founded;
  }

  /** Returns false if this incarnation cannot get in, and another has to try. */
  boolean await(BooleanSupplier cancelled) throws InterruptedException {
    while (!cancelled.getAsBoolean()) {
      List<Member> listed = members.heartbeat();
      List<Peer> joined = peers.all();
      Member.State own =
          listed.stream()
              .filter(row -> row.incarnation().equals(self))
              .findFirst()
              .map(Member::state)
              .orElse(Member.State.EVICTED);
      if (own == Member.State.MEMBER
          && joined.stream().anyMatch(peer -> peer.incarnation().equals(self) && peer.isUp())) {
        return true;
      }
      List<Member> current =
          listed.stream().filter(row -> row.state() == Member.State.MEMBER).toList();
      if (own == Member.State.EVICTED) {
        return false;
      } else if (joined.isEmpty() && own == Member.State.JOINING) {
        foundOrJoin(current);
      } else if (own == Member.State.JOINING && !admitted(joined, current)) {
        return false;
      } else if (!founded
          && current.stream().noneMatch(row -> !row.incarnation().equals(self) && isHeard(row))) {
        return false; // all whom it joined have died before they let it in
      }
      Thread.sleep(LOOK_AGAIN.toMillis());
    }
    return false;
  }

  private boolean admitted(List<Peer> joined, List<Member> current) {
    return current.stream()
        .filter(
            row -> joined.stream().anyMatch(peer -> peer.incarnation().equals(row.incarnation())))
        .anyMatch(sponsor -> members.admitBeside(sponsor.incarnation()));
  }

  private void foundOrJoin(List<Member> current) {
    List<Member> heard = current.stream().filter(this::isHeard).toList();
    if (heard.isEmpty()) {
      refuseStrangers();
      if (members.found(deadAfter)) {
        founded = true;
        peers.joinSelf();
      }
      return;
    }
    Optional<Member> predecessor =
        current.stream().filter(row -> row.address().equals(options.address())).findFirst();
    if (predecessor.isPresent()) {
      if (predecessor.get().silence().compareTo(PREDECESSOR_DEAD_AFTER) > 0) {
        members.evict(predecessor.get(), Member.State.JOINING);
      } else {
        sayIfLong(
            "another node of this journal database has the address "
                + options.address()
                + "; give each node a --host of its own, or each cluster a journal database of its own");
      }
    } else if (System.nanoTime() - nextJoinAt >= 0) {
      nextJoinAt = System.nanoTime() + NEXT_SEED_AFTER.toNanos();
      peers.join(heard.get(joins++ % heard.size()).address());
      sayIfLong(
          "this journal database is in use by "
              + heard.stream().map(Member::address).toList()
              + ", which cannot be reached; fix the network, or give each cluster a journal database of its own");
    }
  }

  /**
   * With a wrong --journal, this node would otherwise found an empty cluster beside the right one.
   */
  private void refuseStrangers() {
    for (InetSocketAddress named : options.join()) {
      // A node is listed before it listens, so the list is read after the knock.
      if (Addresses.listens(named)
          && members.heartbeat().stream()
              .noneMatch(row -> Addresses.isSame(row.address(), named))) {
        throw new InputException(
            "the node at "
                + named.getHostString()
                + ":"
                + named.getPort()
                + " does not use this journal database; give every node of a cluster the same --journal");
      }
    }
  }

  private boolean isHeard(Member member) {
    return member.silence().compareTo(deadAfter) < 0;
  }

  private void sayIfLong(String reason) {
    if (System.nanoTime() - began > WORTH_SAYING_AFTER.toNanos()) {
      waitingBecause.accept(reason);
    }
  }
}
