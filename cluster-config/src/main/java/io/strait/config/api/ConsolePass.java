package io.strait.config.api;

import io.strait.config.access.Role;

/**
 * What lets a browser in: a ticket, or the session that is given for one.
 *
 * @param name a token's, or {@code secret}
 */
public record ConsolePass(String pass, String name, Role role) implements Reply {}
