package io.strait.persistence.membership;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.strait.persistence.journal.Journal;
import io.strait.persistence.sql.Sql;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What makes the nodes on one journal one cluster. The first node to start writes it.
 *
 * @param keyring the cluster's keys, sealed with its secret
 */
public record ClusterIdentity(String id, String keyring) {
  private static final String REPLACE =
      "update cluster_identity set keyring_digest = ?, keyring = ? where keyring_digest = ?";

  public static ClusterIdentity readOrCreate(Journal journal, Supplier<String> newKeyring) {
    Optional<ClusterIdentity> existing = read(journal);
    if (existing.isPresent()) {
      return existing.get();
    }
    String id = HexFormat.of().toHexDigits(new SecureRandom().nextInt());
    String keyring = newKeyring.get();
    journal.call(
        open ->
            journal
                .syntax()
                .insertIfAbsent(
                    open,
                    "insert into cluster_identity (only_row, id, keyring_digest, epoch, keyring) values (1, ?, ?, 0, ?)",
                    id,
                    digest(keyring),
                    keyring));
    return read(journal).orElseThrow();
  }

  public static Optional<ClusterIdentity> read(Journal journal) {
    return journal.call(
        open ->
            Sql.first(
                open,
                "select id, keyring from cluster_identity",
                row -> new ClusterIdentity(row.getString(1), row.getString(2))));
  }

  /** Returns false if the keyring has changed since this identity was read. */
  public boolean replaceKeyring(Journal journal, String replacement) {
    return journal.call(
            open -> Sql.update(open, REPLACE, digest(replacement), replacement, digest(keyring)))
        == 1;
  }

  /** Lists which of the keyring's slots the secret of this registered incarnation opens. */
  public static void declareSlot(Journal journal, String slot) {
    String statement = "update member set keyring_slot = ? where incarnation = ?";
    journal.call(open -> Sql.update(open, statement, slot, journal.incarnation()));
  }

  /** As {@link #replaceKeyring}, but also false while a member has declared that slot. */
  public boolean replaceKeyringUnlessUsed(Journal journal, String replacement, String slot) {
    String statement =
        REPLACE
            + " and not exists (select 1 from member where state = 'MEMBER' and keyring_slot = ?)";
    return journal.call(
            open ->
                Sql.update(
                    open, statement, digest(replacement), replacement, digest(keyring), slot))
        == 1;
  }

  /** Stands for the keyring in a condition, since Oracle compares no long texts. */
  private static String digest(String keyring) {
    try {
      return HexFormat.of()
          .formatHex(MessageDigest.getInstance("SHA-256").digest(keyring.getBytes(UTF_8)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
