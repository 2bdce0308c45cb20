package io.strait.config.names;

import io.strait.config.syntax.Cursor;
import io.strait.config.syntax.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The connection that USERIDALIAS, SOURCEDB and TARGETDB name, in a file or in DBLOGIN.
 *
 * <p>Given both, the database's name wins: in GoldenGate one alias can log in to several databases,
 * so following the alias could reach the wrong one.
 */
public final class Login {
  public static final String NO_USERID =
      "name the database with ADD CONNECTION, and refer to it with USERIDALIAS";

  private static final List<String> KEYWORDS =
      List.of("USERIDALIAS", "SOURCEDB", "TARGETDB", "DOMAIN");

  private @Nullable String alias;
  private @Nullable String database;

  /** Reads what follows one of the keywords, and any more of them in the statement. */
  public void read(String keyword, Cursor in) {
    value(keyword, in);
    readRest(in);
  }

  public void readRest(Cursor in) {
    while (in.hasMore()) {
      if (List.of("USERID", "PASSWORD").contains(in.peekKeyword())) {
        throw in.error(in.offset(), in.peekKeyword() + " is not supported; " + NO_USERID);
      }
      value(in.keyword(KEYWORDS), in);
    }
  }

  public @Nullable String connection() {
    return database != null ? database : alias;
  }

  public boolean aliasIsUnused() {
    return database != null && alias != null && !alias.equals(database);
  }

  private void value(String keyword, Cursor in) {
    switch (keyword) {
      case "USERIDALIAS" -> alias = NameReader.connection(in);
      case "DOMAIN" -> Values.word(in, "a domain");
      default -> {
        int start = in.nextOffset();
        database = NameReader.connection(in);
        if (database.equals("libfile") && in.hasMore() && !KEYWORDS.contains(in.peekKeyword())) {
          throw in.error(start, "LIBFILE is not supported; name a database's connection");
        }
      }
    }
  }
}
