package io.strait.config.params;

import io.strait.config.names.Login;
import io.strait.config.names.LoginReader;
import io.strait.config.syntax.Characters;
import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The statements that name a file's database: the login's own, and SETENV. */
final class LoginDraft {
  /** The variables by which clients find a database. An earlier one beats a later one. */
  private static final List<String> DATABASE_VARIABLES =
      List.of("TWO_TASK", "LOCAL", "ORACLE_PDB_SID", "ORACLE_SID", "PGDATABASE", "DB2DBDFT");

  private static final String ADAPTER_VARIABLE = "GGS_USEREXIT_CONF";

  private final Notes notes;
  private final LoginReader reader = new LoginReader();
  private final Map<String, String> environment = new HashMap<>();

  LoginDraft(Notes notes) {
    this.notes = notes;
  }

  void read(String keyword, Cursor in, int start) {
    reader.read(keyword, in);
    Login login = reader.login();
    if (login.alias() != null && !login.alias().equals(login.connection())) {
      notes.noEffect(start, "USERIDALIAS", "SOURCEDB or TARGETDB names the connection");
    }
    if (login.password() != null && login.password().foreign()) {
      notes.warn(start, Login.Password.FOREIGN);
    }
  }

  /** {@code (A = b)}, {@code (A='b')} or {@code A=b}. */
  void variable(Cursor in, int start) {
    boolean enclosed = in.open();
    String name = Values.word(in, "a variable").toUpperCase(Locale.ROOT);
    in.skipBlanks();
    in.accept('=');
    if (name.equals("TZ") || name.equals("PGTZ")) {
      in.skipBlanks();
      String zone =
          Characters.isQuote(in.peek())
              ? in.quoted()
              : in.take(c -> c != ')' && !Characters.isSpace(c));
      if (!zone.matches("(?i)(etc/)?(utc|gmt)0?")) {
        throw in.error(
            start,
            "SETENV "
                + name
                + " is not supported: commit times and @DATENOW are always in UTC; remove it if UTC will do");
      }
    }
    boolean matters = DATABASE_VARIABLES.contains(name) || name.equals(ADAPTER_VARIABLE);
    if (matters) {
      environment.put(name, Values.word(in, "a value"));
    } else {
      notes.noEffect(start, "SETENV", "a connection holds all of a database's settings");
      if (enclosed) {
        UnusedArguments.skipEnclosed(in);
      } else {
        UnusedArguments.skip(in);
      }
    }
    if (enclosed) {
      in.close();
    }
  }

  @Nullable String adapterProperties() {
    return environment.get(ADAPTER_VARIABLE);
  }

  boolean isGiven() {
    return !reader.login().equals(Login.NONE);
  }

  Login finish() {
    return reader
        .login()
        .withEnvironment(
            DATABASE_VARIABLES.stream()
                .flatMap(name -> Stream.ofNullable(environment.get(name)))
                .map(value -> value.toLowerCase(Locale.ROOT))
                .findFirst()
                .orElse(null));
  }
}
