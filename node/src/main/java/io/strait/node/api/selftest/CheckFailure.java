package io.strait.node.api.selftest;

/** Why a check has not passed, in words for the report. */
final class CheckFailure extends RuntimeException {
  CheckFailure(String why) {
    super(why);
  }
}
