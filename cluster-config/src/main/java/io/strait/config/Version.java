package io.strait.config;

import static java.util.Objects.requireNonNullElse;

/** The release that is running. */
public final class Version {
  private Version() {}

  /** From the jar's manifest; "development" when run from a folder of classes. */
  public static String current() {
    return requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "development");
  }
}
