package io.strait.config.expression;

import io.strait.config.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A format of {@code @DATE}: descriptors, and the characters between them. */
public record DatePattern(List<Piece> pieces) {
  /** A descriptor comes before any other that it begins with. */
  public enum Descriptor {
    JTSGMT,
    JTSLCT,
    JTS,
    JUL,
    TTS,
    CDATA,
    YYYY,
    YY,
    CC,
    C,
    MMM,
    MM,
    MI,
    DDD,
    DD,
    DOW0,
    DOW1,
    DOWA,
    HH,
    SS,
    /** A run of F: that many digits of a second's fraction. */
    F,
    /** A character that stands for itself. */
    LITERAL;

    /** Whether it is one number that counts from an epoch. */
    public boolean isCount() {
      return switch (this) {
        case JTSGMT, JTSLCT, JTS, JUL, TTS, CDATA, C -> true;
        default -> false;
      };
    }
  }

  public record Piece(Descriptor descriptor, String text) {}

  private static final int MOST_FRACTION_DIGITS = 9;

  public static DatePattern forOutput(String format) {
    var pieces = new ArrayList<Piece>();
    for (int at = 0; at < format.length(); ) {
      Piece piece = pieceAt(format, at);
      pieces.add(piece);
      at += piece.text().length();
    }
    if (pieces.stream().allMatch(piece -> piece.descriptor() == Descriptor.LITERAL)) {
      throw new InputException(
          "this date format has no descriptor; write one such as 'YYYY-MM-DD'");
    }
    for (Piece piece : pieces) {
      if (piece.descriptor().isCount() && pieces.size() > 1) {
        throw new InputException(piece.descriptor() + " is a whole date format; remove the rest");
      }
    }
    return new DatePattern(List.copyOf(pieces));
  }

  public static DatePattern forInput(String format) {
    DatePattern pattern = forOutput(format);
    if (pattern.hasWeekday()) {
      throw new InputException(
          "a date cannot be read from its weekday; use DOW0, DOW1 and DOWA in the first format only");
    }
    return pattern;
  }

  public boolean hasWeekday() {
    return has(Descriptor.DOW0) || has(Descriptor.DOW1) || has(Descriptor.DOWA);
  }

  public boolean givesYear() {
    return has(Descriptor.YYYY) || has(Descriptor.YY) || pieces.get(0).descriptor().isCount();
  }

  /** The same, with YYYY for a YY that has no century. */
  public DatePattern withWholeYear() {
    var whole = new Piece(Descriptor.YYYY, "YYYY");
    return has(Descriptor.CC)
        ? this
        : new DatePattern(
            pieces.stream()
                .map(piece -> piece.descriptor() == Descriptor.YY ? whole : piece)
                .toList());
  }

  @Override
  public String toString() {
    return pieces.stream().map(Piece::text).collect(Collectors.joining());
  }

  private boolean has(Descriptor descriptor) {
    return pieces.stream().anyMatch(piece -> piece.descriptor() == descriptor);
  }

  private static Piece pieceAt(String format, int at) {
    if (format.regionMatches(true, at, "HH24", 0, 4)
        || format.regionMatches(true, at, "HH12", 0, 4)) {
      throw new InputException("HH always counts 24 hours; remove the digits after it");
    }
    int end = at;
    while (format.regionMatches(true, end, "F", 0, 1)) {
      end++;
    }
    if (end - at > MOST_FRACTION_DIGITS
        || (end > at
            && end < format.length()
            && Character.isDigit(format.charAt(end))
            && format.charAt(end) != '0')) {
      throw new InputException(
          "write one F for each digit of the fraction, up to nine, as in SS.FFFFFF");
    }
    if (end > at) {
      return new Piece(Descriptor.F, format.substring(at, end));
    }
    for (Descriptor descriptor : Descriptor.values()) {
      String name = descriptor.name();
      if (descriptor != Descriptor.LITERAL
          && format.regionMatches(true, at, name, 0, name.length())) {
        return new Piece(descriptor, name);
      }
    }
    char c = format.charAt(at);
    if (c < 0x80 && Character.isLetter(c) && c != 'T' && c != 'Z') {
      throw new InputException(
          String.format(
              Locale.ROOT,
              "no date descriptor begins at character %d of this format; use YYYY, YY, CC, MM, MMM, DD, DDD, HH, MI, SS, FFFFFF, DOW0, DOW1, DOWA, JUL, JTS, C or TTS",
              at + 1));
    }
    return new Piece(Descriptor.LITERAL, String.valueOf(c));
  }
}
