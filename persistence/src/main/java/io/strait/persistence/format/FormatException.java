package io.strait.persistence.format;

/** Stored or received bytes cannot be read by this release. */
public final class FormatException extends RuntimeException {
  public FormatException(String message) {
    super(message);
  }

  public FormatException(String message, Throwable cause) {
    super(message, cause);
  }

  public static FormatException newerThanThisRelease(String what) {
    return new FormatException(what + " was written by a newer release of Strait than this one");
  }
}
