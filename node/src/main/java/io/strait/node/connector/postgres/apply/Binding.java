package io.strait.node.connector.postgres.apply;

import io.strait.node.connector.postgres.session.PostgresCatalog.Attribute;
import io.strait.node.connector.postgres.session.PostgresTypes;
import io.strait.node.connector.postgres.session.Quote;
import io.strait.node.connector.postgres.session.TypeCatalog;
import io.strait.node.spi.value.BinaryType;
import io.strait.node.spi.value.ByteText;
import io.strait.persistence.change.Column;
import io.strait.persistence.change.DataType;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * A source column and the target column that it fills.
 *
 * @param index its place in the source's rows
 * @param binary whether values are sent in their binary form, and not as text
 */
record Binding(int index, Column source, Attribute target, boolean binary) {
  private static final Set<String> NUMBERS =
      Set.of("smallint", "integer", "bigint", "numeric", "real", "double precision");
  private static final Set<String> JSON = Set.of("json", "jsonb");
  private static final Set<String> TEXTS = Set.of("text", "character varying");

  /** Types whose text can differ for equal values of another length or precision. */
  private static final Set<String> COMPARED_BY_VALUE = Set.of("bpchar", "interval", "numeric[]");

  static boolean isSameType(Column source, Attribute target) {
    return (source.typeId() == target.type().id() && TypeCatalog.isBuiltIn(source.typeId()))
        || source.typeName().equals(target.type().name());
  }

  /** What turns a value into the text that is sent, where only one of the columns holds bytes. */
  Optional<UnaryOperator<String>> recoding() {
    return ByteText.between(source, targetKind());
  }

  DataType.Kind targetKind() {
    return PostgresTypes.shared(target.type()).kind();
  }

  String column() {
    return Quote.name(target.name());
  }

  BinaryType sentAs() {
    return binary ? BinaryType.of(source.typeId()).orElseThrow().sentAs() : BinaryType.TEXT;
  }

  /** The cast has no length, so that assignment fails where an explicit cast would cut. */
  String typed(String value) {
    return cast(value, target.type().name());
  }

  /** The value as the column would hold it. */
  String sized(String value) {
    return cast(value, target.sizedType());
  }

  /** The SQLSTATE of a value that the column would change, by which REPERROR knows it. */
  String misfitState() {
    String type = target.sizedType();
    return type.startsWith("character") ? "22001" : type.startsWith("numeric") ? "22003" : "22000";
  }

  /** Whether {@code =} is cheap, hashable, and holds for all values with the same text. */
  boolean hasPlainEquality() {
    return BinaryType.of(target.type().id()).filter(type -> type != BinaryType.JSON).isPresent();
  }

  /**
   * A condition that holds for a value that the column would round, cut or otherwise change with no
   * error; none if it never does.
   */
  Optional<String> wouldChange(String value) {
    if (recoding().isPresent()) {
      return asRecoded().wouldChange(value);
    }
    String from = source.typeName();
    String to = target.type().name();
    boolean unsized = target.type().modifier() == -1;
    if (isSameType(source, target)) {
      return unsized || target.type().modifier() == source.typeModifier()
          ? Optional.empty()
          : differ(sized(value), typed(value));
    }
    if ((TEXTS.contains(to) && unsized)
        || ((JSON.contains(from) || TEXTS.contains(from)) && JSON.contains(to))) {
      return Optional.empty();
    }
    if (to.equals("uuid") && source.type().kind() == DataType.Kind.TEXT) {
      return Optional.empty(); // the server refuses all but its 32 digits
    }
    if (NUMBERS.contains(from) && to.equals("boolean")) {
      return differ(cast(sized(value), "integer"), cast(value, "numeric"));
    }
    String stored = cast(sized(value), "text");
    if (NUMBERS.contains(from) && NUMBERS.contains(to)) {
      return differ(cast(stored, "numeric"), cast(value, "numeric"));
    }
    if (!TypeCatalog.isBuiltIn(source.typeId())) {
      return differ(stored, value);
    }
    return COMPARED_BY_VALUE.contains(from)
        ? differ(cast(stored, from), cast(value, from))
        : differ(cast(cast(stored, from), "text"), cast(cast(value, from), "text"));
  }

  /**
   * Decoded bytes are read as a literal of the target's type, so only its length can change them.
   */
  private Binding asRecoded() {
    TypeCatalog.BaseType type = target.type();
    Column literal =
        new Column(
            source.name(), DataType.of(targetKind()), type.id(), -1, type.name(), false, false);
    return new Binding(index, literal, target, false);
  }

  static String cast(String value, String type) {
    return "cast(" + value + " as " + type + ")";
  }

  private static Optional<String> differ(String one, String other) {
    return Optional.of(one + " is distinct from " + other);
  }
}
