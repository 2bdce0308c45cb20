package io.strait.node.cluster.membership;

import io.strait.config.api.Reply;
import io.strait.config.params.ManagerParams;
import io.strait.node.cluster.coordinator.ProcessBalancer;
import io.strait.node.cluster.membership.Peers.Peer;
import io.strait.node.cluster.process.Services;
import io.strait.node.support.fault.Fault;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.membership.Member;
import io.strait.persistence.membership.Members;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the Pekko cluster in line with the membership table. A member is downed only after it has
 * been evicted there, which ends its journal sessions; so by the time its processes start
 * elsewhere, it can store nothing.
 */
public final class MembershipWatch {
  private static final Duration HEARTBEAT_EVERY = Duration.ofMillis(400);
  private static final Logger LOG = LoggerFactory.getLogger(MembershipWatch.class);

  private final Services services;
  private final String self;
  private final Members members;
  private final Peers peers;
  private final Arbiter arbiter;
  private volatile List<Member> listed = List.of();
  private volatile @Nullable String journalAway;

  MembershipWatch(Services services, Members members, Peers peers) {
    this.services = services;
    this.members = members;
    this.peers = peers;
    self = services.journal().incarnation();
    arbiter = new Arbiter(services.settings().failoverSilence());
    listed = members.heartbeat();
  }

  /** Returns once this incarnation is out of the cluster. */
  void run() throws InterruptedException {
    while (!peers.hasShutDown() && round()) {
      // Alone on the embedded journal, there is nobody to be heard by.
      Thread.sleep(
          services.journal().dialect().shared()
              ? HEARTBEAT_EVERY.toMillis()
              : 10 * HEARTBEAT_EVERY.toMillis());
    }
  }

  private boolean round() {
    try {
      // Read first: a peer that has only just joined must not be missed in an older list.
      List<Peer> seen = peers.all();
      listed = members.heartbeat();
      if (journalAway != null) {
        journalAway = null;
        LOG.info("The journal database is back.");
      }
      if (row(self).filter(own -> own.state() == Member.State.MEMBER).isEmpty()
          || seen.stream().anyMatch(peer -> peer.incarnation().equals(self) && peer.isOut())) {
        return false;
      }
      settle(seen);
    } catch (JournalException e) {
      if (journalAway == null) {
        LOG.warn("The journal database is unavailable: {}", e.getMessage());
      }
      journalAway = Fault.of(e).describe();
      arbiter.journalWasAway();
    }
    return true;
  }

  private void settle(List<Peer> seen) {
    Set<String> out = new HashSet<>();
    List<Member> others =
        listed.stream()
            .filter(row -> row.state() != Member.State.EVICTED && !row.incarnation().equals(self))
            .toList();
    for (Member member : arbiter.toEvict(others, seen, System.nanoTime())) {
      if (members.evict(member, Member.State.MEMBER)) {
        out.add(member.incarnation());
        services.report(
            ManagerParams.FILE_NAME,
            "Node " + member.address() + " is evicted, since it cannot be reached.");
      }
    }
    for (Peer peer : seen) {
      boolean evicted =
          row(peer.incarnation()).filter(row -> row.state() != Member.State.EVICTED).isEmpty();
      if (!peer.isOut() && (evicted || out.contains(peer.incarnation()))) {
        peers.down(peer);
      }
    }
  }

  private Optional<Member> row(String incarnation) {
    return listed.stream().filter(row -> row.incarnation().equals(incarnation)).findFirst();
  }

  ProcessBalancer.Fitness fitnessOf(org.apache.pekko.actor.Address address) {
    String wanted = peers.hostAndPort(address);
    return peers.all().stream()
        .filter(peer -> peer.address().equals(wanted) && peer.isUp() && peer.reachable())
        .findFirst()
        .flatMap(peer -> row(peer.incarnation()))
        .filter(row -> row.state() != Member.State.EVICTED)
        .map(row -> row.drained() ? ProcessBalancer.Fitness.DRAINED : ProcessBalancer.Fitness.FIT)
        .orElse(ProcessBalancer.Fitness.UNSURE);
  }

  /** Why the journal database cannot be reached, while it cannot. */
  public Optional<String> journalAway() {
    return Optional.ofNullable(journalAway);
  }

  /** The nodes as this one sees them, with no processes filled in. */
  public List<Reply.NodeInfo> nodes() {
    return peers.all().stream()
        .map(
            peer -> {
              Optional<Member> row = row(peer.incarnation());
              return new Reply.NodeInfo(
                  peer.address(),
                  status(peer, row),
                  peer.oldest(),
                  row.map(Member::version).orElse(""),
                  List.of());
            })
        .toList();
  }

  private static String status(Peer peer, Optional<Member> row) {
    if (peer.isOut() || row.filter(listed -> listed.state() == Member.State.EVICTED).isPresent()) {
      return "DOWN";
    } else if (!peer.reachable()) {
      return "UNREACHABLE";
    } else if (peer.isUp()) {
      return row.filter(Member::drained).isPresent() ? "DRAINED" : "UP";
    }
    return peer.status() == org.apache.pekko.cluster.MemberStatus.joining() ? "JOINING" : "LEAVING";
  }

  /** This node's cluster address. */
  public String address() {
    return peers.self();
  }

  public long failovers() {
    return members.failovers();
  }

  /** The HTTP addresses of all nodes that have been members lately. */
  public List<String> apis() {
    return listed.stream().map(Member::api).distinct().sorted().toList();
  }

  /** Returns false if there is no member at that address. */
  public boolean setDrained(String address, boolean drained) {
    boolean found = members.setDrained(address, drained);
    listed = members.heartbeat();
    return found;
  }
}
