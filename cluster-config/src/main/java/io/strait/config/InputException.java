package io.strait.config;

/** What a user wrote cannot be used. The message says where, why and what to do; no secret. */
public final class InputException extends RuntimeException {
  public InputException(String message) {
    super(message);
  }
}
