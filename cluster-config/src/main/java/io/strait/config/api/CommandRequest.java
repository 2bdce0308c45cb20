package io.strait.config.api;

import org.jspecify.annotations.Nullable;

/**
 * One command as it was typed.
 *
 * @param login the client's last DBLOGIN command, as it was typed
 * @param database the client's TWO_TASK or ORACLE_SID, for a DBLOGIN that names none
 * @param id random for each command, and the same when the client sends it again
 */
public record CommandRequest(
    String command, @Nullable String login, @Nullable String database, @Nullable String id) {
  public CommandRequest(String command, @Nullable String login) {
    this(command, login, null, null);
  }
}
