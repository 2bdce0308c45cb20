package io.strait.config.api;

/** How many events of a file a trail has taken, and how many it had already. */
public record TrailImported(String trail, long stored, long known) implements Reply.Worded {
  public TrailImported plus(TrailImported more) {
    return new TrailImported(more.trail, stored + more.stored, known + more.known);
  }

  @Override
  public String asText() {
    return "Trail "
        + trail
        + " has taken "
        + stored
        + " of the file's events; it had the other "
        + known
        + ".";
  }
}
