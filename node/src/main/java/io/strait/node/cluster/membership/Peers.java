package io.strait.node.cluster.membership;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.pekko.actor.Address;
import org.apache.pekko.actor.typed.ActorSystem;
import org.apache.pekko.cluster.Cluster;
import org.apache.pekko.cluster.ClusterEvent;
import org.apache.pekko.cluster.MemberStatus;

/** The Pekko cluster as this node sees it, in terms of the incarnations that the journal lists. */
final class Peers {
  /** A member's role that carries its incarnation. */
  static final String ROLE = "incarnation-";

  /** A member of the Pekko cluster. */
  record Peer(
      String incarnation, String address, MemberStatus status, boolean reachable, boolean oldest) {
    boolean isUp() {
      return status == MemberStatus.up();
    }

    boolean isOut() {
      return status == MemberStatus.down() || status == MemberStatus.removed();
    }
  }

  private final Cluster cluster;

  Peers(ActorSystem<?> system) {
    cluster = Cluster.get(system);
  }

  List<Peer> all() {
    ClusterEvent.CurrentClusterState state = cluster.state();
    List<org.apache.pekko.cluster.Member> members = new ArrayList<>();
    state.getMembers().forEach(members::add);
    Optional<org.apache.pekko.cluster.Member> oldest =
        members.stream()
            .filter(
                member ->
                    member.status() == MemberStatus.up()
                        || member.status() == MemberStatus.leaving())
            .min(org.apache.pekko.cluster.Member.ageOrdering());
    return members.stream()
        .map(
            member ->
                new Peer(
                    member.getRoles().stream()
                        .filter(role -> role.startsWith(ROLE))
                        .findFirst()
                        .orElse(ROLE)
                        .substring(ROLE.length()),
                    hostAndPort(member.address()),
                    member.status(),
                    !state.getUnreachable().contains(member),
                    oldest.filter(member::equals).isPresent()))
        .toList();
  }

  /** An address with no host is this node's own. */
  String hostAndPort(Address address) {
    Address full = address.hasLocalScope() ? cluster.selfAddress() : address;
    return full.getHost().orElseThrow() + ":" + full.getPort().orElseThrow();
  }

  String self() {
    return hostAndPort(cluster.selfAddress());
  }

  void joinSelf() {
    cluster.join(cluster.selfAddress());
  }

  void join(String address) {
    cluster.join(address(address));
  }

  void down(Peer peer) {
    cluster.down(address(peer.address()));
  }

  boolean hasShutDown() {
    return cluster.isTerminated();
  }

  private Address address(String hostAndPort) {
    int colon = hostAndPort.lastIndexOf(':');
    Address self = cluster.selfAddress();
    return new Address(
        self.protocol(),
        self.system(),
        hostAndPort.substring(0, colon),
        Integer.parseInt(hostAndPort.substring(colon + 1)));
  }
}
