package io.strait.node.drill;

import io.strait.node.testing.TestDatabase;
import io.strait.persistence.sql.Sql;
import java.time.Duration;
import java.util.Random;

/**
 * The source's application. A transfer changes two accounts and adds rows to a ledger that has no
 * key, so nothing at the target would refuse a row that came twice.
 *
 * <p>Invariant, at every commit: the balances sum to zero, and an account's balance and entries are
 * the sum and the count of its ledger rows.
 */
final class Bank implements AutoCloseable {
  static final String TABLES = "bank.*";
  static final String LEDGER =
      """
      CREATE SCHEMA bank;
      CREATE TABLE bank.ledger (account int NOT NULL, amount bigint NOT NULL, note text NOT NULL)
      """;
  static final String ACCOUNTS =
      """
      CREATE TABLE bank.accounts (id int PRIMARY KEY, balance bigint NOT NULL, entries bigint NOT NULL);
      INSERT INTO bank.accounts SELECT id, 0, 0 FROM generate_series(1, 102) id
      """;

  /** Grows with every transfer, and so says how far a database has come. */
  static final String PROGRESS = "SELECT sum(entries) FROM bank.accounts";

  /** Holds for one ledger row of a wide transfer, about half way through it. */
  static final String MIDWAY = "note = 'midway'";

  private static final int ACCOUNTS_OF_SMALL_TRANSFERS = 100;
  private static final String TRANSFER =
      """
      WITH legs (account, amount) AS (VALUES (?, -?::bigint), (?, ?::bigint)),
        moved AS (UPDATE bank.accounts SET balance = balance + amount, entries = entries + 1
                  FROM legs WHERE id = account)
      INSERT INTO bank.ledger SELECT account, amount, 'transfer' FROM legs
      """;

  /** Some 20 trail events, of text that does not compress. Its accounts are its own. */
  private static final String WIDE_TRANSFER =
      """
      UPDATE bank.accounts SET balance = balance - 5000, entries = entries + 5000 WHERE id = 101;
      INSERT INTO bank.ledger
        SELECT 101 + n % 2, n % 2 * 2 - 1, CASE n WHEN 5000 THEN 'midway' ELSE
          (SELECT string_agg(md5(n || '.' || part), '') FROM generate_series(1, 16) part) END
        FROM generate_series(1, 10000) n;
      UPDATE bank.accounts SET balance = balance + 5000, entries = entries + 5000 WHERE id = 102
      """;

  private final TestDatabase source;
  private final Random random;
  private Chore teller;

  Bank(TestDatabase source, long seed) {
    this.source = source;
    random = new Random(seed);
    source.execute(LEDGER + ";" + ACCOUNTS);
  }

  /** Small transfers go on from now until it is closed. */
  void open() {
    teller =
        new Chore(
            source,
            Duration.ofMillis(15),
            connection -> {
              int from = random.nextInt(ACCOUNTS_OF_SMALL_TRANSFERS);
              int to =
                  (from + random.nextInt(1, ACCOUNTS_OF_SMALL_TRANSFERS))
                      % ACCOUNTS_OF_SMALL_TRANSFERS;
              int amount = random.nextInt(1, 1000);
              return Sql.update(connection, TRANSFER, from + 1, amount, to + 1, amount);
            });
  }

  void transferWide() {
    source.execute(WIDE_TRANSFER);
  }

  long progress() {
    teller.check();
    return Long.parseLong(source.rows(PROGRESS).get(0));
  }

  @Override
  public void close() {
    if (teller != null) {
      teller.close();
    }
  }
}
