package io.strait.node.connector.handler.text;

import io.strait.config.props.FormatProps;
import io.strait.node.connector.handler.RecordFormat;
import java.util.Base64;
import java.util.HexFormat;

/** The formats that need no library. */
public final class TextFormats {
  private TextFormats() {}

  /** For one whose kind {@linkplain FormatProps.Kind#isText is text}. */
  public static RecordFormat of(FormatProps format) {
    return format.kind() == FormatProps.Kind.DELIMITEDTEXT
        ? new DelimitedText(format)
        : new JsonText(format);
  }

  /** A binary value, from its text form. */
  static byte[] base64(byte[] data, int from, int length) {
    byte[] value = new byte[length / 2 - 1];
    for (int i = 0, at = from + 2; i < value.length; i++, at += 2) {
      value[i] =
          (byte) (HexFormat.fromHexDigit(data[at]) << 4 | HexFormat.fromHexDigit(data[at + 1]));
    }

    return Base64.getEncoder().encode(value);
  }
}
