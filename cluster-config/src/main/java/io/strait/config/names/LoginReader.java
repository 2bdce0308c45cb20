package io.strait.config.names;

import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the words of a {@link Login}, which a file may spread over several statements. */
public final class LoginReader {
  private static final List<String> CIPHERS = List.of("AES128", "AES192", "AES256", "BLOWFISH");
  private static final List<String> KEYWORDS =
      Stream.concat(
              Stream.of(
                  "USERIDALIAS",
                  "SOURCEDB",
                  "TARGETDB",
                  "USERID",
                  "PASSWORD",
                  "DOMAIN",
                  "ENCRYPTKEY",
                  "AS",
                  "SYSDBA",
                  "SESSIONCHARSET",
                  "THREADS"),
              CIPHERS.stream())
          .toList();

  private @Nullable String alias;
  private @Nullable String database;
  private @Nullable String service;
  private @Nullable String address;
  private @Nullable String user;
  private @Nullable String password;
  private boolean foreign;

  /** All that is left of the statement, as in DBLOGIN. */
  public static Login read(Cursor in) {
    var reader = new LoginReader();
    reader.readRest(in);
    return reader.login();
  }

  /** Reads what follows one of the keywords, and any more of them in the statement. */
  public void read(String keyword, Cursor in) {
    value(keyword, in);
    readRest(in);
  }

  public Login login() {
    return new Login(
        alias,
        database != null ? database : service,
        address,
        user,
        password == null
            ? null
            : new Login.Password(password, foreign && !Login.Password.isEncrypted(password)),
        null);
  }

  private void readRest(Cursor in) {
    while (in.hasMore()) {
      value(in.keyword(KEYWORDS), in);
    }
  }

  private void value(String keyword, Cursor in) {
    switch (keyword) {
      case "USERIDALIAS" -> alias = NameReader.connection(in);
      case "SOURCEDB", "TARGETDB" -> database(Values.word(in, "a database"));
      case "USERID" -> user(in);
      case "PASSWORD" -> {
        password = Values.raw(in, "a password");
        foreign = false;
      }
      case "DOMAIN", "SESSIONCHARSET" -> Values.word(in, "a name");
      case "ENCRYPTKEY" -> {
        Values.word(in, "a key's name");
        foreign = true;
      }
      case "THREADS" ->
          throw in.error(in.offset(), "a replicat has one login; remove THREADS and its list");
      default -> foreign |= CIPHERS.contains(keyword);
    }
  }

  private void database(String text) {
    String[] parts = text.toLowerCase(Locale.ROOT).split("@", 2);
    database = parts[0];
    address = parts.length == 2 ? parts[1] : null;
  }

  /** {@code user[/password][@service]}; a lone {@code /} is the operating system's user. */
  private void user(Cursor in) {
    String text = Values.user(in);
    int at = text.lastIndexOf('@');
    service = at < 0 ? null : text.substring(at + 1).toLowerCase(Locale.ROOT);
    String[] parts = (at < 0 ? text : text.substring(0, at)).split("/", 2);
    user = parts[0].isEmpty() ? null : parts[0];
    if (parts.length == 2 && !parts[1].isEmpty()) {
      password = parts[1];
    }
  }
}
