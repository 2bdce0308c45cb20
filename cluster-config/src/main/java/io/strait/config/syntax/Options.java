package io.strait.config.syntax;

import java.util.List;

/**
 * The options of one statement, in any order.
 *
 * @param refused GoldenGate's options that are not built, and would matter if they were ignored
 */
public record Options(List<String> accepted, List<String> refused) {
  public static Options of(String... accepted) {
    return new Options(List.of(accepted), List.of());
  }

  public Options refusing(String... names) {
    return new Options(accepted, List.of(names));
  }

  public boolean knows(String keyword) {
    return accepted.contains(keyword) || refused.contains(keyword);
  }

  /** Takes the next option's keyword, which is one of the accepted. */
  public String next(Cursor in) {
    rejectRefused(in);
    if (accepted.isEmpty()) {
      in.endStatement();
    }
    return in.keyword(accepted);
  }

  /** Fails if the next piece is a refused option. */
  public void rejectRefused(Cursor in) {
    if (in.hasMore() && refused.contains(in.peekKeyword())) {
      throw in.error(
          in.offset(),
          in.peekKeyword()
              + " is not supported, and is not safe to ignore; remove it if you can do without it");
    }
  }
}
