package io.strait.node.spi.connection;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a database or another cluster is, and the login. It never prints its secrets. */
public record Endpoint(String url, @Nullable String user, @Nullable String password) {
  private static final Pattern USER_OPTION = Pattern.compile("[?&;]user=([\\w.-]+)(?:[&;]|$)");
  private static final Pattern LOGIN_IN_AUTHORITY =
      Pattern.compile(
          "(?<=//)(?<!sqlserver://)[^?]*@|(?<=^jdbc:oracle:\\w{1,9}:)(?:\"[^\"]*+\"|[^@])++(?=@)");

  /** The user, whether given apart or in the URL. */
  public @Nullable String login() {
    Matcher inUrl = USER_OPTION.matcher(url);
    return user == null && inUrl.find() ? inUrl.group(1) : user;
  }

  /** The URL without its options, which is where passwords are. */
  public String location() {
    return LOGIN_IN_AUTHORITY.matcher(url).replaceFirst("").split("[?;&]", 2)[0];
  }

  @Override
  public String toString() {
    return location();
  }
}
