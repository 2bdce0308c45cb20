package io.strait.config.api;

import org.jspecify.annotations.Nullable;

/**
 * One command as it was typed.
 *
 * @param login the connection of the client's last DBLOGIN
 */
public record CommandRequest(String command, @Nullable String login) {}
