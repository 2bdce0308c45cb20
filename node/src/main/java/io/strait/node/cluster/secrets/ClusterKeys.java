package io.strait.node.cluster.secrets;

import io.strait.config.InputException;
import io.strait.persistence.journal.Journal;
import io.strait.persistence.journal.JournalException;
import io.strait.persistence.membership.ClusterIdentity;
import java.security.KeyPair;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The keyring, opened by one incarnation of a node.
 *
 * <p>Invariant: every member's secret opens the keyring. A node that has the old secret too adds
 * the new one, and an older secret is taken out as soon as no member runs with it.
 */
public final class ClusterKeys {
  private static final Logger LOG = LoggerFactory.getLogger(ClusterKeys.class);
  private static final Duration LOOK_AGAIN = Duration.ofMillis(500);

  private final Journal journal;
  private final NodeSecrets secrets;
  private final String clusterId;
  private final String slot;
  private final Vault vault;
  private final KeyPair keyPair;
  private volatile List<Secret> valid;

  /** Makes the keyring if this is the journal's first node. */
  public ClusterKeys(Journal journal, NodeSecrets secrets) {
    this.journal = journal;
    this.secrets = secrets;
    ClusterIdentity identity =
        ClusterIdentity.readOrCreate(journal, () -> Keyring.create(secrets.current()).text());
    clusterId = identity.id();
    Keyring keyring = withCurrentSecret(identity);
    slot = keyring.slotOf(secrets.current()).orElseThrow(ClusterKeys::wrongSecret);
    vault = keyring.vault(secrets.current());
    journal.sealTextsWith(vault.textSeal());
    keyPair = keyring.keyPair(vault);
    valid = openers(keyring, secrets);
  }

  private Keyring withCurrentSecret(ClusterIdentity first) {
    Secret old = secrets.old();
    for (ClusterIdentity identity = first; ; identity = read()) {
      Keyring keyring = Keyring.parse(identity.keyring());
      if (old == null || keyring.slotOf(old).isEmpty()) {
        return keyring;
      }
      Keyring changed = keyring.withNewest(secrets.current(), old);
      if (identity.replaceKeyring(journal, changed.text())) {
        return changed;
      }
    }
  }

  public String clusterId() {
    return clusterId;
  }

  public Vault vault() {
    return vault;
  }

  /** What every node shows in TLS, and tokens carry the fingerprint of. */
  public KeyPair keyPair() {
    return keyPair;
  }

  /** Those of the node's secrets that opened the keyring when it was last read. */
  public List<Secret> validSecrets() {
    return valid;
  }

  /** Lists the secret that this incarnation runs with, which must be registered by now. */
  public void declareSecret() {
    ClusterIdentity.declareSlot(journal, slot);
  }

  /**
   * Takes out the older secrets that no member runs with, and returns whether none is left. Fails
   * if this node's own was taken out while it joined.
   */
  public boolean retireOlderSecrets() {
    ClusterIdentity identity = read();
    Keyring keyring = Keyring.parse(identity.keyring());
    if (!keyring.slots().contains(slot)) {
      throw wrongSecret();
    }
    for (String older : keyring.slotsBefore(slot)) {
      if (identity.replaceKeyringUnlessUsed(journal, keyring.without(older).text(), older)) {
        LOG.info("Every member runs with the new secret, so the old one opens nothing any more.");
        return retireOlderSecrets();
      }
    }
    valid = openers(keyring, secrets);
    return keyring.slotsBefore(slot).isEmpty();
  }

  /** Returns when they are retired, this node is evicted, or the thread is interrupted. */
  public void awaitRetirement() {
    boolean over = false;
    while (!over) {
      try {
        Thread.sleep(LOOK_AGAIN.toMillis());
        over = retireOlderSecrets();
      } catch (JournalException e) {
        LOG.debug("The keyring will be read again", e);
      } catch (InterruptedException | InputException ended) {
        over = true;
      }
    }
  }

  private ClusterIdentity read() {
    return ClusterIdentity.read(journal).orElseThrow();
  }

  private static List<Secret> openers(Keyring keyring, NodeSecrets secrets) {
    return secrets.all().stream().filter(secret -> keyring.slotOf(secret).isPresent()).toList();
  }

  private static InputException wrongSecret() {
    return new InputException(
        "the secret is not that of this journal database; set STRAIT_SECRET to the one that its cluster has");
  }
}
