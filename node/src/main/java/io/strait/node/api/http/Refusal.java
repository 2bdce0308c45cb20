package io.strait.node.api.http;

/** Ends a request before anything has been done for it. */
final class Refusal extends RuntimeException {
  private final int status;

  Refusal(int status, String causeAndRemedy) {
    super(causeAndRemedy, null, false, false);
    this.status = status;
  }

  int status() {
    return status;
  }
}
