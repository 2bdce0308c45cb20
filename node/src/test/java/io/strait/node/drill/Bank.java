package io.strait.node.drill;

import io.strait.node.testing.TestDatabase;
import io.strait.node.testing.TestMariaDb;
import io.strait.persistence.sql.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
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
  private static final String BOOK =
      "UPDATE bank.accounts SET balance = balance + CASE id WHEN ? THEN ? ELSE ? END, entries = entries + 1 WHERE id IN (?, ?)";
  private static final String NOTE =
      "INSERT INTO bank.ledger VALUES (?, ?, 'transfer'), (?, ?, 'transfer')";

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

  private static final String TABLES_ON_MARIADB =
      """
      CREATE TABLE ledger (account int NOT NULL, amount bigint NOT NULL, note text NOT NULL);
      CREATE TABLE accounts (id int PRIMARY KEY, balance bigint NOT NULL, entries bigint NOT NULL);
      CREATE VIEW digits AS
        WITH RECURSIVE up (d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM up WHERE d < 9) SELECT d FROM up;
      CREATE VIEW numbers AS
        SELECT 1 + a.d + 10 * b.d + 100 * c.d + 1000 * e.d AS n FROM digits a, digits b, digits c, digits e;
      INSERT INTO accounts SELECT n, 0, 0 FROM numbers WHERE n <= 102
      """;

  private static final String WIDE_TRANSFER_ON_MARIADB =
      """
      BEGIN;
      UPDATE accounts SET balance = balance - 5000, entries = entries + 5000 WHERE id = 101;
      INSERT INTO ledger
        SELECT 101 + n % 2, if(n % 2, 1, -1), if(n = 5000, 'midway',
            concat(sha2(n, 512), sha2(-n, 512), sha2(n + 0.1, 512), sha2(n + 0.2, 512)))
        FROM numbers;
      UPDATE accounts SET balance = balance + 5000, entries = entries + 5000 WHERE id = 102;
      COMMIT
      """;

  private final String url;
  private final Runnable wideTransfer;
  private final Random random;
  private Chore teller;

  Bank(TestDatabase source, long seed) {
    this(source.url(), () -> source.execute(WIDE_TRANSFER), seed);
    source.execute(LEDGER + ";" + ACCOUNTS);
  }

  /** In a database named bank. */
  Bank(TestMariaDb.Database source, long seed) {
    this(source.driverUrl(), () -> source.execute(WIDE_TRANSFER_ON_MARIADB), seed);
    source.execute(TABLES_ON_MARIADB);
  }

  private Bank(String url, Runnable wideTransfer, long seed) {
    this.url = url;
    this.wideTransfer = wideTransfer;
    random = new Random(seed);
  }

  /** Small transfers go on from now until it is closed. */
  void open() {
    teller =
        new Chore(
            url,
            Duration.ofMillis(15),
            connection -> {
              int from = random.nextInt(ACCOUNTS_OF_SMALL_TRANSFERS);
              int to =
                  (from + random.nextInt(1, ACCOUNTS_OF_SMALL_TRANSFERS))
                      % ACCOUNTS_OF_SMALL_TRANSFERS;
              int amount = random.nextInt(1, 1000);
              return Sql.inTransaction(
                  connection,
                  open ->
                      Sql.update(open, BOOK, from + 1, -amount, amount, from + 1, to + 1)
                          + Sql.update(open, NOTE, from + 1, -amount, to + 1, amount));
            });
  }

  void transferWide() {
    wideTransfer.run();
  }

  long progress() {
    teller.check();
    try (Connection source = DriverManager.getConnection(url)) {
      return Sql.number(source, PROGRESS);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    if (teller != null) {
      teller.close();
    }
  }
}
