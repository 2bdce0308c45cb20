package io.strait.config.names;

import org.jspecify.annotations.Nullable;

/**
 * What a file or DBLOGIN says about its database. Names are in lower case; a node finds the
 * connection that they mean.
 *
 * @param alias USERIDALIAS
 * @param database SOURCEDB or TARGETDB without its {@code @address}, or the name after {@code @} in
 *     USERID
 * @param address the {@code host[:port]} of {@code SOURCEDB db@host:port}
 * @param environment the database that SETENV names: TWO_TASK, ORACLE_SID and the like
 */
public record Login(
    @Nullable String alias,
    @Nullable String database,
    @Nullable String address,
    @Nullable String user,
    @Nullable Password password,
    @Nullable String environment) {
  public static final Login NONE = new Login(null, null, null, null, null, null);

  /**
   * The text is as the file has it, without quotes.
   *
   * @param foreign whether GoldenGate encrypted it, so that it cannot be read here
   */
  public record Password(String text, boolean foreign) {
    /** What ENCRYPT PASSWORD puts before its hexadecimal digits. */
    public static final String ENCRYPTED = "STRAIT";

    public static final String FOREIGN =
        "GoldenGate encrypted this password, and it cannot be read here; give it in clear, or"
            + " with ADD CONNECTION name, URL 'jdbc:...', USER user, PASSWORD password";

    /** Whether the text has the form of what ENCRYPT PASSWORD gives, whole or cut short. */
    public static boolean isEncrypted(String text) {
      return text.matches("(?i)" + ENCRYPTED + "\\p{XDigit}{40,}");
    }

    @Override
    public String toString() {
      return "(hidden)";
    }
  }

  /**
   * The connection that is named outright. The database's name wins: in GoldenGate one alias can
   * log in to several databases, so following the alias could reach the wrong one.
   */
  public @Nullable String connection() {
    return database != null ? database : alias;
  }

  public Login withEnvironment(@Nullable String name) {
    return new Login(alias, database, address, user, password, name);
  }
}
