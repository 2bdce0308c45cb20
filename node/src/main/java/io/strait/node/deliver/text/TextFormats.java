package io.strait.node.deliver.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.strait.config.props.FormatProps;
import io.strait.node.deliver.RecordFormat;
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
    String hex = new String(data, from + 2, length - 2, US_ASCII);
    return Base64.getEncoder().encode(HexFormat.of().parseHex(hex));
  }
}
