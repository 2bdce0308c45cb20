package io.strait.persistence.format;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.persistence.change.Entry;
import io.strait.persistence.change.SequenceValue;
import java.util.Base64;

/**
 * The values of sequences lie in the label of a barrier, so that release 0.1.0 passes over them.
 */
final class SequencesFormat {
  private static final String PREFIX = "sequences ";

  static boolean isOfSequences(String label) {
    return label.startsWith(PREFIX);
  }

  static String label(Entry.Sequences sequences) {
    Output bytes = new Output(256, -1);
    Fields.writeList(
        bytes,
        sequences.values(),
        (out, value) -> {
          Fields.writeName(out, value.name());
          Fields.writeList(
              out,
              value.uses(),
              (to, use) -> {
                Fields.writeName(to, use.table());
                to.writeString(use.column());
              });
          out.writeVarLong(value.number(), false);
          out.writeBoolean(value.drawn());
          out.writeVarLong(value.previous(), false);
        });
    return PREFIX + Base64.getEncoder().encodeToString(bytes.toBytes());
  }

  static Entry read(String label) {
    return !isOfSequences(label)
        ? new Entry.Barrier(label)
        : new Entry.Sequences(
            Fields.readList(
                new Input(Base64.getDecoder().decode(label.substring(PREFIX.length()))),
                in ->
                    new SequenceValue(
                        Fields.readName(in),
                        Fields.readList(
                            in,
                            from ->
                                new SequenceValue.Use(Fields.readName(from), from.readString())),
                        in.readVarLong(false),
                        in.readBoolean(),
                        in.readVarLong(false))));
  }

  private SequencesFormat() {}
}
