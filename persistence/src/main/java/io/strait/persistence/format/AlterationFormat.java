package io.strait.persistence.format;

import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.strait.persistence.change.Alteration;
import io.strait.persistence.change.PartitionBound;
import io.strait.persistence.change.Term;
import java.util.List;
import java.util.stream.Stream;

/** The stored form of alterations. A number is never changed and never used again. */
final class AlterationFormat {
  static void write(Output out, Alteration alteration) {
    if (alteration instanceof Alteration.CreateTable) {
      out.writeByte(1);
    } else if (alteration instanceof Alteration.DropTable) {
      out.writeByte(2);
    } else if (alteration instanceof Alteration.RenameTable rename) {
      out.writeByte(3);
      Fields.writeName(out, rename.from());
      Fields.writeName(out, rename.to());
    } else if (alteration instanceof Alteration.Rewritten) {
      out.writeByte(4);
    } else if (alteration instanceof Alteration.OfColumn ofColumn) {
      writeOfColumn(out, ofColumn);
    } else if (alteration instanceof Alteration.SetKey key) {
      out.writeByte(11);
      writeTexts(out, key.columns());
      out.writeBoolean(key.deferrable());
    } else if (alteration instanceof Alteration.AddIndex index) {
      out.writeByte(12);
      writeIndex(out, index);
    } else if (alteration instanceof Alteration.DropIndex drop) {
      out.writeByte(13);
      writeIndex(out, drop.index());
    } else if (alteration instanceof Alteration.RenameIndex rename) {
      out.writeByte(14);
      out.writeString(rename.name());
      out.writeString(rename.to());
    } else if (alteration instanceof Alteration.SetLabels labels) {
      out.writeByte(15);
      Fields.writeName(out, labels.type());
      writeTexts(out, labels.labels());
      writeTexts(out, labels.columns());
    } else if (alteration instanceof Alteration.RenameLabel rename) {
      out.writeByte(16);
      Fields.writeName(out, rename.type());
      out.writeString(rename.label());
      out.writeString(rename.to());
      writeTexts(out, rename.columns());
    } else if (alteration instanceof Alteration.PartitionBy by) {
      out.writeByte(17);
      out.writeString(by.strategy().name());
      writeTexts(out, by.columns());
    } else if (alteration instanceof Alteration.Attach attach) {
      out.writeByte(18);
      Fields.writeName(out, attach.parent());
      out.writeString(attach.bound().kind().name());
      Fields.writeList(out, attach.bound().from(), AlterationFormat::writeDatum);
      Fields.writeList(out, attach.bound().to(), AlterationFormat::writeDatum);
    } else if (alteration instanceof Alteration.OfAttribute of) {
      out.writeByte(22);
      Fields.writeName(out, of.type());
      writeOfColumn(out, of.attribute());
      writeTexts(out, of.columns());
    } else if (alteration instanceof Alteration.Inherit inherit) {
      out.writeByte(23);
      Fields.writeName(out, inherit.parent());
      out.writeBoolean(inherit.inherits());
    } else if (alteration instanceof Alteration.SetRowSecurity security) {
      out.writeByte(29);
      out.writeBoolean(security.enabled());
    } else if (alteration instanceof Alteration.RenameType rename) {
      out.writeByte(25);
      Fields.writeName(out, rename.from());
      Fields.writeName(out, rename.to());
      writeTexts(out, rename.columns());
    } else if (alteration instanceof Alteration.CreateType type) {
      out.writeByte(26);
      Fields.writeName(out, type.type());
      out.writeString(type.extension());
      Fields.writeList(out, type.attributes(), TableFormat::writeColumn);
      writeTexts(out, type.columns());
    } else if (alteration instanceof Alteration.SetForeignKey key) {
      out.writeByte(27);
      out.writeString(key.name());
      writeTexts(out, key.columns());
      Fields.writeName(out, key.parent());
      writeTexts(out, key.parentColumns());
      out.writeString(key.onDelete());
      out.writeString(key.onUpdate());
      out.writeBoolean(key.exists());
    } else if (alteration instanceof Alteration.DropCheck check) {
      out.writeByte(20);
      out.writeString(check.name());
    } else {
      out.writeByte(19);
      Fields.writeName(out, ((Alteration.Detach) alteration).parent());
    }
  }

  private static void writeOfColumn(Output out, Alteration.OfColumn alteration) {
    if (alteration instanceof Alteration.AddColumn add) {
      out.writeByte(5);
      TableFormat.writeColumn(out, add.column());
      out.writeString(add.oldRows());
    } else if (alteration instanceof Alteration.DropColumn) {
      out.writeByte(6);
      out.writeString(alteration.name());
    } else if (alteration instanceof Alteration.RenameColumn rename) {
      out.writeByte(7);
      out.writeString(rename.name());
      out.writeString(rename.to());
    } else if (alteration instanceof Alteration.RetypeColumn retype) {
      out.writeByte(8);
      TableFormat.writeColumn(out, retype.was());
      TableFormat.writeColumn(out, retype.column());
    } else if (alteration instanceof Alteration.SetDefault set) {
      out.writeByte(9);
      out.writeString(set.name());
      out.writeString(set.kind().name());
      out.writeString(set.constant());
    } else if (alteration instanceof Alteration.SetCollation set) {
      out.writeByte(28);
      out.writeString(set.name());
      Fields.writeList(out, Stream.ofNullable(set.collation()).toList(), Fields::writeName);
    } else if (alteration instanceof Alteration.Generate generate) {
      out.writeByte(generate.virtual() ? 24 : 21);
      out.writeString(generate.name());
      Fields.writeList(
          out,
          generate.formula(),
          (to, term) -> {
            to.writeString(term.kind().name());
            to.writeString(term.text());
          });
      writeTexts(out, generate.inputs());
      out.writeBoolean(generate.replaces());
    } else {
      out.writeByte(10);
      out.writeString(alteration.name());
      out.writeBoolean(((Alteration.SetNotNull) alteration).notNull());
    }
  }

  static Alteration read(Input in) {
    byte kind = in.readByte();
    return kind == 22
        ? new Alteration.OfAttribute(
            Fields.readName(in), (Alteration.OfColumn) read(in, in.readByte()), readTexts(in))
        : read(in, kind);
  }

  private static Alteration read(Input in, byte kind) {
    return switch (kind) {
      case 1 -> new Alteration.CreateTable();
      case 2 -> new Alteration.DropTable();
      case 3 -> new Alteration.RenameTable(Fields.readName(in), Fields.readName(in));
      case 4 -> new Alteration.Rewritten();
      case 5 -> new Alteration.AddColumn(TableFormat.readColumn(in), in.readString());
      case 6 -> new Alteration.DropColumn(in.readString());
      case 7 -> new Alteration.RenameColumn(in.readString(), in.readString());
      case 8 -> new Alteration.RetypeColumn(TableFormat.readColumn(in), TableFormat.readColumn(in));
      case 9 ->
          new Alteration.SetDefault(
              in.readString(),
              Alteration.SetDefault.Kind.valueOf(in.readString()),
              in.readString());
      case 10 -> new Alteration.SetNotNull(in.readString(), in.readBoolean());
      case 11 -> new Alteration.SetKey(readTexts(in), in.readBoolean());
      case 12 -> readIndex(in);
      case 13 -> new Alteration.DropIndex(readIndex(in));
      case 14 -> new Alteration.RenameIndex(in.readString(), in.readString());
      case 15 -> new Alteration.SetLabels(Fields.readName(in), readTexts(in), readTexts(in));
      case 16 ->
          new Alteration.RenameLabel(
              Fields.readName(in), in.readString(), in.readString(), readTexts(in));
      case 17 ->
          new Alteration.PartitionBy(
              Alteration.PartitionBy.Strategy.valueOf(in.readString()), readTexts(in));
      case 18 ->
          new Alteration.Attach(
              Fields.readName(in),
              new PartitionBound(
                  PartitionBound.Kind.valueOf(in.readString()),
                  Fields.readList(in, AlterationFormat::readDatum),
                  Fields.readList(in, AlterationFormat::readDatum)));
      case 19 -> new Alteration.Detach(Fields.readName(in));
      case 20 -> new Alteration.DropCheck(in.readString());
      case 21, 24 ->
          new Alteration.Generate(
              in.readString(),
              Fields.readList(
                  in, from -> new Term(Term.Kind.valueOf(from.readString()), from.readString())),
              readTexts(in),
              in.readBoolean(),
              kind == 24);
      case 23 -> new Alteration.Inherit(Fields.readName(in), in.readBoolean());
      case 29 -> new Alteration.SetRowSecurity(in.readBoolean());
      case 25 -> new Alteration.RenameType(Fields.readName(in), Fields.readName(in), readTexts(in));
      case 26 ->
          new Alteration.CreateType(
              Fields.readName(in),
              in.readString(),
              Fields.readList(in, TableFormat::readColumn),
              readTexts(in));
      case 27 ->
          new Alteration.SetForeignKey(
              in.readString(),
              readTexts(in),
              Fields.readName(in),
              readTexts(in),
              in.readString(),
              in.readString(),
              in.readBoolean());
      case 28 ->
          new Alteration.SetCollation(
              in.readString(),
              Fields.readList(in, Fields::readName).stream().findFirst().orElse(null));
      default -> throw FormatException.newerThanThisRelease("an alteration of kind " + kind);
    };
  }

  private static void writeIndex(Output out, Alteration.AddIndex index) {
    out.writeString(index.name());
    out.writeBoolean(index.unique());
    out.writeString(index.method());
    Fields.writeList(
        out,
        index.parts(),
        (to, part) -> {
          to.writeString(part.column());
          to.writeBoolean(part.descending());
          to.writeBoolean(part.nullsFirst());
        });
    out.writeBoolean(index.plain());
  }

  private static Alteration.AddIndex readIndex(Input in) {
    return new Alteration.AddIndex(
        in.readString(),
        in.readBoolean(),
        in.readString(),
        Fields.readList(
            in,
            from ->
                new Alteration.AddIndex.Part(
                    from.readString(), from.readBoolean(), from.readBoolean())),
        in.readBoolean());
  }

  private static void writeDatum(Output out, PartitionBound.Datum datum) {
    out.writeString(datum.mark().name());
    out.writeString(datum.text());
  }

  private static PartitionBound.Datum readDatum(Input in) {
    return new PartitionBound.Datum(PartitionBound.Mark.valueOf(in.readString()), in.readString());
  }

  private static void writeTexts(Output out, List<String> texts) {
    Fields.writeList(out, texts, Output::writeString);
  }

  private static List<String> readTexts(Input in) {
    return Fields.readList(in, Input::readString);
  }

  private AlterationFormat() {}
}
