package io.strait.cli.http;

import io.strait.cli.io.CliException;
import io.strait.config.api.Reply;

/** A node's reply, and the JSON that it came as. */
public record Answer(Reply reply, String json) {
  public <T extends Reply> T as(Class<T> kind) {
    if (!kind.isInstance(reply)) {
      throw CliException.failed("the node's reply is of another kind; use its release of strait");
    }
    return kind.cast(reply);
  }
}
