package io.strait.node.api.security;

import io.strait.config.access.Role;

/**
 * Who made a request.
 *
 * @param name a token's, or {@code secret}
 */
public record Caller(String name, Role role) {}
