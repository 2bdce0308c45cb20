package io.strait.node.cluster.membership;

import io.strait.persistence.format.Wire;
import io.strait.persistence.trail.TrailSignals;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.pekko.actor.AbstractActorWithTimers;
import org.apache.pekko.actor.Props;
import org.apache.pekko.cluster.Cluster;

/**
 * Carries {@link TrailSignals} between nodes. Each node keeps telling the others which trails it
 * reads, and is told when those grow. Rows themselves never travel in messages.
 */
public final class Wakeups extends AbstractActorWithTimers {
  private static final String NAME = "wakeups";
  private static final Duration REPEAT_EVERY = Duration.ofSeconds(1);
  private static final Duration FORGOTTEN_AFTER = Duration.ofSeconds(4);

  /** The sender's node reads just these trails. */
  public record Reading(List<String> trails) implements Wire {}

  public record Grew(String trail, long last) implements Wire {}

  private record Announce() {}

  private record Interest(Set<String> trails, Instant heardAt) {}

  private final TrailSignals signals;
  private final Map<org.apache.pekko.actor.ActorRef, Interest> interests =
      new ConcurrentHashMap<>();

  static void start(org.apache.pekko.actor.ExtendedActorSystem system, TrailSignals signals) {
    system.systemActorOf(Props.create(Wakeups.class, () -> new Wakeups(signals)), NAME);
  }

  private Wakeups(TrailSignals signals) {
    this.signals = signals;
    org.apache.pekko.actor.ActorRef self = getSelf();
    signals.relayThrough(
        new TrailSignals.Relay() {
          @Override
          public void grew(String trail, long last) {
            interests.forEach(
                (node, interest) -> {
                  if (interest.trails().contains(trail)) {
                    node.tell(new Grew(trail, last), self);
                  }
                });
          }

          @Override
          public void readersChanged() {
            self.tell(new Announce(), self);
          }
        });
    getTimers().startTimerWithFixedDelay(NAME, new Announce(), REPEAT_EVERY);
  }

  @Override
  public Receive createReceive() {
    return receiveBuilder()
        .match(Grew.class, grew -> signals.grewElsewhere(grew.trail(), grew.last()))
        .match(
            Reading.class,
            reading ->
                interests.put(
                    getSender(), new Interest(Set.copyOf(reading.trails()), Instant.now())))
        .match(Announce.class, tick -> announce())
        .build();
  }

  private void announce() {
    interests
        .values()
        .removeIf(interest -> interest.heardAt().plus(FORGOTTEN_AFTER).isBefore(Instant.now()));
    Reading reading = new Reading(signals.trailsBeingRead());
    Cluster cluster = Cluster.get(getContext().getSystem());
    for (org.apache.pekko.cluster.Member member : cluster.state().getMembers()) {
      if (!reading.trails().isEmpty() && !member.address().equals(cluster.selfAddress())) {
        getContext()
            .actorSelection(getSelf().path().toStringWithAddress(member.address()))
            .tell(reading, getSelf());
      }
    }
  }
}
